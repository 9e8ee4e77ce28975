"""`svmstudio smo`: take steps of SMO from μ = 0, on given pairs or until the KKT conditions hold."""

import argparse
import math
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from svmstudio.analysis.smo.arithmetic import arithmetic_of
from svmstudio.analysis.wording import model_summary
from svmstudio.cli import argument_types
from svmstudio.cli.fit_json import strict_json
from svmstudio.cli.options import add_shared_arguments, opened_from
from svmstudio.cli.progress import terminal_progress
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit_machine
from svmstudio.core.machine.verdicts import is_definite_on_data
from svmstudio.core.numbers import show
from svmstudio.core.phrases import counted
from svmstudio.core.smo.exact import ExactSteps
from svmstudio.core.smo.primal import best_primal
from svmstudio.core.smo.rules import MOST_STEPS, RULES, PairRule
from svmstudio.core.smo.solver import SmoSolver
from svmstudio.core.smo.step import SmoPair
from svmstudio.project.machines import binary_project
from svmstudio.project.notation import in_notation
from svmstudio.project.project import Project

TOLERANCE = 1e-6
# The steps aim a little lower, so that the tolerance still holds once K·μ is computed afresh.
AIM = 0.9 * TOLERANCE
DEFAULT_RULE: PairRule = "gain"
# The report writes out this many of the steps that SMO chose, and lists this many multipliers.
MOST_WRITTEN = 10
MOST_LISTED = 20

