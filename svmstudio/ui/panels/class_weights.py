"""The control for class weights, which scale C for each class."""

from typing import Literal

from PySide6.QtWidgets import QGridLayout, QWidget

from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.project.project import Project
from svmstudio.ui.controls import SettingsWatcher
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, NumberEntry, label

Weighting = Literal["equal", "balanced", "typed"]
TIP = "A factor on C for each class. Balanced gives each class the same total weight, however few its points."


class ClassWeightsControl(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._typing = False
        options: list[tuple[Weighting, str]] = [("equal", "Equal"), ("balanced", "Balanced"), ("typed", "Your own")]
        self.choice = Choice("Class weights", options, self._choose, TIP)
        self.entries = (
            NumberEntry("Weight of class −1", lambda value: self._enter(0, value), TIP),
            NumberEntry("Weight of class +1", lambda value: self._enter(1, value), TIP),
        )
        self._typed = QWidget()
        pair = QGridLayout(self._typed)
        for place, (sign, entry) in enumerate(zip(("+1", "−1"), reversed(self.entries), strict=True)):
            pair.addWidget(label(sign), 0, 2 * place)
            pair.addWidget(entry, 0, 2 * place + 1)
            entry.refused.connect(session.noticed)
        grid = QGridLayout(self)
        grid.addWidget(label("Weights", tip=TIP), 0, 0)
        grid.addWidget(self.choice, 0, 1)
        grid.addWidget(self._typed, 1, 0, 1, 2)
        grid.setColumnStretch(0, 2)
        grid.setColumnStretch(1, 5)
        for layout in (pair, grid):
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
        for entry, weight in zip(self.entries, formulation.class_weights, strict=True):
            entry.show_value(weight)
