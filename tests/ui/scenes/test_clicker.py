"""A lecture from the clicker: its order, blanking, the pen, choices, and the speaker's view."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from svmstudio.analysis import scenes
from svmstudio.lessons.authoring import EIGHT_POINTS, GRID_VIEW, HARD, choice, hidden, scene, step
from svmstudio.lessons.catalogue import LESSONS
from svmstudio.project.smo_work import RuleSteps, SmoWork
from svmstudio.ui.presenting.blank_screen import BlankScreen
from svmstudio.ui.presenting.pen import Pen
from svmstudio.ui.scenes.question_form import QuestionForm
from svmstudio.ui.scenes.speaker_display import SpeakerDisplay
from svmstudio.ui.scenes.speaker_view import SpeakerView
from tests.dialogs import showing
from tests.driver import pause, send_mouse, wait_until


def state(view=GRID_VIEW, **changes):
    return EIGHT_POINTS, HARD, replace(view, **changes)


def lesson(*written):
    return replace(scenes.as_project(written[0]), title="Mine", scenes=written)


ASKED = scene(
    "Asked",
    "One.",
    state(hidden(GRID_VIEW)),
    steps=(step("Two."),),
    ask=("How wide?", "width", "Because."),
    notes="Wait for hands.",
)
CHOSEN = scene("Chosen", "", state(), question=choice("Which?", ("All points", "Support vectors"), "B", "Only these."))
STEPPED = scene("Stepped", "", state(page="smo", smo=SmoWork((RuleSteps("worst", 3),), 1)))
DERIVED = scene("Derived", "", state(page="derivation"))


def test_page_up_takes_back_each_click_of_page_down(user):
    user.open(lesson(ASKED, CHOSEN, STEPPED, DERIVED, ASKED))
    form = user.window.findChild(QuestionForm)

    def place():
        project = user.project
        view = project.view
        return project.scene, project.step, view.hide_answer, form.is_answered, view.smo.position, view.derivation.line

    places = [place()]
    while places[-1][:3] != (4, 1, False):
        user.keys("PgDown")
        assert place() not in places
        places.append(place())
    assert [each[:5] for each in places[:9]] == [
        (0, 0, True, False, 0), (0, 1, True, False, 0), (0, 1, False, True, 0),
        (1, 0, False, False, 0), (1, 0, False, True, 0),
        (2, 0, False, False, 1), (2, 0, False, False, 2), (2, 0, False, False, 3),
        (3, 0, False, False, 0),
    ]  # fmt: skip
    assert sum(each[0] == 3 for each in places) > 3
    user.settle()
    assert (form.feedback.text(), form.explanation.text()) == ("It is 2.828.", "Because.")
    for expected in reversed(places[:-1]):
        user.keys("PgUp")
        assert place() == expected
    assert not any(each.draft for each in user.project.scenes)
    assert not user.window.isWindowModified()


def test_a_long_run_of_smo_takes_few_clicks():
    work = SmoWork((RuleSteps("worst", 100),), 4)
    stops = []
    while (position := work.clicked_position(4, 1)) is not None:
        work = work.at(position)
        stops.append(position)
    assert (len(stops), stops[-1], work.clicked_position(4, -1)) == (12, 100, stops[-2])


def test_the_clicker_crosses_between_lessons(user):
    first, second = (each.title for each in list(LESSONS.values())[:2])
    user.command("lesson_2")
    user.keys("PgUp")
    project = user.project
    assert (project.title, project.scene, project.view.hide_answer) == (first, len(project.scenes) - 1, False)
    user.keys("PgDown")
    assert (user.project.title, user.project.scene, showing(user.window)) == (second, 0, None)


def test_a_choice_is_marked_by_its_letter_or_a_click(user):
    user.open(lesson(CHOSEN))
    form = user.window.findChild(QuestionForm)
    form.choices.buttons[0].click()
    assert (form.feedback.text(), form.explanation.isVisible()) == ("✗ Not A. Try again.", False)
    user.keys("Q")
    QTest.keyClick(user.window.focusWidget(), "b")
    assert (form.feedback.text(), form.explanation.text(), user.canvas.tool) == ("✓ Right.", "Only these.", "point")


@pytest.mark.parametrize("key", ["B", "."])
def test_blanking_changes_nothing_and_any_key_ends_it(user, key):
    user.open(lesson(ASKED, CHOSEN))
    user.keys("B")
    assert user.canvas.tool == "point"
    user.command("show_panels")
    user.keys("B")
    assert user.canvas.tool == "brush"
    user.command("present")
    wait_until(lambda: user.canvas.tool == "point")
    blank = user.window.findChild(BlankScreen)
    for ending in (key, "PgDown", "Esc"):
        user.keys(key)
        assert blank.geometry() == user.window.rect()
        assert blank.isVisible()
        user.keys(ending)
        assert not blank.isVisible()
    user.keys("S")
    assert (user.canvas.tool, user.project.step, user.project.view.selection) == ("point", 0, ())
    user.keys("Esc")
    user.keys("B")
    assert user.canvas.tool == "brush"


def test_ink_stays_with_its_scene_and_its_points(user):
    user.open(lesson(CHOSEN, ASKED))
    user.command("present")
    user.settle()
    before = user.project
    user.keys("D")
    pen = user.window.findChild(Pen)
    corner = np.array(user.canvas.mapTo(pen.parentWidget(), user.canvas.rect().topLeft()).toTuple())
    for _ in range(2):
        send_mouse(pen, QEvent.Type.MouseButtonPress, corner + user.pixel((3, 3)))
        send_mouse(pen, QEvent.Type.MouseMove, corner + user.pixel((5, 1)))
        send_mouse(pen, QEvent.Type.MouseButtonRelease, corner + user.pixel((5, 1)))
    user.keys("Ctrl+Z", pen)
    (stroke,) = pen.strokes
    assert np.allclose(stroke.points, [(3, 3), (5, 1)])
    assert user.project == before
    user.command("skip_forward")
    assert not pen.strokes
    user.command("skip_back")
    user.keys("Esc")
    assert (pen.is_on, len(pen.strokes)) == (False, 1)
    user.keys("Esc")
    assert (pen.isVisible(), user.window.commands["present"].isChecked()) == (False, True)


def test_a_second_display_gets_the_notes_the_answer_and_the_next_scene(user, monkeypatch):
    monkeypatch.setattr(SpeakerDisplay, "_other_display", lambda _: QGuiApplication.primaryScreen())
    user.open(lesson(ASKED, CHOSEN))
    user.command("present")
    pause(0)
    view = showing(user.window, SpeakerView)
    assert (view.notes.text(), view.next_title.text()) == ("Wait for hands.", "Next: Chosen")
    user.command("next_scene")
    user.settle()
    assert (view.answer.text(), view.next_click.text()) == ("The answer is 2.828.", "Next click: the answer")
    assert user.project.view.hide_answer
    wait_until(lambda: not view.preview.picture.isNull())
    user.command("present")
    wait_until(lambda: not view.isVisible())
