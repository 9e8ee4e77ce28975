"""What the program's own solver does on a problem, step by step, beside SMO on the same problem."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmstudio.analysis.derivation.optimum import without_noise
from svmstudio.analysis.messages import verdict_sentence
from svmstudio.analysis.report_table import ReportCell, ReportTable, RowsOnDemand, ShownNumber
from svmstudio.analysis.smo.comparison import RuleRun, run_rule
from svmstudio.core.arrays import Indices
from svmstudio.core.errors import DataError
from svmstudio.core.findings import Verdict
from svmstudio.core.formulations.base import CostForm
from svmstudio.core.model import Machine
from svmstudio.core.numbers import show, subscript
from svmstudio.core.smo.solver import why_not_smo
from svmstudio.core.solver.record import RecordedQP, RecordedStart, RecordedStep, StartMethod, recording
from svmstudio.project.project import Project

MOST_NAMED_POINTS = 5
_STARTS: dict[StartMethod, str] = {
    "interior": "An interior-point method in β",
    "pairs": "SMO within blocks of violators",
    "sample": "A rough estimate of the support vectors",
    "gradient": "Projected gradient steps",
    "repeats": "A solve with equal rows merged",
}


class StoryEntry(NamedTuple):
    """One QP of a step, or a step that needed none."""

    step: int
    qp: RecordedQP | None
    is_last: bool
    """Earlier QPs of the same step were tried, and their answers rejected."""


@dataclass(frozen=True, eq=False)
class SolverStory:
    """A cold solve of one machine."""

    starts: Sequence[RecordedStart]
    steps: Sequence[RecordedStep]
    points: Sequence[Indices]
    """For each step, the number of the point of each variable in its working set."""
    final_error: float | None
    """The KKT violation at the end, if there is a solution."""
    outcome: str
    """Why there is none, if so."""
    smo: RuleRun | None = None
    why_no_smo: str = ""
    progress: float = 1.0

    @property
    def qp_count(self) -> int:
        return sum(len(step.qps) for step in self.steps)

    @cached_property
    def entries(self) -> list[StoryEntry]:
        return [
            StoryEntry(index, qp, qp is None or qp is step.qps[-1])
            for index, step in enumerate(self.steps)
            for qp in step.qps or (None,)
        ]

    def entry_of(self, step: int) -> int:
        """Return the index of a step's last entry."""
        return max(index for index, entry in enumerate(self.entries) if entry.step <= max(step, 0))


def solver_story(project: Project, cancelled: Callable[[], bool]) -> Iterator[SolverStory]:
    """Yield the record of the solver, and then that with SMO's steps as they are taken."""
    # The window imports this module for its values alone, and should not wait for the solver to load.
    from svmstudio.core.machine.fitter import MachineFitter

    data = project.data
    settings = project.settings
    with recording() as record:
        machine = MachineFitter(diagnose=False).fit(data, settings, should_stop=cancelled)
    if machine.verdict is Verdict.NEEDS_POINTS:
        raise DataError(verdict_sentence(machine))
    rows = settings.formulation.dual(data).rows
    ids = data.ids if rows is None else data.ids[rows]
    solution = machine.solution if machine.solved else None
    points = [ids[step.variables] for step in record.steps]
    final_error = solution.violation if solution else None
    story = SolverStory(record.starts, record.steps, points, final_error, _outcome(machine))
    if solution and (not isinstance(settings.formulation, CostForm) or settings.formulation.is_budgeted):
        is_soft = np.isfinite(solution.cost) and solution.cost > 0
        settings = replace(settings, formulation=solution.cost_form.with_cost(solution.cost)) if is_soft else settings
    if reason := why_not_smo(data, settings) or ("" if solution else "There is no solution for SMO to reach."):
        yield replace(story, why_no_smo=reason)
        return
    yield replace(story, progress=0.5)
    for run in run_rule(data, settings, project.view.smo.rule, cancelled):
        story = replace(story, smo=run)
        yield replace(story, progress=0.5)
    yield story


def _outcome(machine: Machine) -> str:
    return "" if machine.solved else verdict_sentence(machine)


def start_sentence(story: SolverStory) -> str:
    """Return what came before the steps, and how far it got."""
    if not story.starts:
        return "It began at μ = 0. Each step improves a working set of multipliers, while the rest stay fixed."
    reached = (
        f"{_STARTS[start.method]} reached a KKT violation of {show(start.violation, 2)} on {start.size:,} variables."
        for start in {start.method: start for start in story.starts}.values()
    )
    return f"It began with a quick start. {' '.join(reached)}"


def steps_table(story: SolverStory) -> ReportTable:
    def cells(index: int) -> Sequence[ReportCell]:
        entry = story.entries[index]
        step = story.steps[entry.step]
        points = np.unique(story.points[entry.step])
        named = ", ".join(map(str, points)) if len(points) <= MOST_NAMED_POINTS else f"{len(points):,} points"
        gain = step.gain if entry.is_last else 0.0
        return (
            entry.step + 1,
            named if step.among is None else f"{named} of {step.among:,}",
            f"{entry.qp.backend.upper()}, size {entry.qp.size}" if entry.qp else "no QP",
            ShownNumber(step.violation, show(step.violation, 2)),
            ShownNumber(gain, show(gain, 3) if gain else "rejected"),
        )

    header = ("Step", "Working set", "QP", "Violation before", "Rise in Lᴅ")
    return ReportTable("The solver's steps", header, RowsOnDemand(len(story.entries), cells))


def qp_table(qp: RecordedQP, points: Indices) -> ReportTable:
    """Return a QP with a row for each variable. They are named by their points if they are the whole working set."""
    count = len(qp.linear)
    names = points[:count].tolist() if qp.size == len(points) else range(1, count + 1)
    answer = np.full(count, np.nan) if qp.answer is None else without_noise(qp.answer, np.abs(qp.answer).max(initial=0))
    columns = np.column_stack([answer, qp.low, qp.high, qp.linear, qp.equalities.T, qp.hessian])
    sums = ["A"] if len(qp.totals) == 1 else [f"A{subscript(group + 1)}" for group in range(len(qp.totals))]
    header = ["Point" if qp.size == len(points) else "Variable", "x", "lb", "ub", "q", *sums]
    rows = RowsOnDemand(count, lambda row: [names[row], *columns[row].tolist()])
    return ReportTable("A QP that went to qpsolvers", [*header, *(f"P{subscript(name)}" for name in names)], rows)


def qp_sentence(qp: RecordedQP | None) -> str:
    """Return what the table of a QP means, or why a step has none."""
    if not qp:
        return "This working set is large, so its equations were solved directly, and no QP went to qpsolvers."
    totals = ", ".join(show(total, 2) for total in without_noise(qp.totals, 1.0))
    equality = f"Ax = {totals} and " if totals else ""
    kept = f" Only {len(qp.linear)} of its {qp.size} variables were kept." if len(qp.linear) < qp.size else ""
    return (
        f"Minimise ½xᵀPx + qᵀx with {equality}lb ≤ x ≤ ub. x is the change in μ·y, scaled to make P's diagonal 1.{kept}"
    )
