import numpy as np
import pytest

from svmstudio.analysis.viewport import Viewport, grid_step, is_square_enough, rounded_to, window_around, zoomed
from svmstudio.project.view import View


@pytest.mark.parametrize(
    "points", [[[2, 2]], [[0, 0], [0, 0]], [[0, 1], [9, 1]], [[1e8 + 1, 0], [1e8 + 3, 0]], [[1e-200, 0], [0, 1e100]]]
)
@pytest.mark.parametrize("shared_units", [True, False])
def test_a_fitted_window_holds_the_points_and_can_be_saved(points, shared_units):
    window = View(window=window_around(np.array(points, float), shared_units=shared_units)).window
    assert Viewport(window, 100, 100).holds(np.array(points)).all()


def test_shared_units_give_equal_axes_and_unlike_units_do_not():
    assert is_square_enough(window_around(np.array([[0, 0], [20, 1.0]]), shared_units=True))
    assert not is_square_enough(window_around(np.array([[18, 15e3], [60, 15e4]]), shared_units=True))
    across, up = Viewport.showing((0, 1, 0, 3), 800, 500, equal=True).units_per_pixel
    assert across == pytest.approx(up)


@pytest.mark.parametrize("factor", [0.1, 10])
def test_zooming_stops_before_floats_run_out(factor):
    window = (1.0, 2.0, 1.0, 2.0)
    for _ in range(400):
        window = zoomed(window, factor, np.array([1.3, 1.3]))
    assert View(window=window).window == zoomed(window, factor, np.array([1.3, 1.3]))


def test_snapped_coordinates_are_the_ones_that_would_be_typed():
    assert rounded_to(np.array([[0.31, -0.02]]), np.array([0.1, 0.1])).tolist() == [[0.3, 0.0]]
    assert grid_step(Viewport((-2, 8, -2, 8), 550, 550)).tolist() == [1, 1]
