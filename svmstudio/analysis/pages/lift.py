"""The Feature space page: three coordinates, two on the floor and a height, in which the model is exactly a plane."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.analysis.pages.mapped_space import feature_window, mapped_dimension, mapped_space
from svmstudio.analysis.pages.sampling import evenly_spaced_rows
from svmstudio.analysis.projection import axis_names
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.analysis.viewport import window_around
from svmstudio.core import features
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.decision import DecisionFunction
from svmstudio.core.expression.nodes import Coordinate, Expression, Number, Operation
from svmstudio.core.feature_maps import evaluated, is_typed
from svmstudio.core.numbers import show
from svmstudio.project.view import Extent, View

# Second differences of f below this part of f are rounding, and f is then linear.
NEGLIGIBLE_CURVATURE = 1e-9
_PLANE_MEANINGS = {
    "classify": "The boundary is where the plane f = 0 cuts the surface.",
    "regress": "On the plane, the predicted value equals the actual value.",
    "novelty": "The frontier is where the plane f = 0 cuts the surface. Points below the plane are novel.",
}

Surface = Callable[[Vector, Vector], Matrix]
"""From a grid's coordinates `across` and `along` to its heights, of shape (along, across)."""


@dataclass(frozen=True, eq=False)
class Lift:
    points: Matrix
    """Each row's two floor coordinates and its height."""
    names: tuple[str, str, str]
    """Of the three axes. An axis that is not used has an empty name."""
    floor: Extent
    title: str
    explanation: str
    plane: Vector | None = None
    """(a, b, c, d), where a·across + b·along + c·height + d is f(x), or in regression y − f(x)."""
    surface: Surface | None = None
    """The height over a grid on the floor, where a place on the floor decides it."""
    unsigned_axes: tuple[int, ...] = ()
    """The axes whose quantity, such as a square, is never negative."""
    curves: Matrix | None = None
    """What the map makes of the number line, or of a grid on the plane. Rows of NaN part the curves."""


def has_exact_map(problem: ShownProblem) -> bool:
    """Return whether the points can be shown in coordinates, other than f itself, in which f is linear."""
    dimension = mapped_dimension(problem)
    if problem.settings.is_plain_linear:
        # In two dimensions, the canvas shows that space already.
        return dimension in (1, 3)
    return 0 < dimension <= 3 or (problem.data.task != "regress" and (dimension > 3 or _is_quadratic(problem)))


def lift_of(problem: ShownProblem, exact: bool, axes: tuple[int, int] | None, window: Extent | None) -> Lift:
    """Lift the points by a map of three coordinates or more, if that is asked for, and otherwise to the height f(x).

    `axes` are the features on the floor and `window` is its least extent, where the canvas has such.
    """
    use_map = exact and has_exact_map(problem)
    dimension = mapped_dimension(problem) if use_map else 0
    if dimension == 3:
        return _lift_to_coordinates(problem, feature_window(problem, window, axes))
    use_quadric = use_map and _is_quadratic(problem)
    if dimension > 3 and not use_quadric:
        return _projected_lift(problem)
    axes = axes or _widest_features(problem.data)
    flat = _on_the_floor(problem.data, axes, window)
    return _lift_to_quadric(problem, flat, axes) if use_quadric else _lift_to_f(problem, flat, axes)


def _is_quadratic(problem: ShownProblem) -> bool:
    """Return whether f is a polynomial of degree 2 in two features, as it is under each preset map."""
    settings = problem.settings
    if problem.data.p != 2 or is_typed(settings.feature_map):
        return False
    return settings.feature_map != "none" or len(settings.kernel.polynomial_weights() or ()) == 3


def _widest_features(data: Dataset) -> tuple[int, int]:
    """Return the two features with the largest standard deviations, in their own order."""
    if data.p <= 2 or not len(data):
        return 0, 1
    _, spreads = features.column_moments(evenly_spaced_rows(data.x))
    first, second = sorted(np.argsort(-spreads, kind="stable")[:2].tolist())
    return first, second


def _name(data: Dataset, feature: int) -> str:
    """Return a feature's name as the canvas writes it on an axis."""
    other = 1 if feature == 0 else 0
    return axis_names(data, View(axes=(feature, other)))[0]


def _on_the_floor(data: Dataset, axes: tuple[int, int], window: Extent | None) -> Lift:
    """Return the points at height 0. The floor's second coordinate is a feature or, in regression, the target."""
    first = min(axes[0], data.p - 1)
    if data.task == "regress":
        along = data.targets
        name = data.target_name
    elif data.p > 1:
        along = data.columns((axes[1],))[:, 0]
        name = _name(data, axes[1])
    else:
        along = np.zeros(len(data))
        name = ""
    points = np.column_stack([data.columns((first,)), along, np.zeros(len(data))])
    left, right, bottom, top = window or window_around(points[:, :2])
    floor = (
        float(points[:, 0].min(initial=left)),
        float(points[:, 0].max(initial=right)),
        float(along.min(initial=bottom)),
        float(along.max(initial=top)),
    )
    return Lift(points, (_name(data, first), name, ""), floor, "", "")


