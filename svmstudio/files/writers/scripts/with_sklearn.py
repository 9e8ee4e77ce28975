"""The script that reproduces a fit with scikit-learn's SVC or SVR."""

import math

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import target_spread
from svmstudio.core.dual import class_weights
from svmstudio.core.kernels import Kernel
from svmstudio.core.model import Solution
from svmstudio.files.writers.scripts import parts

# LIBSVM keeps its kernel in single precision, so a tighter tolerance only makes it run longer.
TOLERANCE = 1e-7


def sklearn_script(data: Dataset, solution: Solution) -> str:
    """Return the script, or raise a SettingError where scikit-learn cannot express the problem."""
    settings = solution.function.settings
    squared = parts.has_squared_slack(solution, "scikit-learn")
    hard = math.isinf(solution.cost)
    regression = data.task == "regress"
    lines = [] if hard else [parts.cost_line(solution)]
    weights = class_weights(data, settings)
    if solution.norm is None:
        lines.append(
            "# This kernel is not positive semi-definite on these points. The problem can then have several\n"
            "# stationary points, and scikit-learn may stop at another one than SVM Studio did."
        )

    fitted, queried, arguments = "Z[train]", "Z", _kernel_arguments(settings.kernel)
    shift = ""
    if squared or settings.kernel.name == "logistic":
        parts.check_dense(len(data.training), "Use fewer points, or k = 1 with another kernel than the logistic.")
        lines.append(parts.kernel_matrix(settings.kernel))
        fitted, queried, arguments = "K[train]", "K", ['kernel="precomputed"']
    elif settings.kernel.name == "linear":
        lines.append("middle = Z[train].mean(axis=0)  # centring changes no f(x), and saves digits")
        fitted, queried, shift = "Z[train] - middle", "Z - middle", " - model.coef_[0] @ middle"
    if squared:
        lines.append(
            "# Squared slack (k = 2) is a hard margin with 1 / (2C) added to the kernel's diagonal.\n"
            f"ridge = np.diag(1 / (2 * C * {parts.cost_factors('y[train]', weights)}))"
        )
        fitted += " + ridge"
    if hard or squared:
        lines.append("# scikit-learn has no hard margin, but any C that no multiplier reaches gives the same fit.")
        arguments.append(f"C={100 * float(np.abs(solution.mu).max()) or 1:.0e}")
    else:
        arguments.append("C=C")
        if weights != (1, 1):
            arguments.append(f"class_weight={{-1: {weights[0]}, 1: {weights[1]}}}")
    if regression:
        arguments.append(f"epsilon={float(settings.epsilon)!r}")
    arguments.append(f"tol={TOLERANCE * (target_spread(data) if regression else 1):.0e}")

    estimator = "SVR" if regression else "SVC"
    lines += [
        f"model = {estimator}({', '.join(arguments)})",
        f"model.fit({fitted}, y[train])",
        f"f = model.{'predict' if regression else 'decision_function'}({queried})",
        f"intercept, n_support = model.intercept_[0]{shift}, len(model.support_)",
        "# scikit-learn keeps its kernel in single precision, so expect a small difference that grows with C.",
    ]
    return parts.assemble("scikit-learn", f"from sklearn.svm import {estimator}", data, solution, ["\n".join(lines)])


def _kernel_arguments(kernel: Kernel) -> list[str]:
    used = {"poly": ("gamma", "degree", "coef0"), "rbf": ("gamma",), "sigmoid": ("gamma", "coef0")}
    return [f'kernel="{kernel.name}"', *(f"{name}={getattr(kernel, name)}" for name in used.get(kernel.name, ()))]
