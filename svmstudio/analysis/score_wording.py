"""Scores, and the ways of getting them, in words."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.analysis.report_table import ShownNumber
from svmstudio.core.dataset import Dataset
from svmstudio.core.metrics import regression_errors
from svmstudio.core.numbers import show
from svmstudio.core.tuning.scores import Score, constant_guess
from svmstudio.core.tuning.validation import Validation

LONGEST_CLASS_NAME = 24


def score_text(score: Score, value: float, spread: float = math.nan) -> str:
    """Return a score such as "89.3%", with its standard deviation after ± if it has one."""
    if not math.isnan(spread):
        return f"{score_text(score, value)} ± {score_text(score, spread).removesuffix('%')}"
    # Tied scores can differ in the last bit, and must not round apart.
    value = float(f"{value:.12g}")
    if score.is_error or math.isnan(value):
        return show(value, 3)
    return f"{value:.1%}" if score.is_percentage else f"{value:.3f}"


def score_cell(score: Score, value: float) -> ShownNumber:
    return ShownNumber(value, score_text(score, value))


def score_title(score: Score) -> str:
    return score.name[0].upper() + score.name[1:]


def measure_phrase(score: Score, validation: Validation) -> str:
    """Return what was measured and how, such as "mean accuracy of 5 folds"."""
    if validation.method == "folds":
        return f"mean {score.name} of {validation.folds} folds"
    if validation.method == "loo":
        return f"leave-one-out {score.name}"
    return f"{score.name} on the validation set"


def validation_title(validation: Validation) -> str:
    """Return the heading of a column of validated scores."""
    return {"folds": f"{validation.folds}-fold CV", "loo": "Leave-one-out", "set": "Validation"}[validation.method]


def guess_title(data: Dataset) -> str:
    """Return the name of the `constant_guess`. It may hold a user's class name."""
    if data.task == "regress":
        return "Always guessing the mean"
    name = data.class_names[int(constant_guess(data))]
    short = name if len(name) <= LONGEST_CLASS_NAME else f"{name[: LONGEST_CLASS_NAME - 1]}…"
    return f"Always guessing “{short}”"


def guess_sentence(data: Dataset, score: Score, value: float) -> str:
    reason = ", the commonest class," if data.task == "classify" else ""
    return f"{guess_title(data)}{reason} scores {score_text(score, value)}."


def guess_by_part(data: Dataset, labels: Mapping[str, NDArray[Any]]) -> str:
    """Return the constant guess's accuracy, or RMS error, on each named set of labels. Novelty detection has none."""
    if data.task == "novelty" or not data.training_count:
        return ""
    guess = constant_guess(data)
    scores = []
    for name, actual in labels.items():
        if data.task != "regress" and len(actual):
            scores.append(f"{name} {np.mean(actual == guess):.1%}")
        elif errors := regression_errors(actual, np.full(len(actual), guess)):
            scores.append(f"{name} {show(errors.root_mean_squared, 3)}")
    return f"{guess_title(data)}{', RMS error' if data.task == 'regress' else ''}: {', '.join(map(str.strip, scores))}."


def guess_on_split(data: Dataset) -> str:
    return guess_by_part(data, {"training": data.y[~data.test], "test": data.y[data.test]})
