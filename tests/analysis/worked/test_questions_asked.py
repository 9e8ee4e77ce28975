"""The search for support vectors, the digits, and the questions beyond the usual eight."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from svmstudio.analysis.worked.document import Worksheet
from svmstudio.analysis.worked.illustration import exercise_project
from svmstudio.analysis.worked.new_point import new_point_of
from svmstudio.analysis.worked.sheets import answer_sheet, check_size, final_answers, question_sheet
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import StudioError
from svmstudio.core.fitting import fit_machine
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.kernels.typed import typed_kernel
from svmstudio.core.settings import Settings
from svmstudio.core.smo.solver import why_not_smo
from svmstudio.files.writers.sheets.latex import to_latex
from svmstudio.files.writers.sheets.markdown import to_markdown
from svmstudio.project.project import Project
from svmstudio.project.sheet_questions import QUESTION_NAMES, SheetQuestions
from tests.core.exact.problems import HARD, PAIR, SOFT, STRAY, XOR, linear, points, random_problem
from tests.degenerate import DEGENERATE, settings_for

CORNER = [[0, 0, -1], [0, 2, 1], [3, 0, 1], [9, 9, 1]]
SQUARE = [[3, 0, 1], [3, 2, 1], [1, 0, -1], [1, 2, -1]]
QUADRATIC = replace(HARD, kernel=Polynomial(1, 2, 1))


def asking(rows, settings, names, probe=None, **details):
    questions = SheetQuestions(tuple(names.split()), **details)
    return Project(points(rows), settings).with_view(questions=questions, probe=probe)


def text_of(make, project):
    made = make(project, fit_machine(project.data, project.settings))
    return to_markdown(made if isinstance(made, Worksheet) else Worksheet("", "", (made,)))


@pytest.mark.parametrize(
    ("project", "phrases"),
    [
        (
            asking(CORNER, HARD, "support"),
            [
                "Trial 1: points 1 and 2.",
                "point 3 has $yf = -1$",
                "Reject this set, and add point 3",
                "Accept this set",
            ],
        ),
        (asking(STRAY, linear(cost=2), "support"), ["contradict each other", "put point 4 at the bound"]),
        (
            asking(SQUARE, HARD, "multipliers"),
            ["$0 = 0$", "only 4 of its 5 equations", r"$0 \le \mu_{1} \le \frac{1}{2}$", r"$\mu_{1} = \frac{1}{4}$"],
        ),
        (asking(PAIR, linear(cost=0.25), "support"), [r"so $\beta_{0} \ge -\frac{3}{2}$", "Both can hold"]),
        (asking(XOR, QUADRATIC, "classify", (2, 3)), ["$K = (5 + 1)^{2} = 36$", "predicted class is −1"]),
        (asking(PAIR, HARD, "classify", (2, 7)), ["on the boundary", "class is +1"]),
        (asking(PAIR, linear(cost=0.25), "classify", (2.5, 0)), ["gives the other class"]),
        (asking(XOR, QUADRATIC, "kernel-values"), ["$K_{ij} = ((-2) + 1)^{2} = 1$", "its root, 4."]),
        (asking(PAIR, Settings(RBF(0.5)), "kernel-values"), [r"\text{exp}(-0.5\times4) = 0.1353"]),
        (asking(PAIR, Settings(typed_kernel("x1*z1 + 2")()), "kernel-values"), [r"3\times1 + 2 = 5"]),
        (asking(XOR, QUADRATIC, "validity"), ["whole power of a kernel", "So the kernel is valid."]),
        (asking(XOR, Settings(Polynomial(1, 1, -3)), "validity"), ["= -1 < 0$", "not valid"]),
        (asking(PAIR, linear(cost=0.25), "smo"), ["= 9 + 1 - 2\\cdot3 = 4$", "clipped to $H$", r"$\mu$ is optimal"]),
        (asking(XOR, QUADRATIC, "smo", smo_pairs=((1, 2),)), [r"(\frac{1}{8}, \frac{1}{8}, 0, 0)", "not yet optimal"]),
        (asking([[1, 1], [1, -1]], HARD, "smo"), ["grows without limit"]),
        (
            asking(SQUARE, HARD, "smo", smo_pairs=((1, 2),)),
            ["neither multiplier can change", r"- y_{i}$, without $\beta_{0}$"],
        ),
        (asking(PAIR, linear(cost=0.25), "classify", (1.5, 0)), ["class is −1", "gives the other class"]),
        (asking(XOR, replace(HARD, feature_map="x1*x2"), "classify"), [r"y_{i}h(x_{i}) = "]),
        (asking(PAIR, Settings(RBF(0.5)), "classify"), ["to 4 significant digits"]),
    ],
)
def test_the_working_is_shown(project, phrases):
    text = text_of(answer_sheet, project)
    assert [phrase for phrase in phrases if phrase not in text] == []


def test_the_intercept_comes_from_the_right_edge_of_the_tube():
    rising = Dataset.of(np.array([[0.0], [2]]), np.array([0.0, 3]), task="regress")
    text = text_of(answer_sheet, Project(rising, Settings(Linear(), EpsilonSVR(cost=10, epsilon=0.5))))
    assert r"Point 1 is a free support vector, so $f = y + \varepsilon = \frac{1}{2}$" in text


def test_a_singular_system_may_have_no_bounds():
    on_a_line = Dataset.of(np.array([[-1.0], [0], [1]]), np.array([-1.0, 0, 1]), task="regress")
    exact_fit = Settings(Linear(), EpsilonSVR(epsilon=0, hard_margin=True))
    assert "only 3 of its 4 equations" in text_of(answer_sheet, Project(on_a_line, exact_fit))


def test_a_key_calls_steps_optimal_only_with_a_valid_kernel():
    assert text_of(final_answers, asking(PAIR, SOFT, "smo")).rstrip().endswith(", optimal.")
    sigmoid = Settings(KERNELS["sigmoid"]().with_gamma(0.5))
    assert "optimal if the kernel is valid" in text_of(final_answers, asking(PAIR, sigmoid, "smo"))


def test_decimal_data_gets_four_digits_and_short_fractions_stay():
    text = text_of(answer_sheet, Project(points([[0.2134, 0.5521, 1], [0.6017, 0.3348, -1]]), HARD))
    assert r"$\mu_{1} = 10.1$" in text
    assert not re.search(r"[1-9]\d{4}", text.replace(".", ""))
    assert r"\frac{200}{13}" in text_of(answer_sheet, Project(points([[0, 0, 1], [0.2, 0.3, -1]]), HARD))


def test_points_far_from_the_origin_keep_the_digits_that_their_differences_need():
    assert "| 10050.062 |" in text_of(answer_sheet, Project(points([[100.25, 1], [101.1, -1]]), HARD))


def test_what_is_needed_but_not_asked_is_given_or_else_worked():
    given = text_of(question_sheet, asking(PAIR, HARD, "classify"))
    assert r"multipliers are $\mu = (\frac{1}{2}, \frac{1}{2})$, and $\beta_{0} = -2$" in given
    assert r"\beta_{0} = -2" not in text_of(question_sheet, asking(PAIR, HARD, "function"))
    assert "multipliers are" not in text_of(question_sheet, asking(PAIR, HARD, "support classify"))
    assert "Trial 1" in text_of(answer_sheet, asking(PAIR, HARD, "multipliers"))


@pytest.mark.parametrize("kind", ["hard", "soft"])
def test_the_new_point_is_never_on_the_boundary(kind):
    for seed in range(25):
        project = exercise_project(kind, seed)
        solution = fit_machine(project.data, project.settings).solution
        assert abs(solution.function(np.array([new_point_of(project)]))[0]) > 0.02


def test_the_new_point_lies_among_the_points_and_on_no_axis():
    assert tuple(map(abs, new_point_of(Project(points(XOR), QUADRATIC)))) in {(0.5, 0.5), (0.5, 1), (1, 0.5)}


def test_a_key_has_a_result_for_each_question():
    assert text_of(final_answers, asking(PAIR, HARD, "support width classify", (0, 0))).splitlines()[-3:] == [
        "1. The support vectors: points 1 and 2.",
        r"2. The margin’s width: $2/\Vert\beta\Vert = 2$.",
        "3. The new point: $f(x) = -2$, so class −1.",
    ]
    assert "no hard margin" in text_of(final_answers, asking(XOR, HARD, "matrix support width"))


@pytest.mark.parametrize(
    ("project", "cause"),
    [
        (asking(PAIR, SOFT, "smo", smo_pairs=((1, 9),)), "point 9"),
        (asking(PAIR, linear(slack_exponent=3), "smo"), "exponent"),
        (asking(XOR, HARD, "classify"), "no hard margin"),
    ],
)
def test_a_question_that_cannot_be_asked_says_why(project, cause):
    with pytest.raises(StudioError, match=cause):
        text_of(question_sheet, project)


@pytest.mark.parametrize("name", KERNELS)
def test_every_question_is_answered_for_every_kernel(name):
    project = asking(STRAY, Settings(KERNELS[name]().with_gamma(0.5), CSVC(cost=2)), " ".join(QUESTION_NAMES))
    sheet = answer_sheet(project, fit_machine(project.data, project.settings))
    assert to_latex(sheet).isascii()
    assert to_latex(sheet).count("subsection") == len(QUESTION_NAMES) + 1


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_data_is_answered_or_refused(name):
    data = DEGENERATE[name]
    for settings in () if data.is_multiclass else settings_for(data).values():
        asked = tuple(each for each in QUESTION_NAMES if each != "smo" or not why_not_smo(data, settings))
        with suppress(StudioError):
            check_size(Project(data, settings))
            text = text_of(answer_sheet, Project(data, settings).with_view(questions=SheetQuestions(asked)))
            assert not re.search(r"\b(nan|inf)\b", text)


@pytest.mark.parametrize("seed", range(30))
def test_the_new_points_f_is_the_models(seed):
    data, settings = random_problem(np.random.default_rng(seed))
    project = Project(data, settings).with_view(questions=SheetQuestions(("multipliers", "classify")))
    machine = fit_machine(data, settings)
    result = to_markdown(Worksheet("", "", (final_answers(project, machine),))).splitlines()[-1]
    if machine.solved:
        (f,) = machine.solution.function(np.array([new_point_of(project)]))
        printed = re.search(r"(?:=|approx) (-?[\d.]+)(?:\\times10\^\{(-?\d+)\})?\$", result)
        assert float(f"{printed[1]}e{printed[2] or 0}") == pytest.approx(f, rel=1e-3, abs=1e-6)
    else:
        assert "no solution" in result
