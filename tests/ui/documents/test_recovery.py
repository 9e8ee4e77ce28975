"""Crashes, second copies, damaged files and unexpected exceptions."""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from svmstudio.files.project.project_file import read_project
from svmstudio.project.project import Project
from svmstudio.ui.documents import preferences
from svmstudio.ui.documents.autosave_slot import AutosaveSlot
from svmstudio.ui.documents.closed_work import WorkNote
from svmstudio.ui.documents.file_queue import FileQueue
from svmstudio.ui.exporting.long_job import LongJob
from svmstudio.ui.menus.examples import sample_project
from svmstudio.worker import projects
from tests import sample_jobs
from tests.dialogs import answer, choose_file, finish_files, showing
from tests.driver import wait_until
from tests.files.projects import SAVED

EXAMPLE = sample_project("separable")

# The real application, in which a user clicks in three points and is still dragging the last when it is killed.
EDITOR = """
from svmstudio.ui import app
from svmstudio.ui.application import application
from svmstudio.ui.window import Window
from PySide6.QtCore import QTimer
from tests.dialogs import finish_files
from tests.driver import User

def edit():
    user = User(next(each for each in studio.topLevelWidgets() if isinstance(each, Window)))
    finish_files(user.window)
    user.settle()
    user.command("new")
    user.settle()
    for place in (1, 1), (2, 1), (2, 2):
        user.click(place)
    user.press((2, 2))
    user.move((1, 2))

studio = application()
QTimer.singleShot(0, edit)
app.run(None)
"""


def autosaves(home):
    return list(home.glob("autosave/*/*.svmproj"))


def abandon(name, project):
    slot = AutosaveSlot()
    path = slot.write(WorkNote(name, has_changed=True, is_modified=True), project)
    slot.release()
    return path


def backdate(path, day):
    """Set a file's time to this day of 1970."""
    os.utime(path, (86_400 * day, 86_400 * day))


def test_work_is_recovered_after_a_kill_but_never_taken_from_a_running_copy(user, private_home, tmp_path):
    window = user.window
    other = subprocess.Popen([sys.executable, "-c", EDITOR], cwd=Path(__file__).parents[3])
    try:
        wait_until(lambda: [len(read_project(path).data) for path in autosaves(private_home)] == [3])
        window.documents.start(EXAMPLE, None)
        finish_files(window)
        assert not showing(window)
    finally:
        other.kill()
        other.wait()

    user.command("recover")
    assert "3 points" in answer(window, "Recover")
    assert user.project.data.x.round(1).tolist() == [[1, 1], [2, 1], [2, 2]]
    assert window.isWindowModified()
    assert len(autosaves(private_home)) == 1
    assert not list(AutosaveSlot.claim_abandoned())

    user.command("save")
    choose_file(window, tmp_path / "back.svmproj")
    wait_until(lambda: not autosaves(private_home))


def test_the_autosave_and_the_settings_of_version_1_are_still_read(user, private_home):
    folder = private_home / "autosave" / "0123456789abcdef"
    folder.mkdir(parents=True)
    shutil.copy(SAVED / "format-1" / "regression.svmproj", folder)
    settings = '{"recent":["a.svmproj"],"folder":"work","geometry":"AAE=","panel_widths":[240,380]}'
    (private_home / "settings.json").write_text(settings, "utf-8")
    assert preferences.load_preferences() == preferences.Preferences(("a.svmproj",), "work", b"\0\1", (240, 380))

    user.window.documents.start(EXAMPLE, None)
    assert "“regression”" in answer(user.window, "Recover")
    # Opening fits the canvas's window to the points.
    assert user.project.with_view(window=None) == read_project(SAVED / "format-1" / "regression.svmproj")


def test_damaged_settings_and_autosaves_do_not_stop_a_start(user, private_home):
    window = user.window
    oldest_first = {"later": EXAMPLE, "unwanted": Project(), "broken": EXAMPLE}
    for day, (name, project) in enumerate(oldest_first.items(), 1):
        path = abandon(name, project)
        backdate(path, day)
    path.write_bytes(path.read_bytes()[:500])
    Path(f"{path.parent}.lock").write_bytes(b"\xff\0 not a lock")
    backdate(f"{path.parent}.lock", 1)
    (private_home / "settings.json").write_text('{"geometry": "AdnQywAD////", "panel_widths": [9000, 0]}')

    window.documents.start(EXAMPLE, None)
    assert "“broken” cannot be read" in answer(window, "OK")
    assert "unwanted" in answer(window, "Discard it")
    assert "later" in answer(window, "Later")
    assert user.solution is not None
    assert window.canvas.width() >= 300
    window.resize(790, 590)
    assert window.close()
    assert [path.name for path in autosaves(private_home)] == ["later.svmproj"]
    assert [path.name for path in private_home.glob("damaged/*/*.svmproj")] == ["broken.svmproj"]

    size = window.size()
    window.resize(1000, 700)
    window.documents.start(EXAMPLE, None)
    assert window.height() == size.height()
    answer(window, "Recover")
    assert user.project.data == EXAMPLE.data


