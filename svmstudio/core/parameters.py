"""The numbers that a kernel or a formulation depends on. Controls, options and checks are all made from these."""

import math
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from svmstudio.core.errors import SettingError


@dataclass(frozen=True)
class SliderRange:
    """The values that a slider offers. Any allowed value can be typed."""

    low: float
    high: float
    step: float | None = None
    """None for a logarithmic slider."""
    in_target_units: bool = False
    """Whether the ends are multiples of the power of ten that is nearest to the targets' standard deviation."""


@dataclass(frozen=True)
class Parameter:
    name: str
    """The dataclass field that holds the value. It is also the command line's option and the name in saved files."""
    symbol: str
    tex: str
    title: str
    meaning: str
    """One or two sentences, for a tooltip."""
    rule: str
    """The sentence with which a value that is not allowed is refused."""
    slider: SliderRange
    lowest: float = -math.inf
    highest: float = math.inf
    excludes_lowest: bool = False
    is_whole: bool = False
    is_remembered: bool = False
    """Whether the value is kept while a kernel without this parameter is chosen."""

    def allows(self, value: float) -> bool:
        if not (math.isfinite(value) and self.lowest <= value <= self.highest):
            return False
        return not (self.excludes_lowest and value == self.lowest) and not (self.is_whole and value != round(value))

    def checked(self, value: float) -> float:
        """Return the value, as an int where it must be whole. Raise a SettingError unless it is allowed."""
        if not self.allows(value):
            raise SettingError(self.rule)
        return round(value) if self.is_whole else float(value)


@dataclass(frozen=True)
class Parametrised:
    """The base of kernels and formulations: a frozen dataclass with a field, and its default, for each parameter."""

    name: ClassVar[str]
    """The key in the registry. It is saved in projects, so it never changes."""
    title: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]] = ()

    def __post_init__(self) -> None:
        for parameter in self.parameters:
            object.__setattr__(self, parameter.name, parameter.checked(getattr(self, parameter.name)))

    @property
    def values(self) -> dict[str, float]:
        """The value of each parameter, by name."""
        return {parameter.name: getattr(self, parameter.name) for parameter in self.parameters}

    @classmethod
    def parameter(cls, name: str) -> Parameter | None:
        """Return the parameter of this name, or None if there is no such one here."""
        return next((parameter for parameter in cls.parameters if parameter.name == name), None)

    def with_values(self, **changes: Any) -> Self:
        """Return a copy with these fields changed."""
        return replace(self, **changes)
