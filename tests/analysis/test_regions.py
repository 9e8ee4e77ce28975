"""The picture of several classes agrees with the model's own predictions."""

import numpy as np
import pytest
from matplotlib.path import Path

from svmstudio.analysis.analyst import Analyst, Request
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.dataset import Dataset
from svmstudio.core.decision import DecisionFunction
from svmstudio.core.fitting import fit
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.multiclass import Sides
from svmstudio.core.settings import Settings
from svmstudio.project import editing
from svmstudio.project.project import Project

VIEWPORT = Viewport((-4.0, 4.0, -3.0, 3.0), 640, 480)


def clusters(features=2):
    random = np.random.default_rng(3)
    labels = np.arange(60) % 5
    points = random.uniform(-2, 2, (5, features))[labels] + random.normal(0, 0.6, (60, features))
    return Dataset.of(points, labels, class_names=tuple("ABCDE"))


def analysed(project, viewport=VIEWPORT):
    return Frame.of(project, Analyst().analyse(Request(project, viewport)))


def painted_classes(regions, places):
    """Return the class whose area covers each place by the even-odd rule, or −1."""
    painted = np.full(len(places), -1)
    for index, outline in regions.areas:
        loops = np.split(outline, np.flatnonzero(np.isnan(outline[:, 0])))
        inside = sum(Path(loop[~np.isnan(loop[:, 0])]).contains_points(places).astype(int) for loop in loops)
        painted[inside % 2 == 1] = index
    return painted


@pytest.mark.parametrize("features", [1, 2, 3])
@pytest.mark.parametrize("rule", ["ovo", "ovr"])
@pytest.mark.parametrize("kernel", [Linear(), RBF(1.0)])
def test_each_place_has_the_colour_of_its_prediction(kernel, rule, features):
    frame = analysed(Project(clusters(features), Settings(kernel, multiclass=rule)))
    regions = frame.drawing.regions

    def votes(places):
        points = np.tile(frame.anchor.x, (len(places), 1))
        points[:, :2] = places[:, :features]
        return frame.model.votes(points)

    places = np.random.default_rng(0).uniform((-4, -3), (4, 3), (4000, 2))
    assert np.mean(painted_classes(regions, places) != votes(places).winners) < 0.004
    strokes = regions.hatching.reshape(-1, 3, 2)[:, :2]
    lengths = np.hypot(*(strokes[:, 1] - strokes[:, 0]).T)
    # Diagonal lines 9 pixels apart along an axis, at 80 pixels a unit, in a window of 48 square units.
    hatched_share = lengths.sum() * (9 / 80 / np.sqrt(2)) / 48
    assert hatched_share == pytest.approx(votes(places).is_undecided.mean(), abs=0.025)
    if len(strokes):
        assert np.average(votes(strokes.mean(axis=1)).is_undecided, weights=lengths) > 0.9


def test_a_boundary_stays_within_a_quarter_pixel_at_any_zoom():
    project = Project(clusters(), Settings(RBF(1.0)))
    crossings = analysed(project).drawing.regions.crossings
    x, y = crossings[len(crossings) // 4]
    for half in (2, 0.02):
        viewport = Viewport((x - half, x + half, y - half, y + half), 500, 500)
        frame = analysed(project, viewport)
        regions = frame.drawing.regions
        steps = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]]) * viewport.units_per_pixel / 4
        rows = np.arange(len(regions.crossings))
        f = [frame.model.decision_function(regions.crossings + step)[rows, regions.crossing_machines] for step in steps]
        assert np.mean((np.min(f, axis=0) < 0) & (np.max(f, axis=0) > 0)) > 0.97


def test_a_region_smaller_than_a_cell_is_still_drawn_round_its_point():
    frame = analysed(Project(clusters(), Settings(RBF(1e5))))
    in_view = VIEWPORT.holds(frame.positions)
    painted = painted_classes(frame.drawing.regions, frame.positions[in_view])
    np.testing.assert_array_equal(painted, frame.predicted[in_view])


def test_a_drag_evaluates_only_the_machines_that_hold_the_point(monkeypatch):
    project = Project(clusters())
    analyst = Analyst()
    analyst.analyse(Request(project, VIEWPORT))
    evaluated = []
    on_grid = DecisionFunction.on_grid
    monkeypatch.setattr(DecisionFunction, "on_grid", lambda *given: evaluated.append(1) or on_grid(*given))
    moved = editing.placed(project, np.array([0]), project.data.x[:1] + 0.01)
    analyst.analyse(Request(moved, VIEWPORT, commit=False))
    assert len(evaluated) == 4


@pytest.mark.parametrize(("rule", "sides"), [("ovo", Sides(1, 3)), ("ovr", Sides(None, 2))])
def test_a_chosen_machine_is_a_two_class_frame(rule, sides):
    project = Project(clusters(4), Settings(multiclass=rule)).with_view(machine=sides, projection="margin")
    frame = analysed(project)
    binary = frame.binary
    alone = fit(binary.project.data, binary.project.settings).worst.solution
    assert frame.solution is None
    np.testing.assert_allclose(binary.current_solution.mu, alone.mu, atol=1e-6)
    np.testing.assert_array_equal(frame.positions[project.data.rows_of(binary.project.data.ids)], binary.positions)
    np.testing.assert_allclose(binary.positions[:, 0], alone.f, atol=1e-6)
    hidden = frame.with_project(project.with_view(hide_answer=True))
    assert (hidden.binary.solution, hidden.tally, hidden.model) == (None, None, None)
    assert np.isnan(hidden.positions).all()


def test_the_projection_keeps_the_distances_between_three_means():
    data = clusters(6)
    data = data.taking(data.y < 3)
    places = analysed(Project(data).with_view(projection="margin")).positions
    means = [np.array([points[data.y == label].mean(axis=0) for label in range(3)]) for points in (data.x, places)]
    np.testing.assert_allclose(*(np.linalg.norm(each - np.roll(each, 1, axis=0), axis=1) for each in means))
