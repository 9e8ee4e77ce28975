"""A kernel that the user typed. Each formula gets a class of its own, as each built-in kernel has."""

from collections.abc import Callable
from dataclasses import dataclass, field, make_dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, ClassVar, cast
from weakref import WeakValueDictionary

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.errors import SettingError
from svmstudio.core.expression import evaluation
from svmstudio.core.expression.algebra import are_mirror_images, terms_of
from svmstudio.core.expression.nodes import (
    DOT,
    MANHATTAN_DISTANCE,
    SQUARED_DISTANCE,
    Call,
    Coordinate,
    Expression,
    Reduction,
    Symbol,
    features_needed,
    walk,
)
from svmstudio.core.expression.parsing import Vocabulary, parse_formula
from svmstudio.core.expression.polynomials import weights_of_powers
from svmstudio.core.expression.vectors import in_sums
from svmstudio.core.features import Features
from svmstudio.core.kernels import construction_rules
from svmstudio.core.kernels.base import GAMMA, OFFSET, Kernel
from svmstudio.core.kernels.equivalents import built_in_equivalent
from svmstudio.core.kernels.formula_checks import check_formula, cost_of
from svmstudio.core.kernels.formula_grid import formula_on_grid
from svmstudio.core.kernels.formula_rows import FormulaRows
from svmstudio.core.kernels.grid import GridPairs
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.polynomial import DEGREE, HIGHEST_DEGREE, Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.rows import KernelRows

PARAMETERS = (
    replace(GAMMA, meaning="The number that gamma stands for in the formula."),
    replace(DEGREE, meaning="The whole number that d stands for in the formula."),
    replace(OFFSET, meaning="The number that r stands for in the formula."),
)
# A formula that is symmetric only for some values, such as r = 1, shows its asymmetry at these.
_UNUSUAL_VALUES = {GAMMA.name: 0.3, DEGREE.name: 2, OFFSET.name: 1.7}
# Rounding is measured on at most so many points. They move by a share whose square is within rounding.
_ROUNDING_SAMPLE = 48
_TINY_STEP = 1e-8

_CLASSES: WeakValueDictionary[str, type["TypedKernel"]] = WeakValueDictionary()


