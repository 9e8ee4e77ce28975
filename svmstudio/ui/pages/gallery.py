"""Models side by side on the same data."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QGridLayout

from svmstudio.analysis.pages.gallery import MOST_DRAWN, Gallery, Tile, fit_gallery
from svmstudio.analysis.wording import SCALING_PHRASES, model_summary
from svmstudio.core.trade_off import without_cost
from svmstudio.core.tuning.presets import shared_settings
from svmstudio.project.project import Project, is_drawn_whole
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.charts.text_fitting import small_size
from svmstudio.ui.pages.gallery_chart import TileChart, truth_stroke
from svmstudio.ui.pages.parts import PageChart
from svmstudio.ui.pages.study import StudyPage
from svmstudio.ui.session import Session
from svmstudio.ui.theme import Theme
from svmstudio.ui.widgets import label, tooltip

COLUMNS = 4
TILES = 10


class _Caption(PageChart):
    """It is a chart so that it is exported with the pictures."""

    def __init__(self, theme: Theme) -> None:
        self.text = ""
        self.alone = True
        super().__init__(theme, "About the gallery", axes=False)
        self.setMinimumHeight(70)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def draw_contents(self, sketch: Sketch) -> None:
        if self.alone:
            sketch.message(self.text)
            return
        sketch.painter.setFont(self.theme.font(small_size(self.theme)))
        sketch.painter.setPen(self.theme.faint)
        room = sketch.mapping.rect.adjusted(6, 0, 0, 0)
        sentences = self.text.split("\n")
        while sketch.painter.boundingRect(room, Qt.TextFlag.TextWordWrap, " ".join(sentences)).height() > room.height():
            if not sentences:
                return
            sentences.pop()
        sketch.painter.drawText(room, Qt.TextFlag.TextWordWrap, " ".join(sentences))


class GalleryPage(StudyPage[Gallery]):
    uses_test_points = True

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas, fit_gallery)
        self.controls.addWidget(label("Click a model to use it.", "faint", wrap=True))
        self.tiles: list[TileChart] = []
        self._caption = _Caption(session.theme)
        self._grid = QGridLayout()
        self._grid.setSpacing(0)
        for index in range(TILES):
            self._grid.setRowStretch(index // COLUMNS, 1)
            self._grid.setColumnStretch(index % COLUMNS, 1)
        self._place_caption(alone=True)
        self.column.addLayout(self._grid, 1)
        # Making all the tiles at once would pause the window, so they are made one a turn while the job starts.
        self._turns = QTimer(self)
        self._turns.timeout.connect(self._add_tile)
        self._turns.start()

    def question(self, project: Project) -> object:
        return without_cost(shared_settings(project.settings)), project.view.truth

    def present(self) -> None:
        gallery = self.result
        theme = self.session.theme
        while gallery and len(self.tiles) < TILES:
            self._add_tile()
        if self._caption.alone != (gallery is None):
            self._place_caption(alone=gallery is None)
        for index, chart in enumerate(self.tiles):
            tile = gallery.tiles[index] if gallery and index < len(gallery.tiles) else None
            if gallery and tile and tile is not chart.tile:
                text = f"{model_summary(gallery.project.data, tile.exhibit.settings)}. {tile.remark}"
                chart.setAccessibleName(tile.exhibit.title)
                chart.setAccessibleDescription(f"{tile.result}. {text}")
                chart.setToolTip(tooltip(text))
            state = tile, self._is_present(tile), chart.faded
            if state != chart.drawn:
                chart.tile = tile
                chart.is_present = state[1]
                chart.drawn = state
                chart.redraw()
        has_truth = gallery and any(tile.picture and tile.picture.drawing.extras for tile in gallery.tiles)
        truth = "true curve" if gallery and gallery.project.data.task == "regress" else "true boundary"
        self._caption.text = self.message if not gallery else "" if self.warning else _explanation(gallery)
        self._caption.set_header(
            ChartHeader(warning=self.warning, keys=(LegendKey(truth, truth_stroke(theme)),) * bool(has_truth))
        )
        self._caption.setToolTip(tooltip(self._caption.text))
        self._caption.redraw()

    def _add_tile(self) -> None:
        index = len(self.tiles)
        chart = TileChart(self.session.theme)
        chart.hide()
        chart.setMinimumHeight(100)
        chart.chosen.connect(partial(self._apply, chart))
        chart.stepped.connect(partial(self._move_focus, index))
        self._grid.addWidget(chart, *divmod(index, COLUMNS))
        self.tiles.append(chart)
        if len(self.tiles) == TILES:
            self._turns.stop()

    def _place_caption(self, *, alone: bool) -> None:
        self._caption.alone = alone
        for chart in self.tiles:
            chart.setVisible(not alone)
        row, column = divmod(TILES, COLUMNS)
        self._grid.removeWidget(self._caption)
        self._grid.addWidget(self._caption, *((0, 0, -1, -1) if alone else (row, column, 1, COLUMNS - column)))

    def _is_present(self, tile: Tile | None) -> bool:
        return bool(tile and self.usable and tile.exhibit.settings == self.session.project.settings)

    def _apply(self, chart: TileChart) -> None:
        if self.usable and chart.tile:
            exhibit = chart.tile.exhibit
            self.session.commit(replace(self.session.project, settings=exhibit.settings), f"Use “{exhibit.title}”")

    def _move_focus(self, index: int, across: int, up: int) -> None:
        if 0 <= (target := index + across - COLUMNS * up) < TILES:
            self.tiles[target].setFocus()


def _explanation(gallery: Gallery) -> str:
    """Return a sentence a line. The last are dropped where there is no room."""
    data = gallery.project.data
    scaling = gallery.project.settings.scaling.kind
    measure = "accuracy" if data.task == "classify" else "RMS error"
    parts = [f"Below each: training{' | test' if data.test.any() else ''} {measure}."]
    if not is_drawn_whole(data):
        parts.append("Across is each model's own f(x).")
    if scaling != "none":
        parts.append(f"{SCALING_PHRASES[scaling].capitalize()}.")
    if len(data) > MOST_DRAWN:
        parts.append(f"{MOST_DRAWN:,} points are drawn.")
    if any(tile.stationary for tile in gallery.tiles):
        parts.append("*\N{NO-BREAK SPACE}Stationary: not proved optimal.")
    return "\n".join(parts)
