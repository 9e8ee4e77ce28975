"""Verdicts and notes in words, for the window and the command line. Texts are in the default notation."""

from collections.abc import Callable

from svmstudio.analysis.frontier import rho_interval
from svmstudio.core.findings import Case, Note, Reason
from svmstudio.core.model import Machine, Remedy, Solution
from svmstudio.core.numbers import show
from svmstudio.project.notation import Notation, in_notation

_NOT_DEFINITE = "The kernel is not positive semi-definite on this data"
_NO_HARD_MARGIN = "No hard margin exists: the classes' convex hulls{} share a point."
_STATIONARY = (
    "The KKT conditions hold, but the kernel {} positive semi-definite on this data, so a better solution may exist."
)
_NO_CERTIFICATE = (
    "This kernel {} positive semi-definite on this data, so μ is a KKT point "
    "that is not proved optimal, and there is no margin width."
)
_EFFECTS_OF_ZERO_WEIGHTS = {
    "classify": "there is no boundary and no margin width",
    "regress": "the fit is flat",
    "novelty": "there is no frontier. The RBF kernel always gives one",
}
_EDGES = {"classify": "the margins", "regress": "the tube's edges", "novelty": "the frontier"}


def remedy_phrase(remedy: Remedy) -> str:
    """Return what to do, in words that can follow a colon."""
    value = show(remedy.value)
    symbol = remedy.parameter.symbol if remedy.parameter else ""
    return {
        "scale": "scale the features",
        "lower": f"lower {symbol} to {value}",
        "raise": f"raise {symbol} to {value}",
        "soft_margin": "use a soft margin" if remedy.value == 1 else f"use a soft margin, {symbol} = {value}",
        "budget": f"raise the budget to {value}",
        "feature_map": f"use the map {remedy.settings.feature_map}",
        "rbf_kernel": "use the RBF kernel",
        "defaults": "use the default settings",
    }[remedy.kind]


def _with_advice(machine: Machine, statement: str) -> str:
    advice = " or ".join(map(remedy_phrase, machine.remedies))
    return f"{statement}: {advice}." if advice else f"{statement}."


def _error(machine: Machine) -> str:
    return show(machine.finding.numbers[0], 2)


def _reached(machine: Machine) -> str:
    return f"the KKT violation is still {_error(machine)}" if machine.finding.numbers else "there is no boundary yet"


def _stalled(machine: Machine, cause: str) -> str:
    return _with_advice(machine, f"Stopped at a KKT violation of {_error(machine)}, because {cause}")


def _narrow_gap(machine: Machine) -> str:
    is_certain = machine.finding.reason is Reason.GAP_TOO_NARROW
    if machine.finding.names == ("classify",):
        opening = f"The classes {'are' if is_certain else 'may be'} separable, but by a margin too narrow"
    else:
        opening = f"A fit within the tube {'exists' if is_certain else 'may exist'}, but it is too steep"
    return _with_advice(machine, f"{opening} for floating point")


def _add_points(machine: Machine, opening: str) -> str:
    wanted = "points of both classes" if machine.finding.names == ("classify",) else "points"
    return f"{opening}: add {wanted}."


def _one_class(machine: Machine) -> str:
    present, absent = machine.finding.names
    return f"All training points are in class {present}: add one of class {absent}."


def _after_steps(machine: Machine) -> str:
    count = machine.finding.numbers[0]
    state = f"the state after step {count:,.0f} of SMO" if count else "SMO's start at μ = 0"
    return f"This is {state}, not the solution."


