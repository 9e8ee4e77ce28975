"""Curves as arrays of segments (x₁, y₁, x₂, y₂) in pixels. Qt strokes those far faster than long or dashed paths."""

import numpy as np

from svmstudio.core.arrays import Matrix


def visible_segments(curve: Matrix, box: tuple[float, float, float, float]) -> Matrix:
    """Return the curve's segments, cut to the box (left, top, right, bottom). A NaN row breaks the curve."""
    ends = np.hstack([curve[:-1], curve[1:]])
    ends = ends[np.isfinite(ends).all(axis=1)]
    low = np.array(box[:2])
    high = np.array(box[2:])
    if not len(ends) or (np.all(ends.reshape(-1, 2) >= low) and np.all(ends.reshape(-1, 2) <= high)):
        return ends
    start = ends[:, :2]
    step = ends[:, 2:] - ends[:, :2]
    # Liang–Barsky clipping: the shares of each segment at which it enters and leaves the box.
    with np.errstate(all="ignore"):
        a = (low - start) / step
        b = (high - start) / step
    enter = np.fmin(a, b).max(axis=1).clip(min=0)
    leave = np.fmax(a, b).min(axis=1).clip(max=1)
    seen = enter < leave
    start = start[seen]
    step = step[seen]
    return np.hstack([start + step * enter[seen, None], start + step * leave[seen, None]])


def dashes(segments: Matrix, on: float, off: float) -> Matrix:
    """Return the parts of the segments that a dashed pen would draw."""
    lengths = np.hypot(segments[:, 2] - segments[:, 0], segments[:, 3] - segments[:, 1])
    segments = segments[lengths > 0]
    lengths = lengths[lengths > 0]
    along = np.concatenate([[0], np.cumsum(lengths)])
    starts = np.arange(0, along[-1], on + off)
    cuts = np.unique(np.concatenate([along, starts, np.minimum(starts + on, along[-1])]))
    inked = (cuts[:-1] + cuts[1:]) / 2 % (on + off) < on
    begin = cuts[:-1][inked]
    end = cuts[1:][inked]
    index = (np.searchsorted(along, (begin + end) / 2) - 1).clip(0, max(len(segments) - 1, 0))
    origin = segments[index, :2]
    direction = (segments[index, 2:] - origin) / lengths[index, None]
    return np.hstack([origin + direction * (at - along[index])[:, None] for at in (begin, end)])
