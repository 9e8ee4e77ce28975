"""Which rows a step works on.

`lower` and `upper` are the least and the greatest intercept that each row allows, and `intercept` is its group's
present estimate. A row violates KKT where lower > intercept, so that its multiplier should rise, or where
upper < intercept, so that it should fall.
"""

from collections.abc import Iterator

import numpy as np

from svmstudio.core.arrays import Indices, Vector
from svmstudio.core.solver.band import BandLayout
from svmstudio.core.solver.state import SolverState

# The free rows are joined, from each side, by up to this many that violate.
CANDIDATES = 20
# They are also joined by a few that miss doing so by less than this many times the violation. Rows that are further
# off would stay at their bounds, and where K is singular they would cost the step most of its digits.
SPARE_CANDIDATES = 7
SPARE_REACH = 5.0
# With more free rows than this a step is costly, and takes on one candidate for every few of them.
MANY_FREE = 120
FREE_PER_CANDIDATE = 4
# With more free rows than this, cheap blocks of the worst violators go first, while the violation is coarse.
VERY_MANY_FREE = 700
COARSE_VIOLATION = 0.1
BLOCK_SIZE = 32
# Blocks alone can converge very slowly, so a full step follows this many, well before the loop would give up.
BLOCKS_IN_A_ROW = 15
# With more free rows than this, a local kernel is solved by neighbourhoods of the worst pair, if K is above
# LEAST_SIMILARITY for no more than NEIGHBOURS of the rows.
LOCAL_ABOVE = 1000
NEIGHBOURS = 500
LEAST_SIMILARITY = 0.05
# An indefinite block needs its eigenvectors, which are too slow above this size.
MOST_INDEFINITE = 1000
# With up to this many violators, an edit was local, and candidates are ranked by their K with the worst violator.
FEW_VIOLATORS = 8
# This is added to that K, so that distant rows still count.
BASE_SIMILARITY = 0.05
# A step that may be the last is barely damped, so that it leaves nothing over.
LIGHT_DAMPING = 1e-10
FIRM_DAMPING = 1e-2


def working_sets(
    state: SolverState, lower: Vector, upper: Vector, free: Indices, intercept: Vector | float, count: int
) -> Iterator[tuple[Indices, float]]:
    """Yield working sets to try until one helps, each with the damping that suits it. `count` numbers the step."""
    pair = state.dual.groups.worst_pair(lower, upper)
    is_coarse = lower[pair[0]] - upper[pair[1]] > COARSE_VIOLATION * state.dual.unit
    blocks_first = (
        len(free) > VERY_MANY_FREE and state.dual.exponent == 1 and is_coarse and (count + 1) % BLOCKS_IN_A_ROW
    )
    too_large = len(free) > MOST_INDEFINITE and not state.gram.kernel.is_definite
    is_local = len(free) > LOCAL_ABOVE and (blocks_first or not BandLayout.of(state.gram, free))
    if is_local and (rows := _neighbourhoods(state, lower, upper, intercept, pair)) is not None:
        yield rows, FIRM_DAMPING
    elif not (blocks_first or too_large):
        yield _free_and_violators(state, lower - intercept, upper - intercept, free, pair, is_first_step=not count)
    if len(free) > MANY_FREE:
        yield _joined(free[:0], lower - intercept, upper - intercept, BLOCK_SIZE, BLOCK_SIZE), LIGHT_DAMPING
    yield pair, LIGHT_DAMPING


def shortlist(lower: Vector, upper: Vector, intercept: Vector | float, free: Indices, count: int) -> Indices:
    """Return the free rows, and `count` others from each side. `lower` and `upper` are overwritten."""
    if isinstance(intercept, np.ndarray):
        # Only the order matters, which one common intercept would not change.
        lower -= intercept
        upper -= intercept
    lower[free] = -np.inf
    upper[free] = np.inf
    return _joined(free, lower, upper, count, count)


def _free_and_violators(
    state: SolverState, rise: Vector, fall: Vector, free: Indices, pair: Indices, *, is_first_step: bool
) -> tuple[Indices, float]:
    """Return the free rows with the worst violators, and the damping. `rise` and `fall` are overwritten.

    They are the bounds less the intercept, so a violator has rise > 0 or fall < 0.
    """
    worst = pair[:1] if rise[pair[0]] > -fall[pair[1]] else pair[1:]
    violation = rise[pair[0]] - fall[pair[1]]
    reach = SPARE_REACH * violation
    # Most rows that violate just after a large edit do so only until the free rows have moved, so few are taken on.
    is_whole = state.gram.rows_in_whole is None
    follows_large_edit = is_whole and is_first_step and violation > COARSE_VIOLATION * state.dual.unit
    rise[free] = -np.inf
    fall[free] = np.inf
    rising = int(np.count_nonzero(rise > 0))
    falling = int(np.count_nonzero(fall < 0))
    many = len(free) > MANY_FREE
    most = CANDIDATES
    if many and state.dual.exponent > 1:
        # With k > 1 every support vector is free, so their number must be able to grow quickly.
        most = max(most, len(free))
    elif many and not follows_large_edit:
        most = max(most, len(free) // FREE_PER_CANDIDATE)
    most_rising = min(rising + SPARE_CANDIDATES, int(np.count_nonzero(rise > -reach)), most)
    most_falling = min(falling + SPARE_CANDIDATES, int(np.count_nonzero(fall < reach)), most)
    if is_first_step and rising + falling <= FEW_VIOLATORS and state.gram.kernel.is_local:
        similarity = state.gram.rows(worst)[0] + BASE_SIMILARITY
        rise /= similarity
        fall /= similarity
    rows = _joined(free, rise, fall, most_rising, most_falling)
    return rows, FIRM_DAMPING if many and rising + falling > most else LIGHT_DAMPING


def _joined(rows: Indices, rise: Vector, fall: Vector, rising: int, falling: int) -> Indices:
    """Return these rows, with the `rising` others of the greatest `rise` and the `falling` of the least `fall`."""
    chosen = np.zeros(len(rise), bool)
    chosen[rows] = True
    for rank, count in ((-rise, rising), (fall, falling)):
        movable = (rank < np.inf).nonzero()[0]
        chosen[movable if count >= len(movable) else movable[rank[movable].argpartition(count)[:count]]] = True
    return chosen.nonzero()[0]


def _neighbourhoods(
    state: SolverState, lower: Vector, upper: Vector, intercept: Vector | float, pair: Indices
) -> Indices | None:
    """Return the free and violating rows nearest to the worst pair, or None if the kernel reaches well beyond them."""
    if not state.gram.kernel.is_local:
        return None
    active = (lower > intercept) | (upper < intercept) | state.free()
    active[pair] = True
    rows = active.nonzero()[0]
    if np.count_nonzero(state.gram.rows(pair).max(axis=0)[rows] > LEAST_SIMILARITY) > NEIGHBOURS:
        return None
    distances = state.gram.squared_distances(pair, rows).min(axis=0)
    return np.sort(rows[distances.argpartition(NEIGHBOURS)[:NEIGHBOURS]])
