"""What a typed formula must be to serve as a kernel: affordable, with finite constants, and symmetric."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from svmstudio.core.arrays import Mask, Matrix
from svmstudio.core.errors import FormulaError
from svmstudio.core.expression.algebra import are_mirror_images
from svmstudio.core.expression.evaluation import constant_value
from svmstudio.core.expression.nodes import (
    Call,
    Coordinate,
    Expression,
    Operation,
    PairMeasure,
    Reduction,
    Symbol,
    children,
    is_constant,
    is_vector,
    walk,
    with_children,
)
from svmstudio.core.expression.printing import TEXT, written
from svmstudio.core.kernels.pair_values import PairValues
from svmstudio.core.numbers import show

# Costs are in units of one addition for each pair of points. The RBF kernel costs 9.
FUNCTION_COST = 6
# An operation on a vector counts as this many, although it is one for each feature.
VECTOR_COST = 3
MOST_COST = 400
HIGHEST_POWER = 1000
# K(x, x′) and K(x′, x) may differ by this part of their size through rounding alone.
ASYMMETRY = 1e-9


def cost_of(expression: Expression) -> int:
    """Return about how many additions one value of K takes as long as."""

    def own_cost(node: Expression) -> int:
        is_function = isinstance(node, Call) or (isinstance(node, Operation) and node.operator == "^")
        if is_constant(node) or not (children(node) or isinstance(node, PairMeasure)):
            return 0
        cost = FUNCTION_COST if is_function else 1
        return cost * VECTOR_COST if is_vector(node) or isinstance(node, Reduction) else cost

    return sum(map(own_cost, walk(expression)))


def check_formula(expression: Expression, values: Mapping[str, float], length: int) -> None:
    """Raise a FormulaError for the whole text, of this length, unless the formula can be a kernel."""
    if reason := _too_costly(expression) or _bad_constant(expression) or _asymmetry(expression, values):
        raise FormulaError(reason, 0, length)


def differs_from_transpose(k: Matrix, transposed: Matrix) -> Mask:
    """Return where K(x, x′) is not K(x′, x). A pair with no value either way is not counted."""
    size = np.abs(k).max(where=np.isfinite(k), initial=0)
    return np.asarray(np.abs(k - transposed) > ASYMMETRY * size)


def _too_costly(expression: Expression) -> str:
    cost = cost_of(expression)
    if cost <= MOST_COST:
        return ""
    return f"It is too costly: each value takes about {cost:,} operations, and the limit is {MOST_COST}."


def _is_plain_number(node: Expression) -> bool:
    return is_constant(node) and not any(isinstance(part, Symbol) for part in walk(node))


def _bad_constant(node: Expression) -> str:
    if _is_plain_number(node):
        is_finite = math.isfinite(constant_value(node, {}))
        return "" if is_finite else f"{written(node, TEXT)[:60]} is too large, or has no finite value."
    match node:
        case Operation("/", _, divisor) if _is_plain_number(divisor) and constant_value(divisor, {}) == 0:
            return "It divides by zero, so it has no finite value."
        case Operation("^", _, power) if _is_plain_number(power) and abs(constant_value(power, {})) > HIGHEST_POWER:
            return f"An exponent is too large, and too costly: the limit is {HIGHEST_POWER:,}."
    return next(filter(None, map(_bad_constant, children(node))), "")


def _asymmetry(expression: Expression, values: Mapping[str, float]) -> str:
    """Return a sentence with two small points for which K(x, z) is not K(z, x), or "" if none are found."""
    if are_mirror_images(expression, expression):
        return ""
    named = sorted({node.feature for node in walk(expression) if isinstance(node, Coordinate)})

    def renumbered(node: Expression) -> Expression:
        if isinstance(node, Coordinate):
            return replace(node, feature=named.index(node.feature))
        return with_children(node, renumbered)

    random = np.random.default_rng(0)
    shape = (12, max(len(named), 2))
    for low, high, unit in ((0, 4, 1), (-9, 10, 1), (1, 100, 100)):
        points: Matrix = random.integers(low, high, shape).astype(np.float64) / unit
        with np.errstate(all="ignore"):
            k = PairValues(points, points, values).of(renumbered(expression))
            differing = np.argwhere(differs_from_transpose(k, k.T))
        if len(differing):
            i, j = differing[0]
            x, z = (", ".join(map(show, points[row])) for row in (i, j))
            example = f": with x = ({x}) and z = ({z}), K(x, z) = {show(k[i, j])} but K(z, x) = {show(k[j, i])}"
            are_first_features = named == list(range(len(named))) and len(named) <= 4
            return f"A kernel must be symmetric, and this is not{example if are_first_features else ''}."
    return ""
