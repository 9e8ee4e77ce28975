"""The model's controls, made from the registries of kernels and formulations. Each follows the session by itself."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QWidget

from svmstudio.analysis.class_wording import RULE_TITLES
from svmstudio.analysis.trade_off import forms_of
from svmstudio.core.expression.printing import as_typed_style, written
from svmstudio.core.formulations.base import COST, TRADE_OFF_TITLES, CostForm
from svmstudio.core.formulations.nu import NU
from svmstudio.core.formulations.registry import FORMULATIONS
from svmstudio.core.kernels.registry import KERNELS, kernel_named
from svmstudio.core.kernels.typed import TypedKernel
from svmstudio.core.parameters import Parameter, Parametrised
from svmstudio.core.scaling import ScaleKind
from svmstudio.project.editing import choose_kernel, choose_scaling, type_kernel
from svmstudio.project.project import Project
from svmstudio.project.tasks import TASK_TITLES, choose_task, what_changed
from svmstudio.ui.feature_map import FeatureMapControl
from svmstudio.ui.kernel_formula import KernelFormulaControl
from svmstudio.ui.nu_gauge import NuGauge
from svmstudio.ui.session import Session
from svmstudio.ui.trade_off_menu import TradeOffMenu
from svmstudio.ui.widgets import Choice, NumberEntry, Slider, Span, label, tooltip

SCALING_TITLES: dict[ScaleKind, str] = {"none": "None", "standard": "Standard", "range": "Range −1 to 1"}


class SettingsWatcher(QObject):
    """Passes on the session's `changed`, except for the steps of a gesture that leave the settings as they are.

    Dragging a point then costs the model's controls nothing.
    """

    changed = Signal()

    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self._settings = session.project.settings
        session.changed.connect(self._pass_on)

    def _pass_on(self) -> None:
        settings = self._session.project.settings
        if settings is not self._settings or not self._session.in_gesture:
            self._settings = settings
            self.changed.emit()


class ParameterControl(QWidget):
    """A title, a typed field and a slider for one parameter: on two lines, or on one if `slim`.

    It stands for the parameter of that name in whichever kernel or formulation is chosen.
    """

    def __init__(self, session: Session, parameter: Parameter, *, slim: bool = False) -> None:
        super().__init__()
        self._session = session
        self._name = parameter.name
        self._is_short = False
        self._slid_from: Project | None = None
        self.setObjectName(parameter.name)
        self._title = label(parameter.title, tip=parameter.meaning)
        self.forms = None if slim else TradeOffMenu(session)
        self.gauge = NuGauge(session) if parameter is NU and not slim else None
        self.entry = NumberEntry(parameter.title, self._enter, parameter.meaning)
        self.slider = Slider(f"{parameter.title} slider")
        self.entry.refused.connect(session.noticed)
        self.slider.slid.connect(self._slide)
        self.slider.settled.connect(self._settle)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        grid.addWidget(self._title, 0, 0)
        grid.addWidget(self.entry, 0, 2)
        if slim:
            grid.addWidget(self.slider, 0, 1)
        else:
            grid.addWidget(self.slider, 1, 0, 1, 3)
        if self.forms:
            self.forms.setToolTip(tooltip(f"{parameter.meaning} Click to state the trade-off in another form."))
            grid.addWidget(self.forms, 0, 0)
        if self.gauge:
            grid.addWidget(self.gauge, 2, 0, 1, 3)
        grid.setColumnStretch(1, 1)
        SettingsWatcher(self, session).changed.connect(self._follow)
        session.restyled.connect(self._restyle)
        self._restyle()

    @property
    def applies(self) -> bool:
        settings = self._session.project.settings
        if settings.kernel.parameter(self._name):
            return True
        parameter = settings.formulation.parameter(self._name)
        # Under a hard margin the cost stays in sight, as ∞.
        return parameter is not None and (self._name == COST.name or settings.formulation.uses(parameter))

    def shorten_title(self, *, is_short: bool) -> None:
        """Show the title's last word alone, which is its symbol, where the slider needs the room."""
        self._is_short = is_short
        self._follow()

    def _restyle(self) -> None:
        self.entry.setFixedWidth(round(self._session.theme.text_px * 6.2))
        self._follow()

    def _follow(self) -> None:
        project = self._session.project
        settings = project.settings
        owner = settings.kernel if settings.kernel.parameter(self._name) else settings.formulation
        parameter = owner.parameter(self._name)
        if parameter is None:
            self.setEnabled(False)
            return
        title = parameter.title
        value = owner.values[self._name]
        is_infinite = False
        if self._name == COST.name and isinstance(owner, CostForm):
            is_infinite = owner.hard_margin
            title = TRADE_OFF_TITLES["cost" if is_infinite else owner.trade_off]
            value = owner.stated_value
        self._title.setText(title.split()[-1] if self._is_short else title)
        for widget in (self._title, self.entry):
            widget.setToolTip(tooltip(parameter.meaning))
        if self.forms:
            has_forms = parameter in (*settings.formulation.parameters[:1], NU) and len(forms_of(project)) > 1
            self.forms.setText(f"{title} ▾")
            self.forms.setVisible(has_forms)
            self._title.setVisible(not has_forms)
        self.setEnabled(self.applies)
        self.entry.setEnabled(not is_infinite)
        self.slider.setEnabled(not is_infinite)
        self.entry.show_value(math.inf if is_infinite else value)
        self.slider.show_value(value, _span(parameter, value, project))

    def _with_value(self, value: float) -> Project:
        project = self._session.project
        formulation = project.settings.formulation
        if project.settings.kernel.parameter(self._name):
            return project.with_kernel(**{self._name: value})
        if self._name == COST.name and isinstance(formulation, CostForm):
            return project.with_settings(formulation=formulation.with_stated_value(value))
        return project.with_formulation(**{self._name: value})

    def _enter(self, value: float) -> None:
        self._session.commit(self._with_value(value), f"Set {self._title.text()}")

    def _slide(self, value: float) -> None:
        # A key may choose another kernel while the slider is held.
        if self.applies:
            self._session.preview(self._with_value(value))
            self._slid_from = self._session.committed

    def _settle(self) -> None:
        session = self._session
        # An undo, or another control's commit, may have ended this gesture already.
        if session.in_gesture and self._slid_from and self._slid_from.settings is session.committed.settings:
            session.commit(session.project, f"Change {self._title.text()}")
        self._slid_from = None
        self._follow()


