"""The bar above a scene: its title, how far it has got, and the buttons to step between scenes."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QToolButton

from svmstudio.analysis import scenes
from svmstudio.lessons.notation import scene_in_notation
from svmstudio.ui.presenting.control_strip import MenuButton
from svmstudio.ui.widgets import button, label, tooltip
from svmstudio.ui.window import Window

LABELLED_BUTTONS = ("resume_scene", "reset_scene", "next_lesson", "come_back", "edit_scenes", "show_panels")
ICON_BUTTONS = ("pen", "hide_answer", "present", "previous_scene", "next_scene")
# In text heights.
TITLE_SIZE = 1.55
HEIGHT = 2.9
MOST_STEP_DOTS = 8


class SceneBar(QFrame):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session
        self.setAccessibleName("Scene")
        self.title = label()
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.steps = label(role="notice")
        self.position = label(role="faint")
        self.cancel = button("Stop solving", "Stop the solver, and show what it has reached", self._session.cancel)
        self.buttons = {name: self._button(name) for name in (*LABELLED_BUTTONS, *ICON_BUTTONS)}
        self._menu = MenuButton(window)
        row = QHBoxLayout(self)
        row.setSpacing(4)
        row.addWidget(self.title, 1)
        row.addWidget(self.steps)
        row.addWidget(self.cancel)
        for name, each in self.buttons.items():
            if name == "next_scene":
                row.addWidget(self.position)
            row.addWidget(each)
        row.addWidget(self._menu)
        self._row = row
        self._shown: object = None
        self._session.refreshed.connect(self._follow)
        self._session.restyled.connect(self._restyle)
        for name in ("present", *LABELLED_BUTTONS):
            window.commands[name].changed.connect(self._follow)
        self._restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._follow()

    def _button(self, name: str) -> QToolButton:
        return self._window.commands.button(name, labelled=name in LABELLED_BUTTONS)

    def _restyle(self) -> None:
        theme = self._session.theme
        self.setStyleSheet(f"SceneBar {{ background: {theme.paper}; border-bottom: 1px solid {theme.rule}; }}")
        self.setFixedHeight(round(HEIGHT * max(theme.text_px, 15)))
        self._row.setContentsMargins(round(1.2 * theme.text_px), 0, 8, 0)
        for each in self.findChildren(QToolButton):
            each.setIconSize(QSize(theme.text_px, theme.text_px) * 1.3)
        self._follow()

    def _follow(self) -> None:
        session = self._session
        project = session.project
        scene = scenes.current(project)
        commands = self._window.commands
        if not scene:
            return
        is_presenting = commands["present"].isChecked()
        has_toolbar = commands["show_panels"].isChecked() and not is_presenting
        is_relevant = {
            "next_lesson": project.scene + 1 >= len(project.scenes),
            "come_back": not is_presenting,
            "edit_scenes": not (self._window.documents.set_aside or is_presenting),
            "show_panels": not is_presenting,
            "pen": is_presenting,
            "hide_answer": not has_toolbar,
            "present": not has_toolbar,
        }
        shown = [name for name in self.buttons if commands[name].isEnabled() and is_relevant.get(name, True)]
        title = scene_in_notation(scene, project).shown_title
        place = (project.scene, len(project.scenes), project.step, len(scene.steps))
        state = (shown, title, place, is_presenting, session.is_slow, session.theme, self.width())
        if state == self._shown:
            return
        self._shown = state
        for name, each in self.buttons.items():
            each.setVisible(name in shown)
        self._menu.setVisible(is_presenting)
        self.cancel.setVisible(session.is_slow)
        self.position.setText(f"{project.scene + 1} / {len(project.scenes)}")
        self._show_steps(project.step + 1, len(scene.steps) + 1)
        self._show_title(title)

    def _show_steps(self, reached: int, count: int) -> None:
        words = f"Step {reached} of {count}"
        self.steps.setText("●" * reached + "○" * (count - reached) if count <= MOST_STEP_DOTS else words)
        self.steps.setAccessibleName(words)
        self.steps.setToolTip(tooltip(words))
        self.steps.setVisible(count > 1)

    def _show_title(self, title: str) -> None:
        """Set the title as large as fits, and shorten it only if it is too long even in the usual type."""
        theme = self._session.theme
        self._row.activate()
        room = self.title.width() - 4
        for size in range(round(TITLE_SIZE * max(theme.text_px, 15)), theme.text_px - 1, -1):
            metrics = QFontMetrics(theme.font(size / theme.text_px, bold=True))
            if metrics.horizontalAdvance(title) <= room:
                break
        self.title.setStyleSheet(f"font-weight: bold; font-size: {size}px")
        self.title.setText(metrics.elidedText(title, Qt.TextElideMode.ElideRight, room))
