"""A scene leaves out what its audience does not need, and keeps its labels off its subject."""

from unittest import mock

import numpy as np
import pytest

from svmstudio.analysis import scenes
from svmstudio.lessons.catalogue import build_lesson
from svmstudio.ui.canvas.candidate_handles import LineHandles
from svmstudio.ui.charts.sketch import Sketch
from tests.ui.presenting.audit import present


def open_scene(user, lesson, number, step=0):
    return user.open(scenes.stepped(build_lesson(lesson), number - 1, step))


def test_the_handles_of_a_line_appear_only_under_the_mouse(user):
    open_scene(user, "many_lines", 2)
    with mock.patch.object(LineHandles, "draw") as draw:
        user.canvas.grab()
        assert not draw.called
        user.hover((5, 5))
        user.canvas.grab()
        assert draw.called


def test_each_multiplier_is_written_nearest_to_its_own_point(user):
    present(user, 1280, 720)
    frame = open_scene(user, "dual", 2, step=2)
    with mock.patch.object(Sketch, "text", autospec=True, side_effect=Sketch.text) as painted:
        user.canvas.grab()
    centres = {call.args[2]: call.args[1] for call in painted.call_args_list}
    pixels = user.canvas.mapping.to_pixels(frame.positions)
    nearest = [np.hypot(*(pixels - centres[f"μ = {mu}"]).T).argmin() + 1 for mu in ("1/4", "1/6", "1/12")]
    assert nearest == [1, 5, 6]


@pytest.mark.parametrize("layer", ["margins", "support"])
def test_the_feature_space_follows_the_layers(user, layer):
    open_scene(user, "hyperplanes", 6)
    page = user.window.sidebar.page
    assert not page.slider.isVisible()
    bare = page.chart.grab().toImage()
    user.session.commit(user.project.with_layer(layer, True), "Layer")
    user.settle()
    assert page.chart.grab().toImage() != bare


def test_the_derivation_leaves_its_buttons_to_the_clicker(user):
    open_scene(user, "lagrangian", 4)
    page = user.window.sidebar.page
    assert not page.topic.isVisible()
    assert not page.next.isVisible()
    user.command("next_scene")
    assert page.index == 1
