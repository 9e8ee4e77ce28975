"""The models that the gallery sets side by side."""

from dataclasses import dataclass, replace

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import default_gamma
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.settings import Settings

# Data whose default γ lies in this range is of the size that the usual constants were chosen for.
USUAL_GAMMAS = (0.1, 2.0)


@dataclass(frozen=True)
class Preset:
    title: str
    settings: Settings


def shared_settings(settings: Settings) -> Settings:
    """Return the settings with the kernel and C, which each preset sets for itself, at fixed values."""
    return replace(settings, kernel=RBF(), feature_map="none", gamma_is_derived=False, remembered=()).with_cost(1.0)


def presets_for(data: Dataset, settings: Settings) -> tuple[Preset, ...]:
    """Return the models. Each has its own kernel and C, and keeps the rest of the settings.

    The constants are the usual ones, for a plane of features of order 1. Other data has them in units of its default γ.
    """
    derived = default_gamma(RBF, settings.scaling, data)
    gamma = 1.0 if data.p <= 2 and USUAL_GAMMAS[0] <= derived <= USUAL_GAMMAS[1] else derived
    rbf = RBF(gamma / 1.5)
    models: tuple[tuple[str, Kernel, float], ...] = (
        ("Linear", Linear(), 1),
        *((f"Degree {degree}", Polynomial(gamma, degree), 1) for degree in (3, 4, 5)),
        ("RBF", rbf, 1),
        ("Narrow RBF", RBF(gamma * 1000), 1),
        ("Wide RBF", RBF(gamma / 1000), 1),
        ("Sigmoid", Sigmoid(gamma / 10), 10),
        ("RBF, low C", rbf, 0.01),
        ("RBF, high C", rbf, 1000),
    )
    shared = shared_settings(settings)
    return tuple(
        Preset(title, replace(shared, kernel=kernel).with_cost(data.target_spread * cost))
        for title, kernel, cost in models
    )
