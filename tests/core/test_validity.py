import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from svmstudio.analysis.validity_wording import map_sentence, map_text, validity_details, validity_sentence
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit
from svmstudio.core.kernels.construction_rules import proof_of
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.kernels.typed import typed_kernel
from svmstudio.core.settings import Settings
from svmstudio.core.validity import mercer
from svmstudio.core.validity.kernel_map import polynomial_feature_map
from svmstudio.core.validity.mercer import Definiteness, Standing, definiteness, kernel_validity
from tests.degenerate import DEGENERATE, settings_for

XOR = Dataset.of([[-1, -1], [-1, 1], [1, -1], [1, 1]], [0, 1, 1, 0])
CLOUD = Dataset.of(np.random.default_rng(0).normal(size=(60, 2)), np.arange(60) % 2)
POSITIVE = Dataset.of(np.abs(CLOUD.x), CLOUD.y)


def verdict(formula, data=CLOUD, **values):
    return kernel_validity(data, Settings(typed_kernel(formula)(**values)))


@pytest.mark.parametrize(
    "formula",
    [
        "3 + 2 dot(x, z) + dot(x, z)^4/5",
        "(x·z - 1)^2 + 2x·z",
        "exp(dot(x, z))",
        "2^(x·z)",
        "cosh(x.z) + sinh(x.z)/2",
        "exp(-gamma*norm(x - z))",
        "exp(-norm(x - z)^1.5)*(1 + x·z)^2",
        "exp(2x·z - x·x - z·z)",
        "(1 + norm(x - z)^2/d)^-d",
        "1/sqrt(1 + norm(x - z)^2)",
        "1/(1 + log(1 + norm(x - z, 1)))",
        "dot(x, z)/(norm(x)*norm(z))",
        "x·z/sqrt(x·x * (z·z))",
        "sin(x1) sin(z1) + cos(x2 - z2)",
        "exp(-2 sin(pi*abs(x1 - z1)/3)^2)",
        "dot(tanh(x), tanh(z))",
        "sum(min(abs(x), abs(z)))",
        "2x1z1 + x1z2 + x2z1 + x2z2",
    ],
)
def test_valid_kernels_are_proved(formula):
    found = verdict(formula)
    assert (found.standing, found.needs_non_negative) == (Standing.PROVED, False)
    k = found.settings.kernel.matrix(CLOUD.x, CLOUD.x)
    assert found.eigenvalues == approx(np.linalg.eigvalsh(k)[::-1], abs=1e-9 * k.max())
    assert len(validity_details(found)) == len(found.proof)


@pytest.mark.parametrize(
    "formula",
    [
        "-1",
        "norm(x - z)^2",
        "-norm(x - z)",
        "dot(x, z) - 1",
        "(x·z - 1)^2",
        "abs(x·z)",
        "x1z2 + x2z1",
        "exp(norm(x - z)^2/9)",
        "exp(-norm(x - z)^3)",
        "exp(-norm(x - z)^4)",
        "cos(norm(x - z))",
        "tanh(x·z + 1)",
        "sqrt(1 + abs(x·z))",
        "max(0, 1 - norm(x - z)^2)",
        "sum(min(x, z))",
        "sum(max(x, z))",
    ],
)
def test_invalid_kernels_are_disproved_by_a_few_points_and_whole_numbers(formula):
    found = verdict(formula)
    example = found.counter_example
    points = CLOUD.x[CLOUD.rows_of(example.ids.tolist())]
    assert found.standing is Standing.DISPROVED
    assert example.c @ found.settings.kernel.matrix(points, points) @ example.c == approx(example.value)
    assert example.value < -1e-3
    assert len(example.c) <= 8
    assert example.c.tolist() == np.rint(example.c).tolist()


def test_the_counter_example_is_written_out():
    found = verdict("norm(x - z)^2", XOR)
    assert found.eigenvalues == approx([16, 0, -8, -8])
    assert validity_sentence(found) == "Points 1 and 4, with c = (1, −1), give cᵀKc = −16, which is negative."
    assert validity_details(found)[0] == "cᵀKc = Σ cᵢcⱼKᵢⱼ = 1·0 + 1·0 − 2·8 = −16"
    assert "not concave" in validity_details(found)[-1]
    assert "still be optimal" in validity_details(verdict("x·z - 1", XOR))[-1]


def test_a_proof_depends_on_the_parameters_and_may_need_features_that_are_not_negative():
    assert [verdict("(r + x·z)^2", coef0=r).standing for r in (0, -0.1)] == [Standing.PROVED, Standing.DISPROVED]
    for formula in ("sum(min(x, z))", "sum(2x z/(x + z))"):
        found = verdict(formula, POSITIVE)
        assert (found.standing, found.needs_non_negative) == (Standing.PROVED, True)


