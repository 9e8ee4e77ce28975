"""The script that reproduces a fit with scikit-learn's estimators."""

import math
from functools import partial

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.formulations.base import COST, SLACK_EXPONENT
from svmstudio.core.formulations.nu import NU
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.model import Model, Solution
from svmstudio.files.writers.model_files import ModelFiles
from svmstudio.files.writers.scripts import parts
from svmstudio.files.writers.scripts.assembly import MachineCode, assemble, refitting_body
from svmstudio.files.writers.scripts.stored_values import StoredValues

# LIBSVM keeps its kernel in single precision, so a tighter tolerance only makes it run longer.
_TOLERANCE = 1e-7
_TRADE_OFF = (COST.name, SLACK_EXPONENT.name)


def sklearn_script(data: Dataset, model: Model, level: float | None = None) -> ModelFiles:
    """Return the script, or raise a SettingError where scikit-learn cannot express the problem."""
    solutions = model.solutions
    cost_form = solutions[0].cost_form
    if data.task == "novelty" and cost_form.values[NU.name] == 1:
        raise SettingError("scikit-learn's one-class SVM has no finite intercept at ν = 1. Choose a smaller ν.")
    has_nu_form = data.task != "novelty" and NU.name in solutions[0].function.settings.formulation.values
    uses_nu = has_nu_form and all(map(_has_free_points_on_both_sides, solutions))
    estimator = f"Nu{cost_form.sklearn_name}" if uses_nu else cost_form.sklearn_name
    stored = StoredValues()
    stored.imports.add(f"from sklearn.svm import {estimator}")
    remarks = []
    if any(solution.norm is None for solution in solutions):
        remarks.append(
            "# This kernel is not positive semi-definite on these points. The problem can then have several\n"
            "# stationary points, and scikit-learn may stop at another one than SVM Studio did."
        )
    if any(np.ptp(solution.intercept_interval) > _TOLERANCE * data.target_spread for solution in solutions):
        remarks.append(
            "# With no free support vector, an interval of intercepts is optimal. SVM Studio takes its middle,\n"
            "# and scikit-learn may take one of its ends, which shifts f(x) by a constant."
        )
    body = refitting_body(data, model, stored, partial(_machine_code, estimator, uses_nu, remarks))
    return assemble(data, model, level, stored, body)


def _has_free_points_on_both_sides(solution: Solution) -> bool:
    """Return whether ν determines f. Otherwise scikit-learn's ν form may take another of the optimal ones, or fail."""
    function = solution.function
    free = function.coefficients[np.abs(function.coefficients) < solution.bounds[function.rows]]
    return bool(np.any(free > 0) and np.any(free < 0))


def _machine_code(
    estimator: str, uses_nu: bool, remarks: list[str], data: Dataset, solution: Solution, is_weighted: bool
) -> MachineCode:
    kernel = solution.function.settings.kernel
    cost_form = solution.cost_form
    is_squared = parts.has_squared_slack(solution, "scikit-learn")
    is_hard = math.isinf(solution.cost)
    lines = list(remarks)
    constants: dict[str, object] = {}

    # The code for what the estimator is fitted on, for what it predicts, and for its intercept.
    training_input = "Z"
    whole_input = "new"
    intercept = "model.intercept_[0]"
    is_precomputed = is_squared or kernel.sklearn_name is None
    if is_precomputed:
        parts.check_dense(data.training_count, _remedy_for_size())
        training_input = "kernel(Z, Z)"
        whole_input = "kernel(new, Z)"
        arguments = ['kernel="precomputed"']
    else:
        arguments = _kernel_arguments(kernel)
        # One class is separated from the origin, so its points must stay where they are.
        if kernel.is_linear and data.task != "novelty" and not parts.stays_sparse(data, solution.function.settings):
            lines.append("middle = Z.mean(axis=0)  # centring changes no f(x), and saves digits")
            training_input += " - middle"
            whole_input += " - middle"
            intercept += " - model.coef_[0] @ middle"
    if is_squared:
        lines.append(
            "# Squared slack (k = 2) is a hard margin with 1 / (2C) added to the kernel's diagonal.\n"
            f"ridge = np.diag(1 / (2 * C * {parts.cost_factors('y', is_weighted)}))"
        )
        training_input += " + ridge"

    tolerance = _TOLERANCE * data.target_spread
    # The formulation's own parameters have scikit-learn's names. Those of a cost form's trade-off are dealt with here.
    stated = solution.function.settings.formulation if uses_nu else cost_form
    arguments += [f"{name}={stated.values[name]!r}" for name in stated.values if name not in _TRADE_OFF]
    if uses_nu and data.task == "classify":
        # Its tolerance applies before f is multiplied by C.
        constants["tolerance"] = float(f"{tolerance / max(solution.cost, 1):.0e}")
    elif is_hard or is_squared:
        constants |= parts.cost_constants(data, solution, is_weighted) if is_squared else {}
        constants["large_C"] = float(f"{100 * np.abs(solution.mu).max() or 1:.0e}")
        lines.append("# scikit-learn has no hard margin, but any C that no multiplier reaches gives the same fit.")
        arguments.append("C=large_C")
    elif cost_form.has_trade_off:
        constants |= parts.cost_constants(data, solution, is_weighted)
        lines += [] if uses_nu else parts.cost_remarks(solution)
        arguments.append("C=C, class_weight={-1: weights[0], 1: weights[1]}" if "weights" in constants else "C=C")
    arguments.append("tol=tolerance" if "tolerance" in constants else f"tol={tolerance:.0e}")

    method = "predict" if data.task == "regress" else "decision_function"
    lines += [
        "# scikit-learn keeps its kernel in single precision, so expect a small difference that grows with C.",
        f"model = {estimator}({', '.join(arguments)})",
        f"model.fit({training_input}{'' if data.task == 'novelty' else ', y'})",
        f"return lambda new: model.{method}({whole_input}), {intercept}, len(model.support_)",
    ]
    return MachineCode(constants, lines, is_precomputed)


def _kernel_arguments(kernel: Kernel) -> list[str]:
    return [f'kernel="{kernel.sklearn_name}"', *(f"{name}={value!r}" for name, value in kernel.values.items())]


def _remedy_for_size() -> str:
    """Return how to do without the precomputed kernel matrix."""
    precomputed = " or the ".join(kind.adjective for kind in KERNELS.values() if kind.sklearn_name is None)
    return f"Use fewer points, or k = 1 with another kernel than the {precomputed}, or export the script for NumPy."