_SENTENCES: dict[Reason, str | Callable[[Machine], str]] = {
    Reason.CONDITIONS_HOLD: "Every KKT condition holds: no solution is better.",
    Reason.HOLD_TO_ROUNDING: lambda machine: (
        f"The KKT conditions hold to {_error(machine)}, and floating point allows no better at this scale and C."
    ),
    Reason.INDEFINITE: _STATIONARY.format("is not"),
    Reason.PERHAPS_INDEFINITE: _STATIONARY.format("may not be"),
    Reason.STILL_SOLVING: lambda machine: f"Still solving: {_reached(machine)}.",
    Reason.CANCELLED: lambda machine: f"Cancelled before the optimum: {_reached(machine)}.",
    Reason.CANCELLED_BEFORE_START: "Cancelled before there was an answer.",
    Reason.OVERTAKEN: "This is not the optimum yet.",
    Reason.UNFINISHED: _after_steps,
    Reason.FAILED: lambda machine: machine.finding.names[0],
    Reason.INTERRUPTED: lambda machine: machine.finding.names[0],
    Reason.NU_OUT_OF_RANGE: lambda machine: machine.finding.names[0],
    Reason.BUDGET_TOO_SMALL: lambda machine: machine.finding.names[0],
    Reason.OVERFLOW: lambda machine: _with_advice(
        machine, "The numbers in this problem are too large for floating point"
    ),
    Reason.GAP_TOO_NARROW: _narrow_gap,
    Reason.GAP_UNDECIDED: _narrow_gap,
    Reason.ROUNDING_DOMINATES: lambda machine: _stalled(machine, "rounding errors are too large at this scale"),
    Reason.ILL_CONDITIONED: lambda machine: _stalled(machine, "the problem is too ill-conditioned"),
    Reason.UNBOUNDED_WITH_SLACK_POWER: lambda machine: _with_advice(
        machine, f"{_NOT_DEFINITE}, and with k > 1 its μ grow without limit"
    ),
    Reason.UNBOUNDED_WITHOUT_COST: lambda machine: _with_advice(
        machine, f"{_NOT_DEFINITE}, and with a hard margin its dual has no maximum"
    ),
    Reason.TUBE_TOO_NARROW: lambda machine: (
        f"No fit with this kernel keeps every point within ε = {show(machine.finding.numbers[0])}: "
        "widen the tube or allow slack."
    ),
    Reason.HULLS_MEET: _NO_HARD_MARGIN.format(""),
    Reason.HULLS_MEET_IN_FEATURE_SPACE: _NO_HARD_MARGIN.format(" in the feature space"),
    Reason.NO_POINTS: lambda machine: _add_points(machine, "There are no points yet"),
    Reason.ALL_HELD_OUT: lambda machine: _add_points(machine, "Every point is held out"),
    Reason.ONE_CLASS: _one_class,
}


def verdict_sentence(machine: Machine, notation: Notation = "statistics") -> str:
    """Return one plain sentence on why the machine has its verdict."""
    sentence = _SENTENCES[machine.finding.reason]
    text = sentence if isinstance(sentence, str) else sentence(machine)
    has_class_names = machine.finding.reason is Reason.ONE_CLASS
    return text if has_class_names else in_notation(text, notation)


def note_sentences(solution: Solution) -> list[str]:
    """Return a sentence or two for each special case that the solution is in."""
    return [_note_sentence(note, solution) for note in solution.notes]


def _note_sentence(note: Note, solution: Solution) -> str:
    task = solution.cost_form.task
    is_linear = solution.function.settings.is_plain_linear
    match note.case:
        case Case.INTERCEPT_INTERVAL:
            low, high = note.numbers
            symbol = "β₀"
            if task == "novelty":
                symbol = "ρ"
                low, high = rho_interval(solution)
            digits = next((digits for digits in range(4, 17) if show(low, digits) != show(high, digits)), 17)
            return (
                f"No support vector is free, so {symbol} is not unique: any value from {show(low, digits)} to "
                f"{show(high, digits)} is optimal, and the midpoint is used."
            )
        case Case.ZERO_WEIGHTS | Case.ZERO_WEIGHTS_BY_BUDGET:
            cause = "The optimal β is 0"
            if note.case is Case.ZERO_WEIGHTS_BY_BUDGET:
                cause = "The budget is so large that it allows β = 0 (C tends to 0)"
            effect = _EFFECTS_OF_ZERO_WEIGHTS[task]
            return f"{cause}: f is {show(note.numbers[0])} everywhere, so {effect}."
        case Case.INDEFINITE:
            return _NO_CERTIFICATE.format("is not")
        case Case.PERHAPS_INDEFINITE:
            return _NO_CERTIFICATE.format("is not always, and there are too many points to show that it is,")
        case Case.MU_NOT_UNIQUE:
            return (
                f"μ is not unique, though f is: other multipliers for the {note.numbers[0]:.0f} points on "
                f"{_EDGES[task]} give the same f. The μ of least norm is shown."
            )
        case Case.SEPARABLE_BUT_MISCLASSIFIED:
            errors, cost, *hard_cost = note.numbers
            points = "1 point" if errors == 1 else f"{errors:.0f} points"
            where = "" if is_linear else " in the feature space"
            opening = (
                f"The classes are separable{where}, but C = {show(cost)} makes it cheaper to misclassify {points}."
            )
            if not hard_cost:
                return f"{opening} The soft margin nears the hard one as C grows."
            warning = "" if is_linear else ", which may overfit"
            return f"{opening} The soft margin equals the hard one from C = {show(hard_cost[0])}{warning}."
