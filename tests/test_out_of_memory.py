"""Running out of memory gives a plain message. It is never taken for damage, and it loses no work."""

from unittest.mock import Mock

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage

from svmstudio import load
from svmstudio.cli.main import main
from svmstudio.core.errors import NOT_ENOUGH_MEMORY
from svmstudio.files.project import project_file
from svmstudio.files.readers.formats import npz
from svmstudio.project.project import Project
from svmstudio.ui.exporting import figure
from tests.dialogs import answer
from tests.driver import wait_until
from tests.files.readers import samples
from tests.ui.documents.test_recovery import EXAMPLE, abandon, autosaves


def run_out(*_):
    raise MemoryError


def test_a_command_and_python_say_so_and_do_not_blame_the_file(tmp_path, monkeypatch, capsys):
    path = tmp_path / "points.npz"
    path.write_bytes(samples.npz(X=samples.X, y=samples.Y))
    monkeypatch.setattr(npz, "load_arrays", run_out)
    assert main(["fit", str(path)]) == 2
    assert capsys.readouterr().err == f"svmstudio: {NOT_ENOUGH_MEMORY}\n"
    with pytest.raises(MemoryError, match=NOT_ENOUGH_MEMORY):
        load(path)


def test_a_figure_that_does_not_fit_leaves_the_old_file(qapp, tmp_path, monkeypatch, capsys):
    points = tmp_path / "points.csv"
    points.write_text(samples.CSV, "utf-8")
    path = tmp_path / "figure.png"
    path.write_bytes(b"the old figure")
    monkeypatch.setattr(figure, "QImage", Mock(return_value=QImage()))
    assert main(["render", str(points), "-o", str(path)]) == 2
    assert NOT_ENOUGH_MEMORY in capsys.readouterr().err
    assert path.read_bytes() == b"the old figure"


def test_an_autosave_that_does_not_fit_is_kept_and_can_be_recovered_later(user, private_home, monkeypatch):
    path = abandon("large", EXAMPLE)
    with monkeypatch.context() as patch:
        patch.setattr(project_file, "load_dataset", run_out)
        user.window.documents.start(Project(), None)
        assert "not enough memory to open the autosave of “large”" in answer(user.window, "OK")
    assert path in autosaves(private_home)
    user.command("recover")
    answer(user.window, "Recover")
    assert user.project.data == EXAMPLE.data


@pytest.mark.qt_no_exception_capture
def test_work_whose_copy_does_not_fit_is_not_closed_without_asking(user, monkeypatch):
    window = user.window
    window.documents.start(EXAMPLE, None)
    monkeypatch.setattr(project_file, "store_dataset", run_out)
    # A change of a setting is usually kept as closed work, with no question.
    user.session.edit("Cost", lambda project: project.with_formulation(cost=7.0))
    assert f"Autosave is not working, so save your work yourself. {NOT_ENOUGH_MEMORY}" in answer(window, "OK")
    QTimer.singleShot(0, run_out)
    assert answer(window, "Close").startswith(NOT_ENOUGH_MEMORY)
    window.close()
    answer(window, "Don't save")
    wait_until(lambda: not window.isVisible())
