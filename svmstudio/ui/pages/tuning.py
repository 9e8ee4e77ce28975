"""The Tuning page: choosing C or ν, and γ, by cross-validation."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QHBoxLayout

from svmstudio.analysis.pages.tuning import best_sentence, cell_sentence, edge_sentence, present_value, search_grid
from svmstudio.core.tuning.grid import Cell, Search, without_tuned_value
from svmstudio.project.project import Project
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.pages.study import StudyPage
from svmstudio.ui.pages.tuning_chart import TuningChart
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, WholeEntry, button, label

# "Look further" moves the grid by this many powers of ten.
FURTHER_DECADES = 2
FOLDS_TIP = "The training points are dealt into this many parts. Each part is scored by a model fitted on the others."
BEST_TIP = "Of equal scores, the simplest model wins: the smallest C or the largest ν, and then the smallest γ."
SEED_TIP = "Decides which points fall in which fold."


class TuningPage(StudyPage[Search]):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas, search_grid)
        self._symbol = ""
        """That of the tuned parameter, as the controls name it."""
        self.over: Choice[bool] = Choice(
            "What to search", (), lambda both: self._set(over_gamma=both), "What to search."
        )
        self.folds = WholeEntry("Folds", lambda folds: self._set(folds=folds), FOLDS_TIP)
        self.seed = WholeEntry("Seed of the folds", lambda seed: self._set(seed=seed), SEED_TIP)
        for widget in (self.over, label("Folds", tip=FOLDS_TIP), self.folds, label("Seed", tip=SEED_TIP), self.seed):
            self.controls.addWidget(widget)
        self.controls.addStretch()
        self.chart = TuningChart(session.theme)
        self.chart.setMinimumHeight(240)
        self.setFocusProxy(self.chart)
        self.chart.chosen.connect(self._apply)
        self.chart.pointed.connect(self._describe)
        self.readout = label(wrap=True)
        self.best_button = button("Use best", BEST_TIP, self._apply_best)
        self._further_shift: Cell = (0, 0)
        self.further_button = button("", "Move the grid, and run again.", lambda: self._set(shift=self._further_shift))
        foot = QHBoxLayout()
        foot.addWidget(self.readout, 1)
        foot.addWidget(self.further_button)
        foot.addWidget(self.best_button)
        self.column.addWidget(self.chart, 1)
        self.column.addLayout(foot)

    def dependencies(self, project: Project) -> object:
        settings = without_tuned_value(project.settings)
        tuning = project.view.tuning
        if tuning.over_gamma:
            settings = replace(settings, kernel=settings.kernel.with_gamma(1.0))
        else:
            settings = replace(settings, gamma_is_derived=project.settings.gamma_is_derived)
        return settings, tuning

    def show_result(self) -> None:
        project = self.session.project
        search = self.result
        usable = self.usable
        tuning = project.view.tuning
        gamma = project.settings.gamma
        has_gamma = gamma is not None
        symbol = project.settings.formulation.tuned_parameter.symbol
        if symbol != self._symbol:
            self._symbol = symbol
            self.over.set_options([(True, f"{symbol} and γ"), (False, f"{symbol} alone")])
        self.over.show_value(tuning.over_gamma and has_gamma)
        self.over.setEnabled(has_gamma)
        self.folds.show_text(str(tuning.folds))
        self.seed.show_text(str(tuning.seed))
        value = present_value(self.session.frame)
        # A grid over C or ν alone ignores the γ.
        present = (value, gamma or 1.0) if value and usable else None
        self.chart.show_search(search, ChartHeader(self._heading(), self.warning), self.message, present)
        self.best_button.setEnabled(bool(usable and usable.best))
        title, self._further_shift = self._next_grid(present)
        self.further_button.setText(title)
        self.further_button.setVisible(self._further_shift != tuning.shift)
        self.readout.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self._describe()

    def _heading(self) -> str:
        if not (self.result and self.studied):
            return ""
        measure = self.result.score.name + ("" if self.result.score.is_error else " (%)")
        kernel = self.studied.settings.kernel.title
        return f"{kernel} kernel: mean {measure} of {self.studied.view.tuning.folds} folds"

    def _describe(self) -> None:
        search = self.usable
        text = ""
        if search and self.chart.cell:
            text = f"{cell_sentence(search, self.chart.cell)} Click, or press Enter, to use it."
        elif search:
            text = f"{best_sentence(search)} {edge_sentence(search) if search.progress == 1 else ''}".strip()
        self.readout.setText(text)
        self.chart.setAccessibleDescription(text)

    def _next_grid(self, present: tuple[float, float] | None) -> tuple[str, Cell]:
        """Return the most useful other place for the grid: its button's title, and its shift."""
        search = self.usable
        cost_shift, gamma_shift = self.session.project.view.tuning.shift
        if not search or search.progress < 1:
            return "Usual grid", (0, 0)
        cost_direction, gamma_direction = search.improving_edge
        if cost_direction or gamma_direction:
            cost_shift += FURTHER_DECADES * cost_direction
            gamma_shift += FURTHER_DECADES * gamma_direction
            return "Look further", (cost_shift, gamma_shift)
        shift_to_model = search.grid.shift_to(*present) if present else (0, 0)
        if any(shift_to_model) and not (cost_shift or gamma_shift):
            return "Go to model", shift_to_model
        return "Usual grid", (0, 0)

    def _set(self, **changes: Any) -> None:
        """Change fields of the view's `tuning`, and run again."""

        def retuned(project: Project) -> Project:
            return project.with_view(tuning=replace(project.view.tuning, **changes))

        if self.session.edit("Change the cross-validation", retuned):
            self.run()

    def _apply_best(self) -> None:
        self._apply(self.result.best if self.result else None)

    def _apply(self, cell: Cell | None) -> None:
        project = self.session.project
        if self.usable and cell:
            settings = self.usable.grid.settings_at(cell, project.settings)
            self.session.commit(replace(project, settings=settings), "Use tuned settings")
