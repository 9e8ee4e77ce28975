"""The Gallery page, in the real window."""

from dataclasses import replace

from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.project.samples import SAMPLES
from svmstudio.project.scenes import Scene
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.pages.study import OUT_OF_DATE
from tests.ui.pages.charts import PRESS, RELEASE, mouse, svg_of_page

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
