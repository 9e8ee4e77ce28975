"""The Weights page: every weight of a linear model, by name, in a table that can be sorted and searched."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout

from svmstudio.analysis.pages.weights import ListedWeights, WeightOrder, Weights, arranged, pull_titles, weights_of
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.core.arrays import Indices
from svmstudio.core.defaults import with_kernel
from svmstudio.core.feature_titles import NO_TITLES, FeatureTitles
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.numbers import show
from svmstudio.core.phrases import counted
from svmstudio.project.project import Project
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.machine_note import MachineNote
from svmstudio.ui.pages.page import Page, is_updating
from svmstudio.ui.pages.weights_table import COLUMNS, NO_ROWS, WeightsTable
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import button, label, tooltip
from svmstudio.worker.naming import read_titles

NEEDS_LINEAR = "Each feature has a weight only where f is linear. With this kernel, β lies in the feature space."
NAMES_TEXT = "Names…"
NAMES_TIP = "Name the features from a file that has a name on each line, perhaps after its number"


class WeightsPage(Page):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._order = WeightOrder()
        self._sorting: PageJob[ListedWeights] = PageJob(self)
        self._reading: PageJob[FeatureTitles] = PageJob(self)
        self._shown: object = None
        self._weights: Weights | None = None
        self.search = QLineEdit(placeholderText="Search the features", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the features")
        self.search.textChanged.connect(lambda text: self._arrange(replace(self._order, search=text)))
        self.names_button = button(NAMES_TEXT, NAMES_TIP, self._toggle_names)
        self.save_button = button(
            "Save…", "Save the table as CSV, Markdown or LaTeX", partial(self.command_asked.emit, "save_table")
        )
        self.linear_button = button("Use the linear kernel", "Undo brings this kernel back", self._use_linear_kernel)
        self.table = WeightsTable(session)
        self.table.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.message = label(role="faint", wrap=True)
        self.refusal = label(role="bad", wrap=True)
        self.legend = label(wrap=True)
        self.summary = label(role="faint", wrap=True)
        top = QHBoxLayout()
        for widget in (self.search, self.names_button, self.save_button):
            top.addWidget(widget)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        column.addWidget(MachineNote(session))
        column.addLayout(top)
        for part in (self.refusal, self.message, self.legend):
            column.addWidget(part)
        column.addWidget(self.linear_button, 0, Qt.AlignmentFlag.AlignLeft)
        column.addWidget(self.table, 1000)
        column.addWidget(self.summary)
        column.addStretch(1)
        self.table.show_order(self._order)
        session.opened.connect(self._start_afresh)

    def follow(self) -> None:
        session = self.session
        is_linear = session.project.settings.kernel.has_degree_one
        problem = session.frame.binary.problem
        if self._shown != (shown := (problem.solution, problem.data.titles)):
            self._shown = shown
            self._weights = weights_of(problem.data, problem.solution) if problem.solution else None
        weights = self._weights if is_linear else None
        features = self._listed(weights) if weights else NO_ROWS
        self.table.is_faded = session.is_slow and is_updating(session)
        self.table.is_narrowed = bool(self._order.search.strip())
        self.table.show_weights(weights, features)
        self.message.setText((problem.why_unsolved or "Solving…") if is_linear else session.say(NEEDS_LINEAR))
        self.refusal.setText(self._reading.failure)
        if weights:
            negative, positive = pull_titles(problem.data)
            self.legend.setText(f"Negative weights favour {negative}, and positive ones favour {positive}.")
            self.summary.setText(self._summary(weights, problem, len(features)))
        is_named = bool(session.project.data.titles)
        self.names_button.setText("Drop names" if is_named else NAMES_TEXT)
        self.names_button.setToolTip(tooltip("Show the features' own names again" if is_named else NAMES_TIP))
        for widget in (self.search, self.save_button, self.table, self.legend, self.summary):
            widget.setVisible(weights is not None)
        can_be_named = session.project.settings.feature_map == "none" and not session.project.data.bag
        self.names_button.setVisible(weights is not None and can_be_named)
        self.message.setVisible(weights is None)
        self.refusal.setVisible(bool(self._reading.failure))
        self.linear_button.setVisible(not is_linear)

    def name_from_file(self, path: Path) -> None:
        data = self.session.project.data
        self._reading.run(read_titles, path, data, done=partial(self._name_features, data.feature_names))

    def _listed(self, weights: Weights) -> Indices:
        """Return the features to list. They keep their order during a drag, and until a long sort is done."""
        job = self._sorting
        if not (self.session.in_gesture and job.result and job.result.total == len(weights.values)):
            job.ask(arranged, weights, self._order, effort=weights.effort)
        return job.result.features if job.result and job.result.total == len(weights.values) else NO_ROWS

    def _summary(self, weights: Weights, problem: ShownProblem, count: int) -> str:
        say = self.session.say
        total = len(weights.values)
        if self._sorting.busy:
            listed = "Sorting…"
        elif self.table.is_narrowed:
            listed = f"{count:,} of {counted(total, 'feature')} match{'es' if count == 1 else ''}."
        elif count < total:
            listed = f"{counted(count, 'weight')}; the other {total - count:,} are 0."
        else:
            listed = f"{counted(total, 'weight')}."
        parts = [listed, say(f"The intercept β₀ is {show(weights.intercept)}.")]
        if not problem.settings.kernel.is_linear:
            parts.append("They are f's weights on the features, not in the kernel's feature space.")
        if weights.scaled is not None:
            parts.append("The bars compare the scaled weights.")
        elif problem.settings.scaling.kind != "none":
            parts.append("The map takes the scaled features.")
        return " ".join(parts)

    def _sort_by(self, section: int) -> None:
        """Sort numbers from the largest and names from A, and the other way on a second click."""
        column = COLUMNS[section]
        descending = not self._order.descending if column == self._order.column else column not in ("number", "name")
        self._arrange(replace(self._order, column=column, descending=descending))

    def _arrange(self, order: WeightOrder) -> None:
        self._order = order
        self.table.show_order(order)
        self.table.scrollToTop()
        self.follow_if_visible()

    def _start_afresh(self) -> None:
        self.search.clear()
        self._arrange(WeightOrder())

    def _toggle_names(self) -> None:
        if self.session.project.data.titles:
            self.session.edit("Drop the features' names", partial(_with_titles, NO_TITLES))
        else:
            self.data_file_asked.emit("Choose the features' names", self.name_from_file)

    def _name_features(self, names_at_start: Sequence[str], titles: FeatureTitles) -> None:
        if self.session.project.data.feature_names == names_at_start:
            self.session.edit("Name the features", partial(_with_titles, titles))
        else:
            self.session.noticed.emit("The features changed while their names were being read. Load them again.")

    def _use_linear_kernel(self) -> None:
        project = self.session.project
        self.session.commit(
            replace(project, settings=with_kernel(project.settings, Linear, project.data)), "Change kernel"
        )


def _with_titles(titles: FeatureTitles, project: Project) -> Project:
    return project.with_data(replace(project.data, titles=titles))
