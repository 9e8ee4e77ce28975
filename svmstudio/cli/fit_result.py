"""What `svmstudio fit` found, before it is printed as a report or as JSON."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.cli.data_options import OpenedFile
from svmstudio.core.arrays import Vector
from svmstudio.core.metrics import predicted_classes
from svmstudio.core.model import Model
from svmstudio.project.machines import machine_project

if TYPE_CHECKING:
    from svmstudio.core.exact.solving import ExactSolution


@dataclass(frozen=True, eq=False)
class UnfittedRows:
    """Rows that were predicted but not fitted."""

    y: NDArray[Any]
    """Class indices, or a regression's values."""
    f: Vector | None
    """With several classes, it has a column for each machine. None where there is no solution."""
    predicted: NDArray[Any] | None
    """In the terms of `y`."""
    repeated: int
    """How many of them repeat a training row."""
    has_labels: bool = True
    """In novelty detection there may be none, and `y` then takes every row as normal."""

    @property
    def correct(self) -> int | None:
        """How many classes were predicted correctly."""
        return int(np.count_nonzero(self.predicted == self.y)) if self.predicted is not None else None


@dataclass(frozen=True, eq=False)
class FitResult:
    opened: OpenedFile
    model: Model
    scored: dict[str, UnfittedRows]
    """The held-out rows under "held_out" and the test file's under "test", where there are any."""
    wants_exact: bool

    @cached_property
    def exact(self) -> "ExactSolution | None":
        """The solution of one machine in fractions, if it was wanted and there is one."""
        solution = self.model.worst.solution
        if not (self.wants_exact and solution and self.model.solved) or self.model.class_count:
            return None
        from svmstudio.core.exact.solving import solve_exactly

        return solve_exactly(self.opened.project.data, self.opened.project.settings, solution)

    @cached_property
    def voting_errors(self) -> int | None:
        """With several classes, how many training rows the vote misclassifies."""
        training = self.opened.project.data.training
        return int(np.count_nonzero(self.model.predict(training.x) != training.y)) if self.model.solved else None

    @property
    def support_count(self) -> int | None:
        return self.model.support_count if self.model.solved else None

    @cached_property
    def of_each_machine(self) -> list["FitResult"]:
        """With several classes, each machine's result as that of its own two classes."""
        results = []
        for column, (machine, sides) in enumerate(zip(self.model.machines, self.model.sides, strict=True)):
            project = machine_project(self.opened.project, sides)
            scored = {}
            for key, rows in self.scored.items():
                is_own = (rows.y == sides.positive) | (rows.y == sides.negative) | (sides.negative is None)
                f = None if rows.f is None else rows.f[is_own, column]
                y = (rows.y[is_own] == sides.positive).astype(np.int64)
                scored[key] = UnfittedRows(y, f, None if f is None else predicted_classes(f), repeated=0)
            opened = replace(self.opened, project=project, choices=())
            results.append(FitResult(opened, Model((machine,)), scored, self.wants_exact))
        return results
