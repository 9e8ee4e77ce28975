"""The explicit map of a polynomial kernel."""

import numpy as np
import pytest

from svmstudio.analysis.pages.polynomial_map import monomial_count, polynomial_map
from svmstudio.core.kernels.polynomial import Polynomial


@pytest.mark.parametrize(
    ("p", "degree", "offset", "count"), [(2, 2, 1, 6), (2, 2, 0, 3), (5, 4, 0.3, 126), (1, 1, 0, 1)]
)
def test_the_explicit_map_gives_the_polynomial_kernel(p, degree, offset, count):
    weights = Polynomial(0.6, degree, offset).polynomial_weights()
    x = np.random.default_rng(0).normal(size=(4, p))
    mapped = polynomial_map(weights, x)
    np.testing.assert_allclose(mapped @ mapped.T, (0.6 * x @ x.T + offset) ** degree, atol=1e-10)
    assert mapped.shape[1] == monomial_count(p, [k for k, weight in enumerate(weights) if weight]) == count


def test_weights_beyond_the_range_of_floats_still_map_small_points():
    mapped = polynomial_map(Polynomial(1e300, 3, 1).polynomial_weights(), np.array([[2e-150]]))
    assert (mapped @ mapped.T).item() == pytest.approx(5**3)
