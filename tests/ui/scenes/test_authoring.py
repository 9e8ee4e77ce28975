from dataclasses import replace

from PySide6.QtCore import QModelIndex
from PySide6.QtTest import QTest

from svmstudio.analysis import scenes
from svmstudio.files.project.project_file import read_project, write_project
from svmstudio.lessons.authoring import GRID_VIEW, WITH_STRAY, hidden, linear, scene
from svmstudio.lessons.catalogue import build_lesson
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.scenes.bar import SceneBar
from svmstudio.ui.scenes.editor import SceneEditor
from svmstudio.ui.scenes.panel import ScenePanel
from tests.dialogs import choose_file, finish_files, showing
from tests.driver import wait_until
from tests.ui.presenting.audit import finish_layout
from tests.ui.scenes.shown import caption_of


def titles(user):
    return [scene.title for scene in user.project.scenes]


def test_scenes_are_made_edited_undone_and_handed_out(user, tmp_path):
    user.open(sample_project("separable"))
    start = user.project
    user.keys("Ctrl+Shift+C")
    user.command("edit_scenes")
    editor = user.window.findChild(SceneEditor)
    bar = user.window.findChild(SceneBar)
    form = editor.form
    user.type(form.title, "<b>Wide</b>")
    QTest.keyClicks(form.caption, "Half typed")
    user.session.commit(user.project.with_formulation(cost=0.1), "Set C")
    editor.buttons["capture"].click()
    assert [(s.caption, s.settings.formulation.cost) for s in user.project.scenes] == [("Half typed", 10), ("", 0.1)]

    form.layout_tab.controls["cost"].click()
    form.tabs.setCurrentWidget(form.question)
    form.question.quantity.setCurrentIndex(form.question.quantity.findText("A point's multiplier μ"))
    user.type(form.question.points, "7")
    user.type(form.question.points, "7 8")
    scene = user.project.scenes[1]
    assert (scene.controls, scene.question.quantity) == (("tools", "gamma", "degree", "nu", "epsilon"), "mu 7")
    assert user.window.findChild(ScenePanel).question.prompt.text() == "A point's multiplier μ (7)?"
    form.question.points.setModified(False)
    user.session.commit(user.project.with_formulation(cost=0.2), "Set C")
    editor.buttons["update"].click()
    editor.buttons["up"].click()
    assert [s.settings.formulation.cost for s in user.project.scenes] == [0.2, 10]
    editor.list.model().moveRow(QModelIndex(), 0, QModelIndex(), 2)
    wait_until(lambda: titles(user) == ["<b>Wide</b>", "Scene 2"])
    editor.list.setCurrentRow(0)
    assert (bar.title.text(), caption_of(user), user.project.settings.formulation.cost) == (
        "<b>Wide</b>",
        "Half typed",
        10,
    )
    editor.buttons["delete"].click()
    assert titles(user) == ["Scene 2"]
    user.session.undo()
    editor.list.setCurrentRow(1)
    editor.close()

    made = user.project.scenes
    path = tmp_path / "talk.svmproj"
    user.command("save")
    choose_file(user.window, path)
    while user.session.history.canUndo():
        user.session.undo()
    assert (user.project, bar.isVisible()) == (start, False)
    user.open(start)
    user.window.documents.open(path)
    finish_files(user.window)
    assert (user.project.scenes, user.project.scene, bar.isVisible()) == (made, 0, True)


def test_stepping_keeps_edits_whatever_has_the_focus(user):
    lesson = build_lesson("slack")
    user.open(replace(lesson, scenes=tuple(replace(each, steps=()) for each in lesson.scenes)))
    user.command("show_panels")
    user.keys("PgDown")
    user.settle()
    user.drag((0, 1), (1, 2))
    edited = user.project.data
    control = user.window.model_panel.controls["cost"]
    control.entry.setFocus()
    control.entry.selectAll()
    QTest.keyClicks(control.entry, "7")
    user.keys("PgDown")
    assert (user.project.scene, user.project.settings) == (2, user.project.scenes[2].settings)
    assert "kept" in user.window.status.hint.text()
    user.command("skip_forward")
    for widget in (control.slider, user.window.sidebar.solution.table):
        widget.setFocus()
        user.keys("PgDown" if widget is control.slider else "PgUp")
    assert (user.project.scene, user.project.settings) == (3, user.project.scenes[3].settings)
    user.keys("Shift+PgUp")
    user.keys("Shift+PgUp")
    bar = user.window.findChild(SceneBar)
    assert user.project.data != edited
    assert bar.buttons["resume_scene"].isVisible()
    bar.buttons["resume_scene"].click()
    assert (user.project.data, user.project.settings.formulation.cost) == (edited, 7)
    user.keys("R")
    assert user.project.data == user.project.scenes[1].data


def test_a_question_follows_the_model_on_show(user):
    asked = scene("A question", "", (WITH_STRAY, linear(0.5), hidden(GRID_VIEW)), ask=("What is μ₉?", "mu 9", ""))
    user.open(replace(scenes.as_project(asked), scenes=(asked,)))
    form = user.window.findChild(ScenePanel).question
    user.session.commit(user.project.with_formulation(cost=0.25), "Set C")
    user.type(form.field, "1/2")
    user.settle()
    assert form.feedback.text().startswith("✗")
    user.type(form.field, "a quarter")
    assert "not a number" in form.feedback.text()
    form.tell.click()
    assert form.feedback.text() == "It is 0.25. This answer is for the model as you have changed it."
    user.keys("H")
    assert not form.feedback.text()


def test_a_lesson_costs_no_work_and_is_never_saved_over_it(user, tmp_path):
    mine = tmp_path / "mine.svmproj"
    copy = tmp_path / "lesson.svmproj"
    write_project(mine, sample_project("separable"))
    user.window.documents.open(mine)
    finish_files(user.window)
    user.settle()
    user.click((0.0, 2.0))
    work = user.project
    user.command("lesson_3")
    user.keys("Ctrl+PgDown")
    assert not showing(user.window)
    user.command("save")
    choose_file(user.window, copy)
    assert read_project(copy).scenes
    assert not read_project(mine).scenes
    user.command("come_back")
    assert (user.project, user.window.documents.path, user.window.isWindowModified()) == (work, mine, True)


def test_leaving_a_lesson_asks_only_after_its_scenes_were_edited(user):
    user.command("lesson_3")
    user.settle()
    user.click((6.0, 0.0))
    user.command("skip_forward")
    assert user.project.scenes[0].draft.data != user.project.scenes[0].data
    user.command("next_lesson")
    assert not showing(user.window)
    assert user.project.title.startswith("The Lagrangian")
    user.command("capture_scene")
    user.command("come_back")
    assert showing(user.window)
    assert user.project.title.startswith("The Lagrangian")


def test_the_first_scene_of_a_run_shows_its_caption_and_the_way_to_edit_it(user):
    caption = "A small C forgives slack, so the margin is wide, and many points push on it."
    user.open(scenes.revised(scenes.captured(sample_project("separable")), caption=caption))
    finish_layout(user.window)
    bar = user.window.findChild(SceneBar)
    words = user.window.findChild(ScenePanel).words
    assert words.visibleRegion().boundingRect() == words.rect()
    assert bar.buttons["edit_scenes"].isVisible()
    user.command("present")
    assert not bar.buttons["edit_scenes"].isVisible()
