"""The result of `svmstudio fit` as a short report for people."""

from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING

import numpy as np

from svmstudio.analysis.class_wording import machine_title, model_sentence
from svmstudio.analysis.induced_kernel import induced_kernel_text
from svmstudio.analysis.messages import note_sentences
from svmstudio.analysis.pages.testing import repeat_sentence
from svmstudio.analysis.pages.weights import pull_titles, strongest, weights_of
from svmstudio.analysis.score_wording import guess_by_part
from svmstudio.analysis.validity_wording import map_text, validity_sentence, validity_title
from svmstudio.analysis.wording import VERDICT_TITLES, model_summary, verdict_title
from svmstudio.cli.fit_result import FitResult, UnfittedRows
from svmstudio.cli.probabilities import probability_entries
from svmstudio.core.dataset import Dataset, Task
from svmstudio.core.errors import SettingError
from svmstudio.core.feature_maps import is_typed
from svmstudio.core.findings import Verdict
from svmstudio.core.formulations.nu import NU
from svmstudio.core.metrics import regression_errors, roc
from svmstudio.core.model import Model, Solution
from svmstudio.core.numbers import show
from svmstudio.core.phrases import counted, listed
from svmstudio.core.settings import Settings
from svmstudio.core.validity.mercer import kernel_validity

if TYPE_CHECKING:
    from svmstudio.core.exact.solving import ExactSolution

_MOST_LISTED = 12
_MOST_MACHINES_LISTED = 45
_LONGEST_HEADING = 16
_WRONG_ROWS: dict[Task, str] = {"classify": "misclassified", "regress": "outside the tube", "novelty": "novel"}
_SUPPORT_ROW = "{:>7} {:>10} {:>14} {:>12}"


def report_text(result: FitResult) -> str:
    data = result.opened.project.data
    solution = None if data.is_multiclass else result.model.worst.solution
    entries = [
        ("Data", f"{counted(len(data), 'point')}; {counted(data.p, 'feature')}: {listed(data.shown_names)}"),
        ("Model", model_summary(result.opened.project.settings)),
    ]
    if result.opened.project.settings.kernel.formula:
        entries += _validity_entries(data, result.opened.project.settings)
    if is_typed(feature_map := result.opened.project.settings.feature_map):
        entries.append(("Induced kernel", induced_kernel_text(feature_map, data.p)))
    if data.is_multiclass:
        entries += _voting_entries(result)
    if solution:
        entries += _solution_entries(data, solution, result.exact)
    for key, rows in result.scored.items():
        entries.append((key.replace("_", " ").capitalize(), _score_text(data, rows)))
        if rows.repeated:
            entries.append(("", repeat_sentence(rows.repeated, len(rows.y))))
    labels = {"training": data.y[~data.test]} | {key.replace("_", " "): rows.y for key, rows in result.scored.items()}
    if result.model.solved and (data.task == "classify" or result.scored) and (guess := guess_by_part(data, labels)):
        entries.append(("Baseline", guess))
    entries += probability_entries(result)
    if result.wants_exact and data.is_multiclass:
        entries.append(("Fractions", "with --json, each machine has its own"))
    elif result.wants_exact and data.task == "novelty":
        entries.append(("Fractions", "none: novelty detection is solved in decimals"))
    elif result.wants_exact and not result.exact:
        entries.append(
            ("Fractions", "none: they need a small, solved problem with a rational kernel, such as a polynomial")
        )
    paragraphs = [[verdict_line(result.model, data)], [f"{name:<17}{text}" for name, text in entries]]
    if data.is_multiclass:
        paragraphs.append(_machine_table(result))
        paragraphs += [_confusion_table(key, rows, data) for key, rows in result.scored.items() if rows.f is not None]
    if solution:
        paragraphs.append(_support_table(data, solution, result.exact))
        paragraphs += [[sentence] for sentence in note_sentences(solution)]
    paragraphs.append(["Choices made", *(f"  {choice}" for choice in result.opened.choices)])
    return "\n\n".join("\n".join(lines) for lines in paragraphs)


def verdict_line(model: Model, data: Dataset) -> str:
    title = verdict_title(model.worst) if model.worst.is_unfinished else VERDICT_TITLES[model.verdict]
    return f"{title}. {model_sentence(model, data)}"


def _validity_entries(data: Dataset, settings: Settings) -> list[tuple[str, str]]:
    try:
        validity = kernel_validity(data, settings)
    except SettingError as error:
        return [("Kernel", str(error))]
    entries = [("Kernel", f"{validity_title(validity)}. {validity_sentence(validity)}")]
    if validity.feature_map and validity.feature_map.is_real:
        entries.append(("Its feature map", f"h(x) = ({map_text(validity.feature_map)})"))
    return entries


def _voting_entries(result: FitResult) -> list[tuple[str, str]]:
    data = result.opened.project.data
    sides = result.model.sides
    rule = "one for each class against the rest" if sides[0].negative is None else "one for each pair of classes"
    entries = [("Machines", f"{len(sides)}, {rule}")]
    if result.model.solved:
        entries.append(("Support vectors", f"{result.support_count:,} in all"))
        entries.append(("Training", f"{result.voting_errors:,} of {data.training_count:,} misclassified"))
    return entries


