"""The regions of several classes as outlines, from each machine's f on a grid.

The machines vote at each node of the grid. Where two neighbouring nodes differ, bisection finds the place between them
at which the vote changes, so an outline is as exact as a two-class boundary.
"""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from svmstudio.analysis.field import NO_CURVE, thinned
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.arrays import Indices, Mask, Matrix, Vector
from svmstudio.core.metrics import is_predicted_positive
from svmstudio.core.multiclass import Sides, Votes, count_votes

BISECTIONS = 5
HATCH_PIXELS = 9
# The outcome of the frame of nodes that is put round the grid, so that every outline closes.
_OUTSIDE = -2
_BREAK = np.full((1, 2), np.nan)


@dataclass(frozen=True, eq=False)
class Regions:
    """Each curve is in the units of the axes, and a row of NaN breaks it."""

    areas: tuple[tuple[int, Matrix], ...]
    """A class, and closed outlines of places where it is predicted. They are filled by the even-odd rule."""
    boundary: Matrix
    """Where the predicted class changes."""
    undecided_edge: Matrix
    """The outline of the undecided places."""
    hatching: Matrix
    crossings: Matrix
    """Points along both kinds of line, at most one cell apart."""
    crossing_machines: Indices
    """For each of those, the index of the machine whose boundary it is."""
    cell_pixels: float


class Voters(NamedTuple):
    sides: list[Sides]
    class_count: int

    def votes(self, f: Matrix) -> Votes:
        """Return the votes, from decision values with a row for each machine."""
        return count_votes(f.T, self.sides, self.class_count)


class VotedGrid:
    """The vote at each node. `f` has the shape (machines, up, across)."""

    def __init__(self, across: Vector, up: Vector, f: Matrix, voters: Voters) -> None:
        self._across = across
        self._up = up
        has_value = ~np.isnan(f.sum(axis=0))
        f = f if has_value.all() else np.nan_to_num(f)
        self._f = f
        self._voters = voters
        votes = voters.votes(f.reshape(len(f), -1))
        # Where a typed formula has no value, the winner is an index past the last class.
        self._winners = np.where(has_value, votes.winners.reshape(f.shape[1:]), voters.class_count)
        self._is_undecided = votes.is_undecided.reshape(f.shape[1:]) & has_value

    def misses(self, points: Matrix, predicted: Indices) -> Indices:
        """Return, for each of these points in view, how many corners of its cell have another predicted class."""
        column = np.searchsorted(self._across, points[:, 0]).clip(1, len(self._across) - 1)
        row = np.searchsorted(self._up, points[:, 1]).clip(1, len(self._up) - 1)
        corners = self._winners[[row, row, row - 1, row - 1], [column, column - 1, column, column - 1]]
        counts: Indices = (corners != predicted).sum(axis=0)
        return counts

    def regions(self, viewport: Viewport, cell_pixels: float) -> Regions:
        cell = viewport.units_per_pixel * cell_pixels
        by_class, crossings, machines = self._tracer(self._winners, attrgetter("winners"))
        areas = []
        boundary = []
        for index in np.flatnonzero(np.bincount(self._winners.ravel())[: self._voters.class_count]).tolist():
            outline, beyond = by_class.outline(index)
            areas.append((index, outline))
            # Each line belongs to two outlines, and is taken from that of the earlier class.
            boundary += [_part(outline, (beyond > index) & (beyond < self._voters.class_count)), _BREAK]
        undecided_edge = NO_CURVE
        hatching = NO_CURVE
        if self._is_undecided.any():
            by_doubt, more_crossings, more_machines = self._tracer(self._is_undecided, attrgetter("is_undecided"))
            outline, beyond = by_doubt.outline(1)
            undecided_edge = thinned(_part(outline, beyond == 0), cell)
            hatching = _hatching(outline, viewport)
            crossings = np.vstack([crossings, more_crossings])
            machines = np.concatenate([machines, more_machines])
        lines = thinned(np.vstack(boundary), cell)
        return Regions(tuple(areas), lines, undecided_edge, hatching, crossings, machines, cell_pixels)

    def _tracer(
        self, outcomes: Indices | Mask, outcome_of: Callable[[Votes], Indices | Mask]
    ) -> tuple["_OutlineTracer", Matrix, Indices]:
        """Return a tracer for one outcome of the vote, the places where that changes, and the machine at each."""
        # Pairs of neighbouring nodes (row, column) whose outcomes differ.
        level = np.argwhere(outcomes[:, 1:] != outcomes[:, :-1])
        upright = np.argwhere(outcomes[1:] != outcomes[:-1])
        starts = np.vstack([level, upright])
        ends = np.vstack([level + np.array([0, 1]), upright + np.array([1, 0])])
        row, column = starts.T
        first = self._f[:, row, column]
        change = self._f[:, ends[:, 0], ends[:, 1]] - first
        share = np.zeros(len(starts))
        step = 1.0
        for _ in range(BISECTIONS):
            step /= 2
            share[outcome_of(self._voters.votes(first + change * (share + step))) == outcomes[row, column]] += step
        flips = is_predicted_positive(first + change * share) != is_predicted_positive(first + change * (share + step))
        # In one-vs-rest the largest f can change hands while no f changes its sign.
        own_machines = np.zeros(self._voters.class_count + 1, np.int64)
        own_machines[[sides.positive for sides in self._voters.sides]] = np.arange(len(self._f))
        machines = np.where(flips.any(axis=0), flips.argmax(axis=0), own_machines[self._winners[row, column]])
        start, end = (np.column_stack([self._across[nodes[:, 1]], self._up[nodes[:, 0]]]) for nodes in (starts, ends))
        crossings = start + (end - start) * (share + step / 2)[:, None]
        framed = np.pad(outcomes.astype(np.int64), 1, constant_values=_OUTSIDE)
        return _OutlineTracer(framed, self._across, self._up, starts + ends + 2, crossings), crossings, machines


