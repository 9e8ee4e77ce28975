"""ν as a form of the trade-off, in the real window."""

import numpy as np
import pytest

from svmstudio.analysis.questions import value_of
from svmstudio.analysis.worked.sheets import answer_sheet
from svmstudio.core.errors import DataError
from svmstudio.core.findings import Reason
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.nu_svr import NuRegression
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.numbers import show
from svmstudio.project.tasks import choose_task
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.scenes.sweep import sweep_of, sweepable_values
from tests.ui.pages.charts import svg_of, svg_of_page, texts_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize(
    ("sample", "changes"),
    [
        ("moons", {}),
        ("overlapping", {"trade_off": "penalty"}),
        ("separable", {"hard_margin": True}),
        ("separable", {"hard_margin": False, "cost": 1e9}),
        ("wave", {}),
        ("moons", {"trade_off": "budget", "budget": 5}),
    ],
)
def test_switching_to_nu_and_back_keeps_the_model(user, sample, changes):
    before = user.open(sample_project(sample).with_formulation(**changes))
    user.choose_form("Share ν")
    assert "nu" in user.project.settings.formulation.values
    np.testing.assert_allclose(user.solution.f, before.solution.f, atol=1e-5)
    user.choose_form("Cost C")
    assert user.project.settings.formulation.has_trade_off
    np.testing.assert_allclose(user.solution.f, before.solution.f, atol=1e-5)
    assert user.project.view.layers == before.project.view.layers


@pytest.mark.parametrize(
    ("sample", "changes", "words"),
    [
        ("line", {"trade_off": "budget", "budget": 5}, "several optimal"),
        ("moons", {"slack_exponent": 2}, "has changed"),
    ],
)
def test_a_switch_that_cannot_keep_the_model_says_so(user, sample, changes, words):
    user.open(sample_project(sample).with_formulation(**changes))
    notices = []
    user.session.noticed.connect(notices.append)
    user.choose_form("Share ν")
    assert words in notices[0]


@pytest.mark.parametrize(("sample", "formulation"), [("moons", NuClassification(0.3)), ("wave", NuRegression(2, 0.3))])
def test_the_shares_and_the_equivalent_value_stand_under_nu_unless_hidden(user, sample, formulation):
    solution = user.open(sample_project(sample).with_settings(formulation=formulation)).solution
    gauge = user.window.model_panel.controls["nu"].gauge
    with_slack, support = gauge.reading.shares
    assert with_slack <= 0.3 <= support == solution.n_support / len(solution.mu)
    found = f"C = {show(solution.cost)}" if sample == "moons" else f"ε = {show(solution.cost_form.tube)}"
    assert gauge.reading.lines[-1][1] == found
    user.session.navigate(hide_answer=True)
    assert (gauge.reading.shares, {value for _, value in gauge.reading.lines}) == (None, {"—"})


def test_the_reduced_hulls_part_at_the_least_useful_nu(user):
    user.open(sample_project("overlapping").with_settings(formulation=NuClassification(0.02)).with_layer("hulls", True))
    frame = user.session.frame
    control = user.window.model_panel.controls["nu"]
    assert frame.machine.finding.reason is Reason.NU_OUT_OF_RANGE
    assert frame.hulls.shared is not None
    least, _ = control.gauge.reading.working_range
    user.type(control.entry, str(0.97 * least))
    assert user.settle().hulls.shared is not None
    user.type(control.entry, str(1.2 * least))
    frame = user.settle()
    assert control.gauge.reading.working_range[0] == least
    assert frame.hulls.shared is None
    across = frame.solution.weights / frame.solution.norm
    gap = (frame.hulls.positive @ across).min() - (frame.hulls.negative @ across).max()
    assert gap == pytest.approx(np.hypot(*np.diff(frame.hulls.closest, axis=0)[0]), abs=5e-3)


@pytest.mark.parametrize("nu", [0.02, 0.9])
def test_a_nu_that_cannot_work_is_not_called_stopped(user, nu):
    user.open(sample_project("imbalanced").with_settings(formulation=NuClassification(nu)))
    assert user.window.sidebar.verdict.title.text() == "ν out of range"
    assert user.canvas.status() == "ν out of range"


def test_the_legend_names_the_reduced_hulls_only_where_they_are_drawn(user):
    project = sample_project("overlapping").with_layer("hulls", True)
    user.open(project.with_settings(formulation=NuClassification(0.5)))
    assert "reduced hull" in svg_of(user.canvas)
    user.open(project)
    assert "reduced hull" not in svg_of(user.canvas)


def test_no_page_shows_the_default_cost_or_tube_as_the_models(user):
    hidden = sample_project("wave").with_settings(formulation=NuRegression()).with_view(hide_answer=True)
    user.open(hidden)
    assert "tube" not in svg_of_page(user.page("losses"))
    user.open(sample_project("overlapping").with_settings(formulation=NuClassification()).with_view(hide_answer=True))
    page = user.page("own_line")
    page.add.click()
    assert page.table.columns[1][-1] == "—"
    assert any("no objective yet" in text for text in texts_of(page))


def test_a_worked_solution_says_that_it_shows_the_equivalent_problem(user):
    frame = user.open(sample_project("overlapping", 10).with_settings(formulation=NuClassification(0.7)))
    (sentence,) = answer_sheet(frame.project, frame.machine).blocks[1].text
    assert sentence.startswith(
        f"ν-SVC with ν = 0.7 has the same solution as C-SVC with C = {show(frame.solution.cost)}."
    )
    assert value_of("cost", frame.project, frame.solution) == frame.solution.cost
    assert "equivalent C-SVC" in user.page("answer").reason.text()


def test_what_one_class_lacks_is_refused(user):
    frame = user.open(choose_task(sample_project("overlapping", 10), "novelty"))
    with pytest.raises(DataError, match="novelty"):
        answer_sheet(frame.project, frame.machine)
    with pytest.raises(DataError, match="no margin"):
        value_of("width", frame.project, frame.solution)
    assert "novelty" in user.page("answer").reason.text()
    split = user.page("losses").bar.split
    assert split.loss + split.penalty - split.reward == pytest.approx(frame.solution.primal_objective)


def test_a_sweep_keeps_the_formulation():
    wave = sample_project("wave").with_settings(formulation=NuRegression(nu=0.3))
    assert list(sweepable_values(wave.settings)) == ["cost", "nu", "gamma"]
    assert sweep_of(wave, "cost", 1, 100, 3)[1].settings.formulation == NuRegression(10, 0.3)
    cloud = choose_task(wave, "novelty")
    assert list(sweepable_values(cloud.settings)) == ["nu", "gamma"]
    assert sweep_of(cloud, "nu", 0.1, 0.5, 3)[1].settings.formulation == OneClass(nu=0.3)
