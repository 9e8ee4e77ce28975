"""The models that the gallery sets side by side."""

from dataclasses import dataclass, replace

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import default_gamma, scaling_for_kernel
from svmstudio.core.formulations.base import COST
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.axes import nu_values, with_tuned

# Data whose default γ lies in this range is of the size that the usual constants were chosen for.
USUAL_GAMMAS = (0.1, 2.0)
# A large, an ordinary and a small ν, as shares of the greatest that the data allows.
NU_SHARES = {"classify": (0.9, 0.5, 0.05), "novelty": (0.5, 0.1, 0.01)}


@dataclass(frozen=True)
class Preset:
    title: str
    settings: Settings


def shared_settings(settings: Settings) -> Settings:
    """Return the settings with the kernel and C or ν, which each preset sets for itself, at fixed values."""
    plain = replace(settings, kernel=RBF(), feature_map="none", gamma_is_derived=False, remembered=())
    return with_tuned(plain, 1.0)


def presets_for(data: Dataset, settings: Settings) -> tuple[Preset, ...]:
    """Return the models. Each has its own kernel and C or ν, and keeps the rest of the settings.

    The constants are the usual ones, for a plane of features of order 1. Other data has them in units of its default γ.
    """
    derived = default_gamma(RBF, settings.scaling, data)
    gamma = 1.0 if data.p <= 2 and USUAL_GAMMAS[0] <= derived <= USUAL_GAMMAS[1] else derived
    rbf = RBF(gamma / 1.5)
    parameter = settings.formulation.tuned_parameter
    if parameter is COST:
        low, usual, high, for_sigmoid = (data.target_spread * cost for cost in (0.01, 1, 1000, 10))
    else:
        high, usual, low = nu_values(data, settings, NU_SHARES[data.task])
        for_sigmoid = usual
    models: tuple[tuple[str, Kernel, float], ...] = (
        ("Linear", Linear(), usual),
        *((f"Degree {degree}", Polynomial(gamma, degree), usual) for degree in (3, 4, 5)),
        ("RBF", rbf, usual),
        ("Narrow RBF", RBF(gamma * 1000), usual),
        ("Wide RBF", RBF(gamma / 1000), usual),
        ("Sigmoid", Sigmoid(gamma / 10), for_sigmoid),
        (f"RBF, low {parameter.symbol}", rbf, low),
        (f"RBF, high {parameter.symbol}", rbf, high),
    )
    shared = shared_settings(settings)
    presets = []
    for title, kernel, value in models:
        own = replace(shared, kernel=kernel, scaling=scaling_for_kernel(shared.scaling, type(kernel), data))
        presets.append(Preset(title, with_tuned(own, value)))
    return tuple(presets)
