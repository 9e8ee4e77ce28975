"""The number line and typed feature maps, in the real window."""

import re
from typing import get_args

import numpy as np
import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import Verdict
from svmstudio.core.formulations.registry import formulations_for
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.settings import Settings
from svmstudio.project import editing
from svmstudio.project.project import Project
from svmstudio.project.view import Layer, Probabilities, View
from svmstudio.ui.menus.examples import sample_project
from tests.degenerate import DEGENERATE
from tests.driver import LEFT, RIGHT, wait_until
from tests.ui.pages.charts import drag, svg_of, texts_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_four_points_on_a_line_are_separated_by_a_typed_map(user):
    user.command("new_number_line")
    for x, button in ((-3, LEFT), (-1, RIGHT), (1, RIGHT), (4, LEFT)):
        user.click((x + 0.2, 1.3), button)
    user.drag((4, 0), (2.1, -1))
    frame = user.settle()
    assert frame.positions.tolist() == [[-3, 0], [-1, 0], [1, 0], [2, 0]]
    assert frame.machine.verdict is Verdict.NOT_SEPARABLE

    control = user.window.model_panel.controls["feature_map"]
    control.choice.setCurrentText("Your own")
    control.field.offer("x1, x1^2")
    np.testing.assert_allclose(user.solution.weights, (0.2, 0.6))
    for slip, reason in (("x1, x1^", "missing"), ("x2", "no x2"), ("log(x1)", "no value at point 1")):
        control.field.offer(slip)
        assert reason in control.field.reason.text()
        assert user.project.settings.feature_map == "x1, x1^2"

    page = user.window.sidebar.page
    chart = page.flat_chart
    assert chart.isVisible()
    assert chart.frame.positions.tolist() == [[-3, 9], [-1, 1], [1, 1], [2, 4]]
    np.testing.assert_allclose(chart.frame.drawing.curves.middle @ (0.2, 0.6), 1.8, atol=1e-4)
    for formula in (page.kernel, user.window.model_panel.induced_kernel):
        wait_until(lambda formula=formula: formula.pieces[1:] == ("x_{1} x'_{1}", r"\text{+}\;x_{1}^{2} x'_{1}^{2}"))
    assert "2/‖β‖ = 3.162" in svg_of(chart)
    drag(chart, chart.mapping.to_pixels((2, 4))[0])
    assert user.project.view.selection == (4,)
    page.slider.setValue(0)
    assert not chart.frame.positions[:, 1].any()
    assert chart.frame.solution is None
    page.slider.setValue(page.slider.maximum())
    user.session.navigate(hide_answer=True)
    assert chart.frame.solution is None
    user.session.undo()
    assert user.project.settings.feature_map == "x1"


def test_the_mapped_space_has_the_dimension_of_the_map(user):
    user.open(sample_project("number_line"))
    page = user.page("lift")

    def show(text):
        user.session.commit(editing.choose_map(user.project, text), "Change map")
        user.settle()

    show("1, (x - 0.1)^2")
    assert page.flat_chart.frame.is_number_line
    show("x, x^2, x^3")
    assert page.charts() == [page.chart]
    assert page.chart.mesh.lift.names == ("x₁", "x₁²", "x₁³")
    show("x, x^2, x^3, sin(x)")
    lift = page.chart.mesh.lift
    assert lift.title == "A projection: 3 of the map's 4 dimensions"
    np.testing.assert_allclose(lift.points[:, 2], user.solution.f / user.solution.norm)


def test_the_number_line_stays_in_sight_and_a_crowd_can_leave_it(user):
    frame = user.open(sample_project("number_line"))
    user.canvas.zoom(0.5, (100, 60))
    user.drag((-1.5, 1), (-1, 2))
    assert user.session.frame.window[2:] == frame.window[2:]
    user.command("layer_class_rows")
    assert np.array_equal(user.session.frame.positions[:, 1], user.project.data.targets)


def test_no_boundary_or_class_is_shown_where_the_map_has_no_value(user):
    project = editing.added(editing.blank_homework(), [[1, 1], [4, 4]], [0, 1])
    frame = user.open(editing.choose_map(project, "sqrt(x1), x2").with_view(probe=(-1.0, 3.0)))
    assert np.nanmin(frame.drawing.curves.middle[:, 0]) >= 0
    assert "f has no value here" in svg_of(user.canvas)


def test_several_classes_have_no_region_and_no_vote_where_the_map_has_no_value(user):
    project = editing.choose_map(sample_project("three_clusters"), "sqrt(x1 + 4), x2")
    frame = user.open(project.with_view(probe=(-5.0, 0.0), window=(-7, 4, -4, 4), probabilities=Probabilities()))
    user.hover((-6, 1))
    assert min(np.nanmin(outline[:, 0]) for _, outline in frame.drawing.regions.areas) > -4.2
    assert "f has no value here" in svg_of(user.canvas)


@pytest.mark.parametrize("text", ["x1, x1^2", "sqrt(x1 + 2), 1/x1, x1^3, sin(x1)"])
def test_degenerate_data_is_mapped_or_refused(user, text):
    for data in (Dataset.of(np.empty((0, 1)), []), *DEGENERATE.values()):
        settings = Settings(Linear(), formulations_for(data.task)[0](), feature_map=text)
        view = View(frozenset(get_args(Layer)), probe=(-3.0,) * data.p, page="lift", lift="exact")
        user.open(Project(data, settings, view))
        user.window.grab()
        assert not any(re.search(r"\b(nan|inf)\b", each) for each in texts_of(user.window))


def test_a_machines_mapped_points_keep_the_looks_of_their_classes(user):
    user.open(editing.choose_map(sample_project("three_clusters"), "x1, x2^2"))
    chart = user.page("lift").flat_chart
    user.session.choose_machine(user.session.frame.model.sides[-1])
    user.settle()
    assert chart.header().keys[:2] == user.canvas.header().keys[:2]
    assert chart.theme.sides == user.canvas.theme.sides
