"""The Feature space page, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt, QVariantAnimation
from PySide6.QtTest import QTest

from svmstudio.core.kernels.rbf import RBF
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.pages.lift import RISE
from tests.driver import wait_until
from tests.ui.pages.charts import drag, svg_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_the_view_selects_turns_and_rises(user):
    user.open(sample_project("moons").with_view(lift="unheard of"))
    page = user.page("lift")
    chart = page.chart
    assert np.array_equal(chart.mesh.lift.points[:, 2], user.solution.f)
    drag(chart, chart.camera.pixels(chart.mesh.points[7]))
    assert user.project.view.selection == (8,)
    drag(chart, (200, 200), (300, 220))
    assert user.project.view.camera == pytest.approx((10, 29))
    QTest.keyClick(chart, Qt.Key.Key_Left)
    assert user.project.view.camera == pytest.approx((5, 29))
    panel = user.window.model_panel
    panel.controls["kernel"].choice.setCurrentText("Linear")
    panel.controls["feature_map"].choice.setCurrentIndex(3)
    user.settle()
    assert (user.project.settings.kernel.name, user.project.settings.feature_map) == ("linear", "quadratic")
    assert chart.mesh.lift.title.startswith("Exact map")
    assert "<image" not in svg_of(chart)
    page.play.click()
    wait_until(lambda: 0 < chart.rise < 1)
    page.slider.setValue(RISE.notches // 2)
    assert page.findChild(QVariantAnimation).state() == QVariantAnimation.State.Stopped
    assert chart.rise == 0.5


def test_hiding_the_answer_does_not_wait_for_a_surface_from_another_process(user):
    user.open(sample_project("overlapping", 3000).with_settings(kernel=RBF()).with_view(page="lift"))
    chart = user.page("lift").chart
    assert np.array_equal(chart.mesh.lift.points[:, 2], user.solution.f)
    assert "A random 1,500 of the 3,000 points" in svg_of(chart)
    user.session.navigate(hide_answer=True)
    assert chart.mesh.lift.plane is None
