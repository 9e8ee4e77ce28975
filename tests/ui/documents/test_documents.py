import errno
import os
import threading

from PySide6.QtCore import QUrl

from svmstudio.files.project.project_file import read_project, write_project
from svmstudio.project.project import Project
from svmstudio.ui.documents import project_saver as module
from svmstudio.ui.documents.preferences import load_preferences
from svmstudio.ui.menus.examples import sample_project
from tests.dialogs import answer, choose_file, drop, finish_files, showing
from tests.driver import wait_until

EXAMPLE = sample_project("separable")


def add_point(user):
    user.session.commit(user.project.with_data(user.project.data.adding([0.5, len(user.project.data)], 1)), "Add")


def test_saving_opening_and_the_modified_mark(user, tmp_path):
    window = user.window
    path = tmp_path / "C=0.5 & more.svmproj"
    user.open(EXAMPLE)
    user.session.commit(user.project.with_formulation(cost=7.0), "C")
    assert not window.isWindowModified()
    add_point(user)
    assert window.isWindowModified()

    user.keys("Ctrl+S")
    assert choose_file(window, tmp_path / "C=0.5 & more") == f"{EXAMPLE.title}.svmproj"
    assert read_project(path) == user.project
    assert window.windowTitle().startswith("C=0.5 & more[*]")
    user.session.navigate(selection=(1,), window=(0, 1, 0, 1))
    assert not window.isWindowModified()
    user.session.commit(user.project.with_formulation(cost=8.0), "C")
    assert window.isWindowModified()
    user.command("undo")
    assert not window.isWindowModified()

    saved = read_project(path)
    user.command("new")
    assert (len(user.project.data), window.documents.path) == (0, None)
    recent = window.commands.menu("File/Open &recent")
    recent.aboutToShow.emit()
    assert recent.actions()[0].text() == "C=0.5 && more.svmproj"
    recent.actions()[0].trigger()
    finish_files(window)
    assert (user.project, window.documents.path) == (saved, path)

    # The suffix that we add can name a file which the dialog never saw.
    add_point(user)
    user.command("save_as")
    choose_file(window, tmp_path / "C=0.5 & more")
    assert "already exists" in answer(window, "Cancel")
    assert read_project(path) == saved

    # Opening the file that is open, and saving on the way, must not bring back its older content.
    user.command("open")
    choose_file(window, path)
    answer(window, "Save")
    finish_files(window)
    assert len(user.project.data) == len(read_project(path).data) == len(saved.data) + 1


def test_unsaved_work_is_never_dropped_without_asking(user, tmp_path, monkeypatch):
    window = user.window
    user.click((0.5, 0.5))
    work = user.project
    for leave in (lambda: user.command("example_moons"), window.close):
        leave()
        assert "Untitled" in answer(window, "Cancel")
        assert (user.project, window.isVisible()) == (work, True)

    (tmp_path / "bad.svmproj").write_text("{")
    window.documents.open(tmp_path / "bad.svmproj")
    answer(window, "Don't save")
    assert "bad.svmproj" in answer(window, "OK")
    assert (user.project, window.isWindowModified()) == (work, True)

    def disk_is_full(_):
        raise OSError(errno.ENOSPC, "full")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", disk_is_full)
        window.close()
        answer(window, "Save")
        choose_file(window, tmp_path / "a.svmproj")
        assert "disk is full" in answer(window, "OK")
    assert (window.isVisible(), window.isWindowModified(), window.documents.path) == (True, True, None)

    window.close()
    answer(window, "Save")
    choose_file(window, tmp_path / "a.svmproj")
    wait_until(lambda: not window.isVisible())
    assert read_project(tmp_path / "a.svmproj") == work


def test_saving_over_a_changed_file_asks_and_closing_waits_for_a_slow_save(user, tmp_path, monkeypatch):
    window = user.window
    path = tmp_path / "shared.svmproj"
    write_project(path, EXAMPLE)
    window.documents.open(path)
    finish_files(window)

    add_point(user)
    write_project(path, Project(title="from the other copy"))
    user.command("save")
    assert "changed by another" in answer(window, "Cancel")
    assert read_project(path).title == "from the other copy"
    user.command("save")
    answer(window, "Replace it")
    finish_files(window)
    assert read_project(path) == user.project

    disk = threading.Event()
    monkeypatch.setattr(module, "write_project", lambda *args: disk.wait(20) and write_project(*args))
    add_point(user)
    user.command("save")
    add_point(user)
    assert not window.close()
    assert not showing(window)
    disk.set()
    answer(window, "Cancel")
    assert len(read_project(path).data) == len(user.project.data) - 1

    user.command("save")
    user.command("save")
    window.close()
    wait_until(lambda: not window.isVisible())
    assert read_project(path) == user.project


def test_dropped_files_open(user, tmp_path):
    project = tmp_path / "A.SVMPROJ"
    points = tmp_path / "b.csv"
    write_project(project, EXAMPLE)
    points.write_text("a,b,y\n0,0,-1\n1,1,1\n2,1,1\n")
    assert not drop(user.window, QUrl("mailto:someone"))
    assert drop(user.window, QUrl.fromLocalFile(project))
    wait_until(lambda: user.project.data == EXAMPLE.data)
    assert drop(user.window, QUrl.fromLocalFile(points))
    wait_until(lambda: len(user.project.data) == 3)
    assert user.window.documents.path is None
    assert load_preferences().recent == (str(points), str(project))
