"""The control for class weights, which scale C for each class."""

from functools import partial
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from svmstudio.analysis.class_wording import class_name
from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.project.class_looks import listed_classes
from svmstudio.project.project import Project
from svmstudio.ui.charts.text_fitting import shortened
from svmstudio.ui.controls import SettingsWatcher
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, NumberEntry, label

Weighting = Literal["equal", "balanced", "typed"]
# Classes whose names have at most this many letters share a line. A longer name gets this many text heights.
SHORT_NAME = 3
NAME_WIDTH = 9
TIP = "A factor on C for each class. Balanced gives each class the same total weight, however few its points."


class ClassWeightsControl(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._typing = False
        options: list[tuple[Weighting, str]] = [("equal", "Equal"), ("balanced", "Balanced"), ("typed", "Your own")]
        self.choice = Choice("Class weights", options, self._choose, TIP)
        self.entries: list[NumberEntry] = []
        """By class index."""
        self._listed: object = None
        self._typed = QWidget()
        self._typed_grid = QGridLayout(self._typed)
        grid = QGridLayout(self)
        grid.addWidget(label("Weights", tip=TIP), 0, 0)
        grid.addWidget(self.choice, 0, 1)
        grid.addWidget(self._typed, 1, 0, 1, 2)
        grid.setColumnStretch(0, 2)
        grid.setColumnStretch(1, 5)
        for layout in (self._typed_grid, grid):
            layout.setContentsMargins(0, 0, 0, 0)
        session.opened.connect(self._stop_typing)
        SettingsWatcher(self, session).changed.connect(self._follow)
        self._follow()

    @property
    def applies(self) -> bool:
        formulation = self._session.project.settings.formulation
        return isinstance(formulation, CSVC) and not formulation.hard_margin

    @property
    def is_in_use(self) -> bool:
        return self.applies and self.choice.value != "equal"

    def _stop_typing(self) -> None:
        self._typing = False

    def _choose(self, weighting: Weighting) -> None:
        self._typing = weighting == "typed"
        self._commit(self._session.project.with_formulation(balanced=weighting == "balanced", class_weights=(1.0, 1.0)))

    def _enter(self, class_index: int, value: float) -> None:
        project = self._session.project
        weights = list(project.settings.cost_form.weights_by_class(project.data))
        weights[class_index] = value
        self._commit(project.with_formulation(class_weights=tuple(weights)))

    def _commit(self, project: Project) -> None:
        self._session.commit(project, "Change class weights")

    def _follow(self) -> None:
        formulation = self._session.project.settings.formulation
        if not isinstance(formulation, CSVC):
            return
        typed = not formulation.balanced and (self._typing or formulation.asks_for_weights)
        if formulation.balanced:
            self.choice.show_value("balanced")
        else:
            self.choice.show_value("typed" if typed else "equal")
        self._typed.setVisible(typed)
        if typed:
            data = self._session.project.data
            self._list_classes(data)
            for entry, weight in zip(self.entries, formulation.weights_by_class(data), strict=True):
                entry.show_value(weight)

    def _list_classes(self, data: Dataset) -> None:
        """Give each class a field, two to a line."""
        names = [class_name(data, index) for index in range(len(data.class_names))]
        if names == self._listed:
            return
        self._listed = names
        for widget in self._typed.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            widget.hide()
            widget.deleteLater()
        self.entries = [
            NumberEntry(f"Weight of class {name}", partial(self._enter, index), TIP) for index, name in enumerate(names)
        ]
        theme = self._session.theme
        columns = 2 if max(map(len, names)) <= SHORT_NAME else 1
        for place, index in enumerate(listed_classes(len(names))):
            row, column = divmod(place, columns)
            title = label(shortened(names[index], theme.font(), NAME_WIDTH * theme.text_px), tip=names[index])
            self._typed_grid.addWidget(title, row, 2 * column)
            self._typed_grid.addWidget(self.entries[index], row, 2 * column + 1)
            self.entries[index].refused.connect(self._session.noticed)
