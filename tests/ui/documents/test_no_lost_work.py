"""The rule, over every way to replace or close work: it asks first, or it can be taken back, even after a restart.

Signals and kills of a real process are in test_termination.py and test_recovery.py.
"""

import shutil
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QDialog

from svmstudio.analysis import scenes
from svmstudio.files.project.project_file import read_project, write_project
from svmstudio.ui.documents import autosave_slot, closed_work
from svmstudio.ui.documents.closed_work import list_closed
from svmstudio.ui.documents.document import differs
from svmstudio.ui.documents.file_queue import FileQueue
from svmstudio.ui.documents.preferences import remember_file
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.menus.reopening import MENU, ReopenBar
from svmstudio.ui.studio import build_window
from tests.dialogs import answer, choose_file, drop, finish_files, showing
from tests.driver import User, dispose, pause, wait_until

EXAMPLE = sample_project("separable")
POINTS = "a,b,kind\n0,0,cat\n1,1,dog\n2,1,dog\n"


@pytest.fixture
def launch(qtbot):
    """Starts a run of the application in a window of its own."""
    windows = []

    def start(path=None):
        test_hook = sys.excepthook
        windows.append(build_window())
        windows[-1].show()
        windows[-1].documents.start(EXAMPLE, path)
        sys.excepthook = test_hook
        user = User(windows[-1])
        finish_writing(user)
        return user

    yield start
    for window in windows:
        dispose(window)


def finish_writing(user):
    pause(0)
    wait_until(lambda: not any(queue.busy for queue in user.window.findChildren(FileQueue)))


def close(user):
    user.window.close()
    wait_until(lambda: not user.window.isVisible())


def offer(user):
    finish_writing(user)
    return showing(user.window, ReopenBar)


def take_offer(user):
    wait_until(lambda: offer(user))
    offer(user).reopen_button.click()
    finish_writing(user)


def tune(user, cost=7.0):
    user.session.commit(user.project.with_formulation(cost=cost), "Set C")
    return user.project


def draw(user):
    user.session.commit(user.project.with_data(user.project.data.adding([0.5, len(user.project.data)], 1)), "Add")
    return user.project


def file_of(folder, name):
    path = folder / name
    if path.suffix == ".csv":
        path.write_text(POINTS, "utf-8")
    else:
        write_project(path, sample_project("moons"))
    return path


def open_data(user, folder, name="pets.csv"):
    user.window.documents.open(file_of(folder, name))
    wait_until(lambda: user.project.title == Path(name).stem)


def choose_from(user, menu_name, words):
    menu = user.window.commands.menu(menu_name)
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if words in action.text()).trigger()


def open_by_dialog(user, folder):
    user.command("open")
    choose_file(user.window, file_of(folder, "other.svmproj"))


def open_recent(user, folder):
    remember_file(file_of(folder, "other.svmproj"))
    choose_from(user, "File/Open &recent", "other")


def accept_dialog_of(command):
    def run(user, _folder):
        user.command(command)
        showing(user.window, QDialog).accept()

    return run


def paste_other_columns(user, _folder):
    user.paste("height,weight,y\n1,2,yes\n3,4,no\n5,1,no\n")


def reopen_other(user, _folder):
    slot = autosave_slot.AutosaveSlot()
    slot.write(closed_work.WorkNote("earlier"), sample_project("moons"))
    slot.close()
    choose_from(user, MENU, "earlier")


def recover_other(user, _folder):
    slot = autosave_slot.AutosaveSlot()
    slot.write(closed_work.WorkNote("crashed", is_modified=True), sample_project("moons"))
    slot.release()
    user.command("recover")
    answer(user.window, "Recover")


REPLACEMENTS = {
    "new": lambda user, _: user.command("new"),
    "new homework": lambda user, _: user.command("new_homework"),
    "new regression": lambda user, _: user.command("new_regression"),
    "example": lambda user, _: user.command("example_moons"),
    "real example": lambda user, _: user.command("example_iris"),
    "generated example": accept_dialog_of("generate"),
    "exercise": accept_dialog_of("new_exercise"),
    "open a project": open_by_dialog,
    "recent file": open_recent,
    "dropped data": lambda user, folder: drop(user.window, QUrl.fromLocalFile(file_of(folder, "other.csv"))),
    "paste": paste_other_columns,
    "reopen": reopen_other,
    "recover": recover_other,
}


@pytest.mark.parametrize("way", REPLACEMENTS)
def test_a_replacement_asks_about_points_and_keeps_settings(launch, tmp_path, way):
    user = launch()
    drawn = draw(user)
    REPLACEMENTS[way](user, tmp_path)
    assert "Save the changes" in answer(user.window, "Cancel")
    assert not differs(user.project, drawn)

    user.command("undo")
    tuned = tune(user)
    REPLACEMENTS[way](user, tmp_path)
    wait_until(lambda: differs(user.project, tuned))
    finish_writing(user)
    assert not showing(user.window)
    assert not differs(list_closed()[0].read().project, tuned)
    user.command("reopen")
    if user.window.isWindowModified():
        answer(user.window, "Don't save")
    assert not differs(user.project, tuned)
    user.command("undo")
    assert not differs(user.project, EXAMPLE)


