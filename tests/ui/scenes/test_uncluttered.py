"""A scene leaves out what its audience does not need, and keeps its labels off its subject."""

from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
from PySide6.QtCore import QVariantAnimation

from svmstudio.analysis import scenes
from svmstudio.lessons.catalogue import build_lesson
from svmstudio.ui.canvas.candidate_handles import LineHandles
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.presenting.control_strip import controls_for
from svmstudio.ui.scenes.words import SceneWords
from tests.driver import wait_until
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


def test_the_grid_of_pairs_shows_only_its_pictures(user):
    open_scene(user, "several_classes", 5)
    sidebar = user.window.sidebar
    assert not sidebar.machines.isVisible()
    assert not sidebar.page.chart.grid.explanation
    assert "(" not in sidebar.page.chart.grid.tiles[0].results[1]
    user.command("show_panels")
    assert sidebar.machines.isVisible()
    wait_until(lambda: "In brackets" in sidebar.page.chart.grid.explanation)


def test_a_click_plays_the_lift_once_for_each_map(user):
    open_scene(user, "lifting", 3)
    with mock.patch.object(QVariantAnimation, "start") as start:
        for starts in (1, 2, 2):
            user.command("next_scene")
            assert start.call_count == starts


@pytest.mark.parametrize(("layout", "has_tools"), [("canvas", True), ("both", True), ("view", False), ("text", False)])
def test_the_point_tools_need_the_canvas(layout, has_tools):
    lesson = build_lesson("dual")
    project = scenes.stepped(replace(lesson, scenes=(replace(lesson.scenes[3], layout=layout),)), 0)
    assert ("tools" in controls_for(project)) == has_tools


def test_a_named_place_has_its_dot(user):
    open_scene(user, "hyperplanes", 3)
    across, down = user.canvas.mapping.to_pixels(np.array([4.0, 2.0]))[0].round().astype(int)
    assert user.canvas.grab().toImage().pixelColor(across, down).name() == user.session.theme.accent.lower()


def test_the_words_and_formulas_of_a_row_share_a_baseline(user):
    open_scene(user, "kernel_trick", 5)
    caption = user.window.findChild(SceneWords).caption
    (table,) = caption.rootFrame().childFrames()
    for row in range(table.rows()):
        blocks = [table.cellAt(row, column).firstCursorPosition().block() for column in (0, 1)]
        left, right = (
            caption.documentLayout().blockBoundingRect(block).top() + block.layout().lineAt(0).ascent()
            for block in blocks
        )
        assert left == pytest.approx(right, abs=1)
