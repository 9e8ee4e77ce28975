"""The Gallery page, in the real window."""

from dataclasses import replace

import pytest

from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.splits import holding_out
from svmstudio.project import editing
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.project.scenes import Scene
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.pages.study import OUT_OF_DATE
from tests.ui.pages.charts import PRESS, RELEASE, drag, mouse, svg_of_page

MOONS = SAMPLES["moons"].generate(30, 0.6)
FEW = SAMPLES["moons"].generate(8)


def test_a_tile_applies_its_model_and_another_scene_refits_the_gallery(user):
    user.open(sample_project("known_boundary"))
    page = user.page("gallery")
    assert all(tile.picture.drawing.extras["truth"].size for tile in page.usable.tiles)
    assert all(tile.preset.title in svg_of_page(page) for tile in page.usable.tiles[::9])
    mouse(page.tiles[1], (0.5, 0.5), PRESS, RELEASE)
    assert user.project.settings.kernel == Polynomial(1, 3, 1)
    assert page.tiles[1].tile.result == f"{1 - user.solution.errors / len(user.project.data):.1%}"
    page.tiles[1].setFocus()
    for key in ("Down", "Return"):
        user.keys(key)
    assert user.project.settings.kernel == RBF(1000)
    assert [chart.is_present for chart in page.tiles] == [index == 5 for index in range(10)]
    user.session.commit(user.project.with_formulation(slack_exponent=2), "k")
    assert page.warning == OUT_OF_DATE

    scenes = tuple(Scene("", "", data, Settings(), user.project.view) for data in (MOONS, FEW))
    user.session.commit(replace(user.project, data=FEW, scenes=scenes, scene=1), "Another scene")
    user.settle()
    assert page.usable.project.data == FEW


def names(page):
    return [" ".join(page.table.item(row, 0).text().split()) for row in range(page.table.rowCount())]


def test_models_are_kept_named_compared_used_pinned_removed_and_undone(user):
    user.open(Project(holding_out(MOONS, 0.3, 0), Settings(RBF(2))))
    tile = user.page("gallery").tiles[0]
    tile.grab()
    drag(tile, tile._keep_box.center().toTuple())
    assert (tile.is_kept, user.project.settings.kernel) == (True, RBF(2))
    page = user.page("gallery", "compare")
    linear = page.usable.assessments[user.project.view.kept[0].recipe]
    page.keep_button.click()
    page.rival_actions["lda"].trigger()
    user.session.commit(editing.pinned(user.project.with_kernel(gamma=9)).with_kernel(gamma=0.1), "γ")
    user.settle()
    assert names(page)[:5] == [
        "Linear, C = 1", "RBF, γ = 2, C = 1", "LDA", "Pinned: RBF, γ = 9, C = 1", "Present: RBF, γ = 0.1, C = 1"
    ]  # fmt: skip
    assert names(page)[5].startswith("Always guessing")
    assert page.usable.assessments[user.project.view.kept[0].recipe].parts["test"].value == linear.parts["test"].value
    table = page.table.report_table()
    assert list(table.header) == ["Model", "Training", "5-fold CV", "SD", "Test", "Support vectors"]
    assert table.rows[4][1].value == pytest.approx(1 - user.solution.errors / user.project.data.training_count)
    assert table.rows[4][5] == user.solution.n_support

    page.table.item(1, 0).setText("β <b>μ")
    user.session.set_notation("data_mining")
    user.settle()
    assert "β <b>μ" in page.chart.accessibleDescription()
    page.table.item(0, 0).setText("β <b>μ")
    assert names(page)[:2] == ["Linear, C = 1", "β <b>μ"]
    page.table.selectRow(1)
    page.use_action.trigger()
    assert user.project.settings.kernel == RBF(2)
    page.table.selectRow(2)
    page.pin_action.trigger()
    assert "lda" in user.settle().drawing.extras
    kept = user.project.view.kept
    user.session.navigate(selection=(1,))
    page.table.setFocus()
    user.keys("Del")
    assert (user.project.view.kept, len(user.project.data)) == (kept[:2], 30)
    user.session.undo()
    assert user.project.view.kept == kept

    user.session.commit(user.project.with_features((0,)), "One feature")
    user.settle()
    assert all("test" in found.parts for found in page.usable.assessments.values())
    user.session.navigate(hide_answer=True)
    assert (page.table.report_table(), page.table.item(0, 1).text()) == (None, "—")
