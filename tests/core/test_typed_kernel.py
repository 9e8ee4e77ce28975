"""A typed kernel gives the values of its formula, and works wherever a built-in kernel does."""

import json
import pickle
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
import ziamath
from pytest import approx  # noqa: PT013
from scipy.sparse import csr_array
from sklearn.svm import SVC, SVR, NuSVC, OneClassSVM

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import rederived, suited_to, with_typed_kernel
from svmstudio.core.errors import FormulaError, SettingError, StudioError
from svmstudio.core.exact.solving import solve_exactly
from svmstudio.core.expression.printing import TEX_AS_TYPED, as_typed_style, term_pieces, written
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit, fit_machine
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.kernels.grid import GridPairs
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.kernels.starting_points import STARTING_POINTS
from svmstudio.core.kernels.typed import typed_kernel
from svmstudio.core.machine.fitter import MachineFitter
from svmstudio.core.settings import Settings
from svmstudio.files.project.project_file import decode_project, encode_project
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from tests.core import formula_fuzz

norm = np.linalg.norm
FORMULAS = {
    "(1 + gamma*norm(x - z))^-d": lambda x, z: (1 + norm(x - z)) ** -3,
    "sum(min(x, z))": lambda x, z: np.minimum(x, z).sum(),
    "sum(max(x, z) + 1)": lambda x, z: (np.maximum(x, z) + 1).sum(),
    "max(abs(x - z)) + min(x + z)": lambda x, z: np.abs(x - z).max() + (x + z).min(),
    "x1*z1 + cos(x3 - z3)*pi": lambda x, z: x[0] * z[0] + np.cos(x[2] - z[2]) * np.pi,
    "dot(x/(1 + norm(x)), z/(1 + norm(z)))": lambda x, z: x @ z / (1 + norm(x)) / (1 + norm(z)),
    "exp(-norm(x - z)^2) + 2(r + x·z)^2 - x·z": lambda x, z: np.exp(-(norm(x - z) ** 2)) + 2 * (1 + x @ z) ** 2 - x @ z,
    "2": lambda x, z: 2,
}
X = np.random.default_rng(0).random((9, 4)) * (np.random.default_rng(1).random((9, 4)) < 0.7)
MOONS = SAMPLES["moons"].generate(40)
XOR = Dataset.of([[-1, -1], [-1, 1], [1, -1], [1, 1]], [0, 1, 1, 0])


def matrix_of(function, a, b):
    return np.array([[function(x, z) for z in b] for x in a])


@pytest.mark.parametrize("stored", [np.array, csr_array])
@pytest.mark.parametrize("formula", FORMULAS)
def test_its_matrix_its_grid_and_its_sizes_follow_the_formula(formula, stored):
    kernel = typed_kernel(formula)()
    k = matrix_of(FORMULAS[formula], X, X)
    assert kernel.matrix(stored(X[:5]), stored(X)) == approx(k[:5])
    sizes = kernel.prepare(stored(X), None).sizes
    assert np.all(np.abs(k) <= np.outer(sizes, sizes) + 1e-12)
    pairs = GridPairs(np.array([-1.0, 0.5, 2]), np.array([0.0, 3]), (2, 0), np.array([9, 0.7, 9, 0]), stored(X))
    points = np.array([[height, 0.7, place, 0] for height in pairs.up for place in pairs.across])
    a = np.arange(len(X)) - 2.5
    assert kernel.on_grid(pairs, a).ravel() == approx(matrix_of(FORMULAS[formula], points, X) @ a)


@pytest.mark.parametrize("kind", KERNELS.values())
def test_a_built_in_kernel_written_out_for_editing_is_the_same_kernel(kind):
    settings = suited_to(MOONS, kind)
    typed = with_typed_kernel(settings, written(kind.expression, as_typed_style()), MOONS)
    assert typed.kernel.values == settings.kernel.values
    assert typed.kernel.matrix(X, X) == approx(settings.kernel.matrix(X, X))


@pytest.mark.parametrize(
    ("formula", "equivalent"),
    [
        ("exp(-‖x − z‖²/(2*0.5^2))", RBF(2)),
        ("e^(-3 sum(abs(z - x)))", Laplacian(3)),
        ("(x·z/2 + 4)^d", Polynomial(0.5, 3, 4)),
        ("exp(norm(x - z)^2)", None),
        ("exp(1 - norm(x - z)^2)", None),
        ("(1 + dot(x, z))^2.5", None),
    ],
)
def test_a_built_in_kernel_is_recognised_in_any_spelling(formula, equivalent):
    assert typed_kernel(formula)().equivalent == equivalent


@pytest.mark.parametrize("formula", STARTING_POINTS.values())
def test_each_starting_point_is_typeset_and_solved(formula):
    settings = with_typed_kernel(suited_to(MOONS), formula, MOONS)
    assert all(ziamath.Latex(tex).getsize()[0] for tex in term_pieces(settings.kernel.expression, TEX_AS_TYPED))
    assert fit_machine(MOONS, settings).solved


