"""What the scripts have in common: the points, the fitted space, the kernel and the closing comparison.

Users' text enters a script only through `repr`, never in a comment or a docstring.
"""

import math

import numpy as np

from svmstudio.core.dataset import Dataset, Task
from svmstudio.core.errors import SettingError
from svmstudio.core.expression.printing import numpy_style, written
from svmstudio.core.feature_maps import map_expressions
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.model import Solution
from svmstudio.core.settings import Settings
from svmstudio.files.phrases import number_text

# A dense matrix of this order takes 200 MB, and a solver holds several.
MOST_DENSE_ROWS = 5_000

_STYLE = numpy_style("Z", "Z[train]")
_COORDINATES_PER_LINE = 3
_HELD_OUT_SCORES: dict[Task, str] = {
    "classify": 'print("Held-out accuracy:", np.mean(np.where(f >= 0, 1, -1)[~train] == y[~train]))',
    "regress": 'print("Held-out mean squared error:", np.mean((f - y)[~train] ** 2))',
}


def assemble(packages: str, import_line: str, data: Dataset, solution: Solution, fitting: list[str]) -> str:
    """Return the script. The blocks of `fitting` use `Z`, `y` and `train`, and set `f`, `intercept` and `n_support`."""
    report = [
        'print("Support vectors:", n_support)',
        'print("Intercept, in the space that was fitted:", intercept)',
        'print("Largest difference from SVM Studio\'s f(x):", np.abs(f - studio_f).max())',
    ]
    if data.test.any():
        report.append(_HELD_OUT_SCORES[data.task])
    blocks = [
        f'"""A fit from SVM Studio, reproduced on its own. It needs: pip install {packages}"""',
        f"import numpy as np\n{import_line}",
        _points(data, solution),
        _fitted_space(solution.function.settings, data.p),
        *fitting,
        "\n".join(report),
    ]
    return "\n\n".join(blocks) + "\n"


def kernel_matrix(kernel: Kernel) -> str:
    """Return the lines that make `K`, between every point and every training point."""
    code = f"K = {written(kernel.expression, _STYLE, kernel.values)}"
    # In a local kernel, exp has a negative argument and cannot overflow.
    if "np.exp" in code and not kernel.is_local:
        code = f'with np.errstate(over="ignore"):  # an infinite exp still gives the right limit\n    {code}'
    return f"# The {kernel.name} kernel, between every point and every training point.\n{code}"


def cost_line(solution: Solution) -> str:
    """Return the line that sets a finite `C`."""
    line = f"C = {float(solution.cost)!r}"
    if solution.cost_form.is_budgeted:
        line += f"  # the cost at which the slack meets the budget t = {solution.cost_form.budget:g}"
    return line


def cost_factors(labels: str, data: Dataset, solution: Solution) -> str:
    """Return the code for each point's factor on C. `labels` is the code for the points' signs."""
    if not solution.cost_form.is_weighted(data):
        return f"np.ones(len({labels}))"
    negative, positive = solution.cost_form.weights_by_class(data)
    return f"np.where({labels} > 0, {positive}, {negative})"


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


def _points(data: Dataset, solution: Solution) -> str:
    """Return the lines that make `X`, `y`, `train` and `studio_f`."""
    table = np.column_stack([data.points(), data.targets, ~data.test, solution.f])
    names = f"classes = {dict(zip((-1, 1), data.class_names, strict=True))!r}"
    return "\n".join(
        [
            f"features = {list(data.feature_names)!r}",
            names if data.task == "classify" else f"target = {data.target_name!r}",
            "# One point a line: its features, y, 1 if it is fitted or 0 if it is held out, and SVM Studio's f(x).",
            'table = np.loadtxt("""',
            *(" ".join(map(number_text, row)) for row in table.tolist()),
            '""".splitlines(), ndmin=2)',
            "X, y, train, studio_f = table[:, :-3], table[:, -3], table[:, -2] == 1, table[:, -1]",
        ]
    )


def _fitted_space(settings: Settings, feature_count: int) -> str:
    """Return the lines that make `Z`: the points, scaled and then mapped."""
    scaling = settings.scaling
    lines = ["Z = X  # no scaling"]
    if scaling.kind != "none":
        lines = [
            f"# The {scaling.kind} scaling, with the very numbers that SVM Studio used.",
            f"centre = np.array({list(scaling.centre)!r})",
            f"spread = np.array({list(scaling.spread)!r})",
            "Z = (X - centre) / spread",
        ]
    if settings.feature_map != "none":
        coordinates = [f"{written(each, _STYLE)}," for each in map_expressions(settings.feature_map, feature_count)]
        lines += ["# The explicit feature map.", "Z = np.column_stack(np.broadcast_arrays("]
        for start in range(0, len(coordinates), _COORDINATES_PER_LINE):
            lines.append("    " + " ".join(coordinates[start : start + _COORDINATES_PER_LINE]))
        lines.append("))")
    return "\n".join(lines)
