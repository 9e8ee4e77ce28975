"""What the scripts have in common: the points, the fitted space, the kernel and the closing comparison.

Users' text enters a script only through `repr`, never in a comment or a docstring.
"""

import math

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.feature_maps import FeatureMap
from svmstudio.core.kernels import Kernel
from svmstudio.core.model import Solution
from svmstudio.core.settings import Settings
from svmstudio.files.phrases import number_text

# A dense matrix of this order takes 200 MB, and a solver holds several.
MOST_DENSE_ROWS = 5_000

_MAPS: dict[FeatureMap, str] = {
    "squares": "Z = np.hstack([Z, Z**2])",
    "circle": "Z = np.hstack([Z**2, np.sqrt(2) * Z, np.ones((len(Z), 1))])",
    "quadratic": "j, k = np.triu_indices(Z.shape[1], 1)\n"
    "Z = np.hstack([np.ones((len(Z), 1)), np.sqrt(2) * Z, Z**2, np.sqrt(2) * Z[:, j] * Z[:, k]])",
}


def assemble(packages: str, importing: str, data: Dataset, solution: Solution, fitting: list[str]) -> str:
    """Return the script. `fitting` sees `Z`, `y` and `train`, and leaves `f`, `intercept` and `n_support`."""
    blocks = [
        f'"""A fit from SVM Studio, reproduced on its own. It needs: pip install {packages}"""',
        f"import numpy as np\n{importing}",
        _points(data, solution),
        _fitted_space(solution.function.settings),
        *fitting,
        'print("Support vectors:", n_support)\n'
        'print("Intercept, in the space that was fitted:", intercept)\n'
        'print("Largest difference from SVM Studio\'s f(x):", np.abs(f - studio_f).max())',
    ]
    if data.test.any():
        score = 'accuracy:", np.mean(np.where(f >= 0, 1, -1)[~train] == y[~train])'
        if data.task == "regress":
            score = 'mean squared error:", np.mean((f - y)[~train] ** 2)'
        blocks[-1] += f'\nprint("Held-out {score})'
    return "\n\n".join(blocks) + "\n"


def kernel_matrix(kernel: Kernel) -> str:
    """Return the lines that make `K`, between every point and every training point."""
    argument = f"{kernel.gamma!r} * Z @ Z[train].T + {kernel.coef0!r}"
    formulas = {
        "linear": "Z @ Z[train].T",
        "poly": f"({argument}) ** {kernel.degree}",
        "rbf": f"np.exp(-{kernel.gamma!r} * np.array([((Z[train] - z) ** 2).sum(axis=1) for z in Z]))",
        "sigmoid": f"np.tanh({argument})",
        "logistic": f"0.5 + 0.5 * np.tanh(({argument}) / 2)  # = 1 / (1 + exp(-u)), without overflow",
    }
    return f"# The {kernel.name} kernel, between every point and every training point.\nK = {formulas[kernel.name]}"


def cost_line(solution: Solution) -> str:
    """Return the line that sets a finite `C`."""
    settings = solution.function.settings
    remark = f"  # the cost at which the slack meets the budget t = {settings.budget:g}"
    return f"C = {float(solution.cost)!r}{remark if settings.trade_off == 'budget' else ''}"


def cost_factors(labels: str, weights: tuple[float, float]) -> str:
    """Return an expression for each point's factor on C."""
    negative, positive = weights
    return f"np.ones(len({labels}))" if weights == (1, 1) else f"np.where({labels} > 0, {positive}, {negative})"


def has_squared_slack(solution: Solution, library: str) -> bool:
    """Return whether k = 2. No other exponent but 1 leaves a quadratic program, so the rest are refused."""
    exponent = 1 if math.isinf(solution.cost) else solution.function.settings.slack_exponent
    if exponent not in (1, 2):
        raise SettingError(
            f"With the slack exponent k = {exponent:g} the dual is not a quadratic program, so {library} cannot "
            "express it. Set k to 1 or 2 to export a script."
        )
    return exponent == 2


def check_dense(order: int, remedy: str) -> None:
    if order > MOST_DENSE_ROWS:
        raise SettingError(
            f"This script would need a {order:,} × {order:,} matrix, and the limit is {MOST_DENSE_ROWS:,}. {remedy}"
        )


def _points(data: Dataset, solution: Solution) -> str:
    table = np.column_stack([data.x, data.y, ~data.test, solution.f])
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


def _fitted_space(settings: Settings) -> str:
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
        lines += ["# The explicit feature map.", _MAPS[settings.feature_map]]
    return "\n".join(lines)
