"""A script's `decision_function`, `predict` and `predict_proba`. They use its `f_of`, `features_of` and `machines`."""

import numpy as np

from svmstudio.core.calibration import LEAST_PAIRWISE, Calibration
from svmstudio.core.dataset import NOVELTY_CLASSES, Dataset
from svmstudio.core.model import Model
from svmstudio.files.readers.classes import class_values
from svmstudio.files.writers.scripts.stored_values import StoredValues, function

_DECISION = """\
X = features_of(rows)
f = np.concatenate([f_of(fitted_space(X[i : i + 1000])) for i in range(0, X.shape[0], 1000)])
if not np.isfinite(f).all():
    raise ValueError("A row has a missing value, or lies where the model's formula has no value.")
return f"""

_PAIRS_VOTE = """\
votes = np.zeros((len(f), len(classes)))
for (negative, positive, *_), column in zip(machines, f.T):
    votes[:, positive] += column >= -on_boundary
    votes[:, negative] += column < -on_boundary
return votes.argmax(axis=1)"""

_PLATT = "-np.logaddexp(0, platt_A * f + platt_B)"
_SHARES = """\
log_p = {platt}
p = np.zeros((len(f), len(classes)))
p[:, [positive for _, positive, *_ in machines]] = np.exp(log_p - log_p.max(axis=1, keepdims=True))
return p / p.sum(axis=1, keepdims=True)"""
_COUPLING = """\
# Pairwise coupling, by the second method of Wu, Lin and Weng. r[:, i, j] is P(class i | class i or j).
pairwise = np.exp({platt}).clip({least!r}, 1 - {least!r})
r = np.zeros((len(f), len(classes), len(classes)))
for (negative, positive, *_), column in zip(machines, pairwise.T):
    r[:, positive, negative], r[:, negative, positive] = column, 1 - column
Q = np.eye(len(classes)) * (r**2).sum(axis=1)[:, None] - r * r.transpose(0, 2, 1)
used = sorted({{side for machine in machines for side in machine[:2]}})
p = np.zeros((len(f), len(classes)))
p[:, used] = np.linalg.solve(Q[:, used][:, :, used] + 1, np.ones((len(f), len(used), 1)))[:, :, 0].clip(min=0)
return p / p.sum(axis=1, keepdims=True)"""


def label_names(data: Dataset, stored: StoredValues) -> str:
    """Return the line that names the classes or the target."""
    if data.task == "regress":
        return f"target = {data.target_name!r}"
    classes = stored.value("classes", class_values(NOVELTY_CLASSES if data.task == "novelty" else data.class_names))
    return f"# The classes{', which are counted from 0' if data.is_multiclass else ' −1 and +1'}.\n{classes}"


def predicting_blocks(data: Dataset, model: Model, level: float | None, stored: StoredValues, digits: int) -> list[str]:
    """Return the functions that users call. The script's f is good to about so many `digits`."""
    shape = ", with a column for each machine" if data.is_multiclass else ""
    decision = function("decision_function(rows)", f"Return f(x) for each row{shape}.", [_DECISION])
    if data.task == "regress":
        return [decision, function("predict(rows)", "Return each row's value.", ["return decision_function(rows)"])]
    calibration = model.calibration
    values = []
    if calibration and level:
        values.append(f"threshold = {level!r}")
        rule = "Return 1 where the probability of +1 reaches the threshold, and otherwise 0."
        lines = ["return (probabilities(f)[:, 1] >= threshold).astype(int)"]
    elif data.is_multiclass and model.sides[0].negative is None:
        rule = "Return the index of the class whose machine has the largest f."
        lines = [f"return np.array([positive for _, positive, *_ in machines])[f.round({digits}).argmax(axis=1)]"]
    else:
        values.append(f"on_boundary = {_rounding(data, model, digits):.0e}  # an f this near to 0 counts as 0")
        rule = "Return 1 where f ≥ 0, and otherwise 0."
        lines = ["return (f >= -on_boundary).astype(int)"]
        if data.is_multiclass:
            rule = "Return the index of the class with the most votes. A tie goes to the earliest."
            lines = [_PAIRS_VOTE]
    predict = ["return np.array(classes)[class_indices(decision_function(rows))]"]
    blocks = [
        decision,
        function("class_indices(f)", rule, lines),
        function("predict(rows)", "Return each row's class.", predict),
    ]
    if calibration:
        values.append("# Platt's sigmoid is P(+1 | x) = 1 / (1 + exp(A f + B)), fitted by cross-validation.")
        values.append(stored.array("platt_A", [sigmoid.a for sigmoid in calibration.sigmoids]))
        values.append(stored.array("platt_B", [sigmoid.b for sigmoid in calibration.sigmoids]))
        blocks += _probability_functions(data, calibration)
    return ["\n".join(values), *blocks]


def _rounding(data: Dataset, model: Model, digits: int) -> float:
    """Return the size of an f that may be 0 but for rounding. In novelty detection, f grows with the data."""
    sizes = [float(np.abs(solution.f).max()) for solution in model.solutions]
    largest = min(filter(None, sizes), default=0.0)
    rounding = 10.0**-digits * (largest if data.task == "novelty" else min(largest, 1.0))
    return float(max(rounding, model.solutions[0].function.zero_below))


def _probability_functions(data: Dataset, calibration: Calibration) -> list[str]:
    if not data.is_multiclass:
        lines = [f"p = np.exp({_PLATT})", "return np.column_stack([1 - p, p])"]
    elif calibration.sides[0].negative is None:
        lines = [_SHARES.format(platt=_PLATT)]
    else:
        lines = [_COUPLING.format(platt=_PLATT, least=LEAST_PAIRWISE)]
    summary = "Return each row's probabilities, in the order of `classes`."
    return [
        function("probabilities(f)", "Return the probability of each class, from the decision values.", lines),
        function("predict_proba(rows)", summary, ["return probabilities(decision_function(rows))"]),
    ]