class _OutlineTracer:
    """Traces an outcome's outline through the midpoints of the grid's edges, and moves those to the true crossings.

    Places in the framed grid are counted in half cells, as (row, column): a node has two even numbers, the midpoint of
    an edge has one, and the centre of a cell has none.
    """

    def __init__(self, framed: Indices, across: Vector, up: Vector, midpoints: Indices, crossings: Matrix) -> None:
        self._framed = framed
        self._across = across
        self._up = up
        self._crossings = np.vstack([crossings, np.zeros((1, 2))])
        self._crossing_at = np.full((2 * framed.shape[0], 2 * framed.shape[1]), -1, np.int32)
        self._crossing_at[midpoints[:, 0], midpoints[:, 1]] = np.arange(len(crossings))

    def outline(self, outcome: int) -> tuple[Matrix, Indices]:
        """Return closed curves round the nodes with this outcome, and the outcome beyond each of their points."""
        import contourpy

        is_inside = self._framed == outcome
        # Among many classes each takes a small part of the grid, and only that is traced.
        rows, columns = (np.flatnonzero(is_inside.any(axis=axis)) for axis in (1, 0))
        part = is_inside[rows[0] - 1 : rows[-1] + 2, columns[0] - 1 : columns[-1] + 2]
        lines = contourpy.contour_generator(z=part, line_type="ChunkCombinedNan").lines(0.5)[0][0]
        traced = np.asarray(lines, dtype=np.float64)[:, ::-1] + (rows[0] - 1, columns[0] - 1)
        is_break = np.isnan(traced[:, 0])
        halves = np.rint(2 * np.where(is_break[:, None], 0, traced)).astype(np.int64)
        row, column = halves.T
        beyond = self._framed[row // 2, column // 2] + self._framed[(row + 1) // 2, (column + 1) // 2] - outcome
        beyond[is_break] = _OUTSIDE
        index = self._crossing_at[row, column]
        on_rim = np.column_stack(
            [
                self._across[(column // 2 - 1).clip(0, len(self._across) - 1)],
                self._up[(row // 2 - 1).clip(0, len(self._up) - 1)],
            ]
        )
        points = np.where(index[:, None] < 0, on_rim, self._crossings[index])
        points[is_break] = np.nan
        before, junctions = self._junctions(halves, is_break)
        # A junction ends the line that comes in and starts the one that goes out, so it is put in once for each.
        places = np.repeat(before + 1, 2)
        beyond_junctions = np.column_stack([beyond[before], beyond[before + 1]]).ravel()
        return np.insert(points, places, junctions.repeat(2, axis=0), axis=0), np.insert(
            beyond, places, beyond_junctions
        )

    def _junctions(self, halves: Indices, is_break: Mask) -> tuple[Indices, Matrix]:
        """Return the steps of an outline through cells where lines meet each other or the rim, and where they meet."""
        row, column = ((halves[:-1] + halves[1:]) // 4 * 2 + 1).T
        index = self._crossing_at[[row - 1, row + 1, row, row], [column, column, column - 1, column + 1]]
        counts = (index >= 0).sum(axis=0)
        steps = np.flatnonzero((counts != 0) & (counts != 2) & ~is_break[:-1] & ~is_break[1:])
        return steps, self._crossings[index[:, steps]].sum(axis=0) / counts[steps, None]


def _part(curve: Matrix, is_kept: Mask) -> Matrix:
    """Return these points of a curve, with one break in place of each run of the others."""
    follows_kept = np.concatenate([[False], is_kept[:-1]])
    return np.where(is_kept[:, None], curve, np.nan).compress(is_kept | follows_kept, axis=0)


def _hatching(outline: Matrix, viewport: Viewport) -> Matrix:
    """Return the parts of evenly spaced diagonal lines that lie within closed curves."""
    left, _, bottom, _ = viewport.window
    pixels = (outline - (left, bottom)) / viewport.units_per_pixel
    # Line number k is where `height` equals k. Each step of the outline crosses those between its two heights.
    height = (pixels[:, 1] - pixels[:, 0]) / HATCH_PIXELS
    lowest = np.floor(np.minimum(height[:-1], height[1:]))
    counts = np.nan_to_num(np.floor(np.maximum(height[:-1], height[1:])) - lowest).astype(np.int64)
    steps = np.repeat(np.arange(len(counts)), counts)
    lines = lowest[steps] + 1 + np.arange(len(steps)) - np.repeat(np.cumsum(counts) - counts, counts)
    share = (lines - height[steps]) / (height[steps + 1] - height[steps])
    points = outline[steps] + (outline[steps + 1] - outline[steps]) * share[:, None]
    pairs = points[np.lexsort((points[:, 0], lines))].reshape(-1, 4)
    return np.hstack([pairs, np.full((len(pairs), 2), np.nan)]).reshape(-1, 2)