def test_an_autosave_whose_reader_is_killed_is_kept_and_does_not_stop_a_start(user, private_home, monkeypatch):
    monkeypatch.setattr(projects, "MOST_BYTES_READ_HERE", 0)
    assert projects.read_project_isolated(abandon("fatal", EXAMPLE)) == EXAMPLE
    monkeypatch.setattr(projects, "call", sample_jobs.die)
    user.window.documents.start(EXAMPLE, None)
    assert "not enough memory to open the autosave of “fatal”" in answer(user.window, "OK")
    assert "fatal.svmproj" in [path.name for path in autosaves(private_home)]
    assert user.solution is not None


@pytest.mark.parametrize(
    ("error", "words"), [(PermissionError(13, "Permission denied"), "Permission denied"), (MemoryError(), "memory")]
)
def test_an_autosave_that_cannot_be_opened_now_is_kept_and_hides_no_other(user, monkeypatch, error, words):
    backdate(abandon("older", EXAMPLE), 1)
    held = abandon("held", EXAMPLE)
    real_open = Path.open

    def refusing_open(path, *arguments, **options):
        if path == held:
            raise error
        return real_open(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", refusing_open)
        user.window.documents.start(EXAMPLE, None)
        assert words in answer(user.window, "OK")
        assert "older" in answer(user.window, "Later")
    user.command("recover")
    assert "held" in answer(user.window, "Recover")


@pytest.mark.parametrize(
    "content",
    [b"", b"\xff\xfe\0", b"[]", b'{"recent": [3]}', b'{"recent": ["a\\u0000"]}', b'{"x":' + b"[" * 99_999],
    ids=range(6),
)
def test_damaged_settings_are_replaced(private_home, content):
    (private_home / "settings.json").write_bytes(content)
    assert preferences.load_preferences() == preferences.Preferences()
    for name in "abcdefghijkla":
        preferences.remember_file(private_home / name)
    assert "".join(Path(name).name for name in preferences.load_preferences().recent) == "alkjihgfed"


def test_a_home_that_cannot_be_written_to_is_reported_once(user, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SVMSTUDIO_HOME", str(tmp_path / "file" / "home"))
    user.window.documents.start(Project(), None)
    user.click((1, 1))
    assert "Autosave is not working" in answer(user.window, "OK")
    user.click((2, 1))
    assert "could not be made" in user.window.documents.rescue()
    wait_until(lambda: not any(queue.busy for queue in user.window.findChildren(FileQueue)))
    assert not showing(user.window)
    user.window.close()
    answer(user.window, "Don't save")
    wait_until(lambda: not user.window.isVisible())


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_saves_the_work_logs_and_says_so_once(user, private_home):
    failures = []

    def fail():
        failures.append(None)
        raise ZeroDivisionError("<b>planted</b>")

    window = user.window
    window.documents.start(Project(), None)
    user.click((1, 1))
    for _ in range(3):
        QTimer.singleShot(0, fail)
    wait_until(lambda: showing(window))
    assert [read_project(path) for path in autosaves(private_home)] == [user.project]
    text = answer(window, "Copy details and close")
    (log,) = private_home.glob("logs/*")
    assert "Your work is safe" in text
    assert str(log) in text
    assert log.read_text("utf-8") == QApplication.clipboard().text()
    assert log.read_text("utf-8").count("ZeroDivisionError: <b>planted</b>") == 1
    QTimer.singleShot(0, fail)
    wait_until(lambda: len(failures) == 4)
    QApplication.sendPostedEvents()
    assert not showing(window)

    threading.Thread(target=lambda: [][0]).start()
    answer(window, "Close")
    assert "IndexError" in log.read_text("utf-8")

    for job, fault in (sample_jobs.divide, "division by zero"), (sample_jobs.misspell, "no_such_thing"):
        LongJob(window, "Export", "a file").run(job, done=print)
        assert "Your work is safe" in answer(window, "Close")
        assert not showing(window)
        assert fault in log.read_text("utf-8")


@pytest.mark.qt_no_exception_capture
def test_a_fault_in_every_repaint_is_reported_once_and_the_work_can_still_be_saved(user, tmp_path, monkeypatch):
    window = user.window
    paints = []
    window.documents.start(Project(), None)
    user.click((1, 1))

    def fail_to_draw(sketch):
        paints.append(None)
        raise IndexError

    monkeypatch.setattr(user.canvas, "draw", fail_to_draw)
    user.canvas.redraw()
    assert "Your work is safe" in answer(window, "Close")
    user.click((2, 1))
    wait_until(lambda: user.canvas.viewport().update() or len(paints) > 5)
    assert not showing(window)
    user.command("save")
    choose_file(window, tmp_path / "a.svmproj")
    assert len(read_project(tmp_path / "a.svmproj").data) == 2
