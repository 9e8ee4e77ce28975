"""The control for an explicit feature map."""

from PySide6.QtWidgets import QWidget

from svmstudio.core.feature_maps import MOST_MAPPED_FEATURES, FeatureMap
from svmstudio.project.project import Project
from svmstudio.ui.controls import SettingsWatcher
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, fill_with_titled_row

MAP_TITLES: dict[FeatureMap, str] = {
    "none": "None",
    "squares": "Squares",
    "circle": "Circle's Φ",
    "quadratic": "Quadratic h",
}
MAP_COORDINATES: dict[FeatureMap, str] = {
    "squares": "x, x²",
    "circle": "x², √2x, 1",
    "quadratic": "1, √2x, x², √2x₁x₂",
}
TIP = "A feature map works out new coordinates h(x) for each point, and a linear SVM is fitted on those."


class FeatureMapControl(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.choice = Choice("Feature map", MAP_TITLES.items(), self._choose, TIP)
        fill_with_titled_row(self, "Map", self.choice)
        SettingsWatcher(self, session).changed.connect(self._follow)
        self._follow()

    @property
    def applies(self) -> bool:
        project = self._session.project
        return project.settings.kernel.is_linear and project.data.p <= MOST_MAPPED_FEATURES

    def _choose(self, name: FeatureMap) -> None:
        def mapped(project: Project) -> Project:
            return project.with_settings(feature_map=name).with_view(lift="decision" if name == "none" else "exact")

        self._session.edit("Change map", mapped)
        # The list goes back to the present map if the change was refused.
        self._follow()

    def _follow(self) -> None:
        self.choice.show_value(self._session.project.settings.feature_map)
