"""The Testing page's charts, chosen for the task and arranged for the room that there is."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QVBoxLayout, QWidget

from svmstudio.analysis.pages.classified_rows import ClassifiedRows, flagged_text, scores_by_source, voted_rows
from svmstudio.analysis.pages.testing import ScoredRows, scored_rows
from svmstudio.analysis.probabilities import threshold_of
from svmstudio.analysis.score_wording import guess_on_split
from svmstudio.analysis.wording import HIDDEN
from svmstudio.core.dataset import Dataset
from svmstudio.core.model import Model
from svmstudio.ui.fold import FoldButton
from svmstudio.ui.pages.class_charts import ClassRocChart, ClassTableChart
from svmstudio.ui.pages.confusion_chart import ConfusionChart
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.point_images import ImageRowsChart
from svmstudio.ui.pages.reliability_chart import ReliabilityChart
from svmstudio.ui.pages.testing_chart import CurveChart, ScoreChart
from svmstudio.ui.pages.threshold_drag import ThresholdDrag
from svmstudio.ui.widgets import Choice, label

# From this width, in units of the text size, the curves stand beside the matrices and not under them.
SIDE_BY_SIDE = 58
# From this width, the reliability plot stands beside the curves.
PLOTS_SIDE_BY_SIDE = 30
PARTS = ("Training", "Test")


class TestingResults(QWidget):
    def __init__(self, page: Page, parent: QWidget) -> None:
        super().__init__(parent)
        self._page = page
        self._session = page.session
        theme = page.session.theme
        self._votes: PageJob[list[ClassifiedRows]] = PageJob(page)
        self._shown: object = None
        self._prefers_test = True
        self.part_choice: Choice[bool] = Choice(
            "Which points to score", (), self._choose_part, "Which points to score."
        )
        self.scores = [ScoreChart(theme, f"{name} scores") for name in PARTS]
        self.matrices = [ConfusionChart(theme, f"{name} confusion matrix") for name in PARTS]
        self.sources = label(role="faint", wrap=True)
        self.guess = label(role="faint", wrap=True, tip="What a model that ignores the features would score.")
        self.images = ImageRowsChart(theme)
        self.curves = CurveChart(theme)
        self.table_button = FoldButton(page.session, "Precision, recall and F1")
        self.table_button.toggled.connect(page.follow_if_visible)
        self.class_table = ClassTableChart(theme)
        self.class_table.picked.connect(page.follow_if_visible)
        self.class_curves = ClassRocChart(theme)
        self.reliability = ReliabilityChart(theme)
        self._threshold_drag = ThresholdDrag(page.session, self.curves)
        parts = QHBoxLayout()
        for score, matrix in zip(self.scores, self.matrices, strict=True):
            matrix.chosen.connect(lambda points: self._session.navigate(selection=points))
            parts.addWidget(score, 1)
            parts.addWidget(matrix, 1)
        self._main = QVBoxLayout()
        self._main.addWidget(self.part_choice)
        self._main.addLayout(parts, 1)
        self._main.addWidget(self.images)
        self._main.addWidget(self.sources)
        self._main.addWidget(self.guess)
        self.side = QVBoxLayout()
        """The column of the curves."""
        self.side.addWidget(self.table_button)
        self.side.addWidget(self.class_table)
        self._plots = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        for plot in (self.curves, self.class_curves, self.reliability):
            self._plots.addWidget(plot, 1)
        self.side.addLayout(self._plots, 1)
        self._halves = QBoxLayout(QBoxLayout.Direction.TopToBottom, self)
        self._halves.setContentsMargins(0, 0, 0, 0)
        self._halves.addLayout(self._main)
        self._halves.addLayout(self.side, 1)
        for layout in (parts, self._main, self.side, self._plots, self._halves):
            layout.setSpacing(0)
        for chart in (self.curves, self.class_curves):
            chart.setMinimumHeight(170)
        # Few projects need these, and Qt would lay them all out before `follow` could hide them.
        optional: list[QWidget] = [*self.scores, self.images, self.class_table, self.class_curves, self.part_choice]
        for widget in optional:
            widget.hide()

    def follow(self) -> None:
        frame = self._session.frame
        threshold = threshold_of(frame)
        self.reliability.show_frame(frame)
        self._threshold_drag.follow()
        self.curves.has_handle = self._threshold_drag.is_possible
        scored = []
        voted = []
        if not frame.project.data.is_multiclass:
            scored = scored_rows(frame.problem, threshold)
        elif frame.model and frame.model.solved:
            voted = self._voted(frame.analysed_data, frame.model)
        waiting = "Working…" if self._votes.busy else "There is no solved model to test yet."
        self.curves.message = HIDDEN if frame.is_hidden else waiting
        self.curves.updating = (frame.is_behind or (bool(threshold) and self.reliability.updating)) and bool(scored)
        self.class_curves.updating = frame.is_behind or self._votes.busy
        choices = self._prefers_test, self.table_button.isChecked(), self.class_table.picked_class
        probabilities = frame.project.has_probabilities, threshold, self.curves.has_handle
        looks = self._session.theme, frame.project.looks
        shown = frame.problem.solution if scored else voted, choices, probabilities, looks
        if shown != self._shown:
            self._shown = shown
            self._show(scored, voted)
        for matrix in self.matrices:
            matrix.updating = bool(voted) and self.class_curves.updating
        self._follow_selection()
        self.curves.redraw()
        self.class_curves.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _voted(self, data: Dataset, model: Model) -> list[ClassifiedRows]:
        support = sum(machine.solution.n_support for machine in model.machines if machine.solution)
        effort = len(data) * (min(support, len(data)) * data.p + len(model.machines))
        self._votes.ask(voted_rows, data, model, effort=effort, reveals_answer=True)
        parts = self._votes.result or []
        return parts if parts and parts[0].data.class_names == data.class_names else []

    def _show(self, scored: list[ScoredRows], voted: list[ClassifiedRows]) -> None:
        """Show the rows that one machine has scored, or those that several have voted on. The other list is empty."""
        classified = voted or [ClassifiedRows.of_one_machine(part) for part in scored if part.data.task != "regress"]
        filled = [part for part in classified if len(part)]
        chosen = filled[-1 if self._prefers_test else 0] if filled else None
        for index, (score, matrix) in enumerate(zip(self.scores, self.matrices, strict=True)):
            part = classified[index] if classified else None
            has_matrix = part is not None and (part is chosen if voted else scored[index].has_classes)
            if part is not None and has_matrix:
                matrix.show_part(part, _headings(part))
            elif scored:
                score.show_part(scored[index])
            matrix.setVisible(has_matrix)
            score.setVisible(bool(scored) and not has_matrix)
        self.part_choice.setVisible(bool(voted) and len(filled) > 1)
        self.part_choice.set_options((part.held_out, f"{part.name} points") for part in filled)
        self.part_choice.show_value(self._prefers_test)
        self.sources.setText(scores_by_source(classified[1] if classified else scored[1]) if scored or voted else "")
        self.sources.setVisible(bool(self.sources.text()))
        self.guess.setText(guess_on_split((voted or scored)[0].data) if scored or voted else "")
        self.guess.setVisible(bool(self.guess.text()))
        self.curves.show_parts(scored)
        self.curves.setVisible(not voted)
        has_fold = chosen is not None and bool(scored) and scored[chosen.held_out].has_classes
        has_table = bool(voted) or (has_fold and self.table_button.isChecked())
        self.table_button.setVisible(has_fold)
        self.class_table.setVisible(has_table)
        self.class_curves.setVisible(bool(voted))
        if chosen is not None and has_table:
            self.class_table.show_part(chosen, self._session.project.looks)
        if chosen is not None and voted:
            self.class_curves.show_part(chosen, self._session.project.looks, self.class_table.picked_class)
        self._arrange()

    def _follow_selection(self) -> None:
        """Mark the cell whose points are the selection, and show them if they are images."""
        selection = self._session.project.view.selection
        has_images = False
        for matrix in self.matrices:
            part = matrix.part
            if part is None or matrix.isHidden():
                continue
            matrix.selected = part.cell_of(selection)
            matrix.redraw()
            if matrix.selected and part.data.image_shape:
                has_images = True
                self.images.show_rows(part.data, part.data.rows_of(selection), part.cell_sentence(matrix.selected))
        self.images.setVisible(has_images)

    def _arrange(self) -> None:
        """Set the curves beside the matrix of several classes if there is room, and otherwise under the matrices."""
        is_wide = self._page.width() >= SIDE_BY_SIDE * self._session.theme.text_px and self.curves.isHidden()
        self._halves.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)
        self._halves.setStretchFactor(self._main, 3 if is_wide else 0)
        self._halves.setStretchFactor(self.side, 2 if self.reliability.isHidden() else 4)
        is_row = self._page.width() >= PLOTS_SIDE_BY_SIDE * self._session.theme.text_px
        self._plots.setDirection(QBoxLayout.Direction.LeftToRight if is_row else QBoxLayout.Direction.TopToBottom)

    def _choose_part(self, held_out: bool) -> None:
        self._prefers_test = held_out
        self.follow()


def _headings(part: ClassifiedRows) -> tuple[str, ...]:
    """Return the matrix's heading, and shorter forms of it."""
    if part.data.task == "novelty":
        flagged = flagged_text(part.predicted)
        return f"{part.name}: {flagged} of {len(part):,}", f"{part.name}: {flagged}"
    accuracy = f"{part.name}: {part.confusion.accuracy:.1%}"
    return f"{accuracy} of {len(part):,}", accuracy
