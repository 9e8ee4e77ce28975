"""A scene's caption, steps, readouts, thing to try and image, set as large as fits their room."""

import html
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmstudio.analysis import scenes
from svmstudio.analysis.readouts import shown_readouts, why_unsolved
from svmstudio.lessons.notation import scene_in_notation
from svmstudio.project.scenes import Scene
from svmstudio.ui.scenes.images import decoded
from svmstudio.ui.scenes.text import TextBlock, live_numbers, number_html, scene_typesetter
from svmstudio.ui.session import Session
from svmstudio.ui.theme import PROJECTED_TEXT_PX

# Type sizes, as factors on the theme's: beside a picture, and in a scene of words alone.
LARGEST_TYPE = 1.4
LARGEST_TYPE_ALONE = 1.7
# Room that is this many times as wide as it is high has the readouts and the thing to try beside the caption.
WIDE_SHAPE = 3.2
CAPTION_SHARE = 0.58
IMAGE_SHARE = 0.52
# In type sizes.
LONGEST_LINE = 32
GAP = 0.8
# An exponent in the first line reaches above the letters.
HEADROOM = 0.2
CARD_PADDING = 0.55
UNREADABLE_IMAGE = "> This scene’s image is damaged, or too large to show.\n\n"


@dataclass
class _Places:
    caption: QRectF
    readouts: QRectF
    card: QRectF
    image: QRectF

    @property
    def height(self) -> int:
        return round(max(box.bottom() for box in (self.caption, self.readouts, self.card, self.image) if box.width()))


