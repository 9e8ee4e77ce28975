import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy.sparse import csr_array

from svmstudio.analysis.worked.document import Equations, MathText, table
from svmstudio.analysis.worked.illustration import with_sheet_view
from svmstudio.analysis.worked.sheets import MOST_POINTS, answer_sheet, question_sheet
from svmstudio.analysis.worked.statement import write_input
from svmstudio.analysis.worked.support_search import final_equations
from svmstudio.analysis.worked.working import WorkedSolution
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.exact.solving import solve_exactly
from svmstudio.core.fitting import fit_machine
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.nu_svr import NuRegression
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.logistic import Logistic
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.settings import Settings
from svmstudio.files.writers.sheets.latex import to_latex
from svmstudio.files.writers.sheets.markdown import to_markdown
from svmstudio.project.project import Project
from svmstudio.project.view import Candidate, PinnedModel, View
from tests.core.exact.problems import HARD, PAIR, SOFT, STRAY, XOR, linear, points, random_problem
from tests.extensions import RationalQuadratic


def worked(project):
    return answer_sheet(project, fit_machine(project.data, project.settings))


def formulas(sheet):
    return [formula.source for block in sheet.blocks if isinstance(block, Equations) for _, formula in block.rows]


def test_every_step_of_two_points():
    assert formulas(worked(Project(points([[1, 1, -1], [4, 5, 1]]), HARD))) == [
        "μ_{1} + μ_{2} − ½(2μ_{1}^{2} − 18μ_{1}μ_{2} + 41μ_{2}^{2})",
        "−μ_{1} + μ_{2} = 0",
        "μ_{i} ≥ 0",
        "2μ_{1} − 9μ_{2} − β₀ = 1",
        "−9μ_{1} + 41μ_{2} + β₀ = 1",
        "−μ_{1} + μ_{2} = 0",
        "(4, 5)",
        "(1, 1)",
        "μ_{2} = μ_{1}",
        "β₀ = −7μ_{1} − 1",
        "25μ_{1} = 2",
        r"μ_{1} = \frac{2}{25} = 0.08",
        r"μ_{2} = \frac{2}{25} = 0.08",
        r"β = ∑μ_{i}y_{i}x_{i} = −\frac{2}{25}(1, 1) + \frac{2}{25}(4, 5) = (\frac{6}{25}, \frac{8}{25})",
        r"β₀ = f(x_{j}) − ∑μ_{i}y_{i}K_{ij} = −1 − ((−\frac{2}{25})·2 + \frac{2}{25}·9) = −1 − \frac{14}{25} = "
        r"−\frac{39}{25}",
        r"f(x) = \frac{6}{25}x_{1} + \frac{8}{25}x_{2} − \frac{39}{25}",
        r"‖β‖^{2} = (\frac{6}{25})^{2} + (\frac{8}{25})^{2} = \frac{4}{25}",
        "2/‖β‖ = 5",
        r"M = 1/‖β‖ = \frac{5}{2} = 2.5",
    ]


@pytest.mark.parametrize(
    ("rows", "settings", "words"),
    [
        (XOR, replace(HARD, kernel=Polynomial(1, 2, 1)), "$f(x) = -x_{1}x_{2}$"),
        (XOR, replace(HARD, feature_map="quadratic"), "$f(x) = -x_{1}x_{2}$"),
        (XOR, HARD, r"\frac{1}{2}(-1, 1) + \frac{1}{2}(1, -1) = (0, 0)"),
        ([[1, 1], [1, -1], [2, 1]], Settings(RBF(), CSVC(hard_margin=True)), "No hard margin exists"),
        ([[0, 0, -1], [2, 2, 1]], HARD, r"= 2\sqrt{2} \approx 2.828"),
        (PAIR, linear(cost=0.25), r"-\frac{3}{2} \le \beta_{0} \le -\frac{1}{2}"),
        (PAIR, linear(trade_off="budget", budget=0.5), r"C = \frac{3}{8}"),
        (PAIR, linear(trade_off="budget", budget=5), "no boundary"),
        (PAIR, linear(slack_exponent=1.5), "rounded"),
        ([[-1, 0, 1], [1, 0, 1], [0, 0, -1]], SOFT, "no boundary"),
        ([[3, 0, 1], [3, 2, 1], [1, 0, -1], [1, 2, -1]], HARD, "least norm"),
        ([[0, 0, 1], [2, 0, -1]], Settings(RBF(0.5), CSVC(cost=10)), r"\mu_{1} = 1.157$"),
        ([[1, 0, -1], [2, 0, 1]], Settings(Sigmoid()), "does not prove"),
        ([[0.1234567890123456, 0.7, 1], [np.pi, 1.1, -1]], HARD, "too long to read"),
    ],
)
def test_awkward_cases_are_explained(rows, settings, words):
    assert words in to_markdown(worked(Project(points(rows), settings)))


