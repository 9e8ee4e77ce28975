from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from svmstudio.analysis.pages import gram
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.settings import Settings
from tests.analysis.pages.problems import sample, solved


def test_h_is_the_matrix_of_the_dual():
    data, settings = sample("moons", 40)
    problem = solved(replace(data, test=np.arange(40) % 5 == 0), settings)
    matrix = gram.kernel_matrix(problem.data, settings, ())
    mu = problem.solution.mu[matrix.ids - 1]
    assert len(mu) == matrix.training_count == 32
    assert mu.sum() - mu @ matrix.h @ mu / 2 == pytest.approx(problem.solution.dual_objective)


def test_a_large_matrix_is_a_sample_that_holds_the_selection():
    matrix = gram.kernel_matrix(*sample("moons", 5000), (17, 4321))
    assert (len(matrix.ids), matrix.training_count) == (gram.MOST_ROWS, 5000)
    assert {17, 4321} <= set(matrix.ids.tolist())


@pytest.mark.parametrize("kind", KERNELS.values())
def test_sparse_points_give_the_same_matrix_and_the_same_trick(kind):
    data, _ = sample("moons", 12)
    dense = gram.kernel_matrix(data, Settings(kind()), (1, 2))
    sparse = gram.kernel_matrix(replace(data, x=csr_array(data.x)), Settings(kind()), (1, 2))
    np.testing.assert_allclose(sparse.k, dense.k, atol=1e-12)
    assert sparse.trick == dense.trick