@dataclass(frozen=True)
class TypedKernel(Kernel):
    """The base of the classes that `typed_kernel` makes. Each has a field for each parameter in its formula."""

    name = "typed"
    title = "Typed"
    adjective = "typed"
    computed: ClassVar[Expression]
    """The formula as it is evaluated, with norms and inner products as sums."""
    is_plainly_symmetric: ClassVar[bool]
    gamma_source: ClassVar[type[Kernel]]
    """The built-in kernel whose rule gives γ its first value."""

    def __reduce__(self) -> tuple[Callable[..., Kernel], tuple[Any, ...]]:
        return _restored, (self.formula, tuple(self.values.items()))

    @cached_property
    def equivalent(self) -> Kernel | None:
        return built_in_equivalent(self.computed, self.values)

    @cached_property
    def is_definite(self) -> bool | None:
        return True if construction_rules.proof_of(self.expression, self.values) else None

    def is_definite_on(self, points: Features) -> bool:
        if self.is_definite:
            return True
        return self._is_definite_without_negatives and bool(features.stored_values(points).min(initial=0) >= 0)

    @cached_property
    def _is_definite_without_negatives(self) -> bool:
        return construction_rules.proof_of(self.expression, self.values, non_negative=True) is not None

    @cached_property
    def is_conditionally_definite(self) -> bool:
        return bool(self.is_definite) or construction_rules.is_conditionally_definite(self.expression, self.values)

    @property
    def is_strictly_definite(self) -> bool:
        return self.equivalent is not None and self.equivalent.is_strictly_definite

    @property
    def reach(self) -> float:
        return self.equivalent.reach if self.equivalent else super().reach

    @classmethod
    def gamma_for(cls, x: Features) -> float:
        return cls.gamma_source.gamma_for(x)

    def check_values(self, points: Features, ids: Indices) -> None:
        rows = self.prepare(points, None)
        if isinstance(rows, FormulaRows):
            rows.check_values(ids)

    def rounding_error(self, points: Features) -> float:
        """A formula such as exp(a) − 1 loses digits. Over a tiny step K is straight, so any bend is rounding."""
        if self.equivalent or not points.shape[0]:
            return 0.0
        sample = features.take_rows(points, slice(None, None, points.shape[0] // _ROUNDING_SAMPLE + 1))
        moved = (sample * (1 + step) for step in (-_TINY_STEP, 0, _TINY_STEP))
        before, k, after = (self.matrix(each, each) for each in moved)
        with np.errstate(all="ignore"):
            bends = np.abs(before - 2 * k + after)
        return float(bends.max(where=np.isfinite(bends), initial=0))

    def centre_for(self, points: Features) -> Vector | None:
        return self.equivalent.centre_for(points) if self.equivalent else None

    def prepare(self, points: Features, centre: Vector | None) -> KernelRows:
        if self.equivalent:
            return self.equivalent.prepare(points, centre)
        if self._features_needed > points.shape[1]:
            raise SettingError(
                f"The kernel's formula uses x{self._features_needed}, but the data has no feature of that number."
            )
        return FormulaRows(self, points, centre)

    def on_grid(self, pairs: GridPairs, coefficients: Vector) -> Matrix:
        f = np.zeros((len(pairs.up), len(pairs.across)))
        for number, term in self._terms:
            if isinstance(term, Kernel) and not term.is_linear:
                f += number * term.on_grid(pairs, coefficients)
            else:
                formula = term.expression if isinstance(term, Kernel) else term
                f += number * formula_on_grid(formula, self.values, pairs, coefficients)
        return f

    def polynomial_weights(self, as_fraction: Callable[[float], Fraction] = Fraction) -> tuple[Fraction, ...] | None:
        weights = _weights(self, as_fraction)
        return weights if weights and 1 < len(weights) <= HIGHEST_DEGREE + 1 else None

    def partial_sum(self, x: Vector, z: Vector, degree: int) -> float | None:
        return self.equivalent.partial_sum(x, z, degree) if self.equivalent else None

    @cached_property
    def _features_needed(self) -> int:
        return features_needed(self.computed)

    @cached_property
    def _terms(self) -> list[tuple[float, Kernel | Expression]]:
        """The formula as a sum, in which each term that is a built-in kernel stands as that."""
        if self.equivalent:
            return [(1.0, self.equivalent)]
        terms = terms_of(self.computed, self.values)
        known = [(number, built_in_equivalent(term, self.values) or term) for number, term in terms]
        return known if any(isinstance(term, Kernel) for _, term in known) else [(1.0, self.computed)]


def typed_kernel(text: str) -> type[TypedKernel]:
    """Return the class of the kernel with this formula. Raise a FormulaError if it cannot be one."""
    formula = text.strip()
    kind = _CLASSES.get(formula)
    if kind is None:
        kind = _new_class(text)
        _CLASSES[formula] = kind
    return kind


def kernel_vocabulary(feature_count: int | None = None) -> Vocabulary:
    return Vocabulary(2, PARAMETERS, feature_count)


def _new_class(text: str) -> type[TypedKernel]:
    expression = parse_formula(text, kernel_vocabulary())
    computed = in_sums(expression)
    check_formula(computed, _UNUSUAL_VALUES, len(text))
    parts = set(walk(computed))
    parameters = tuple(each for each in PARAMETERS if Symbol(each) in parts)
    usual = Polynomial().values
    equivalent = built_in_equivalent(computed, usual)
    gamma_source = _gamma_source(computed)
    attributes = {
        "formula": text.strip(),
        "expression": expression,
        "computed": computed,
        "parameters": parameters,
        "is_plainly_symmetric": are_mirror_images(computed, computed),
        "is_linear": computed == DOT,
        "is_local": all(_is_local(computed, values) for values in (usual, _UNUSUAL_VALUES)),
        "grid_budget": equivalent.grid_budget if equivalent else _grid_budget(computed),
        "gamma_source": gamma_source,
        "gamma_rule": gamma_source.gamma_rule if Symbol(PARAMETERS[0]) in parts else "",
    }
    fields = [(each.name, float, field(default=usual[each.name])) for each in parameters]
    kind = make_dataclass(TypedKernel.__name__, fields, bases=(TypedKernel,), namespace=attributes, frozen=True)
    return cast(type[TypedKernel], kind)


def _gamma_source(computed: Expression) -> type[Kernel]:
    """Return the built-in kernel in which γ plays the most similar part."""
    parts = list(walk(computed))
    roots = parts.count(Call("sqrt", SQUARED_DISTANCE))
    if parts.count(SQUARED_DISTANCE) == roots and (roots or MANHATTAN_DISTANCE in parts):
        return Laplacian
    return RBF if SQUARED_DISTANCE in parts or any(isinstance(part, Call) for part in parts) else Polynomial


def _is_local(computed: Expression, values: dict[str, float]) -> bool:
    """Return whether the formula depends on distances alone, is 1 where they are 0, and falls to 0 as they grow."""
    if any(node == DOT or isinstance(node, Coordinate | Reduction) for node in walk(computed)):
        return False
    distances = np.array([0, 0.1, 1, 10, 1e30])
    with np.errstate(all="ignore"):
        k = evaluation.evaluate(computed, values, lambda _: distances) + 0 * distances
        return bool(k[0] == 1 and np.all(np.diff(k) <= 0) and 0 <= k[-1] < 1e-6)


def _grid_budget(computed: Expression) -> float:
    return Kernel.grid_budget * min(2 * cost_of(RBF.expression) / max(cost_of(computed), 1), 1)


@lru_cache(maxsize=16)
def _restored(formula: str, values: tuple[tuple[str, float], ...]) -> Kernel:
    """Return the very same kernel for each step of a drag, so that what is known of it is worked out once."""
    return typed_kernel(formula)().with_values(**dict(values))


@lru_cache(maxsize=16)
def _weights(kernel: TypedKernel, as_fraction: Callable[[float], Fraction]) -> tuple[Fraction, ...] | None:
    return weights_of_powers(kernel.computed, kernel.values, DOT, as_fraction)
