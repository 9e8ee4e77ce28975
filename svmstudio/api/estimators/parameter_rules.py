"""The values that each parameter of the estimators may take."""

import math
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

PROBABILITY_NOT_SET = "deprecated"
"""The default of `probability` in scikit-learn. It means the same as False."""


class ParameterError(ValueError, TypeError):
    """A parameter has a wrong type or value. It is both kinds of error, as it is in scikit-learn."""


class Allowed(NamedTuple):
    description: str
    holds: Callable[[Any], bool]


def _number(description: str, holds: Callable[[Any], bool], kind: type = Real) -> Allowed:
    return Allowed(description, lambda value: isinstance(value, kind) and holds(value))


def _is_one_of(value: object, *words: str) -> bool:
    return isinstance(value, str) and value in words


_FLAG = Allowed("True or False", lambda value: isinstance(value, bool | np.bool_))
_POSITIVE = _number("a positive number", lambda value: 0 < value < math.inf)
_NOT_NEGATIVE = _number("a number, 0 or greater", lambda value: 0 <= value < math.inf)
_COUNT = _number("a whole number, 0 or greater", lambda value: value >= 0, Integral)

_RULES = {
    "C": _number("a positive number, or inf for a hard margin", lambda value: value > 0),
    "nu": _number("a number above 0 and at most 1", lambda value: 0 < value <= 1),
    "epsilon": _NOT_NEGATIVE,
    "slack_exponent": _number("a number, 1 or greater", lambda value: 1 <= value < math.inf),
    "kernel": Allowed("a name, a formula or a function", lambda value: isinstance(value, str) or callable(value)),
    "degree": _COUNT,
    "gamma": Allowed(
        f"'scale', 'auto' or {_NOT_NEGATIVE.description}",
        lambda value: _is_one_of(value, "scale", "auto") or _NOT_NEGATIVE.holds(value),
    ),
    "coef0": _number("a finite number", math.isfinite),
    "shrinking": _FLAG,
    "probability": Allowed(
        _FLAG.description, lambda value: _FLAG.holds(value) or _is_one_of(value, PROBABILITY_NOT_SET)
    ),
    "tol": _POSITIVE,
    "cache_size": _POSITIVE,
    "class_weight": Allowed(
        "a dict, 'balanced' or None",
        lambda value: value is None or isinstance(value, dict) or _is_one_of(value, "balanced"),
    ),
    "verbose": Allowed("True, False or a whole number", lambda value: _FLAG.holds(value) or _COUNT.holds(value)),
    "max_iter": _number("a whole number, or -1 for no limit", lambda value: value >= -1, Integral),
    "decision_function_shape": Allowed("'ovr' or 'ovo'", lambda value: _is_one_of(value, "ovr", "ovo")),
    "break_ties": _FLAG,
    "random_state": Allowed(
        f"None, a RandomState or {_COUNT.description}",
        lambda value: value is None or isinstance(value, np.random.RandomState) or _COUNT.holds(value),
    ),
    "warm_start": _FLAG,
}


def check_parameters(owner: str, attributes: Mapping[str, Any]) -> None:
    """Raise a ParameterError for the first parameter among an estimator's attributes that breaks its rule."""
    for name, rule in _RULES.items():
        if name in attributes and not rule.holds(attributes[name]):
            raise ParameterError(
                f"The {name!r} parameter of {owner} must be {rule.description}. Got {attributes[name]!r} instead."
            )