def test_only_the_documents_open_a_project_in_the_window():
    """A new way to replace work cannot go round the rule. The other two use a session of their own."""
    package = Path(closed_work.__file__).parents[1]
    callers = {path.name for path in package.rglob("*.py") if "session.open(" in path.read_text("utf-8")}
    assert callers == {"documents.py", "open_documents.py", "slide_window.py", "self_test_steps.py"}


def test_browsing_asks_nothing_and_leaves_nothing(launch):
    user = launch()
    for command in "example_moons", "new", "example_iris", "lesson_3", "next_scene", "next_lesson", "come_back":
        user.command(command)
        user.settle()
        user.canvas.zoom(2.0, user.pixel((0, 0)))
    user.command("lesson_6")
    user.command("next_scene")
    close(user)
    again = launch()
    assert (offer(again), showing(again.window), list_closed()) == (None, None, [])
    assert again.project.data == EXAMPLE.data


@pytest.mark.parametrize("is_file", [False, True])
def test_tuned_settings_survive_quitting(launch, tmp_path, is_file):
    user = launch()
    if is_file:
        open_data(user, tmp_path)
    tune(user)
    user.session.navigate(window=(0, 9, 0, 9))
    left = user.project
    # Each run finds the work again, though only the first changed it.
    for _ in range(2):
        close(user)
        user = launch()
        assert user.project.settings == EXAMPLE.settings
        take_offer(user)
        assert (user.project, offer(user)) == (left, None)
    close(user)
    assert len(list_closed()) == 1


def test_opening_a_data_file_again_offers_the_settings_tuned_on_it(launch, tmp_path):
    user = launch()
    open_data(user, tmp_path)
    assert not offer(user)
    tuned = tune(user)
    close(user)
    user = launch(tmp_path / "pets.csv")
    wait_until(lambda: offer(user))
    take_offer(user)
    assert not differs(user.project, tuned)


def test_changes_that_were_not_saved_on_purpose_are_not_kept_but_their_file_is(launch, tmp_path, private_home):
    path = file_of(tmp_path, "mine.svmproj")
    user = launch(path)
    draw(user)
    user.window.documents.rescue()
    user.command("lesson_3")
    user.window.close()
    assert "mine" in answer(user.window, "Don't save")
    wait_until(lambda: not user.window.isVisible())
    assert not list(private_home.rglob("*.svmproj"))
    user = launch()
    take_offer(user)
    assert user.window.documents.path == path
    assert not differs(user.project, read_project(path))


def test_a_lesson_and_the_work_each_keep_their_points_and_their_undo_history(launch):
    user = launch()
    first = draw(user)
    second = draw(user)
    user.command("undo")
    user.command("lesson_3")
    assert not user.window.commands["undo"].isEnabled()
    lesson = user.project
    drawn = draw(user)
    user.command("next_lesson")
    user.command("come_back")
    assert not showing(user.window)
    assert user.project.data == first.data
    assert user.window.commands["undo"].text() == "&Undo Add"
    user.command("redo")
    assert user.project.data == second.data
    user.command("undo")
    user.command("undo")
    assert user.project.data == EXAMPLE.data

    user.command("lesson_3")
    assert user.project.data == drawn.data
    user.command("undo")
    assert user.project.data == lesson.data
    user.command("redo")
    user.command("lesson_3")
    assert user.project.data == lesson.data
    user.command("reopen")
    assert user.project.data == drawn.data


def crash(user, home, monkeypatch, folder):
    """Leave the next run with what is on disk once the autosave has caught up, and no locks."""
    open_projects = [user.window.documents.set_aside, user.project]

    def is_on_disk():
        finish_writing(user)
        copies = [read_project(path) for path in home.glob("autosave/*/*.svmproj")]
        return all(any(not differs(copy, project) for copy in copies) for project in open_projects)

    wait_until(is_on_disk)
    shutil.copytree(home, folder / "after", ignore=shutil.ignore_patterns("*.lock"))
    monkeypatch.setenv("SVMSTUDIO_HOME", str(folder / "after"))


