"""The derivation's numbers are those of the model, and each of its equations holds with them."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from svmstudio.analysis.derivation.arguments import ARGUMENT_TITLES, argument_for, argument_remarks
from svmstudio.analysis.derivation.optimum import Optimum
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.analysis.typesetting import typeset
from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.nu_svr import NuRegression
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.scaling import Scaling
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.splits import holding_out
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from tests.analysis.pages.problems import solved, solved_frame
from tests.degenerate import DEGENERATE, settings_for

OVERLAPPING = SAMPLES["overlapping"].generate(40, 1.0)
LINE = SAMPLES["line"].generate(20)
HARD = Settings(Linear(), CSVC(hard_margin=True))
THREE_POINTS = Dataset.of_targets([[1, 1], [3, 3], [5, 4]], [-1, 1, 1])
PROBLEMS = {
    "hard": (SAMPLES["separable"].generate(), HARD),
    "hard, RBF": (SAMPLES["xor"].generate(12), replace(HARD, kernel=RBF())),
    "typed map": (SAMPLES["number_line"].generate(), replace(HARD, feature_map="1, x1, x1^2")),
    "soft": (OVERLAPPING, Settings(Linear(), CSVC(cost=2))),
    "test split": (holding_out(OVERLAPPING, 0.3, 0), Settings(RBF(0.5))),
    "scaled": (
        replace(OVERLAPPING, x=OVERLAPPING.x + 9),
        Settings(Linear(), scaling=Scaling("standard", (8, 7), (2, 3))),
    ),
    "weighted": (OVERLAPPING, Settings(Linear(), CSVC(class_weights=(1, 3)))),
    "k = 2": (OVERLAPPING, Settings(Linear(), CSVC(slack_exponent=2))),
    "k = 1.5, weighted": (OVERLAPPING, Settings(RBF(), CSVC(slack_exponent=1.5, class_weights=(2, 1)))),
    "budget": (OVERLAPPING, Settings(Linear(), CSVC(trade_off="budget", budget=20))),
    "ν": (OVERLAPPING, Settings(RBF(), NuClassification(0.6))),
    "regression": (LINE, Settings(Linear(), EpsilonSVR(epsilon=0.2))),
    "regression, RBF, k = 2": (LINE, Settings(RBF(), EpsilonSVR(epsilon=0.2, slack_exponent=2))),
    "hard tube": (LINE, Settings(Linear(), EpsilonSVR(epsilon=1, hard_margin=True))),
    "ν regression": (LINE, Settings(RBF(), NuRegression())),
    "novelty": (SAMPLES["cloud"].generate(30), Settings(RBF(0.3), OneClass(nu=0.3))),
}


def lines_of(problem, argument="primal", notation="statistics"):
    return {line.id: line for line in argument_for(problem, argument, notation).lines}


def equations(line, optimum):
    """Yield the two sides of each equation of a line in which every term has a number."""
    sides, sign = [0.0], 1
    for term in (*line.terms, None):
        if term and term.tex in ("+", "-"):
            sign = int(term.tex + "1")
        elif term and term.tex == "=":
            sides.append(0.0)
        elif term and term.role in ("term", "vanishing"):
            value = float(term.tex) if term.tex.isdigit() else term.amount(optimum).value
            sides[-1] = None if value is None or sides[-1] is None else sides[-1] + sign * value
            sign = 1
        else:
            yield from (pair for pair in pairwise(sides) if pair[0] is not None and pair[1] is not None)
            sides = [0.0]


@pytest.mark.parametrize("name", PROBLEMS)
def test_every_equation_holds_with_the_models_numbers(name):
    problem = solved(*PROBLEMS[name])
    optimum = Optimum(problem.data, problem.solution)
    checked = set()
    for argument in (argument_for(problem, each, "statistics") for each in ARGUMENT_TITLES):
        for line in argument.lines if argument.describes_problem else ():
            for left, right in equations(line, optimum):
                np.testing.assert_allclose(left, right, rtol=1e-6, atol=1e-6, err_msg=line.id)
                checked.add(line.id)
            assert all(abs(term.amount(optimum).value) < 1e-6 for term in line.terms if term.role == "vanishing")
            if line.working:
                assert not any("—" in piece.text for piece in line.working(optimum).pieces(optimum, ()))
    assert checked >= {"lagrangian.definition", "derivatives.intercept", "substitution.collected", "dual.objective"}
    assert ("intercept.free" in checked) == optimum.free.any()
    if name != "novelty":
        assert checked >= {"lagrangian.expanded", "substitution.inner", "substitution.norm", "dual.gap"}


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_double_sum_is_that_of_the_kernel_matrix(name):
    problem = solved(*PROBLEMS[name])
    optimum = Optimum(problem.data, problem.solution)
    points = problem.settings.fitted_space(problem.data.training.x)
    kernel = problem.settings.kernel.matrix(points, points)
    np.testing.assert_allclose(optimum.inner_products, kernel @ optimum.a, atol=1e-6)
    assert optimum.double_sum == pytest.approx(optimum.a @ kernel @ optimum.a)


def test_three_points_have_the_numbers_that_are_worked_out_by_hand():
    problem = solved(THREE_POINTS, HARD)
    optimum = Optimum(problem.data, problem.solution)
    lines = lines_of(problem)

    def working(line_id):
        return " ".join(piece.text for piece in lines[line_id].working(optimum).pieces(optimum, ()))

    assert working("derivatives.weights") == "1/4 × (−1) × (1, 1) + 1/4 × (+1) × (3, 3) = (1/2, 1/2)"
    assert working("kkt.slackness") == "1/4 × 0 = 0 1/4 × 0 = 0 0 × 3/2 = 0"
    assert working("intercept.free") == "−1 − 1 = −2 1 − 3 = −2"
    values = [
        optimum.write(term.amount(optimum).value) for term in lines["dual.objective"].terms if term.role == "term"
    ]
    assert values == ["1/4", "1/2", "1/4"]


@pytest.mark.parametrize(
    ("kernel", "multiplier", "half"), [(Polynomial(1, 2, 1), "1/8", "1/2"), (RBF(0.25), "2.503", "0.5")]
)
def test_numbers_are_fractions_only_where_the_solution_is(kernel, multiplier, half):
    xor = Dataset.of_targets([[1, 1], [1, -1], [-1, -1], [-1, 1]], [1, -1, 1, -1])
    problem = solved(xor, Settings(kernel, HARD.formulation))
    optimum = Optimum(problem.data, problem.solution)
    assert [optimum.write(value) for value in (optimum.mu[0], 0.5, 2**0.5)] == [multiplier, half, "1.414"]


def test_with_no_free_support_vector_the_interval_is_given():
    problem = solved(Dataset.of_targets([[0], [2]], [-1, 1]), Settings(Linear(), CSVC(cost=0.25)))
    optimum = Optimum(problem.data, problem.solution)
    terms = lines_of(problem)["intercept.interval"].terms
    assert [optimum.write(term.amount(optimum).value) for term in terms if term.role == "term"] == ["−1", "−1/2", "0"]


def test_the_kinds_of_point_part_the_training_rows_and_obey_their_lines():
    problem = solved(*PROBLEMS["test split"])
    optimum = Optimum(problem.data, problem.solution)
    lines = lines_of(problem)
    outside, free, bound = (lines[f"kkt.{each}"].terms[0].amount(optimum).rows for each in ("outside", "free", "bound"))
    margins = (problem.data.targets * problem.solution.f)[~problem.data.test]
    assert set(outside * 1 + free + bound) == {1}
    assert margins[outside].min() > 1 > margins[bound].max()
    np.testing.assert_allclose(margins[free], 1)


def test_every_line_is_typeset_in_either_notation_and_cites_only_earlier_lines():
    formulas = set()
    for data, settings in PROBLEMS.values():
        for name in ARGUMENT_TITLES:
            argument = argument_for(ShownProblem(data, settings), name, "data_mining")
            ids = [line.id for line in argument.lines]
            for index, line in enumerate(argument.lines):
                assert all(f"{{{ids[cited]}}}" in line.reason and cited < index for cited in argument.cited_by(index))
                assert not set(argument.reason_of(index)) & set("βμ{}")
                formulas |= {term.tex for term in line.terms if term.role != "words"}
    assert not any(r"\beta" in tex or r"\mu" in tex for tex in formulas)
    assert all("<path" in svg for svg in typeset(tuple(formulas)).values())


def test_an_argument_about_another_problem_says_so():
    problem = solved(THREE_POINTS, HARD)
    argument = argument_for(problem, "loss.least", "statistics")
    assert not argument.describes_problem
    assert "about a soft margin" in argument_remarks(argument, problem)
    # A hard margin has no slack to differentiate by.
    whole = argument_for(problem, "derivatives.slack", "statistics")
    assert whole.lines[whole.index_of("derivatives.slack")].id == "derivatives.weights"


@pytest.mark.parametrize("name", DEGENERATE)
def test_every_line_has_readable_numbers_on_degenerate_data(name):
    data = DEGENERATE[name]
    for settings in list(settings_for(data).values())[:3]:
        problem = solved_frame(Project(data, settings)).binary.problem
        arguments = [argument_for(problem, each, "statistics") for each in ARGUMENT_TITLES if problem.solution]
        for line in (line for argument in arguments if argument.describes_problem for line in argument.lines):
            with np.errstate(all="ignore"):
                optimum = Optimum(problem.data, problem.solution)
                texts = [optimum.write(term.amount(optimum).value) for term in line.terms]
                texts += [piece.text for piece in line.working(optimum).pieces(optimum, ())] if line.working else []
            assert not re.search(r"nan|inf|−0\b(?!\.)", " ".join(texts))
