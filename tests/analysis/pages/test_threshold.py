import numpy as np
import pytest

from svmstudio.analysis.pages.testing import ScoredRows
from svmstudio.analysis.pages.threshold import ThresholdStops
from svmstudio.core.calibration import PlattSigmoid, Threshold
from svmstudio.core.dataset import Dataset

SIGMOID = PlattSigmoid(-2.5, 0.3)


def rows(count):
    rng = np.random.default_rng(count)
    y = np.resize([1.0, -1.0], count)
    return ScoredRows(Dataset.empty(), False, y, (y + rng.normal(size=count)).round(1))


@pytest.mark.parametrize("count", [2, 30, 500])
def test_each_corner_has_a_threshold_that_gives_its_rates(count):
    part = rows(count)
    stops = ThresholdStops.of([part], SIGMOID)
    for corner in stops.corners:
        predicted = Threshold(SIGMOID, stops.nearest(corner, np.ones(2))).classes(part.f)
        assert [predicted[part.targets == label].mean() for label in (-1, 1)] == pytest.approx(corner)


@pytest.mark.parametrize(("direction", "share"), [(1, 1), (-1, 0)])
def test_keys_reach_the_end_of_the_curve_and_stay_there(direction, share):
    part = rows(500)
    stops = ThresholdStops.of([part], SIGMOID)
    level = 0.5
    for _ in range(101):
        level = stops.stepped(level, direction)
    assert 0 < level < 1
    assert Threshold(SIGMOID, level).classes(part.f).mean() == share
