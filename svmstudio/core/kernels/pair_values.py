"""Any formula in two points, for every pair of rows from two sets. Sparse rows stay sparse."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import CHUNK_ENTRIES, Indices, Matrix, Vector, chunks
from svmstudio.core.expression.algebra import points_in
from svmstudio.core.expression.evaluation import evaluate
from svmstudio.core.expression.nodes import Coordinate, Expression, PairMeasure, Reduction, WholePoint, walk
from svmstudio.core.features import Features
from svmstudio.core.kernels.rows import MEASURES
from svmstudio.core.sparse_products import sums_over_shared_features

_COMBINE: dict[str, np.ufunc] = {"sum": np.add, "min": np.minimum, "max": np.maximum}


def is_additive(node: Expression) -> bool:
    """Return whether this is a sum in which each feature's term depends on that feature alone."""
    if not (isinstance(node, Reduction) and node.kind == "sum"):
        return False
    return not any(isinstance(part, Coordinate | PairMeasure | Reduction) for part in walk(node.inner))


def feature_terms(total: Reduction, values: Mapping[str, float], x: Any, z: Any) -> Matrix:
    """Return the terms of a sum that `is_additive`, for these values of a feature in the two points."""
    terms = evaluate(total.inner, values, lambda point: z if point.is_second else x)
    return np.broadcast_to(terms, np.broadcast_shapes(np.shape(x), np.shape(z)))


class PairValues:
    """The formulas have been through `in_sums`. A part that needs only one of the points is worked out once a row."""

    def __init__(self, left: Features, right: Features, values: Mapping[str, float]) -> None:
        """The two sets are both dense or both sparse."""
        self._sides = (left, right)
        self._values = values
        self._known: dict[Expression, Matrix] = {}

    def of(self, expression: Expression) -> Matrix:
        """Return a new array with a row for each row of `left`, and a column for each row of `right`."""
        left, right = self._sides
        found = np.empty((left.shape[0], right.shape[0]))
        if found.size:
            found[:] = evaluate(expression, self._values, self.variable)
        return found

    def variable(self, node: Expression) -> Matrix:
        """Return the values of a measure, a coordinate or a reduction, in a shape that broadcasts."""
        if node not in self._known:
            self._known[node] = self._computed(node)
        return self._known[node]

    def _computed(self, node: Expression) -> Matrix:
        if isinstance(node, PairMeasure):
            return MEASURES[node](*self._sides)
        if isinstance(node, Coordinate):
            column = features.dense(self._sides[node.is_second][:, node.feature : node.feature + 1])
            return column.T if node.is_second else column
        assert isinstance(node, Reduction)
        used = points_in(node)
        left, right = (side if is_second in used else side[:1] for is_second, side in enumerate(self._sides))
        if isinstance(left, np.ndarray) and isinstance(right, np.ndarray):
            return self._dense_reduction(node, left, right)
        if is_additive(node) and self._needs_both_values(node):
            return sums_over_shared_features(left, right, partial(feature_terms, node, self._values))
        return self._sparse_reduction(node, left, right)

    def _terms(self, node: Reduction, x: Any, z: Any, picked: Callable[[Matrix], Any] = np.asarray) -> Any:
        """Return the vector that is reduced. `picked` lines up the values of each pair with these entries."""

        def variable(part: Expression) -> Any:
            if isinstance(part, WholePoint):
                return z if part.is_second else x
            return picked(self.variable(part))

        return evaluate(node.inner, self._values, variable)

    def _dense_reduction(self, node: Reduction, left: Matrix, right: Matrix) -> Matrix:
        combine = _COMBINE[node.kind]
        step = max(CHUNK_ENTRIES // (len(left) * len(right)), 1)
        found: Any = None
        for start in range(0, left.shape[1], step):
            x, z = (np.ascontiguousarray(side[:, start : start + step].T) for side in (left, right))
            part = combine.reduce(self._terms(node, x[:, :, None], z[:, None, :]), axis=0)
            found = part if found is None else combine(found, part)
        return np.asarray(found)

    def _needs_both_values(self, node: Reduction) -> bool:
        """Return whether a feature's term is 0 wherever either point has a 0, as in Σ min(x, x′) for counts."""
        x, z = (np.append(features.stored_values(side), 0) for side in self._sides)
        return not (feature_terms(node, self._values, x, 0.0).any() or feature_terms(node, self._values, 0.0, z).any())

    def _sparse_reduction(self, node: Reduction, left: Any, right: Any) -> Matrix:
        """Take each pair's features that are stored in either row one by one, and all its other features at once."""
        shape = (left.shape[0], right.shape[0])
        found = np.empty(shape[0] * shape[1])

        def of_pairs(pairs: Indices, values: Matrix) -> Vector:
            return np.asarray(np.broadcast_to(values, shape)[np.divmod(pairs, shape[1])])

        for part in chunks(len(found), features.values_per_row(left) + features.values_per_row(right)):
            pairs = np.arange(part.start, part.stop)
            # The two rows of a pair are the real and the imaginary part of one row.
            both = left[pairs // shape[1]] + 1j * right[pairs % shape[1]]
            counts = np.diff(both.indptr)
            zeros = left.shape[1] - counts
            stored = self._terms(node, both.data.real, both.data.imag, partial(of_pairs, pairs.repeat(counts)))
            at_zero = self._terms(node, np.zeros(len(pairs)), np.zeros(len(pairs)), partial(of_pairs, pairs))
            if node.kind == "sum":
                reduced = np.where(zeros > 0, zeros * at_zero, 0)
            else:
                reduced = np.where(zeros > 0, at_zero, np.inf if node.kind == "min" else -np.inf)
            reduced = reduced.astype(np.float64)
            _COMBINE[node.kind].at(reduced, np.arange(len(pairs)).repeat(counts), stored)
            found[part] = reduced
        return found.reshape(shape)
