"""The styles of markers and lines. Sizes are in pixels before the theme's scale."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap, QPolygonF

from svmstudio.project.class_looks import ClassLook
from svmstudio.ui.charts.shapes import OUTLINES
from svmstudio.ui.theme import Theme

Dash = tuple[float, float]
DASHED: Dash = (6, 6)
DOTTED: Dash = (0.5, 5)
ICON_PIXELS = 64


@dataclass(frozen=True)
class Stroke:
    colour: str
    width: float = 1.5
    dash: Dash | None = None

    def pen(self, scale: float) -> QPen:
        pen = QPen(QColor(self.colour), self.width * scale)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if self.dash:
            pen.setDashPattern([length / self.width for length in self.dash])
        return pen


@dataclass(frozen=True)
class Marker:
    shape: str
    """Either "circle", "square", "cross", "hatching", or one of the OUTLINES."""
    size: float
    fill: str | None = None
    stroke: Stroke | None = None

    def prepare(self, painter: QPainter, scale: float) -> None:
        painter.setPen(self.stroke.pen(scale) if self.stroke else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(QColor(self.fill) if self.fill else Qt.BrushStyle.NoBrush)

    def draw(self, painter: QPainter, x: float, y: float, scale: float) -> None:
        r = self.size * scale / 2
        if self.shape == "circle":
            painter.drawEllipse(QPointF(x, y), r, r)
        elif self.shape == "square":
            # A square of this side has the circle's area.
            r *= 0.89
            painter.drawRect(QRectF(x - r, y - r, 2 * r, 2 * r))
        elif self.shape in OUTLINES:
            painter.drawPolygon(QPolygonF([QPointF(x + r * right, y - r * up) for right, up in OUTLINES[self.shape]]))
        elif self.shape == "hatching":
            painter.drawRect(QRectF(x - r, y - r, 2 * r, 2 * r))
            for start, end in (((-r, 0), (0, -r)), ((-r, r), (r, -r)), ((0, r), (r, 0))):
                painter.drawLine(QPointF(x, y) + QPointF(*start), QPointF(x, y) + QPointF(*end))
        else:
            painter.drawLine(QPointF(x - r, y - r), QPointF(x + r, y + r))
            painter.drawLine(QPointF(x - r, y + r), QPointF(x + r, y - r))


def class_marker(theme: Theme, label: float, size: float = 11, *, hollow: bool = False) -> Marker:
    """Return the marker of the class +1 or −1."""
    return look_marker(theme, theme.sides[int(label > 0)], size, hollow=hollow)


def look_marker(theme: Theme, look: ClassLook, size: float = 11, *, hollow: bool = False) -> Marker:
    """Return how a point of a class is drawn everywhere: by shape as well as by colour."""
    shape = look.shape
    colour = theme.of_look(look)
    if hollow:
        return Marker(shape, size * 0.82, theme.paper, Stroke(colour, max(size / 6.5, 1)))
    return Marker(shape, size, colour, Stroke(theme.paper, 1) if size > 5 else None)


@lru_cache(maxsize=128)
def look_icon(theme: Theme, look: ClassLook) -> QIcon:
    """Return a class's marker as an icon for buttons, lists and menus."""
    pixmap = QPixmap(ICON_PIXELS, ICON_PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    marker = Marker(look.shape, ICON_PIXELS * 0.7, theme.of_look(look))
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        marker.prepare(painter, 1)
        marker.draw(painter, ICON_PIXELS / 2, ICON_PIXELS / 2, 1)
    return QIcon(pixmap)
