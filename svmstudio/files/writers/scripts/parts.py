"""The pieces of code that the scripts share: the fitted space, the kernel and the costs."""

import math
from dataclasses import replace

from svmstudio.core import features
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.expression.nodes import (
    DOT,
    MANHATTAN_DISTANCE,
    SQUARED_DISTANCE,
    Coordinate,
    Reduction,
    is_constant,
    walk,
)
from svmstudio.core.expression.printing import numpy_pair_style, numpy_style, written
from svmstudio.core.expression.vectors import in_sums
from svmstudio.core.feature_maps import map_expressions
from svmstudio.core.model import Solution
from svmstudio.core.settings import Settings
from svmstudio.files.writers.scripts.stored_values import StoredValues, function

# A dense matrix of this order takes 200 MB, and a solver holds several.
MOST_DENSE_ROWS = 5_000

_PRODUCTS = "(A @ B.T).toarray()"
_SPARSE_STYLE = replace(
    numpy_style("A", "B"),
    measures={
        DOT: _PRODUCTS,
        SQUARED_DISTANCE: f"((A * A).sum(axis=1)[:, None] + (B * B).sum(axis=1) - 2 * {_PRODUCTS}).clip(min=0)",
        MANHATTAN_DISTANCE: "np.array([abs(B - A[[i] * B.shape[0]]).sum(axis=1) for i in range(A.shape[0])])",
    },
)
_COORDINATES_PER_LINE = 3
_KERNEL_BY_ROWS = """\
K = np.empty((len(A), len(z)))
for i, x in enumerate(A):
    with np.errstate(over="ignore", divide="ignore"):  # an infinite part may still give the right limit
        K[i] = np.ravel({formula})
return K"""


def stays_sparse(data: Dataset, settings: Settings) -> bool:
    """Return whether the script's `Z` is a sparse matrix. Centring and feature maps need a dense one."""
    return features.is_sparse(data.x) and not settings.scaling.is_centred and settings.feature_map == "none"


def kernel_function(data: Dataset, settings: Settings) -> str:
    """Return the code of `kernel`. It is printed from the parsed formula, so no typed text goes into the script."""
    kernel = settings.kernel
    formula = in_sums(kernel.expression)
    is_sparse = stays_sparse(data, settings)
    if is_constant(formula) or any(isinstance(node, Coordinate | Reduction) for node in walk(formula)):
        if is_sparse and not features.fits_dense(len(data), data.p):
            raise SettingError(
                "A script works out this formula on dense rows, and the data is too large for that. "
                "One in dot(x, z) and norm(x - z) alone keeps the rows sparse."
            )
        lines = [
            "A, z = A.toarray(), z.toarray()" if is_sparse else "",
            _KERNEL_BY_ROWS.format(formula=written(formula, numpy_pair_style(), kernel.values)),
        ]
        return function("kernel(A, z)", "Return the typed kernel between each row x of A and each row of z.", lines)
    code = f"return {written(formula, _SPARSE_STYLE if is_sparse else numpy_style('A', 'B'), kernel.values)}"
    # In a local kernel, exp has a negative argument and cannot overflow.
    if "np.exp" in code and not kernel.is_local:
        code = f'with np.errstate(over="ignore"):  # an infinite exp still gives the right limit\n    {code}'
    summary = f"Return the {kernel.adjective} kernel between each row of A and each row of B."
    return function("kernel(A, B)", summary, [code])


def cost_constants(data: Dataset, solution: Solution, is_weighted: bool) -> dict[str, object]:
    """Return a finite `C`, and the `weights` on it for the classes −1 and +1 if the model has any."""
    constants: dict[str, object] = {"C": float(solution.cost)}
    if is_weighted:
        constants["weights"] = tuple(map(float, solution.cost_form.weights_by_class(data)))
    return constants


def cost_remarks(solution: Solution) -> list[str]:
    """Return a comment on where C comes from, unless the user gave it."""
    formulation = solution.function.settings.formulation
    if solution.cost_form.is_budgeted:
        return [f"# C is the cost at which the slack meets the budget t = {solution.cost_form.budget:g}."]
    if formulation.name != solution.cost_form.name:
        phrases = ", ".join(formulation.summary())
        return [f"# This {solution.cost_form.title} has the same solution as {formulation.title} with {phrases}."]
    return []


def cost_factors(labels: str, is_weighted: bool) -> str:
    """Return the code for each point's factor on C. `labels` is the code for the points' signs."""
    return f"np.where({labels} > 0, weights[1], weights[0])" if is_weighted else f"np.ones(len({labels}))"


def has_squared_slack(solution: Solution, library: str) -> bool:
    """Return whether k = 2. No other exponent but 1 leaves a quadratic program, so the rest are refused."""
    exponent = 1 if math.isinf(solution.cost) else solution.cost_form.exponent
    if exponent not in (1, 2):
        raise SettingError(
            f"With the slack exponent k = {exponent:g} the dual is not a quadratic program, so {library} cannot "
            "express it. Set k to 1 or 2, or export the script for NumPy."
        )
    return exponent == 2


def check_dense(order: int, remedy: str) -> None:
    """Refuse a script that needs a dense square matrix of this order, if that is past the limit."""
    if order > MOST_DENSE_ROWS:
        raise SettingError(
            f"This script would need a {order:,} × {order:,} matrix, and the limit is {MOST_DENSE_ROWS:,}. {remedy}"
        )


def fitted_space(settings: Settings, data: Dataset, stored: StoredValues) -> tuple[str, str]:
    """Return the lines that set the scaling's numbers, and the code of `fitted_space`, which scales and then maps."""
    scaling = settings.scaling
    is_sparse = stays_sparse(data, settings)
    lines = []
    if features.is_sparse(data.x) and not is_sparse:
        if not features.fits_dense(len(data), data.p):
            raise SettingError(
                "A script of this model needs the points as a dense matrix, and they are too many. "
                "Choose a built-in kernel and no feature map, or save the project."
            )
        lines.append("X = X.toarray()")
    values = []
    if scaling.kind != "none":
        values.append(f"# The {scaling.kind} scaling, with the very numbers that SVM Studio used.")
        values += [] if is_sparse else [stored.array("centre", scaling.centre)]
        values.append(stored.array("spread", scaling.spread))
        sparse_lines = ["X = X.copy()", "X.data /= spread[X.indices]  # centring would fill in the zeros"]
        lines += sparse_lines if is_sparse else ["X = (X - centre) / spread"]
    lines += ["return X"] if settings.feature_map == "none" else _map_lines(settings, data)
    steps = ["scaled"] * (scaling.kind != "none") + ["mapped"] * (settings.feature_map != "none")
    summary = f"Return the points as the kernel sees them: {' and then '.join(steps) or 'unscaled'}."
    return "\n".join(values), function("fitted_space(X)", summary, lines)


def _map_lines(settings: Settings, data: Dataset) -> list[str]:
    """Return the lines that apply the explicit feature map, with a formula for each coordinate."""
    style = numpy_style("X", "X")
    coordinates = [f"{written(each, style)}," for each in map_expressions(settings.feature_map, data.p)]
    starts = range(0, len(coordinates), _COORDINATES_PER_LINE)
    rows = ["    " + " ".join(coordinates[start : start + _COORDINATES_PER_LINE]) for start in starts]
    return ["return np.column_stack(np.broadcast_arrays(", *rows, "))"]
