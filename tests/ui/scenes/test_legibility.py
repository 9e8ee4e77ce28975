"""What a scene's words name is drawn, whole and large enough for a lecture room."""

from unittest import mock

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter

from svmstudio.analysis import scenes
from svmstudio.lessons.catalogue import build_lesson
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.scenes.panel import ScenePanel
from svmstudio.ui.scenes.text import TextBlock, formulas_in, scene_typesetter
from tests.driver import wait_until
from tests.ui.presenting.audit import finish_layout, present


def show_scene(user, lesson, number, step=0):
    present(user, 1280, 720)
    user.open(scenes.stepped(build_lesson(lesson), number - 1, step))
    user.window.resize(1280, 720)
    finish_layout(user.window)
    return user.settle()


def marked_as_errors(user):
    user.settle()
    with mock.patch.object(Sketch, "markers", autospec=True, side_effect=Sketch.markers) as painted:
        user.canvas.grab()
    marks = [call.args[1:3] for call in painted.call_args_list]
    return [place for places, marker in marks if marker.shape == "diamond" and marker.size > 20 for place in places]


def test_misclassified_test_points_are_marked_unless_the_answer_is_hidden(user):
    frame = show_scene(user, "overfitting", 1, step=1)
    data = frame.project.data
    wrong = frame.solution.f * data.targets < 0
    assert wrong[data.test].sum() == 29
    assert np.array_equal(marked_as_errors(user), data.points()[wrong])
    user.command("hide_answer")
    assert not marked_as_errors(user)


def test_a_gallery_without_words_takes_the_whole_width_and_offers_run_only_when_out_of_date(user):
    show_scene(user, "gallery", 7)
    page = user.window.sidebar.page
    assert not user.window.findChild(ScenePanel).isVisible()
    assert min(tile.width() for tile in page.front.tiles) > 240
    assert not page.bar.isVisible()
    assert not page.front.run_button.isVisible()
    data = user.project.data
    user.session.commit(user.project.with_data(data.taking(data.ids > 1)), "Delete")
    user.settle()
    assert page.front.run_button.isVisible()
    user.keys("Shift+PgUp")
    assert user.window.findChild(ScenePanel).isVisible()


def test_the_weights_image_takes_the_room_that_the_support_vectors_leave(user):
    show_scene(user, "digits", 3)
    chart = user.window.sidebar.page.chart
    boxes = [box for _, box in chart.tiles()]
    assert len(boxes) == 25
    assert boxes[0].top() - chart.mapping.rect.top() > 200
    assert boxes[12].bottom() < chart.mapping.rect.bottom()


def test_a_displayed_formula_has_room_for_its_exponent_on_the_first_line(user):
    words = r"$$K = (1 + \langle x, x'\rangle)^d$$"
    typesetter = scene_typesetter(user.session)
    wait_until(lambda: not typesetter.missing(formulas_in([words])))
    block = TextBlock(user.session)
    block.set_markdown(words, 22, 400)
    image = QImage(400, 100, QImage.Format.Format_RGB32)
    with mock.patch.object(typesetter, "draw") as drawn, QPainter(image) as painter:
        block.draw(painter, QPointF(), "black")
    _, tex, baseline, size, _ = drawn.call_args.args
    assert baseline.y() + typesetter.box(tex, size).top() > -1
