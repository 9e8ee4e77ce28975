"""How the theory pages mark points: by class, all alike in regression, and by whether they are novel."""

import numpy as np

from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import Dataset
from svmstudio.ui.canvas.novelty_layers import novelty_marker
from svmstudio.ui.charts.marks import Marker, class_marker
from svmstudio.ui.theme import Theme


def point_signs(problem: ShownProblem) -> Vector:
    """Return the sign that chooses each row's marker."""
    data = problem.data
    if data.task == "novelty" and problem.solution:
        return np.where(problem.solution.f < 0, -1.0, 1.0)
    return data.targets if data.task == "classify" else np.ones(len(data))


def point_marker(data: Dataset, theme: Theme, sign: float, size: float = 11, *, hollow: bool = False) -> Marker:
    if data.task == "novelty":
        return novelty_marker(theme, size, novel=sign < 0, held_out=hollow)
    return class_marker(theme, sign, size, hollow=hollow)