@pytest.mark.parametrize(("ending", "change"), [("quit", tune), ("crash", tune), ("crash", draw)])
def test_a_run_that_ends_in_a_lesson_gives_back_both(launch, private_home, monkeypatch, tmp_path, ending, change):
    user = launch()
    work = change(user)
    user.command("lesson_3")
    user.command("skip_forward")
    lesson = draw(user)
    if ending == "quit":
        close(user)
    else:
        crash(user, private_home, monkeypatch, tmp_path)
    user = launch()
    if change is draw:
        answer(user.window, "Recover")
    take_offer(user)
    assert (user.project.data, user.project.scene) == (lesson.data, 1)
    user.command("come_back")
    assert not differs(user.project, work)
    assert not showing(user.window)


def test_two_windows_keep_their_own_work_and_either_can_reopen_it(launch):
    first = launch()
    tune(first, 2.0)
    first.window.documents.rescue()
    second = launch()
    assert not offer(second)
    tune(second, 3.0)
    close(first)
    second.command("reopen")
    finish_writing(second)
    assert second.project.settings.formulation.cost == 2.0
    close(second)
    assert [work.read().project.settings.formulation.cost for work in list_closed()] == [2.0, 3.0]


def test_quitting_waits_for_a_slow_copy_in_a_live_window(launch, monkeypatch):
    disk = threading.Event()
    monkeypatch.setattr(autosave_slot, "write_project", lambda *args: disk.wait(20) and write_project(*args))
    user = launch()
    tune(user, 2.0)
    assert not user.window.close()
    pause(0)
    tune(user, 3.0)
    disk.set()
    wait_until(lambda: not user.window.isVisible())
    assert [work.read().project.settings.formulation.cost for work in list_closed()] == [3.0]


def test_quitting_asks_about_settings_if_no_copy_can_be_kept(launch, private_home):
    (private_home / "autosave").touch()
    user = launch()
    tune(user)
    user.window.close()
    wait_until(lambda: showing(user.window))
    warning = showing(user.window)
    assert "Autosave is not working" in warning.text()
    # The question opens over the warning, so it is the one that a user can answer.
    assert "Save the changes" in answer(warning, "Don't save")
    wait_until(lambda: not user.window.isVisible())


def test_the_oldest_closed_work_makes_room_and_damaged_work_is_refused(launch, monkeypatch):
    monkeypatch.setattr(closed_work, "MOST_CLOSED", 3)
    user = launch()
    for cost in range(2, 7):
        tune(user, float(cost))
        user.command("example_moons")
    finish_writing(user)
    newest, middle, oldest = list_closed()
    assert [work.read().project.settings.formulation.cost for work in (newest, middle, oldest)] == [6, 5, 4]
    (middle.folder / closed_work.NOTE_NAME).write_text("[")
    next(oldest.folder.glob("*.svmproj")).write_text("{")
    assert list_closed() == [newest, oldest]
    user.window.documents.reopen(oldest)
    assert "could not be opened" in answer(user.window, "OK")


def test_looking_around_a_project_that_was_saved_in_mid_scene_is_no_change(launch, tmp_path):
    path = tmp_path / "talk.svmproj"
    write_project(path, scenes.captured(EXAMPLE).with_formulation(cost=7.0))
    user = launch(path)
    user.settle()
    user.canvas.zoom(2.0, user.pixel((0, 0)))
    finish_files(user.window)
    assert user.window.documents.path == path
    assert not user.window.isWindowModified()


@pytest.mark.parametrize("way", ["example", "real example", "generated example", "exercise", "dropped data", "paste"])
def test_data_opens_in_the_lesson_being_written(launch, tmp_path, way):
    user = launch()
    user.command("capture_scene")
    uncaptured = draw(user)
    REPLACEMENTS[way](user, tmp_path)
    wait_until(lambda: user.project.data != uncaptured.data)
    finish_writing(user)
    assert not showing(user.window)
    assert list_closed()[0].read().project.data == uncaptured.data
    opened = user.project.data
    user.command("capture_scene")
    assert [scene.data for scene in user.project.scenes] == [EXAMPLE.data, opened]
    user.command("undo")
    user.command("undo")
    assert not differs(user.project, uncaptured)


def reveal_on_the_answer_page(user):
    """That page hides the solution whenever it comes to the front, even while its project is being opened."""
    user.page("answer")
    user.command("hide_answer")
    assert not user.session.frame.is_hidden
    return tune(user)


def test_a_lesson_that_was_left_on_the_answer_page_does_not_take_the_place_of_the_work(user):
    user.open(EXAMPLE)
    work = draw(user)
    user.command("lesson_6")
    reveal_on_the_answer_page(user)
    user.command("come_back")
    user.command("lesson_6")
    user.command("come_back")
    assert not differs(user.project, work)


def test_work_on_the_answer_page_does_not_take_the_place_of_a_changed_lesson(user):
    user.command("lesson_6")
    user.command("copy_lesson")
    reveal_on_the_answer_page(user)
    user.command("lesson_7")
    lesson = tune(user, 3.0)
    user.command("come_back")
    user.command("lesson_7")
    assert not differs(user.project, lesson)
