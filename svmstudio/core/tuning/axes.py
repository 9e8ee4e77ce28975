"""The parameters that a search can vary, their usual values, and how a value enters the settings."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import ORDINARY_SIZES, default_gamma
from svmstudio.core.errors import SettingError
from svmstudio.core.formulations.base import COST
from svmstudio.core.formulations.epsilon_svr import EPSILON
from svmstudio.core.formulations.nu import NU
from svmstudio.core.formulations.nu_svc import greatest_nu
from svmstudio.core.kernels.base import GAMMA, Spelling
from svmstudio.core.kernels.rbf import WIDTH
from svmstudio.core.parameters import Parameter
from svmstudio.core.settings import Settings

STEPS = 10
FEW_STEPS = 5
COST_DECADES = (-2, 3)
GAMMA_DECADES = (-2, 2)
NU_SHARES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9)
"""The values of ν, as shares of the greatest that the data allows."""
EPSILON_SHARES = (0.01, 0.03, 0.1, 0.3, 1.0)
"""The values of ε, as shares of the targets' standard deviation."""
# Zooming in puts this many steps between the best value and each of its neighbours.
ZOOM_STEPS = 3


@dataclass(frozen=True)
class SearchAxis:
    parameter: Parameter
    values: tuple[float, ...]
    """Distinct, and in any order."""

    @property
    def is_logarithmic(self) -> bool:
        return self.parameter.slider.step is None and min(self.values) > 0

    @property
    def rising(self) -> list[int]:
        """The places among the `values`, from the least value to the greatest."""
        return sorted(range(len(self.values)), key=self.values.__getitem__)

    @property
    def simplest_first(self) -> list[int]:
        """The places among the `values`, from the simplest model on. A larger ν, ε or σ is simpler."""
        return self.rising[::-1] if self.parameter in (NU, EPSILON, WIDTH) else self.rising

    def position_of(self, value: float) -> float:
        """Return a value's rank among the values. Between and beyond them it is in proportion to the nearest step."""
        values = np.sort(self.values)
        if len(values) == 1:
            return 0.0 if math.isclose(value, values[0]) else math.copysign(math.inf, value - values[0])
        if self.is_logarithmic:
            values = np.log(values)
            value = math.log(value) if value else -math.inf
        above = int(np.clip(np.searchsorted(values, value), 1, len(values) - 1))
        return above + float((value - values[above]) / (values[above] - values[above - 1]))

    def zoomed(self, place: int) -> Self:
        """Return finer values, from one neighbour of this place to the other. At an end, they go one step beyond it."""
        if len(self.values) == 1:
            return self
        best = self.values[place]
        values = np.sort(self.values)
        scale = np.log(values) if self.is_logarithmic else values
        extended = np.concatenate([[2 * scale[0] - scale[1]], scale, [2 * scale[-1] - scale[-2]]])
        steps = np.linspace(-1, 1, 2 * ZOOM_STEPS + 1) + self.rising.index(place) + 1
        finer = np.interp(steps, np.arange(len(extended)), extended)
        with np.errstate(over="ignore"):
            finer = np.exp(finer) if self.is_logarithmic else finer
        # Each value keeps just the digits that set it well apart from the next.
        closeness = max(abs(best), float(np.ptp(finer))) / max(float(np.diff(finer).min()), 1e-300)
        digits = min(max(math.ceil(math.log10(min(closeness, 1e12))) + 1, 3), 12)
        rounded = [round(each) if self.parameter.is_whole else float(f"{each:.{digits}g}") for each in finer.tolist()]
        rounded[ZOOM_STEPS] = best
        return replace(self, values=tuple(sorted(set(filter(self.parameter.allows, rounded)))))


def tunable_parameters(settings: Settings) -> list[Parameter]:
    """Return all that can be searched: C or ν first, then the kernel's parameters, then the formulation's others."""
    tuned = settings.formulation.tuned_parameter
    spelt = [spelling.parameter for spelling in settings.kernel.spellings if spelling.parameter]
    others = [each for each in settings.formulation.parameters if each != tuned]
    return [tuned, *settings.kernel.parameters, *spelt, *others]


