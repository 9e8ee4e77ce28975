"""The Feature space page: three coordinates, two on the floor and a height, in which the model is exactly a plane."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from svmstudio.analysis.pages.polynomial_map import polynomial_map, root_of
from svmstudio.analysis.pages.sampling import evenly_spaced_rows
from svmstudio.analysis.projection import axis_names
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.analysis.viewport import window_around
from svmstudio.core import features
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.decision import DecisionFunction
from svmstudio.core.feature_maps import map_monomials
from svmstudio.core.numbers import show
from svmstudio.project.view import Extent, View

# Second differences of f below this part of f are rounding, and f is then linear.
NEGLIGIBLE_CURVATURE = 1e-9
SQUARED_PRODUCT = (Fraction(0), Fraction(0), Fraction(1))
"""The polynomial weights of ⟨x, x′⟩²."""
SQUARES_FIRST = [0, 2, 1]
"""Reorders the monomials (x₁², √2x₁x₂, x₂²), so that the squares lie on the floor."""
_PLANE_MEANINGS = {
    "classify": "The boundary is the plane's cut.",
    "regress": "The fit is the plane height = target.",
    "novelty": "The frontier is the plane's cut, and the points below the plane are novel.",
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


def has_exact_map(problem: ShownProblem) -> bool:
    """Return whether there are three coordinates, other than f itself, in which f is linear."""
    return problem.data.task != "regress" and (_is_three_dimensional(problem) or _is_quadratic(problem))


def lift_of(problem: ShownProblem, exact: bool, axes: tuple[int, int] | None, window: Extent | None) -> Lift:
    """Lift the points by an exact map, if that is asked for and there is one, and otherwise to the height f(x).

    `axes` are the features on the floor and `window` is its least extent, where the canvas has such.
    """
    use_map = exact and has_exact_map(problem)
    if use_map and _is_three_dimensional(problem):
        return _lift_of_three_features(problem) if problem.data.p == 3 else _lift_to_monomials(problem)
    axes = axes or _widest_features(problem.data)
    flat = _on_the_floor(problem.data, axes, window)
    return _lift_to_quadric(problem, flat, axes) if use_map else _lift_to_f(problem, flat, axes)


def _is_three_dimensional(problem: ShownProblem) -> bool:
    """Return whether the fitted space has three coordinates: three features, or the monomials of ⟨x, x′⟩² for two."""
    if problem.settings.is_plain_linear:
        return problem.data.p == 3
    weights = problem.settings.kernel.polynomial_weights() or ()
    return problem.data.p == 2 and len(weights) == 3 and weights[0] == weights[1] == 0 < weights[2]


def _is_quadratic(problem: ShownProblem) -> bool:
    """Return whether f is a polynomial of degree 2 in at most two features."""
    if problem.data.p > 2:
        return False
    if problem.settings.feature_map != "none":
        monomials = map_monomials(problem.settings.feature_map, problem.data.p)
        return max(len(monomial.features) for monomial in monomials) == 2
    return len(problem.settings.kernel.polynomial_weights() or ()) == 3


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
            flat, title="Height = f(x)", explanation=f"{problem.why_unsolved} So the points stay on the floor."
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
        meaning += " The floor shows only some of the features; each height uses them all."
    return replace(
        _raised(flat, solution.f, "f(x)"),
        title="Height = f(x), exact for any kernel",
        explanation=f"Each point rises to f(x), its place along β in feature space. {meaning}",
        plane=np.array([0, 1, -1, 0] if regress else [0, 0, 1, 0], dtype=np.float64),
        surface=surface,
    )


def _lift_to_quadric(problem: ShownProblem, flat: Lift, axes: tuple[int, int]) -> Lift:
    """Take as height the second-degree terms of f. The rest of f is linear in the floor's coordinates."""
    bounds = np.reshape(flat.floor, (2, 2))
    solution = problem.solution
    has_one_feature = problem.data.p == 1
    half = (bounds[:, 1] - bounds[:, 0]) / 2
    # The centre is a round number, since the title shows it.
    step = 10.0 ** np.floor(np.log10(half))
    centre = np.round(bounds.mean(axis=1) / step) * step
    terms = np.array([1.0, 0.0 if has_one_feature else 1.0, 0.0])
    plane = None
    if solution:
        level, slopes, curvatures = _taylor_coefficients(
            solution.function, centre, half, axes[:1] if has_one_feature else axes
        )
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
        explanation = (
            f"{problem.why_unsolved} The height is the squared distance from the middle: can a plane separate these?"
        )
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


def _lift_of_three_features(problem: ShownProblem) -> Lift:
    data = problem.data
    solution = problem.solution
    plane = None
    if solution and solution.weights is not None:
        plane = np.append(solution.weights, solution.intercept)
    points = data.points()
    return Lift(
        points,
        (_name(data, 0), _name(data, 1), _name(data, 2)),
        _floor_under(points),
        "Exact: the three features themselves",
        f"A linear kernel on three features needs no map. {_plane_sentence(problem)}",
        plane,
    )


def _lift_to_monomials(problem: ShownProblem) -> Lift:
    """Lift two features to (x₁², x₂², √2x₁x₂), the feature space of K = w⟨x, x′⟩²."""
    data = problem.data
    scaling = problem.settings.scaling
    explanation = "These three monomials are the whole feature space of this kernel."
    if scaling.kind == "none":
        first = _name(data, 0)
        second = _name(data, 1)
    else:
        first = "z₁"
        second = "z₂"
        explanation += " z is x after scaling."
    names = (f"{first}²", f"{second}²", f"√2·{first}·{second}")
    points = polynomial_map(SQUARED_PRODUCT, scaling.apply(data.points()))[:, SQUARES_FIRST]
    plane = None
    weights = problem.settings.kernel.polynomial_weights()
    if problem.solution and weights:
        function = problem.solution.function
        beta = function.coefficients @ polynomial_map(weights, features.dense(function.support))[:, SQUARES_FIRST]
        # The kernel's h is √w times the coordinates that are drawn.
        plane = np.append(root_of(weights[2], 2) * beta, function.intercept)
    title = f"Exact map: h = ({', '.join(names)})"
    explanation += f" {_plane_sentence(problem)}"
    return Lift(points, names, _floor_under(points), title, explanation, plane, unsigned_axes=(0, 1))


def _plane_sentence(problem: ShownProblem) -> str:
    return "The plane is the fitted hyperplane itself." if problem.solution else problem.why_unsolved


def _floor_under(points: Matrix) -> Extent:
    # Squares can be larger, or smaller, than any window of the canvas, so the window is found at unit size.
    sizes = np.abs(points[:, :2]).max(axis=0, initial=0)
    sizes[sizes < 1e-290] = 1
    left, right, bottom, top = (window_around(points[:, :2] / sizes) * sizes.repeat(2)).tolist()
    return left, right, bottom, top
