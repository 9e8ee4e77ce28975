from dataclasses import replace

import numpy as np
import pytest

from svmstudio.analysis.pages import gram as matrices
from svmstudio.core.dataset import Dataset
from svmstudio.core.kernels import Kernel
from svmstudio.core.settings import Settings
from tests.analysis.pages.problems import LINEAR, sample, solved

PAIR = Dataset.of([[1, 2], [3, -1]], [-1, 1])


@pytest.mark.parametrize(
    ("p", "degree", "offset", "count"), [(2, 2, 1, 6), (2, 2, 0, 3), (5, 4, 0.3, 126), (1, 1, 0, 1)]
)
def test_the_explicit_map_gives_the_polynomial_kernel(p, degree, offset, count):
    kernel = Kernel("poly", 0.6, degree, offset)
    x = np.random.default_rng(0).normal(size=(4, p))
    mapped = matrices.polynomial_map(kernel, x)
    np.testing.assert_allclose(mapped @ mapped.T, kernel.matrix(x, x), atol=1e-10)
    assert mapped.shape[1] == matrices.monomial_count(p, degree, homogeneous=not offset) == count


def test_the_gaussian_series_tends_to_the_kernel():
    assert matrices.gaussian_series(0.3, PAIR.x, 20) == pytest.approx(np.exp(-0.3 * 13))


@pytest.mark.parametrize(("name", "value"), [("none", 1), ("squares", 14), ("circle", 16), ("quadratic", 4)])
def test_both_sides_of_the_trick_agree(name, value):
    kernel_side, map_side, *_ = matrices.kernel_matrix(PAIR, replace(LINEAR, feature_map=name), (1, 2)).trick
    assert kernel_side.endswith(f"= {value}")
    assert map_side == f"⟨h(x), h(x′)⟩ = {value}"


def test_a_map_too_long_to_write_out_is_counted():
    data = Dataset.of(np.eye(2, 256), [1, -1])
    trick = matrices.kernel_matrix(data, Settings(Kernel("poly", 1, 4, 1)), (1, 2)).trick
    assert "186,043,585 monomials" in trick[-1]


def test_h_is_the_matrix_of_the_dual():
    data, settings = sample("moons", 40)
    problem = solved(replace(data, test=np.arange(40) % 5 == 0), settings)
    matrix = matrices.kernel_matrix(problem.data, settings, ())
    mu = problem.solution.mu[matrix.ids - 1]
    assert len(mu) == matrix.training == 32
    assert mu.sum() - mu @ matrix.h @ mu / 2 == pytest.approx(problem.solution.dual_objective)


def test_a_large_matrix_is_a_sample_that_holds_the_selection():
    matrix = matrices.kernel_matrix(*sample("moons", 5000), (17, 4321))
    assert (len(matrix.ids), matrix.training) == (matrices.MOST_ROWS, 5000)
    assert {17, 4321} <= set(matrix.ids.tolist())
