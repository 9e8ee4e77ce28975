"""The control for an explicit feature map."""

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from svmstudio.analysis.induced_kernel import induced_kernel_pieces, induced_kernel_text
from svmstudio.core.expression.printing import TEX, written
from svmstudio.core.feature_maps import MOST_MAPPED_FEATURES, FeatureMap, is_typed, typed_coordinates
from svmstudio.project.editing import choose_map
from svmstudio.ui.formula_field import FormulaField, TypesetFormula
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, fill_with_titled_row, tooltip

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
FIELD_TIP = (
    "The coordinates of h(x), separated by commas, such as x1, x1^2. "
    "They may use + − * / ^, abs, min, max, exp, log, sqrt, tanh, sinh, cosh, sin, cos and pi."
)
# A map of your own starts as the first features themselves, to be added to.
STARTING_FEATURES = 3


class InducedKernelFormula(TypesetFormula):
    """The kernel that a map induces. It is hidden while there is no map."""

    def __init__(self, session: Session, heading: str) -> None:
        super().__init__(session)
        self._heading = heading
        self.setAccessibleName("The induced kernel")
        self.setToolTip(tooltip("The kernel that this map induces. With it, the same model needs no map."))

    def show_map(self, name: FeatureMap, feature_count: int) -> None:
        has_map = name != "none"
        self.show_pieces((self._heading, *induced_kernel_pieces(name, feature_count)) if has_map else ())
        self.setAccessibleDescription(induced_kernel_text(name, feature_count))
        self.setVisible(has_map)


class FeatureMapControl(QWidget):
    def __init__(self, session: Session, *, slim: bool = False) -> None:
        """The list stands above the field for a typed map, or beside it if `slim`."""
        super().__init__()
        self._session = session
        self._last_typed = ""
        self.setObjectName("feature_map")
        self.choice = Choice("Feature map", MAP_TITLES.items(), self._choose, TIP)
        self.field = FormulaField(session, "Your feature map", self._read, self._enter, FIELD_TIP, slim=slim)
        row = QWidget()
        fill_with_titled_row(row, "Map", self.choice)
        parts = QHBoxLayout(self) if slim else QVBoxLayout(self)
        parts.setContentsMargins(0, 0, 0, 0)
        parts.addWidget(row)
        parts.addWidget(self.field)
        if slim:
            self.choice.setMinimumContentsLength(8)
        session.changed.connect(self._follow)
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

    def _read(self, text: str) -> list[str]:
        """Return the TeX of h(x), a coordinate at a time."""
        pieces = [f"{written(each, TEX)}," for each in typed_coordinates(text, self._session.project.data.p)]
        pieces[0] = f"h(x) = ({pieces[0]}"
        pieces[-1] = f"{pieces[-1][:-1]})"
        return pieces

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
        typed = name if is_typed(name) else ""
        self._last_typed = typed or self._last_typed
        self.choice.show_value(TYPED if typed else name)
        self.field.setVisible(bool(typed))
        self.field.show_text(typed)
