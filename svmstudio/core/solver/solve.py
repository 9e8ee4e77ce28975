"""The solver's entry point."""

from typing import NamedTuple

from svmstudio.core.dual import Dual
from svmstudio.core.solver.control import Cancelled, SolveControl
from svmstudio.core.solver.finish import converge
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.record import note_start
from svmstudio.core.solver.starts.cold import cold_start
from svmstudio.core.solver.starts.sparse import approach_optimum, suits_gradient_steps, without_support
from svmstudio.core.solver.starts.warm import at_new_bounds
from svmstudio.core.solver.state import Outcome, SolverState


class Solved(NamedTuple):
    state: SolverState
    outcome: Outcome


def solve(gram: Gram, dual: Dual, start: SolverState | None, control: SolveControl, *, commit: bool) -> Solved:
    """Minimise the dual, from a `start` on the same `gram` or else cold. The start may be for another cost.

    With `commit`, the multipliers are polished and K·a is computed afresh. `Cancelled` carries the state reached.
    """
    state = start
    takes_gradient_steps = suits_gradient_steps(gram, dual) and (start is None or start.dual is not dual)
    try:
        if state is None or state.dual.is_hard != dual.is_hard:
            state = without_support(gram, dual) if takes_gradient_steps else cold_start(gram, dual, control)
        elif state.dual is not dual:
            state = at_new_bounds(gram, dual, state.a, state.u, state.dual.costs, state.dual.cost, state.drift)
        if takes_gradient_steps:
            approach_optimum(state, control)
            note_start("gradient", state)
        return Solved(state, converge(state, control, commit=commit))
    except Cancelled as cancelled:
        cancelled.state = state or cancelled.state
        raise
