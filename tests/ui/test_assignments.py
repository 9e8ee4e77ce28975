"""Steps of an assignment, from opening its files to its results."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QFileDialog
from scipy.io import savemat

from svmstudio.ui.importing.dialog import ImportDialog
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.sidebar import Sidebar
from tests.dialogs import choose_file, finish_files, showing
from tests.driver import wait_until


def test_the_sheet_to_predict_can_be_chosen(user, tmp_path):
    user.open(sample_project("overlapping", 20))
    savemat(
        tmp_path / "a.mat", {"X": np.eye(4, 2), "y": np.ones((4, 1)), "Xval": np.eye(6, 2), "yval": np.ones((6, 1))}
    )
    user.command("export_predictions")
    choose_file(user.window, tmp_path / "a.mat")
    page = user.page("testing")
    for sheet, count in (("X, y", 4), ("Xval, yval", 6)):
        page.sheets_to_predict.setCurrentText(f"Predict {sheet}")
        user.settle()
        page.save_button.click()
        choose_file(user.window, tmp_path / f"{count}.csv")
        user.settle()
        assert len(list(csv.DictReader((tmp_path / f"{count}.csv").read_text("utf-8-sig").splitlines()))) == count
    user.session.commit(replace(user.project, settings=sample_project("moons", 20).settings), "Another model")
    user.settle()
    assert not page.save_button.isVisible()


def test_labels_are_looked_for_beside_the_data_whatever_their_suffix(user, tmp_path):
    (tmp_path / "x.csv").write_text("a,b,c,d\n1.5,2,3,4.5\n2.5,3,1,5.5\n4.5,1,2,0.5\n")
    user.window.documents.open(tmp_path / "x.csv")
    wait_until(lambda: showing(user.window, ImportDialog), 20)
    finish_files(user.window)
    showing(user.window, ImportDialog).labels_file_asked.emit()
    dialog = showing(user.window, QFileDialog)
    assert dialog.directory().absolutePath() == tmp_path.as_posix()
    assert dialog.selectedNameFilter() == "All files (*)"
    dialog.reject()
    showing(user.window, ImportDialog).reject()


@pytest.mark.parametrize("example", ["imbalanced", "three_clusters"])
def test_the_errors_stand_beside_those_of_guessing(user, example):
    user.open(sample_project(example, 31))
    counts = np.bincount(user.project.data.y)
    rows = dict(user.window.sidebar.solution.evidence.report_table().rows)
    assert rows["Guessing the commonest class"] == f"{counts.sum() - counts.max()} errors"
    if len(counts) > 2:
        tile = user.page("pairs").chart.grid.tiles[0]
        assert all(f"{min(counts[:2])})" in result for result in tile.results)


def test_building_the_sidebar_opens_no_window(user):
    opened = []

    class Watcher(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                opened.append(watched)
            return False

    watcher = Watcher()
    QApplication.instance().installEventFilter(watcher)
    Sidebar(user.session, user.canvas).setParent(user.window)
    QApplication.instance().removeEventFilter(watcher)
    assert not opened
