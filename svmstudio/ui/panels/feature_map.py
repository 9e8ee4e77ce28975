"""The control for an explicit feature map."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from svmstudio.analysis.induced_kernel import induced_kernel_text
from svmstudio.core.feature_maps import MOST_MAPPED_FEATURES, FeatureMap, is_typed
from svmstudio.project.editing import choose_map
from svmstudio.project.project import Project
from svmstudio.ui.controls import SettingsWatcher
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, TextEntry, fill_with_titled_row

TYPED = "typed"
MAP_TITLES = {
    "none": "None",
    "squares": "Squares",
    "circle": "Circle's Φ",
    "quadratic": "Quadratic h",
    TYPED: "Your own",
}
PRESET_COORDINATES = {
    "squares": "x, x²",
    "circle": "x², √2x, 1",
    "quadratic": "1, √2x, x², √2x₁x₂",
}
TIP = "A feature map works out new coordinates h(x) for each point, and a linear SVM is fitted on those."
FIELD_TIP = "The coordinates of h(x), separated by commas, such as x1, x1^2 or abs(x1), x1*x2."
# A map of your own starts as the first features themselves, to be added to.
STARTING_FEATURES = 3


def map_formulas(project: Project) -> str:
    """Return the kernel that the project's map induces, and a preset's coordinates."""
    name = project.settings.feature_map
    kernel = f"K = {induced_kernel_text(name, project.data.p)}"
    return kernel if is_typed(name) else f"h = ({PRESET_COORDINATES[name]})\n{kernel}"


class FeatureMapControl(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._last_typed = ""
        self.choice = Choice("Feature map", MAP_TITLES.items(), self._choose, TIP)
        self.field = TextEntry("Your feature map", self._enter, FIELD_TIP)
        row = QWidget()
        fill_with_titled_row(row, "Map", self.choice)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(row)
        column.addWidget(self.field)
        SettingsWatcher(self, session).changed.connect(self._follow)
        session.opened.connect(self._forget_typed)
        self._follow()

    @property
    def applies(self) -> bool:
        project = self._session.project
        has_map = project.settings.feature_map != "none"
        return project.settings.kernel.is_linear and (has_map or project.data.p <= MOST_MAPPED_FEATURES)

    def _choose(self, name: str) -> None:
        session = self._session
        if name != TYPED:
            session.edit("Change map", lambda project: choose_map(project, name))
        elif not (
            self._last_typed and session.edit("Change map", lambda project: choose_map(project, self._last_typed))
        ):
            self._enter(", ".join(f"x{j + 1}" for j in range(min(session.project.data.p, STARTING_FEATURES))))
        # The list goes back to the present map if the change was refused.
        self._follow()
        if name == TYPED:
            if session.project.data.p == 1 and not session.project.view.page:
                session.navigate(page="lift")
            self.field.setFocus()

    def _enter(self, text: FeatureMap) -> None:
        session = self._session
        before = session.project.settings.scaling
        session.commit(choose_map(session.project, text.strip()), "Change map")
        if session.project.settings.scaling != before:
            session.noticed.emit("Scaling is now off, so that your formulas are in the data's own units.")

    def _forget_typed(self) -> None:
        self._last_typed = ""

    def _follow(self) -> None:
        name = self._session.project.settings.feature_map
        self.choice.show_value(TYPED if is_typed(name) else name)
        self.field.setVisible(is_typed(name))
        if is_typed(name):
            self._last_typed = name
            self.field.show_text(name)
