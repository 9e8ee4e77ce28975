"""Hints say what a click would do with the active tool and view."""

import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.project import editing
from svmstudio.project.project import Project
from tests.degenerate import LINEAR


@pytest.mark.parametrize("tool", ["point", "brush", "erase", "select"])
def test_an_empty_canvas_invites_adding_only_with_a_tool_that_adds(user, tool):
    user.open(editing.blank_homework())
    user.command(tool)
    sentence = user.window.sidebar.verdict.sentence.text()
    user.click((2, 2))
    assert ("Choose the Point tool" in sentence) == (len(user.project.data) == 0)


def test_moving_is_offered_only_where_a_point_can_be_moved(user):
    project = Project(Dataset.of_targets([[0, 0], [1, 2], [3, 1]], [-1, 1, 1]), LINEAR)
    for projection, can_move in (("features", True), ("margin", False)):
        frame = user.open(project.with_view(projection=projection, selection=(1,)))
        user.hover(frame.positions[1])
        assert ("drag to move" in user.canvas.hint()) == can_move
        user.hover(frame.positions.mean(axis=0))
        assert ("arrows nudge" in user.canvas.hint()) == can_move


def test_a_regression_has_no_hints_about_classes(user):
    user.open(editing.blank_regression())
    user.command("brush")
    assert user.canvas.hint() == "Drag to spray points"
    assert "class" not in user.window.sidebar.verdict.sentence.text()
