"""The coordinates in which a model is linear, where they can be written down: the points there, and the hyperplane."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement

import numpy as np

from svmstudio.analysis.projection import feature_title
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.analysis.viewport import window_around
from svmstudio.core import features
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.expression.nodes import Expression, Number, is_constant, sqrt
from svmstudio.core.expression.printing import TEXT, written
from svmstudio.core.feature_maps import Monomial, evaluated, map_expressions
from svmstudio.core.scaling import Scaling
from svmstudio.project.view import Extent

# A polynomial kernel's weights must lie within this factor of 1 for its map to be drawn.
WEIGHT_RANGE = 1e100
CURVE_NODES = 400
GRID_LINES = 11


@dataclass(frozen=True, eq=False)
class MappedSpace:
    """A constant coordinate is left out: it moves every point alike, so its term is part of the intercept."""

    coordinates: tuple[Expression, ...]
    names: tuple[str, ...]
    scaling: Scaling
    """What is done to the features before the coordinates are worked out."""
    points: Matrix
    weights: Vector | None
    """f = intercept + points·weights. None without a solution."""
    intercept: float
    remark: str
    """Sentences on how the coordinates differ from the map as it is written."""

    def image_of(self, window: Extent, feature_count: int) -> Matrix:
        """Return what the map makes of a stretch of the number line, or of a grid on the plane, as curves."""
        if feature_count > 2:
            return np.empty((0, len(self.coordinates)))
        if feature_count == 1:
            places = np.linspace(window[0], window[1], CURVE_NODES)[:, None]
        else:
            along = np.append(np.linspace(0, 1, CURVE_NODES // 8), np.nan)
            lines = np.stack(np.meshgrid(along, np.linspace(0, 1, GRID_LINES)), axis=-1).reshape(-1, 2)
            low, high = np.reshape(window, (2, 2)).T
            places = low + np.vstack([lines, lines[:, ::-1]]) * (high - low)
        image = evaluated(self.coordinates, self.scaling.apply(places))
        image[~np.isfinite(np.hstack([image, places])).all(axis=1)] = np.nan
        return _broken_at_poles(image)


def _broken_at_poles(curves: Matrix) -> Matrix:
    """Return the curves with a break at each step that is long, and runs against the steps on both sides of it."""
    steps = np.diff(curves, axis=0)
    before, step, after = (steps[start : len(steps) - 2 + start] for start in range(3))
    jumps = (step * before < 0) & (step * after < 0) & (np.abs(step) > np.maximum(np.abs(before), np.abs(after)))
    return np.insert(curves, np.flatnonzero(jumps.any(axis=1)) + 2, np.nan, axis=0)


def _whole_map(problem: ShownProblem) -> tuple[Expression, ...]:
    """Return every coordinate of h: of an explicit map, or of a kernel that has only a few. Otherwise none."""
    settings = problem.settings
    p = problem.data.p
    if settings.feature_map != "none" or (settings.kernel.is_linear and p <= 3):
        return map_expressions(settings.feature_map, p)
    weights = settings.kernel.polynomial_weights() or ()
    degrees = [degree for degree, weight in enumerate(weights) if weight]
    count = sum(math.comb(p + degree - 1, degree) for degree in degrees if degree)
    if count > 3 or not all(1 / WEIGHT_RANGE < weights[degree] < WEIGHT_RANGE for degree in degrees):
        return ()
    coordinates = []
    for degree in degrees:
        # Pure powers come first, so that they lie on the floor.
        for factors in sorted(combinations_with_replacement(range(p), degree), key=lambda each: len(set(each))):
            ways = math.factorial(degree) // math.prod(map(math.factorial, Counter(factors).values()))
            coordinates.append(_root(float(weights[degree] * ways)) * Monomial(1, factors).expression)
    return tuple(coordinates)


def _root(square: float) -> Expression:
    is_surd = square.is_integer() and not math.sqrt(square).is_integer()
    return sqrt(Number(square)) if is_surd else Number(math.sqrt(square))


def mapped_dimension(problem: ShownProblem) -> int:
    """Return how many coordinates of h vary, with one more for a regression's target. 0 if h is not written down."""
    count = sum(not is_constant(each) for each in _whole_map(problem))
    return count + (problem.data.task == "regress") if count else 0


def mapped_space(problem: ShownProblem) -> MappedSpace:
    """Return the space of a problem that has a `mapped_dimension`. Raise a SettingError if a point has no place."""
    data = problem.data
    settings = problem.settings
    whole = _whole_map(problem)
    varies = np.array([not is_constant(each) for each in whole])
    scaling = Scaling() if settings.is_plain_linear else settings.scaling
    is_explicit = settings.feature_map != "none"
    points = features.dense(
        settings.fitted_points(data.x, data.ids) if is_explicit else evaluated(whole, scaling.apply(data.x))
    )
    weights = None
    intercept = 0.0
    if solution := problem.solution:
        function = solution.function
        weights = function.coefficients @ points[function.rows] if solution.weights is None else solution.weights
        intercept = solution.intercept + float(points[0, ~varies] @ weights[~varies])
        weights = weights[varies]
    coordinates = tuple(each for each in whole if not is_constant(each))
    is_scaled = scaling.kind != "none"
    style = replace(
        TEXT,
        coordinate=lambda j: TEXT.coordinate(j).replace("x", "z") if is_scaled else feature_title(data.shown_names[j]),
        call=lambda name, inner: f"√{inner}" if name == "sqrt" and inner.isalnum() else TEXT.call(name, inner),
        times="·",
    )
    names = tuple(written(each, style) for each in coordinates)
    remarks = {
        "A constant coordinate is left out, as it moves every point alike.": not varies.all(),
        "z is x after scaling.": is_scaled,
    }
    remark = " ".join(sentence for sentence, holds in remarks.items() if holds)
    return MappedSpace(coordinates, names, scaling, points[:, varies], weights, intercept, remark)


def feature_window(problem: ShownProblem, window: Extent | None, axes: tuple[int, int] | None) -> Extent:
    """Return the range of the first two features over which the map is drawn: the canvas's, or else the points'."""
    if window:
        return (window[2], window[3], window[0], window[1]) if axes == (1, 0) and problem.data.p == 2 else window
    return window_around(problem.data.columns((0, min(1, problem.data.p - 1))))
