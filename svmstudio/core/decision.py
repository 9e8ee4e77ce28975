"""The fitted function f(x) = β₀ + Σ aᵢ K(x, xᵢ), evaluated in the data's own units."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Mask, Matrix, Vector, chunks
from svmstudio.core.feature_maps import mapped_features
from svmstudio.core.features import Features
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.grid import GridPairs
from svmstudio.core.settings import Settings

# Among more machines than this, so few share a support vector that the coefficients are quicker as a sparse matrix.
MOST_DENSE_MACHINES = 500
# So they are among more than this many, for enough points to be worth importing SciPy.
MOST_DENSE_MACHINES_FOR_MANY_POINTS = 100
MANY_POINTS = 1000


@dataclass(frozen=True, eq=False)
class Plane:
    """f(z) = height + ⟨z − origin, weights⟩. An origin amid the data keeps f accurate where the data is far from 0."""

    origin: Vector
    weights: Vector
    height: float

    def __call__(self, points: Features) -> Vector:
        if features.is_sparse(points):
            return np.asarray(points @ self.weights + (self.height - self.origin @ self.weights))
        centred = features.dense(points) - self.origin if self.origin.any() else points
        f: Vector = centred @ self.weights + self.height
        return f

    def on_grid(self, across: Vector, up: Vector, axes: tuple[int, int], through: Vector) -> Matrix:
        fixed = np.delete(np.arange(len(through)), axes)
        level = self.height + (through[fixed] - self.origin[fixed]) @ self.weights[fixed]
        by_row: Vector = (up - self.origin[axes[1]]) * self.weights[axes[1]] + level
        by_column: Vector = (across - self.origin[axes[0]]) * self.weights[axes[0]]
        return by_row[:, None] + by_column


@dataclass(frozen=True, eq=False)
class DecisionFunction:
    settings: Settings
    rows: Indices
    """The support vectors' rows in the dataset."""
    support: Features
    """The support vectors in the fitted space: scaled, then mapped."""
    coefficients: Vector
    """a = μ·y, or μ − μ* in regression."""
    intercept: float
    plane: Plane | None = None
    """f itself, where it is linear in the fitted space: for the linear kernel, and for any kernel if β = 0."""
    zero_below: float = 0.0
    """An f of at most this size is 0."""
    feature_count: int = 0
    """How many features the data had, before any map."""

    @cached_property
    def as_plane(self) -> Plane | None:
        """f as a plane in the fitted space, for any kernel of degree 1. Other kernels give None, even if β = 0."""
        kernel = self.settings.kernel
        if not kernel.has_degree_one:
            return None
        if self.plane:
            return self.plane
        offset, slope = map(float, kernel.polynomial_weights() or ())
        weights = slope * np.asarray(self.support.T @ self.coefficients)
        return Plane(np.zeros(len(weights)), weights, self.intercept + offset * float(self.coefficients.sum()))

    def terms(self, point: Vector) -> Vector:
        """Return each support vector's term aᵢK(x, xᵢ) at one point."""
        with np.errstate(all="ignore"):
            fitted = features.stored_like(self.settings.fitted_space(point[None]), self.support)
            kernel_column: Vector = self.settings.kernel.matrix(self.support, fitted)[:, 0]
            return kernel_column * self.coefficients

    def restricted_to(self, chosen: Mask) -> "DecisionFunction":
        """Return the sum of only these support vectors' terms, with no intercept. The mask is over `rows`."""
        support = features.take_rows(self.support, chosen)
        return DecisionFunction(self.settings, self.rows[chosen], support, self.coefficients[chosen], 0.0)

    def minus(self, other: "DecisionFunction") -> "DecisionFunction | None":
        """Return f − the other's f, without the terms that they share. None unless both are sums of dense terms."""
        ours = self.support
        theirs = other.support
        if not (isinstance(ours, np.ndarray) and isinstance(theirs, np.ndarray)) or self.plane or other.plane:
            return None
        if self.settings != other.settings:
            return None
        _, here, there = np.intersect1d(self.rows, other.rows, return_indices=True)
        is_same_point = (ours[here] == theirs[there]).all(axis=1)
        here = here[is_same_point]
        there = there[is_same_point]
        coefficients = np.concatenate([self.coefficients, -other.coefficients])
        coefficients[here] -= other.coefficients[there]
        coefficients[len(self.rows) + there] = 0
        kept = coefficients != 0
        rows = np.concatenate([self.rows, other.rows])[kept]
        support = np.vstack([ours, theirs])[kept]
        return DecisionFunction(self.settings, rows, support, coefficients[kept], self.intercept - other.intercept)

    def __call__(self, x: Features) -> Vector:
        f = self._values(x)
        return np.where(np.abs(f) <= self.zero_below, 0.0, f) if self.zero_below else f

    def _values(self, x: Features) -> Vector:
        if features.is_sparse(x) and x.shape[0] and self.settings.scaling.is_centred:
            # Centring makes sparse rows dense, so it takes a few at a time.
            parts = (features.dense(features.take_rows(x, part)) for part in chunks(*x.shape))
            return np.concatenate([self._values(part) for part in parts])
        with np.errstate(all="ignore"):
            return self.of_fitted(self.settings.fitted_space(x))

    def of_fitted(self, points: Features) -> Vector:
        """Return f at points of the fitted space."""
        if self.plane:
            return self.plane(points)
        return kernel_sums(self.settings.kernel, points, self.support, self.coefficients) + self.intercept

    def on_grid(self, across: Vector, up: Vector, axes: tuple[int, int], through: Vector) -> Matrix:
        """Return f with shape (up, across), as two features vary and the others stay as in `through`."""
        if self.settings.feature_map != "none":
            columns = np.arange(len(through))
            if len(through) > features.MOST_DENSE_COLUMNS:
                columns = np.union1d(axes, mapped_features(self.settings.feature_map, len(through)))
            x = np.where(columns == axes[0], across[:, None], through[columns])
            rows = (features.in_places(np.where(columns == axes[1], height, x), columns, len(through)) for height in up)
            return np.array([self(row) for row in rows])
        with np.errstate(all="ignore"):
            scaling = self.settings.scaling
            if scaling.kind != "none":
                across = (across - scaling.centre[axes[0]]) / scaling.spread[axes[0]]
                up = (up - scaling.centre[axes[1]]) / scaling.spread[axes[1]]
                through = scaling.apply(through[None])[0]
            if self.plane:
                return self.plane.on_grid(across, up, axes, through)
            f = np.full((len(up), len(across)), self.intercept)
            for part in chunks(len(self.rows), (len(across) + len(up)) // 4):
                pairs = GridPairs(across, up, axes, through, features.take_rows(self.support, part))
                f += self.settings.kernel.on_grid(pairs, self.coefficients[part])
            return f


class JointFunction:
    """The f of one or more machines, a column each. A support vector that they share is evaluated once."""

    def __init__(self, functions: list[DecisionFunction], rows: list[Indices], zero_below: Vector) -> None:
        """For each machine, `rows` are its support vectors' rows in the whole data, and f is 0 up to `zero_below`."""
        self._functions = functions
        self.zero_below = zero_below
        self.intercepts = np.array([each.intercept for each in functions])
        self.rows, self._first, self._places = np.unique(np.concatenate(rows), return_index=True, return_inverse=True)

    def __call__(self, x: Features) -> Matrix:
        settings = self._functions[0].settings
        planes = [function.plane for function in self._functions if function.plane]
        are_planes = len(planes) == len(self._functions)
        if len(self._functions) == 1 or (are_planes and features.is_sparse(x)):
            return self._with_exact_zeros(np.column_stack([function(x) for function in self._functions]))
        with np.errstate(all="ignore"):
            if are_planes:
                return self._with_exact_zeros(_on_planes(planes, features.dense(settings.fitted_space(x))))
            is_large = x.shape[0] > MANY_POINTS and len(self._functions) > MOST_DENSE_MACHINES_FOR_MANY_POINTS
            coefficients = self._sparse_coefficients if is_large else self.coefficients
            f = kernel_sums(settings.kernel, settings.fitted_space(x), self.support, coefficients)
        return self._from_sums(f)

    def of_kernel_values(self, k: Matrix) -> Matrix:
        """Return f from K between new points and all the rows of the data."""
        f = np.empty((len(k), len(self._functions)))
        # For one machine, to multiply whole rows by mostly zeros is quicker than to pick out the support vectors.
        reads_whole_rows = len(self._functions) == 1 and k.dtype == np.float64
        with np.errstate(all="ignore"):
            if reads_whole_rows:
                f[:, 0] = k @ np.bincount(self.rows, self.coefficients[:, 0], k.shape[1])
            else:
                for part in chunks(len(k), len(self.rows)):
                    f[part] = k[part].take(self.rows, axis=1) @ self.coefficients
        return self._from_sums(f)

    def terms(self) -> tuple[Indices, Indices, Vector]:
        """Return the row of the data, the machine and the coefficient of every term in the machines' sums."""
        machines = np.repeat(np.arange(len(self._functions)), [len(each.rows) for each in self._functions])
        return self.rows[self._places], machines, np.concatenate([each.coefficients for each in self._functions])

    def as_sums(self) -> tuple[Matrix, Vector]:
        """Return dense coefficients and the intercepts, for other programs. A constant f gets no terms to cancel."""
        coefficients = features.dense(self.coefficients).copy()
        intercepts = self.intercepts.copy()
        for column, function in enumerate(self._functions):
            if function.plane and not function.plane.weights.any():
                coefficients[:, column] = 0
                intercepts[column] = function.plane.height
        return coefficients, intercepts

    def _from_sums(self, f: Matrix) -> Matrix:
        """Turn the sums over the support vectors into f, in place."""
        f += self.intercepts
        for column, function in enumerate(self._functions):
            if function.plane and not function.plane.weights.any():
                f[:, column] = function.plane.height
        return self._with_exact_zeros(f)

    def _with_exact_zeros(self, f: Matrix) -> Matrix:
        f[np.abs(f) <= self.zero_below] = 0
        return f

    @cached_property
    def support(self) -> Features:
        return features.take_rows(features.stacked([each.support for each in self._functions]), self._first)

    @cached_property
    def coefficients(self) -> Any:
        """A row for each support vector, and a column for each machine."""
        if len(self._functions) > MOST_DENSE_MACHINES:
            return self._sparse_coefficients
        _, columns, values = self.terms()
        coefficients = np.zeros((len(self.rows), len(self._functions)))
        coefficients[self._places, columns] = values
        return coefficients

    @cached_property
    def _sparse_coefficients(self) -> Any:
        from scipy.sparse import csc_array

        _, columns, values = self.terms()
        return csc_array((values, (self._places, columns)), shape=(len(self.rows), len(self._functions)))


def _on_planes(planes: list[Plane], points: Matrix) -> Matrix:
    """Return each plane's f in a column. All are measured from the first one's origin, which is amid the data."""
    origin = planes[0].origin
    weights = np.array([plane.weights for plane in planes])
    offsets = origin - np.array([plane.origin for plane in planes])
    heights = np.einsum("ij,ij->i", offsets, weights) + [plane.height for plane in planes]
    return np.asarray((points - origin) @ weights.T + heights)


def kernel_sums(kernel: Kernel, points: Features, support: Features, coefficients: Matrix) -> Matrix:
    """Return K(points, support)·coefficients, which are a vector or have a column for each machine."""
    centre = None if kernel.is_linear else kernel.centre_for(support)
    prepared = kernel.prepare(support, centre)
    sums = np.empty((points.shape[0], *coefficients.shape[1:]))
    for part in chunks(len(sums), prepared.chunk_width(len(prepared))):
        queries = features.stored_like(features.take_rows(points, part), support)
        sums[part] = kernel.prepare(queries, centre).against(prepared) @ coefficients
    return sums
