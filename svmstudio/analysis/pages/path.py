"""The path over C as curves that are quick to draw."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import Indices, Matrix
from svmstudio.core.tuning.path import CostPath
from svmstudio.project.project import Project

# More segments than this could not be redrawn for every frame of a drag.
MOST_SEGMENTS = 20_000
MOST_CURVES = 1500
RESTS = (-1, 0, 1)


@dataclass(frozen=True, eq=False)
class PathCurves:
    """The stretches in which a multiplier is neither 0 nor at its bound."""

    path: CostPath
    starts: Matrix
    """Rows of C and μ/C."""
    ends: Matrix
    rows: Indices
    """The point that each segment belongs to."""
    left_out: int
    """How many points have such stretches that are not drawn."""

    @property
    def progress(self) -> float:
        return self.path.progress


def trace(project: Project, cancelled: Callable[[], bool]) -> Iterator[CostPath]:
    """Trace the project's path over C, and yield the path so far."""
    from svmstudio.core.tuning.path_tracing import trace_path

    return trace_path(project.data, project.settings, cancelled)


def curves_of(path: CostPath) -> PathCurves:
    shares = path.shares[np.isfinite(path.support)]
    resting = (shares == shares[:1]).all(axis=0) & np.isin(shares, RESTS).all(axis=0)
    moving = np.random.default_rng(0).permutation(np.flatnonzero(~resting))
    parts = [np.empty((0, 5))]
    room = MOST_SEGMENTS
    for row in moving[:MOST_CURVES].tolist():
        curve = path.share_curve(row)
        segments = np.column_stack([curve[:-1], curve[1:], np.full(len(curve) - 1, row)])
        flat = (segments[:, 1] == segments[:, 3]) & np.isin(segments[:, 1], RESTS)
        segments = segments[~flat & np.isfinite(segments).all(axis=1)]
        if (room := room - len(segments)) < 0:
            break
        parts.append(segments)
    table = np.vstack(parts)
    return PathCurves(path, table[:, :2], table[:, 2:4], table[:, 4].astype(np.int64), len(moving) - len(parts) + 1)
