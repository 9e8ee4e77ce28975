"""A lesson with several data sets, scenes from other lessons, and questions that give themselves away."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from svmstudio.analysis import scenes
from svmstudio.analysis.analyst import Analyst, Request
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.giveaways import giveaways
from svmstudio.files.project.project_file import write_project
from svmstudio.lessons.authoring import GRID_VIEW, choice, hidden, label, scene, showing
from svmstudio.lessons.catalogue import build_lesson
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.scenes.borrowing import BorrowDialog
from svmstudio.ui.scenes.question_editor import QuestionEditor
from tests import dialogs
from tests.driver import wait_until
from tests.ui.scenes.test_clicker import ASKED, CHOSEN, lesson, state

WIDTH = ("How wide?", "width", "")
WHICH = choice("Which?", ("All points", "Support vectors"), "B", "")


@pytest.mark.parametrize(
    ("written", "places"),
    [
        (scene("", "Point 2 is near. It is {{norm}}.", state(), ask=WIDTH), []),
        (scene("", "It is {{width:2}}.", state(), ask=WIDTH), ["the caption"]),
        (scene("", "It is {{width}}.", state(hidden(GRID_VIEW)), ask=WIDTH, readouts=("width",)), []),
        (scene("", "β = {{given weights}}.", state(hidden(GRID_VIEW)), ask=("?", "weight_1", "")), ["the caption"]),
        (scene("", "It is {{given width}}.", state(hidden(GRID_VIEW)), ask=WIDTH), []),
        (scene("", "About 2.83.", state(hidden(GRID_VIEW)), ask=WIDTH), ["the caption"]),
        (scene("", "", state(showing("width")), ask=WIDTH, readouts=("width",)), ["a readout", "the canvas"]),
        (scene("", "", state(page="worked"), ask=WIDTH), ["the open view"]),
        (scene("", "", state(), ask=("?", "mu 1", ""), layout="both"), ["the table of multipliers"]),
        (scene("", "", state(), ask=("?", "mu 1", ""), labels=(label("multiplier", 1),)), ["a label"]),
        (scene("", "", state(), ask=("?", "mu 1", ""), labels=(label("multiplier", 5),)), []),
        (scene("", "There are 3 of them.", state(), ask=("?", "support", "")), ["the caption"]),
        (scene("Only support vectors matter", "", state(), question=WHICH), ["the title"]),
        (scene("All points, or support vectors?", "", state(), question=WHICH), []),
    ],
)
def test_an_answer_on_screen_is_found(written, places):
    project = lesson(written)
    assert giveaways(Frame.of(project, Analyst().analyse(Request(project, None)))) == places


def test_the_editor_warns_and_edits_choices(user):
    user.open(lesson(scene("", "", state(), ask=WIDTH, readouts=("width",))))
    user.command("edit_scenes")
    editor = user.window.findChild(QuestionEditor)
    editor.window().findChild(QTabWidget).setCurrentWidget(editor)
    assert editor.warning.text() == "The answer is on screen: see a readout."
    editor.hide_button.click()
    assert (editor.warning.text(), user.project.scenes[0].view.hide_answer) == ("", True)
    editor.quantity.setCurrentIndex(1)
    user.type(editor.choices[2], "Perhaps")
    editor.right[2].click()
    user.type(editor.choices[0], "")
    user.type(editor.choices[0], "")
    question = user.project.scenes[0].question
    assert (question.prompt, question.choices, question.correct) == ("How wide?", ("No", "Perhaps"), 1)


def test_scenes_come_from_other_lessons(user, tmp_path):
    path = tmp_path / "other.svmproj"
    write_project(path, lesson(ASKED, CHOSEN))
    user.open(sample_project("moons"))
    moons = user.project.data
    user.command("borrow_scenes")
    dialog = dialogs.showing(user.window, BorrowDialog)
    dialog.file.click()
    dialogs.choose_file(user.window, path)
    wait_until(lambda: dialog.list.count() == 2)
    dialog.list.item(1).setCheckState(Qt.CheckState.Checked)
    dialog.add.click()
    assert (user.project.scenes[0].data, user.project.scenes[1:], user.project.scene) == (moons, (CHOSEN,), 1)
    user.command("lesson_3")
    user.command("copy_scene")
    user.command("come_back")
    user.command("paste_scene")
    assert scenes.current(user.project) == build_lesson("maximal_margin").scenes[0]


def test_a_built_in_lesson_is_left_for_an_example_but_its_copy_is_not(user):
    user.command("lesson_3")
    user.command("example_moons")
    assert not user.project.scenes
    user.command("lesson_3")
    written = user.project.scenes
    user.command("copy_lesson")
    user.command("example_moons")
    assert (user.project.scenes, user.window.documents.set_aside) == (written, None)
    assert user.project.data == sample_project("moons").data
