import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QApplication, QLabel

from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import State
from svmstudio.core.kernels.linear import Linear
from svmstudio.project import editing
from svmstudio.project.project import Project
from svmstudio.ui.canvas.styles import margin_stroke
from svmstudio.ui.charts.segments import dashes, visible_segments
from svmstudio.ui.menus.examples import sample_project
from tests.driver import RIGHT, wait_until
from tests.geometry import distances_to_curve

SHIFT = Qt.KeyboardModifier.ShiftModifier


def points(user):
    data = user.project.data
    return np.column_stack([data.x, data.targets]).tolist()


def test_a_homework_problem_is_clicked_in_dragged_and_undone(user):
    verdict = user.window.findChild(QLabel, "verdict")
    window = user.open(editing.blank_homework()).window
    assert verdict.text() == "Needs points"
    user.click((4.2, 4.9))
    user.click((0.9, 1.1), RIGHT)
    user.click((0, 0), keys=SHIFT)
    assert verdict.text() == "Updating…"
    assert points(user) == [[4, 5, 1], [1, 1, -1], [0, 0, -1]]
    assert user.solution.mu.tolist() == pytest.approx([0.08, 0.08, 0])
    assert verdict.text() == "Optimal"

    user.drag((4, 5), (1, 5))
    assert user.solution.width == pytest.approx(4)
    user.press((1, 5))
    user.move((7, 7))
    assert points(user)[0] == [7, 7, 1]
    user.keys("Esc")
    user.release((7, 7))
    assert points(user)[0] == [1, 5, 1]
    user.keys("Ctrl+Z")
    assert user.solution.width == pytest.approx(5)
    user.keys("Ctrl+Shift+Z")
    assert user.solution.width == pytest.approx(4)
    assert user.session.history.count() == 4
    assert user.settle().window == window

    user.click((1, 3), RIGHT)
    user.click((1, 2))
    assert user.settle().solution is None
    assert verdict.text() == "Not separable"
    user.window.sidebar.verdict.remedy_buttons[0].click()
    assert user.settle().current_solution


def test_keys_select_nudge_flip_and_delete(user):
    user.open(editing.added(editing.blank_homework(), [[0, 0], [2, 2], [2, 2], [5, 5]], [0, 1, 1, 1]))
    user.click((2, 2))
    user.click((2, 2))
    assert user.project.view.selection == (3,)
    for key in ("Right", "Up", "F"):
        user.keys(key)
    assert points(user)[2] == [3, 3, -1]
    user.click((7, 1))
    assert (user.project.view.selection, len(points(user))) == ((), 4)
    for key in ("]", "]", "Del"):
        user.keys(key)
    assert user.project.data.ids.tolist() == [1, 3, 4]
    user.keys("T")
    user.type(user.window.sidebar.solution.new_point, "0,5 1/4 −1")
    assert points(user)[-1] == [0.5, 0.25, -1]
    user.command("clear")
    assert points(user) == []
    user.command("undo")
    assert len(points(user)) == 4


def test_undo_and_a_change_of_view_leave_nothing_of_the_old_points(user):
    user.open(editing.added(editing.blank(), [[0.1, 0.7], [0.3, 2.2]], [1, 0]).with_view(window=(-5, 5, -5, 5)))
    user.keys("Ctrl+A")
    user.drag((0.1, 0.7), (0.6, 1.3))
    assert points(user) == [[0.6, 1.3, 1], [0.8, 2.8, -1]]
    user.keys("Esc")
    user.click((3, 3))
    user.click((3, 3))
    user.keys("Ctrl+Z")
    user.click((4, 4))
    assert (len(points(user)), user.project.view.selection) == (3, ())
    before = points(user)
    user.press((4, 4))
    user.keys("M")
    user.keys("M")
    user.move((3, 2))
    user.release((3, 2))
    assert points(user) == before


