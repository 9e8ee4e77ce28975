"""One option for each parameter that a registered kernel or formulation declares, with its check and its help."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from svmstudio.cli import argument_types
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.formulations.base import Formulation
from svmstudio.core.kernels.base import GAMMA, Kernel
from svmstudio.core.numbers import show
from svmstudio.core.parameters import Parameter

SCALE = "scale"
"""In place of a number, --gamma takes this name of scikit-learn's rule."""

ParameterOwner = type[Kernel] | type[Formulation]


@dataclass(frozen=True)
class ParameterOption:
    """The option for all the parameters of one name. Each owner may allow other values and have another default."""

    name: str
    declarations: dict[ParameterOwner, Parameter]

    @property
    def flag(self) -> str:
        return flag_of(self.name)

    @property
    def parameter(self) -> Parameter:
        """The first declaration, which gives the option its symbol and its meaning."""
        return next(iter(self.declarations.values()))

    def add_to(self, add_argument: Callable[..., argparse.Action]) -> None:
        # argparse reads % in a help text as the start of a format.
        help_text = self._help().replace("%", "%%")
        add_argument(self.flag, type=self._parse, metavar=self.parameter.symbol, help=help_text)

    def check(self, value: float) -> None:
        """Raise a SettingError unless some owner allows the value. The one that is chosen checks it again."""
        errors = []
        for parameter in self.declarations.values():
            try:
                parameter.checked(value)
            except SettingError as error:
                errors.append(error)
            else:
                return
        raise errors[0]

    def _parse(self, text: str) -> float | str:
        if self.name == GAMMA.name and text == SCALE:
            return SCALE
        value = argument_types.number(text)
        # A rule that has only a symbol, such as γ, is checked here so that argparse puts the option's name before it.
        if self.name.replace("_", " ") not in self.parameter.rule:
            with argument_types.naming_option():
                self.check(value)
        return value

    def _help(self) -> str:
        owners_by_default: dict[str, list[str]] = {}
        for owner, parameter in self.declarations.items():
            owner_name = owner.name if issubclass(owner, Kernel) else owner.title
            owners_by_default.setdefault(_default_text(owner, parameter), []).append(owner_name)
        defaults = "; ".join(f"{default} for {', '.join(owners)}" for default, owners in owners_by_default.items())
        alternative = f' "{SCALE}" is scikit-learn\'s rule.' if self.name == GAMMA.name else ""
        return f"{self.parameter.meaning}{alternative} Default: {defaults}"


def parameter_options(owners: Iterable[ParameterOwner]) -> list[ParameterOption]:
    """Return an option for each name among these classes' parameters, in the order in which they are declared."""
    declarations: dict[str, dict[ParameterOwner, Parameter]] = {}
    for owner in owners:
        for parameter in owner.parameters:
            declarations.setdefault(parameter.name, {})[owner] = parameter
    return [ParameterOption(name, declared) for name, declared in declarations.items()]


def flag_of(name: str) -> str:
    """Return the option that argparse stores under this name."""
    return "--" + name.replace("_", "-")


def _default_text(owner: ParameterOwner, parameter: Parameter) -> str:
    if issubclass(owner, Kernel):
        is_derived = parameter.name == GAMMA.name and bool(owner.gamma_rule)
        return owner.gamma_rule if is_derived else show(owner().values[parameter.name])
    # The targets of empty data count as having a standard deviation of 1.
    value = show(owner.suited_to(Dataset.empty(owner.task)).values[parameter.name])
    return f"{value} × the target's SD" if parameter.slider.in_target_units else value
