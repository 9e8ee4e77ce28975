"""The notation is one setting of the user's."""

from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel

from svmstudio.analysis import scenes
from svmstudio.lessons.catalogue import LESSONS, build_lesson
from svmstudio.lessons.notation import scene_in_notation
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.pages.registry import VIEWS
from svmstudio.ui.scenes.bar import SceneBar
from svmstudio.ui.studio import build_window
from tests.driver import dispose, wait_until
from tests.ui.presenting.audit import in_sight
from tests.ui.scenes.shown import caption_of


def choose_w(user):
    user.window.model_panel.notation.choice.setCurrentText("w, b, α")


def has_beta_or_mu(text):
    return "β" in text or "μ" in text


def test_it_is_no_edit_and_outlasts_undo_other_projects_and_a_restart(user):
    user.open(sample_project("separable"))
    user.command("pin")
    choose_w(user)
    user.session.undo()
    assert (user.project.view.notation, user.project.view.pinned) == ("data_mining", None)
    user.open(sample_project("moons"))
    assert user.project.view.notation == "data_mining"
    again = build_window()
    assert (again.session.say("β₀"), again.model_panel.notation.choice.value) == ("b", "data_mining")
    dispose(again)


def test_no_open_view_keeps_the_old_symbols(user):
    user.open(sample_project("overlapping", 8))
    for name in VIEWS:
        user.window.workspace.open_view(name)
    choose_w(user)
    found = []
    for name in VIEWS:
        user.window.workspace.open_view(name)
        user.settle()
        for widget in in_sight(user.window):
            texts = [widget.toolTip()]
            if isinstance(widget, QLabel | QAbstractButton):
                texts.append(widget.text())
            elif isinstance(widget, QComboBox):
                texts.append(widget.currentText())
            found += [(name, text) for text in texts if has_beta_or_mu(text)]
    assert found == []


def test_a_lesson_follows_it_without_counting_as_changed_but_a_users_caption_does_not(user):
    choose_w(user)
    user.command("lesson_1")
    bar = user.window.findChild(SceneBar)
    user.command("skip_forward")
    user.command("skip_forward")
    assert bar.title.text().startswith("w ")
    user.command("skip_forward")
    wait_until(lambda: "along w adds" in " ".join(caption_of(user).split()))
    assert not scenes.is_changed(user.project)
    assert not any(scene.draft for scene in user.project.scenes)
    user.session.commit(
        scenes.revised(user.project, caption="β-carotene in μg", follows_notation=False), "Edit caption"
    )
    assert caption_of(user) == "β-carotene in μg"


def test_every_text_of_every_lesson_follows_it():
    for name in LESSONS:
        lesson = build_lesson(name).with_view(notation="data_mining")
        for scene in lesson.scenes:
            shown = scene_in_notation(scene, lesson)
            assert not has_beta_or_mu(f"{shown.title} {shown.caption} {shown.suggestion} {shown.question}")
