"""The page "Your own line": scores the user's lines by the same objective as the optimum."""

import math
from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.base import CostForm
from svmstudio.core.kkt import NEGLIGIBLE_F, ON_MARGIN
from svmstudio.core.metrics import predicted_signs
from svmstudio.core.numbers import show
from svmstudio.project.view import Candidate

# Scores that agree to this part would read the same in the table's four digits.
SAME_SCORE = 5e-5


@dataclass(frozen=True, eq=False)
class Band:
    """A line, scaled so that its band runs from f = −1 to f = +1."""

    weights: Vector
    intercept: float
    f: Vector
    wrong: Indices
    """The training rows that it misclassifies."""
    has_no_margin: bool = False
    """It should widen to the nearest point, but there is none or it runs through one. Its scale is then arbitrary."""


@dataclass(frozen=True)
class LineScore:
    name: str
    errors: int
    width: float | None
    slack: float | None
    objective: float | None
    fault: str = ""
    """Why the line is infeasible, worded to follow its name. Empty if it is feasible."""


def line_name(index: int) -> str:
    return chr(ord("A") + index)


def band_of(candidate: Candidate, data: Dataset) -> Band:
    """Evaluate a line on the data. A widened line is scaled so that |f| = 1 at the nearest training point."""
    weights = np.array(candidate.weights, dtype=np.float64)
    intercept = candidate.intercept
    training = ~data.test
    f = data.points() @ weights + intercept
    sizes = np.abs(f)
    f[sizes <= NEGLIGIBLE_F * max(sizes.max(initial=0), abs(intercept))] = 0
    wrong = np.flatnonzero(training & (predicted_signs(f) != data.targets))
    if not candidate.widened:
        return Band(weights, intercept, f, wrong)
    nearest = float(np.abs(f).min(where=training, initial=math.inf))
    # Below this, the widened coefficients could overflow.
    if not 1e-200 < nearest < math.inf:
        return Band(weights, intercept, f, wrong, has_no_margin=True)
    return Band(weights / nearest, intercept / nearest, f / nearest, wrong)


def line_through(ends: Matrix, data: Dataset) -> Candidate:
    """Return the widened line through two different places, facing the way that misclassifies fewer points."""
    along = ends[1] - ends[0]
    weights = np.array([along[1], -along[0]]) / np.abs(along).max()
    intercept = -float(weights @ ends[0])
    agreement = float((np.sign(data.points() @ weights + intercept) * data.targets).sum(where=~data.test))
    return as_candidate(weights, intercept, -1 if agreement < 0 else 1, widened=True)


def as_candidate(weights: Vector, intercept: float, factor: float = 1.0, *, widened: bool) -> Candidate:
    # Adding 0.0 turns −0.0 into 0.0.
    first, second = (weights * factor + 0.0).tolist()
    return Candidate((first, second), intercept * factor + 0.0, widened)


def objective_symbol(problem: ShownProblem) -> str:
    return "½‖β‖²" if _is_constrained(problem.cost_form) else f"½‖β‖² + C{problem.slack_symbol}"


def score_line(name: str, candidate: Candidate, problem: ShownProblem) -> LineScore:
    """Score a line as a linear SVM with the problem's scaling, cost, exponent and class weights would."""
    data = problem.data
    cost_form = problem.cost_form
    band = band_of(candidate, data)
    errors = len(band.wrong)
    if band.has_no_margin:
        fault = (
            "has no training point to measure a margin from"
            if data.test.all()
            else "runs through a point, so it has no margin"
        )
        return LineScore(name, errors, None if data.test.all() else 0.0, None, None, fault)
    shortfall = 1 - data.targets * band.f
    slack = np.where((shortfall > ON_MARGIN) & ~data.test, shortfall, 0.0)
    total = cost_form.total_slack(data, slack)
    # The fit measures β on the scaled features.
    norm = math.hypot(*(band.weights * np.asarray(problem.settings.scaling.spread or 1)))
    fault = ""
    if cost_form.hard_margin and total:
        inside = int(np.count_nonzero(slack))
        violation = f"misclassifies {_points(errors)}" if errors else f"has {_points(inside)} inside its margin"
        fault = f"{violation}, which a hard margin forbids"
    elif _is_constrained(cost_form) and total > cost_form.budget * (1 + SAME_SCORE):
        fault = f"uses {show(total)} of slack, more than the budget of {show(cost_form.budget)}"
    objective = norm * norm / 2 + (0 if _is_constrained(cost_form) else cost_form.cost * total)
    width = 2 / norm if norm else math.inf
    return LineScore(name, errors, width, total, objective if problem.knows_cost_form else None, fault)


