import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from svmstudio.core.expression.evaluation import evaluate, is_rational
from svmstudio.core.expression.nodes import DOT, MANHATTAN_DISTANCE, Coordinate, Number, exp
from svmstudio.core.expression.printing import TEXT, numpy_style, written
from svmstudio.core.feature_maps import apply_map, map_expressions
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.logistic import Logistic
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.sigmoid import Sigmoid


@pytest.mark.parametrize(
    ("kernel", "text"),
    [
        (Polynomial(1, 12, 0), "(⟨x, x′⟩)¹²"),
        (Polynomial(0.5, 2, -1), "(0.5 ⟨x, x′⟩ − 1)²"),
        (RBF(1), "exp(−‖x − x′‖²)"),
        (Laplacian(0.25), "exp(−0.25 ‖x − x′‖₁)"),
        (Sigmoid(2, 0), "tanh(2 ⟨x, x′⟩)"),
        (Logistic(1, 3), "1 / (1 + exp(−(⟨x, x′⟩ + 3)))"),
    ],
)
def test_kernels_are_written_without_needless_zeros_and_ones(kernel, text):
    assert written(kernel.expression, TEXT, kernel.values) == text


def random_formula(rng, depth):
    if not depth:
        return Coordinate(0) if rng.random() < 0.4 else Number(float(rng.choice([-2, -1, 1, 0.5, 3])))
    left, right = (random_formula(rng, int(rng.integers(depth))) for _ in range(2))
    forms = [left + right, left - right, left * right, left / right, -left, left**2, left**-1, exp(left / 9)]
    return forms[rng.integers(len(forms))]


def test_printed_code_has_the_formulas_value():
    rng = np.random.default_rng(0)
    x = np.array([[0.7], [-1.3]])
    compared = 0
    for _ in range(500):
        formula = random_formula(rng, 4)
        with np.errstate(all="raise"):
            try:
                expected = evaluate(formula, {}, lambda _: x[:, 0], np.float64)
            except FloatingPointError:
                continue
        assert eval(written(formula, numpy_style("x", "z")), {"np": np, "x": x}) == approx(expected, abs=1e-9)
        compared += 1
    assert compared > 400


def test_only_whole_powers_of_inner_products_are_rational():
    formulas = [1 / (1 + DOT) ** 2, DOT**0.5, 2 - DOT**DOT, exp(DOT), MANHATTAN_DISTANCE]
    assert [is_rational(formula, {}) for formula in formulas] == [True, False, False, False, False]


def test_a_maps_formulas_and_values():
    assert [written(each, TEXT) for each in map_expressions("quadratic", 2)][::5] == ["1", "sqrt(2) x₁ x₂"]
    assert apply_map("circle", np.array([[3.0, -1]])) == approx(np.array([[9, 1, 3 * 2**0.5, -(2**0.5), 1]]))