def _span(parameter: Parameter, value: float, project: Project) -> Span:
    """Return the parameter's usual range. A logarithmic one moves to surround a value that lies outside it."""
    usual = parameter.slider
    unit = _nearest_power_of_ten(project.data.target_spread) if usual.in_target_units else 1
    span = Span(usual.low * unit, usual.high * unit, usual.step * unit if usual.step else None)
    if span.step or span.low <= value <= span.high or not 1e-290 < value < 1e290:
        return span
    centre = _nearest_power_of_ten(value)
    return Span(max(centre / 1000, parameter.lowest), min(centre * 1000, parameter.highest))


def _nearest_power_of_ten(value: float) -> float:
    return 10.0 ** round(math.log10(value))


class HardMarginControl(QCheckBox):
    def __init__(self, session: Session) -> None:
        super().__init__("Hard margin (C = ∞)")
        self._session = session
        self.setObjectName("hard_margin")
        self.setToolTip(tooltip("Allow no slack at all. There is then a solution only if the points can be separated."))
        self.toggled.connect(self._set)
        SettingsWatcher(self, session).changed.connect(self._follow)
        self._follow()

    @property
    def applies(self) -> bool:
        return self._session.project.settings.formulation.has_trade_off

    def _set(self, hard: bool) -> None:
        text = "Hard margin" if hard else "Soft margin"
        self._session.edit(text, lambda project: project.with_formulation(hard_margin=hard))

    def _follow(self) -> None:
        with QSignalBlocker(self):
            self.setChecked(self._session.project.settings.cost_form.hard_margin)


@dataclass(frozen=True)
class ListedSetting:
    """A setting that is chosen by name from a list."""

    title: str
    tip: str
    titles: Callable[[Project], Iterable[tuple[Any, str]]]
    """The name and the title of each option."""
    read: Callable[[Project], str]
    write: Callable[[Project, Any], Project]


