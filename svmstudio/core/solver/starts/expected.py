"""A start from the decision values that the solution is expected to have, as another fold's suggest them.

The loop takes on the worst violators first, some tens at a time. But the rows that stay in doubt are those near the
margin. Here every other row goes straight to the bound that f suggests, and one step decides the rest.
"""

import numpy as np

from svmstudio.core.arrays import Vector
from svmstudio.core.dual import Dual
from svmstudio.core.solver.control import SolveControl
from svmstudio.core.solver.finish import AIM
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.starts.warm import moved_towards
from svmstudio.core.solver.state import SolverState
from svmstudio.core.solver.step import take_step
from svmstudio.core.solver.working_set import LIGHT_DAMPING

# The step takes as many rows as are expected to be free, and this many more.
FURTHER_ROWS = 30


def can_expect(gram: Gram, dual: Dual) -> bool:
    """Return whether `expected_start` can take this problem. Sparse, linear ones have a quicker start."""
    is_plain = dual.is_capped and dual.groups.is_one_zero_sum
    return is_plain and bool(gram.kernel.is_definite) and not gram.is_sparse_and_linear


def expected_start(
    gram: Gram, dual: Dual, last: SolverState | None, f: Vector, free_count: int, control: SolveControl
) -> SolverState:
    """Return a start for a solution near f. `last` is a solution on the same `gram`, which saves computing K·a."""
    shortfall = dual.shortfall(f)
    count = min(free_count + FURTHER_ROWS, int(np.count_nonzero(dual.training)))
    rows = np.sort(np.where(dual.training, np.abs(shortfall), np.inf).argpartition(count - 1)[:count])
    wanted = np.where(shortfall > 0, dual.sides(f) * dual.costs, 0.0)
    if last:
        ratio = dual.cost / last.dual.cost
        a = ratio * last.a
        wanted[rows] = np.where(last.free()[rows], a[rows], np.sign(a[rows]) * dual.costs[rows])
        state = moved_towards(gram, dual, a, ratio * last.u, wanted, f, ratio * last.drift)
    else:
        state = moved_towards(gram, dual, np.zeros(len(f)), np.zeros(len(f)), wanted, f, 0.0)
    # A wrong guess may be far larger than the solution, and so may the rounding that it leaves in u.
    state.drift += state.rounding()
    if (violation := state.violation()) > AIM * dual.unit:
        control.poll()
        control.step_count += 1
        take_step(state, rows, state.intercepts(), violation, LIGHT_DAMPING)
    return state
