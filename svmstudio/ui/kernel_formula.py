"""The control in which a kernel is typed."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QVBoxLayout, QWidget

from svmstudio.core.expression.parsing import parse_formula
from svmstudio.core.expression.printing import TEX_AS_TYPED, term_pieces
from svmstudio.core.kernels.starting_points import STARTING_POINTS
from svmstudio.core.kernels.typed import kernel_vocabulary, typed_kernel
from svmstudio.project.editing import type_kernel
from svmstudio.ui.formula_field import FormulaField
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import tooltip

TIP = (
    "K(x, z) in the vectors x and z, their coordinates x1, z1, …, and gamma, r and d, which get sliders. "
    "It may use + − * / ^, dot, norm, sum, abs, min, max, exp, log, sqrt, tanh, sinh, cosh, sin, cos and pi."
)


class KernelFormulaControl(QWidget):
    def __init__(self, session: Session, *, slim: bool = False) -> None:
        super().__init__()
        self._session = session
        self.setObjectName("formula")
        self.field = FormulaField(session, "Kernel formula", self._read, self._enter, TIP, slim=slim)
        self.field.slip_changed.connect(session.mark_kernel_slip)
        self.setFocusProxy(self.field)
        self.starts = _link("Start from ▾", "Formulas to start from, valid and not.")
        self.starts.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(self.starts)
        for title, formula in STARTING_POINTS.items():
            menu.addAction(f"{title}\t{formula}", partial(self.field.offer, formula))
        self.starts.setMenu(menu)
        self.validity = _link("Is it valid?", "Show K's eigenvalues, and Mercer's verdict on this formula.")
        self.validity.clicked.connect(self._show_validity)
        row = QHBoxLayout()
        row.addWidget(self.starts)
        row.addStretch()
        row.addWidget(self.validity)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.field)
        column.addLayout(row)
        for link in (self.starts, self.validity):
            link.setVisible(not slim)
        session.changed.connect(self._follow)
        self._follow()

    @property
    def applies(self) -> bool:
        return bool(self._session.project.settings.kernel.formula)

    def _read(self, text: str) -> list[str]:
        expression = parse_formula(text, kernel_vocabulary(self._session.project.data.p))
        # This refuses a formula that is too costly, or is not symmetric.
        typed_kernel(text)
        return ["K =", *term_pieces(expression, TEX_AS_TYPED)]

    def _enter(self, text: str) -> None:
        self._session.commit(type_kernel(self._session.project, text), "Change formula")

    def _show_validity(self) -> None:
        self._session.commit(self._session.project.with_view(page="gram", shows_validity=True), "Show validity")

    def _follow(self) -> None:
        self.field.show_text(self._session.project.settings.kernel.formula)


def _link(text: str, tip: str) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setProperty("role", "link")
    button.setAccessibleName(text.removesuffix(" ▾"))
    button.setToolTip(tooltip(tip))
    return button