@pytest.mark.parametrize(
    ("kernel", "formula"),
    [
        (Linear(), "⟨x, x′⟩"),
        (Polynomial(1 / 3, 2, -1), r"(\frac{1}{3}⟨x, x′⟩ − 1)^{2}"),
        (RBF(1), r"\text{exp}(−‖x − x′‖^{2})"),
        (Laplacian(0.5), r"\text{exp}(−0.5‖x − x′‖_{1})"),
        (Sigmoid(2, 0), r"\text{tanh}(2⟨x, x′⟩)"),
        (RationalQuadratic(0.5, 2), "1/(1 + 0.5‖x − x′‖^{2})^{2}"),
        (Logistic(1, 1), r"1/(1 + \text{exp}(−(⟨x, x′⟩ + 1)))"),
    ],
)
def test_the_kernel_is_stated_with_its_numbers(kernel, formula):
    _, statement, *_ = question_sheet(Project(points(STRAY), Settings(kernel))).blocks
    assert MathText(f"K(x, x′) = {formula}") in statement.text


@pytest.mark.parametrize("name", KERNELS)
@pytest.mark.parametrize("task", ["classify", "regress"])
def test_every_kernel_has_both_sheets(name, task):
    kernel = KERNELS[name]().with_gamma(0.5)
    project = Project(points(STRAY, task=task), Settings(kernel, CSVC() if task == "classify" else EpsilonSVR()))
    assert f"with the {kernel.adjective} kernel" in to_markdown(question_sheet(project))
    sheet = worked(project)
    assert ("Every condition holds exactly" in to_markdown(sheet)) == kernel.is_rational
    assert "Every condition holds" in to_latex(sheet)
    assert to_latex(sheet).isascii()


@pytest.mark.parametrize("formulation", [NuClassification(0.6), NuRegression(cost=2, nu=0.5)])
def test_a_formulation_without_a_cost_form_of_its_own_is_worked_as_its_equivalent(formulation):
    rows = [[0, 0, -1], [1, 1, -1], [3, 0, 1], [5, 2, 1]]
    project = Project(points(rows, task=formulation.task), Settings(Linear(), formulation))
    solution = fit_machine(project.data, project.settings).solution
    text = to_markdown(worked(project))
    _, _, statement, *_ = worked(project).blocks
    assert MathText(f"C = {write_input(solution.cost)}") in statement.text
    assert "cannot be solved in fractions" in text
    assert "Every condition holds to within rounding" in text
    with pytest.raises(SettingError, match=formulation.title):
        question_sheet(project)


def test_sparse_points_give_the_same_sheet():
    data = points(STRAY)
    assert worked(Project(replace(data, x=csr_array(data.x)), SOFT)) == worked(Project(data, SOFT))


def evaluated(source, values):
    """Return the value of a written sum of products."""
    text = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"(\1/\2)", source.replace("−", "-").replace("½", "(1/2)"))
    text = re.sub(r"\^\{(\d+)\}", r"**\1", text).replace("β₀", f"({values['β₀']})")
    text = re.sub(r"[μax]_\{\d+\}", lambda name: f"({values[name[0]]})", text)
    return eval(re.sub(r"(?<=[\d)])\(", "*(", text))