class SceneWords(QWidget):
    """Call `fit` with the room that there is. Room is kept for the steps to come, so nothing moves as they appear."""

    resized = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName("Caption")
        self.caption = TextBlock(session)
        self.readouts = TextBlock(session)
        self.suggestion = TextBlock(session)
        self.type_size = session.theme.text_px
        self._room = QSize(400, 400)
        self._image = QImage()
        self._places = _Places(QRectF(), QRectF(), QRectF(), QRectF())
        self._fitted_for: object = None
        self._whole_caption_height = 0
        session.refreshed.connect(self._follow)
        session.restyled.connect(self._follow)
        scene_typesetter(session).arrived.connect(self._fit_again)

    def fit(self, room: QSize) -> None:
        """Take this width, and this height unless the words need more even in the smallest type."""
        self._room = room
        self._follow()

    @property
    def caption_bottom(self) -> int:
        """Where the latest step's words end."""
        return round(self._places.caption.top()) + self.caption.height

    def draw(self, painter: QPainter) -> None:
        theme = self._session.theme
        places = self._places
        self.caption.draw(painter, places.caption.topLeft(), theme.ink)
        self.readouts.draw(painter, places.readouts.topLeft(), theme.ink)
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if not self._image.isNull():
            painter.drawImage(places.image, self._image)
        if not self.suggestion.isEmpty() and not scenes.steps_left(self._session.project):
            padding = CARD_PADDING * self.type_size
            painter.fillRect(places.card, QColor(theme.tint(theme.accent, 0.16 if theme.is_dark else 0.08)))
            painter.fillRect(QRectF(places.card.topLeft(), QSizeF(4, places.card.height())), QColor(theme.accent))
            self.suggestion.draw(painter, places.card.topLeft() + QPointF(padding + 4, padding), theme.ink)
        painter.restore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            # In a PDF, Qt would not cut the words off at the edge of the area that they scroll in.
            painter.setClipRegion(event.region())
            self.draw(painter)

    def _fit_again(self) -> None:
        self._fitted_for = None
        self._follow()

    def _follow(self) -> None:
        session = self._session
        project = session.project
        scene = scenes.current(project)
        if not scene:
            return
        scene = scene_in_notation(scene, project)
        is_alone = scenes.shown_layout(project) == "text"
        words = (scene.captions_at(len(scene.steps)), scene.suggestion, scene.readouts, scene.image, is_alone)
        # The type keeps its size through a drag, whatever the numbers do.
        fitted_for = (words, self._room, session.theme, session.frame.status)
        if fitted_for != self._fitted_for and not (session.in_gesture and self._fitted_for):
            self._fitted_for = fitted_for
            self._image = decoded(scene.image.content) if scene.image and is_alone else QImage()
            self._choose_type_size(scene, is_alone=is_alone)
        self._places = self._place(scene, project.step, is_alone=is_alone)
        described = (self.caption.plain_text(), self.readouts.plain_text(), self.suggestion.plain_text())
        self.setAccessibleDescription("\n".join([*described, scene.image.description if scene.image else ""]).strip())
        size = QSize(self._room.width(), self._places.height)
        if size != self.size():
            self.setFixedSize(size)
            self.resized.emit()
        self.update()

    def _choose_type_size(self, scene: Scene, *, is_alone: bool) -> None:
        usual = self._session.theme.text_px
        largest = round(
            (LARGEST_TYPE_ALONE if is_alone else LARGEST_TYPE) * max(usual, 14) * self._session.theme.caption_scale
        )
        smallest = min(usual, PROJECTED_TEXT_PX)

        def fits(size: int) -> bool:
            self.type_size = size
            self._whole_caption_height = 0
            height = self._place(scene, len(scene.steps), is_alone=is_alone).height
            self._whole_caption_height = self.caption.height
            return height <= self._room.height()

        # The longest words are the slowest to lay out, so the smallest type is tried first.
        if fits(smallest):
            for size in range(largest, smallest - 1, -1):
                if fits(size):
                    break

    def _place(self, scene: Scene, step: int, *, is_alone: bool) -> _Places:
        """Lay the words out in the present type size, as far as this step."""
        size = self.type_size
        gap = GAP * size
        room = QRectF(0, 0, self._room.width(), self._room.height())
        image = QRectF()
        if not self._image.isNull():
            share = IMAGE_SHARE if scene.captions_at(len(scene.steps)) or scene.suggestion or scene.readouts else 1
            area = room.adjusted((1 - share) * room.width(), 0, 0, 0)
            image.setSize(QSizeF(self._image.size()).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
            image.moveCenter(area.center())
            room.setRight(max(area.left() - 2 * gap, 1))
        elif is_alone and not scene.question and (spare := room.width() - LONGEST_LINE * size) > 0:
            # A question takes the whole width, so above one the words do too.
            room.adjust(spare / 2, 0, -spare / 2, 0)
        is_wide = room.width() > WIDE_SHAPE * room.height() and bool(scene.readouts or scene.suggestion)
        width = room.width() * (CAPTION_SHARE if is_wide else 1)
        has_lost_image = is_alone and scene.image and self._image.isNull()
        self.caption.set_markdown((UNREADABLE_IMAGE if has_lost_image else "") + scene.words_at(step), size, width)
        caption = QRectF(room.left(), HEADROOM * size, width, max(self.caption.height, self._whole_caption_height))
        aside = room.adjusted(width + 1.5 * gap, 0, 0, 0) if is_wide else room.translated(0, _below(caption, gap))
        self.readouts.set_html(self._readouts_html(scene, is_wide=is_wide), size, aside.width())
        readouts = QRectF(aside.left(), aside.top(), aside.width(), self.readouts.height)
        padding = CARD_PADDING * size
        suggestion = scene.suggestion and f"**Try:** {scene.suggestion}"
        self.suggestion.set_markdown(suggestion, size, aside.width() - 2 * padding - 4)
        card = QRectF(aside.left(), _below(readouts, gap / 2), aside.width(), self.suggestion.height + 2 * padding)
        return _Places(caption, readouts if scene.readouts else QRectF(), card if suggestion else QRectF(), image)

    def _readouts_html(self, scene: Scene, *, is_wide: bool) -> str:
        """Return the readouts: a row for each in a column, and run together where height is scarce."""
        session = self._session
        theme = session.theme
        pairs = [
            (f'<span style="color: {theme.faint}">{html.escape(each.title)}</span>', number_html(each.value, theme))
            for each in shown_readouts(scene.readouts, session.frame, live_numbers(session))
        ]
        reason = why_unsolved(session.frame) if "verdict" in scene.readouts else ""
        remark = reason and f'<p style="color: {theme.bad}">{html.escape(reason)}</p>'
        if is_wide:
            return ("&nbsp;" * 4 + " ").join(f"<nobr>{title}&nbsp;{value}</nobr>" for title, value in pairs) + remark
        rows = "".join(
            f'<tr><td>{title}</td><td align="right" style="padding-right: 0">{value}</td></tr>'
            for title, value in pairs
        )
        return rows and f'<table width="100%" style="margin: 0">{rows}</table>{remark}'


def _below(box: QRectF, gap: float) -> float:
    return box.bottom() + gap if box.height() else box.top()
