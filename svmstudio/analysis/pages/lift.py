"""Three coordinates in which the model is exactly a flat plane: two on the floor, and a height."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.analysis.projection import axis_names
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.analysis.viewport import window_around
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.decision import DecisionFunction
from svmstudio.core.feature_maps import FeatureMap
from svmstudio.core.numbers import show
from svmstudio.project.view import Extent, View

# Second differences of f below this part of f are rounding, and f is then linear.
STRAIGHT = 1e-9
# The features' spreads are compared on about this many values.
SPREAD_SAMPLE = 100_000
MAP_TITLES: dict[FeatureMap, str] = {
    "none": "None: use the kernel",
    "squares": "Squares: x, x²",
    "circle": "Circle's Φ: x², √2x, 1",
    "quadratic": "Quadratic h: 1, √2x, x², √2x₁x₂",
}

Surface = Callable[[Vector, Vector], Matrix]


@dataclass(frozen=True, eq=False)
class Lift:
    points: Matrix
    """Each row's two floor coordinates and its height."""
    names: tuple[str, str, str]
    floor: Extent
    title: str
    explanation: str
    plane: Vector | None = None
    """(a, b, c, d), where a·across + b·along + c·height + d is f(x), or in regression y − f(x)."""
    surface: Surface | None = None
    """The height over a grid on the floor, where a place on the floor decides it."""


def has_exact_map(problem: ShownProblem) -> bool:
    """Return whether there are three coordinates, other than f itself, in which f is linear."""
    return problem.data.task == "classify" and (_is_three_dimensional(problem) or _is_quadratic(problem))


def lift_of(problem: ShownProblem, exact: bool, axes: tuple[int, int] | None, window: Extent | None) -> Lift:
    """`axes` are the features on the floor and `window` its least extent, where the canvas has such."""
    if exact and has_exact_map(problem) and _is_three_dimensional(problem):
        return _feature_space(problem)
    axes = axes or _widest_features(problem)
    flat = _on_the_floor(problem.data, axes, window)
    return _bowl(problem, flat, axes) if exact and has_exact_map(problem) else _decision(problem, flat, axes)


def _is_three_dimensional(problem: ShownProblem) -> bool:
    kernel = problem.settings.kernel
    p = problem.data.p
    if kernel.name == "poly":
        return (p, kernel.degree, kernel.coef0) == (2, 2, 0)
    return p == 3 and problem.settings.is_plain_linear


def _is_quadratic(problem: ShownProblem) -> bool:
    kernel = problem.settings.kernel
    return problem.data.p <= 2 and (
        problem.settings.feature_map != "none" or (kernel.name, kernel.degree) == ("poly", 2)
    )


def _widest_features(problem: ShownProblem) -> tuple[int, int]:
    x = problem.data.x
    if problem.data.p <= 2 or not len(x):
        return 0, 1
    sample = x[:: 1 + x.size // SPREAD_SAMPLE]
    first, second = sorted(np.argsort(-sample.std(axis=0), kind="stable")[:2].tolist())
    return first, second


def _name(data: Dataset, feature: int) -> str:
    return axis_names(data, View(axes=(feature, int(feature == 0))))[0]


def _on_the_floor(data: Dataset, axes: tuple[int, int], window: Extent | None) -> Lift:
    first = min(axes[0], data.p - 1)
    if data.task == "regress":
        along = data.y
        name = data.target_name
    else:
        along, name = (data.x[:, axes[1]], _name(data, axes[1])) if data.p > 1 else (np.zeros(len(data)), "")
    points = np.column_stack([data.x[:, first], along, np.zeros(len(data))])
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


def _decision(problem: ShownProblem, flat: Lift, axes: tuple[int, int]) -> Lift:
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

    meaning = "The fit is the plane height = target." if regress else "The boundary is the plane's cut."
    rest = " The floor shows only some of the features; each height uses them all." * (surface is None)
    return replace(
        _raised(flat, solution.f, "f(x)"),
        title="Height = f(x), exact for any kernel",
        explanation=f"Each point rises to f(x), its place along β in feature space. {meaning}{rest}",
        plane=np.array([0, 1, -1, 0] if regress else [0, 0, 1, 0], dtype=np.float64),
        surface=surface,
    )


def _bowl(problem: ShownProblem, flat: Lift, axes: tuple[int, int]) -> Lift:
    """Take as height the second-degree terms of f. What is left of f is linear in the floor's coordinates."""
    bounds = np.reshape(flat.floor, (2, 2))
    solution = problem.solution
    one = problem.data.p == 1
    half = (bounds[:, 1] - bounds[:, 0]) / 2
    step = 10.0 ** np.floor(np.log10(half))
    centre = np.round(bounds.mean(axis=1) / step) * step
    terms = np.array([1.0, 0.0 if one else 1.0, 0.0])
    plane = None
    if solution:
        level, slopes, curvatures = _expansion(solution.function, centre, half, axes[:1] if one else axes)
        size = float(curvatures[np.abs(curvatures).argmax()])
        terms = curvatures / size if size else terms
        plane = np.array([*slopes, size, level - slopes @ centre])

    def height(across: Vector | Matrix, along: Vector | Matrix) -> Matrix:
        u = across - centre[0]
        v = along - centre[1]
        return np.asarray(terms[0] * u * u + terms[1] * v * v + terms[2] * u * v)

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
        title=f"Exact map: height = {_polynomial(terms, centre, flat.names)}",
        explanation=explanation,
        plane=plane,
        surface=lambda across, along: height(across[None], along[:, None]),
    )


