"""The panel that holds a scene's words, its question and its controls."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QSizePolicy, QWidget

from svmstudio.analysis import scenes
from svmstudio.ui.presenting.control_strip import ControlStrip
from svmstudio.ui.scenes.question_form import QuestionForm
from svmstudio.ui.scenes.words import SceneWords
from svmstudio.ui.window import Window

# In text heights.
SIDE_MARGIN = 1.2
GAP = 0.6
LEAST_WORDS_HEIGHT = 3
SCROLL_BAR_WIDTH = 12


class ScenePanel(QFrame):
    """Its size is set from outside, so nothing in it can move the picture. What does not fit scrolls."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session
        self.setAccessibleName("The scene's words")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._body = QWidget()
        self.words = SceneWords(self._session)
        self.words.setParent(self._body)
        self.question = QuestionForm(self._session, self._body)
        self.question.finished.connect(window.canvas.setFocus)
        self.question.answered.connect(self._reveal)
        self.controls = ControlStrip(window, has_buttons=False)
        self.controls.setParent(self)
        self._scroller = QScrollArea(self)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setWidget(self._body)
        self._body.setAutoFillBackground(False)
        self._scroller.viewport().setAutoFillBackground(False)
        self._place: tuple[int, int] | None = None
        # Laying out inside one of Qt's own layout events would leave the widgets at that event's sizes.
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self.arrange)
        self.words.resized.connect(self._soon.start)
        self._session.change_committed.connect(self._soon.start)
        for watched in (self._body, self.controls):
            watched.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == (QEvent.Type.Resize if watched is self.controls else QEvent.Type.LayoutRequest):
            self._soon.start()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def arrange(self) -> None:
        project = self._session.project
        if not project.scenes:
            return
        em = self._session.theme.text_px
        is_alone = scenes.shown_layout(project) == "text" and self.height() > self._window.height() / 2
        margin = round(SIDE_MARGIN * em * (2.5 if is_alone else 1))
        gap = round(GAP * em)
        top = margin if self.height() > self.width() or is_alone else gap
        width = max(self.width() - 2 * margin, 1)
        self.controls.resize(width, self.controls.height())
        controls_height = 0 if self.controls.isHidden() else self.controls.height()
        room = self.height() - controls_height - top - (top if is_alone else gap // 2)
        asked = 0 if self.question.isHidden() else self.question.heightForWidth(width) + gap
        self.words.fit(QSize(width, max(room - asked, LEAST_WORDS_HEIGHT * em)))
        self.question.setGeometry(0, self.words.height() + gap, width, max(asked - gap, 0))
        self._body.resize(width, self.words.height() + asked)
        height = min(self._body.height(), room)
        self._scroller.setGeometry(margin, top, width + SCROLL_BAR_WIDTH, height)
        is_band = self.width() > self.height()
        below = self.height() - controls_height - gap // 2 if is_band else top + height + gap
        self.controls.move(margin, min(below, self.height() - controls_height))
        if self._place != (project.scene, project.step):
            self._place = (project.scene, project.step)
            self._scroller.verticalScrollBar().setValue(self.words.caption_bottom - height if project.step else 0)

    def _reveal(self) -> None:
        if self._session.frame.is_hidden:
            self._window.commands["hide_answer"].trigger()
