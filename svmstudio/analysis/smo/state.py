"""What the window is told about the state after some steps of SMO."""

from dataclasses import dataclass
from typing import Literal

from svmstudio.analysis.smo.arithmetic import StepArithmetic
from svmstudio.analysis.smo.dual_plane import DualPlane
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.smo.step import SmoPair


@dataclass(frozen=True, eq=False)
class ShownStep:
    """The pair that the view shows: one that was picked or is suggested, or else that of the last step."""

    kind: Literal["picked", "suggested", "taken"]
    steps_before: int
    ids: tuple[int, int]
    pair: SmoPair[float]
    """Before the step."""
    objective: float
    """L_D before the step."""
    mu_j: float | None
    """After the step, if it has been taken."""
    arithmetic: StepArithmetic

    @property
    def can_improve(self) -> bool:
        """Whether the best place on the segment is another than the one that is shown."""
        place = self.pair.j.mu if self.mu_j is None else self.mu_j
        return self.pair.best is not None and not self.pair.is_same_place(place, self.pair.best)


@dataclass(frozen=True, eq=False)
class SmoState:
    """The multipliers themselves are in the machine's solution."""

    count: int
    """How many steps led here."""
    total: int
    """How many steps there are, with those that were stepped back over."""
    history: Matrix
    """Rows of a step's number, L_D and the primal objective, up to `total`. A long history is thinned."""
    dual_objective: float
    primal_objective: float
    has_primal: bool
    """False for a kernel that is not positive semi-definite, whose primal bounds nothing."""
    has_maximum: bool
    """False where the program's own solver has proved that there is no hard margin."""
    violators: Indices
    """The numbers of the points that violate their KKT condition, worst first."""
    violations: Vector
    """By how much each does, in units of y·f."""
    next_pair: tuple[int, int] | None
    """The points that the next best step takes, unless a pair is picked. None if no step is left."""
    step: ShownStep | None
    fractions: dict[int, str]
    """By point number, each μ as a fraction, where they are short."""
    plane: DualPlane | None
    """It is made only while its tab is in front."""
