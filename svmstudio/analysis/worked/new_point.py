"""Classifying a new point, or in regression predicting its value, from the support vectors."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from operator import mul

import numpy as np

from svmstudio.analysis.worked.document import Paragraph, SheetBlock, equations, line, paragraph
from svmstudio.analysis.worked.dual import fitted_coordinates, fitted_point
from svmstudio.analysis.worked.kernel_values import kernel_working
from svmstudio.analysis.worked.number_format import NumberFormat, as_factor, vector
from svmstudio.analysis.worked.statement import fitted_symbol, point_letter, write_input, write_label
from svmstudio.analysis.worked.working import LONGEST_FRACTION_OF_DECIMALS, WorkedAnswer, WorkedSolution, is_short
from svmstudio.core.arrays import Mask
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import StudioError
from svmstudio.core.exact.rationals import ONE, Surd, dot
from svmstudio.core.exact.space import ExactSpace
from svmstudio.core.exercises.variants import grid_steps
from svmstudio.core.smo.solver import SmoSolver, why_not_smo
from svmstudio.project.project import Project

# So many places are drawn in the search for one that is no point of the data.
DRAWS = 50
# A place where |f| is less than this is too close to the boundary for its class to be a fair question.
LEAST_F = 0.03
MOST_SMO_STEPS = 400


def new_point_of(project: Project) -> tuple[float, ...]:
    """Return the probe, or else a place with round coordinates among the points, and off the boundary."""
    if project.view.probe is not None:
        return project.view.probe
    x = project.data.training.points()
    rng = np.random.default_rng(zlib.crc32(x.tobytes()))
    places = []
    # Half steps serve where the points take up the whole grid, as the four of XOR do.
    for steps in (grid_steps(x), [step / 2 for step in grid_steps(x)]):
        sizes = np.array(steps, float)
        counts = rng.integers(np.floor(x.min(0) / sizes), np.ceil(x.max(0) / sizes) + 1, (DRAWS, len(steps)))
        places += [tuple(map(float, map(mul, row, steps))) for row in counts.tolist()]
    taken = x.tolist()
    # A coordinate of 0 would spare the student a term of every inner product.
    is_close = dict(zip(places, _are_close_to_boundary(project, places).tolist(), strict=True))
    return min(places, key=lambda place: (list(place) in taken, is_close[place], 0 in place))


@np.errstate(all="ignore")
def _are_close_to_boundary(project: Project, places: list[tuple[float, ...]]) -> Mask:
    """Estimate f by SMO, with the places as held-out points. A question sheet is made without the solution."""
    training = project.data.training
    count = len(training)
    if why_not_smo(training, project.settings):
        return np.zeros(len(places), bool)
    joined = Dataset.of_targets(np.vstack([training.points(), places]), np.r_[training.targets, np.ones(len(places))])
    try:
        solver = SmoSolver(replace(joined, test=np.arange(len(joined)) >= count), project.settings)
    except StudioError:
        return np.zeros(len(places), bool)
    while len(solver.steps) < MOST_SMO_STEPS and solver.take_next("gain", LEAST_F / 100):
        pass
    lower, upper = solver.state.intercept_bounds()
    return np.abs(solver.state.u[count:] + float(lower.max() + upper.min()) / 2) < LEAST_F


def ask_for_prediction(project: Project) -> str:
    point = f"the new point $x = {vector(map(write_input, new_point_of(project)))}$"
    if project.data.task == "classify":
        return f"Work out $f$ at {point}, and classify it."
    return f"Predict $y$ at {point}."


def prediction_answer(working: WorkedSolution) -> WorkedAnswer:
    found = working.found
    space = working.problem.space.with_point(new_point_of(working.project))
    *kernel_values, _ = space.kernel_row(len(space.points) - 1)
    f = dot(found.coefficients, kernel_values) + found.intercept
    is_exact = working.numbers.exact and is_short(space.points[-1], LONGEST_FRACTION_OF_DECIMALS)
    numbers = NumberFormat(is_exact, working.numbers.kernel_digits)
    (f,) = [f] if working.is_exact else numbers.without_noise([f], ONE)
    result = f"$f(x) = {numbers.with_decimal(Surd(f))}$"
    if working.problem.data.task != "classify":
        blocks = [*_working_of_f(working, space, f, numbers), paragraph(f"The prediction is {result}.")]
        return WorkedAnswer("The new point", blocks, result)
    blocks = [*_working_of_f(working, space, f, numbers), *_classification(working, f, numbers)]
    return WorkedAnswer("The new point", blocks, f"{result}, so class ${write_label(1 if f >= 0 else -1)}$")


def _working_of_f(
    working: WorkedSolution, space: ExactSpace, f: Fraction, numbers: NumberFormat
) -> Iterator[SheetBlock]:
    found = working.found
    problem = working.problem
    new = len(space.points) - 1
    support = [i for i, a in enumerate(found.coefficients) if a]
    coefficient = "μ_{i}y_{i}" if problem.data.task == "classify" else "a_{i}"
    if not problem.settings.is_in_own_units and (problem.settings.kernel.is_linear or any(space.centre)):
        yield paragraph(f"After scaling or mapping, the new point is ${fitted_point(space, new, numbers)}$.")
    if problem.settings.kernel.is_linear:
        weights = list(map(numbers.surd, found.fitted_weights))
        point = fitted_symbol(problem.settings)
        yield paragraph(f"Take its inner product with $β = ∑{coefficient}{point} = {vector(weights)}$, and add $β₀$:")
        factors = list(zip(weights, fitted_coordinates(space, new, numbers), strict=True))
        general = ""
    else:
        yield paragraph("Only the support vectors count. The kernel between the new point and each of them is:")
        rows = (kernel_working(space, new, i, "K", f"Point {problem.data.ids[i]}", numbers) for i in support)
        yield equations(*chain.from_iterable(rows))
        factors = [(numbers.found(found.coefficients[i]), numbers.given(space.kernel_row(new)[i])) for i in support]
        x = point_letter(problem.settings)
        general = f"∑{coefficient}K({x}, {x}_{{i}}) + β₀ = "
    (intercept,) = numbers.without_noise([found.intercept], ONE)
    terms = [*(f"{as_factor(a)}·{as_factor(b)}" for a, b in factors), as_factor(numbers.found(intercept))]
    yield equations(f"f(x) = {general}{' + '.join(terms)} = {numbers.with_decimal(Surd(f))}")


def _classification(working: WorkedSolution, f: Fraction, numbers: NumberFormat) -> Iterator[SheetBlock]:
    data = working.problem.data
    reason = "$f(x) = 0$, the point is on the boundary, and by convention" if f == 0 else f"$f(x) {'<>'[f > 0]} 0$,"
    sentence = line(f"Since {reason} the predicted class is ${write_label(1 if f >= 0 else -1)}$")
    name = "" if data.class_names == Dataset.class_names else f", “{data.class_names[f >= 0]}”"
    inside = line(" The point lies inside the margin, as $|f(x)| < 1$.") if 0 < abs(f) < 1 else ()
    yield Paragraph((*sentence, f"{name}.", *inside))
    low, high = working.found.intercept_interval
    if working.is_exact and -(high - low) / 2 <= f < (high - low) / 2:
        yield paragraph("Another $β₀$ from the allowed interval gives the other class, which is just as right.")
    elif f and working.problem.settings.is_in_own_units and working.found.norm_squared > 0:
        distance = numbers.with_decimal(Surd.root(f * f / working.found.norm_squared))
        yield paragraph(f"Its distance from the boundary is $|f(x)|/‖β‖ = {distance}$.")
