"""Testing, tuning, the path and the gallery, through the real window and its workers."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QFileDialog

from svmstudio.analysis.wording import HIDDEN
from svmstudio.core.kernels import Kernel
from svmstudio.core.settings import Settings
from svmstudio.files.writers.points import write_points_csv
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.project.scenes import Scene
from svmstudio.project.view import Tuning, View
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.pages.study import OUT_OF_DATE
from tests.degenerate import DEGENERATE
from tests.driver import pause, send_mouse, wait_until

MOONS = SAMPLES["moons"].generate(30, 0.6)
PRESS = QEvent.Type.MouseButtonPress
MOVE = QEvent.Type.MouseMove
RELEASE = QEvent.Type.MouseButtonRelease


def place_of(chart, cell):
    return chart._corners(chart._search, cell)[:4].mean(axis=0)


def mouse(chart, place, *kinds, **options):
    for kind in kinds:
        send_mouse(chart.viewport(), kind, chart.mapping.to_pixels(place)[0], **options)


def figure_text(page, tmp_path):
    """Return the page's charts as SVG."""
    target = QSvgGenerator()
    target.setFileName(str(tmp_path / "figure.svg"))
    with QPainter(target) as painter:
        for chart in page.charts():
            chart.render_to(painter)
    return (tmp_path / "figure.svg").read_text("utf-8")


def test_tuning(user, tmp_path):
    user.open(Project(MOONS))
    page = user.page("tuning")
    history = user.session.history
    search = page.usable
    assert search.progress == 1
    assert f">{search.scores[search.best] * 100:.1f}<" in figure_text(page, tmp_path)

    mouse(page.chart, place_of(page.chart, (7, 2)), PRESS, RELEASE)
    assert (user.project.settings.cost, user.project.settings.kernel.gamma) == (
        search.grid.costs[7],
        search.grid.gammas[2],
    )
    page.chart.setFocus()
    user.session.navigate(selection=(1,))
    for key in ("Left", "Up", "Return"):
        user.keys(key)
    assert user.project.settings == search.grid.settings_at((6, 3), Settings())
    page.best_button.click()
    assert user.project.settings == search.grid.settings_at(search.best, Settings())
    assert (history.count(), user.project.data, page.usable) == (3, MOONS, search)

    user.session.commit(user.project.with_data(MOONS.adding([0, 0], 1, test=True)), "A test point")
    assert page.usable is search
    user.session.commit(user.project.with_data(MOONS.adding([0, 0], 1)), "A training point")
    assert "Out of date" in figure_text(page, tmp_path)
    mouse(page.chart, place_of(page.chart, (0, 0)), PRESS, RELEASE)
    assert history.count() == 5
    user.session.undo()
    assert page.usable is search

    user.type(page.folds, "16")
    user.settle()
    assert "fewer than the 16 folds" in figure_text(page, tmp_path)
    user.type(page.folds, "15")
    wait_until(lambda: page.result)
    page.run_button.click()
    pause(50)
    assert (page.warning, page.run_button.text()) == ("Stopped before the end.", "Run again")


def test_the_grid_can_be_moved_to_where_the_good_models_are(user):
    user.open(sample_project("circle"))
    page = user.page("tuning")
    usual = page.usable
    page.further_button.click()
    user.settle()
    assert page.usable.scores.max() > usual.scores.max()
    assert user.project.view.tuning.shift[0] > 0


def test_the_path(user, tmp_path):
    user.open(sample_project("outlier"))
    page = user.page("path")
    history = user.session.history
    start = user.project.settings
    chart = page.multipliers
    path = page.usable.path
    assert "hard margin from" in figure_text(page, tmp_path)
    assert len({each.mapping.to_pixels((0, 0))[0, 0] for each in page.charts()}) == 1

    mouse(chart, (0, 0.5), PRESS)
    mouse(chart, (-1, 0.5), MOVE, MOVE, RELEASE)
    assert (user.solution.cost, history.count(), page.warning) == (0.1, 1, "")
    mouse(chart, (0, 0.5), PRESS)
    user.keys("Esc", user.window)
    mouse(chart, (1, 0.5), MOVE, RELEASE)
    assert (user.solution.cost, history.count()) == (0.1, 1)

    before = user.solution
    change = next(change for change in path.changes if change.cost > 0.1)
    page.next_button.click()
    assert path.data.ids[change.row] in user.project.view.selection
    assert user.solution.states[change.row] == change.after != before.states[change.row]
    assert f"#{path.data.ids[change.row]} " in page.readout.text()
    page.previous_button.click()
    assert user.solution.cost < change.cost

    row, step = np.argwhere((path.shares.T > 0.4) & (path.shares.T < 0.6))[0]
    place = np.log10(path.costs[step]), path.shares[step, row]
    mouse(chart, place, PRESS, RELEASE, keys=Qt.KeyboardModifier.ShiftModifier)
    assert user.project.view.selection == (path.data.ids[row],)

    steps = history.count()
    cost = user.project.settings.cost
    chart.setFocus()
    for key in ("Right", "Right", "Right"):
        user.keys(key)
    assert user.solution.cost > cost
    page.play_button.click()
    wait_until(lambda: user.project.settings.cost > 3 * cost)
    user.page(None)
    assert history.count() == steps + 2

    page = user.page("path")
    page.play_button.click()
    user.session.undo()
    assert (page.play_button.text(), user.session.in_gesture) == ("Play", False)
    history.setIndex(0)
    assert user.project.settings == start


