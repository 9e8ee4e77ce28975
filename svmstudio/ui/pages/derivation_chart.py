"""Draws the derivation. Pointing at a term lights its points, and a click selects them."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QResizeEvent

from svmstudio.analysis.derivation.arguments import Argument
from svmstudio.analysis.derivation.optimum import Optimum
from svmstudio.core.arrays import Indices
from svmstudio.ui.charts.marks import Stroke, class_marker
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.derivation_layout import POINT_LEAD, DerivationLayout, Mark
from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.page_chart import OUTSIDE, StudyChart
from svmstudio.ui.typesetter import Typesetter

LEAST_HEIGHT = 100


class DerivationChart(StudyChart):
    stepped = Signal(int)
    """The user asked for the line so many lines on."""
    line_chosen = Signal(str)
    lit = Signal()
    """`lit_points` changed."""

    def __init__(self, page: Page) -> None:
        self._argument: Argument | None = None
        super().__init__(page.session.theme, "The derivation", axes=False)
        self.setMouseTracking(True)
        self.setting: DerivationLayout | None = None
        """None until the formulas are typeset."""
        self._session = page.session
        self._formulas = Typesetter(page)
        self._formulas.arrived.connect(page.follow_if_visible)
        self._optimum: Optimum | None = None
        self._pointer = OUTSIDE
        self._pointed: Mark | None = None

    @property
    def lit_points(self) -> Indices:
        """The numbers of the points that the term under the pointer is made of."""
        return self._pointed.points if self._pointed else np.arange(0)

    def show_argument(self, argument: Argument, optimum: Optimum | None) -> None:
        self._argument = argument
        self._optimum = optimum
        view = self._session.project.view
        formulas = (term.tex for line in argument.lines for term in line.terms if term.role != "words")
        self.setting = None
        if not self._formulas.missing(formulas):
            self.setting = DerivationLayout(argument, optimum, view, self._formulas, self.theme, self.mapping.rect)
            # Text that has grown with its room must not ask for more room.
            has_grown = self.setting.theme.text_px > self.theme.text_px
            frame_height = self.height() - self.mapping.rect.height()
            self.setMinimumHeight(LEAST_HEIGHT if has_grown else round(self.setting.least_height + frame_height))
        index = argument.index_of(view.derivation.line)
        tex = " ".join(term.tex for term in argument.lines[index].terms)
        self.setAccessibleDescription(f"Line {index + 1}: {tex}\n{argument.reason_of(index)}")
        self._point_at(self._pointer)
        self.redraw()

    def step(self, across: int, up: int) -> None:
        self.stepped.emit(across - up)

    def press(self) -> None:
        self.stepped.emit(1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._argument and event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.line_chosen.emit(self._argument.lines[0 if event.key() == Qt.Key.Key_Home else -1].id)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._argument:
            self.show_argument(self._argument, self._optimum)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(OUTSIDE)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())
        mark = self._pointed
        if mark and len(mark.points):
            points = tuple(mark.points.tolist())
            self._session.navigate(selection=() if points == self._session.project.view.selection else points)
        elif mark:
            self.line_chosen.emit(mark.line_id)

    def _point_at(self, pixel: QPointF) -> None:
        before = self._pointed
        self._pointer = pixel
        self._pointed = self.setting.mark_at(pixel) if self.setting else None
        if self._pointed is not before:
            mark = self._pointed
            is_live = mark and not (mark.kind == "line" and mark.is_stressed)
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_live else Qt.CursorShape.ArrowCursor)
            self.redraw()
            self.lit.emit()

    def draw_contents(self, sketch: Sketch) -> None:
        if not self.setting:
            sketch.message(self._formulas.waiting_text)
            return
        pixels = Sketch(sketch.painter, sketch.mapping, self.setting.theme, vector=sketch.vector).in_pixels()
        for mark in self.setting.marks:
            # A term and its value share their points, and light together.
            is_pointed = bool(self._pointed and not sketch.vector and mark.points is self._pointed.points)
            self._draw_mark(pixels, mark, is_pointed=is_pointed)

    def _draw_mark(self, pixels: Sketch, mark: Mark, *, is_pointed: bool) -> None:
        theme = pixels.theme
        box = mark.box
        middle = (box.center().x(), box.center().y())
        match mark.kind:
            case "section":
                if mark.is_stressed or is_pointed:
                    _fill(pixels, box, theme.accent if mark.is_stressed else theme.tint(theme.accent, 0.15))
                pixels.text(middle, mark.text, theme.paper if mark.is_stressed else theme.faint)
            case "line" if mark.is_stressed or is_pointed:
                _fill(pixels, box, theme.tint(theme.accent, (0.08 if mark.is_stressed else 0.04) * (1 + theme.is_dark)))
            case "number" | "words":
                colour = theme.accent if mark.is_stressed else theme.faint
                pixels.text(middle, mark.text, colour)
            case "formula":
                self._draw_formula(pixels, mark, is_pointed=is_pointed)
            case "value":
                tick = 0.22 * theme.text_px
                top = box.top() + tick
                brace = [(box.left(), box.top()), (box.left(), top), (box.right(), top), (box.right(), box.top())]
                pixels.curve(brace, Stroke(theme.tint(theme.accent, 0.55), 1))
                pixels.text((middle[0], box.bottom()), mark.text, theme.accent, anchor=(0.5, 1))
            case "reason":
                _write_wrapped(pixels, box, mark.text)
            case "working":
                self._draw_working(pixels, mark, is_pointed=is_pointed)

    def _draw_formula(self, pixels: Sketch, mark: Mark, *, is_pointed: bool) -> None:
        theme = pixels.theme
        box = mark.box
        if is_pointed:
            _fill(pixels, box.adjusted(-3, -2, 3, 2), theme.tint(theme.accent, 0.25))
        start = box.topLeft() - self._formulas.box(mark.text, mark.size).topLeft()
        self._formulas.draw(pixels.painter, mark.text, start, mark.size, theme.faint if mark.vanishes else theme.ink)
        if mark.vanishes:
            pixels.curve([(box.left(), box.bottom()), (box.right(), box.top())], Stroke(theme.bad, 1.4))

    def _draw_working(self, pixels: Sketch, mark: Mark, *, is_pointed: bool) -> None:
        theme = pixels.theme
        box = mark.box
        level = box.center().y()
        if not (len(mark.points) and self._optimum):
            pixels.text((box.left(), level), mark.text, theme.accent, anchor=(0, 0.5))
            return
        point = int(mark.points[0])
        is_lit = is_pointed or point in self.lit_points or point in self._session.project.view.selection
        _fill(pixels, box, theme.tint(theme.accent, 0.25) if is_lit else theme.paper)
        label = 1 if self._optimum.is_regression else self._optimum.y[np.searchsorted(self._optimum.ids, point)]
        em = theme.text_px
        marker = class_marker(theme, label, 0.62 * em / theme.scale)
        pixels.markers((box.left() + 0.6 * em, level), replace(marker, stroke=None))
        pixels.text((box.left() + 1.05 * em, level), str(point), theme.faint, anchor=(0, 0.5))
        lead = POINT_LEAD * em + QFontMetricsF(theme.font()).horizontalAdvance(str(point))
        _write_wrapped(pixels, box.adjusted(lead, 0, 0, 0), mark.text)


def _write_wrapped(pixels: Sketch, box: QRectF, text: str) -> None:
    pixels.painter.setFont(pixels.theme.font())
    pixels.painter.setPen(QColor(pixels.theme.ink))
    flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextDontClip
    pixels.painter.drawText(box, flags, text)


def _fill(pixels: Sketch, box: QRectF, colour: str) -> None:
    radius = 5 * pixels.theme.scale
    pixels.painter.setPen(Qt.PenStyle.NoPen)
    pixels.painter.setBrush(QColor(colour))
    pixels.painter.drawRoundedRect(box, radius, radius)
