"""What a fit can find, as codes with numbers. `analysis.messages` puts them into words."""

from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum, auto
from typing import NamedTuple


class Verdict(StrEnum):
    """From the best to the worst."""

    OPTIMAL = "optimal"
    OPTIMAL_TO_ROUNDING = "optimal_to_rounding"
    STATIONARY = "stationary"
    PREVIEW = "preview"
    """A feasible μ on the way to the optimum."""
    STOPPED = "stopped"
    NOT_SEPARABLE = "not_separable"
    NEEDS_POINTS = "needs_points"

    @property
    def is_solved(self) -> bool:
        """Whether the KKT check passed."""
        return self in (Verdict.OPTIMAL, Verdict.OPTIMAL_TO_ROUNDING, Verdict.STATIONARY)


class State(IntEnum):
    """Where a point stands. In regression, read "outside the margin" as "inside the tube"."""

    OUTSIDE = 0
    """μ = 0 and y·f > 1."""
    TOUCHING = 1
    """μ = 0 and y·f = 1: on the margin, but not needed."""
    FREE = 2
    """0 < μ < C and y·f = 1."""
    BOUND = 3
    """μ = C (or μ > 0 where k > 1) and correctly classified, or outside the tube."""
    MISCLASSIFIED = 4
    """As BOUND, but on the wrong side."""
    HELD_OUT = 5


class Reason(Enum):
    """Why a fit has its verdict. The comments list the `Finding`'s numbers and names."""

    CONDITIONS_HOLD = auto()
    HOLD_TO_ROUNDING = auto()  # the error
    INDEFINITE = auto()
    PERHAPS_INDEFINITE = auto()
    STILL_SOLVING = auto()  # the error, if there is a solution to draw
    CANCELLED = auto()  # likewise
    CANCELLED_BEFORE_START = auto()
    OVERTAKEN = auto()
    UNFINISHED = auto()  # how many steps of SMO the user has taken
    FAILED = auto()  # the error's message
    INTERRUPTED = auto()  # likewise, where another try may succeed
    OVERFLOW = auto()
    BUDGET_TOO_SMALL = auto()  # the budget, and the least total slack that was reached or 0
    NU_OUT_OF_RANGE = auto()  # the nearest ν that works, and the error's message
    ROUNDING_DOMINATES = auto()  # the error
    ILL_CONDITIONED = auto()  # the error
    UNBOUNDED_WITH_SLACK_POWER = auto()
    UNBOUNDED_WITHOUT_COST = auto()
    GAP_TOO_NARROW = auto()  # the task
    GAP_UNDECIDED = auto()  # the task
    TUBE_TOO_NARROW = auto()  # ε
    HULLS_MEET = auto()
    HULLS_MEET_IN_FEATURE_SPACE = auto()
    NO_POINTS = auto()  # the task
    ALL_HELD_OUT = auto()  # the task
    ONE_CLASS = auto()  # the class that is present, and the one that is absent


class Case(Enum):
    """A special case that a solution can be in. The comments list the `Note`'s numbers."""

    INTERCEPT_INTERVAL = auto()  # its ends
    ZERO_WEIGHTS = auto()  # the constant f
    ZERO_WEIGHTS_BY_BUDGET = auto()  # the constant f
    INDEFINITE = auto()
    PERHAPS_INDEFINITE = auto()
    MU_NOT_UNIQUE = auto()  # how many points are on the margins
    SEPARABLE_BUT_MISCLASSIFIED = auto()  # the errors, C, and for k = 1 the C from which the margin is the hard one


@dataclass(frozen=True)
class Finding:
    reason: Reason
    numbers: tuple[float, ...] = ()
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Note:
    case: Case
    numbers: tuple[float, ...] = ()


class Condition(NamedTuple):
    """One KKT condition in a formulation's own symbols, as our check found it."""

    name: str
    formula: str
    residual: float
    holds: bool
    remark: str = ""
