"""The Gallery page's presets: ten models side by side on the same data."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout

from svmstudio.analysis.pages.gallery import Gallery, Tile, explanation, fit_gallery
from svmstudio.analysis.wording import model_summary
from svmstudio.core.tuning.axes import without_tuned_value
from svmstudio.core.tuning.presets import shared_settings
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.project import kept_models
from svmstudio.project.project import Project
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.keeping import keep_model
from svmstudio.ui.pages.gallery_chart import GalleryCaption, TileChart
from svmstudio.ui.pages.small_picture import truth_stroke
from svmstudio.ui.pages.study import StudyPage
from svmstudio.ui.session import Session
from svmstudio.ui.view_controls import ViewControls, are_view_controls_left_out
from svmstudio.ui.widgets import label, tooltip

COLUMNS = 4
WIDE_COLUMNS = 5
# A page that is this many times as wide as it is high has larger pictures in WIDE_COLUMNS.
WIDE_SHAPE = 1.3
TILES = 10


class PresetsTab(StudyPage[Gallery]):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas, fit_gallery)
        self.hint = label(role="faint", wrap=True)
        self.controls.addWidget(ViewControls(session, self.hint))
        self.tiles: list[TileChart] = []
        self._caption = GalleryCaption(session.theme)
        self._grid = QGridLayout()
        self._grid.setSpacing(0)
        self._columns = COLUMNS
        self._fill_grid(alone=True)
        self.column.addLayout(self._grid, 1)
        # Making all the tiles at once would pause the window, so one is made in each turn of the event loop.
        self._tile_timer = QTimer(self)
        self._tile_timer.timeout.connect(self._add_tile)
        self._tile_timer.start()

    @property
    def uses_test_points(self) -> bool:
        return True

    def dependencies(self, project: Project) -> object:
        return without_tuned_value(shared_settings(project.settings)), project.view.truth, project.looks

    def show_result(self) -> None:
        gallery = self.result
        self.hint.setText("Click a model to use it, or its + to keep it." if self.usable else "")
        while gallery and len(self.tiles) < TILES:
            self._add_tile()
        if self._caption.alone != (gallery is None):
            self._fill_grid(alone=gallery is None)
        offers_keeping = not are_view_controls_left_out(self.session)
        for index, chart in enumerate(self.tiles):
            tile = gallery.tiles[index] if gallery and index < len(gallery.tiles) else None
            if gallery and tile and tile is not chart.tile:
                text = f"{model_summary(tile.preset.settings)}. {tile.remark}"
                chart.setAccessibleName(tile.preset.title)
                chart.setAccessibleDescription(f"{tile.result}. {text}")
                chart.setToolTip(tooltip(text))
            is_present = self._is_present(tile)
            is_kept = bool(tile and kept_models.is_kept(self.session.project, Recipe.of(tile.preset.settings)))
            state = tile, is_present, is_kept, offers_keeping, chart.faded
            if state != chart.drawn:
                chart.tile = tile
                chart.is_present = is_present
                chart.is_kept = is_kept
                chart.offers_keeping = offers_keeping
                chart.drawn = state
                chart.redraw()
        self._show_caption(gallery)

    def resizeEvent(self, event: QResizeEvent) -> None:
        columns = WIDE_COLUMNS if self.width() > WIDE_SHAPE * self.height() else COLUMNS
        if columns != self._columns:
            self._columns = columns
            self._fill_grid(alone=self._caption.alone)

    def _show_caption(self, gallery: Gallery | None) -> None:
        keys: tuple[LegendKey, ...] = ()
        if not gallery:
            self._caption.text = self.message
        else:
            self._caption.text = "" if self.warning else explanation(gallery)
            if any(tile.picture and tile.picture.drawing.extras for tile in gallery.tiles):
                name = "true curve" if gallery.project.data.task == "regress" else "true boundary"
                keys = (LegendKey(name, truth_stroke(self.session.theme)),)
        self._caption.set_header(ChartHeader(warning=self.warning, keys=keys))
        self._caption.setToolTip(tooltip(self._caption.text))
        self._caption.redraw()

    def _add_tile(self) -> None:
        index = len(self.tiles)
        chart = TileChart(self.session.theme)
        chart.hide()
        chart.setMinimumHeight(100)
        chart.chosen.connect(partial(self._apply, chart))
        chart.kept.connect(partial(self._toggle_kept, chart))
        chart.stepped.connect(partial(self._move_focus, index))
        self._grid.addWidget(chart, *divmod(index, self._columns))
        self.tiles.append(chart)
        if len(self.tiles) == TILES:
            self._tile_timer.stop()

    def _fill_grid(self, *, alone: bool) -> None:
        """Place the tiles, and let the caption fill the page or else the cells after the last tile."""
        columns = self._columns
        self._caption.alone = alone
        for index, chart in enumerate(self.tiles):
            self._grid.removeWidget(chart)
            self._grid.addWidget(chart, *divmod(index, columns))
            chart.setVisible(not alone)
        for index in range(WIDE_COLUMNS):
            self._grid.setRowStretch(index, int(index * columns < TILES))
            self._grid.setColumnStretch(index, int(index < columns))
        self._grid.removeWidget(self._caption)
        if alone:
            self._grid.addWidget(self._caption, 0, 0, -1, -1)
        else:
            row, column = divmod(TILES, columns)
            self._grid.setRowMinimumHeight(row, self._caption.minimumHeight())
            self._grid.addWidget(self._caption, row, column, 1, columns - column)

    def _is_present(self, tile: Tile | None) -> bool:
        return bool(tile and self.usable and tile.preset.settings == self.session.project.settings)

    def _apply(self, chart: TileChart) -> None:
        if self.usable and chart.tile:
            preset = chart.tile.preset
            self.session.commit(replace(self.session.project, settings=preset.settings), f"Use “{preset.title}”")

    def _toggle_kept(self, chart: TileChart) -> None:
        if self.usable and chart.tile:
            recipe = Recipe.of(chart.tile.preset.settings)
            if chart.is_kept:
                self.session.commit(kept_models.without_model(self.session.project, recipe), "Remove a kept model")
            else:
                keep_model(self.session, recipe)

    def _move_focus(self, index: int, across: int, up: int) -> None:
        target = index + across - self._columns * up
        if 0 <= target < TILES:
            self.tiles[target].setFocus()
