"""The speaker's own window, for a second display: notes, the answer, the time and what is next."""

from PySide6.QtCore import QElapsedTimer, QRect, QSize, Qt, QTime, QTimer
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent, QPixmap, QShowEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from svmstudio.analysis import scenes
from svmstudio.analysis.questions import answer_in_words
from svmstudio.core.errors import StudioError
from svmstudio.lessons.catalogue import build_lesson, lesson_after
from svmstudio.lessons.notation import scene_in_notation
from svmstudio.project.project import Project
from svmstudio.ui.runner import Runner
from svmstudio.ui.scenes.clicker import Clicker
from svmstudio.ui.scenes.slides import scene_picture
from svmstudio.ui.scenes.text import SceneText
from svmstudio.ui.widgets import ScrollingPanel, button, label
from svmstudio.ui.window import Window

BUTTONS = ("previous_scene", "next_scene", "hide_answer", "blank")
KEYS = (*BUTTONS, "skip_forward", "skip_back", "next_lesson", "present", "speaker_view", "pen", "reset_scene")
FIRST_SIZE = QSize(1000, 560)
# The room's picture is worked out first, and scenes that are only clicked past get no preview.
PREVIEW_DELAY_MS = 400


class SpeakerView(QWidget):
    def __init__(self, window: Window, clicker: Clicker) -> None:
        super().__init__(window, Qt.WindowType.Window)
        self.setWindowTitle("Speaker’s view")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._window = window
        self._session = window.session
        self._clicker = clicker
        self.addActions([window.commands[name] for name in KEYS])
        self.title = label(role="title", wrap=True)
        self.position = label(role="faint", wrap=True)
        self.notes = SceneText(self._session, size=1.3, for_speaker=True)
        self.answer = label(role="good", wrap=True)
        self.next_click = label(role="notice", wrap=True)
        self.next_title = label(role="heading", wrap=True)
        self.preview = ScenePreview(window)
        self._elapsed = QElapsedTimer()
        self.clock = button(
            "", "The time since you began, and the time of day. Click to start again.", self.restart_clock
        )
        self.clock.setAccessibleName("Time")
        self.clock.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.swap = QPushButton("Swap displays")
        self.swap.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._ticks = QTimer(self, interval=1000)
        self._ticks.timeout.connect(self._show_time)
        self._lay_out()
        self.resize(FIRST_SIZE)
        self.restart_clock()
        self._session.refreshed.connect(self._follow)
        window.commands["blank"].toggled.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._ticks.start()
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._ticks.stop()
        self._window.commands.refresh()

    def _lay_out(self) -> None:
        words = QWidget()
        column = QVBoxLayout(words)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.notes)
        column.addWidget(self.answer)
        column.addStretch()
        scroller = ScrollingPanel("Notes")
        scroller.setWidget(words)
        foot = QHBoxLayout()
        for name in BUTTONS:
            foot.addWidget(self._window.commands.button(name, labelled=True))
        foot.addSpacing(16)
        foot.addWidget(self.next_click, 1)
        foot.addWidget(self.swap)
        foot.addWidget(self.clock)
        grid = QGridLayout(self)
        grid.setContentsMargins(20, 14, 20, 12)
        grid.setHorizontalSpacing(24)
        grid.addWidget(self.position, 0, 0, 1, 2)
        grid.addWidget(self.title, 1, 0)
        grid.addWidget(self.next_title, 1, 1)
        grid.addWidget(scroller, 2, 0)
        grid.addWidget(self.preview, 2, 1)
        grid.addLayout(foot, 3, 0, 1, 2)
        grid.setRowStretch(2, 1)
        for index in (0, 1):
            grid.setColumnStretch(index, 1)

    def restart_clock(self) -> None:
        self._elapsed.start()
        self._show_time()

    def _show_time(self) -> None:
        minutes, seconds = divmod(self._elapsed.elapsed() // 1000, 60)
        self.clock.setText(f"{minutes}:{seconds:02}   ·   {QTime.currentTime().toString('HH:mm')}")

    def _follow(self) -> None:
        if not self.isVisible() or self._session.in_gesture:
            return
        project = self._session.project
        written = scenes.current(project)
        scene = scene_in_notation(written, project) if written else None
        self.title.setText(scene.shown_title if scene else "There are no scenes here.")
        self.position.setText(_position(project, self._window.documents.name))
        self.notes.show_markdown(scene.notes or "This scene has no notes." if scene else "")
        question = scene.question if scene and not scenes.steps_left(project) else None
        self.answer.setText(answer_in_words(question, self._session.frame) if question else "")
        is_blank = self._window.commands["blank"].isChecked()
        self.next_click.setText("The screen is blank." if is_blank else f"Next click: {self._clicker.next_click.value}")
        self.preview.show_scene_after(project)
        self.next_title.setText(self.preview.title)


def _position(project: Project, name: str) -> str:
    scene = scenes.current(project)
    if not scene:
        return name
    step = f", step {project.step + 1} of {len(scene.steps) + 1}" if scene.steps else ""
    return f"{name}   ·   Scene {project.scene + 1} of {len(project.scenes)}{step}"


class ScenePreview(QWidget):
    """A picture of the next scene, which another process draws."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self.setAccessibleName("The next scene")
        self.setMinimumSize(240, 135)
        self._session = window.session
        self._build_window = window.build_another
        self.title = ""
        self.picture = QPixmap()
        self._message = ""
        self._shown_for: object = None
        self._next: Project | None = None
        self._runner = Runner(self)
        self._delay = QTimer(self, singleShot=True, interval=PREVIEW_DELAY_MS)
        self._delay.timeout.connect(self._ask_for_picture)

    def show_scene_after(self, project: Project) -> None:
        shown_for = (project.title, project.scenes[project.scene + 1 :], project.view.notation)
        if shown_for == self._shown_for:
            return
        self._shown_for = shown_for
        try:
            self._next = _next_scene(project)
        except StudioError:
            self._next = None
        self.title = "This is the last scene."
        if self._next:
            title = scene_in_notation(self._next.scenes[self._next.scene], project).shown_title
            self.title = f"Next: {title}" if self._next.scene else f"Next lesson: {self._next.title}"
        self._show(QPixmap(), "Drawing…" if self._next else "")
        self._delay.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        box = QRect(self.rect().topLeft(), QSize(16, 9).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
        theme = self._session.theme
        with QPainter(self) as painter:
            if not self.picture.isNull():
                size = box.size() * self.devicePixelRatio()
                painter.drawPixmap(box, self.picture.scaled(size, mode=Qt.TransformationMode.SmoothTransformation))
            painter.setPen(QColor(theme.faint))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._message)
            if self._next:
                painter.drawRect(box.adjusted(0, 0, -1, -1))

    def _ask_for_picture(self) -> None:
        asked_for = self._shown_for

        def show(png: bytes, problem: str = "") -> None:
            if asked_for is self._shown_for:
                picture = QPixmap()
                picture.loadFromData(png)
                self._show(picture, problem)

        if self._next:
            self._runner.submit(
                scene_picture, self._build_window, self._next, done=show, failed=lambda error: show(b"", str(error))
            )

    def _show(self, picture: QPixmap, message: str) -> None:
        self.picture = picture
        self._message = message
        self.update()


def _next_scene(project: Project) -> Project | None:
    """Return this lesson at its next scene, or else the next lesson."""
    if project.scene + 1 < len(project.scenes):
        return scenes.as_captured(project, project.scene + 1)
    name = lesson_after(project)
    return build_lesson(name).with_view(notation=project.view.notation) if name else None