Status = Literal["converged", "unfinished", "step_limit", "stalled", "unbounded"]
_SENTENCES: dict[Status, str] = {
    "converged": "Converged after {steps}: the KKT conditions hold to 1e-6.",
    "unfinished": "Unfinished after {steps}: the KKT violation is still {error}, so this is not the solution.",
    "step_limit": "Stopped at the limit of {steps}: the KKT violation is still {error}, so this is not the solution. "
    "Raise --most-steps, scale the features or lower C.",
    "stalled": "Stopped after {steps}, because rounding errors exceed the steps: the KKT violation is still {error}, "
    "so this is not the solution. Scale the features or lower C.",
    "unbounded": "Stopped after {steps}: Lᴅ has no maximum, so there is no hard margin. Give a cost C.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser)
    add = parser.add_argument_group("the steps").add_argument
    add(
        "--pair",
        type=argument_types.pair,
        action="append",
        metavar="I,J",
        help="take the best step on these points; repeat it",
    )
    add("--rule", choices=RULES, help=f"how SMO chooses pairs, after any --pair; default with no pair: {DEFAULT_RULE}")
    add(
        "--most-steps",
        type=argument_types.step_count,
        metavar="N",
        help=f"the most steps that SMO chooses; default: {MOST_STEPS}",
    )
    add("--json", action="store_true", help="print one JSON object instead of the report")


def run(args: argparse.Namespace) -> int:
    opened = opened_from(args)
    project = opened.project
    if project.data.is_multiclass and not project.view.machine:
        raise SettingError(
            f"SMO solves one machine, and these {len(project.data.class_names)} classes need several. "
            "Choose its two classes (--positive and --negative)."
        )
    rule = args.rule or (DEFAULT_RULE if args.most_steps or not args.pair else None)
    with np.errstate(all="ignore"), terminal_progress("Taking steps"):
        steps = _Steps(binary_project(project), writes_out=not args.json)
        for ids in args.pair or ():
            steps.take_given(ids)
        if rule:
            steps.take_chosen(rule, args.most_steps or MOST_STEPS)
        record = steps.record(rule)
    print(strict_json(record) if args.json else _report(steps, record, opened.choices))
    return 0


def _row_of(data: Dataset, point: int) -> int:
    rows = data.rows_of([point])
    if not len(rows):
        raise SettingError(f"--pair: There is no point {point}. The points run from {data.ids[0]} to {data.ids[-1]}.")
    if data.test[rows[0]]:
        raise SettingError(f"--pair: Point {point} is held out for testing, so it has no multiplier.")
    return int(rows[0])


@dataclass
class _Steps:
    project: Project
    writes_out: bool
    records: list[dict[str, Any]] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    """A paragraph for each step that is written out."""
    ending: Status = "unfinished"
    """Why the steps ended, if they did so before the KKT conditions held."""

    def __post_init__(self) -> None:
        self.solver = SmoSolver(self.project.data, self.project.settings)
        self.exact = ExactSteps(self.project.data, self.project.settings)

    def take_given(self, ids: tuple[int, int]) -> None:
        i, j = (_row_of(self.project.data, point) for point in ids)
        pair = self.solver.pair(i, j)
        if pair.best is None:
            self.ending = "unbounded"
        self._take(pair, pair.j.mu if pair.best is None else pair.best, is_written=True)
        self.records[-1]["mu"] = self.solver.mu

    def take_chosen(self, rule: PairRule, most: int) -> None:
        # Steps alone never prove that there is no hard margin: L_D would only go on rising.
        if self.solver.dual.is_hard and self._is_inseparable():
            self.ending = "unbounded"
            return
        for count in range(most):
            pair = self.solver.next_pair(rule, AIM)
            if pair is None or pair.best is None:
                self.ending = "unbounded" if pair else "stalled"
                return
            self._take(pair, pair.best, is_written=count < MOST_WRITTEN)
        self.ending = "step_limit"

    def record(self, rule: PairRule | None) -> dict[str, Any]:
        state = self.solver.state_after(len(self.solver.steps))
        violation = state.violation()
        status = "converged" if violation + state.drift <= TOLERANCE else self.ending
        message = _SENTENCES[status].format(steps=counted(len(self.records), "step"), error=show(violation, 2))
        if status == "converged" and not is_definite_on_data(state):
            message += " The kernel may not be positive semi-definite on this data, so a better solution may exist."
        return {
            "status": status,
            "message": message,
            "rule": rule,
            "steps": self.records,
            "mu": np.abs(state.a),
            "dual_objective": self.solver.dual_objective,
            "primal_objective": best_primal(state.dual, state.a, state.u).objective,
            "kkt_violation": violation,
        }

    def _is_inseparable(self) -> bool:
        return fit_machine(self.project.data, self.project.settings, diagnose=False).verdict is Verdict.NOT_SEPARABLE

    def _take(self, pair: SmoPair[float], mu_j: float, *, is_written: bool) -> None:
        solver = self.solver
        i, j = (self.project.data.ids.item(point.row) for point in (pair.i, pair.j))
        if is_written and self.writes_out:
            count = len(solver.steps)
            by_hand = solver.about_origin(pair, solver.state)
            lines = arithmetic_of(solver, self.exact, count, by_hand, (i, j), mu_j).lines
            texts = (f"  {line.text()}  ({line.remark})" if line.remark else f"  {line.text()}" for line in lines)
            self.written.append("\n".join([f"Step {count + 1}: i = {i}, j = {j}", *texts]))
        solver.take(pair, mu_j)
        bounds = {"low": pair.low, "high": math.inf if pair.high is None else pair.high}
        self.records.append({"i": i, "j": j, "eta": pair.eta, **bounds, "dual_objective": solver.dual_objective})


def _report(steps: _Steps, record: dict[str, Any], choices: tuple[str, ...]) -> str:
    project = steps.project
    paragraphs = [record["message"], *steps.written]
    if unwritten := len(steps.records) - len(steps.written):
        paragraphs.append(f"… and {counted(unwritten, 'further step')}, which --json lists.")
    support = record["mu"].nonzero()[0]
    multipliers = [f"{project.data.ids[row]}: {show(record['mu'][row], 6)}" for row in support[:MOST_LISTED]]
    if len(support) > MOST_LISTED:
        multipliers.append(f"and {len(support) - MOST_LISTED:,} more")
    entries = {
        "Model": model_summary(project.settings),
        "Pairs": RULES[record["rule"]].meaning if record["rule"] else "as given",
        "Dual Lᴅ": show(record["dual_objective"], 8),
        "Primal": show(record["primal_objective"], 8),
        "KKT violation": show(record["kkt_violation"], 2),
        "Points with μ > 0": ", ".join(multipliers) or "none",
    }
    paragraphs.append("\n".join(f"{name:<19}{text}" for name, text in entries.items()))
    own_text = in_notation("\n\n".join(paragraphs), project.view.notation)
    return "\n".join([own_text, "", "Choices made", *(f"  {choice}" for choice in choices)])
