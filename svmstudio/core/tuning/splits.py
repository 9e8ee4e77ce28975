"""Seeded, stratified ways to set rows aside: a test share, and the folds of cross-validation."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.core import features
from svmstudio.core.arrays import Indices
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.features import Features
from svmstudio.core.point_tags import PointTags

NOVEL_ROWS = "the novel classes"
"""Rows that are set aside as novel count as a test file of this name, so they are test rows under any split."""


def holding_out(data: Dataset, share: float, seed: int) -> Dataset:
    """Return the data with this share of each class held out, or of the whole range of targets.

    Every class keeps a training point. A share of 0 returns all rows to training. Rows from a test file play no part,
    and stay test rows.
    """
    if not 0 <= share < 1:
        raise SettingError("The share to hold out must be at least 0% and below 100%.")
    test = data.from_test_file
    own_rows = np.flatnonzero(~test)
    order = own_rows[_stratified_order(data.y[own_rows], seed)]
    rng = np.random.default_rng(seed)
    groups = [order]
    if data.task != "regress":
        groups = [order[data.y[order] == label] for label in range(len(data.class_names))]
    for rows in groups:
        count = min(int(share * len(rows) + 0.5), len(rows) - 1)
        if count > 0:
            # One row is drawn from each of `count` runs of rows, whose sizes differ by at most 1.
            sizes = len(rows) // count + (np.arange(count) < len(rows) % count)
            test[rows[np.cumsum(sizes) - sizes + rng.integers(sizes)]] = True
    if share and not test[own_rows].any():
        raise DataError(f"There are too few points to hold out {share:.0%} of them. Add points or raise the share.")
    return replace(data, test=test)


def setting_novel_aside(data: Dataset) -> Dataset:
    """Return novelty data in which the rows that are labelled novel are test rows."""
    is_novel = data.y == 0
    tags = PointTags.of({NOVEL_ROWS: data.ids[is_novel & ~data.from_test_file]})
    return replace(data, test=data.test | is_novel, test_files=data.test_files.joined(tags))


def with_novel_returned(data: Dataset) -> Dataset:
    """Return the data with the rows that were set aside as novel among its training rows again."""
    ids = dict(data.test_files.items()).get(NOVEL_ROWS)
    if ids is None:
        return data
    return replace(
        data, test=data.test & ~np.isin(data.ids, ids), test_files=data.test_files.without({NOVEL_ROWS: ids})
    )


def held_out_count(data: Dataset) -> int:
    """Return how many test rows are the data's own, and not from a test file."""
    return int(data.test.sum()) - len(data.test_files.ids)


def repeated_count(training: Dataset, x: Features, y: NDArray[Any]) -> int:
    """Return how many of these rows equal a row of `training`, in every feature and in the label."""
    groups = features.duplicate_groups(features.appended(training.x, x)) if len(training) and len(y) else None
    if groups is None:
        return 0
    labels = np.unique(np.append(training.y, y), return_inverse=True)[1]
    keys = groups * len(labels) + labels
    return int(np.isin(keys[len(training) :], keys[: len(training)]).sum())


def repeated_test_count(data: Dataset) -> int:
    """Return how many test rows repeat a training row."""
    return repeated_count(data.training, features.take_rows(data.x, data.test), data.y[data.test])


def fold_numbers(data: Dataset, folds: int, seed: int) -> Indices:
    """Return each row's fold, from 0, or −1 where the row is held out for testing.

    Folds differ by at most one in size, and in their count of each class. An empty class is ignored.
    """
    check_enough(data.training, folds)
    return stratified_folds(data, folds, seed)


def stratified_folds(data: Dataset, folds: int, seed: int) -> Indices:
    """Return the `fold_numbers`, even where a class has too few points to be in every fold."""
    check_folds(folds)
    order = _stratified_order(data.y[~data.test], seed)
    folds_in_order = np.arange(len(order)) % folds
    if data.task == "regress":
        # Without this, the first fold would hold the lowest target of every run of neighbours.
        runs = np.arange(len(order)) // folds
        folds_in_order = folds_in_order[np.lexsort((np.random.default_rng(seed).random(len(order)), runs))]
    numbers = np.full(len(data), -1, dtype=np.int64)
    numbers[np.flatnonzero(~data.test)[order]] = folds_in_order
    return numbers


def _stratified_order(y: NDArray[Any], seed: int) -> Indices:
    """Return the rows by label or target, with equal ones shuffled."""
    check_seed(seed)
    shuffled = np.random.default_rng(seed).permutation(len(y))
    return shuffled[np.argsort(y[shuffled], kind="stable")]


def check_folds(folds: int) -> None:
    if folds < 2:
        raise SettingError("Cross-validation needs at least 2 folds.")


def check_seed(seed: int) -> None:
    if seed < 0:
        raise SettingError("The seed must be a whole number, 0 or greater.")


def check_enough(training: Dataset, folds: int | None) -> None:
    """Raise a DataError unless each class has a point for every fold. None is leave-one-out, which needs two."""
    counts = {"The data": len(training)}
    if training.task == "novelty" and len(training) and training.y.all():
        raise DataError(
            "Tuning novelty detection needs some training points that are labelled novel, to score each model by. "
            "A validation set with such points will do too. Without any, set ν to the share of the training points "
            "that you accept as outliers."
        )
    if training.task != "regress":
        counts = {f"Class {name}": int(np.sum(training.y == label)) for label, name in enumerate(training.class_names)}
    present = {group: count for group, count in counts.items() if count}
    if len(present) >= 2:
        counts = present
    group, count = min(counts.items(), key=lambda entry: entry[1])
    if count < (folds or 2):
        needed = f"the {folds} folds" if folds else "the 2 that leave-one-out needs"
        remedy = f"Use at most {count} folds, or add points." if count >= 2 else "Add points."
        raise DataError(f"{group} has {count} training point{'' if count == 1 else 's'}, fewer than {needed}. {remedy}")
