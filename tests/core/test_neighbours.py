import numpy as np
import pytest

from svmstudio.core.kernels.neighbours import NeighbourProduct
from svmstudio.core.kernels.rbf import RBF


@pytest.mark.parametrize("features", [1, 2])
def test_the_product_equals_that_with_all_of_k_even_with_repeated_points(features):
    rng = np.random.default_rng(0)
    x = rng.normal(100, 1, (600, features)).round(2)
    x[1] = x[0]
    rows, a = np.arange(0, 600, 2), rng.normal(size=300)
    whole = np.exp(-300 * ((x[:, None] - x[rows]) ** 2).sum(axis=2))
    np.testing.assert_allclose(NeighbourProduct(x, 300).times(rows, a, lambda: None), whole @ a, rtol=0, atol=1e-13)


@pytest.mark.parametrize(("gamma", "missing", "is_chosen"), [(1000, 5000, True), (1000, 10, False), (1, 5000, False)])
def test_neighbours_serve_only_a_narrow_kernel_with_many_rows_to_compute(gamma, missing, is_chosen):
    x = np.random.default_rng(0).normal(size=(6000, 2))
    product = RBF(gamma).prepare(x, np.zeros(2)).fast_product(missing, missing)
    assert isinstance(product, NeighbourProduct) == is_chosen


@pytest.mark.parametrize("crowded_rows", [slice(0, None, 2), slice(1, None, 2), slice(10_000, None)])
def test_a_crowd_with_too_many_pairs_to_store_is_noticed_in_any_order_of_the_rows(crowded_rows):
    x = np.random.default_rng(0).uniform(-50, 50, (20_000, 2))
    x[crowded_rows] /= 1000
    assert NeighbourProduct(x, 1000).cost_in_rows() == np.inf
