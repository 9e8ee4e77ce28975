import numpy as np
import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import automatic_scale, suited_to
from svmstudio.core.scaling import Scaling

ROUNDED = [[0.1 + 0.2, 0.3, 0.3], [1, 0.999999999999999, 1], [1e6, 1e6 + 2e-10, 1e6], [0, 0.1 + 0.2 - 0.3, -(2.0**-53)]]


@pytest.mark.parametrize("kind", ["standard", "range"])
@pytest.mark.parametrize("column", ROUNDED)
def test_a_feature_that_is_constant_but_for_rounding_is_not_scaled_up(kind, column):
    x = np.column_stack([[1, 2, 4], column])
    assert np.abs(Scaling.derived(kind, x).apply(x)[:, 1]).max() < 1e-9
    assert automatic_scale(x) == "none"
    assert suited_to(Dataset.of(x[:, 1:], [0, 1, 1]), scale=kind).gamma == 1


@pytest.mark.parametrize("column", [[1.6e-19, 3.2e-19, 0], [1.7e12, 1.7e12 + 1, 1.7e12 + 3], [1, 1 + 1e-9, 1]])
def test_small_but_real_differences_are_scaled(column):
    x = np.array([column]).T
    assert Scaling.derived("standard", x).apply(x).std() == pytest.approx(1, rel=1e-3)
