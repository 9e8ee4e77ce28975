"""With thousands of points, the marks and labels must leave the points in sight, and a sample must be fair."""

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QTableView

from svmstudio.analysis.pages.pairs import machine_grid
from svmstudio.core.dataset import Dataset
from svmstudio.core.fitting import fit
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.project.project import Project
from svmstudio.project.view import View
from svmstudio.ui.canvas.labels import clearest_place, obstacles
from svmstudio.ui.canvas.model_layers import LABEL_CLEARANCE
from svmstudio.ui.charts.sketch import Sketch


def crowd(count, classes, distance=0.0):
    """Return classes whose centres are this far apart. With no distance, a model can only guess."""
    labels = np.arange(count) % classes
    points = np.random.default_rng(0).normal(size=(count, 2)) + distance * np.eye(classes, 2)[labels]
    return Dataset.of(points, labels, class_names=tuple("abc"[:classes]))


@pytest.mark.parametrize(("classes", "gamma"), [(2, 300), (2, 0.5), (3, 0.5)])
def test_rings_and_crosses_leave_the_colours_of_a_crowd_in_sight(user, classes, gamma):
    view = View(layers=frozenset({"support"}), window=(-12, 12, -12, 12))
    frame = user.open(Project(crowd(900, classes), Settings(RBF(gamma)), view))
    image = user.canvas.viewport().grab().toImage()
    class_hues = [QColor(user.canvas.theme.of_look(look)).hue() for look in user.project.looks]
    seen = [image.pixelColor(*pixel) for pixel in np.rint(user.canvas.mapping.to_pixels(frame.positions)).astype(int)]
    coloured = [each.saturation() > 150 and min(abs(each.hue() - hue) for hue in class_hues) < 10 for each in seen]
    assert np.mean(coloured) > 0.5


def test_labels_keep_clear_of_a_lone_point_beside_a_crowd(user):
    data = crowd(1000, 2, distance=5)
    points = data.x.copy()
    points[1] = (5, 5)
    frame = user.open(Project(Dataset.of(points, data.y)))
    image = QImage(1, 1, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        sketch = Sketch(painter, user.canvas.mapping, user.canvas.theme, vector=False)
    avoided = obstacles(sketch, frame)
    assert user.canvas.mapping.to_pixels(points[1])[0].tolist() in avoided.tolist()
    assert len(avoided) < 400
    margin_at_the_point = np.array([(4.95, 5), (5.05, 5)])
    assert len(clearest_place(sketch, margin_at_the_point, avoided)) == 1
    assert len(clearest_place(sketch, margin_at_the_point, avoided, LABEL_CLEARANCE)) == 0


def test_the_table_of_another_project_starts_at_its_first_row(user):
    user.open(Project(crowd(100, 2)))
    table = user.window.findChild(QTableView, "multipliers")
    table.scrollToBottom()
    assert table.rowAt(0) > 0
    user.open(Project(crowd(120, 2)))
    assert table.rowAt(0) == 0


@pytest.mark.parametrize(("distance", "has_few_errors"), [(1.5, False), (4.5, True)])
def test_a_small_picture_shows_all_of_a_few_errors_and_a_fair_share_of_many(distance, has_few_errors):
    project = Project(crowd(900, 3, distance))
    model = fit(project.data, project.settings)
    for tile, machine in zip(machine_grid(project, model).tiles, model.machines, strict=True):
        if has_few_errors:
            assert tile.picture.is_wrong.sum() == machine.solution.errors
        else:
            assert tile.picture.is_wrong.mean() == pytest.approx(machine.solution.errors / 600, abs=0.05)
