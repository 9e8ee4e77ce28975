"""Settings that are derived from the data, always from its training rows."""

from dataclasses import replace

import numpy as np

from svmstudio.core import features
from svmstudio.core.dataset import Dataset
from svmstudio.core.features import Features
from svmstudio.core.formulations.registry import formulations_for
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.scaling import ScaleKind, Scaling
from svmstudio.core.settings import Settings

# Features are left unscaled while their spreads agree to this factor and their values are of order 1.
SPREAD_RATIO = 10.0
ORDINARY_SIZES = (0.03, 30.0)


def automatic_scale(x: Features) -> ScaleKind:
    """Return "standard" where the spreads differ over tenfold or the values are far from order 1."""
    if not x.shape[0]:
        return "none"
    low, high = features.column_ranges(x)
    varies = high > low
    if not varies.any():
        return "none"
    means, spreads = (moment[varies] for moment in features.column_moments(x))
    is_ordinary = spreads.max() >= ORDINARY_SIZES[0] and np.hypot(means, spreads).max() <= ORDINARY_SIZES[1]
    return "none" if is_ordinary and spreads.max() <= SPREAD_RATIO * spreads.min() else "standard"


def default_gamma(kernel: type[Kernel], scaling: Scaling, data: Dataset) -> float:
    """Return the γ that this kernel starts with on this data."""
    return kernel.gamma_for(scaling.apply(data.training.x))


def with_kernel(settings: Settings, kind: type[Kernel], data: Dataset) -> Settings:
    """Return the settings with this kernel and no explicit map. Only remembered parameters keep their values."""
    old = settings.kernel
    usual = type(old)().values
    remembered = dict(settings.remembered)
    for parameter in old.parameters:
        if parameter.is_remembered and old.values[parameter.name] != usual[parameter.name]:
            remembered[parameter.name] = old.values[parameter.name]
    kernel = kind().with_values(**{name: value for name, value in remembered.items() if kind.parameter(name)})
    return replace(
        settings,
        kernel=kernel.with_gamma(default_gamma(kind, settings.scaling, data)),
        feature_map="none",
        gamma_is_derived=True,
        remembered=tuple(sorted(item for item in remembered.items() if not kind.parameter(item[0]))),
    )


def rederived(settings: Settings, data: Dataset, scale: ScaleKind | None = None) -> Settings:
    """Return the settings with the scaling, and a derived γ, taken afresh from this data."""
    scaling = Scaling.derived(scale or settings.scaling.kind, data.training.x)
    kernel = settings.kernel
    if settings.gamma_is_derived:
        kernel = kernel.with_gamma(default_gamma(type(kernel), scaling, data))
    return replace(settings, scaling=scaling, kernel=kernel)


def suited_to(data: Dataset, kernel: type[Kernel] = RBF, scale: ScaleKind | None = None) -> Settings:
    """Return the settings that freshly opened data starts with. No `scale` means the automatic choice."""
    x = data.training.x
    formulation = formulations_for(data.task)[0].suited_to(data)
    scaling = Scaling.derived(scale or automatic_scale(x), x)
    return with_kernel(Settings(formulation=formulation, scaling=scaling), kernel, data)