def test_brush_box_and_eraser_are_one_undo_step_each(user):
    user.open(editing.blank())
    user.keys("B")
    user.drag((-4, 3), (4, 3))
    user.drag((-4, -3), (4, -3), keys=SHIFT)
    data = user.project.data
    assert len(data) > 40
    assert np.array_equal(data.targets, np.sign(data.x[:, 1]))
    user.keys("S")
    user.drag((-4.9, 4.5), (0, 1))
    chosen = (data.x[:, 0] <= 0) & (data.targets > 0)
    assert user.project.view.selection == tuple(data.ids[chosen])
    user.drag(data.x[chosen][0], data.x[chosen][0] + np.array([0, 1]))
    assert user.project.data.x[:, 1] - data.x[:, 1] == pytest.approx(chosen * 1.0, abs=0.02)
    user.keys("E")
    user.drag((-4.8, -3), (4.8, -3), steps=1)
    assert (user.project.data.targets < 0).sum() <= 3
    assert user.session.history.count() == 4


def test_the_drawn_margins_pass_through_the_free_support_vectors(user):
    frame = user.open(sample_project("moons").with_layer("support", False))
    start = frame.positions[frame.states == State.FREE][0]
    user.drag(start, start + np.array([0.2, 0.2]))
    for notches in (0, 5, -12):
        at = QPointF(*user.pixel(start))
        wheel = QWheelEvent(
            at,
            at,
            QPoint(),
            QPoint(0, 120 * notches),
            Qt.MouseButton.NoButton,
            SHIFT,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(user.canvas.viewport(), wheel)
        frame = user.settle()
        mapping = user.canvas.mapping
        curves = frame.drawing.curves
        picture = user.canvas.grab().toImage()
        for label, curve in ((1, curves.upper), (-1, curves.lower)):
            free = (
                (frame.states == State.FREE)
                & (frame.project.data.targets == label)
                & mapping.viewport.holds(frame.positions)
            )
            assert (
                distances_to_curve(mapping.to_pixels(frame.positions[free]), mapping.to_pixels(curve)).max(initial=0)
                < 1
            )
        # The curve is on screen where the arrays say: the pixels along it have the margin's colour.
        ink = QColor(margin_stroke(user.session.theme, 1).colour)
        strokes = dashes(visible_segments(mapping.to_pixels(curves.upper), mapping.rect.getCoords()), 1, 1)
        hits = [abs(picture.pixelColor(int(x), int(y)).red() - ink.red()) < 60 for x, y in strokes[:, :2]]
        assert np.mean(hits) > 0.35


def test_panning_is_no_edit_and_the_probe_and_cursor_read_f(user):
    user.open(editing.added(editing.blank_homework(), [[0, 0], [4, 0]], [0, 1]))
    before = user.canvas.mapping.window
    user.drag((5, 5), (6, 7))
    assert np.subtract(before, user.canvas.mapping.window) == pytest.approx([1, 1, 2, 2])
    assert user.session.history.count() == 0
    user.settle()
    user.hover((3, 1))
    wait_until(lambda: user.window.status.readout.text().endswith("f = 0.500"))
    user.keys("O")
    user.drag(user.project.view.probe, (6, 2))
    user.settle()
    assert user.project.view.probe == (6, 2)
    assert "f = 2.000, so its class is +1" in user.window.sidebar.solution.explanation.text()


def test_points_are_edited_only_where_a_position_determines_them(user):
    data = Dataset.of_targets(np.random.default_rng(0).normal(size=(20, 3)), np.tile([1, -1], 10))
    frame = user.open(Project.opening(data))
    axes = user.window.model_panel.axes
    user.drag(frame.positions[0], frame.positions[0] + 0.5)
    axes.projection.setCurrentIndex(1)
    axes.up.setCurrentIndex(2)
    user.settle()
    assert "slice" in user.canvas.header().warning
    user.click(np.array(user.canvas.mapping.window[::2]) + 0.05)
    assert user.project.data is data
    axes.refit.click()
    assert user.settle().is_editable
    assert user.project.data.feature_names == ("x1", "x3")


def test_regression_points_are_clicked_in_one_dimension(user):
    project = editing.blank_regression().with_view(snap=True).with_formulation(epsilon=0.5)
    user.open(editing.choose_kernel(project, Linear))
    for place in [(-2, -2), (2, 2), (0, 0)]:
        user.click(place)
    assert user.solution.weights == pytest.approx([0.75])
    user.drag((0, 0), (1, 1))
    assert points(user)[2] == [1, 1]
