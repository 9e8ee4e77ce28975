"""The confusion matrix, with a row for each actual class and a column for each predicted one."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF

from svmstudio.analysis.pages.classified_rows import ClassifiedRows, MatrixCell
from svmstudio.analysis.report_table import ReportTable
from svmstudio.analysis.wording import label_text
from svmstudio.ui.charts.marks import Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.charts.text_fitting import first_fitting, shortened, small_size
from svmstudio.ui.pages.page_chart import CellChart
from svmstudio.ui.theme import Theme
from svmstudio.ui.widgets import tooltip

TIP = "Rows are the actual classes, and columns the predicted ones. Click a cell to select its points."
# In units of the text size: a line of text, the longest name of a class, and the least and the greatest cell.
LINE = 1.35
LONGEST_NAME = 7.0
LEAST_CELL = 1.2
ROOMY_CELL = 1.7
TALLEST_CELL = 5.0
WIDEST_CELL = 8.0
# With more classes than this, the numbers are small and the zeros are left blank.
FEW_CLASSES = 6


class ConfusionChart(CellChart):
    """It asks for as much room as every number needs, so that with many classes the page scrolls."""

    chosen = Signal(object)
    """The numbers of the points in a cell that was clicked."""

    def __init__(self, theme: Theme, name: str) -> None:
        self.part: ClassifiedRows | None = None
        self.selected: MatrixCell | None = None
        """The cell whose points are the selection."""
        self._pointed: MatrixCell | None = None
        self._headings: tuple[str, ...] = ()
        super().__init__(theme, name, axes=False)

    def show_part(self, part: ClassifiedRows, headings: tuple[str, ...]) -> None:
        """Show the matrix under the first of the headings that fits."""
        if not self.part or self.part.class_order != part.class_order:
            self._pointed = None
        self.part = part
        self._headings = headings
        count = len(part.class_order)
        text = self.theme.text_px
        least_width = self._least_cell_width(part)
        row_height = ROOMY_CELL if count <= FEW_CLASSES else LEAST_CELL
        width = self._left_margin(part) + count * least_width + 12 if count > 2 else 120
        height = self._top_margin(part, least_width) + count * row_height * text + 12
        self.setMinimumSize(round(width), round(height))
        self.setAccessibleDescription(f"{headings[0]}. {_rows_in_words(part)}")
        self.redraw()

    def report_table(self) -> ReportTable | None:
        if not self.part:
            return None
        order = self.part.class_order
        names = self.part.class_titles
        counts = self.part.confusion.counts
        rows = [[f"actual {names[label]}", *counts[label, order].tolist()] for label in order]
        return ReportTable(self._headings[0], ["", *(f"predicted {names[label]}" for label in order)], rows)

    def cell_boxes(self) -> dict[MatrixCell, QRectF]:
        """Return each cell's area, in pixels."""
        if not self.part:
            return {}
        order = self.part.class_order
        grid = self._grid(self.part)
        width = grid.width() / len(order)
        height = grid.height() / len(order)
        return {
            (actual, predicted): QRectF(grid.left() + column * width, grid.top() + row * height, width, height)
            for row, actual in enumerate(order)
            for column, predicted in enumerate(order)
        }

    def draw_contents(self, sketch: Sketch) -> None:
        part = self.part
        if part is None:
            return
        pixels = sketch.in_pixels()
        rect = sketch.mapping.rect.adjusted(6, 0, -6, 0)
        heading = first_fitting(self._headings, self.theme.font(bold=True), rect.width())
        pixels.text((rect.left(), rect.top()), heading, anchor=(0, 0), bold=True)
        boxes = self.cell_boxes()
        self._draw_names(pixels, part, boxes)
        self._draw_cells(pixels, part, boxes)
        if self.selected:
            _outline(pixels, boxes[self.selected], Stroke(self.theme.accent, 2.4))
        if self._pointed and not sketch.vector:
            _outline(pixels, boxes[self._pointed], Stroke(self.theme.ink, 1.2, (3, 3)))

    def step(self, across: int, up: int) -> None:
        if not self.part:
            return
        order = self.part.class_order
        start = self._pointed or self.selected
        moved = np.add([order.index(label) for label in start], (-up, across)) if start else np.zeros(2, int)
        row, column = np.clip(moved, 0, len(order) - 1).tolist()
        self._point_at((order[row], order[column]))

    def press(self) -> None:
        if self.part:
            self.chosen.emit(tuple(self.part.points_in(self._pointed).tolist()) if self._pointed else ())

    def hover(self, pixel: QPointF) -> None:
        self._point_at(next((cell for cell, box in self.cell_boxes().items() if box.contains(pixel)), None))

    def _point_at(self, cell: MatrixCell | None) -> None:
        if cell != self._pointed:
            self._pointed = cell
            self.setToolTip(tooltip(f"{self.part.cell_sentence(cell)}. {TIP}" if self.part and cell else TIP))
            self.redraw()

    def _draw_names(self, pixels: Sketch, part: ClassifiedRows, boxes: dict[MatrixCell, QRectF]) -> None:
        theme = self.theme
        grid = self._grid(part)
        rect = pixels.mapping.rect
        size = self._text_size(part)
        line = LINE * theme.text_px
        pixels.text((grid.center().x(), rect.top() + 1.5 * line), "predicted", theme.faint)
        _write_upwards(pixels, QPointF(rect.left() + line / 2 + 2, grid.center().y()), "actual", theme.faint, 0.5, 1)
        is_turned = self._names_width(part) > grid.width() / len(part.class_order) - 4
        for label, name in enumerate(self._names(part)):
            centre = boxes[label, label].center()
            pixels.text((grid.left() - 4, centre.y()), name, anchor=(1, 0.5), size=size)
            if is_turned:
                _write_upwards(pixels, QPointF(centre.x(), grid.top() - 3), name, theme.ink, 0, size)
            else:
                pixels.text((centre.x(), grid.top()), name, anchor=(0.5, 1), size=size)

    def _draw_cells(self, pixels: Sketch, part: ClassifiedRows, boxes: dict[MatrixCell, QRectF]) -> None:
        theme = self.theme
        painter = pixels.painter
        counts = part.confusion.counts.tolist()
        totals = part.confusion.actual_counts.tolist()
        is_few = len(counts) <= FEW_CLASSES
        gap = 1 if is_few else 0.5
        painter.setFont(theme.font(self._text_size(part), bold=is_few))
        for (actual, predicted), box in boxes.items():
            count = counts[actual][predicted]
            colour = theme.good if actual == predicted else theme.bad
            shade = theme.tint(colour, 0.16 + 0.26 * count / totals[actual]) if count else theme.panel
            painter.fillRect(box.adjusted(gap, gap, -gap, -gap), QColor(shade))
            if count or is_few:
                painter.setPen(QColor(theme.ink if count else theme.faint))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, f"{count:,}")

    def _grid(self, part: ClassifiedRows) -> QRectF:
        """Return the area of the cells."""
        count = len(part.class_order)
        text = self.theme.text_px
        rect = self.mapping.rect.adjusted(self._left_margin(part), 0, -3, -2)
        rect.setWidth(min(rect.width(), count * WIDEST_CELL * text))
        rect.setTop(rect.top() + self._top_margin(part, rect.width() / count))
        rect.setHeight(min(rect.height(), count * TALLEST_CELL * text))
        return rect

    def _left_margin(self, part: ClassifiedRows) -> float:
        return LINE * self.theme.text_px + self._names_width(part) + 9

    def _top_margin(self, part: ClassifiedRows, cell_width: float) -> float:
        """Return the room for the heading, the word "predicted" and the names, which are turned if they are wide."""
        line = LINE * self.theme.text_px
        names_width = self._names_width(part)
        return 2 * line + (max(names_width + 5, line) if names_width > cell_width - 4 else line)

    def _least_cell_width(self, part: ClassifiedRows) -> float:
        metrics = QFontMetricsF(self.theme.font(self._text_size(part), bold=len(part.class_order) <= FEW_CLASSES))
        # No count exceeds its row's total, which stays the same while a point is dragged.
        widest = metrics.horizontalAdvance(f"{part.confusion.actual_counts.max():,}")
        return max(widest + 4, LEAST_CELL * self.theme.text_px)

    def _text_size(self, part: ClassifiedRows) -> float:
        return 1 if len(part.class_order) <= FEW_CLASSES else small_size(self.theme)

    def _names(self, part: ClassifiedRows) -> list[str]:
        """Return each class's name. Two matrices of two classes stand side by side, and may have room only for ±1."""
        font = self.theme.font(self._text_size(part))
        longest = LONGEST_NAME * self.theme.text_px
        if part.data.task == "classify" and not part.data.is_multiclass:
            widest = max(map(QFontMetricsF(font).horizontalAdvance, part.class_titles))
            return part.class_titles if widest < min(self.width() / 4, longest) else [label_text(-1), label_text(1)]
        return [shortened(name, font, longest) for name in part.class_titles]

    def _names_width(self, part: ClassifiedRows) -> float:
        return max(map(QFontMetricsF(self.theme.font(self._text_size(part))).horizontalAdvance, self._names(part)))


def _rows_in_words(part: ClassifiedRows) -> str:
    confusion = part.confusion
    right = confusion.counts.diagonal()
    wrong = confusion.actual_counts - right
    return " ".join(
        f"Of class {part.class_titles[label]}, {right[label]} right and {wrong[label]} wrong."
        for label in part.class_order
    )


def _outline(pixels: Sketch, box: QRectF, stroke: Stroke) -> None:
    pixels.painter.setPen(stroke.pen(pixels.theme.scale))
    pixels.painter.setBrush(Qt.BrushStyle.NoBrush)
    pixels.painter.drawRect(box)


def _write_upwards(pixels: Sketch, place: QPointF, text: str, colour: str, anchor: float, size: float) -> None:
    """Write text that reads from the bottom up. `anchor` is 0 to start it at the place, and 0.5 to centre it there."""
    painter = pixels.painter
    painter.save()
    painter.translate(place)
    painter.rotate(-90)
    painter.translate(-place)
    pixels.text(place.toTuple(), text, colour, anchor=(anchor, 0.5), size=size)
    painter.restore()
