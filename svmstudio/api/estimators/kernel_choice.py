"""From the parameters `kernel`, `gamma`, `degree` and `coef0` to one of the core's kernels."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np

from svmstudio.api.estimators.parameter_rules import ParameterError
from svmstudio.core import features
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.errors import FormulaError
from svmstudio.core.features import Features
from svmstudio.core.kernels.base import GAMMA, OFFSET, Kernel
from svmstudio.core.kernels.polynomial import DEGREE
from svmstudio.core.kernels.precomputed import Precomputed
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.kernels.typed import typed_kernel

KernelChoice: TypeAlias = str | Callable[[Any, Any], Any]
GammaChoice: TypeAlias = float | Literal["scale", "auto"]


def kernel_kind(owner: str, text: str) -> type[Kernel]:
    """Return the built-in kernel of this name, or the kernel of this formula."""
    if text in KERNELS:
        return KERNELS[text]
    try:
        return typed_kernel(text)
    except FormulaError as error:
        names = ", ".join(map(repr, [*KERNELS, Precomputed.name]))
        raise ParameterError(
            f"The 'kernel' parameter of {owner} must be one of {names}, a formula in x and z, or a function. "
            f"Got {text!r} instead, which fails as a formula: {error}"
        ) from None


def gamma_value(choice: GammaChoice, x: Features, weights: Vector | None) -> float:
    """Return γ. For "scale", a row counts in the variance as often as its weight says."""
    if not isinstance(choice, str):
        return float(choice)
    if choice == "auto":
        return 1 / int(x.shape[1])
    if weights is None or np.ptp(weights) == 0:
        return Kernel.gamma_for(x)
    if not features.variance(features.take_rows(x, weights > 0)):
        return 1.0
    shares = weights / (weights.sum() * x.shape[1])
    mean = float((shares @ x).sum())
    if isinstance(x, np.ndarray):
        variance = shares @ features.squared_norms(x - mean)
    else:
        counts = np.diff(x.indptr)
        variance = shares.repeat(counts) @ (x.data - mean) ** 2 + shares @ (x.shape[1] - counts) * mean**2
    return 1 / max(x.shape[1] * float(variance), 1e-300)


def kernel_with(kind: type[Kernel], gamma: float, degree: int, coef0: float) -> Kernel:
    """Return the kernel with those of the values that it uses.

    scikit-learn allows γ = 0 and any degree, and the core's kernels do not. A formula then stands in for the kernel.
    """
    values = {GAMMA.name: gamma, DEGREE.name: degree, OFFSET.name: coef0}
    if not kind.formula and kind.parameter(DEGREE.name) and not DEGREE.allows(degree):
        kind = typed_kernel(f"(gamma * dot(x, z) + r)^{degree}" if degree else "1")
    own = {parameter.name: values[parameter.name] for parameter in kind.parameters}
    if not kind.formula and own.get(GAMMA.name) == 0:
        origin = np.zeros((1, 1))
        constant = kind().with_values(**own | {GAMMA.name: 1.0}).matrix(origin, origin).item()
        return typed_kernel(repr(constant))()
    return kind().with_values(**own)


def called_kernel(function: Callable[[Any, Any], Any], rows: Any, training: Any) -> Matrix:
    """Return K between these rows and the training rows, which may be anything that the user's function takes."""
    result = function(rows, training)
    k = np.asarray(result.toarray() if hasattr(result, "toarray") else result)
    k = k if k.dtype == np.float32 else k.astype(np.float64, copy=False)
    shape = (row_count(rows), row_count(training))
    if k.shape != shape:
        raise ValueError(
            f"The kernel function must return a matrix of shape {shape}, with a row for each sample in its first "
            f"argument and a column for each in its second, but the shape is {k.shape}."
        )
    if not np.isfinite(k).all():
        raise ValueError("The kernel function returned NaN or infinity.")
    return k


def row_count(rows: Any) -> int:
    return int(rows.shape[0]) if hasattr(rows, "shape") else len(rows)
