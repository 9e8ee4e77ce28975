import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from svmstudio.ui.charts import stamps
from svmstudio.ui.charts.chart import Chart
from svmstudio.ui.charts.marks import class_marker
from svmstudio.ui.charts.segments import dashes, visible_segments
from svmstudio.ui.theme import LIGHT


def test_curves_are_cut_to_the_box_and_at_gaps():
    curve = np.array([[-1e12, 5], [1e12, 5], [np.nan, np.nan], [2, 2], [2, 30], [40, 30]])
    np.testing.assert_allclose(visible_segments(curve, (0, 0, 10, 10)), [[0, 5, 10, 5], [2, 2, 2, 10]], atol=1e-3)


def test_dashes_go_round_corners():
    corner = np.array([[0.0, 0, 3, 0], [3, 0, 3, 9]])
    np.testing.assert_allclose(dashes(corner, 4, 2), [[0, 0, 3, 0], [3, 0, 3, 1], [3, 3, 3, 7]])


@pytest.mark.parametrize("density", [1, 2])
def test_numpy_and_qt_put_markers_on_the_same_pixels(qapp, monkeypatch, density):
    pictures = []
    for threshold in (1, 100):
        monkeypatch.setattr(stamps, "MANY_COPIES", threshold)
        image = QImage(120, 120, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(density)
        image.fill(LIGHT.paper)
        with QPainter(image) as painter:
            stamps.stamp_all(painter, class_marker(LIGHT, 1), 1, np.array([-2, 20.4, 50]), np.array([9, 40.6, 3]))
        pictures.append(np.frombuffer(image.constBits(), np.uint8).astype(int))
    assert pictures[0].min() < 50
    assert np.abs(pictures[0] - pictures[1]).max() <= stamps.FAINTEST_ALPHA


def test_the_axes_follow_a_new_window(qapp):
    pictures = []
    for reaches in ((1, 5), (5,)):
        chart = Chart(LIGHT, "Chart")
        chart.resize(400, 300)
        for reach in reaches:
            chart.set_window((-reach, reach, -reach, reach))
            picture = chart.grab().toImage()
        pictures.append(picture)
    assert pictures[0] == pictures[1]
