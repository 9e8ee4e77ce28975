"""f on the canvas's grid, kept from one frame of a drag to the next."""

import numpy as np

from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.decision import DecisionFunction

# Far from the points f may be no larger than its intercept. Below this size, an update's rounding could show there.
LEAST_INTERCEPT = 1e-9


class GridValues:
    """A step of a drag changes only the free multipliers and one point, so f is updated by their terms alone.

    Grid lines that were evaluated before are not evaluated again.
    """

    def __init__(self) -> None:
        self._function: DecisionFunction | None = None
        self._axes = (0, 1)
        self._through: Vector = np.empty(0)
        self._forget()

    def _forget(self) -> None:
        self._across: Vector = np.empty(0)
        self._up: Vector = np.empty(0)
        self._f: Matrix = np.empty((0, 0))

    def show(self, function: DecisionFunction, axes: tuple[int, int], through: Vector) -> None:
        """Take the function to evaluate, as two features vary and the others stay as in `through`."""
        is_same_plane = axes == self._axes and np.array_equal(through, self._through)
        updated = self._updated_to(function) if is_same_plane else None
        self._function = function
        self._axes = axes
        self._through = through
        if updated is None:
            self._forget()
        else:
            self._f = updated

    def __call__(self, across: Vector, up: Vector) -> Matrix:
        """Return a new array of f, with the shape (up, across)."""
        columns = _places_of(across, self._across)
        rows = _places_of(up, self._up)
        is_new_column = columns < 0
        is_new_row = rows < 0
        if is_new_column.mean() + is_new_row.mean() > 1:
            f = self._evaluate(across, up)
        else:
            f = self._f.take(rows, axis=0).take(columns, axis=1)
            if not (is_new_column.any() or is_new_row.any()):
                return f
            f[:, is_new_column] = self._evaluate(across[is_new_column], up)
            f[is_new_row] = self._evaluate(across, up[is_new_row])
        self._across = across
        self._up = up
        self._f = f
        return f.copy()

    def _updated_to(self, function: DecisionFunction) -> Matrix | None:
        """Return the new function on the known lines, or None if it is better evaluated afresh."""
        if not (self._function and self._f.size) or abs(function.intercept) < LEAST_INTERCEPT:
            return None
        change = function.minus(self._function)
        if change is None or 2 * len(change.rows) >= len(function.rows):
            return None
        f = self._f + change.on_grid(self._across, self._up, self._axes, self._through)
        return f if np.isfinite(f).all() else None

    def _evaluate(self, across: Vector, up: Vector) -> Matrix:
        assert self._function is not None
        if not (len(across) and len(up)):
            return np.empty((len(up), len(across)))
        return self._function.on_grid(across, up, self._axes, self._through)


def _places_of(lines: Vector, known: Vector) -> Indices:
    """Return each line's index among the known ones, which are in order, or −1."""
    places = np.searchsorted(known, lines)
    return np.where(np.append(known, np.nan)[places] == lines, places, -1)
