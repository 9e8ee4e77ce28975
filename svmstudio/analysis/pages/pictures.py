"""The Support vector images page: the order of the support vectors, and β as an image."""

import numpy as np

from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.core.arrays import Indices, Matrix


def support_columns(problem: ShownProblem) -> dict[int, Indices]:
    """Return the support vectors' rows that pull f up (+1) and down (−1), the largest multiplier first.

    In novelty detection all pull f up. There +1 has those on the frontier, and −1 the novel ones, the most novel first.
    """
    if not problem.solution:
        return {}
    function = problem.solution.function
    if problem.data.task == "novelty":
        f = problem.solution.f
        rows = function.rows[np.lexsort((-function.coefficients, f[function.rows]))]
        return {1: rows[f[rows] >= 0], -1: rows[f[rows] < 0]}
    order = np.argsort(-np.abs(function.coefficients), kind="stable")
    return {side: function.rows[order[function.coefficients[order] * side > 0]] for side in (1, -1)}


def weight_image(problem: ShownProblem) -> Matrix | None:
    """Return β as an image with values from −1 to 1, where β has one weight for each pixel."""
    solution = problem.solution
    shape = problem.data.image_shape
    if not (solution and shape) or solution.weights is None or problem.settings.feature_map != "none":
        return None
    return np.reshape(solution.weights / (np.abs(solution.weights).max() or 1), shape)
