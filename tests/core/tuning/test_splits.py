import numpy as np
import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.tuning.splits import fold_numbers, holding_out
from svmstudio.project.samples import SAMPLES

IMBALANCED = SAMPLES["imbalanced"].generate(120)
LINE = SAMPLES["line"].generate(103)


def test_each_class_gives_up_its_share():
    split = holding_out(IMBALANCED, 0.25, seed=1)
    assert [np.sum(split.targets[split.test] == label) for label in (1, -1)] == [3, 27]
    assert split == holding_out(split, 0.25, seed=1) != holding_out(split, 0.25, seed=2)
    assert holding_out(split, 0, seed=1) == IMBALANCED


def test_each_class_keeps_a_training_point():
    assert sorted(holding_out(IMBALANCED, 0.999, seed=0).training.targets) == [-1, 1]


def test_held_out_targets_cover_the_whole_range():
    splits = [holding_out(LINE.taking(np.arange(100)), 0.2, seed) for seed in (0, 1)]
    assert splits[0] != splits[1]
    for split in splits:
        assert split.test[np.argsort(split.targets)].reshape(20, 5).sum(axis=1).tolist() == [1] * 20


@pytest.mark.parametrize("data", [Dataset.empty(), Dataset.of_targets([[0], [1]], [1, -1])])
def test_too_few_points_to_hold_out_is_said(data):
    with pytest.raises(DataError, match="too few points"):
        holding_out(data, 0.3, seed=0)


@pytest.mark.parametrize("data", [IMBALANCED, LINE])
@pytest.mark.parametrize("folds", [2, 5, 7])
def test_folds_are_even_seeded_and_skip_held_out_rows(data, folds):
    data = holding_out(data, 0.2, seed=0)
    numbers = fold_numbers(data, folds, seed=0)
    assert np.array_equal(numbers < 0, data.test)
    assert np.array_equal(numbers, fold_numbers(data, folds, seed=0))
    assert not np.array_equal(numbers, fold_numbers(data, folds, seed=1))
    groups = [~data.test] + (
        [~data.test & (data.targets == label) for label in (1, -1)] if data.task == "classify" else []
    )
    for rows in groups:
        assert np.ptp(np.bincount(numbers[rows], minlength=folds)) <= 1


def test_a_class_with_fewer_points_than_folds_is_named():
    data = Dataset.of_targets(np.arange(9)[:, None], [1] * 3 + [-1] * 6, class_names=("well", "ill"))
    with pytest.raises(DataError, match=r"Class ill has 3 training points, fewer than the 5 folds. Use at most 3"):
        fold_numbers(data, 5, seed=0)


def test_settings_out_of_range_are_refused():
    for attempt in (
        lambda: fold_numbers(LINE, 1, 0),
        lambda: fold_numbers(LINE, 5, -1),
        lambda: holding_out(LINE, 1, 0),
    ):
        with pytest.raises(SettingError):
            attempt()
