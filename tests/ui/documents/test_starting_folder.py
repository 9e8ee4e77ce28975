from pathlib import Path

import pytest
from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog

from svmstudio.ui.documents.preferences import update_preferences
from tests.dialogs import showing
from tests.driver import wait_until


@pytest.mark.parametrize(("last", "expected"), [(None, "Documents"), ("removed", "Documents"), ("course", "course")])
def test_saving_starts_in_the_last_folder_or_else_in_documents(user, tmp_path, monkeypatch, last, expected):
    for name in ("Documents", "course"):
        (tmp_path / name).mkdir()
    monkeypatch.setattr(
        QStandardPaths, "writableLocation", lambda kind: str(tmp_path / kind.name.removesuffix("Location"))
    )
    if last:
        update_preferences(folder=str(tmp_path / last))
    user.window.documents.save()
    wait_until(lambda: showing(user.window, QFileDialog))
    dialog = showing(user.window, QFileDialog)
    assert Path(dialog.directory().path()) == tmp_path / expected
    dialog.reject()
