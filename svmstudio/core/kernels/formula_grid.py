"""Σ aᵢK(x, xᵢ) on a grid, for any formula of a kernel."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Matrix, Vector, chunks
from svmstudio.core.expression.evaluation import evaluate
from svmstudio.core.expression.nodes import Coordinate, Expression, PairMeasure, Reduction
from svmstudio.core.kernels.grid import GridPairs
from svmstudio.core.kernels.pair_values import PairValues, feature_terms, is_additive


def formula_on_grid(formula: Expression, values: Mapping[str, float], pairs: GridPairs, coefficients: Vector) -> Matrix:
    """Return the sums with shape (up, across). A sum over the features is split by grid column and grid row."""

    @cache
    def parts(node: Expression) -> tuple[Matrix, Matrix, Vector] | None:
        if isinstance(node, PairMeasure):
            return pairs.parts(node)
        assert isinstance(node, Reduction)
        return pairs.parts_of_sum(partial(feature_terms, node, values)) if is_additive(node) else None

    @cache
    def support_column(feature: int) -> Vector:
        return features.dense(features.take_columns(pairs.support, (feature,)))[:, 0]

    def along_row(row: int, node: Expression) -> Any:
        if isinstance(node, Coordinate) and node.is_second:
            return support_column(node.feature)
        if isinstance(node, Coordinate):
            varying = {pairs.axes[0]: pairs.across[:, None], pairs.axes[1]: pairs.up[row]}
            return varying.get(node.feature, pairs.through[node.feature])
        if split := parts(node):
            by_column, by_row, fixed = split
            return by_column + (by_row[row] + fixed)
        return _point_by_point(node, values, pairs, row)

    shape = (len(pairs.across), len(coefficients))
    rows = (evaluate(formula, values, partial(along_row, row)) for row in range(len(pairs.up)))
    return np.array([np.broadcast_to(k, shape) @ coefficients for k in rows])


def _point_by_point(node: Expression, values: Mapping[str, float], pairs: GridPairs, row: int) -> Matrix:
    blocks = []
    for part in chunks(len(pairs.across), len(pairs.through)):
        points = np.tile(pairs.through, (part.stop - part.start, 1))
        points[:, pairs.axes[0]] = pairs.across[part]
        points[:, pairs.axes[1]] = pairs.up[row]
        blocks.append(PairValues(features.stored_like(points, pairs.support), pairs.support, values).of(node))
    return np.vstack(blocks)