def test_the_gallery(user, tmp_path):
    user.open(sample_project("known_boundary"))
    page = user.page("gallery")
    assert all(tile.picture.drawing.extras["truth"].size for tile in page.usable.tiles)
    assert all(tile.preset.title in figure_text(page, tmp_path) for tile in page.usable.tiles[::9])
    mouse(page.tiles[1], (0.5, 0.5), PRESS, RELEASE)
    assert user.project.settings.kernel == Kernel("poly", 1, 3, 1)
    assert page.tiles[1].tile.result == f"{1 - user.solution.errors / len(user.project.data):.1%}"
    page.tiles[1].setFocus()
    for key in ("Down", "Return"):
        user.keys(key)
    assert user.project.settings.kernel == Kernel("rbf", 1000)
    assert [chart.is_present for chart in page.tiles] == [index == 5 for index in range(10)]
    user.session.commit(user.project.with_settings(slack_exponent=2), "k")
    assert page.warning == OUT_OF_DATE

    scenes = tuple(Scene("", "", data, Settings(), user.project.view) for data in (MOONS, FEW))
    user.session.commit(replace(user.project, data=FEW, scenes=scenes, scene=1), "Another scene")
    user.settle()
    assert page.usable.project.data == FEW


def choose_file(user, path):
    (dialog,) = (each for each in user.window.findChildren(QFileDialog) if each.isVisible())
    dialog.selectFile(str(path))
    dialog.accept()


def test_testing(user, tmp_path):
    data = replace(MOONS, class_names=("=calm", "<b>wild"))
    user.open(Project(data))
    page = user.page("testing")
    user.type(page.share, "40")
    split = user.project.data
    f = user.solution.f
    right = np.sign(f) == split.y
    assert split.test.sum() == 12
    assert f"Test: {right[split.test].mean():.1%} of 12" in figure_text(page, tmp_path)
    user.session.undo()

    fresh = replace(SAMPLES["moons"].generate(9, seed=5), class_names=data.class_names)
    write_points_csv(tmp_path / "test.csv", fresh)
    page.load_button.click()
    choose_file(user, tmp_path / "test.csv")
    user.settle()
    assert np.array_equal(user.project.data.x[user.project.data.test], fresh.x)
    assert page.share.text() == "23"
    f = user.solution.f[-9:]

    np.savetxt(tmp_path / "rows.csv", fresh.x[:, ::-1], delimiter=",", header="x2,x1", comments="")
    page.predict_button.click()
    choose_file(user, tmp_path / "rows.csv")
    choose_file(user, tmp_path / "out.csv")
    user.settle()
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["f(x)"]) for row in rows] == pytest.approx(f)
    assert ["wild" in row["predicted y"] for row in rows] == (f >= 0).tolist()

    kept = user.project
    (tmp_path / "bad.csv").write_text("height,y\n1,2\n")
    page.load_test_file(tmp_path / "bad.csv")
    user.settle()
    assert "bad.csv" in page.note.text()
    page.predict_file(tmp_path / "rows.csv", tmp_path / "rows.csv")
    assert "would replace" in page.note.text()
    assert user.project is kept


FEW = SAMPLES["moons"].generate(8)


@pytest.mark.parametrize("name", ["testing", "tuning", "path", "gallery"])
def test_degenerate_data_and_a_hidden_answer_leave_nothing_stale(user, tmp_path, name):
    for title, data in DEGENERATE.items():
        settings = Settings(Kernel("rbf" if title in ("one feature", "level targets") else "linear"))
        user.open(Project(data, settings, View(page=name, tuning=Tuning(2))))
        page = user.page(name)
        text = figure_text(page, tmp_path)
        assert ">nan" not in text
        if name == "testing":
            assert ("Training" in text) == bool(user.solution), title
        elif title in ("empty", "one class", "all held out", "no targets"):
            assert page.result is None
            assert "point" in page.message
        else:
            assert page.studied.data is data
            assert page.usable.progress == 1 if page.usable else "point" in page.message, title
    user.open(Project(FEW, view=View(page=name, tuning=Tuning(2))))
    user.session.navigate(hide_answer=True)
    text = figure_text(page, tmp_path)
    assert text.count("<text") == text.count(HIDDEN) == 1
