import math

import pytest

from svmstudio.analysis.questions import QUANTITIES, mark, value_of
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import StudioError
from svmstudio.core.fitting import fit_machine
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.nu_svr import NuRegression
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.settings import Settings
from svmstudio.project.project import Project
from svmstudio.project.view import Candidate, Probabilities, View

HARD = Settings(Linear(), CSVC(hard_margin=True))
# β = (1/2, 1/2) and β₀ = −2. The last point is held out, and on the wrong side.
DATA = Dataset.of_targets([(3, 3), (2, 0), (-1, 3), (6, 3)], [1, -1, -1, 1]).adding([(0, 0)], [1], test=True)
PROJECT = Project(DATA, HARD, View(probe=(1, 0), candidates=(Candidate((3, 4), -12),)))
BY_HAND = {
    "width": math.sqrt(8), "half_width": math.sqrt(2), "norm": math.sqrt(0.5), "intercept": -2, "weight_1": 0.5,
    "weight_2": 0.5, "objective": 0.25, "support": 3, "free": 3, "errors": 0, "test_errors": 1, "total_slack": 0,
    "mu 2": 1 / 6, "slack 4": 0, "f 4": 2.5, "margin 2": 1, "distance 2": -math.sqrt(2), "kernel 1 4": 27,
    "dual": 0.25, "probe": -1.5, "line_distance 2": -1.2, "line_clearance": 0.6,
}  # fmt: skip
# Two points, 2 apart on a line.
FOUND_FROM_NU = {
    "cost": (Dataset.of_targets([[0], [2]], [-1, 1]), NuClassification(0.5), 1),
    "tube": (Dataset.of_targets([[0], [2]], [0, 6], task="regress"), NuRegression(1, 0.5), 2),
    "rho": (Dataset.unlabelled([[1], [3]]), OneClass(nu=0.25), 0.5),
}


def marked(text, quantity, project=PROJECT):
    return mark(text, quantity, project, fit_machine(project.data, project.settings).solution)


def test_every_quantity_is_what_a_hand_calculation_gives():
    solution = fit_machine(DATA, HARD).solution
    assert {quantity.split()[0] for quantity in (*BY_HAND, *FOUND_FROM_NU)} == set(QUANTITIES)
    assert {q: value_of(q, PROJECT, solution) for q in BY_HAND} == pytest.approx(BY_HAND, abs=1e-8)


@pytest.mark.parametrize("quantity", FOUND_FROM_NU)
def test_what_a_nu_amounts_to_can_be_asked(quantity):
    data, formulation, by_hand = FOUND_FROM_NU[quantity]
    project = Project(data, Settings(Linear(), formulation))
    assert value_of(quantity, project, fit_machine(data, project.settings).solution) == pytest.approx(by_hand)
    with pytest.raises(StudioError):
        marked("1", quantity)


@pytest.mark.parametrize(
    ("quantity", "right", "wrong"),
    [
        ("width", ["2.8", "2.83", " 2.82843 ", "2,8"], ["3", "2.82", "2.80", "14/5", "-2.83"]),
        ("mu 2", ["1/6", "2/12", "0.17", "0.2", "1.67e-1"], ["0.16", "1/7", "0", "0.170"]),
        ("intercept", ["−2", "-2.000"], ["2", "-2.1"]),
        ("slack 4", ["0", "0.00"], ["1e-3", "1"]),
        ("support", ["3", "3.0"], ["2", "3.4"]),
    ],
)
def test_a_decimal_is_judged_at_the_precision_typed(quantity, right, wrong):
    assert [text for text in right + wrong if marked(text, quantity).is_right] == right


def test_half_the_width_for_the_width_gets_a_hint_and_so_does_the_reverse():
    assert "half the width" in marked("√2", "width").words
    assert "full width" in marked("2*sqrt(2)", "half_width").words


def test_a_wrong_answer_is_not_told_the_value():
    assert not any(character.isdigit() for text in ("2.82", "-2.83", "9") for character in marked(text, "width").words)


@pytest.mark.parametrize("name", KERNELS)
def test_a_question_can_ask_for_any_kernels_value(name):
    kernel = KERNELS[name]().with_gamma(0.1)
    expected = kernel.matrix(DATA.x[:1], DATA.x[1:2])[0, 0]
    project = Project(DATA, Settings(kernel))
    assert marked(f"{expected:.4f}", "kernel 1 2", project).is_right
    assert not marked(f"{expected + 0.001:.4f}", "kernel 1 2", project).is_right


def test_any_optimal_intercept_passes():
    project = Project(Dataset.of_targets([(0, 0), (2, 0)], [-1, 1]), Settings(Linear(), CSVC(cost=0.1)))
    passes = [marked(text, "intercept", project).is_right for text in ("-1", "0", "3/5", "0.7", "-1.1")]
    assert passes == [True, True, True, False, False]


@pytest.mark.parametrize(
    ("text", "quantity", "project", "reason"),
    [
        ("wide", "width", PROJECT, "not a number"),
        ("1", "height", PROJECT, "unknown"),
        ("1", "", PROJECT, "unknown"),
        ("1", "mu", PROJECT, "1 point number"),
        ("1", "mu 9", PROJECT, "point 9"),
        ("1", "mu 5", PROJECT, "held out"),
        ("1", "probe", Project(DATA, HARD), "probe"),
        ("1", "line_clearance", Project(DATA, HARD), "line of your own"),
        ("1", "weight_1", Project(DATA), "linear kernel"),
        (
            "1",
            "mu 1",
            Project(Dataset.of_targets([(0, 0), (0, 1), (1, 0), (1, 1)], [-1, -1, 1, 1]), HARD),
            "not unique",
        ),
    ],
)
def test_a_question_that_cannot_be_marked_says_why(text, quantity, project, reason):
    with pytest.raises(StudioError, match=reason):
        marked(text, quantity, project)


def test_test_errors_are_not_asked_for_while_a_threshold_gives_the_testing_page_another_count():
    project = PROJECT.with_view(probabilities=Probabilities(0.01))
    with pytest.raises(StudioError, match="Reset the threshold"):
        value_of("test_errors", project, fit_machine(DATA, HARD).solution)
