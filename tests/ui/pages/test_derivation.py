"""The Derivation page, in the real window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from svmstudio.analysis import scenes
from svmstudio.core.findings import State
from svmstudio.files.project.project_file import decode_project, encode_project
from svmstudio.project.view import DerivationPlace
from svmstudio.ui.menus.examples import sample_project
from tests.driver import send_mouse
from tests.ui.pages.charts import MOVE, drag, svg_of
from tests.ui.presenting.audit import clipped, present, small_type

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def marks(page, kind):
    return [mark for mark in page.chart.setting.marks if mark.kind == kind]


def test_lines_are_stepped_and_terms_light_and_select_their_points(user):
    frame = user.open(sample_project("overlapping"))
    page = user.page("derivation")
    user.keys("Right", page.chart)
    assert user.project.view.derivation.line == "primal.objective"
    assert not user.session.history.canUndo()
    slack_term = marks(page, "formula")[-1].box.center().toTuple()
    send_mouse(page.chart.viewport(), MOVE, slack_term, Qt.MouseButton.NoButton)
    with_slack = frame.project.data.ids[frame.states >= State.BOUND]
    assert np.array_equal(page.chart.lit_points, with_slack)
    drag(page.chart, slack_term)
    assert user.project.view.selection == tuple(with_slack)

    drag(page.chart, next(mark for mark in marks(page, "section") if mark.text == "Dual").box.center().toTuple())
    assert float(marks(page, "value")[0].text) == pytest.approx(frame.solution.dual_objective, rel=1e-3)
    assert "<image" not in svg_of(page.chart)
    page.numbers.click()
    assert not marks(page, "value")
    page.numbers.click()
    user.session.navigate(hide_answer=True)
    assert not any(mark.kind == "value" or len(mark.points) for mark in page.chart.setting.marks)
    user.session.set_notation("data_mining")
    page.copy.click()
    assert r"\frac{\partial L_P}{\partial  w}" in QApplication.clipboard().text()


def test_a_scene_shows_its_line_and_the_clicker_plays_one_that_starts_an_argument(user):
    project = sample_project("separable").with_view(page="derivation")
    for line in ("loss.cost", "kkt.free", "dual.gap"):
        project = scenes.captured(project.with_view(derivation=DerivationPlace(line)))
    user.open(scenes.rewound(decode_project(encode_project(project))))
    seen = []
    for _ in range(6):
        user.command("next_scene")
        seen.append((user.project.scene, user.project.view.derivation.line))
    assert seen[3:] == [(0, "loss.penalty"), (1, "kkt.free"), (2, "dual.gap")]


@pytest.mark.parametrize("name", ["overlapping", "wave"])
def test_every_line_fits_a_projector(user, name):
    user.open(sample_project(name).with_view(page="derivation"))
    present(user, 1280, 720)
    page = user.window.sidebar.page
    assert clipped(user.window) == small_type(user.window) == []
    for line in page.argument.lines:
        user.session.navigate(derivation=replace(user.project.view.derivation, line=line.id))
        assert [mark.text for mark in page.chart.setting.marks if mark.box.right() > page.chart.width()] == []
        assert min(mark.size for mark in marks(page, "formula")) >= 18