def _raised(flat: Lift, heights: Vector, name: str) -> Lift:
    return replace(flat, points=np.column_stack([flat.points[:, :2], heights]), names=(*flat.names[:2], name))


def _lift_to_f(problem: ShownProblem, flat: Lift, axes: tuple[int, int]) -> Lift:
    data = problem.data
    solution = problem.solution
    if not solution:
        return replace(
            flat,
            title="Height = f(x)",
            explanation=f"{problem.why_unsolved} Without f, every point is drawn at height 0.",
        )
    function = solution.function
    regress = data.task == "regress"
    surface = None
    if data.p == 1:

        def surface(across: Vector, along: Vector) -> Matrix:
            return np.tile(function(across[:, None]), (len(along), 1))

    elif data.p == 2 and not regress:

        def surface(across: Vector, along: Vector) -> Matrix:
            return function.on_grid(across, along, axes, np.zeros(2))

    meaning = _PLANE_MEANINGS[data.task]
    if surface is None:
        meaning += " The horizontal axes show only some features, but f uses them all."
    return replace(
        _raised(flat, solution.f, "f(x)"),
        title="Height = f(x), exact for any kernel",
        explanation=f"Each point's height is its decision value f(x). {meaning}",
        plane=np.array([0, 1, -1, 0] if regress else [0, 0, 1, 0], dtype=np.float64),
        surface=surface,
    )


def _lift_to_quadric(problem: ShownProblem, flat: Lift, axes: tuple[int, int]) -> Lift:
    """Take as height the second-degree terms of f. The rest of f is linear in the floor's coordinates."""
    bounds = np.reshape(flat.floor, (2, 2))
    solution = problem.solution
    half = (bounds[:, 1] - bounds[:, 0]) / 2
    # The centre is a round number, since the title shows it.
    step = 10.0 ** np.floor(np.log10(half))
    centre = np.round(bounds.mean(axis=1) / step) * step
    terms = np.array([1.0, 1.0, 0.0])
    plane = None
    if solution:
        level, slopes, curvatures = _taylor_coefficients(solution.function, centre, half, axes)
        size = float(curvatures[np.abs(curvatures).argmax()])
        terms = curvatures / size if size else terms
        plane = np.array([*slopes, size, level - slopes @ centre])

    def height(across: Vector | Matrix, along: Vector | Matrix) -> Matrix:
        u = across - centre[0]
        v = along - centre[1]
        return np.asarray(terms[0] * u * u + terms[1] * v * v + terms[2] * u * v)

    is_never_negative = terms[:2].min() >= 0 and terms[2] ** 2 <= 4 * terms[0] * terms[1]
    if solution:
        explanation = (
            "The height is the second-degree part of the fitted f, so f is exactly linear in these coordinates."
        )
    else:
        explanation = f"{problem.why_unsolved} The height is the squared distance from the centre."
    return replace(
        _raised(flat, height(*flat.points[:, :2].T), "height"),
        title=f"Exact map: height = {_quadratic_text(terms, centre, flat.names)}",
        explanation=explanation,
        plane=plane,
        surface=lambda across, along: height(across[None], along[:, None]),
        unsigned_axes=(2,) if is_never_negative else (),
    )


def _taylor_coefficients(
    function: DecisionFunction, centre: Vector, half: Vector, axes: tuple[int, ...]
) -> tuple[float, Vector, Vector]:
    """Return the value, the slopes and the coefficients of u², v² and uv of a quadratic f about the centre.

    Finite differences with the steps `half` are exact for a quadratic.
    """
    places = centre + half * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1)])
    values = function(places[:, np.argsort(axes)])
    level, east, west, north, south, corner = values
    differences = np.array([(east + west) / 2 - level, (north + south) / 2 - level, corner - east - north + level])
    differences[np.abs(differences) <= NEGLIGIBLE_CURVATURE * np.abs(values).max()] = 0
    slopes = np.array([east - west, north - south]) / 2 / half
    curvatures = differences / half[[0, 1, 0]] / half[[0, 1, 1]]
    return float(level), slopes, curvatures


def _quadratic_text(terms: Vector, centre: Vector, names: tuple[str, ...]) -> str:
    """Write the quadratic with these coefficients of u², v² and uv, where u and v are measured from the centre."""
    u, v = (
        f"({name} {'−' if at > 0 else '+'} {show(abs(at), 12)})" if at else name
        for name, at in zip(names, centre.tolist(), strict=False)
    )
    text = ""
    for factor, monomial in zip(terms.tolist(), (f"{u}²", f"{v}²", f"{u}{v}"), strict=True):
        if factor:
            size = show(abs(factor), 2)
            text += " + " if factor > 0 else " − "
            text += monomial if size == "1" else size + monomial
    return text.removeprefix(" + ") if text.startswith(" + ") else "−" + text.removeprefix(" − ")


