"""Testing, tuning, the path, the gallery and the grid of pairs with several classes, ν and novelty detection."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.svm import SVC

from svmstudio.core.dataset import Dataset
from svmstudio.core.fitting import fit
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.nu_svr import NuRegression
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.multiclass import Sides
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.splits import holding_out, setting_novel_aside
from svmstudio.files.examples import real_example
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.ui.pages.study import OUT_OF_DATE
from tests.driver import wait_until
from tests.ui.pages.charts import drag, svg_of_page, texts_of

RNG = np.random.default_rng(0)
LABELS = np.arange(90) % 3
MIXED = Dataset.of(RNG.normal(size=(90, 2)) + np.eye(3, 2)[LABELS] * 1.5, LABELS, class_names=("a", "b", "c"))
CLOUD = Dataset.unlabelled(RNG.normal(size=(50, 2)))
MOONS = SAMPLES["moons"].generate(30, 0.6)


def click(chart, box):
    drag(chart, box.center().toTuple())


def test_several_classes_are_scored_as_by_scikit_learn_and_a_cell_selects_its_points(user):
    data = holding_out(MIXED, 0.4, seed=0)
    user.open(Project(data, Settings(RBF(1))))
    results = user.page("testing").results
    peer = SVC(gamma=1, tol=1e-8).fit(data.training.x, data.training.y)
    actual = data.y[data.test]
    predicted = peer.predict(data.x[data.test])
    matrix = results.matrices[1]
    confusion = matrix.part.confusion
    assert np.array_equal(confusion.counts, metrics.confusion_matrix(actual, predicted))
    expected = metrics.precision_recall_fscore_support(actual, predicted)[:3]
    assert np.allclose([confusion.precision, confusion.recall, confusion.f1], expected)
    areas = metrics.roc_auc_score(np.eye(3)[actual], peer.decision_function(data.x[data.test]), average=None)
    assert [area for _, area in matrix.part.curves] == pytest.approx(areas)
    assert all(f">{text}<" in svg_of_page(user.window.sidebar.page) for text in ("predicted", "actual", "F1"))

    click(matrix, matrix.cell_boxes()[2, 0])
    assert user.project.view.selection == tuple(data.ids[data.test][(actual == 2) & (predicted == 0)]) != ()
    assert matrix.selected == (2, 0)
    results.part_choice.setCurrentIndex(0)
    assert [chart.isVisible() for chart in results.matrices] == [True, False]


def test_a_cell_of_two_classes_shows_its_images(user):
    user.open(real_example("digits"))
    results = user.page("testing").results
    assert not results.images.isVisible()
    assert not results.class_table.isVisible()
    click(results.matrices[0], results.matrices[0].cell_boxes()[0, 0])
    assert results.images.isVisible()
    assert set(user.project.data.y[user.session.frame.selected]) == {0}


def test_novelty_is_scored_by_the_share_flagged_and_with_labels_by_its_roc(user):
    settings = Settings(RBF(0.3), OneClass(nu=0.2))
    user.open(Project(CLOUD, settings))
    page = user.page("testing")
    assert f">{user.solution.errors / 50:.1%}<" in svg_of_page(page)
    assert not any(chart.isVisible() for chart in page.results.matrices)
    assert "labelled novel" in user.page("tuning").message
    assert "no cost" in user.page("path").message

    labelled = CLOUD.adding(RNG.uniform(-4, 4, (20, 2)), np.arange(20) % 2, test=True)
    user.open(Project(labelled, settings))
    page = user.page("testing")
    area = metrics.roc_auc_score(labelled.y[50:] == 0, -user.solution.f[50:])
    assert f"test {area:.3f}" in svg_of_page(page)
    assert [chart.isVisible() for chart in page.results.matrices] == [False, True]


def test_novel_rows_that_are_set_aside_are_scored_though_no_test_point_is_normal(user):
    data = setting_novel_aside(CLOUD.adding([[9, 9], [-9, 9]], 0))
    user.open(Project(data, Settings(RBF(0.3), OneClass(nu=0.2))))
    matrix = user.page("testing").results.matrices[1]
    assert matrix.isVisible()
    assert matrix.part.confusion.counts.tolist() == [[2, 0], [0, 0]]


def test_each_source_of_test_points_has_its_own_score(user, tmp_path):
    np.savetxt(tmp_path / "far.csv", [[9, 9, 1], [9, 9, -1]], delimiter=",")
    user.open(Project(holding_out(MOONS, 0.2, seed=0)))
    page = user.page("testing")
    page.load_test_file(tmp_path / "far.csv")
    user.settle()
    assert page.results.sources.text().startswith("far.csv: 50.0% right (1 of 2). Held out: ")


def test_tuning_and_the_gallery_keep_nu(user):
    user.open(Project(MIXED, Settings(formulation=NuClassification(0.6))))
    page = user.page("tuning")
    search = page.usable
    page.best_button.click()
    assert user.project.settings.formulation == NuClassification(search.grid.axes[0].values[search.best[0]])
    assert (page.usable, [each.symbol for each in page.rows.entries]) == (search, ["ν", "γ"])
    tiles = user.page("gallery").usable.tiles
    assert all(isinstance(tile.preset.settings.formulation, NuClassification) for tile in tiles)
    assert tiles[4].picture.drawing.regions.areas
    assert tiles[4].result == f"{np.mean(fit(MIXED, tiles[4].preset.settings).predict(MIXED.x) == LABELS):.1%}"
    user.session.commit(replace(user.project, settings=Settings()), "C")
    assert user.page("tuning").warning == OUT_OF_DATE


def test_the_path_is_that_of_the_model_in_use(user):
    wave = SAMPLES["wave"].generate(20)
    user.open(Project(wave, Settings(RBF(), NuRegression(nu=0.3))))
    path = user.page("path").usable.path
    solution = fit(wave, Settings(RBF(), NuRegression(path.costs[80], 0.3))).machines[0].solution
    assert path.shares[80] == pytest.approx(solution.mu / solution.bounds, abs=1e-5)

    user.open(Project(MOONS, Settings(RBF(), NuClassification(0.6))))
    page = user.page("path")
    assert page.multipliers.cost == user.solution.cost
    assert any("changes the model" in text for text in texts_of(page))

    user.open(Project(MIXED))
    page = user.page("path")
    user.session.choose_machine(Sides(1, 2))
    user.settle()
    assert page.usable.path.data.class_names == ("b", "c")
    assert "b vs c" in svg_of_page(page)


def test_a_tile_of_the_grid_of_pairs_chooses_its_machine(user):
    user.open(Project(MIXED))
    chart = user.page("pairs").chart
    grid = chart.grid
    for tile, machine in zip(grid.tiles, user.session.frame.model.machines, strict=True):
        assert tile.picture.is_wrong.sum() == machine.solution.errors
        assert tile.picture.is_support.sum() == machine.solution.n_support
    tile = chart.grab(chart.tile_boxes()[1].toRect()).toImage()
    assert len({tile.pixel(column, tile.height() // 2) for column in range(tile.width())}) > 10
    click(chart, chart.tile_boxes()[1])
    user.settle()
    assert (user.project.view.machine, chart.grid) == (Sides(0, 2), grid)
    click(chart, chart.tile_boxes()[1])
    assert user.project.view.machine is None


def test_the_grid_of_pairs_keeps_the_hardest_of_too_many_machines(user):
    labels = np.arange(44) % 11
    x = np.eye(11)[labels] + RNG.normal(size=(44, 11)) / 50
    x[10] = x[9]
    user.open(Project(Dataset.of(x, labels, class_names=tuple("abcdefghijk"))))
    grid = user.page("pairs").chart.grid
    assert (len(grid.tiles), grid.tiles[0].title) == (45, "j vs k")
    assert "45 of 55" in grid.heading


def test_the_grid_of_pairs_catches_up_with_a_point_that_is_held_still(user):
    user.open(Project(MIXED))
    chart = user.page("pairs").chart
    start = MIXED.x[MIXED.y == 0][0]
    user.press(start)
    for step in range(1, 6):
        user.move(start + 0.1 * step)
        wait_until(lambda: not user.session.frame.is_behind)
    assert user.project.data != MIXED
    held = user.project.data.x[(user.project.data.x != MIXED.x).any(axis=1)]
    wait_until(lambda: (chart.grid.tiles[0].picture.positions == held).all(axis=1).any())
    assert user.session.in_gesture