@pytest.mark.parametrize("seed", range(60))
def test_the_printed_equations_are_true(seed):
    data, settings = random_problem(np.random.default_rng(seed))
    machine = fit_machine(data, settings)
    sheet = answer_sheet(Project(data, settings), machine)
    if not machine.solved:
        assert "There is no solution" in to_markdown(sheet)
        return
    found = solve_exactly(data, settings, machine.solution).multipliers
    values = {
        f"{letter}_{{{number}}}": mu for number, mu in zip(data.ids, found.per_point, strict=True) for letter in "μa"
    }
    values |= {"β₀": found.intercept, "x_{1}": Fraction(data.x[0, 0]), "x_{2}": Fraction(data.x[0, 1])}
    rows = [
        (label, formula.source)
        for block in sheet.blocks
        if isinstance(block, Equations)
        for label, formula in block.rows
    ]
    exact = "rounded, because" not in to_markdown(sheet)
    # The equations of rejected trials do not hold at the optimum.
    ends = [index for index, (label, _) in enumerate(rows) if label == ("Constraint",)]
    if ends:
        starts = [index for index, (label, _) in enumerate(rows) if label[:1] == ("subject to",)]
        rejected = range(starts[0] + 1, (ends[-2] if len(ends) > 1 else starts[0]) + 1)
        if not final_equations(WorkedSolution.of(Project(data, settings), machine.solution)).free:
            rejected = range(starts[0] + 1, ends[-1] + 1)
        rows = [row for index, row in enumerate(rows) if index not in rejected]
    for label, source in rows if exact else ():
        labels = ("Point", "Constraint", "At the bound", "subject", "From")
        if label and " = " in source and label[0].startswith(labels):
            left, right = (evaluated(side, values) for side in source.split(" = "))
            assert left == pytest.approx(right, abs=1e-7), source
        elif label == ("Maximise",) and "∑" not in source and "|" not in source:
            assert evaluated(source, values) == pytest.approx(machine.solution.dual_objective, abs=1e-6)
        elif source.startswith("f(x) = ") and settings.scaling.kind == "none" and "K" not in source:
            assert evaluated(source[7:], values) == pytest.approx(machine.solution.f[0], abs=1e-6)


def test_the_other_notation_respells_our_symbols_and_no_column_name():
    data = points(STRAY, feature_names=("μ", "β"))
    text = to_markdown(worked(Project(data, SOFT, View(notation="data_mining"))))
    assert r"\alpha_{1}" in text
    assert r"\mu" not in text
    assert r"\beta" not in text
    assert "| μ ($x_{1}$) | β ($x_{2}$) |" in text


def test_the_questions_and_their_figure_give_nothing_away():
    data = points(PAIR)
    settings = linear(trade_off="budget", budget=0.5)
    view = View(candidates=(Candidate((1, 0), -2),), pinned=PinnedModel(data, settings), projection="margin")
    project = Project(data, settings, view)
    assert r"\frac{3}" not in to_markdown(question_sheet(project))
    pictured = with_sheet_view(project, answers=False).view
    assert (pictured.hide_answer, pictured.pinned, pictured.candidates, pictured.projection) == (
        True,
        None,
        (),
        "features",
    )


@pytest.mark.parametrize(("rows", "cause"), [(PAIR * MOST_POINTS, "up to 25 points"), (PAIR[:1], "each class")])
def test_a_problem_that_suits_no_sheet_is_refused(rows, cause):
    with pytest.raises(DataError, match=cause):
        question_sheet(Project(points(rows), SOFT))


def test_a_wide_table_is_cut_without_losing_a_column():
    wide = table(["K", *map(str, range(20))], [["row", *["$1234$"] * 20]])
    parts = wide.parts(45)
    assert [cell for part in parts for cell in part.header[1:]] == list(wide.header[1:])
    assert all(part.rows[0][0] == ("row",) and sum(part.widths) <= 45 for part in parts)
