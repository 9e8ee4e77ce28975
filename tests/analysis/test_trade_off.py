import math

import numpy as np
import pytest

from svmstudio.analysis import trade_off
from svmstudio.analysis.formulation_tex import problem_blocks, problem_remarks
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.typesetting import typeset
from svmstudio.core.errors import SettingError
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.settings import Settings
from svmstudio.project.project import Project
from tests.analysis.pages.problems import sample, solved, solved_frame


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("overlapping", {}),
        ("overlapping", {"cost": 1e4}),
        ("overlapping", {"slack_exponent": 2, "class_weights": (1, 3)}),
        ("separable", {}),
        ("moons", {"slack_exponent": 1.5}),
        ("wave", {}),
    ],
)
def test_switching_form_keeps_the_model(name, changes):
    start = solved_frame(Project(*sample(name, 40, **changes)))
    frame = start
    for form in ("penalty", "budget", "cost_without_half", "cost"):
        frame = solved_frame(trade_off.switched(frame, form))
        assert frame.project.settings.cost_form.trade_off == form
        assert not frame.project.settings.cost_form.hard_margin
        np.testing.assert_allclose(frame.current_solution.f, start.current_solution.f, atol=1e-5)


def test_a_budget_of_zero_becomes_the_hard_margin_where_the_cost_would_not_reach_it():
    frame = solved_frame(Project(*sample("separable", cost=0.01, trade_off="budget", budget=0)))
    assert trade_off.switched(frame, "cost").settings.cost_form.hard_margin


def test_each_form_shows_the_others():
    problem = solved(*sample("overlapping", cost=4.0))
    values = [trade_off.value_in(form, problem.cost_form, problem) for form in ("cost", "cost_without_half", "penalty")]
    assert values == [4, 8, 0.125]
    assert trade_off.value_in("budget", problem.cost_form, problem) == pytest.approx(problem.solution.slack.sum())


def test_a_hidden_or_missing_answer_gives_no_budget():
    project = Project(*sample("overlapping"))
    hidden = solved_frame(project.with_view(hide_answer=True))
    assert trade_off.value_in("budget", project.settings.cost_form, hidden.problem) is None
    for frame in (hidden, Frame(project)):
        with pytest.raises(SettingError, match="type a value"):
            trade_off.switched(frame, "budget")


@pytest.mark.parametrize(
    ("name", "typed", "expected"),
    [
        ("rbf", {0: 0.7}, lambda a, b: math.exp(-((a - b) ** 2) / (2 * 0.7**2))),
        ("rbf", {1: 1.5}, lambda a, b: math.exp(-((a - b) ** 2) / 1.5)),
        ("poly", {0: 2.0}, lambda a, b: (2 + a * b) ** 3),
        ("logistic", {0: 3.0, 1: 0.4}, lambda a, b: 1 / (1 + math.exp(0.4 - 3 * a * b))),
        ("sigmoid", {0: 3.0, 1: 0.4}, lambda a, b: 2 / (1 + math.exp(0.4 - 3 * a * b)) - 1),
    ],
)
def test_typed_spellings_give_the_kernel_that_they_name(name, typed, expected):
    kernel = KERNELS[name](gamma=5.0)
    spellings = kernel.spellings
    for index, value in typed.items():
        kernel = kernel.with_values(**spellings[index].write(value))
    assert kernel.matrix(np.array([[0.3]]), np.array([[1.1]]))[0, 0] == pytest.approx(expected(0.3, 1.1))
    assert {index: spellings[index].read(kernel) for index in typed} == pytest.approx(typed)


def _tex(name, notation="statistics", **changes):
    blocks = problem_blocks(*sample(name, **changes), notation)
    return [" ".join(line.tex for line in block.lines) for block in blocks]


def test_the_problems_are_those_of_the_model():
    assert r"\xi" not in _tex("separable", hard_margin=True, slack_exponent=2)[0]
    assert r"0 \le \mu_i \le C c_i" in _tex("separable", class_weights=(1, 2))[1]
    primal, dual = _tex("separable", slack_exponent=3, trade_off="budget")
    assert r"\xi_i^k \le t" in primal
    assert "- Ct" in dual
    assert "k/(k-1)" in dual
    assert r"\le C" not in dual
    assert r"C = 1/\lambda" in _tex("wave", trade_off="penalty")[1]
    assert not any(symbol in "".join(_tex("wave", "data_mining")) for symbol in (r"\beta", r"\mu"))


def test_each_kernel_has_a_formula_of_its_own_that_can_be_typeset():
    data, _ = sample("moons")
    duals = [problem_blocks(data, Settings(kind()), "statistics")[1] for kind in KERNELS.values()]
    formulas = tuple(line.tex for dual in duals for line in dual.lines if line.tex.startswith("K(x, x')"))
    assert len(set(formulas)) == len(KERNELS)
    assert all("<path" in svg for svg in typeset(formulas).values())


@pytest.mark.parametrize(
    ("kernel", "is_doubted"),
    [(Laplacian(), False), (Polynomial(), False), (Polynomial(coef0=-1), True), (Sigmoid(), True)],
)
def test_the_primal_is_doubted_only_for_a_kernel_that_may_be_indefinite(kernel, is_doubted):
    data, _ = sample("moons")
    assert ("need not have a map" in problem_remarks(data, Settings(kernel))) == is_doubted
