"""Words that are still being typed in the scene editor can be undone, and are saved."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmstudio.files.project.project_file import read_project
from svmstudio.lessons.authoring import scene
from svmstudio.project.scenes import Question
from svmstudio.ui.scenes.editor import SceneEditor
from tests.dialogs import choose_file, finish_files, showing
from tests.driver import wait_until
from tests.ui.scenes.test_stage import STATE, lesson


def editing(user, written):
    user.open(lesson(written))
    user.command("edit_scenes")
    editor = showing(user.window, SceneEditor)
    wait_until(editor.isActiveWindow)
    return editor


def typing_in(user, name):
    field = getattr(editing(user, scene("Old", "Old", STATE)).form, name)
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "New")
    return field


def test_undo_brings_back_a_caption_that_was_typed_over(user):
    field = typing_in(user, "caption")
    user.keys("Ctrl+Z", field)
    assert (field.toPlainText(), user.project.scenes[0].caption) == ("Old", "Old")
    user.keys("Ctrl+Shift+Z", field)
    assert (field.toPlainText(), user.project.scenes[0].caption) == ("New", "New")


@pytest.mark.parametrize("name", ["title", "caption"])
def test_saving_from_the_editor_includes_what_is_being_typed(user, tmp_path, name):
    field = typing_in(user, name)
    path = tmp_path / "mine.svmproj"
    user.keys("Ctrl+S", field)
    choose_file(user.window, path)
    finish_files(user.window)
    assert getattr(read_project(path).scenes[0], name) == "New"
    field.selectAll()
    QTest.keyClicks(field, "Newer")
    user.command("save")
    finish_files(user.window)
    assert getattr(read_project(path).scenes[0], name) == "Newer"


def test_closing_asks_about_a_title_that_is_being_typed(user):
    typing_in(user, "title")
    assert not user.window.documents.may_close()


@pytest.mark.parametrize("command", ["new", "example_moons"])
def test_a_replacement_does_not_drop_a_title_that_is_being_typed(user, command):
    typing_in(user, "title")
    user.command(command)
    assert [each.title for each in user.project.scenes] == ["New"]


def test_another_tab_and_closing_the_editor_keep_what_is_being_typed(user):
    editor = editing(user, scene("", "", STATE, question=Question("", "width")))
    form = editor.form
    form.tabs.setCurrentWidget(form.question)
    form.question.prompt.setFocus()
    QTest.keyClicks(form.question.prompt, "Why?")
    bar = form.tabs.tabBar()
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(0).center())
    form.title.setFocus()
    QTest.keyClicks(form.title, "New")
    editor.close()
    assert (user.project.scenes[0].question.prompt, user.project.scenes[0].title) == ("Why?", "New")


def test_a_huge_caption_is_edited_in_part_and_kept_whole(user):
    caption = "word " * 20_000
    form = editing(user, scene("", caption, STATE)).form
    QTest.keyClicks(form.caption, "A ")
    form.finish()
    assert len(form.caption.toPlainText()) < len(caption)
    assert user.project.scenes[0].caption == f"A {caption}"
    assert "too long" in form.slip.text()
