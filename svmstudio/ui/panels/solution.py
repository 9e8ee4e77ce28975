"""The Solution panel: the multipliers, why the selected point has its own, the figures and the KKT conditions."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFormLayout, QHBoxLayout, QVBoxLayout, QWidget

from svmstudio.analysis.class_wording import explain_whole_model
from svmstudio.analysis.frontier import rho_of
from svmstudio.analysis.probabilities import threshold_of
from svmstudio.analysis.wording import (
    NO_VALUE_AT_PROBE,
    class_title,
    explain_multiplier,
    novelty_text,
    predicted_class_title,
)
from svmstudio.core.arithmetic import parse_list
from svmstudio.core.features import MOST_DENSE_COLUMNS
from svmstudio.core.findings import State
from svmstudio.core.numbers import show, show_fixed
from svmstudio.project.typed_points import added_typed, new_class_sentence
from svmstudio.ui.panels.conditions import ConditionsPanel
from svmstudio.ui.panels.evidence import Evidence
from svmstudio.ui.panels.machines import VotesTable
from svmstudio.ui.panels.table import MultiplierTable
from svmstudio.ui.panels.table_columns import ColumnSet
from svmstudio.ui.panels.table_model import FILTERS, NOVELTY_FILTER_TITLES
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, ScrollingPanel, TextEntry, label

LEAST_ROWS = 10
# From this width up, in text heights, the figures stand beside the table and not below it.
TWO_COLUMN_WIDTH = 56


class SolutionPanel(QWidget):
    """The table takes the spare height. Where there is none, all but the KKT conditions scroll."""

    columns_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.evidence = Evidence(session, "The solution's figures")
        self.conditions = ConditionsPanel(session)
        self.table = MultiplierTable(session)
        self.votes = VotesTable(session)
        self.columns = Choice[ColumnSet]("Columns", [], self.show_columns, "Which columns the table shows.")
        rows = [(states, title) for title, states in FILTERS.items()]
        self.filter = Choice("Rows", rows, self._filter, "Which points the table shows.")
        tip = "Type a point's coordinates and then any class or target, such as 1 2 −1 or 3 4 Red, and press Enter."
        self.new_point = TextEntry("New point", self._add_point, tip)
        self.probe = TextEntry("Probe coordinates", self._move_probe, "Type the probe's coordinates, and press Enter.")
        self.explanation = label(role="faint", wrap=True)
        self.explanation.setAlignment(Qt.AlignmentFlag.AlignTop)
        choices = QHBoxLayout()
        choices.addWidget(self.columns)
        choices.addWidget(self.filter)
        column = QVBoxLayout()
        column.setSpacing(5)
        column.addLayout(choices)
        column.addWidget(self.table, 1)
        column.addWidget(self.votes, 1)
        self._typed = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for title, entry in (("New point", self.new_point), ("Probe at", self.probe)):
            entry.refused.connect(session.noticed)
            self._typed.addRow(title, entry)
        column.addLayout(self._typed)
        self._figures = QVBoxLayout()
        self._figures.setSpacing(5)
        self._figures.addWidget(self.explanation)
        self._figures.addWidget(self.evidence)
        self._figures.addStretch()
        body = QWidget()
        self._parts = QBoxLayout(QBoxLayout.Direction.TopToBottom, body)
        self._parts.setSpacing(5)
        self._parts.setContentsMargins(0, 2, 0, 0)
        self._parts.addLayout(column, 3)
        self._parts.addLayout(self._figures)
        scroller = ScrollingPanel("Solution")
        scroller.setWidget(body)
        self._outer = QVBoxLayout(self)
        self._outer.setContentsMargins(0, 0, 0, 0)
        self._outer.setSpacing(2)
        self._outer.addWidget(scroller, 1)
        self._outer.addWidget(self.conditions)
        self._had_probe = False
        self._had_probabilities = False
        session.paced.connect(self._follow)
        session.restyled.connect(self._follow)
        session.opened.connect(self._reset_table)
        self._reset_table()

    def show_columns(self, column_set: ColumnSet) -> None:
        self.table.source.column_set = column_set
        self.table.refresh()
        self._follow()
        self.columns_changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= TWO_COLUMN_WIDTH * self._session.theme.text_px
        direction = QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom
        self.table.setMinimumHeight(self.table.height_for_rows(LEAST_ROWS))
        if direction == self._parts.direction():
            return
        self._parts.setDirection(direction)
        self._parts.setSpacing(20 if is_wide else 5)
        self._parts.setStretch(1, 2 if is_wide else 0)
        if is_wide:
            self._figures.insertWidget(self._figures.count() - 1, self.conditions)
        else:
            self._outer.addWidget(self.conditions)

    def _reset_table(self) -> None:
        """Show all rows, in the usual columns and order. A filter left on would hide the next project's points."""
        self.filter.setCurrentIndex(0)
        self.table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.show_columns("multipliers" if self._session.project.view.probe is None else "probe")

    def _filter(self, states: tuple[State, ...] | None) -> None:
        self.table.source.wanted = states
        self.table.refresh()

    def _add_point(self, text: str) -> None:
        project = self._session.project
        if not text.strip():
            return
        longer = added_typed(project, text)
        # The field is also on offer while there are no points, and must not vanish after the first.
        self.show_columns("coordinates")
        self._session.commit(longer, "Add point")
        if sentence := new_class_sentence(project.data, longer.data):
            self._session.noticed.emit(sentence)

    def _move_probe(self, text: str) -> None:
        project = self._session.project
        self._session.commit(project.with_view(probe=tuple(parse_list(text, project.data.p))), "Move probe")

    def _follow(self) -> None:
        session = self._session
        data = session.project.data
        probe = session.project.view.probe
        shown = self.table.source.column_set
        if self._had_probe != (probe is not None):
            self._had_probe = probe is not None
            self.show_columns("probe" if self._had_probe else "multipliers")
            return
        if self._had_probabilities != session.project.has_probabilities:
            self._had_probabilities = session.project.has_probabilities
            if shown == ("multipliers" if self._had_probabilities else "probabilities"):
                self.show_columns("probabilities" if self._had_probabilities else "multipliers")
                return
        signed = session.say("μ and μ*" if data.task == "regress" else "Signed μ·y")
        options: list[tuple[ColumnSet, str]] = [
            ("multipliers", "Multipliers"),
            ("signed", signed),
            ("coordinates", "Coordinates"),
        ]
        is_whole_model = session.frame.shows_whole_model
        if data.task == "novelty" or is_whole_model:
            del options[1]
        if is_whole_model:
            options[0] = ("multipliers", "Votes")
            shown = "multipliers" if shown == "signed" else shown
        if self._had_probabilities:
            options.append(("probabilities", "Probabilities"))
        if probe:
            options.append(("probe", "Probe's votes" if is_whole_model else "Probe's terms"))
        self.columns.set_options(options)
        shows_votes = is_whole_model and shown == "probe"
        self.votes.setVisible(shows_votes)
        self.table.setVisible(not shows_votes)
        self.filter.setEnabled(not shows_votes)
        self.columns.show_value(shown)
        renamed = NOVELTY_FILTER_TITLES if data.task == "novelty" else {}
        self.filter.set_options((states, renamed.get(title, title)) for title, states in FILTERS.items())
        self.filter.show_value(self.table.source.wanted)
        self._typed.setRowVisible(self.new_point, (shown == "coordinates" or not len(data)) and not data.bag)
        is_too_wide = data.p > MOST_DENSE_COLUMNS
        self.new_point.setEnabled(not is_too_wide)
        names = data.shown_names if data.p <= 2 else (f"{data.p:,} features",)
        last = {"classify": "class", "regress": "y", "novelty": ""}[data.task]
        self.new_point.setPlaceholderText(
            "Paste LIBSVM rows instead" if is_too_wide else "  ".join([*names, last]).strip()
        )
        self._typed.setRowVisible(self.probe, shown == "probe")
        if shown == "probe" and probe:
            self.probe.show_text("  ".join(show(value, 8) for value in probe))
        self.explanation.setMinimumHeight(round(session.theme.text_px * 3.7))
        explanation = explain_whole_model(session.frame) if is_whole_model else self._explain_machine()
        self.explanation.setText(explanation)

    def _explain_machine(self) -> str:
        """Return the explanation in the chosen notation, which must not respell a class's name."""
        say = self._session.say
        frame = self._session.frame.shown
        solution = frame.solution
        view = frame.project.view
        if not (solution and frame.machine and frame.machine.solved):
            return ""
        data = frame.analysed_data
        rows = data.rows_of(view.selection)
        if len(rows) == 1:
            return say(explain_multiplier(data, solution, int(rows[0])))
        if len(rows):
            return say(f"{len(rows)} points are selected; {np.count_nonzero(solution.mu[rows])} of them have μ > 0.")
        if self._session.project.view.selection and not view.selection:
            return "The selected points are of other classes, so they play no part in this machine."
        if view.probe is None:
            return say("Select a point to see why it has its μ.")
        f = float(solution.function(np.array([view.probe]))[0])
        if not np.isfinite(f):
            return NO_VALUE_AT_PROBE
        total = float(solution.function.terms(np.array(view.probe)).sum())
        if data.task == "novelty":
            parts = f"the terms ({show_fixed(total)} in all) less ρ ({show_fixed(rho_of(solution))})"
            return say(f"At the probe, {parts} give f = {show_fixed(f)}, so it is {novelty_text(f)}.")
        verdict = f", so its class is {predicted_class_title(data, f)}" if data.task == "classify" else ""
        if threshold := threshold_of(frame):
            verdict = f". At the threshold, its class is {class_title(data, threshold.classes(np.array([f]))[0])}"
        parts = say(f"the terms ({show_fixed(total)} in all) and β₀ ({show_fixed(f - total)})")
        return f"At the probe, {parts} give f = {show_fixed(f)}{verdict}."