def _lift_to_coordinates(problem: ShownProblem, window: Extent) -> Lift:
    """Show a mapped space of three dimensions whole. In regression, the target is the third."""
    data = problem.data
    space = mapped_space(problem)
    title = (
        "Exact: the features themselves"
        if problem.settings.is_plain_linear
        else f"Exact map: h = ({', '.join(space.names)})"
    )
    explanation = f"This is the whole space in which f is linear. {_plane_sentence(problem)} {space.remark}".strip()
    plane = None if space.weights is None else np.append(space.weights, space.intercept)
    if data.task == "regress":
        points = np.column_stack([space.points, data.targets])
        plane = None if plane is None else np.insert(-plane, 2, 1)
        return Lift(
            points, (space.names[0], space.names[1], data.target_name), _floor_under(points), title, explanation, plane
        )
    first, second, third = space.names
    unsigned = tuple(axis for axis in range(3) if _is_square(space.coordinates[axis]))
    lift = Lift(
        space.points, (first, second, third), _floor_under(space.points), title, explanation, plane, None, unsigned
    )
    if data.p != 2 or space.coordinates[:2] != (Coordinate(0), Coordinate(1)):
        # The floor leaves room for a curve's turns between the points.
        shadows = np.vstack([space.points, space.points[:1] * [axis not in unsigned for axis in range(3)]])
        floor = _floor_under(shadows if data.p == 1 else space.points)
        return replace(lift, floor=floor, curves=space.image_of(window, data.p))

    def surface(across: Vector, along: Vector) -> Matrix:
        grid = np.stack(np.meshgrid(across, along), axis=-1).reshape(-1, 2)
        return evaluated(space.coordinates[2:], grid).reshape(len(along), len(across))

    return replace(lift, surface=surface)


def _is_square(formula: Expression) -> bool:
    """Return whether the formula is a square, or a positive multiple of one."""
    match formula:
        case Operation("*", Number(), right):
            return _is_square(right)
        case Operation("^", _, Number(2)):
            return True
    return False


def _projected_lift(problem: ShownProblem) -> Lift:
    """Project over three coordinates at right angles: onto β, and the two directions across it that spread most."""
    space = mapped_space(problem)
    count = len(space.names)
    length = 0.0 if space.weights is None else float(np.hypot.reduce(space.weights))
    sample = features.dense(evenly_spaced_rows(space.points))
    centre = sample.mean(axis=0) if len(sample) else np.zeros(count)
    spread = np.vstack([sample - centre, np.zeros((3, count))])
    title = f"A projection: 3 of the map's {count} dimensions"
    if space.weights is None or not length:
        points = (space.points - centre) @ _leading_directions(spread, 3)
        explanation = (
            f"{problem.why_unsolved} These are the directions in which the mapped points spread most. "
            "Points that overlap here may be apart in other directions."
        )
        names = ("direction 1", "direction 2", "direction 3")
        return Lift(points, names, _floor_under(points), title, explanation.strip())
    normal = space.weights / length
    floor = (space.points - centre) @ _leading_directions(spread - np.outer(spread @ normal, normal), 2)
    points = np.column_stack([floor, space.points @ normal + space.intercept / length])
    explanation = (
        "The height is each point's true distance from the hyperplane, along β. The horizontal axes are the two "
        f"directions orthogonal to β in which the points spread most, and the other {count - 3} cannot be seen."
    )
    names = ("direction 1", "direction 2", "distance")
    return Lift(points, names, _floor_under(points), title, explanation, np.array([0, 0, length, 0]))


def _leading_directions(spread: Matrix, count: int) -> Matrix:
    """Return unit columns along which these centred rows spread most. Each has a fixed sign, so a drag flips none."""
    directions = np.linalg.svd(spread / (np.abs(spread).max() or 1), full_matrices=False)[2][:count].T
    return np.asarray(directions * np.sign(directions[np.abs(directions).argmax(axis=0), np.arange(count)]))


def _plane_sentence(problem: ShownProblem) -> str:
    return "The plane is the fitted hyperplane itself." if problem.solution else problem.why_unsolved


def _floor_under(points: Matrix) -> Extent:
    # Squares can be larger, or smaller, than any window of the canvas, so the window is found at unit size.
    sizes = np.abs(points[:, :2]).max(axis=0, initial=0)
    sizes[sizes < 1e-290] = 1
    left, right, bottom, top = (window_around(points[:, :2] / sizes) * sizes.repeat(2)).tolist()
    return left, right, bottom, top
