"""The Support vector images page, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmstudio.files.examples import real_example
from svmstudio.ui.menus.examples import sample_project
from tests.ui.pages.charts import drag, svg_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_the_page_says_when_the_points_are_not_images(user):
    user.open(sample_project("overlapping"))
    assert "not images" in svg_of(user.page("pictures").chart)


def test_support_vectors_are_shown_by_class_in_order_of_their_multipliers(user):
    solution = user.open(real_example("digits").with_formulation(cost=1e-4)).solution
    chart = user.page("pictures").chart
    y = user.project.data.targets
    assert sorted(np.concatenate(list(chart.columns.values()))) == np.flatnonzero(solution.mu).tolist()
    assert all(
        np.all(y[rows] == side) and np.all(np.diff(solution.mu[rows]) <= 0) for side, rows in chart.columns.items()
    )
    row, box = chart.tiles()[1]
    drag(chart, box.center().toTuple())
    assert user.project.view.selection == (row + 1,)
    QTest.keyClick(chart, Qt.Key.Key_Left)
    assert user.project.view.selection == (chart.columns[1][0] + 1,)
    last = int(chart.columns[-1][-1])
    assert last not in dict(chart.tiles())
    user.session.navigate(selection=(last + 1,))
    assert last in dict(chart.tiles())
