"""SMO from μ = 0 to the optimum under each rule for choosing pairs, for comparing their steps."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.smo.replay import AIM
from svmstudio.core.arrays import Matrix
from svmstudio.core.dataset import Dataset
from svmstudio.core.kkt import OPTIMAL
from svmstudio.core.settings import Settings
from svmstudio.core.smo.rules import RULES, PairRule
from svmstudio.core.smo.solver import SmoSolver

MOST_COMPARED_STEPS = 20_000
STEPS_BETWEEN_REPORTS = 500
MOST_DRAWN = 400


@dataclass(frozen=True, eq=False)
class RuleRun:
    rule: PairRule
    steps: int
    is_finished: bool
    """Whether the KKT conditions hold after these steps."""
    errors: Matrix
    """Rows of a number of steps and the KKT violation after them, thinned for a logarithmic axis."""

    @property
    def steps_text(self) -> str:
        return f"{self.steps:,}" if self.is_finished else f"over {self.steps:,}"


def run_rule(data: Dataset, settings: Settings, rule: PairRule, cancelled: Callable[[], bool]) -> Iterator[RuleRun]:
    """Yield the run now and then, and at its end."""
    solver = SmoSolver(data, settings)
    errors = [solver.state.violation()]
    has_steps_left = True
    while has_steps_left and len(errors) <= MOST_COMPARED_STEPS and not cancelled():
        with np.errstate(all="ignore"):
            for _ in range(STEPS_BETWEEN_REPORTS):
                if not (has_steps_left := solver.take_next(rule, AIM)):
                    break
                errors.append(solver.state.violation())
        counts = np.unique(np.geomspace(1, len(errors), MOST_DRAWN).round().astype(np.int64)) - 1
        yield RuleRun(rule, len(errors) - 1, errors[-1] <= OPTIMAL, np.column_stack([counts, np.take(errors, counts)]))


def compare_rules(data: Dataset, settings: Settings, cancelled: Callable[[], bool]) -> Iterator[tuple[RuleRun, ...]]:
    """Yield the runs so far, one rule after another."""
    runs: dict[PairRule, RuleRun] = {}
    for rule in RULES:
        for run in run_rule(data, settings, rule, cancelled):
            runs[rule] = run
            yield tuple(runs.values())