def tunable_named(settings: Settings, name: str) -> Parameter:
    """Return the parameter with this name or symbol. Raise a SettingError if the model has none."""
    parameters = tunable_parameters(settings)
    for parameter in parameters:
        if name.replace("-", "_") in (parameter.name, parameter.symbol):
            return parameter
    names = ", ".join(parameter.name.replace("_", "-") for parameter in parameters)
    raise SettingError(f"This model has no parameter “{name[:40]}”. It has {names}.")


def stored_name(settings: Settings, parameter: Parameter) -> str:
    """Return the name under which the settings hold the parameter. For σ, that is γ's."""
    return GAMMA.name if _spelling(settings, parameter) else parameter.name


def is_of_kernel(settings: Settings, parameter: Parameter) -> bool:
    return stored_name(settings, parameter) in settings.kernel.values


def value_of(settings: Settings, parameter: Parameter) -> float | None:
    """Return the parameter's value. C is infinite for a hard margin, and None where only the solution tells it."""
    if spelling := _spelling(settings, parameter):
        return spelling.read(settings.kernel)
    if parameter == COST:
        return settings.formulation.stated_cost
    return (settings.kernel.values | settings.formulation.values)[parameter.name]


def with_value(settings: Settings, parameter: Parameter, value: float) -> Settings:
    """Return the settings with this value in effect."""
    if spelling := _spelling(settings, parameter):
        return settings.with_kernel_values(**spelling.write(value))
    if is_of_kernel(settings, parameter):
        return settings.with_kernel_values(**{parameter.name: value})
    if parameter == settings.formulation.tuned_parameter:
        return with_tuned(settings, value)
    return settings.with_formulation_values(**{parameter.name: value})


def with_tuned(settings: Settings, value: float) -> Settings:
    """Return the settings with this value in effect for the formulation's `tuned_parameter`."""
    return replace(settings, formulation=settings.formulation.with_tuned(value))


def without_tuned_value(settings: Settings) -> Settings:
    """Return the settings with the tuned parameter reset, and whatever else cannot change a fit at a given value."""
    plain = settings.without_cost()
    formulation = settings.formulation
    return plain if formulation.has_trade_off else replace(plain, formulation=formulation.with_tuned(1.0))


def target_decades(data: Dataset) -> int:
    """Return how far the usual costs must move to suit the data. In regression, C is in the target's units."""
    spread = data.target_spread
    return 0 if ORDINARY_SIZES[0] <= spread <= ORDINARY_SIZES[1] else round(math.log10(spread))


def nu_values(data: Dataset, settings: Settings, shares: tuple[float, ...]) -> tuple[float, ...]:
    """Return these shares of the greatest ν that every machine allows, rounded to two digits."""
    greatest = greatest_nu(data, settings.multiclass) if data.task == "classify" else 1.0
    return tuple(float(f"{share * greatest:.2g}") for share in shares)


def gammas_about(gamma: float) -> SearchAxis:
    return SearchAxis(GAMMA, tuple(gamma * factor for factor in np.logspace(*GAMMA_DECADES, STEPS).tolist()))


def usual_axis(data: Dataset, settings: Settings, parameter: Parameter, decades: int = 0) -> SearchAxis:
    """Return the values that are searched unless others are typed. Those of C and γ are moved by so many decades."""
    if parameter == COST:
        values = np.logspace(COST_DECADES[0] + decades, COST_DECADES[1] + decades, STEPS).tolist()
    elif stored_name(settings, parameter) == GAMMA.name:
        values = gammas_about(default_gamma(type(settings.kernel), settings.scaling, data) * 10.0**decades).values
        if spelling := _spelling(settings, parameter):
            values = [spelling.read(settings.kernel.with_gamma(gamma)) for gamma in reversed(values)]
    elif parameter == NU:
        values = nu_values(data, settings, NU_SHARES)
    elif parameter == EPSILON:
        values = [float(f"{share * data.target_spread:.2g}") for share in EPSILON_SHARES]
    else:
        slider = parameter.slider
        high = min(slider.high, slider.low + FEW_STEPS - 1) if parameter.is_whole else slider.high
        values = (np.linspace if slider.step else np.geomspace)(slider.low, high, FEW_STEPS).tolist()
    return SearchAxis(parameter, tuple(dict.fromkeys(map(parameter.checked, filter(parameter.allows, values)))))


def _spelling(settings: Settings, parameter: Parameter) -> Spelling | None:
    return next((each for each in settings.kernel.spellings if each.parameter == parameter), None)
