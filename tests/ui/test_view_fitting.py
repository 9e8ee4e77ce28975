"""The view refits when its axes change their meaning, and counts the points that it does not show."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent

from svmstudio.core.dataset import Dataset
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.project import editing
from svmstudio.project.project import Project
from tests.degenerate import LINEAR
from tests.driver import send_mouse, wait_until
from tests.ui.pages.charts import drag, svg_of


def many_features(task="classify"):
    x = np.random.default_rng(0).normal(size=(40, 4))
    y = x[:, 0] + x[:, 1] * x[:, 2]
    return Project.opening(Dataset.of_targets(x, y if task == "regress" else np.sign(y), task=task))


def with_split(project):
    return project.with_data(replace(project.data, test=np.arange(len(project.data)) % 2 == 0))


CHANGES = {
    "kernel": lambda project: editing.choose_kernel(project, Polynomial),
    "scaling": lambda project: editing.choose_scaling(project, "range"),
    "cost": lambda project: project.with_formulation(cost=1000.0),
    "split": with_split,
}


@pytest.mark.parametrize("task", ["classify", "regress"])
def test_a_new_model_refits_the_view_once_it_is_solved_and_so_does_undo(user, task):
    for name, change in CHANGES.items():
        first = user.open(many_features(task)).window
        user.session.edit(name, change)
        assert user.session.frame.window == first, name
        frame = user.settle()
        assert frame.project.view.window == frame.fitting_window() != first, name
        assert not user.canvas.out_of_view_text()
        user.session.undo()
        assert user.settle().window == pytest.approx(first), name


def test_the_view_waits_for_the_end_of_a_slider_drag(user):
    first = user.open(many_features()).window
    user.session.preview(CHANGES["cost"](user.project))
    wait_until(lambda: not user.session.frame.is_behind)
    assert user.session.frame.window == first
    user.session.commit(user.project, "Change C")
    assert user.settle().window != first


def test_the_view_waits_while_a_button_is_down_on_the_canvas(user):
    first = user.open(many_features()).window
    user.command("select")
    corner = (user.canvas.mapping.rect.left() + 3, user.canvas.mapping.rect.top() + 30)
    user.session.edit("Change C", CHANGES["cost"])
    send_mouse(user.canvas.viewport(), QEvent.Type.MouseButtonPress, corner)
    assert user.settle().window == first
    send_mouse(user.canvas.viewport(), QEvent.Type.MouseButtonRelease, corner)
    assert user.settle().window != first


def test_a_change_made_while_the_answer_is_hidden_refits_when_it_is_revealed(user):
    first = user.open(many_features()).window
    user.session.navigate(hide_answer=True)
    user.session.edit("Change C", CHANGES["cost"])
    assert user.settle().window == first
    user.session.navigate(hide_answer=False)
    assert user.settle().window != first


def test_points_out_of_view_are_counted_in_figures_too_and_a_click_brings_them_in(user):
    data = Dataset.of_targets([[0, 0], [1, 1], [50, 50]], [-1, 1, 1])
    window = (-2.0, 2.0, -2.0, 2.0)
    user.open(Project(data, LINEAR).with_view(window=window))
    user.session.edit("Change C", CHANGES["cost"])
    assert user.settle().window == window
    assert "1 of 3 points out of view<" in svg_of(user.canvas)
    user.canvas.grab()
    drag(user.canvas, user.canvas.out_of_view_box.center().toTuple())
    assert len(user.project.data) == 3
    assert "out of view" not in svg_of(user.canvas)


def test_the_heading_names_the_model_that_is_drawn(user):
    user.open(many_features())
    user.session.edit("Change kernel", CHANGES["kernel"])
    assert user.canvas.header().heading.startswith("RBF")
    user.settle()
    assert user.canvas.header().heading.startswith("Polynomial")