def _expansion(
    function: DecisionFunction, centre: Vector, half: Vector, axes: tuple[int, ...]
) -> tuple[float, Vector, Vector]:
    """Return a quadratic f about the centre: its value, its slopes, and its coefficients of u², v² and uv."""
    places = centre + half * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1)])
    values = function(places[:, np.argsort(axes)])
    level, east, west, north, south, corner = values
    bends = np.array([(east + west) / 2 - level, (north + south) / 2 - level, corner - east - north + level])
    bends[np.abs(bends) <= STRAIGHT * np.abs(values).max()] = 0
    return float(level), np.array([east - west, north - south]) / 2 / half, bends / half[[0, 1, 0]] / half[[0, 1, 1]]


def _polynomial(terms: Vector, centre: Vector, names: tuple[str, ...]) -> str:
    u, v = (
        f"({name} {'−' if at > 0 else '+'} {show(abs(at), 12)})" if at else name
        for name, at in zip(names, centre.tolist(), strict=False)
    )
    text = ""
    for factor, monomial in zip(terms.tolist(), (f"{u}²", f"{v}²", f"{u}{v}"), strict=True):
        if factor:
            size = show(abs(factor), 2)
            text += f" {'+' if factor > 0 else '−'} {size * (size != '1')}{monomial}"
    return text[3:] if text.startswith(" +") else "−" + text[3:]


def _feature_space(problem: ShownProblem) -> Lift:
    """The fitted space has three coordinates of its own: three features, or the monomials of ⟨x, x′⟩²."""
    data = problem.data
    settings = problem.settings
    solution = problem.solution
    plane = None
    if data.p == 3:
        points = data.x
        names = (_name(data, 0), _name(data, 1), _name(data, 2))
        title = "Exact: the three features themselves"
        reason = "A linear kernel on three features needs no map."
        if solution and solution.weights is not None:
            plane = np.append(solution.weights, solution.intercept)
    else:
        a, b = (_name(data, j) for j in (0, 1)) if settings.scaling.kind == "none" else ("z₁", "z₂")
        points = _monomials(settings.scaling.apply(data.x))
        names = (f"{a}²", f"{b}²", f"√2·{a}·{b}")
        title = f"Exact map: h = ({', '.join(names)})"
        reason = "These three monomials are the whole feature space of this kernel."
        reason += " z is x after scaling." * (settings.scaling.kind != "none")
        if solution:
            function = solution.function
            weights = settings.kernel.gamma * (
                settings.kernel.gamma * function.coefficients @ _monomials(function.support)
            )
            plane = np.append(weights, function.intercept)
    ending = "The plane is the fitted hyperplane itself." if solution else problem.why_unsolved
    # Squares can be larger, or smaller, than any window of the canvas.
    sizes = np.abs(points[:, :2]).max(axis=0, initial=0)
    sizes[sizes < 1e-290] = 1
    left, right, bottom, top = (window_around(points[:, :2] / sizes) * sizes.repeat(2)).tolist()
    return Lift(points, names, (left, right, bottom, top), title, f"{reason} {ending}", plane)


def _monomials(z: Matrix) -> Matrix:
    return np.column_stack([z * z, math.sqrt(2) * z[:, 0] * z[:, 1]])
