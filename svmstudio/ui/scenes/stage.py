"""Arranges the window for a scene: the title at the top, the words in a column or a band, and the picture."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QBoxLayout

from svmstudio.analysis import scenes
from svmstudio.analysis.frame import Frame
from svmstudio.lessons.notation import scene_in_notation
from svmstudio.project.scenes import Scene, SceneLayout
from svmstudio.ui.canvas.styles import header_of
from svmstudio.ui.presenting.bare_workspace import BareWorkspace
from svmstudio.ui.scenes.bar import SceneBar
from svmstudio.ui.scenes.panel import ScenePanel
from svmstudio.ui.scenes.text import formulas_in, scene_typesetter
from svmstudio.ui.window import Window

# The words' share of the window depends on nothing else, so neither a longer caption nor larger type moves the plot.
COLUMN_PERCENT = 32
BAND_PERCENT = 29
WORKBENCH_BAND_PERCENT = 23


class Stage(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session
        self.bar = SceneBar(window)
        self.panel = ScenePanel(window)
        self._arranged_for: object = None
        self._prepared_for: object = None
        self._layout: SceneLayout | None = None
        column = window.central_layout
        index = column.indexOf(window.workspace)
        column.removeWidget(window.workspace)
        self._parts = QBoxLayout(QBoxLayout.Direction.LeftToRight)
        column.insertWidget(index, self.bar)
        column.insertLayout(index + 1, self._parts, 1)
        self._parts.addWidget(self.panel)
        self._parts.addWidget(window.workspace, 1)
        self._session.changed.connect(self._follow)
        self._session.restyled.connect(self._follow)
        for name in ("present", "show_panels"):
            window.commands[name].toggled.connect(self._follow)
            window.commands[name].triggered.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        window = self._window
        project = self._session.project
        commands = window.commands
        is_staged = bool(project.scenes) and (commands.is_on("present") or not commands.is_on("show_panels"))
        layout = scenes.shown_layout(project) if is_staged else None
        has_panel = bool(project.scenes) and not (is_staged and project.scenes[project.scene].is_picture_alone)
        state = (bool(project.scenes), has_panel, layout, self._session.theme)
        if state != self._arranged_for:
            self._arranged_for = state
            self._session.stage(is_staged=is_staged)
            BareWorkspace.of(window).ask(self, is_wanted=is_staged)
            self._arrange(layout, has_scenes=bool(project.scenes), has_panel=has_panel)
        prepared_for = (project.scenes, layout, self._session.theme, project.view.notation)
        if prepared_for != self._prepared_for:
            self._prepared_for = prepared_for
            self._prepare([scene_in_notation(scene, project) for scene in project.scenes], layout)

    def _arrange(self, layout: SceneLayout | None, *, has_scenes: bool, has_panel: bool) -> None:
        """Place the parts for a layout. Without one, the words stand in a band under all the usual panels."""
        window = self._window
        panel = self.panel
        theme = self._session.theme
        is_column = layout in ("canvas", "view")
        self.bar.setVisible(has_scenes)
        panel.setVisible(has_panel)
        panel.controls.setVisible(layout is not None)
        edge = "" if layout == "text" else f"border-{'right' if is_column else 'top'}: 1px solid {theme.rule};"
        panel.setStyleSheet(f"ScenePanel {{ background: {theme.paper}; {edge} }}")
        self._parts.setDirection(QBoxLayout.Direction.LeftToRight if is_column else QBoxLayout.Direction.BottomToTop)
        percent = COLUMN_PERCENT if is_column else BAND_PERCENT if layout else WORKBENCH_BAND_PERCENT
        self._parts.setStretchFactor(panel, percent)
        self._parts.setStretchFactor(window.workspace, 100 - percent)
        window.workspace.setVisible(layout != "text")
        if layout != self._layout:
            self._layout = layout
            (panel if layout == "text" else window.workspace.main_part).setFocus()
        panel.arrange()

    def _prepare(self, all_scenes: list[Scene], layout: SceneLayout | None) -> None:
        """Typeset the whole lesson's formulas ahead, and keep room above the plot for its tallest legend."""
        theme = self._session.theme
        texts = [text for scene in all_scenes for text in (*scene.captions_at(len(scene.steps)), scene.suggestion)]
        scene_typesetter(self._session).missing(formulas_in(texts))
        alike = [scene for scene in all_scenes if scene.layout == layout]
        states = [scenes.as_project(scene, step) for scene in alike for step in range(len(scene.steps) + 1)]
        self._window.canvas.keep_room_for({header_of(Frame(each), theme.for_project(each)) for each in states})
