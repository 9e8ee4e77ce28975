"""The choice of a start where there is no earlier solution."""

from svmstudio.core.dual import Dual
from svmstudio.core.solver.control import SolveControl
from svmstudio.core.solver.descent import descend
from svmstudio.core.solver.finish import AIM
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.record import note_start
from svmstudio.core.solver.starts.interior import interior_start
from svmstudio.core.solver.starts.pairs import pair_start
from svmstudio.core.solver.starts.repeats import MergedProblem
from svmstudio.core.solver.starts.sample import sample_start
from svmstudio.core.solver.state import SolverState

# On one or two features, a sample places the boundary so well that it is the better start above this many rows.
MANY_ROWS = 4000


def cold_start(gram: Gram, dual: Dual, control: SolveControl) -> SolverState:
    """Return a start that depends on the problem alone."""
    merged = MergedProblem.of(gram, dual)
    if merged is None:
        return _start_of_distinct_rows(gram, dual, control)
    state = _start_of_distinct_rows(merged.gram, merged.dual, control)
    descend(state, AIM * dual.unit, control, whole=False)
    note_start("repeats", state)
    return merged.spread_over(gram, dual, state)


def _start_of_distinct_rows(gram: Gram, dual: Dual, control: SolveControl) -> SolverState:
    state = interior_start(gram, dual)
    note_start("interior", state)
    if state is None and (gram.points.shape[1] > 2 or len(gram) <= MANY_ROWS):
        state = pair_start(gram, dual, control)
        note_start("pairs", state)
    if state is None:
        state = sample_start(gram, dual, control)
        note_start("sample", state)
    return state
