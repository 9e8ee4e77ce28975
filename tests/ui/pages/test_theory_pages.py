"""The pages formulation, own_line, lift, gram, losses and pictures, in the real window."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QEvent, Qt
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit

from svmstudio.core.dataset import Dataset
from svmstudio.files.examples import real_example
from svmstudio.project.project import Project
from svmstudio.project.view import Candidate
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.pages.lift import RISE
from tests.degenerate import DEGENERATE, FORMULATIONS, LINEAR
from tests.driver import pause, send_mouse, wait_until

PAGES = ("formulation", "own_line", "lift", "gram", "losses", "pictures")
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def drag(chart, start, end=None):
    send_mouse(chart.viewport(), QEvent.Type.MouseButtonPress, start)
    if end is not None:
        send_mouse(chart.viewport(), QEvent.Type.MouseMove, end)
    send_mouse(chart.viewport(), QEvent.Type.MouseButtonRelease, start if end is None else end)


def svg_of(chart):
    buffer = QBuffer()
    generator = QSvgGenerator()
    generator.setOutputDevice(buffer)
    with QPainter(generator) as painter:
        chart.render_to(painter)
    return bytes(buffer.data().data()).decode()


def texts_of(page):
    return [each.text() for kind in (QLabel, QLineEdit) for each in page.findChildren(kind) if each.isVisible()]


def test_formulation(user):
    before = user.open(sample_project("moons")).solution
    page = user.page("formulation")
    assert [entry.text() for entry in page.values.values()][:3] == ["3", "6", "0.16667"]
    assert not page.formulas.missing
    glyphs = re.findall(r'<g fill="#[^>]*>\s*<path', svg_of(page.formulas))
    assert len(glyphs) > 50
    assert all('stroke="none"' in glyph or 'stroke-opacity="0"' in glyph for glyph in glyphs)
    page.buttons["budget"].click()
    assert user.project.settings.budget == pytest.approx(before.slack.sum())
    np.testing.assert_allclose(user.solution.f, before.f, atol=1e-5)
    user.type(page.values["penalty"], "1/4")
    assert (user.project.settings.trade_off, user.project.settings.cost) == ("penalty", 2)
    user.type(page.spellings[0][1], "0,5")
    assert user.project.settings.kernel.gamma == 2
    for refused in ("-1", "0", "1e-200", "x"):
        user.type(page.spellings[0][1], refused)
        assert user.project.settings.kernel.gamma == 2
    page.notation.setCurrentIndex(1)
    assert r"\alpha" in page.formulas.accessibleDescription()
    user.session.navigate(hide_answer=True)
    page.buttons["budget"].click()
    assert page.buttons["penalty"].isChecked()
    assert page.values["budget"].text() == "—"


def test_own_line(user):
    data = Dataset.of([[0, 0], [4, 0], [0, 4], [4, 4]], [-1, 1, -1, 1])
    user.open(Project(data, LINEAR).with_view(snap=True, window=(-1, 5, -1, 5)))
    page = user.page("own_line")
    user.type(page.rows[0].weights, "1 0")
    user.type(page.rows[0].intercept, "-1")
    assert page.table.columns[1:] == [["Line A", "2", "0", "0", "0.5"], ["Optimum", "4", "0", "0", "0.125"]]
    page.rows[0].widened.click()
    user.page(None)
    _, _, bottom, top = user.canvas.mapping.window
    low = bottom + 0.2 * (top - bottom)
    high = bottom + 0.8 * (top - bottom)
    steps = user.session.history.count()
    user.drag((1, 2), (2, 2))
    assert user.project.view.candidates == (Candidate((1, 0), -2),)
    assert (user.project.data, user.session.history.count()) == (data, steps + 1)
    assert "A is as good as the optimum" in user.page("own_line").verdict.text()
    user.drag((4, (2 + high) / 2), (3, 3))
    assert not user.project.view.candidates[0].widened
    assert float(page.table.columns[1][1]) == pytest.approx(2)
    user.drag((2, high), (3, 5))
    line = user.project.view.candidates[0]
    assert np.array([(3, 5), (2, low)]) @ line.weights + line.intercept == pytest.approx([0, 0], abs=1e-9)
    page.add.click()
    assert len(user.project.view.candidates) == 2
    assert not page.add.isEnabled()
    page.rows[0].remove.click()
    assert user.project.view.candidates[0].widened


def test_lift(user):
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
    page.map.setCurrentIndex(3)
    user.settle()
    assert (user.project.settings.kernel.name, user.project.settings.feature_map) == ("linear", "quadratic")
    assert chart.mesh.lift.title.startswith("Exact map")
    assert "<image" not in svg_of(chart)
    page.play.click()
    wait_until(lambda: 0 < chart.rise < 1)
    page.slider.setValue(RISE.notches // 2)
    pause(40)
    assert chart.rise == 0.5

    # This surface is worked out in another process, and hiding the answer must not wait for that.
    user.open(sample_project("overlapping", 3000).with_kernel(name="rbf").with_view(page="lift"))
    assert np.array_equal(chart.mesh.lift.points[:, 2], user.solution.f)
    assert "A random 1,500 of the 3,000 points" in svg_of(chart)
    user.session.navigate(hide_answer=True)
    assert chart.mesh.lift.plane is None


def test_gram_losses_and_pictures_share_the_selection(user):
    user.open(Project(Dataset.of([[1, 0], [2, 1], [0, 3]], [-1, 1, 1]), LINEAR))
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

    solution = user.open(sample_project("overlapping")).solution
    chart = user.page("losses").chart
    worst = solution.slack.argmax()
    drag(chart, chart.mapping.to_pixels((1 - solution.slack[worst], solution.slack[worst]))[0])
    assert user.project.view.selection == (worst + 1,)
    QTest.keyClick(chart, Qt.Key.Key_Right)
    assert user.project.view.selection == (np.argsort(-solution.slack)[1] + 1,)
    assert "not images" in svg_of(user.page("pictures").chart)

    solution = user.open(real_example("digits").with_settings(cost=1e-4)).solution
    assert "A random 150 of the 357" in svg_of(user.page("gram").chart)
    chart = user.page("pictures").chart
    y = user.project.data.y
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


def test_a_hidden_answer_leaves_no_trace(user):
    """Each page looks the same as it does before any answer has arrived."""
    circle = sample_project("circle").with_view(lift="exact", candidates=(Candidate((1, 2), -1),))
    for project in (circle, real_example("digits")):
        user.open(project)
        for name in PAGES:
            page = user.page(name)
            user.session.navigate(hide_answer=True)
            user.settle()
            hidden = texts_of(page), [svg_of(chart) for chart in page.charts()]
            user.session.open(user.project)
            assert user.session.frame.revealed().model is None
            assert (texts_of(page), [svg_of(chart) for chart in page.charts()]) == hidden, name
            user.session.navigate(hide_answer=False)


def test_degenerate_data_in_every_formulation(user):
    pages = {name: user.page(name) for name in PAGES}
    for name, data in DEGENERATE.items():
        lines = (Candidate((1, -1), 0), Candidate((1e100, 0), 1, widened=False)) * (data.p == 2)
        for form, settings in FORMULATIONS.items():
            project = Project(data, settings).with_view(lift="exact", candidates=lines, selection=(1, 2))
            user.session.commit(project, "Next")
            solved = user.settle().current_solution
            user.canvas.grab()
            for page in pages.values():
                page.follow()
                page.grab()
                assert not any("nan" in text.lower().split() for text in texts_of(page)), (name, form)
            mesh = pages["lift"].chart.mesh
            matrix = pages["gram"].chart.matrix
            assert (mesh.problem.data, mesh.problem.solution) == (data, solved), (name, form)
            assert (len(matrix.ids) if matrix else 0) == len(data.training)
            assert np.isfinite(pages["losses"].chart.points[:, 0]).any() == bool(solved)
            assert bool(pages["pictures"].chart.columns) == bool(solved and data.image_shape)
            assert (pages["own_line"].table.columns[-1][2] == "—") == (not solved)