def score_optimum(problem: ShownProblem) -> LineScore | None:
    """Score the solution. The width and objective of a kernel's fit are left out, as no line compares with them."""
    solution = problem.solution
    cost_form = problem.cost_form
    if not solution:
        return None
    total = cost_form.total_slack(problem.data, solution.slack)
    if not problem.settings.is_plain_linear or solution.norm is None:
        return LineScore("the optimum", solution.errors, None, total, None)
    objective = solution.norm * solution.norm / 2 if _is_constrained(cost_form) else solution.primal_objective
    return LineScore("the optimum", solution.errors, solution.width or math.inf, total, objective)


def judgement(lines: list[LineScore], optimum: LineScore | None) -> list[str]:
    """Return sentences on which is better, and why."""
    sentences = [f"{line.name} {line.fault}." for line in lines if line.fault]
    allowed = sorted((line for line in lines if not line.fault), key=lambda line: line.objective or 0)
    if any(line.objective is None for line in allowed):
        sentences.append(
            "Only the solution tells which C this trade-off amounts to, so the lines have no objective yet."
        )
    elif len(allowed) > 1:
        sentences.append(_compared(allowed[0], allowed[1]))
    elif allowed and len(lines) > 1:
        sentences.append(f"So {allowed[0].name} is the better line.")
    if optimum and optimum.objective is None and lines:
        best = min(lines, key=lambda line: line.errors)
        sentences.append(f"{best.name} misclassifies {_points(best.errors)}, and the kernel's fit {optimum.errors}.")
    elif optimum and allowed:
        sentences.append(_compared(optimum, allowed[0]))
    elif len(allowed) == len(lines) == 1 and allowed[0].objective is not None:
        sentences.append(f"Move {allowed[0].name} to make its objective as small as you can.")
    return [sentence[0].upper() + sentence[1:] for sentence in sentences]


def _compared(better: LineScore, worse: LineScore) -> str:
    lower = better.objective or 0
    higher = worse.objective or 0
    if lower > higher or math.isclose(lower, higher, rel_tol=SAME_SCORE):
        return f"{worse.name} is as good as {better.name}: their objectives agree."
    is_wider = _exceeds(better.width, worse.width)
    has_less_slack = _exceeds(worse.slack, better.slack)
    width = f"a wider margin ({show(better.width)} against {show(worse.width)})"
    slack = f"less slack ({show(better.slack)} against {show(worse.slack)})"
    if is_wider and has_less_slack:
        reason = f"{width} and {slack}"
    elif is_wider:
        reason = width
        if _exceeds(better.slack, worse.slack):
            reason += ", which is worth its extra slack"
    elif has_less_slack:
        reason = slack
        if _exceeds(worse.width, better.width):
            reason += ", which at this C outweighs its narrower margin"
    else:
        reason = "a slightly lower objective"
    return f"{better.name} beats {worse.name}: it has {reason}."


def _exceeds(first: float | None, second: float | None) -> bool:
    return (first or 0) > (second or 0) * (1 + SAME_SCORE)


def _is_constrained(cost_form: CostForm) -> bool:
    """Return whether slack is limited by a constraint, rather than charged for in the objective."""
    return cost_form.hard_margin or cost_form.is_budgeted


def _points(count: int) -> str:
    return "1 point" if count == 1 else f"{count:,} points"
