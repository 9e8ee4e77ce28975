"""The sentences of the Words page. Words and class names are the user's, so they never pass through a notation."""

import numpy as np

from svmstudio.analysis.class_wording import machine_title
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.pages.word_shares import MOST_WORDS_WITH_A_KERNEL, ExplainedText
from svmstudio.analysis.pages.words import FittedTexts, TextGroup
from svmstudio.analysis.probabilities import calibrated_model, probability_text
from svmstudio.analysis.wording import class_title
from svmstudio.core.dataset import Dataset, Task
from svmstudio.core.metrics import is_predicted_positive
from svmstudio.core.numbers import show, show_fixed
from svmstudio.core.phrases import counted
from svmstudio.project.notation import Notation, in_notation

_MISTAKES: dict[Task, str] = {"classify": "Misclassified", "regress": "Outside the tube", "novelty": "Novel"}
_SHOWN_SHARES = 3
_LONGEST_WORD = 24
_SMALL_SHARE = 0.095


def group_title(group: TextGroup, task: Task) -> str:
    return {"support": "Support vectors", "mistakes": _MISTAKES[task], "all": "All texts"}[group]


def side_title(fitted: FittedTexts, side: int) -> str:
    """Return the heading of the words that pull one way."""
    data = fitted.data
    if fitted.model:
        return data.class_names[side]
    if data.task == "regress":
        return f"{'Raise' if side > 0 else 'Lower'} {data.target_name}"
    return class_title(data, side)


def signed(value: float) -> str:
    """Return the value with its sign, to two decimals unless it is too small for that."""
    return f"{'+' if value > 0 else ''}{show_fixed(value, 2) if abs(value) >= _SMALL_SHARE else show(value, 2)}"


def verdict_text(frame: Frame, data: Dataset, explained: ExplainedText) -> str:
    """Return what is predicted for the text, with its f, and its probability where those are on."""
    model = calibrated_model(frame.shown)
    if not (model and model.calibration):
        return _prediction(data, explained, bool(is_predicted_positive(np.array(explained.f))))
    probabilities = model.calibration.probabilities(np.array([explained.every_f or explained.f]))[0]
    level = frame.project.threshold
    is_positive = probabilities[1] >= level if level else is_predicted_positive(np.array(explained.f))
    rule = f", against the threshold {show(level)}" if level else ""
    return f"{_prediction(data, explained, bool(is_positive))}. {probability_text(data, probabilities)}{rule}"


def _prediction(data: Dataset, explained: ExplainedText, is_positive: bool) -> str:
    f = f"f = {show(explained.f, 3)}"
    if explained.sides and explained.winner is not None:
        return f"Predicted: {data.class_names[explained.winner]}. In {machine_title(data, explained.sides)}, {f}"
    if data.task == "regress":
        return f"Predicted {data.target_name}: {f}"
    return f"Predicted: {class_title(data, 1 if is_positive else -1)}, with {f}"


def sum_text(explained: ExplainedText, notation: Notation) -> str:
    """Return f as the sum of the intercept and the words' shares, or with a kernel, what the shares are."""
    shares = list(explained.shares.items())
    terms = [f"{word[:_LONGEST_WORD]}\u00a0{signed(share)}" for word, share in shares[:_SHOWN_SHARES]]
    if explained.intercept is None:
        if explained.marks or not explained.text.strip():
            return (
                f"How much f falls if a word is removed: {', '.join(terms)}."
                if terms
                else "No word is in the vocabulary."
            )
        return f"With a kernel, texts of 1 to {MOST_WORDS_WITH_A_KERNEL:,} different words are coloured."
    intercept = f"{in_notation('β₀', notation)}\u00a0{signed(explained.intercept)}"
    if not terms:
        return f"No word is in the vocabulary, so f is the intercept: {intercept}."
    if rest := shares[_SHOWN_SHARES:]:
        terms.append(f"{counted(len(rest), 'other')}\u00a0{signed(sum(share for _, share in rest))}")
    return f"f adds up {', '.join(terms)} and {intercept}."
