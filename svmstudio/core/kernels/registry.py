"""The list of kernels, in the order in which they are offered."""

from svmstudio.core.errors import SettingError
from svmstudio.core.kernels import laplacian, linear, logistic, polynomial, rbf, sigmoid
from svmstudio.core.kernels.base import Kernel

KERNELS: dict[str, type[Kernel]] = {
    kernel.name: kernel
    for kernel in (
        linear.Linear,
        polynomial.Polynomial,
        rbf.RBF,
        laplacian.Laplacian,
        sigmoid.Sigmoid,
        logistic.Logistic,
    )
}


def kernel_named(name: str) -> type[Kernel]:
    if name not in KERNELS:
        raise SettingError(f"There is no kernel called “{name[:40]}”. Choose from {', '.join(KERNELS)}.")
    return KERNELS[name]
