"""The Tuning page's search: choosing the parameters by cross-validation or on a validation set."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product

from PySide6.QtWidgets import QHBoxLayout

from svmstudio.analysis.pages.tuning import (
    best_sentence,
    cell_sentence,
    edge_sentence,
    held_summary,
    place_text,
    present_place,
    search_grid,
    tie_sentence,
)
from svmstudio.analysis.score_wording import guess_sentence, measure_phrase
from svmstudio.core.kernels.base import GAMMA
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.tuning.axes import stored_name, without_tuned_value
from svmstudio.core.tuning.grid import Cell, Search
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.project.project import Project
from svmstudio.project.searched import other_grid, searched_parameters, zoomed_in
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.keeping import keep_model
from svmstudio.ui.pages.search_rows import EDIT, SearchRows
from svmstudio.ui.pages.study import ValidatedStudy
from svmstudio.ui.pages.tuning_chart import GridSlice, TuningChart
from svmstudio.ui.session import Session
from svmstudio.ui.view_controls import ViewControls
from svmstudio.ui.widgets import Choice, button, label

BEST_TIP = "Of equal scores, the simplest model wins: the smallest C or the largest ν, and then the smallest γ."
KEEP_TIP = "Keep the best model, to compare it with others in the Gallery."
SLICE_TIP = "The chart shows two parameters at a time. Choose the values of the others."


class SearchTab(ValidatedStudy[Search]):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas, search_grid)
        self.rows = SearchRows(session)
        self.column.insertWidget(1, ViewControls(session, self.rows))
        self.chart = TuningChart(session.theme)
        self.chart.setMinimumHeight(240)
        self.setFocusProxy(self.chart)
        self.chart.chosen.connect(self._apply)
        self.chart.pointed.connect(self._describe)
        self.readout = label(wrap=True)
        self._chosen_slice: Cell | None = None
        """A cell of the slice that the user chose. Without one, the chart shows the best cell's."""
        self.slices: Choice[Cell] = Choice("Values of the other parameters", (), self._choose_slice, SLICE_TIP)
        self._other_grid: Callable[[Project], Project] | None = None
        self.further_button = button("", "Move the grid, and run again.", self._move_grid)
        self.zoom_button = button("Zoom in", "Search a finer grid round the best cell.", self._zoom_in)
        self.keep_button = button("Keep", KEEP_TIP, self._keep_best)
        self.best_button = button("Use best", BEST_TIP, lambda: self._apply(self.result.best if self.result else None))
        self.values_button = button("Values", "Type your own values to search.", self.show_result)
        self.values_button.setCheckable(True)
        foot = QHBoxLayout()
        foot.addWidget(self.values_button)
        foot.addWidget(self.further_button)
        foot.addWidget(self.zoom_button)
        foot.addStretch()
        foot.addWidget(self.keep_button)
        foot.addWidget(self.best_button)
        self.column.addWidget(self.slices)
        self.column.addWidget(self.chart, 1)
        self.column.addWidget(self.readout)
        self.column.addWidget(ViewControls(session, foot))

    @property
    def topic(self) -> object:
        project = self.session.project
        return super().topic, project.view.tuning, type(project.settings.kernel)

    def dependencies(self, project: Project) -> object:
        settings = project.settings
        searched = {stored_name(settings, parameter) for parameter in searched_parameters(project)}
        held = {name: value for name, value in settings.kernel.values.items() if name not in searched}
        rest = replace(settings, kernel=Linear()).with_formulation_values(
            **{each.name: each.slider.high for each in settings.formulation.parameters if each.name in searched}
        )
        derives_gamma = settings.gamma_is_derived and GAMMA.name in held
        return type(settings.kernel), held, derives_gamma, without_tuned_value(rest), project.view.tuning

    def model_name(self) -> str:
        return held_summary(self.studied.settings, self.result.grid) if self.studied and self.result else ""

    def run(self) -> None:
        self._chosen_slice = None
        super().run()

    def show_result(self) -> None:
        search = self.result
        usable = self.usable
        self.validation.follow()
        self.rows.follow(usable.grid if usable else None)
        # The large type of a presentation leaves the chart too little room, so the rows are shown only on request.
        is_enlarged = self.session.theme.scale > 1
        self.values_button.setVisible(is_enlarged)
        self.rows.setVisible(not is_enlarged or self.values_button.isChecked())
        self.keep_button.setVisible(not is_enlarged)
        present = present_place(self.session.frame, usable.grid) if usable else None
        shown = GridSlice.of(search, self._chosen_slice or search.best) if search else None
        self._offer_slices(shown)
        self.chart.show_search(shown, ChartHeader(self._heading(shown), self.warning), self.message, present)
        for each in (self.best_button, self.keep_button, self.zoom_button):
            each.setEnabled(bool(usable and usable.best))
        title, self._other_grid = other_grid(self.session.project, usable, present) or ("", None)
        self.further_button.setText(title)
        self.further_button.setVisible(bool(title))
        self.readout.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self._describe()

    def _offer_slices(self, shown: GridSlice | None) -> None:
        self.slices.setVisible(bool(shown and shown.other_axes))
        if not (shown and shown.other_axes):
            return
        grid = shown.search.grid
        best = GridSlice.of(shown.search, shown.search.best).corner if shown.search.best else None
        corners = product(*(range(count if k in shown.other_axes else 1) for k, count in enumerate(grid.shape)))
        self.slices.set_options(
            (corner, f"Scores at {place_text(grid, corner, shown.other_axes)}{', with the best' * (corner == best)}")
            for corner in corners
        )
        self.slices.show_value(shown.corner)

    def _choose_slice(self, corner: Cell) -> None:
        self._chosen_slice = corner
        self.show_result()

    def _heading(self, shown: GridSlice | None) -> str:
        if not (shown and self.studied):
            return ""
        search = shown.search
        model = f"{self.studied.settings.kernel.title} kernel"
        held = place_text(search.grid, shown.corner, (k for k in range(len(shown.corner)) if k not in shown.axes))
        measure = measure_phrase(search.score, search.validation) + (" (%)" if search.score.is_percentage else "")
        return f"{', '.join(filter(None, (model, held)))}: {measure}"

    def _describe(self) -> None:
        search = self.usable
        sentences = []
        if search and self.chart.cell:
            sentences = [cell_sentence(search, self.chart.cell), "Click, or press Enter, to use it."]
        elif search:
            sentences = [best_sentence(search), tie_sentence(search)]
            sentences.append(guess_sentence(self.subject.data, search.score, search.baseline))
            sentences.append(edge_sentence(search) if search.progress == 1 else "")
        text = " ".join(filter(None, sentences))
        self.readout.setText(text)
        self.chart.setAccessibleDescription(text)

    def _move_grid(self) -> None:
        if self._other_grid:
            self._search_again(self._other_grid)

    def _zoom_in(self) -> None:
        if (search := self.usable) and (best := search.best):
            self._search_again(lambda project: zoomed_in(project, search.grid, best))

    def _search_again(self, change: Callable[[Project], Project]) -> None:
        # On small data the edit itself starts the search.
        if self.session.edit(EDIT, change) and self.studied is None:
            self.run()

    def _keep_best(self) -> None:
        if (search := self.usable) and search.best:
            keep_model(self.session, Recipe.of(search.grid.settings_at(search.best, self.session.project.settings)))

    def _apply(self, cell: Cell | None) -> None:
        project = self.session.project
        if self.usable and cell:
            settings = self.usable.grid.settings_at(cell, project.settings)
            self.session.commit(replace(project, settings=settings), "Use tuned settings")
