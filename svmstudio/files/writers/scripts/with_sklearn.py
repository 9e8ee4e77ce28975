"""The script that reproduces a fit with scikit-learn's SVC or SVR."""

import math

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.base import COST, SLACK_EXPONENT
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.model import Solution
from svmstudio.files.writers.scripts import parts

# LIBSVM keeps its kernel in single precision, so a tighter tolerance only makes it run longer.
_TOLERANCE = 1e-7


def sklearn_script(data: Dataset, solution: Solution) -> str:
    """Return the script, or raise a SettingError where scikit-learn cannot express the problem."""
    kernel = solution.function.settings.kernel
    cost_form = solution.cost_form
    is_squared = parts.has_squared_slack(solution, "scikit-learn")
    is_hard = math.isinf(solution.cost)
    lines = [] if is_hard else [parts.cost_line(solution)]
    if solution.norm is None:
        lines.append(
            "# This kernel is not positive semi-definite on these points. The problem can then have several\n"
            "# stationary points, and scikit-learn may stop at another one than SVM Studio did."
        )

    # The code for what the estimator is fitted on, for what it predicts, and for its intercept.
    training_input = "Z[train]"
    whole_input = "Z"
    intercept = "model.intercept_[0]"
    if is_squared or kernel.sklearn_name is None:
        parts.check_dense(len(data.training), _remedy_for_size())
        lines.append(parts.kernel_matrix(kernel))
        training_input = "K[train]"
        whole_input = "K"
        arguments = ['kernel="precomputed"']
    else:
        arguments = _kernel_arguments(kernel)
        if kernel.is_linear:
            lines.append("middle = Z[train].mean(axis=0)  # centring changes no f(x), and saves digits")
            training_input += " - middle"
            whole_input += " - middle"
            intercept += " - model.coef_[0] @ middle"
    if is_squared:
        lines.append(
            "# Squared slack (k = 2) is a hard margin with 1 / (2C) added to the kernel's diagonal.\n"
            f"ridge = np.diag(1 / (2 * C * {parts.cost_factors('y[train]', data, solution)}))"
        )
        training_input += " + ridge"

    if is_hard or is_squared:
        lines.append("# scikit-learn has no hard margin, but any C that no multiplier reaches gives the same fit.")
        arguments.append(f"C={100 * float(np.abs(solution.mu).max()) or 1:.0e}")
    else:
        arguments.append("C=C")
        if cost_form.is_weighted(data):
            negative, positive = cost_form.weights_by_class(data)
            arguments.append(f"class_weight={{-1: {negative}, 1: {positive}}}")
    # C and k are dealt with above. The formulation's other parameters have scikit-learn's names.
    others = [each.name for each in cost_form.parameters if each not in (COST, SLACK_EXPONENT)]
    arguments += [f"{name}={cost_form.values[name]!r}" for name in others]
    arguments.append(f"tol={_TOLERANCE * data.target_spread:.0e}")

    estimator = cost_form.sklearn_name
    lines += [
        f"model = {estimator}({', '.join(arguments)})",
        f"model.fit({training_input}, y[train])",
        f"f = model.{'predict' if cost_form.task == 'regress' else 'decision_function'}({whole_input})",
        f"intercept, n_support = {intercept}, len(model.support_)",
        "# scikit-learn keeps its kernel in single precision, so expect a small difference that grows with C.",
    ]
    return parts.assemble("scikit-learn", f"from sklearn.svm import {estimator}", data, solution, ["\n".join(lines)])


def _kernel_arguments(kernel: Kernel) -> list[str]:
    return [f'kernel="{kernel.sklearn_name}"', *(f"{name}={value!r}" for name, value in kernel.values.items())]


def _remedy_for_size() -> str:
    """Return how to do without the precomputed kernel matrix."""
    precomputed = " or the ".join(kind.adjective for kind in KERNELS.values() if kind.sklearn_name is None)
    return f"Use fewer points, or k = 1 with another kernel than the {precomputed}."
