"""The smallest ball round the training points in the feature space. Its R², times ‖β‖², measures capacity."""

from collections.abc import Callable

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.dual import Dual
from svmstudio.core.groups import Groups
from svmstudio.core.machine.verdicts import is_solved
from svmstudio.core.settings import Settings
from svmstudio.core.solver.control import Cancelled, SolveControl
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.solve import solve

DIAGONAL_BLOCK = 100


def squared_radius(data: Dataset, settings: Settings, should_stop: Callable[[], bool] | None = None) -> float | None:
    """Return R², or None if it was not found. K must be positive semi-definite on the training rows.

    R² is the maximum of ΣaᵢKᵢᵢ − aᵀKa over a ≥ 0 with Σa = 1, and the ball's centre is Σaᵢh(xᵢ).
    """
    points = settings.fitted_space(data.training.x)
    count = points.shape[0]
    control = SolveControl(should_stop)
    if settings.kernel.is_linear and isinstance(points, np.ndarray):
        # The ball's size does not depend on the origin, and a distant one would cost digits.
        points = points - points.mean(axis=0)
    gram = Gram.of(settings.kernel, points, control.poll, sums_to_zero=False)
    try:
        with np.errstate(all="ignore"):
            blocks = np.array_split(np.arange(count), -(-count // DIAGONAL_BLOCK))
            diagonal = np.concatenate([gram.taking(rows).rows(slice(None)).diagonal() for rows in blocks])
            ones = np.ones(count)
            dual = Dual(diagonal / 2, ones, ones, 1.0, Groups((1.0,)), unit=float(diagonal.max()) or 1.0)
            state = solve(gram, dual, None, control, commit=True).state
    except Cancelled:
        return None
    return max(float(state.a @ (diagonal - state.u)), 0.0) if is_solved(state) else None
