"""Switches between a scene as its audience sees it, and the same scene among all the window's panels."""

from PySide6.QtCore import QObject

from svmstudio.ui.commands import Command
from svmstudio.ui.window import Window


class Staging(QObject):
    """A lesson that is opened shows only its scene. Someone who captures a first scene keeps the panels."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session
        self.shows_panels = True
        self._is_stage_built = False
        self._session.opened.connect(self._start_afresh)
        self._session.changed.connect(self._follow)

    def toggle(self) -> None:
        self.shows_panels = not self.shows_panels

    def _start_afresh(self) -> None:
        self.shows_panels = not self._session.project.scenes
        self._window.commands.refresh()

    def _follow(self) -> None:
        """Build the stage when the first scene is shown, since most runs never need it."""
        if not self._session.project.scenes:
            self.shows_panels = True
        elif not self._is_stage_built:
            from svmstudio.ui.scenes.stage import Stage

            self._is_stage_built = True
            Stage(self._window)


def install(window: Window) -> None:
    staging = Staging(window)
    window.commands.add(
        Command(
            "show_panels",
            "Show &all panels",
            staging.toggle,
            "Lessons",
            150,
            ("Shift+F9",),
            "view-dashboard-outline",
            short="All panels",
            tip="Bring back the toolbar, the model and the views round this scene, or put them away again",
            enabled=lambda: window.session.project.scenes,
            checked=lambda: staging.shows_panels,
        )
    )
