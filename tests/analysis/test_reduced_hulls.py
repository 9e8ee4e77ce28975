"""Reduced hulls, against the hull of every extreme weighting."""

from itertools import permutations

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from svmstudio.analysis.reduced_hulls import point_in_both, reduced_hull

PIXEL = np.array([1e-4, 1e-4])
SQUARE = np.array([(0.0, 0), (1, 0), (1, 1), (0, 1)])


def area(outline):
    x, y = outline.T
    return (x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


@pytest.mark.parametrize("weights", [(1,), (0.6, 0.4), (0.5, 0.5), (0.3, 0.3, 0.3, 0.1)])
@pytest.mark.parametrize("seed", range(4))
def test_it_is_the_hull_of_the_extreme_weightings(seed, weights):
    points = np.random.default_rng(seed).normal(size=(7, 2))
    means = np.array([np.dot(weights, chosen) for chosen in permutations(points, len(weights))])
    assert area(reduced_hull(points, weights[0], PIXEL)) == pytest.approx(ConvexHull(means).volume, rel=1e-5)


def test_it_shrinks_to_the_mean_and_stays_on_a_line():
    np.testing.assert_allclose(reduced_hull(SQUARE, 1 / 4, PIXEL), 0.5)
    line = reduced_hull(np.outer(np.arange(5.0), (1, 2)), 1 / 2, PIXEL)
    assert (line[:, 0].min(), line[:, 0].max()) == pytest.approx((0.5, 3.5))
    np.testing.assert_allclose(line[:, 1], 2 * line[:, 0])


def test_a_point_is_in_both_only_while_they_overlap():
    square = reduced_hull(SQUARE, 1, PIXEL)
    shared = point_in_both(square, square + 0.8, PIXEL)
    assert np.all((shared > 0.8) & (shared < 1))
    assert point_in_both(square, square + 1.01, PIXEL) is None
