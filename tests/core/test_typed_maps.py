"""Feature maps that are typed as formulas."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy.sparse import csr_array

from svmstudio.analysis.induced_kernel import induced_kernel_text
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import suited_to
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.exact.solving import solve_exactly
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.scaling import Scaling
from svmstudio.core.settings import Settings
from svmstudio.files.project.project_file import decode_project, encode_project
from svmstudio.project import editing
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.project.tasks import choose_task

LINE = Dataset.of_targets([[-3], [-1], [1], [2]], [1, -1, -1, 1])
MOONS = SAMPLES["moons"].generate(40)


def hard(text, scaling=None):
    return Settings(Linear(), CSVC(hard_margin=True), scaling or Scaling(), text)


def exact(data, settings):
    solution = fit(data, settings).worst.solution
    return solution, solve_exactly(data, settings, solution)


def test_a_line_is_separated_on_a_parabola():
    _, found = exact(LINE, hard("x1, x1^2"))
    assert (found.weights, found.intercept) == ((Fraction(1, 5), Fraction(3, 5)), Fraction(-9, 5))


@pytest.mark.parametrize("kind", ["none", "standard", "range"])
@pytest.mark.parametrize(
    "text", ["x, x^2", "sqrt(2) x, x^2, 1", "abs(x), x/3", "max(x, 0), min(x, 0)", "x^3, (x^2 + 1)^-1", "x^2 - 0.1"]
)
def test_fractions_agree_with_floats(text, kind):
    solution, found = exact(LINE, hard(text, Scaling.derived(kind, LINE.x)))
    assert float(found.intercept) == pytest.approx(solution.intercept)
    assert float(found.width) == pytest.approx(solution.width)


@pytest.mark.parametrize("text", ["cos(x)", "x, x^2 + sqrt(2)", "pi x^2", "x^2, sqrt(x + 4)", "x^2, (x/9)^99999"])
def test_a_map_that_is_not_rational_gives_no_fractions(text):
    solution, found = exact(LINE, hard(text))
    assert solution.errors == 0
    assert found is None


def test_a_preset_typed_out_is_the_same_model():
    preset = Settings(Linear(), feature_map="quadratic")
    typed = replace(preset, feature_map="1, √2 x1, √2 x2, x1^2, x2^2, √2 x1 x2")
    np.testing.assert_allclose(fit(MOONS, typed).worst.solution.f, fit(MOONS, preset).worst.solution.f, atol=1e-7)


def test_only_the_named_features_of_wide_sparse_data_are_used():
    x = csr_array((LINE.x[:, 0], (np.arange(4), np.full(4, 4999))), shape=(4, 6000))
    model = fit(Dataset.of(x, LINE.y), hard("x5000, x5000^2"))
    np.testing.assert_allclose(model.worst.solution.weights, (0.2, 0.6))


@pytest.mark.parametrize("text", ["x1^3", "x1, 2x1 + 1", "exp(x1)"])
def test_a_map_that_does_not_separate_is_proved_not_to(text):
    assert fit(LINE, hard(text)).verdict is Verdict.NOT_SEPARABLE


def test_a_point_with_no_value_is_named_and_never_given_a_class():
    with pytest.raises(SettingError, match=r"no value at point 2: 1 / \(x₁ \+ 1\)"):
        editing.choose_map(Project(LINE), "x1, 1/(x1 + 1)")
    model = fit(LINE, hard("x1, sqrt(x1 + 3)"))
    with pytest.raises(SettingError, match="is not a finite number where x₁ = −4"):
        model.predict([[0], [-4]])
    with pytest.raises(DataError, match="features"):
        model.predict([[0, 0]])


@pytest.mark.parametrize(("text", "reason"), [("x2", "no x2"), ("1, 2", "holds a feature"), ("open(x1)", "not known")])
def test_slips_are_refused(text, reason):
    with pytest.raises(SettingError, match=reason):
        Project(LINE, hard(text))


def test_a_typed_map_is_in_the_datas_own_units_unless_a_scaling_was_chosen():
    far = replace(LINE, x=LINE.x + 100)
    assert suited_to(far, Linear).with_map("squares").scaling.kind == "standard"
    assert suited_to(far, Linear).with_map("(x1 - 100)^2").scaling.kind == "none"
    assert suited_to(far, Linear, "range").with_map("x1^2").scaling.kind == "range"


def test_it_is_saved_and_goes_when_the_features_change():
    project = editing.choose_map(Project(MOONS), "x2, x1 x2")
    assert decode_project(encode_project(project)) == project
    assert project.with_features((1,)).settings.feature_map == "none"
    assert choose_task(project, "regress").settings.feature_map == "none"


@pytest.mark.parametrize(
    ("text", "count", "kernel"),
    [
        ("x1, x1^2", 1, "x₁ x′₁ + x₁² x′₁²"),
        ("1, sqrt(2) x, x^2", 1, "1 + 2 x₁ x′₁ + x₁² x′₁² = (1 + ⟨x, x′⟩)²"),
        ("x1^2, x2^2, -√2 x1 x2", 2, "x₁² x′₁² + x₂² x′₂² + 2 x₁ x₂ x′₁ x′₂ = ⟨x, x′⟩²"),
        ("x1^2, x2^2, x1 x2", 2, "x₁² x′₁² + x₂² x′₂² + x₁ x₂ x′₁ x′₂"),
        ("(x1 + 1)/2", 1, "0.25 (x₁ + 1) (x′₁ + 1)"),
        ("min(x1, 50)", 1, "min(x₁, 50) min(x′₁, 50)"),
    ],
)
def test_the_induced_kernel(text, count, kernel):
    assert induced_kernel_text(text, count) == kernel
