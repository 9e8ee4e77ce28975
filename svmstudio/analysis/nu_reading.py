"""What is shown beside ν: the two shares that it lies between, the range that works, and the equivalent C or ε."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.wording import equivalent_values
from svmstudio.core.findings import Reason, State
from svmstudio.core.formulations.nu import NU
from svmstudio.core.formulations.nu_svc import greatest_nu
from svmstudio.core.model import Solution
from svmstudio.core.numbers import show
from svmstudio.project.project import Project

# Shares and ν are compared to this much, since ν·n is rounded.
SAME_SHARE = 1e-9


@dataclass(frozen=True)
class NuReading:
    lines: tuple[tuple[str, str], ...] = ()
    """Names, with their values."""
    shares: tuple[float, float] | None = None
    """Of the training points: those with slack, and the support vectors."""
    working_range: tuple[float, float] = (0.0, 1.0)
    """No ν outside it works."""


class NuReader:
    """Reads one frame after another. The least useful ν is known once a fit was refused, until the problem changes."""

    def __init__(self) -> None:
        self._least: tuple[Project, float] | None = None

    def read(self, frame: Frame) -> NuReading:
        """Of several machines, it gives the shares that are nearest to ν, and the range of their C."""
        task = frame.project.data.task
        shown = frame.shown.model
        solutions = [each.solution for each in shown.machines if each.solution] if shown and shown.solved else []
        nu = solutions[0].function.settings.formulation.values.get(NU.name) if solutions else None
        shares = None
        values = ["—", "—", "—"]
        if nu is not None:
            with_slack, support = zip(*map(_shares, solutions), strict=True)
            shares = (max(with_slack), min(support))
            values = [*(_compared(share, nu) for share in shares), _equivalent(solutions)]
        names = ["Share novel" if task == "novelty" else "Share with slack", "Support vectors"]
        if task != "novelty":
            names.append("Same model as")
        return NuReading(tuple(zip(names, values, strict=False)), shares, self._working_range(frame))

    def _working_range(self, frame: Frame) -> tuple[float, float]:
        project = frame.project
        if project.data.task != "classify":
            return 0.0, 1.0
        any_nu = Project(project.data, replace(project.settings, formulation=type(project.settings.formulation)()))
        machine = frame.machine
        if machine and not frame.is_behind and machine.finding.reason is Reason.NU_OUT_OF_RANGE:
            nearest = machine.finding.numbers[0]
            if nearest > project.settings.formulation.values[NU.name]:
                self._least = (any_nu, nearest)
        least = self._least[1] if self._least and self._least[0] == any_nu and not frame.is_hidden else 0.0
        return least, greatest_nu(project.data, project.settings.multiclass)


def _shares(solution: Solution) -> tuple[float, float]:
    count = int(np.count_nonzero(solution.states != State.HELD_OUT))
    with_slack = solution.errors if solution.cost_form.task == "novelty" else int(np.count_nonzero(solution.slack))
    return with_slack / count, solution.n_support / count


def _equivalent(solutions: list[Solution]) -> str:
    if len(solutions) == 1:
        return equivalent_values(solutions[0])
    costs = [solution.cost for solution in solutions]
    return f"C = {show(min(costs), 2)} to {show(max(costs), 2)}"


def _compared(share: float, nu: float) -> str:
    if abs(share - nu) <= SAME_SHARE:
        return f"{show(share, 3)} = ν"
    return f"{show(share, 3)} {'<' if share < nu else '>'} ν"
