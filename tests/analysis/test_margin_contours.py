import numpy as np
import pytest

from svmstudio.analysis.analyst import Analyst, Request
from svmstudio.analysis.field import grid_nodes, trace_contours
from svmstudio.analysis.margin_contours import MarginPoints, field_and_contours
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.decision import DecisionFunction
from svmstudio.core.findings import State
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from tests.geometry import distances_to_curve

# One unit is one pixel.
PIXELS = Viewport((0, 100, 0, 100), 100, 100)


def upper_margin(f, places):
    places = np.array(places, float)
    points = MarginPoints(places, f(*places.T), most_lines=0)
    return field_and_contours(lambda across, up: f(across, up[:, None]), PIXELS, points, 5)[1].upper


def length_of(curve):
    return np.nansum(np.hypot(*np.diff(curve, axis=0).T))


@pytest.mark.parametrize("angles", [[0.3, 2, 4], [1.2, 1.32]], ids=["far apart", "nearest to one node"])
def test_a_small_circle_passes_through_its_points_without_further_grid_lines(angles):
    places = 51 + 9 * np.column_stack([np.cos(angles), np.sin(angles)])
    curve = upper_margin(lambda x, y: np.exp(1 - ((x - 51) ** 2 + (y - 51) ** 2) / 81), places)
    assert not np.isnan(curve).any()
    assert distances_to_curve(places, curve).max() < 0.35
    assert np.nanmax(np.abs(np.hypot(*(curve - 51).T) - 9)) < 1


def test_neighbouring_peaks_that_touch_the_margin_are_dots_with_no_line_between_them():
    peaks = np.array([[51, 51], [54, 51], [51.5, 52], [52, 51.2], [0.5, 99.5]])

    def f(x, y):
        return (1 + 1e-9) * np.max([np.exp(-np.hypot(x - across, y - up)) for across, up in peaks], axis=0)

    curve = upper_margin(f, peaks)
    assert distances_to_curve(peaks, curve).max() < 1e-9
    assert length_of(curve) == 0


def test_no_margin_is_drawn_through_a_point_that_an_unfinished_solve_has_not_put_on_it():
    curve = upper_margin(lambda x, y: x / 50 + 0 * y, [[47, 31], [52, 70], [20, 20]])
    assert curve[:, 0] == pytest.approx(50)
    assert np.ptp(curve[:, 1]) == pytest.approx(100)


@pytest.mark.parametrize("kernel", [RBF(60), Laplacian(6)])
def test_a_drag_among_hundreds_of_free_support_vectors_evaluates_one_grid_and_keeps_true_margins(kernel, monkeypatch):
    data = SAMPLES["moons"].generate(600, seed=1)
    viewport = Viewport((-3, 3, -2.25, 2.25), 800, 600)
    grids = []
    on_grid = DecisionFunction.on_grid
    monkeypatch.setattr(DecisionFunction, "on_grid", lambda *given: grids.append(1) or on_grid(*given))
    analyst = Analyst()
    analyst.analyse(Request(Project(data, Settings(kernel)), None))
    analysis = analyst.analyse(Request(Project(data, Settings(kernel)), viewport, commit=False))
    assert len(grids) == 1
    solution = analysis.machine.solution
    across, up = grid_nodes(viewport, 1)
    true_curves = trace_contours(across, up, solution.function.on_grid(across, up, (0, 1), np.zeros(2)), (1, -1))
    curves = analysis.drawing.curves
    unit = viewport.units_per_pixel
    for side, curve, true_curve in zip((1, -1), (curves.upper, curves.lower), true_curves, strict=True):
        free = data.x[(solution.states == State.FREE) & (data.targets == side) & viewport.holds(data.x)] / unit
        assert distances_to_curve(free, curve / unit).max() < 1
        drawn = curve[np.isfinite(curve[:, 0])][::5] / unit
        from_free = np.linalg.norm(drawn[:, None] - free, axis=2).min(axis=1)
        assert np.minimum(distances_to_curve(drawn, true_curve / unit), from_free).max() < 5
