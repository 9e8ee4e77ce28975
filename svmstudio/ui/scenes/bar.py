"""The bar under the canvas: the scene's title, caption and question, with buttons to step between scenes."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from svmstudio.analysis import scenes
from svmstudio.lessons.notation import scene_in_notation
from svmstudio.ui.scenes.question_form import QuestionForm
from svmstudio.ui.widgets import label
from svmstudio.ui.window import Window

# A caption that needs more of the window's height than this scrolls.
MOST_HEIGHT_SHARE = 0.36
OPTIONAL_BUTTONS = ("resume_scene", "reset_scene", "next_lesson", "come_back", "edit_scenes")


class SceneBar(QFrame):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session
        self.setAccessibleName("Scene")
        self._body = QWidget(self)
        self.title = label(wrap=True)
        self.position = label(role="faint")
        self.caption = label(wrap=True)
        self.question = QuestionForm(self._session, self._body)
        self.question.finished.connect(window.canvas.setFocus)
        self.question.answered.connect(self._reveal)
        self.buttons = {name: self._button(name) for name in (*OPTIONAL_BUTTONS, "previous_scene", "next_scene")}
        top = QHBoxLayout()
        top.addWidget(self.title, 1)
        for name, button in self.buttons.items():
            if name == "next_scene":
                top.addWidget(self.position)
            top.addWidget(button)
        column = QVBoxLayout(self._body)
        column.setContentsMargins(14, 3, 10, 7)
        column.setSpacing(3)
        column.addLayout(top)
        column.addWidget(self.caption)
        column.addWidget(self.question)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._scroller.setWidget(self._body)
        self._body.installEventFilter(self)
        frame = QVBoxLayout(self)
        frame.setContentsMargins(0, 2, 0, 0)
        frame.addWidget(self._scroller)
        self._session.changed.connect(self._follow)
        window.commands["present"].toggled.connect(self._follow)
        self._session.restyled.connect(self._restyle)
        self._restyle()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._fit_height()
        elif event.type() == QEvent.Type.Resize:
            # Resizing inside a resize leaves the layout at the outer one's size, and the caption out of sight.
            QTimer.singleShot(0, self, self._fit_height)
        return False

    def _fit_height(self) -> None:
        needed = self._body.heightForWidth(self.width()) + 2
        most = round(MOST_HEIGHT_SHARE * self._window.height())
        policy = Qt.ScrollBarPolicy
        self._scroller.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if needed > most else policy.ScrollBarAlwaysOff
        )
        self.setFixedHeight(min(needed, most))

    def _button(self, name: str) -> QToolButton:
        button = self._window.commands.button(name, labelled=name in OPTIONAL_BUTTONS)
        if name in OPTIONAL_BUTTONS:
            button.defaultAction().enabledChanged.connect(self._follow)
        return button

    def _reveal(self) -> None:
        if self._session.frame.is_hidden:
            self._window.commands["hide_answer"].trigger()

    def _restyle(self) -> None:
        theme = self._session.theme
        self.setStyleSheet(f"SceneBar {{ border-top: 2px solid {theme.accent}; }}")
        self.title.setStyleSheet(f"color: {theme.accent}; font-weight: 600; font-size: {round(theme.text_px * 1.15)}px")
        for button in self.buttons.values():
            button.setIconSize(QSize(theme.text_px, theme.text_px) * 1.3)
        self._follow()

    def _follow(self) -> None:
        project = self._session.project
        scene = scenes.current(project)
        is_author = not (self._window.documents.set_aside or self._window.commands["present"].isChecked())
        is_relevant = {"next_lesson": project.scene + 1 >= len(project.scenes), "edit_scenes": is_author}
        for name in OPTIONAL_BUTTONS:
            self.buttons[name].setVisible(self.buttons[name].isEnabled() and is_relevant.get(name, True))
        self.setVisible(scene is not None)
        if scene:
            scene = scene_in_notation(scene, project)
            self.title.setText(scene.title)
            self.position.setText(f"{project.scene + 1} / {len(project.scenes)}")
            self.caption.setText(scene.caption)
            self.caption.setVisible(bool(scene.caption))
