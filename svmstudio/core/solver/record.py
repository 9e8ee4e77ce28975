"""A record of a solve's steps, which is kept only while someone asks for one."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.solver.state import SolverState

StartMethod = Literal["interior", "pairs", "sample", "gradient", "repeats"]

# Once the recorded matrices hold this many entries, only so many variables of each further QP are kept.
MOST_ENTRIES = 1_000_000
FEW_VARIABLES = 8


@dataclass(frozen=True, eq=False)
class RecordedQP:
    """Minimise ½xᵀPx + qᵀx subject to Ax = b and lb ≤ x ≤ ub, as qpsolvers was given it."""

    backend: str
    size: int
    """How many variables it has. In a long solve, the arrays hold only the first few."""
    hessian: Matrix
    linear: Vector
    low: Vector
    high: Vector
    equalities: Matrix
    totals: Vector
    answer: Vector | None


@dataclass(frozen=True, eq=False)
class RecordedStep:
    variables: Indices
    """The working set, as variables of the whole dual."""
    among: int | None
    """The size of the sample, shortlist or merged problem that the step was taken in. None for the whole problem."""
    violation: float
    """The KKT violation among those, before the step."""
    gain: float
    """By how much L_D rose. It is 0 if the step was rejected."""
    qps: tuple[RecordedQP, ...]
    """A large working set may need none: it is solved by a factorisation or by conjugate gradients."""


class RecordedStart(NamedTuple):
    """A cheaper method that came before the steps."""

    method: StartMethod
    size: int
    """How many variables it worked on."""
    violation: float
    """The KKT violation among those, when it ended."""


@dataclass(eq=False)
class SolveRecord:
    starts: list[RecordedStart] = field(default_factory=list)
    steps: list[RecordedStep] = field(default_factory=list)
    _waiting: list[RecordedQP] = field(default_factory=list)
    _entries: int = 0

    def add_qp(
        self,
        backend: str,
        objective: tuple[Matrix, Vector],
        box: tuple[Vector, Vector],
        equalities: tuple[Matrix, Vector] | None,
        answer: Vector | None,
    ) -> None:
        """Note a QP of the step that is under way."""
        hessian, linear = objective
        kept = slice(None if self._entries < MOST_ENTRIES else FEW_VARIABLES)
        matrix, totals = equalities or (np.empty((0, len(linear))), np.empty(0))
        hessian = hessian[kept, kept].copy()
        self._entries += hessian.size
        low, high = (bounds[kept] for bounds in box)
        answer = None if answer is None else answer[kept]
        self._waiting.append(
            RecordedQP(backend, len(linear), hessian, linear[kept], low, high, matrix[:, kept], totals, answer)
        )

    def add_step(self, variables: Indices, among: int | None, violation: float, gain: float) -> None:
        self.steps.append(RecordedStep(variables, among, violation, gain, tuple(self._waiting)))
        self._waiting.clear()


OPEN_RECORD: ContextVar[SolveRecord | None] = ContextVar("OPEN_RECORD", default=None)


def note_start(method: StartMethod, state: SolverState | None) -> None:
    """Record that a start reached this state, if it got anywhere and a record is open."""
    if (record := OPEN_RECORD.get()) and state and state.a.any():
        record.starts.append(RecordedStart(method, len(state.a), state.violation()))


@contextmanager
def recording() -> Iterator[SolveRecord]:
    """Record the steps of every solve within the block."""
    record = SolveRecord()
    token = OPEN_RECORD.set(record)
    try:
        yield record
    finally:
        OPEN_RECORD.reset(token)
