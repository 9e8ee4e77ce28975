"""The Gaussian radial basis function, exp(−γ‖x − x′‖²)."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import ALL, MACHINE_EPSILON, Matrix, Rows, Vector, chunks
from svmstudio.core.errors import SettingError
from svmstudio.core.expression.nodes import SQUARED_DISTANCE, Symbol, exp
from svmstudio.core.features import Features
from svmstudio.core.kernels.base import GAMMA, Spelling
from svmstudio.core.kernels.exponential import UNDERFLOW, ExponentialKernel, ExponentialRows
from svmstudio.core.kernels.gauss_transform import GaussTransform
from svmstudio.core.kernels.neighbours import NeighbourProduct
from svmstudio.core.kernels.rows import FEW_COORDINATES, FastProduct, KernelRows, centre_of

# ‖z‖² + ‖z′‖² − 2⟨z, z′⟩ loses about log₁₀(γ‖z‖²) digits. Up to this γ‖z‖² that leaves thirteen.
SAFE_SQUARED_NORM = 150.0
# Below this many entries of K, the fast transform's fixed costs outweigh what it saves.
LEAST_TRANSFORMED = 80_000
# The transform must be quicker by this factor, because rows that are cached serve again.
LEAST_TRANSFORM_GAIN = 1.3
# Among fewer points, the solver's cache holds every row of K that it needs.
LEAST_POINTS_FOR_NEIGHBOURS = 5000
# Values below e to this power, 6e-16, change no digit of a sum that holds a 1.
NEGLIGIBLE = -35.0

WIDTH = replace(
    GAMMA,
    name="sigma",
    symbol="σ",
    tex=r"\sigma",
    title="Width σ",
    meaning="The Gaussian's standard deviation: γ = 1/(2σ²).",
    rule="σ must be a positive number.",
)


def _inverse(value: float, name: str) -> float:
    if value <= 0:
        raise SettingError(f"{name} must be a positive number.")
    return 1 / value


@dataclass(frozen=True)
class RBF(ExponentialKernel):
    name = "rbf"
    title = "RBF"
    adjective = "RBF"
    distance = SQUARED_DISTANCE
    expression = exp(-Symbol(GAMMA) * SQUARED_DISTANCE)
    sklearn_name = "rbf"
    spelling_note = "Some texts write γ as 1/(2σ²), or as 1/C with a divisor C"
    spellings = (
        Spelling(
            WIDTH.title,
            WIDTH.meaning,
            lambda kernel: math.sqrt(0.5 / kernel.gamma),
            lambda value: {"gamma": _inverse(value, "σ") / value / 2},
            WIDTH,
        ),
        Spelling(
            "Divisor C",
            "Not the cost: the divisor in exp(−γ‖x − x′‖²/C), taking that γ as 1. "
            "For another γ, type C over γ, such as 1.5/2.",
            lambda kernel: 1 / kernel.gamma,
            lambda value: {"gamma": _inverse(value, "The divisor C")},
        ),
    )

    @property
    def reach(self) -> float:
        return math.sqrt(-NEGLIGIBLE / self.gamma)

    def centre_for(self, points: Features) -> Vector:
        return centre_of(points)

    def prepare(self, points: Features, centre: Vector | None) -> KernelRows:
        if features.is_sparse(points):
            return super().prepare(points, centre)
        return DenseRBFRows(self, features.dense(points), centre)

    def partial_sum(self, x: Vector, z: Vector, degree: int) -> float:
        """K is exp(−γ‖x‖²)·exp(−γ‖z‖²) times the Taylor series of exp(2γ⟨x, z⟩)."""
        term = float(np.exp(-self.gamma * np.square([x, z]).sum()))
        if not term:
            return 0.0
        total = term
        product = 2 * self.gamma * float(x @ z)
        for order in range(1, degree + 1):
            term = term * product / order
            total += term
        return total


class DenseRBFRows(ExponentialRows):
    """With z = x − centre, the coordinates (√(2γ)·z, −γ‖z‖², 1) make a block of exponents one matrix product."""

    kernel: RBF
    points: Matrix

    def __init__(self, kernel: RBF, points: Matrix, centre: Vector | None) -> None:
        super().__init__(kernel, points, centre)
        # The longer axis is the contiguous one, since NumPy is slow along a short one.
        order: Literal["C", "F"] = "F" if points.shape[1] > FEW_COORDINATES else "C"
        columns = np.empty((points.shape[1] + 2, len(points)), order=order)
        scaled = np.subtract(points.T, 0.0 if centre is None else centre[:, None], out=columns[:-2])
        scaled *= math.sqrt(2) * math.sqrt(kernel.gamma)
        columns[-2] = -0.5 * np.einsum("ij,ij->j", scaled, scaled)
        columns[-1] = 1
        self._coordinates = columns.T
        self._squared_norm = -float(columns[-2].min(initial=0))
        """The largest γ‖z‖²."""

    def against(self, other: Self, rows: Rows = ALL, columns: Rows = ALL, out: Matrix | None = None) -> Matrix:
        left = self._coordinates[rows]
        swapped = left.copy()
        swapped[:, -1] = left[:, -2]
        swapped[:, -2] = 1
        exponent: Matrix = np.matmul(swapped, other._coordinates[columns].T, out=out)
        if max(self._squared_norm, other._squared_norm) <= SAFE_SQUARED_NORM:
            return np.exp(exponent, out=exponent)
        return self._far_from_centre(exponent, -left[:, -2], self.points[rows], other.points[columns])

    def fast_product(self, missing: int, count: int) -> FastProduct | None:
        if self.points.shape[1] > 2 or missing * len(self) < LEAST_TRANSFORMED:
            return None
        if LEAST_TRANSFORM_GAIN * self._transform.cost_in_rows(count) < missing:
            return self._transform
        is_narrow = self._squared_norm > SAFE_SQUARED_NORM and len(self) >= LEAST_POINTS_FOR_NEIGHBOURS
        return self._neighbours if is_narrow and self._neighbours.cost_in_rows() < missing else None

    @property
    def is_cheap(self) -> bool:
        return self.points.shape[1] <= FEW_COORDINATES and self._squared_norm <= SAFE_SQUARED_NORM

    @property
    def error_growth(self) -> float:
        return 1 + min(self._squared_norm, SAFE_SQUARED_NORM)

    @cached_property
    def _transform(self) -> GaussTransform:
        return GaussTransform(self.points, self.kernel.gamma)

    @cached_property
    def _neighbours(self) -> NeighbourProduct:
        return NeighbourProduct(self.points, self.kernel.gamma)

    def _far_from_centre(self, exponent: Matrix, squared_norms: Vector, a: Matrix, b: Matrix) -> Matrix:
        """Finish a block in place, taking true differences for the close pairs whose product form has cancelled."""
        # The exponent is off by about γ‖z‖²·eps, which shows only in values above 1/(γ‖z‖²).
        negligible = -np.log(np.maximum(squared_norms, 1)) - 16 * MACHINE_EPSILON * a.shape[1] * squared_norms
        negligible[squared_norms <= SAFE_SQUARED_NORM] = np.inf
        i, j = np.divmod(np.flatnonzero(~(exponent < negligible[:, None])), len(b))
        for part in chunks(len(i), a.shape[1]):
            gaps = (a.take(i[part], axis=0) - b.take(j[part], axis=0)) * math.sqrt(self.kernel.gamma)
            exponent[i[part], j[part]] = -np.einsum("ij,ij->i", gaps, gaps)
        matters = exponent > UNDERFLOW
        values = np.exp(exponent[matters])
        exponent.fill(0)
        exponent[matters] = values
        return exponent
