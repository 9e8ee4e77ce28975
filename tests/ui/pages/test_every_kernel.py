"""The pages with each kernel of the registry and those of `tests.extensions`, in the real window."""

import re

import numpy as np
import pytest

from svmstudio.analysis.wording import kernel_formula
from svmstudio.core.expression.printing import TEX, written
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.project.editing import choose_kernel
from svmstudio.project.view import Tuning
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.pages.registry import PAGES
from tests.ui.pages.charts import svg_of_page, texts_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize("name", ["moons", "wave"])
def test_each_page_shows_the_chosen_kernel(extended, user, name):
    start = sample_project(name, 12).with_view(selection=(1, 2), tuning=Tuning(2), lift="exact")
    for kind in KERNELS.values():
        project = choose_kernel(start, kind)
        kernel = project.settings.kernel
        solution = user.open(project).current_solution
        pages = {}
        for page_id in PAGES:
            page = user.page(page_id)
            pages[page_id] = page
            assert not re.search(r"\bnan\b", " ".join([svg_of_page(page), *texts_of(page)])), (kind.name, page_id)

        formulation = pages["formulation"]
        assert not formulation.formulas.missing
        assert written(kernel.expression, TEX) in formulation.formulas.accessibleDescription()
        shown_spellings = [label.text() for label, _ in formulation.spellings if not label.isHidden()]
        assert shown_spellings == [spelling.name for spelling in kernel.spellings]

        matrix = pages["gram"].chart.matrix
        points = project.settings.fitted_space(project.data.points(matrix.ids - 1))
        np.testing.assert_allclose(matrix.k, kernel.matrix(points, points))
        assert kernel_formula(kernel) in pages["gram"].trick.text()

        lift = pages["lift"].chart.mesh.lift
        f = solution.f if name == "moons" else project.data.targets - solution.f
        np.testing.assert_allclose(lift.points @ lift.plane[:3] + lift.plane[3], f, atol=1e-6)

        search = pages["tuning"].usable
        assert search.progress == 1
        assert len(search.grid.axes) == len(pages["tuning"].rows.entries) == 1 + ("gamma" in kernel.values)
        assert pages["path"].usable.path.settings.kernel == kernel
        assert pages["gallery"].usable.progress == 1

        pages["tuning"].best_button.click()
        assert user.project.settings == search.grid.settings_at(search.best, project.settings)
