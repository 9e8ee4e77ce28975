"""The pieces of code that both scripts use: the fitted space, the kernel and the costs."""

import math

from svmstudio.core import features
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.expression.nodes import Coordinate, Expression, Reduction, is_constant, walk
from svmstudio.core.expression.printing import numpy_pair_style, numpy_style, written
from svmstudio.core.expression.vectors import in_sums
from svmstudio.core.feature_maps import map_expressions
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.model import Solution
from svmstudio.core.settings import Settings
from svmstudio.files.writers.scripts.sparse_points import SPARSE_STYLE, stays_sparse

# A dense matrix of this order takes 200 MB, and a solver holds several.
MOST_DENSE_ROWS = 5_000

_STYLE = numpy_style("Z", "Z[train]")
_COORDINATES_PER_LINE = 3


def kernel_matrix(data: Dataset, settings: Settings) -> str:
    """Return the lines that make `K`, between every point and every training point."""
    kernel = settings.kernel
    formula = in_sums(kernel.expression)
    if is_constant(formula) or any(isinstance(node, Coordinate | Reduction) for node in walk(formula)):
        return _densified(data, settings) + _kernel_matrix_by_rows(formula, kernel)
    code = f"K = {written(formula, SPARSE_STYLE if stays_sparse(data, settings) else _STYLE, kernel.values)}"
    # In a local kernel, exp has a negative argument and cannot overflow.
    if "np.exp" in code and not kernel.is_local:
        code = f'with np.errstate(over="ignore"):  # an infinite exp still gives the right limit\n    {code}'
    return f"# The {kernel.name} kernel, between every point and every training point.\n{code}"


def _densified(data: Dataset, settings: Settings) -> str:
    """Return the line, if one is needed, that makes `Z` dense for a formula that goes through every feature."""
    if not stays_sparse(data, settings):
        return ""
    if not features.fits_dense(len(data), data.p):
        raise SettingError(
            "A script works out this formula on dense rows, and the data is too large for that. "
            "One in dot(x, z) and norm(x - z) alone keeps the rows sparse."
        )
    return "Z = csr_array(Z).toarray()\n\n\n"


def _kernel_matrix_by_rows(formula: Expression, kernel: Kernel) -> str:
    """The code is printed from the parsed formula. None of the typed text goes into the script."""
    return (
        "def kernel(x, z):\n"
        '    """Return the typed kernel between the point x and each row of z."""\n'
        f"    k = {written(formula, numpy_pair_style(), kernel.values)}\n"
        "    return np.broadcast_to(k, (len(z), 1)).ravel()\n\n\n"
        'with np.errstate(over="ignore", divide="ignore"):  # an infinite part may still give the right limit\n'
        "    K = np.array([kernel(x, Z[train]) for x in Z])"
    )


def cost_constants(data: Dataset, solution: Solution) -> dict[str, object]:
    """Return a finite `C`, and the `weights` on it for the classes −1 and +1 if there are any."""
    constants: dict[str, object] = {"C": float(solution.cost)}
    if weights := solution.cost_form.weights_by_class(data):
        constants["weights"] = dict(zip((-1, 1), map(float, weights), strict=True))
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


def cost_factors(labels: str, data: Dataset) -> str:
    """Return the code for each point's factor on C. `labels` is the code for the points' signs."""
    return f"np.where({labels} > 0, weights[1], weights[-1])" if data.task == "classify" else f"np.ones(len({labels}))"


def has_squared_slack(solution: Solution, library: str) -> bool:
    """Return whether k = 2. No other exponent but 1 leaves a quadratic program, so the rest are refused."""
    exponent = 1 if math.isinf(solution.cost) else solution.cost_form.exponent
    if exponent not in (1, 2):
        raise SettingError(
            f"With the slack exponent k = {exponent:g} the dual is not a quadratic program, so {library} cannot "
            "express it. Set k to 1 or 2 to export a script."
        )
    return exponent == 2


def check_dense(order: int, remedy: str) -> None:
    """Refuse a script that needs a dense square matrix of this order, if that is past the limit."""
    if order > MOST_DENSE_ROWS:
        raise SettingError(
            f"This script would need a {order:,} × {order:,} matrix, and the limit is {MOST_DENSE_ROWS:,}. {remedy}"
        )


def fitted_space(settings: Settings, data: Dataset) -> str:
    """Return the lines that make `Z`: the points, scaled and then mapped."""
    scaling = settings.scaling
    lines = ["Z = X  # no scaling"]
    if scaling.kind != "none" and stays_sparse(data, settings):
        lines = [
            f"# The {scaling.kind} scaling, with the very numbers that SVM Studio used. Sparse points are not centred.",
            f"spread = np.array({list(scaling.spread)!r})",
            "Z = X.copy()",
            "Z.data /= spread[Z.indices]",
        ]
    elif scaling.kind != "none":
        lines = [
            f"# The {scaling.kind} scaling, with the very numbers that SVM Studio used.",
            f"centre = np.array({list(scaling.centre)!r})",
            f"spread = np.array({list(scaling.spread)!r})",
            "Z = (X - centre) / spread",
        ]
    if settings.feature_map != "none":
        coordinates = [f"{written(each, _STYLE)}," for each in map_expressions(settings.feature_map, data.p)]
        lines += ["# The explicit feature map.", "Z = np.column_stack(np.broadcast_arrays("]
        for start in range(0, len(coordinates), _COORDINATES_PER_LINE):
            lines.append("    " + " ".join(coordinates[start : start + _COORDINATES_PER_LINE]))
        lines.append("))")
    return "\n".join(lines)
