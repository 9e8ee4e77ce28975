"""What `svmstudio fit` found, before it is printed as a report or as JSON."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from svmstudio.cli.data_options import OpenedFile
from svmstudio.core.arrays import Vector
from svmstudio.core.model import Machine

if TYPE_CHECKING:
    from svmstudio.core.exact.solving import ExactSolution


@dataclass(frozen=True, eq=False)
class UnfittedRows:
    """Rows that were predicted but not fitted."""

    targets: Vector
    """±1, or a regression's values."""
    f: Vector | None
    """None where there is no solution."""
    repeated: int
    """How many of them repeat a training row."""


@dataclass(frozen=True, eq=False)
class FitResult:
    opened: OpenedFile
    machine: Machine
    scored: dict[str, UnfittedRows]
    """The held-out rows under "held_out" and the test file's under "test", where there are any."""
    wants_exact: bool
    exact: "ExactSolution | None"
    """The solution in fractions, if it was wanted and there is one."""
