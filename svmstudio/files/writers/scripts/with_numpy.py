"""The script that holds the solution itself. It fits nothing, so it suits any model and starts at once."""

import numpy as np

from svmstudio.core import features
from svmstudio.core.dataset import Dataset
from svmstudio.core.model import Model
from svmstudio.core.multiclass import TRUE_DECIMALS
from svmstudio.files.writers.model_files import ModelFiles
from svmstudio.files.writers.scripts import parts
from svmstudio.files.writers.scripts.assembly import ScriptBody, assemble, machine_list, outcome_phrase, studio_outcome
from svmstudio.files.writers.scripts.stored_values import StoredValues, function

# A linear model needs no points. It keeps this many to check itself on.
_CHECKED_POINTS = 5


def numpy_script(data: Dataset, model: Model, level: float | None = None) -> ModelFiles:
    """Return the script of a solved model."""
    stored = StoredValues()
    planes = [solution.function.plane for solution in model.solutions if solution.function.plane]
    has_weights = len(planes) == len(model.machines) and (
        len(planes) == 1 or features.fits_dense(len(planes), len(planes[0].weights))
    )
    values = [machine_list(model, stored, [], [[] for _ in model.sides])] if data.is_multiclass else []
    if has_weights:
        points = data.taking(np.arange(min(len(data), _CHECKED_POINTS)))
        meaning = f"# A few points to check the script on: their features, and {outcome_phrase(data)}."
        code = stored.points(points.x, studio_outcome(points, model))
        weights = np.column_stack([plane.weights for plane in planes])
        values.append(
            stored.table("weights", weights) if data.is_multiclass else stored.array("weights", weights[:, 0])
        )
        intercepts = [plane.height - float(plane.origin @ plane.weights) for plane in planes]
        kernel = ""
        terms = "Z @ weights"
    else:
        coefficients, constants = model.function.as_sums()
        points = data.taking(model.function.rows)
        details = studio_outcome(points, model)
        if data.is_multiclass:
            meaning = f"# The support vectors: their features, and {outcome_phrase(data)}."
            values.append("# A row for each support vector, and a column for each machine.")
            values.append(stored.table("coefficients", coefficients))
        else:
            meaning = f"# The support vectors: their features, their coefficients in f, and {outcome_phrase(data)}."
            details = {"coefficients": coefficients[:, 0], **details}
        code = stored.points(points.x, details)
        values.append("support = fitted_space(X)")
        intercepts = constants.tolist()
        kernel = parts.kernel_function(data, model.solutions[0].function.settings)
        terms = "kernel(Z, support) @ coefficients"
    values.append(stored.array("intercept", intercepts) if data.is_multiclass else f"intercept = {intercepts[0]!r}")
    f_of = function("f_of(Z)", "Return f at points of the fitted space.", [f"return {terms} + intercept"])
    body = ScriptBody(f"{meaning}\n{code}", [kernel, "\n".join(values), f_of], [], TRUE_DECIMALS)
    return assemble(data, model, level, stored, body)
