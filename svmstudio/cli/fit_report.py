"""The result of `svmstudio fit` as a short report for people."""

from typing import TYPE_CHECKING

import numpy as np

from svmstudio.analysis.messages import note_sentences, verdict_sentence
from svmstudio.analysis.pages.testing import repeat_sentence
from svmstudio.analysis.wording import VERDICT_TITLES, model_summary
from svmstudio.cli.fit_result import FitResult, UnfittedRows
from svmstudio.core.dataset import Dataset
from svmstudio.core.metrics import Confusion, regression_errors
from svmstudio.core.model import Machine, Solution
from svmstudio.core.numbers import show
from svmstudio.files.phrases import counted, listed

if TYPE_CHECKING:
    from svmstudio.core.exact.solving import ExactSolution

_MOST_LISTED = 12
_SUPPORT_ROW = "{:>7} {:>10} {:>14} {:>12}"


def report_text(result: FitResult) -> str:
    data = result.opened.project.data
    solution = result.machine.solution
    entries = [
        ("Data", f"{counted(len(data), 'point')}; {counted(data.p, 'feature')}: {listed(data.feature_names)}"),
        ("Model", model_summary(result.opened.project.settings)),
    ]
    if solution:
        entries += _solution_entries(data, solution, result.exact)
    for key, rows in result.scored.items():
        entries.append((key.replace("_", " ").capitalize(), _score_text(data, rows)))
        if rows.repeated:
            entries.append(("", repeat_sentence(rows.repeated, len(rows.targets))))
    if result.wants_exact and not result.exact:
        entries.append(("Fractions", "none: they need a small, solved problem with a linear or polynomial kernel"))
    paragraphs = [[verdict_line(result.machine)], [f"{name:<17}{text}" for name, text in entries]]
    if solution:
        paragraphs.append(_support_table(data, solution, result.exact))
        paragraphs += [[sentence] for sentence in note_sentences(solution)]
    paragraphs.append(["Choices made", *(f"  {choice}" for choice in result.opened.choices)])
    return "\n\n".join("\n".join(lines) for lines in paragraphs)


def verdict_line(machine: Machine) -> str:
    return f"{VERDICT_TITLES[machine.verdict]}. {verdict_sentence(machine)}"


def _solution_entries(data: Dataset, solution: Solution, exact: "ExactSolution | None") -> list[tuple[str, str]]:
    """Return the solution's figures, each with its name. C is among them where the settings do not state it."""
    entries = []
    if solution.function.settings.formulation.stated_cost is None or solution.cost_form.trade_off == "budget":
        entries.append(("C", show(solution.cost, 6)))
    if solution.weights is not None:
        weights = map(str, exact.weights) if exact and exact.weights else (show(w, 6) for w in solution.weights)
        entries.append(("β", f"({listed(weights, _MOST_LISTED)})"))
    low, high = (show(end, 6) for end in solution.intercept_interval)
    interval = f", or anything from {low} to {high}" if low != high else ""
    entries.append(("β₀", f"{exact.intercept if exact else show(solution.intercept, 6)}{interval}"))
    if data.task == "classify":
        entries.append(("Margin width", show(solution.width, 6)))
    wrong = "misclassified" if data.task == "classify" else "outside the tube"
    return [
        *entries,
        ("Objectives", f"primal {show(solution.primal_objective, 8)}, dual {show(solution.dual_objective, 8)}"),
        ("KKT violation", show(solution.violation, 2)),
        ("Support vectors", f"{solution.n_support:,}, with {solution.n_bound:,} at the bound"),
        ("Training", f"{solution.errors:,} of {len(data.training):,} {wrong}, Σξ = {show(solution.slack.sum(), 6)}"),
    ]


def _score_text(data: Dataset, rows: UnfittedRows) -> str:
    if rows.f is None:
        return "not scored, as there is no solution"
    if data.task == "regress" and (errors := regression_errors(rows.targets, rows.f)):
        return f"RMSE {show(errors.root_mean_squared)}, R² {show(errors.r_squared)} on {counted(errors.count, 'row')}"
    confusion = Confusion.of(rows.targets, rows.f)
    return f"{confusion.correct:,} of {confusion.total:,} correct ({confusion.accuracy:.1%})"


def _support_table(data: Dataset, solution: Solution, exact: "ExactSolution | None") -> list[str]:
    """Return a line for each support vector, if there are few enough to list."""
    rows = np.flatnonzero(solution.mu)
    if not 0 < len(rows) <= _MOST_LISTED:
        return ["Use --json for every point's μ and f."]
    lines = [_SUPPORT_ROW.format("Point", "y", "μ", "f")]
    for row in rows:
        mu = str(exact.mu[row]) if exact else show(solution.mu[row], 6)
        lines.append(_SUPPORT_ROW.format(data.ids[row], show(data.targets[row]), mu, show(solution.f[row], 6)))
    return lines
