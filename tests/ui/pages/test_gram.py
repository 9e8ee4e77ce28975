"""The Kernel matrix page, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmstudio.core.dataset import Dataset
from svmstudio.core.kernels.rbf import RBF
from svmstudio.files.examples import real_example
from svmstudio.project.editing import choose_kernel
from svmstudio.project.project import Project
from tests.degenerate import LINEAR
from tests.ui.pages.charts import drag, svg_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_choosing_a_cell_selects_its_points_and_shows_the_kernel_trick(user):
    user.open(Project(Dataset.of_targets([[1, 0], [2, 1], [0, 3]], [-1, 1, 1]), LINEAR))
    page = user.page("gram")
    assert page.chart.numbers() == ["5", "3", "2", "3", "9", "0", "2", "0", "1"]
    page.choice.setCurrentIndex(1)
    assert page.chart.numbers()[:3] == ["5", "3", "−2"]
    assert user.project.view.signed_matrix
    drag(page.chart, (page.chart.grid.right() - 5, page.chart.grid.top() + 5))
    assert user.project.view.selection == (1, 2)
    assert "⟨h(x), h(x′)⟩ = 2" in page.trick.text()
    QTest.keyClick(page.chart, Qt.Key.Key_Down)
    assert user.project.view.selection == (1, 3)
    page.share.click()
    assert "share" in user.project.view.layers


def test_a_large_matrix_says_that_it_is_a_sample(user):
    user.open(real_example("digits"))
    assert "A random 150 of the 357" in svg_of(user.page("gram").chart)


def test_the_heading_stays_with_a_large_matrix_until_the_next_one_arrives(user):
    x = np.random.default_rng(0).normal(size=(150, 800))
    user.open(Project(Dataset.of_targets(x, np.sign(x[:, 0])), LINEAR))
    chart = user.page("gram").chart
    user.session.commit(choose_kernel(user.project, RBF), "Change kernel")
    assert chart.updating
    assert "K = exp" not in svg_of(chart)
    user.settle()
    assert "K = exp" in svg_of(chart)
