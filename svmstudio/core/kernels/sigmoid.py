"""The sigmoid kernel, tanh(γ⟨x, x′⟩ + r). It is not positive semi-definite in general."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import ALL, MACHINE_EPSILON, Matrix, Rows, Vector, chunks
from svmstudio.core.double_double import DoubleDouble
from svmstudio.core.expression.nodes import DOT, Symbol, tanh
from svmstudio.core.features import Features
from svmstudio.core.kernels.base import GAMMA, OFFSET, Kernel, Spelling
from svmstudio.core.kernels.rows import KernelRows, Measures, stored_in

# γ⟨x, x′⟩ is off by about eps times γΣ|xⱼx′ⱼ|. Up to this size of that sum, thirteen decimals are left.
SAFE_TERMS = 150.0
# Beyond this argument, tanh and the logistic function are constant to the last digit.
SATURATED = 50.0

LOGISTIC_SPELLING = "Some texts write the sigmoid as K = 1 / (1 + exp(C₂ − C₁⟨x, x′⟩))"


def logistic_constants(factor: int) -> tuple[Spelling, ...]:
    """Return the spellings C₁ = factor·γ and C₂ = −factor·r."""
    times = "" if factor == 1 else str(factor)
    return (
        Spelling("C₁", f"C₁ = {times}γ.", lambda kernel: factor * kernel.gamma, lambda c: {"gamma": c / factor}),
        Spelling("C₂", f"C₂ = −{times}r.", lambda kernel: -factor * kernel.coef0, lambda c: {"coef0": 0 - c / factor}),
    )


@dataclass(frozen=True)
class SaturatingKernel(Kernel):
    """A function of γ⟨x, x′⟩ + r that stays between −1 and 1."""

    gamma: float = 1.0
    coef0: float = 0.0

    parameters = (GAMMA, OFFSET)

    def argument(self, measures: Measures) -> Matrix:
        """Return a new array of γ⟨x, x′⟩ + r."""
        argument = self.gamma * measures(DOT)
        argument += self.coef0
        return argument

    def prepare(self, points: Features, centre: Vector | None) -> KernelRows:
        return SaturatingRows(self, points, centre)


@dataclass(frozen=True)
class Sigmoid(SaturatingKernel):
    name = "sigmoid"
    title = "Sigmoid"
    adjective = "sigmoid"
    expression = tanh(Symbol(GAMMA) * DOT + Symbol(OFFSET))
    sklearn_name = "sigmoid"
    spelling_note = f"{LOGISTIC_SPELLING}. It gives this model if C is doubled"
    spellings = logistic_constants(2)

    def of_measures(self, measures: Measures) -> Matrix:
        argument = self.argument(measures)
        return np.tanh(argument, out=argument)

    def prepare(self, points: Features, centre: Vector | None) -> KernelRows:
        return SigmoidRows(self, points, centre)


class SaturatingRows(KernelRows):
    """K is at most 1 however long the points are, so the rounding of their inner products can show in it."""

    kernel: SaturatingKernel

    def __init__(self, kernel: SaturatingKernel, points: Features, centre: Vector | None) -> None:
        super().__init__(kernel, points, centre)
        self._squared_norm = kernel.gamma * float(features.squared_norms(points).max(initial=0))
        """The largest γ‖x‖²."""

    def against(self, other: Self, rows: Rows = ALL, columns: Rows = ALL, out: Matrix | None = None) -> Matrix:
        left = features.take_rows(self.points, rows)
        right = features.take_rows(other.points, columns)
        products = features.inner_products(left, right)
        if math.sqrt(self._squared_norm) * math.sqrt(other._squared_norm) > SAFE_TERMS:
            self._recompute_cancelled(products, left, right)
        return stored_in(out, self.kernel.of_measures(lambda _: products))

    @property
    def is_cheap(self) -> bool:
        return super().is_cheap and self._squared_norm <= SAFE_TERMS

    @property
    def error_growth(self) -> float:
        return 1 + min(self._squared_norm, SAFE_TERMS)

    @cached_property
    def sizes(self) -> Vector:
        return np.ones(len(self))

    def _recompute_cancelled(self, products: Matrix, a: Features, b: Features) -> None:
        """Recompute the inner products of long, nearly orthogonal pairs in twice the precision."""
        gamma = self.kernel.gamma
        terms = features.inner_products(features.absolute(a), features.absolute(b))
        rounding = gamma * MACHINE_EPSILON * a.shape[1] * terms
        unsaturated = np.abs(gamma * products + self.kernel.coef0) < SATURATED + rounding
        i, j = (unsaturated & (gamma * terms > SAFE_TERMS)).nonzero()
        for part in chunks(len(i), a.shape[1]):
            left = features.dense(features.take_rows(a, i[part]))
            right = features.dense(features.take_rows(b, j[part]))
            products[i[part], j[part]] = (DoubleDouble(left) * right).sum(axis=1).high


class SigmoidRows(SaturatingRows):
    @cached_property
    def sizes(self) -> Vector:
        """|tanh t| is at most |t|, which is the better bound for short points."""
        argument = self.kernel.gamma * features.squared_norms(self.points) + abs(self.kernel.coef0)
        return np.sqrt(np.minimum(argument, 1))
