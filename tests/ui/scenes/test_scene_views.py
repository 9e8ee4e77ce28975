"""A view in a scene shows its subject alone, and the lesson on text opens without pausing the window."""

import numpy as np
import pytest

from svmstudio.analysis import scenes
from svmstudio.analysis.probabilities import probabilities_of
from svmstudio.lessons.catalogue import LESSONS, build_lesson
from svmstudio.ui.scenes.borrowing import BorrowDialog
from tests import dialogs


def page_of(user, lesson, number, step=0):
    user.open(scenes.stepped(build_lesson(lesson), number - 1, step))
    return user.window.sidebar.page


def start(user, lesson):
    user.command(f"lesson_{list(LESSONS).index(lesson) + 1}")


@pytest.mark.parametrize(
    ("lesson", "number", "part"),
    [
        ("smo", 3, lambda page: page.controls.best),
        ("valid_kernels", 3, lambda page: page.validity.select),
        ("probabilities", 2, lambda page: page.tabs.bar),
        ("text", 3, lambda page: page.message),
    ],
)
def test_what_a_scene_leaves_out_comes_back_with_all_the_panels(user, lesson, number, part):
    widget = part(page_of(user, lesson, number))
    assert not widget.isVisible()
    user.keys("Shift+F9")
    user.settle()
    assert widget.isVisible()


def test_the_sigmoid_is_drawn_over_cross_validated_f_until_the_answer_is_hidden(user):
    page = page_of(user, "probabilities", 2)
    chart = page.tabs.charts["sigmoid"]
    calibration = probabilities_of(user.settle()).calibration
    assert (page.charts(), chart.sigmoid) == ([chart], calibration.sigmoids[0])
    assert np.array_equal(chart.points.T, [calibration.validation_f[:, 0], user.project.data.y])
    user.command("hide_answer")
    user.settle()
    assert chart.sigmoid is None
    user.session.commit(user.project.with_view(probabilities=None), "Hide probabilities")
    user.settle()
    assert (chart.isVisible(), page.results.isVisible()) == (False, True)


def test_words_about_plants_outweigh_the_bird(user):
    assert page_of(user, "text", 4).scale.f < 0 < page_of(user, "text", 4, 1).scale.f


def test_a_lesson_that_is_still_being_built_gives_way_to_the_next_one_chosen(user):
    start(user, "text")
    assert not user.project.scenes
    start(user, "smo")
    user.settle()
    assert user.project.title == LESSONS["smo"].title


def test_the_scenes_on_text_can_be_borrowed(user):
    user.command("borrow_scenes")
    dialog = dialogs.showing(user.window, BorrowDialog)
    dialog.lesson.setCurrentIndex(list(LESSONS).index("text"))
    dialog.lesson.activated.emit(dialog.lesson.currentIndex())
    user.settle()
    assert dialog.list.item(0).text() == "1.  A text is a point"
    dialog.reject()
