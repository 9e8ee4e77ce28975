"""Kernel values and decision functions, against the plain formulas."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from svmstudio.core.fitting import fit_machine
from svmstudio.core.kernels.gauss_transform import GaussTransform
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.logistic import Logistic
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.scaling import Scaling
from tests.core.fitting.problems import DEFINITE_KERNELS, at, cloud
from tests.core.fitting.recheck import kernel_matrix

CURVED = (Polynomial(0.5, 5, 1), RBF(0.7), Sigmoid(0.2, coef0=-1), Logistic(0.3), Laplacian(0.4))


@pytest.mark.parametrize("kernel", CURVED)
def test_kernels_follow_their_formulas(kernel):
    x = cloud(0, 20, 3).x
    assert kernel.matrix(x, x) == approx(kernel_matrix(kernel, x), rel=1e-12)


@pytest.mark.parametrize("distance", [30, 1e4, 1e9, 1e99])
def test_rbf_keeps_its_digits_for_close_points_far_from_the_rest(distance):
    x = cloud(1, 30).x + np.where(np.arange(30) < 10, distance, 0)[:, None]
    exact = kernel_matrix(RBF(), x)
    assert RBF().matrix(x, x) == approx(exact, abs=1e-13, rel=0)


def test_a_sigmoid_is_exact_between_long_orthogonal_points():
    x = np.array([[1.0, 2], [-2, 1]]) * 1e8 / 3
    assert Sigmoid(coef0=0.5).matrix(x, x)[0, 1] == approx(np.tanh(0.5), rel=1e-14)


@pytest.mark.parametrize("p", [1, 2])
@pytest.mark.parametrize("spread", [0.01, 1, 8])
def test_the_fast_transform_is_exact_to_rounding(p, spread):
    x, rows = cloud(2, 400, p).x * spread + 1e4, np.arange(0, 400, 3)
    a = np.random.default_rng(0).normal(size=len(rows))
    exact = kernel_matrix(RBF(), x)[:, rows] @ a
    assert GaussTransform(x, 1.0).times(rows, a, lambda: None) == approx(exact, abs=1e-13, rel=0)


@pytest.mark.parametrize(
    "settings", [*(at(1, kernel) for kernel in (at(1).kernel, *CURVED)), at(1, feature_map="circle")]
)
def test_a_grid_equals_its_points_one_by_one(settings):
    data = cloud(3, 50, 4)
    function = fit_machine(data, replace(settings, scaling=Scaling.derived("range", data.x))).solution.function
    across, up, through = np.array([-3, -0.1, 0, 2.5]), np.array([-1, 0.3, 4]), np.array([9, 0.5, 9, -1])
    points = np.array([[height, 0.5, place, -1] for height in up for place in across])
    assert function.on_grid(across, up, (2, 0), through) == approx(function(points).reshape(3, 4), rel=1e-9)


@pytest.mark.parametrize("kernel", DEFINITE_KERNELS)
def test_the_support_vectors_terms_add_up_to_f(kernel):
    function, point = fit_machine(cloud(4), at(1, kernel)).solution.function, np.array([0.3, -2])
    terms, first = function.terms(point), np.arange(len(function.rows)) == 0
    assert terms.sum() + function.intercept == approx(function(point[None])[0])
    assert function.restricted_to(first)(point[None]) == approx(terms[:1])
