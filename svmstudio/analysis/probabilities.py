"""What a frame has to show of probabilities, in numbers and in words."""

from dataclasses import replace

import numpy as np

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.probability_analyst import ProbabilityAnalysis, ProbabilityStatus
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.calibration import Calibration, PlattSigmoid, Threshold
from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import Verdict
from svmstudio.core.model import Model
from svmstudio.core.numbers import show, show_fixed

NO_BETTER_THAN_CHANCE = (
    "In cross-validation a larger f did not make +1 more likely, so these probabilities say little. "
    "Try other settings, or more points."
)


def probabilities_of(frame: Frame) -> ProbabilityAnalysis | None:
    """Return the probabilities, with their status for the present project. None if they are off or hidden."""
    if not frame.project.has_probabilities or frame.is_hidden:
        return None
    analysis = frame.analysis
    latest = analysis.probabilities if analysis else None
    if latest and not frame.is_behind:
        return latest
    if analysis and not (frame.is_behind or analysis.model.solved or analysis.model.verdict is Verdict.PREVIEW):
        return ProbabilityAnalysis(ProbabilityStatus.FAILED, failure="Probabilities need a solved model.")
    return ProbabilityAnalysis(ProbabilityStatus.UPDATING).after(latest)


def calibrated_model(frame: Frame) -> Model | None:
    """Return the model with its calibration, only if both are those of exactly this project."""
    shown = probabilities_of(frame)
    if not (shown and shown.status is ProbabilityStatus.CURRENT and frame.model):
        return None
    return replace(frame.model, calibration=shown.calibration)


def is_calibrating(frame: Frame) -> bool:
    """Return whether the model is solved and its probabilities are still to come."""
    shown = probabilities_of(frame)
    is_solved = bool(frame.model and frame.model.solved and not frame.is_behind)
    return is_solved and shown is not None and shown.status is ProbabilityStatus.UPDATING


def sigmoid_of(frame: Frame) -> PlattSigmoid | None:
    """Return the sigmoid of two classes, which may be behind."""
    shown = probabilities_of(frame)
    if not (shown and shown.calibration) or frame.project.data.is_multiclass or shown.calibration.class_count > 2:
        return None
    return shown.calibration.sigmoids[0]


def row_probabilities(frame: Frame) -> Matrix:
    """Return a row for each point and a column for each class. They are NaN unless they are those of this project."""
    data = frame.project.data
    shown = probabilities_of(frame)
    if shown and shown.status is ProbabilityStatus.CURRENT:
        if shown.rows:
            return shown.rows.probabilities
        if shown.calibration and frame.solution:
            return shown.calibration.probabilities(frame.solution.f)
    return np.broadcast_to(np.nan, (len(data), len(data.class_names)))


def threshold_of(frame: Frame) -> Threshold | None:
    """Return the rule that decides in place of the sign of f. A threshold has no effect without a sigmoid."""
    sigmoid = sigmoid_of(frame)
    level = frame.project.threshold
    return Threshold(sigmoid, level) if sigmoid and level else None


def threshold_text(level: float) -> str:
    return f"+1 where P(+1) ≥ {show(level, 12)}"


def prediction_remark(frame: Frame) -> str:
    """Return what to say of saved predictions: that a threshold made them, or that they lack probabilities."""
    level = frame.project.threshold
    if frame.project.has_probabilities and not calibrated_model(frame):
        return "There are no probabilities, so the threshold was not used." if level else "There are no probabilities."
    return f"They are {threshold_text(level)}." if level else ""


def probability_text(data: Dataset, probabilities: Vector) -> str:
    """Return one point's probability of +1, or with several classes those of its two likeliest."""
    if not data.is_multiclass:
        return f"P(+1) = {show_fixed(probabilities[1])}"
    likeliest = np.argsort(-probabilities, kind="stable")[:2]
    return ", ".join(f"P({data.class_names[label]}) = {show_fixed(probabilities[label], 2)}" for label in likeliest)


def probe_text(frame: Frame) -> str:
    """Return the probabilities at the probe and what a threshold makes of them, or "" where there are none."""
    probe = frame.project.view.probe
    model = calibrated_model(frame)
    if probe is None or model is None or not model.has_value_at(probe):
        return ""
    probabilities = model.predict_proba([probe])[0]
    if not np.isfinite(probabilities).all():
        return ""
    text = probability_text(frame.project.data, probabilities)
    if threshold := frame.project.threshold:
        text += " → +1" if probabilities[1] >= threshold else " → −1"
    return text


def calibration_text(calibration: Calibration) -> str:
    """Return the sigmoid with its A and B, or how those of several machines are combined."""
    if calibration.class_count == 2:
        sigmoid = calibration.sigmoids[0]
        sign = "−" if sigmoid.b < 0 else "+"
        return f"P(+1) = 1/(1 + exp({show(sigmoid.a, 3)}·f {sign} {show(round(abs(sigmoid.b), 6), 3)}))"
    method = "normalised sigmoids" if calibration.sides[0].negative is None else "pairwise coupling"
    return f"Probabilities by {method}"


def calibration_warning(calibration: Calibration) -> str:
    return NO_BETTER_THAN_CHANCE if calibration.class_count == 2 and calibration.sigmoids[0].a >= 0 else ""
