"""The Path over C page: the path as curves that are quick to draw, and its changes of state."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.messages import verdict_sentence
from svmstudio.analysis.wording import state_titles
from svmstudio.core.arrays import Indices, Matrix
from svmstudio.core.errors import DataError
from svmstudio.core.numbers import show
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.axes import without_tuned_value
from svmstudio.core.tuning.path import MOST_LOCATED, CostPath, StateChange, has_cost, has_fixed_loss, on_path
from svmstudio.project.project import Project

# More segments than this could not be redrawn for every frame of a drag.
MOST_SEGMENTS = 20_000
MOST_CURVES = 1500
RESTING_SHARES = (-1, 0, 1)
"""The values of μ/C at which a multiplier rests: 0 and its bounds."""
# A jump to a change lands this factor beyond it, so that the canvas shows the new state and not the tie.
OVERSTEP = 1.002
MOST_CHANGES_LISTED = 2
DRAG_HINT = "Drag along the charts to move C."
NO_COST = "Novelty detection has no cost C, so it has no path. Move ν to see its multipliers change."
NU_HINT = "This ν gives the same solution as the marked C. Moving C changes the model from ν-SVC to C-SVC."
HINT = f"{DRAG_HINT} Shift-click a curve to select its point."


@dataclass(frozen=True, eq=False)
class PathCurves:
    """The segments of the path in which a multiplier is neither 0 nor at its bound."""

    path: CostPath
    starts: Matrix
    """Each segment's C and μ/C, of shape (segments, 2), as is `ends`."""
    ends: Matrix
    rows: Indices
    """The point that each segment belongs to."""
    left_out: int
    """How many points have such segments that are not drawn."""

    @property
    def progress(self) -> float:
        return self.path.progress


def trace(project: Project, cancelled: Callable[[], bool]) -> Iterator[CostPath]:
    """Trace the project's path over C, and yield the path so far."""
    from svmstudio.core.fitting import fit
    from svmstudio.core.remedies import with_remedies
    from svmstudio.core.tuning.path_tracing import trace_path

    if not has_cost(project.settings):
        raise DataError(NO_COST)
    try:
        yield from trace_path(project.data, project.settings, cancelled)
    except DataError as error:
        # There are too few points, or K overflows. A fit fails at once for the same reason, and gives better advice.
        model = with_remedies(fit(project.data, project.settings), project.data, project.settings)
        raise DataError(verdict_sentence(model.machines[0])) from error


def curves_of(path: CostPath) -> PathCurves:
    """Cut each moving multiplier's curve into segments. If there are too many, a fixed random sample is kept."""
    shares = path.shares[np.isfinite(path.support)]
    resting = (shares == shares[:1]).all(axis=0) & np.isin(shares, RESTING_SHARES).all(axis=0)
    moving = np.random.default_rng(0).permutation(np.flatnonzero(~resting))
    parts = [np.empty((0, 5))]
    room = MOST_SEGMENTS
    for row in moving[:MOST_CURVES].tolist():
        curve = path.share_curve(row)
        segments = np.column_stack([curve[:-1], curve[1:], np.full(len(curve) - 1, row)])
        flat = (segments[:, 1] == segments[:, 3]) & np.isin(segments[:, 1], RESTING_SHARES)
        segments = segments[~flat & np.isfinite(segments).all(axis=1)]
        room -= len(segments)
        if room < 0:
            break
        parts.append(segments)
    table = np.vstack(parts)
    left_out = len(moving) - (len(parts) - 1)
    return PathCurves(path, table[:, :2], table[:, 2:4], table[:, 4].astype(np.int64), left_out)


def present_cost(frame: Frame) -> float | None:
    """Return the C of the only or the chosen machine: infinite for the hard margin, None until a solution tells it."""
    frame = frame.binary
    stated = frame.project.settings.formulation.stated_cost
    if stated is None and frame.current_solution:
        return frame.current_solution.cost
    return stated


def at_cost(project: Project, cost: float) -> Project:
    """Return the project with a soft margin at this C."""
    return replace(project, settings=on_path(project.settings, cost))


def path_settings(settings: Settings) -> Settings:
    """Return as much of the settings as the path depends on."""
    return without_tuned_value(on_path(settings, 1.0))


def neighbouring_change(path: CostPath, cost: float, direction: int) -> StateChange | None:
    """Return the next change of state above `cost` (direction 1) or below it (−1).

    Going down skips the change that `cost` lies just beyond, since that is where the last jump landed.
    """
    changes = path.changes or ()
    index = _count_passed(changes, cost)
    if direction < 0:
        if index and cost <= changes[index - 1].cost * OVERSTEP:
            index = bisect_left(changes, changes[index - 1].cost, key=_cost_of)
        index -= 1
    return changes[index] if 0 <= index < len(changes) else None


def changes_at(path: CostPath, cost: float) -> tuple[StateChange, ...]:
    """Return the changes of state that happen at exactly this C."""
    changes = path.changes or ()
    return changes[bisect_left(changes, cost, key=_cost_of) : _count_passed(changes, cost)]


def cost_just_beyond(path: CostPath, change: StateChange) -> float:
    """Return a C that lies above this change of state and below the next."""
    following = neighbouring_change(path, change.cost, 1)
    halfway = (change.cost + following.cost) / 2 if following else math.inf
    return min(change.cost * OVERSTEP, halfway)


def describe_last_change(path: CostPath, cost: float) -> str:
    """Return a sentence on the last change of state at or below `cost`, or on why there is none."""
    if path.progress < 1:
        return HINT
    if path.changes is None:
        if len(path.data) > MOST_LOCATED:
            return f"With over {MOST_LOCATED:,} training points, changes of state are not marked."
        if not has_fixed_loss(path.settings):
            return f"ν stays fixed and ε changes with C, so changes of state are not marked. {DRAG_HINT}"
        return "This kernel is indefinite, so the solution may jump, and changes of state are not marked."
    passed = _count_passed(path.changes, cost)
    if not passed:
        return HINT
    last_cost = path.changes[passed - 1].cost
    changes = changes_at(path, last_cost)
    titles = state_titles(path.data, path.settings)
    moves = ", ".join(
        f"#{path.data.ids[change.row]} “{titles[change.before]}” → “{titles[change.after]}”"
        for change in changes[:MOST_CHANGES_LISTED]
    )
    more = ", and more" if len(changes) > MOST_CHANGES_LISTED else ""
    return f"Last change, at C = {show(last_cost)}: {moves}{more}. {DRAG_HINT}"


def _count_passed(changes: tuple[StateChange, ...], cost: float) -> int:
    """Return how many changes lie at or below this C."""
    return bisect_right(changes, cost, key=_cost_of)


def _cost_of(change: StateChange) -> float:
    return change.cost
