"""The Losses page, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmstudio.ui.menus.examples import sample_project
from tests.ui.pages.charts import drag

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_points_on_the_loss_are_selected_by_mouse_and_by_key(user):
    solution = user.open(sample_project("overlapping")).solution
    chart = user.page("losses").chart
    worst = solution.slack.argmax()
    drag(chart, chart.mapping.to_pixels((1 - solution.slack[worst], solution.slack[worst]))[0])
    assert user.project.view.selection == (worst + 1,)
    QTest.keyClick(chart, Qt.Key.Key_Right)
    assert user.project.view.selection == (np.argsort(-solution.slack)[1] + 1,)
