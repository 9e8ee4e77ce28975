"""The editor's tab for what a scene shows: its layout, image, readouts and controls."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QHBoxLayout, QWidget

from svmstudio.analysis import scenes
from svmstudio.analysis.readouts import READOUT_TITLES
from svmstudio.core.errors import StudioError
from svmstudio.core.formulations.registry import FORMULATIONS
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.project.scenes import Control, SceneLayout, control_ids
from svmstudio.ui.documents.dialogs import ask_source
from svmstudio.ui.pages.registry import PAGES, VIEWS
from svmstudio.ui.scenes.images import IMAGE_FILTER, read_image
from svmstudio.ui.widgets import Choice, TextEntry, button
from svmstudio.ui.window import Window

LAYOUT_TITLES: dict[SceneLayout, str] = {
    "canvas": "The canvas",
    "view": "A view",
    "both": "The canvas and a view",
    "text": "Text and an image",
}
# Any other control stands for a parameter, and has that parameter's title.
FIXED_CONTROL_TITLES: dict[Control, str] = {
    "tools": "Point tools",
    "kernel": "Kernel",
    "formula": "Typed kernel",
    "feature_map": "Feature map",
    "hard_margin": "Hard margin",
    "slack_exponent": "Exponent k",
    "scaling": "Scaling",
    "view_controls": "The view's controls",
}
COLUMNS = 3


def _control_title(name: Control) -> str:
    if name in FIXED_CONTROL_TITLES:
        return FIXED_CONTROL_TITLES[name]
    parameters = (kind.parameter(name) for kind in (*KERNELS.values(), *FORMULATIONS.values()))
    return next(parameter.title for parameter in parameters if parameter)


def _grid_of(boxes: Mapping[Any, QCheckBox], chosen: Callable[[tuple[Any, ...]], object]) -> QGridLayout:
    """Return the boxes in columns. A click passes on the names of those that are ticked."""
    grid = QGridLayout()
    grid.setVerticalSpacing(2)
    grid.setContentsMargins(0, 2, 0, 6)
    for place, box in enumerate(boxes.values()):
        box.clicked.connect(lambda: chosen(tuple(name for name, each in boxes.items() if each.isChecked())))
        grid.addWidget(box, *divmod(place, COLUMNS))
        grid.setColumnStretch(place % COLUMNS, 1)
    return grid


class LayoutEditor(QWidget):
    def __init__(self, window: Window, revise: Callable[..., None]) -> None:
        """`revise` takes the name of an undo step, and other fields for the scene."""
        super().__init__()
        self._window = window
        self._session = window.session
        self._revise = revise
        self.shows = Choice[SceneLayout]("Layout", LAYOUT_TITLES.items(), self._choose_layout)
        views = [(None, VIEWS["multipliers"].title), *((name, entry.title) for name, entry in PAGES.items())]
        self.view = Choice[str | None]("The scene's view", views, self._choose_view)
        self.choose_image = button("Choose…", "The image is kept in the project", self._ask_for_image)
        self.remove_image = button("Remove", "", partial(revise, "Remove image", image=None))
        self.description = TextEntry("What the image shows", self._describe_image, "It is read out by screen readers.")
        self.description.setPlaceholderText("What it shows")
        image_row = QHBoxLayout()
        for widget in (self.choose_image, self.remove_image):
            widget.setAutoDefault(False)
            image_row.addWidget(widget)
        image_row.addWidget(self.description, 1)
        self.readouts = {name: QCheckBox() for name in READOUT_TITLES}
        self.controls = {name: QCheckBox(_control_title(name)) for name in control_ids()}
        self._form = QFormLayout(self)
        self._form.addRow("&Show", self.shows)
        self._form.addRow("&View", self.view)
        self._form.addRow("Image", image_row)
        self._form.addRow("Readouts", _grid_of(self.readouts, lambda names: revise("Choose readouts", readouts=names)))
        self._form.addRow("Controls", _grid_of(self.controls, lambda names: revise("Choose controls", controls=names)))

    def follow(self) -> None:
        scene = scenes.current(self._session.project)
        if not scene:
            return
        self.shows.show_value(scene.layout)
        self.view.show_value(scene.view.page)
        self._form.setRowVisible(self.view, scene.layout in ("view", "both"))
        self._form.setRowVisible(2, scene.layout == "text")
        self.description.show_text(scene.image.description if scene.image else "")
        for widget in (self.remove_image, self.description):
            widget.setEnabled(scene.image is not None)
        for readout, box in self.readouts.items():
            box.setText(self._session.say(READOUT_TITLES[readout]))
            box.setChecked(readout in scene.readouts)
        for name, box in self.controls.items():
            box.setChecked(name in scene.controls)

    def _choose_layout(self, layout: SceneLayout) -> None:
        self._lay_out(layout, self._session.project.view.page)

    def _choose_view(self, page: str | None) -> None:
        self._lay_out(self.shows.value, page)

    def _lay_out(self, layout: SceneLayout, page: str | None) -> None:
        """Change the layout, and put the panels away so that the author sees it."""
        self._session.edit("Choose layout", lambda project: scenes.with_layout(project, layout, page))
        if self._window.commands["show_panels"].isChecked():
            self._window.commands["show_panels"].trigger()

    def _ask_for_image(self) -> None:
        ask_source(self._window, "Choose an image", [IMAGE_FILTER], self._take_image)

    def _take_image(self, path: Path) -> None:
        try:
            self._revise("Choose image", image=read_image(path))
        except StudioError as error:
            self._window.warn("Choose an image", str(error))

    def _describe_image(self, text: str) -> None:
        if (scene := scenes.current(self._session.project)) and scene.image:
            self._revise("Describe image", image=replace(scene.image, description=text.strip()))
