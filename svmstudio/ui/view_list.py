"""The list of one group's views, each with a small picture and one line."""

import re
from functools import partial

from PySide6.QtCore import QByteArray, QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QEnterEvent, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QVBoxLayout, QWidget

from svmstudio.resources import RESOURCES
from svmstudio.ui.pages.registry import GROUP_ICONS, VIEWS, ViewGroup
from svmstudio.ui.session import Session
from svmstudio.ui.theme import LIGHT, Theme, icon
from svmstudio.ui.widgets import label

PICTURE_SIZE = QSize(72, 48)
PICTURE_COLOURS = ("paper", "rule", "ink", "faint", "positive", "negative", "accent", "good")
"""The pictures are drawn in these colours of the light theme."""
INSET = 6
GAP = 12


class ViewList(QFrame):
    chosen = Signal(str)
    """The id of a view."""
    dismissed = Signal(QPoint)
    """A press at this place on the screen closed the list."""

    def __init__(self, parent: QWidget, session: Session, group: ViewGroup, shown_view: str | None) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        # Only some platforms pass on the press that closes a popup. `dismissed` does so on all of them.
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self.setAccessibleName(f"{group} views")
        self.cards = {
            view_id: ViewCard(session, view_id, is_shown=view_id == shown_view)
            for view_id, entry in VIEWS.items()
            if entry.group == group
        }
        heading = label(group, "heading")
        heading.setContentsMargins(INSET, 2, 0, 4)
        column = QVBoxLayout(self)
        column.setContentsMargins(INSET, INSET, INSET, INSET)
        column.setSpacing(0)
        column.addWidget(heading)
        for view_id, card in self.cards.items():
            column.addWidget(card)
            card.clicked.connect(partial(self._choose, view_id))
        self._first_focus = self.cards.get(shown_view or "") or next(iter(self.cards.values()))

    def open_left_of(self, corner: QPoint) -> None:
        """Open with the top right corner here, or as near as the screen allows."""
        self.adjustSize()
        room = self.screen().availableGeometry()
        left = max(corner.x() - self.width(), room.left())
        top = max(min(corner.y(), room.bottom() - self.height()), room.top())
        self.move(left, top)
        self.show()
        self._first_focus.setFocus()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.rect().contains(event.position().toPoint()):
            self.close()
            self.dismissed.emit(event.globalPosition().toPoint())

    def _choose(self, view_id: str, *_: object) -> None:
        self.close()
        self.chosen.emit(view_id)


class ViewCard(QAbstractButton):
    """A view's picture, title and key, and what it shows. One that does not apply says what it needs instead."""

    def __init__(self, session: Session, view_id: str, *, is_shown: bool) -> None:
        super().__init__()
        self._theme = session.theme
        self._view_id = view_id
        self._entry = VIEWS[view_id]
        self._is_shown = is_shown
        self.applies = self._entry.applies(session.project)
        self.line = session.say(self._entry.tip if self.applies else self._entry.needs)
        self.setText(self._entry.title)
        self.setAccessibleDescription(self.line)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def sizeHint(self) -> QSize:
        line_width = QFontMetrics(self._theme.font()).horizontalAdvance(self.line)
        text_width = max(line_width, 22 * self._theme.text_px)
        return PICTURE_SIZE + QSize(text_width + 2 * GAP + INSET, 2 * INSET)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._theme
        picture = QRect(QPoint(INSET, INSET), PICTURE_SIZE)
        texts = self.rect().adjusted(picture.right() + GAP, GAP, -GAP, -GAP)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.hasFocus():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme.tint(theme.accent, 0.13)))
                painter.drawRoundedRect(self.rect(), 7, 7)
            painter.setOpacity(1 if self.applies else 0.4)
            painter.setPen(QColor(theme.accent if self._is_shown else theme.rule))
            painter.setBrush(QColor(theme.paper))
            painter.drawRoundedRect(QRectF(picture).adjusted(-0.5, -0.5, 0.5, 0.5), 4, 4)
            _draw_picture(painter, picture, self._view_id, theme)
            painter.setOpacity(1)
            painter.setFont(theme.font(bold=True))
            painter.setPen(QColor(theme.ink if self.applies else theme.faint))
            painter.drawText(texts, Qt.AlignmentFlag.AlignTop, self.text())
            painter.setFont(theme.font())
            painter.setPen(QColor(theme.faint))
            painter.drawText(texts, Qt.AlignmentFlag.AlignBottom, self.line)


def _draw_picture(painter: QPainter, box: QRect, view_id: str, theme: Theme) -> None:
    """Draw the view's picture in the theme's colours. A view that has none gets its group's icon."""
    from PySide6.QtSvg import QSvgRenderer

    path = RESOURCES / "views" / f"{view_id}.svg"
    if not path.exists():
        icon(GROUP_ICONS[VIEWS[view_id].group], theme.accent, theme).paint(painter, box.adjusted(8, 8, -8, -8))
        return
    colours = {getattr(LIGHT, name): getattr(theme, name) for name in PICTURE_COLOURS}
    drawing = re.sub("|".join(colours), lambda found: colours[found[0]], path.read_text("utf-8"))
    QSvgRenderer(QByteArray(drawing.encode())).render(painter, QRectF(box))