def test_points_alone_prove_nothing():
    far_apart = Dataset.of([[0, 0], [5, 5]], [0, 1])
    assert verdict("max(0, 1 - norm(x - z)^2)", far_apart).standing is Standing.NO_COUNTER_EXAMPLE
    found = verdict("(x·z - 1)^2", far_apart)
    assert found.standing is Standing.NO_COUNTER_EXAMPLE
    assert "other points do disprove it" in map_sentence(found)


@pytest.mark.parametrize("kind", KERNELS.values())
def test_the_rules_prove_just_the_built_in_kernels_that_are_definite(kind):
    assert bool(proof_of(kind.expression, kind().values)) == bool(kind().is_definite)


@pytest.mark.parametrize(
    ("formula", "count", "text"),
    [
        ("(1 + dot(x, z))^2", 2, "1, √2·x₁, √2·x₂, x₁², x₂², √2·x₁x₂"),
        ("(x·z/2 + 2)^3", 1, "2√2, √6·x₁, (1/2)√6·x₁², (1/4)√2·x₁³"),
        ("2x1z1 - x1z2 - x2z1 + x2z2", 50, "√2·(x₁ − (1/2)x₂), (1/2)√2·x₂"),
        ("norm(x)^2 norm(z)^2", 2, "x₁² + x₂²"),
    ],
)
def test_a_polynomial_has_its_feature_map_written_out(formula, count, text):
    kernel = typed_kernel(formula)()
    found = polynomial_feature_map(kernel, count)
    x = np.random.default_rng(0).normal(size=(5, count))
    assert map_text(found) == text
    assert found.applied_to(x) @ found.applied_to(x).T == approx(kernel.matrix(x, x))


def test_of_many_points_a_sample_can_only_refute(monkeypatch):
    assert definiteness(XOR, Settings(typed_kernel("norm(x - z)^2")())) == Definiteness(False, approx(-8))
    assert definiteness(XOR, Settings(typed_kernel("x·z")())) == Definiteness(True, 0)
    monkeypatch.setattr(mercer, "MOST_POINTS", 20)
    kernels = (RBF(), Sigmoid(), typed_kernel("max(0, 1 - 999 norm(x - z)^2)")())
    found = [definiteness(CLOUD, Settings(kernel)) for kernel in kernels]
    assert found == [Definiteness(answer, None) for answer in (True, False, None)]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", DEGENERATE)
def test_awkward_data_has_a_verdict_or_a_reason(name):
    data = DEGENERATE[name]
    for settings in settings_for(data).values():
        try:
            found = kernel_validity(data, settings)
        except SettingError:
            assert definiteness(data, settings).least_eigenvalue is None
        else:
            assert "nan" not in " ".join([validity_sentence(found), *validity_details(found), map_sentence(found)])
            assert len(found.eigenvalues) == data.training_count


@pytest.mark.parametrize(
    "formula",
    ["exp(dot(x, z)) - 1", "-log(1 - x·z)", "sum(exp(x*z) - 1)", "cos(x1 - z1) - cos(x1) cos(z1)", "1/(1 - x·z) - 1"],
)
@pytest.mark.parametrize("size", [1e-2, 1e-3, 1e-4])
def test_rounding_does_not_disprove_a_valid_formula_that_loses_digits(formula, size):
    data = Dataset.of(CLOUD.x * size, CLOUD.y)
    settings = Settings(typed_kernel(formula)())
    assert kernel_validity(data, settings).standing is not Standing.DISPROVED
    assert definiteness(data, settings).is_definite
    assert fit(data, settings).verdict is Verdict.OPTIMAL
    assert verdict(f"-({formula})", data).standing is Standing.DISPROVED


@pytest.mark.parametrize("formula", ["sqrt(dot(x, z))^2", "exp(sqrt(x1*z1)^2)", "1 + ((x·z)^0.5)^4"])
def test_a_power_of_a_root_is_not_proved_where_the_root_has_no_value(formula):
    with pytest.raises(SettingError, match="a root of a negative number"):
        verdict(formula)


def test_a_proof_for_features_that_are_not_negative_makes_a_large_fit_optimal():
    x = np.random.default_rng(0).random((520, 2))
    model = fit(Dataset.of(x, x[:, 0] > 0.5), Settings(typed_kernel("sum(min(x, z))")()), diagnose=False)
    assert model.verdict is Verdict.OPTIMAL
