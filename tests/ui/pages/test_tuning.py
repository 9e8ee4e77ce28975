"""The Tuning page, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.project import editing
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.project.view import Tuning, View
from svmstudio.ui.menus.examples import sample_project
from tests.ui.pages.charts import PRESS, RELEASE, mouse, svg_of_page

MOONS = SAMPLES["moons"].generate(30, 0.6)


def test_a_cell_can_be_applied_until_the_training_points_change(user):
    user.open(Project(MOONS))
    page = user.page("tuning")
    history = user.session.history
    search = page.usable
    assert search.progress == 1
    assert f">{search.scores[search.best] * 100:.1f}<" in svg_of_page(page)

    mouse(page.chart, (7, 2), PRESS, RELEASE)
    assert (user.project.settings.cost_form.cost, user.project.settings.kernel.gamma) == (
        search.grid.axes[0].values[7],
        search.grid.axes[1].values[2],
    )
    image = page.chart.viewport().grab().toImage()
    (left, top), (right, bottom) = page.chart.mapping.to_pixels([(6.5, 3.5), (7.5, 0.5)]).astype(int).tolist()
    ring_colour = page.chart.theme.negative.lower()
    ringed = [y for y in range(top, bottom) for x in range(left, right) if image.pixelColor(x, y).name() == ring_colour]
    assert max(ringed) - min(ringed) <= (bottom - top) / 3 + 1, "The present model's ring leaves its cell"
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
    assert "Out of date" in svg_of_page(page)
    mouse(page.chart, (0, 0), PRESS, RELEASE)
    assert history.count() == 5
    user.session.undo()
    assert page.usable is search

    user.type(page.validation.folds, "16")
    user.settle()
    assert "fewer than the 16 folds" in svg_of_page(page)


def test_a_cancelled_search_keeps_its_scores_and_says_that_it_stopped(user):
    user.open(Project(MOONS))
    page = user.page("tuning")
    # Cancel is pressed as the first scores arrive, so the search cannot end first.
    page._job.changed.connect(page.run_button.click, Qt.ConnectionType.SingleShotConnection)
    page.run_button.click()
    user.settle()
    assert 0 <= page.result.progress < 1
    assert (page.warning, page.run_button.text()) == ("Stopped before the end.", "Run again")


def test_the_grid_can_be_moved_to_where_the_good_models_are(user):
    user.open(sample_project("circle"))
    page = user.page("tuning")
    usual = page.usable
    page.further_button.click()
    user.settle()
    assert page.usable.scores.max() > usual.scores.max()
    assert user.project.view.tuning.shift[0] > 0


def choose(box, text):
    box.setCurrentIndex(box.findText(text, Qt.MatchFlag.MatchStartsWith))


def add_parameter(page, title):
    menu = page.rows.add_button.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().startswith(title)).trigger()


def entry(page, symbol):
    return next(field for parameter, field in page.rows.entries.items() if parameter.symbol == symbol)


def test_typed_values_of_three_parameters_are_searched_shown_by_slice_and_outlast_the_kernel(user):
    user.open(Project(MOONS, Settings(Polynomial()), View(tuning=Tuning(3))))
    page = user.page("tuning")
    user.type(entry(page, "C"), "10, 0.1, 1")
    user.type(entry(page, "γ"), "2^-1 to 2^1")
    add_parameter(page, "Degree")
    user.type(entry(page, "d"), "2.5")
    assert entry(page, "d").property("invalid")
    user.type(entry(page, "d"), "1, 3")
    user.settle()
    search = page.usable
    assert [axis.values for axis in search.grid.axes] == [(0.1, 1, 10), (0.5, 1, 2), (1, 3)]
    table = page.chart.report_table()
    assert (list(table.header[:5]), len(table.rows)) == (["C", "γ", "d", "Accuracy", "SD"], 18)
    assert "with the best" in page.slices.currentText()
    choose(page.slices, "Scores at d = 1")
    assert "d = 1" in page.chart.heading
    mouse(page.chart, (2, 0), PRESS, RELEASE)
    assert (user.project.settings.kernel, user.project.settings.formulation.cost) == (Polynomial(0.5, 1), 10)
    assert page.usable is search
    page.keep_button.click()
    assert user.project.view.kept[0].recipe == Recipe.of(search.grid.settings_at(search.best, user.project.settings))

    user.session.commit(editing.choose_kernel(user.project, Linear), "Kernel")
    user.settle()
    assert [axis.values for axis in page.usable.grid.axes] == [(0.1, 1, 10)]


def test_a_validation_file_chooses_sigma_and_zooming_in_is_undone(user, tmp_path):
    others = SAMPLES["moons"].generate(40, 0.7)
    np.savetxt(tmp_path / "check.csv", np.column_stack([others.x, others.targets]), delimiter=",")
    user.open(Project(MOONS, view=View(tuning=Tuning(typed=(("cost", "0.1, 1, 10"),)))))
    page = user.page("tuning")
    page.validation.load_file(tmp_path / "check.csv")
    user.settle()
    add_parameter(page, "Width σ, in place of γ")
    user.type(entry(page, "σ"), "0.1, 0.5, 5")
    user.settle()
    coarse = page.usable
    assert page.validation.method.currentText() == "Validate on check.csv"
    page.best_button.click()
    sigma = coarse.grid.axes[1].values[coarse.best[1]]
    assert user.project.settings.gamma == pytest.approx(1 / (2 * sigma**2))
    right = (user.solution.f[30:] >= 0) == (others.targets > 0)
    assert coarse.scores[coarse.best] == right.mean()
    page.zoom_button.click()
    user.settle()
    assert page.usable.grid.shape == (7, 7)
    assert page.usable.scores[3, 3] == right.mean()
    user.session.undo()
    user.settle()
    assert page.usable.grid == coarse.grid


def test_this_model_is_scored_at_once_follows_edits_and_rings_its_errors(user):
    user.open(Project(MOONS, Settings(RBF(1))))
    page = user.page("tuning", "present")
    assert len(page.usable.model.parts["validated"].folds) == 5
    choose(page.validation.method, "Leave one out")
    user.settle()
    found = page.usable.model
    assert 0 < len(found.wrong) <= found.refitted == found.support == user.solution.n_support
    assert "R²‖β‖²" in page.readout.text()
    user.session.set_notation("data_mining")
    assert "R²‖w‖²" in page.readout.text()
    page.select_button.click()
    assert user.project.view.selection == found.wrong == page._marked
    user.session.commit(user.project.with_data(MOONS.without([0])), "Delete")
    assert page._marked == ()
    user.settle()
    assert page.usable.model.scored_count == 29
    user.session.navigate(hide_answer=True)
    assert (page._marked, page.readout.text(), page.chart.report_table()) == ((), "", None)
    user.session.navigate(hide_answer=False)
    curve = user.page("tuning", "learning")
    assert (page._marked, curve.chart.report_table().rows[-1][0]) == ((), 23)
