"""Seeded, stratified ways to set rows aside: a test share, and the folds of cross-validation."""

from dataclasses import replace

import numpy as np

from svmstudio.core.arrays import Indices
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError, SettingError


def holding_out(data: Dataset, share: float, seed: int) -> Dataset:
    """Return the data with this share of each class held out, or of the whole range of targets.

    Every class keeps a training point. A share of 0 returns all rows to training.
    """
    if not 0 <= share < 1:
        raise SettingError("The share to hold out must be at least 0% and below 100%.")
    order = _stratified_order(data, seed)
    test = np.zeros(len(data), bool)
    rng = np.random.default_rng(seed)
    groups = [order]
    if data.task == "classify":
        groups = [order[data.y[order] == label] for label in range(len(data.class_names))]
    for rows in groups:
        count = min(int(share * len(rows) + 0.5), len(rows) - 1)
        if count > 0:
            test[[rng.choice(stratum) for stratum in np.array_split(rows, count)]] = True
    if share and not test.any():
        raise DataError(f"There are too few points to hold out {share:.0%} of them. Add points or raise the share.")
    return replace(data, test=test)


def fold_numbers(data: Dataset, folds: int, seed: int) -> Indices:
    """Return each row's fold, from 0, or −1 where the row is held out for testing.

    Folds differ by at most one in size, and in their count of each class.
    """
    if folds < 2:
        raise SettingError("Cross-validation needs at least 2 folds.")
    training = data.training
    _check_enough(training, folds)
    order = _stratified_order(training, seed)
    folds_in_order = np.arange(len(order)) % folds
    if data.task == "regress":
        # Without this, the first fold would hold the lowest target of every run of neighbours.
        runs = np.arange(len(order)) // folds
        folds_in_order = folds_in_order[np.lexsort((np.random.default_rng(seed).random(len(order)), runs))]
    numbers = np.full(len(data), -1, dtype=np.int64)
    numbers[np.flatnonzero(~data.test)[order]] = folds_in_order
    return numbers


def _stratified_order(data: Dataset, seed: int) -> Indices:
    """Return the rows by label or target, with equal ones shuffled."""
    if seed < 0:
        raise SettingError("The seed must be a whole number, 0 or greater.")
    shuffled = np.random.default_rng(seed).permutation(len(data))
    return shuffled[np.argsort(data.y[shuffled], kind="stable")]


def _check_enough(training: Dataset, folds: int) -> None:
    counts = {"The data": len(training)}
    if training.task == "classify":
        counts = {f"Class {name}": int(np.sum(training.y == label)) for label, name in enumerate(training.class_names)}
    group, count = min(counts.items(), key=lambda entry: entry[1])
    if count < folds:
        remedy = f"Use at most {count} folds, or add points." if count >= 2 else "Add points."
        raise DataError(
            f"{group} has {count} training point{'' if count == 1 else 's'}, fewer than the {folds} folds. {remedy}"
        )
