from dataclasses import replace

import numpy as np
import pytest

from svmstudio.analysis.analyst import Analyst, Request
from svmstudio.analysis.grid_values import GridValues
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.dataset import Dataset
from svmstudio.core.fitting import fit_machine
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.settings import Settings
from svmstudio.project.project import Project

LINES = np.linspace(-3, 3, 25)
ORIGIN = np.zeros(3)


def overlapping(features):
    labels = np.resize([1, -1], 200)
    return Dataset.of_targets(np.random.default_rng(0).normal(0.3 * labels[:, None], 1, (200, features)), labels)


def dragged(data, step):
    row = np.array([3])
    return data.moving(row, data.x[row] + 0.1 * step)


@pytest.mark.parametrize("kernel", KERNELS.values())
def test_updated_values_equal_a_fresh_evaluation_as_points_lines_and_slices_change(kernel):
    data = overlapping(3)
    values = GridValues()
    for step in range(9):
        settings = Settings(kernel().with_gamma(0.3 if step < 7 else 0.4))
        function = fit_machine(dragged(data, step).taking(np.arange(step // 6, 200)), settings).solution.function
        axes, through = (0, 1 if step < 4 else 2), ORIGIN + (step > 4)
        values.show(function, axes, through)
        for across, up in ((LINES, LINES), (np.union1d(LINES, [0.01 * step]), np.union1d(LINES, [0.11, 4]))):
            found = values(across, up)
            np.testing.assert_allclose(found, function.on_grid(across, up, axes, through), atol=1e-10)
            found[:] = np.nan


def test_a_difference_leaves_out_the_terms_that_are_shared():
    function = fit_machine(overlapping(2), Settings(KERNELS["rbf"]())).solution.function
    coefficients = function.coefficients.copy()
    coefficients[5] += 0.25
    difference = replace(function, coefficients=coefficients).minus(function)
    assert (difference.rows.tolist(), difference.intercept) == ([function.rows[5]], 0)
    assert difference.coefficients == pytest.approx([0.25])


def test_the_picture_after_a_drag_is_that_of_a_fresh_analysis():
    project = Project(overlapping(2), Settings(KERNELS["rbf"](0.3)))
    viewport = Viewport((-3, 3, -3, 3), 300, 300)
    analyst = Analyst()
    for step in range(5):
        request = Request(project.with_data(dragged(project.data, step)), viewport, commit=False)
        drawing = analyst.analyse(request).drawing
    np.testing.assert_allclose(drawing.curves.middle, Analyst().analyse(request).drawing.curves.middle, atol=1e-5)