def _machine_table(result: FitResult) -> list[str]:
    """Return a line for each machine, or where there are many, for those that are not optimal."""
    machines = result.model.machines
    has_own_cost = result.opened.project.settings.formulation.stated_cost is None
    rows = [["Machine", "Verdict", "Support vectors", "Errors", "Margin width", "C"]]
    for machine, sides in zip(machines, result.model.sides, strict=True):
        if len(machines) > _MOST_MACHINES_LISTED and machine.verdict is Verdict.OPTIMAL:
            continue
        row = [machine_title(result.opened.project.data, sides), VERDICT_TITLES[machine.verdict]]
        if solution := machine.solution:
            row += [f"{solution.n_support:,}", f"{solution.errors:,}", show(solution.width), show(solution.cost)]
        rows.append(row)
    columns = len(rows[0]) if has_own_cost else len(rows[0]) - 1
    table = _aligned([row[:columns] for row in rows]) if len(rows) > 1 else []
    return [*table, "Use --json for every machine's μ and f."]


def _confusion_table(key: str, rows: UnfittedRows, data: Dataset) -> list[str]:
    assert rows.predicted is not None
    counts = np.zeros((len(data.class_names), len(data.class_names)), np.int64)
    np.add.at(counts, (rows.y, rows.predicted), 1)
    names = [name[:_LONGEST_HEADING] for name in data.class_names]
    table = [[name, *map(str, row)] for name, row in zip(data.class_names, counts.tolist(), strict=True)]
    title = f"{key.replace('_', '-').capitalize()} rows: the actual class down, and the predicted class across"
    return [title, *_aligned([["", *names], *table])]


def _aligned(rows: list[list[str]]) -> list[str]:
    """Return the lines of a table whose first column is aligned to the left, and the others to the right."""
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    return ["  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in rows]


def _strongest_entries(data: Dataset, solution: Solution) -> list[tuple[str, str]]:
    """Return the features that pull most each way, where they were named or are too many to look through."""
    weights = weights_of(data, solution)
    if not weights or (weights.lists_zeros and not (data.titles or data.bag)):
        return []
    sides = zip(("Most negative", "Most positive"), (-1, 1), pull_titles(data), strict=True)
    found = ((title, strongest(weights, sign, _MOST_LISTED), pull) for title, sign, pull in sides)
    return [(title, f"{', '.join(names)}; towards {pull}") for title, names, pull in found if names]


def _solution_entries(data: Dataset, solution: Solution, exact: "ExactSolution | None") -> list[tuple[str, str]]:
    """Return the solution's figures, each with its name. C is among them where the settings do not state it."""
    entries = []
    if solution.function.settings.formulation.stated_cost is None or solution.cost_form.trade_off == "budget":
        entries.append(("C", show(solution.cost, 6)))
    if data.task == "regress" and NU.name in solution.function.settings.formulation.values:
        entries.append(("ε", show(solution.cost_form.tube, 6)))
    if solution.weights is not None:
        if exact and exact.weights:
            entries.append(("β", f"({listed(map(str, exact.weights), _MOST_LISTED)})"))
        else:
            entries.append(("β", f"({listed(solution.weights.tolist(), _MOST_LISTED, partial(show, digits=6))})"))
    entries += _strongest_entries(data, solution)
    low, high = (show(end, 6) for end in solution.intercept_interval)
    interval = f", or anything from {low} to {high}" if low != high else ""
    symbol = "β₀ = −ρ" if data.task == "novelty" else "β₀"
    entries.append((symbol, f"{exact.intercept if exact else show(solution.intercept, 6)}{interval}"))
    if data.task == "classify":
        entries.append(("Margin width", show(solution.width, 6)))
    wrong = _WRONG_ROWS[data.task]
    return [
        *entries,
        ("Objectives", f"primal {show(solution.primal_objective, 8)}, dual {show(solution.dual_objective, 8)}"),
        ("KKT violation", show(solution.violation, 2)),
        ("Support vectors", f"{solution.n_support:,}, with {solution.n_bound:,} at the bound"),
        ("Training", f"{solution.errors:,} of {data.training_count:,} {wrong}, Σξ = {show(solution.slack.sum(), 6)}"),
    ]


def _score_text(data: Dataset, rows: UnfittedRows) -> str:
    if rows.f is None:
        return "not scored, as there is no solution"
    if data.task == "regress" and (errors := regression_errors(rows.y, rows.f)):
        return f"RMSE {show(errors.root_mean_squared)}, R² {show(errors.r_squared)} on {counted(errors.count, 'row')}"
    total = len(rows.y)
    correct = rows.correct or 0
    accuracy = f"{correct:,} of {total:,} correct ({correct / total:.1%})"
    if data.task != "novelty":
        return accuracy
    phrases = [f"{np.count_nonzero(rows.predicted == 0):,} of {total:,} predicted novel"]
    if rows.has_labels:
        phrases.append(accuracy)
    if curve := roc(2.0 * rows.y - 1, rows.f):
        phrases.append(f"area under the ROC curve {show(curve.area, 3)}")
    return "; ".join(phrases)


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