def _choose_kernel(project: Project, name: str) -> Project:
    """A kernel of your own starts as the present one, written out for editing."""
    if name != TypedKernel.name:
        return choose_kernel(project, kernel_named(name))
    return type_kernel(project, written(project.settings.kernel.expression, as_typed_style()))


LISTED_SETTINGS = {
    "task": ListedSetting(
        "Task",
        "Classification predicts a class, regression a number, and novelty detection whether a point is an outlier.",
        lambda _: TASK_TITLES.items(),
        lambda project: project.data.task,
        choose_task,
    ),
    "multiclass": ListedSetting(
        "Method",
        "One-vs-one fits a machine to each pair of classes, and they vote. One-vs-rest fits one to each class against "
        "all the others, and the largest f wins.",
        lambda project: RULE_TITLES.items() if project.data.is_multiclass else (),
        lambda project: project.settings.multiclass,
        lambda project, rule: project.with_settings(multiclass=rule),
    ),
    "kernel": ListedSetting(
        "Kernel",
        "K(x, x′) is the inner product of two points in a feature space. It decides the boundary's possible shapes.",
        lambda _: [*((kernel.name, kernel.title) for kernel in KERNELS.values()), (TypedKernel.name, "Your own")],
        lambda project: project.settings.kernel.name,
        _choose_kernel,
    ),
    "scaling": ListedSetting(
        "Scaling",
        "Put the features on one scale before fitting. The axes stay in the data's own units.",
        lambda _: SCALING_TITLES.items(),
        lambda project: project.settings.scaling.kind,
        choose_scaling,
    ),
}


class ChoiceControl(QWidget):
    """A title and a list for one of the LISTED_SETTINGS."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session = session
        self._name = name
        self._setting = LISTED_SETTINGS[name]
        self.setObjectName(name)
        self.choice = Choice[str](self._setting.title, [], self._choose, self._setting.tip)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(label(self._setting.title, tip=self._setting.tip), 2)
        row.addWidget(self.choice, 5)
        SettingsWatcher(self, session).changed.connect(self._follow)
        self._follow()

    @property
    def applies(self) -> bool:
        return len(list(self._setting.titles(self._session.project))) > 1

    def _choose(self, option: str) -> None:
        before = self._session.project.data
        self._session.edit(f"Change {self._name}", lambda project: self._setting.write(project, option))
        if notice := what_changed(before, self._session.project.data):
            self._session.noticed.emit(notice)
        # The list goes back to the present option if the change was refused.
        self._follow()

    def _follow(self) -> None:
        self.choice.set_options(self._setting.titles(self._session.project))
        self.choice.show_value(self._setting.read(self._session.project))


ModelControl = ParameterControl | HardMarginControl | ChoiceControl | KernelFormulaControl | FeatureMapControl


def control_names() -> list[str]:
    """Return the names of all the model's controls, in the order in which they are shown."""
    names = [
        "task",
        "multiclass",
        "kernel",
        "formula",
        "feature_map",
        *_parameter_names(KERNELS.values()),
        *_parameter_names(FORMULATIONS.values()),
    ]
    names.insert(names.index(COST.name) + 1, "hard_margin")
    return list(dict.fromkeys([*names, "scaling"]))


def make_control(session: Session, name: str, *, slim: bool = False) -> ModelControl:
    """Return the control of this name. Its owner shows it only while its `applies` is true."""
    if name in LISTED_SETTINGS:
        return ChoiceControl(session, name)
    if name == "formula":
        return KernelFormulaControl(session, slim=slim)
    if name == "feature_map":
        return FeatureMapControl(session, slim=slim)
    if name == "hard_margin":
        return HardMarginControl(session)
    kinds: list[type[Parametrised]] = [*KERNELS.values(), *FORMULATIONS.values()]
    parameter = next(each for kind in kinds for each in kind.parameters if each.name == name)
    return ParameterControl(session, parameter, slim=slim)


def _parameter_names(kinds: Iterable[type[Parametrised]]) -> list[str]:
    """Return each parameter's name once. A new one goes before the known one that follows it in its own class."""
    names: list[str] = []
    for kind in kinds:
        place = len(names)
        for parameter in reversed(kind.parameters):
            if parameter.name not in names:
                names.insert(place, parameter.name)
            place = names.index(parameter.name)
    return names
