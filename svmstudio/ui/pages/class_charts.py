"""The Testing page's charts by class: the table of precision, recall and F1, and each class's ROC curve."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent

from svmstudio.analysis.pages.classified_rows import ClassifiedRows
from svmstudio.analysis.report_table import ReportCell, ReportTable, ShownNumber
from svmstudio.core.arrays import Matrix
from svmstudio.project.class_looks import ClassLook
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import Stroke, look_marker
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.charts.text_fitting import shortened
from svmstudio.ui.pages.page_chart import PageChart, StudyChart
from svmstudio.ui.pages.testing_chart import draw_diagonal, set_roc_axes
from svmstudio.ui.theme import Theme
from svmstudio.ui.widgets import tooltip

COLUMN_TITLES = ("precision", "recall", "F1", "AUC")
TABLE_TIP = (
    "Precision is the share of the points predicted as a class that belong to it, and recall the share of the class's "
    "points that are found. F1 is their harmonic mean, and AUC the area under the class's ROC curve. "
    "A dash has no value, and is left out of the mean."
)
ROC_TIP = (
    "Each class against all the others, as a threshold on its score falls. In one-vs-rest the score is the class's f. "
    "In one-vs-one it is its votes, with ties broken by f. Click a class in the table to pick out its curve."
)
# In units of the text size.
LINE = 1.45
WIDEST_TABLE = 36


class ClassTableChart(StudyChart):
    picked = Signal()
    """`picked_class` changed."""

    def __init__(self, theme: Theme) -> None:
        self.picked_class: int | None = None
        self._part: ClassifiedRows | None = None
        self._looks: tuple[ClassLook, ...] = ()
        self._values: Matrix = np.empty((0, len(COLUMN_TITLES)))
        """A row for each class, and then their means."""
        super().__init__(theme, "Precision, recall and F1 by class", axes=False)
        self.setToolTip(tooltip(TABLE_TIP))

    def show_part(self, part: ClassifiedRows, looks: tuple[ClassLook, ...]) -> None:
        if not self._part or self._part.data.class_names != part.data.class_names:
            self.picked_class = None
        self._part = part
        self._looks = looks
        confusion = part.confusion
        areas = [curve[1] if curve else np.nan for curve in part.curves]
        values = np.column_stack([confusion.precision, confusion.recall, confusion.f1, areas])
        self._values = np.vstack([values, np.ma.masked_invalid(values).mean(axis=0).filled(np.nan)])
        self.setFixedHeight(round((len(self._values) + 1) * LINE * self.theme.text_px) + 12)
        rows = zip([*part.class_titles, "mean"], self._values.tolist(), strict=True)
        lines = [f"{name}: {', '.join(map(_share_text, row))}" for name, row in rows]
        self.setAccessibleDescription(". ".join([", ".join(COLUMN_TITLES), *lines]))
        self.redraw()

    def report_table(self) -> ReportTable | None:
        if not self._part:
            return None
        names = [*self._part.class_titles, "mean"]
        rows: list[list[ReportCell]] = [
            [names[label], *(ShownNumber(value, _share_text(value)) for value in self._values[label].tolist())]
            for label in [*self._part.class_order, len(names) - 1]
        ]
        return ReportTable(f"{self._part.name} points", ["class", *COLUMN_TITLES], rows)

    def draw_contents(self, sketch: Sketch) -> None:
        part = self._part
        if part is None:
            return
        theme = self.theme
        pixels = sketch.in_pixels()
        line = LINE * theme.text_px
        rect = sketch.mapping.rect.adjusted(6, 0, -6, 0)
        rect.setWidth(min(rect.width(), WIDEST_TABLE * theme.text_px))
        metrics = QFontMetricsF(theme.font())
        pitch = max(metrics.horizontalAdvance("0.000") + 10, rect.width() / 7)
        edges = [rect.right() - pitch * place for place in reversed(range(len(COLUMN_TITLES)))]
        pixels.text((rect.left(), rect.top() + line / 2), part.name, anchor=(0, 0.5), bold=True)
        for edge, title in zip(edges, COLUMN_TITLES, strict=True):
            pixels.text((edge, rect.top() + line / 2), title, theme.faint, anchor=(1, 0.5))
        for place, label in enumerate([*part.class_order, len(part.class_order)], 1):
            middle = rect.top() + (place + 0.5) * line
            is_mean = label == len(part.class_order)
            if label == self.picked_class:
                band = QRectF(rect.left() - 3, middle - line / 2, rect.width() + 6, line)
                pixels.painter.fillRect(band, QColor(theme.tint(theme.accent, 0.16)))
            if is_mean:
                top = middle - line / 2
                pixels.segments((rect.left(), top), (rect.right(), top), Stroke(theme.rule, 1))
                pixels.text((rect.left(), middle), "mean", theme.faint, anchor=(0, 0.5))
            else:
                pixels.markers((rect.left() + line / 3, middle), look_marker(theme, self._looks[label], 10))
                name = shortened(part.class_titles[label], theme.font(), edges[0] - pitch - rect.left() - line)
                pixels.text((rect.left() + line, middle), name, anchor=(0, 0.5))
            for edge, value in zip(edges, self._values[label].tolist(), strict=True):
                pixels.text((edge, middle), _share_text(value), anchor=(1, 0.5))

    def step(self, across: int, up: int) -> None:
        if self._part and up:
            self._pick(0 if self.picked_class is None else self.picked_class - up)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = int((event.position().y() - self.mapping.rect.top()) / (LINE * self.theme.text_px)) - 1
        self._pick(-1 if place == self.picked_class else place)

    def _pick(self, label: int) -> None:
        """Pick out one of several classes, or none if there is no such class."""
        if self._part and self._part.data.is_multiclass:
            self.picked_class = label if label in self._part.class_order else None
            self.picked.emit()
            self.redraw()


def _share_text(value: float) -> str:
    return "—" if np.isnan(value) else f"{value:.3f}"


class ClassRocChart(PageChart):
    """A ROC curve for each of several classes. The table of classes is its legend."""

    def __init__(self, theme: Theme) -> None:
        self._part: ClassifiedRows | None = None
        self._looks: tuple[ClassLook, ...] = ()
        self._picked: int | None = None
        super().__init__(theme, "ROC curves by class")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setToolTip(tooltip(ROC_TIP))
        set_roc_axes(self)

    def show_part(self, part: ClassifiedRows, looks: tuple[ClassLook, ...], picked: int | None) -> None:
        self._part = part
        self._looks = looks
        self._picked = picked
        keys = () if picked is None else (LegendKey(part.class_titles[picked], self._stroke(part, picked)),)
        self.set_header(ChartHeader(f"{part.name} ROC curves, each class against the rest", keys=keys))
        self.redraw()

    def draw_contents(self, sketch: Sketch) -> None:
        part = self._part
        if part is None or not any(part.curves):
            sketch.message("A ROC curve needs points of at least two classes.")
            return
        draw_diagonal(sketch)
        for label in sorted(part.class_order, key=lambda label: label == self._picked):
            if curve := part.curves[label]:
                sketch.curve(curve[0], self._stroke(part, label))

    def _stroke(self, part: ClassifiedRows, label: int) -> Stroke:
        colour = self.theme.of_look(self._looks[label])
        if self._picked is None:
            return Stroke(colour, 1.7)
        return Stroke(colour, 3) if label == self._picked else Stroke(self.theme.tint(colour, 0.3), 1)
