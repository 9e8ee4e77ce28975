"""The machines of several classes: the list that chooses one, and the table of their votes at the probe."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from svmstudio.analysis.class_wording import machine_title, model_title
from svmstudio.analysis.report_table import ReportCell, ReportTable, ShownNumber, cell_text
from svmstudio.analysis.voting import Ballot, ballot_at
from svmstudio.analysis.wording import verdict_title
from svmstudio.core.model import Machine
from svmstudio.core.multiclass import REST_NAME, Sides, machine_sides
from svmstudio.core.numbers import show_fixed
from svmstudio.core.phrases import counted
from svmstudio.ui.charts.marks import look_icon
from svmstudio.ui.panels.table_model import Index
from svmstudio.ui.session import Session
from svmstudio.ui.view_controls import are_view_controls_left_out
from svmstudio.ui.widgets import Choice, tooltip

VOTE_TITLES = ("Machine", "f", "Votes for")


class MachineChoice(Choice[Sides | None]):
    """Lists the whole model, and each machine with its verdict and support vectors. It shows only for several."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        tip = "Show the whole model, or one machine with its margins, multipliers and KKT conditions. Escape goes back."
        super().__init__("Machine", [], session.choose_machine, tip)
        self._session = session
        self._has_verdicts = False
        self.setParent(parent)
        self.setMaxVisibleItems(16)
        self.setStyleSheet("QComboBox { combobox-popup: 0; }")
        self.view().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        session.paced.connect(self._follow)
        session.staged.connect(self._follow)
        self._follow()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, self.window().width()))
        super().showPopup()

    def _follow(self) -> None:
        frame = self._session.frame
        project = frame.project
        # In a scene the list is needed only to name the one machine that a view shows.
        names_machine = project.view.machine is not None and project.view.page != "pairs"
        self.setVisible(project.data.is_multiclass and (names_machine or not are_view_controls_left_out(self._session)))
        in_gesture = self._session.in_gesture
        if not project.data.is_multiclass or (in_gesture and not self._has_verdicts):
            return
        # The list is not renewed during a gesture, so it gives no verdicts then.
        model = None if in_gesture or frame.is_behind else frame.model
        self._has_verdicts = model is not None
        solved = {machine.sides: machine for machine in model.machines} if model else {}
        machines = machine_sides(project.data, project.settings)
        options: list[tuple[Sides | None, str]] = [(None, f"The whole model: {counted(len(machines), 'machine')}")]
        options += [(sides, machine_title(project.data, sides) + _standing(solved.get(sides))) for sides in machines]
        self.set_options(options)
        self.show_value(project.view.machine)


def _standing(machine: Machine | None) -> str:
    if not machine:
        return ""
    supports = f", {counted(machine.solution.n_support, 'support vector')}" if machine.solution else ""
    return f":  {verdict_title(machine)}{supports}"


class _VotesModel(QAbstractTableModel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._ballot: Ballot | None = None
        self.sides: list[Sides] = []

    def follow(self) -> None:
        frame = self._session.frame
        probe = frame.project.view.probe
        model = frame.model
        self._ballot = None
        sides: list[Sides] = []
        if frame.shows_whole_model and model and model.solved and probe:
            self._ballot = ballot_at(model, probe)
            sides = model.sides if self._ballot else []
        if sides != self.sides:
            self.beginResetModel()
            self.sides = sides
            self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.sides)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(VOTE_TITLES)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not self._ballot:
            return None
        project = self._session.project
        sides = self.sides[index.row()]
        winner = self._winner(index.row())
        if role == Qt.ItemDataRole.DecorationRole and index.column() == 2 and winner is not None:
            return look_icon(self._session.theme, project.looks[winner])
        if role == Qt.ItemDataRole.TextAlignmentRole and index.column() == 1:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Qt.ItemDataRole.ToolTipRole:
            names = project.data.class_names
            negative = REST_NAME if sides.negative is None else names[sides.negative]
            return tooltip(f"A positive f votes for {names[sides.positive]}, and a negative f for {negative}.")
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return cell_text(self.cells(index.row())[index.column()])

    def cells(self, row: int) -> list[ReportCell]:
        assert self._ballot is not None
        data = self._session.project.data
        winner = self._winner(row)
        f = float(self._ballot.f[row])
        vote = REST_NAME if winner is None else data.class_names[winner]
        return [machine_title(data, self.sides[row]), ShownNumber(f, show_fixed(f)), vote]

    def _winner(self, row: int) -> int | None:
        assert self._ballot is not None
        return self.sides[row].positive if self._ballot.is_positive[row] else self.sides[row].negative

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_title = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return VOTE_TITLES[section] if is_title else None


class VotesTable(QTableView):
    """Each machine's f at the probe, and the class that it votes for. Activating a row chooses that machine."""

    def __init__(self, session: Session) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._session = session
        self._votes = _VotesModel(session)
        self.setAccessibleName("Each machine's vote at the probe")
        self.setTabKeyNavigation(False)
        self.setModel(self._votes)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.activated.connect(self._choose)
        session.paced.connect(self._follow)
        session.restyled.connect(self._restyle)
        self._restyle()

    def report_table(self) -> ReportTable:
        rows = [self._votes.cells(row) for row in range(len(self._votes.sides))]
        return ReportTable(f"Votes at the probe. {model_title(self._session.project)}", VOTE_TITLES, rows)

    def _choose(self, index: QModelIndex) -> None:
        self._session.choose_machine(self._votes.sides[index.row()])

    def _follow(self) -> None:
        self._votes.follow()
        self.viewport().update()

    def _restyle(self) -> None:
        text = self._session.theme.text_px
        self.verticalHeader().setMinimumSectionSize(10)
        self.verticalHeader().setDefaultSectionSize(round(text * 1.6))
        self.setColumnWidth(1, round(text * 4.6))
        self.setColumnWidth(2, text * 8)
