"""The model's controls. Each follows the session by itself."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QWidget

from svmstudio.analysis.wording import KERNEL_TITLES
from svmstudio.core import trade_off
from svmstudio.core.defaults import target_spread
from svmstudio.core.errors import SettingError
from svmstudio.core.kernels import KernelName
from svmstudio.core.scaling import ScaleKind
from svmstudio.project.editing import choose_kernel, choose_scaling
from svmstudio.project.project import Project
from svmstudio.project.scenes import Control
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, NumberEntry, Slider, Span, label, tooltip


@dataclass(frozen=True)
class Quantity:
    """A number of the model that has a slider."""

    title: Callable[[Project], str]
    tip: str
    read: Callable[[Project], float]
    write: Callable[[Project, float], Project]
    span: Callable[[Project], Span]
    applies: Callable[[Project], bool]


def _decades(centre: float, below: int, above: int) -> Span:
    power = round(math.log10(centre))
    return Span(10.0 ** (power - below), 10.0 ** (power + above))


def _around(value: float, usual: Span) -> Span:
    """Return the usual span, or one about the value where that lies outside it."""
    return usual if usual.low <= value <= usual.high or not 1e-290 < value < 1e290 else _decades(value, 3, 3)


def _with_degree(project: Project, value: float) -> Project:
    if value != round(value):
        raise SettingError("The degree must be a whole number.")
    return project.with_kernel(degree=round(value))


def _trade_off_value(project: Project) -> float:
    return trade_off.stated(project.settings, project.data.task)


QUANTITIES: dict[Control, Quantity] = {
    "cost": Quantity(
        lambda p: trade_off.TITLES[p.settings.trade_off],
        "How slack is traded against the margin's width. A large cost C punishes every violation; "
        "a small one accepts them for a wider margin.",
        _trade_off_value,
        lambda p, value: replace(p, settings=trade_off.restated(p.settings, p.data.task, value)),
        lambda p: _around(_trade_off_value(p), Span(1e-3, 1e4)),
        lambda p: True,
    ),
    "gamma": Quantity(
        lambda p: "Scale γ",
        "The kernel's scale. A large γ makes each point's influence short, and the boundary wiggly.",
        lambda p: p.settings.kernel.gamma,
        lambda p, value: p.with_kernel(gamma=value),
        lambda p: _around(p.settings.kernel.gamma, Span(1e-3, 1e3)),
        lambda p: p.settings.kernel.name != "linear",
    ),
    "degree": Quantity(
        lambda p: "Degree d",
        "The polynomial's degree.",
        lambda p: p.settings.kernel.degree,
        _with_degree,
        lambda p: Span(1, 10, 1),
        lambda p: p.settings.kernel.name == "poly",
    ),
    "coef0": Quantity(
        lambda p: "Offset r",
        "The constant that is added to γ⟨x, x′⟩.",
        lambda p: p.settings.kernel.coef0,
        lambda p, value: p.with_kernel(coef0=value),
        lambda p: Span(0 if p.settings.kernel.name == "poly" else -5, 5, 0.05),
        lambda p: p.settings.kernel.name not in ("linear", "rbf"),
    ),
    "epsilon": Quantity(
        lambda p: "Tube ε",
        "The tube's half-width, in the target's units. Errors up to ε cost nothing.",
        lambda p: p.settings.epsilon,
        lambda p, value: p.with_settings(epsilon=value),
        lambda p: _around(p.settings.epsilon, _decades(target_spread(p.data), 3, 1)),
        lambda p: p.data.task == "regress",
    ),
    "slack_exponent": Quantity(
        lambda p: "Slack exponent k",
        "Slack is paid for as C·ξᵏ. With k > 1, large violations cost far more than small ones.",
        lambda p: p.settings.slack_exponent,
        lambda p, value: p.with_settings(slack_exponent=value),
        lambda p: Span(1, 4, 0.1),
        lambda p: not p.settings.hard_margin,
    ),
}


class QuantityControl(QWidget):
    """A title, a typed field and a slider: on two lines, or on one if `slim`."""

    def __init__(self, session: Session, name: Control, *, slim: bool = False) -> None:
        super().__init__()
        self._session = session
        self._name = name
        self._quantity = QUANTITIES[name]
        self._sliding: Project | None = None
        title = self._quantity.title(session.project)
        tip = self._quantity.tip
        self.setObjectName(name)
        self._title = label(title, tip=tip)
        self.entry = NumberEntry(title, self._enter, tip)
        self.slider = Slider(f"{title} slider")
        self.entry.refused.connect(session.noticed)
        self.slider.slid.connect(self._slide)
        self.slider.settled.connect(self._settle)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        grid.addWidget(self._title, 0, 0)
        grid.addWidget(self.entry, 0, 2)
        grid.addWidget(self.slider, *((0, 1, 1, 1) if slim else (1, 0, 1, 3)))
        grid.setColumnStretch(1, 1)
        session.changed.connect(self._follow)
        session.restyled.connect(self._follow)
        self._follow()

    @property
    def applies(self) -> bool:
        return self._quantity.applies(self._session.project)

    def _follow(self) -> None:
        project = self._session.project
        quantity = self._quantity
        infinite = self._name == "cost" and project.settings.hard_margin
        self.entry.setFixedWidth(round(self._session.theme.text_px * 6.2))
        self._title.setText(trade_off.TITLES["cost"] if infinite else quantity.title(project))
        self.setEnabled(self.applies and not infinite)
        self.entry.show_value(math.inf if infinite else quantity.read(project))
        if self.applies:
            self.slider.show_value(quantity.read(project), quantity.span(project))

    def _enter(self, value: float) -> None:
        self._session.commit(self._quantity.write(self._session.project, value), f"Set {self._title.text()}")

    def _slide(self, value: float) -> None:
        self._session.preview(self._quantity.write(self._session.project, value))
        self._sliding = self._session.committed

    def _settle(self) -> None:
        # An undo, or another control's commit, may have ended this gesture already.
        if self._session.in_gesture and self._sliding and self._sliding.settings is self._session.committed.settings:
            self._session.commit(self._session.project, f"Change {self._title.text()}")
        self._sliding = None
        self._follow()


class HardMarginControl(QCheckBox):
    applies = True

    def __init__(self, session: Session) -> None:
        super().__init__("Hard margin (C = ∞)")
        self._session = session
        self.setObjectName("hard_margin")
        self.setToolTip(tooltip("Allow no slack at all. There is then a solution only if the points can be separated."))
        self.toggled.connect(self._set)
        session.changed.connect(self._follow)
        self._follow()

    def _set(self, hard: bool) -> None:
        self._session.edit("Hard margin" if hard else "Soft margin", lambda p: p.with_settings(hard_margin=hard))

    def _follow(self) -> None:
        with QSignalBlocker(self):
            self.setChecked(self._session.project.settings.hard_margin)


class ChoiceControl(QWidget):
    """The kernel or the scaling, with its title."""

    applies = True

    def __init__(self, session: Session, name: Control) -> None:
        super().__init__()
        self._session = session
        self._name = name
        self.setObjectName(name)
        self.choice: Choice[KernelName] | Choice[ScaleKind]
        if name == "kernel":
            tip = "K(x, x′) says how alike two points are. It decides the shapes that the boundary can take."
            self.choice = Choice("Kernel", KERNEL_TITLES.items(), self._choose_kernel, tip)
        else:
            kinds: list[tuple[ScaleKind, str]] = [
                ("none", "None"),
                ("standard", "Standard"),
                ("range", "Range −1 to 1"),
            ]
            tip = "Put the features on one scale before fitting. The axes stay in the data's own units."
            self.choice = Choice("Scaling", kinds, self._choose_scaling, tip)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(label(name.title(), tip=tip), 2)
        row.addWidget(self.choice, 5)
        session.changed.connect(self._follow)
        self._follow()

    def _choose_kernel(self, name: KernelName) -> None:
        self._session.edit("Change kernel", lambda project: choose_kernel(project, name))

    def _choose_scaling(self, kind: ScaleKind) -> None:
        self._session.edit("Change scaling", lambda project: choose_scaling(project, kind))
        self._follow()

    def _follow(self) -> None:
        settings = self._session.project.settings
        self.choice.show_value(settings.kernel.name if self._name == "kernel" else settings.scaling.kind)  # type: ignore[arg-type]


ModelControl = QuantityControl | HardMarginControl | ChoiceControl


def make_control(session: Session, name: Control, *, slim: bool = False) -> ModelControl:
    """Return the control of this name. Its owner shows it only while its `applies` is true."""
    if name in QUANTITIES:
        return QuantityControl(session, name, slim=slim)
    return HardMarginControl(session) if name == "hard_margin" else ChoiceControl(session, name)