@pytest.mark.parametrize(
    ("data", "formulation", "peer"),
    [
        (MOONS, CSVC(cost=3), SVC(C=3)),
        (replace(MOONS, x=csr_array(MOONS.x)), CSVC(), SVC()),
        (MOONS, NuClassification(0.4), NuSVC(nu=0.4)),
        (SAMPLES["three_clusters"].generate(30, 1.0), CSVC(), SVC(decision_function_shape="ovo")),
        (SAMPLES["wave"].generate(30), EpsilonSVR(epsilon=0.1), SVR()),
        (Dataset.unlabelled(MOONS.x), OneClass(nu=0.3), OneClassSVM(nu=0.3)),
    ],
)
def test_every_task_agrees_with_scikit_learn(data, formulation, peer):
    model = fit(data, Settings(typed_kernel("exp(-norm(x - z)) + x1 z1/4")(), formulation))
    k = matrix_of(lambda x, z: np.exp(-norm(x - z)) + x[0] * z[0] / 4, data.points(), data.points())
    peer.set_params(kernel="precomputed", tol=1e-9).fit(k, data.y)
    theirs = peer.predict(k) if data.task == "regress" else peer.decision_function(k)
    assert model.verdict is Verdict.OPTIMAL
    assert model.decision_function(data.x) == approx(-theirs if data.is_multiclass else theirs, abs=1e-4)


@pytest.mark.parametrize(
    ("formula", "scale", "mu"),
    [
        ("(1 + dot(x, z))^2", "standard", Fraction(1, 8)),
        ("(1 + x1 z1)(1 + x2 z2)", "none", Fraction(1, 4)),
        ("1/(1 + norm(x - z)^2)", "none", Fraction(45, 32)),
        ("1/(1 + norm(x - z, 1))", "range", Fraction(15, 8)),
        ("1/(1 + norm(x - z))", "none", None),
    ],
)
def test_a_rational_formula_is_solved_in_fractions(formula, scale, mu):
    settings = rederived(Settings(typed_kernel(formula)(), CSVC(hard_margin=True)), XOR, scale)
    exact = solve_exactly(XOR, settings, fit_machine(XOR, settings).solution)
    assert (exact and list(exact.mu)) == (mu and [mu] * 4)


def test_a_polynomial_that_lacks_a_degree_has_the_multipliers_of_least_norm():
    data = Dataset.of([[-1.0], [1], [2], [-2]], [0, 0, 1, 1])
    solution = fit_machine(data, Settings(typed_kernel("1 + dot(x, z)^2")(), CSVC(hard_margin=True))).solution
    assert solution.mu_unique is False
    assert solution.mu == approx([1 / 9] * 4)


def test_a_conditionally_definite_kernel_is_optimal_on_many_points():
    data = SAMPLES["moons"].generate(600)
    assert fit_machine(data, Settings(typed_kernel("sum(min(x, z))")())).verdict is Verdict.OPTIMAL


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("x1*z2 + x1", "symmetric"),
        ("x1 z2 + r x2 z1", "symmetric"),
        ("x900000 z1", "symmetric"),
        ("9^9^9^9 x·z", "too large"),
        ("x·z/(1 - 1)", "divides by zero"),
        ("(1 + x·z)^1e6", "too costly"),
        ("+".join(["sum(sin(exp(x*z)))"] * 12), "too costly"),
    ],
)
def test_what_cannot_be_a_kernel_is_refused(formula, reason):
    with pytest.raises(FormulaError, match=reason):
        typed_kernel(formula)


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("log(1 + dot(x, z))", "no value for points 2 and 3.*negative number"),
        ("1/norm(x - z)", "no value for point 1 with itself.*divides by zero"),
        ("x3 z3", "uses x3"),
        ("x·z + max(0, 1e-4 - abs(x1 + 0.505))", "symmetric.*points 1 and 2"),
    ],
)
def test_points_for_which_it_is_no_kernel_are_named(formula, reason):
    with pytest.raises(SettingError, match=reason):
        fit(XOR.moving(np.array([0]), np.array([-0.505, -0.4])), _settings(formula))


def _settings(formula):
    return Settings(typed_kernel(formula)())


def test_a_drag_through_a_place_with_no_value_recovers():
    settings = _settings("sum(sqrt(x*z))")
    data = replace(MOONS, x=np.abs(MOONS.x))
    fitter = MachineFitter()
    before = fitter.fit(data, settings, commit=False).solution.f
    with pytest.raises(SettingError, match="no value"):
        fitter.fit(data.moving(np.array([3]), np.array([-1.0, 1])), settings, commit=False)
    assert fitter.fit(data, settings, commit=False).solution.f == approx(before, abs=1e-6)
    with pytest.raises(SettingError, match="row 2"):
        fit(data, settings).predict([[1, 1], [-1, 1]])


def test_it_crosses_processes_and_is_saved():
    kernel = typed_kernel("(γ x·z + r)² + ‖x − z‖")(gamma=0.25, coef0=-2)
    assert pickle.loads(pickle.dumps(kernel)) == kernel != typed_kernel("(γ x·z + r)²")(gamma=0.25, coef0=-2)
    project = Project(MOONS, Settings(kernel))
    assert decode_project(encode_project(project)) == project


@pytest.mark.parametrize("formula", ["len(dir())", "(" * 500 + "1", "1+" * 10**5, "x1", "9^9^9^9", "\ud800", 7, None])
def test_a_project_with_a_bad_formula_is_refused(formula):
    tree = json.loads(encode_project(Project(XOR, _settings("dot(x, z)"))))
    tree["project"]["settings"]["kernel"]["parameters"]["formula"] = formula
    with pytest.raises(StudioError):
        decode_project(json.dumps(tree).encode())


def test_random_formulas_are_refused_or_keep_every_promise():
    outcomes = set(map(formula_fuzz.check, range(400)))
    assert outcomes == {"refused", "no value", "proved", "disproved", "no_counter_example"}
