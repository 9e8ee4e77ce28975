"""The Tuning page, in the real window."""

from PySide6.QtCore import Qt

from svmstudio.core.settings import Settings
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.pages.job import PageJob
from tests.ui.pages.charts import PRESS, RELEASE, mouse, svg_of_page

MOONS = SAMPLES["moons"].generate(30, 0.6)


def place_of(chart, cell):
    return chart._corners(chart._search, cell)[:4].mean(axis=0)


def test_a_cell_can_be_applied_until_the_training_points_change(user):
    user.open(Project(MOONS))
    page = user.page("tuning")
    history = user.session.history
    search = page.usable
    assert search.progress == 1
    assert f">{search.scores[search.best] * 100:.1f}<" in svg_of_page(page)

    mouse(page.chart, place_of(page.chart, (7, 2)), PRESS, RELEASE)
    assert (user.project.settings.cost_form.cost, user.project.settings.kernel.gamma) == (
        search.grid.values[7],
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
    assert "Out of date" in svg_of_page(page)
    mouse(page.chart, place_of(page.chart, (0, 0)), PRESS, RELEASE)
    assert history.count() == 5
    user.session.undo()
    assert page.usable is search

    user.type(page.folds, "16")
    user.settle()
    assert "fewer than the 16 folds" in svg_of_page(page)


def test_a_cancelled_search_keeps_its_scores_and_says_that_it_stopped(user):
    user.open(Project(MOONS))
    page = user.page("tuning")
    # Cancel is pressed as the first scores arrive, so the search cannot end first.
    page.findChild(PageJob).changed.connect(page.run_button.click, Qt.ConnectionType.SingleShotConnection)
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
