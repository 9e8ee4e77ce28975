"""Draws the regions of a model of several classes, and keeps each machine's f for as long as it does not change."""

import numpy as np

from svmstudio.analysis.field import CEILING, NO_CURVE, grid_nodes
from svmstudio.analysis.projection import Anchor
from svmstudio.analysis.regions import Regions, VotedGrid, Voters
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.decision import DecisionFunction
from svmstudio.core.model import Model

FINEST_CELL = 6
COARSEST_CELL = 12
# Cells grow where the machines together would have more values than this.
MOST_VALUES = 2_000_000
MOST_EXTRA_LINES = 300


class RegionDrawer:
    def __init__(self) -> None:
        self._grid_key: object = None
        self._functions: list[DecisionFunction | None] = []
        self._f = np.empty((0, 0, 0))

    def draw(
        self,
        model: Model,
        viewport: Viewport,
        features: list[int],
        anchor: Anchor,
        points: Matrix = NO_CURVE,
        predicted: Indices | None = None,
    ) -> Regions | None:
        """Return the regions, or None unless every machine has a solution.

        If the classes `predicted` for `points` are given, a region too small for the grid is still drawn round them.
        """
        functions = [machine.solution.function for machine in model.machines if machine.solution]
        if len(functions) < len(model.machines):
            return None
        pixels = viewport.width * viewport.height
        cell = float(np.clip(np.sqrt(pixels * len(functions) / MOST_VALUES), FINEST_CELL, COARSEST_CELL))
        across, up = grid_nodes(viewport, cell)
        key = (viewport, features, anchor.x.tobytes(), len(functions))
        if key != self._grid_key:
            self._grid_key = key
            self._functions = [None] * len(functions)
            self._f = np.empty((len(functions), len(up), len(across)))
        for index, function in enumerate(functions):
            if function is not self._functions[index]:
                self._f[index] = _values(function, across, up, features, anchor)
                self._functions[index] = function
        voters = Voters(model.sides, model.class_count)
        grid = VotedGrid(across, up, self._f, voters)
        if predicted is not None:
            in_view = viewport.holds(points)
            misses = grid.misses(points[in_view], predicted[in_view])
            room = min(int(np.sqrt(4 * MOST_VALUES / len(functions))) - len(across), MOST_EXTRA_LINES)
            if room > 0 and np.any(misses == 4):
                missed = points[in_view][np.argsort(-misses)[: min(room, np.count_nonzero(misses))]]
                across = np.union1d(across, missed[:, 0])
                up = np.union1d(up, missed[:, 1])
                f = np.array([_values(function, across, up, features, anchor) for function in functions])
                grid = VotedGrid(across, up, f, voters)
        return grid.regions(viewport, cell)


def _values(function: DecisionFunction, across: Vector, up: Vector, features: list[int], anchor: Anchor) -> Matrix:
    """Return f with the shape (up, across). With one feature it varies only across."""
    if len(features) == 2:
        f = function.on_grid(across, up, (features[0], features[1]), anchor.x)
    else:
        f = np.tile(function(across[:, None]), (len(up), 1))
    return f.clip(-CEILING, CEILING)
