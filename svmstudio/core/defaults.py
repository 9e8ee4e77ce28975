"""Settings that are derived from the data, always from its training rows."""

from dataclasses import replace

import numpy as np

from svmstudio.core import features
from svmstudio.core.dataset import Dataset
from svmstudio.core.encoding import encoded
from svmstudio.core.feature_names import places_of
from svmstudio.core.features import Features
from svmstudio.core.formulations.base import Formulation
from svmstudio.core.formulations.registry import formulations_for
from svmstudio.core.kernels.base import GAMMA, Kernel
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.typed import typed_kernel
from svmstudio.core.scaling import ScaleKind, Scaling, centres_and_spreads, varying_features
from svmstudio.core.settings import Settings
from svmstudio.core.typed_features import lost_features, renumbered

# Features are left unscaled while their spreads agree to this factor and their values are of order 1.
SPREAD_RATIO = 10.0
ORDINARY_SIZES = (0.03, 30.0)


def is_like_word_counts(x: Features) -> bool:
    """Return whether the rows are sparse, and use far too many features to be dense, as texts do."""
    return features.is_sparse(x) and not features.fits_dense(x.shape[0], len(features.used_columns(x)))


def automatic_scale(x: Features) -> ScaleKind:
    """Return "standard" where the spreads differ over tenfold or the values are far from order 1."""
    if not x.shape[0]:
        return "none"
    varies = varying_features(x)
    if not varies.any():
        return "none"
    if is_like_word_counts(x):
        # Standardising would make the rarest features count most.
        return "none" if np.abs(features.stored_values(x)).max() <= ORDINARY_SIZES[1] else "range"
    means, spreads = (moment[varies] for moment in features.column_moments(x))
    is_ordinary = spreads.max() >= ORDINARY_SIZES[0] and np.hypot(means, spreads).max() <= ORDINARY_SIZES[1]
    return "none" if is_ordinary and spreads.max() <= SPREAD_RATIO * spreads.min() else "standard"


def derived_scaling(kind: ScaleKind, kernel: type[Kernel], data: Dataset) -> Scaling:
    """Return the scaling of the training rows. Sparse ones stay uncentred where that gives the same model."""
    if kind == "none":
        return Scaling()
    return Scaling.derived(kind, data.training.x, centres_sparse=_centres_sparse(kernel, data))


def scaling_for_kernel(scaling: Scaling, kernel: type[Kernel], data: Dataset) -> Scaling:
    """Return the scaling as it is, unless the rows are sparse and this kernel needs them centred, or no longer does."""
    is_outdated = features.is_sparse(data.x) and scaling.is_centred != _centres_sparse(kernel, data)
    return derived_scaling(scaling.kind, kernel, data) if is_outdated else scaling


def depends_on_origin(kernel: type[Kernel], data: Dataset) -> bool:
    """Return whether the model changes when all the points are moved alike."""
    return not (kernel.is_local or (kernel.is_linear and data.task != "novelty"))


def _centres_sparse(kernel: type[Kernel], data: Dataset) -> bool:
    return depends_on_origin(kernel, data) and features.fits_dense(len(data), data.p)


def default_gamma(kernel: type[Kernel], scaling: Scaling, data: Dataset) -> float:
    """Return the γ that this kernel starts with on this data."""
    x = data.training.x
    if x.shape[0] and not varying_features(x).any():
        # Otherwise γ would grow until the rounding errors counted.
        x = features.take_rows(x, slice(1))
    z = scaling.apply(x)
    if features.is_sparse(z) and z.shape[0] and scaling.kind != "none":
        # γ is that of the centred rows. It rests on each feature's mean and deviation, which these two rows share.
        means, deviations = features.column_moments(z)
        means -= centres_and_spreads(scaling.kind, x)[0] / np.asarray(scaling.spread)
        z = np.array([means - deviations, means + deviations])
    if data.extra_features:
        is_own = (places_of(data.extra_features, data.feature_names) < 0) | (features.non_zero_counts(x) > 0)
        # The features after the last one of the training rows would not be in a file of those rows alone.
        width = int(np.flatnonzero(is_own).max(initial=0)) + 1
        z = features.take_columns(z, np.arange(width))
    return kernel.gamma_for(z)


def gamma_follows(settings: Settings, data: Dataset) -> bool:
    """Return whether γ is the one that these training rows give. It is not after it was set, or after an edit."""
    return settings.gamma_is_derived and settings.gamma == default_gamma(type(settings.kernel), settings.scaling, data)


def with_kernel(settings: Settings, kind: type[Kernel], data: Dataset) -> Settings:
    """Return the settings with this kernel and no explicit map. Only remembered parameters keep their values."""
    old = settings.kernel
    usual = type(old)().values
    remembered = dict(settings.remembered)
    for parameter in old.parameters:
        if parameter.is_remembered and old.values[parameter.name] != usual[parameter.name]:
            remembered[parameter.name] = old.values[parameter.name]
    kernel = kind().with_values(**{name: value for name, value in remembered.items() if kind.parameter(name)})
    scaling = scaling_for_kernel(settings.scaling, kind, data)
    return replace(
        settings,
        scaling=scaling,
        kernel=kernel.with_gamma(default_gamma(kind, scaling, data)),
        feature_map="none",
        gamma_is_derived=True,
        remembered=tuple(sorted(item for item in remembered.items() if not kind.parameter(item[0]))),
    )


def with_typed_kernel(settings: Settings, formula: str, data: Dataset) -> Settings:
    """Return the settings with the kernel of this formula. Its parameters keep the values that the user gave them."""
    kind = typed_kernel(formula)
    if kind is type(settings.kernel):
        return settings
    kept = {name: value for name, value in settings.kernel.values.items() if kind.parameter(name)}
    if gamma_follows(settings, data):
        kept.pop(GAMMA.name, None)
    changed = with_kernel(settings, kind, data).with_kernel_values(**kept)
    return replace(changed, gamma_is_derived=changed.gamma_is_derived or settings.gamma_is_derived)


def rederived(settings: Settings, data: Dataset, scale: ScaleKind | None = None) -> Settings:
    """Return the settings with the scaling, and a derived γ, taken afresh from this data."""
    scaling = derived_scaling(scale or settings.scaling.kind, type(settings.kernel), data)
    kernel = settings.kernel
    if settings.gamma_is_derived and settings.gamma is not None:
        kernel = kernel.with_gamma(default_gamma(type(kernel), scaling, data))
    is_automatic = settings.scaling_is_automatic and scale is None and len(data) > 0
    return replace(settings, scaling=scaling, kernel=kernel, scaling_is_automatic=is_automatic)


def for_other_features(settings: Settings, before: Dataset, after: Dataset) -> Settings:
    """Return the settings with the scaling and a derived γ of data that has other features.

    A typed map or kernel keeps to the features that it names. If one has gone, the map is removed, and the kernel
    gives way to the one that the data would start with.
    """
    if not lost_features(settings, before.feature_names, after.feature_names):
        return rederived(renumbered(settings, before.feature_names, after.feature_names), after)
    settings = rederived(replace(settings, feature_map="none"), after)
    if lost_features(settings, before.feature_names, after.feature_names):
        return with_kernel(settings, _usual_kernel(after, after.training.x), after)
    return settings


def learnt_from_training(data: Dataset, settings: Settings) -> tuple[Dataset, Settings]:
    """Return the data and the settings with everything that is learnt from data taken from the training rows.

    That is the vocabulary, the categories, the values that fill missing cells, the scaling and a derived γ. Every new
    split, and every fold of cross-validation, goes through here. A typed formula keeps to the features that it names.
    """
    names = data.feature_names
    data = encoded(data)
    settings = renumbered(settings, names, data.feature_names)
    if not settings.scaling_is_automatic:
        return data, rederived(settings, data)
    return data, replace(rederived(settings, data, automatic_scale(data.training.x)), scaling_is_automatic=True)


def formulation_after_split(formulation: Formulation, before: Dataset, after: Dataset) -> Formulation:
    """Return the formulation in which each value that is still the default for the data follows the new split."""
    old_defaults = formulation.suited_to(before).values
    new_defaults = formulation.suited_to(after).values
    following = {name: new_defaults[name] for name, value in formulation.values.items() if value == old_defaults[name]}
    return formulation.with_values(**following)


def suited_to(data: Dataset, kernel: type[Kernel] | None = None, scale: ScaleKind | None = None) -> Settings:
    """Return the settings that freshly opened data starts with. No `scale` means the automatic choice.

    Texts start with the linear kernel and no scaling. Large sparse data is linear too, and all else has the RBF kernel.
    """
    x = data.training.x
    kernel = kernel or _usual_kernel(data, x)
    scale = scale or ("none" if data.bag else None)
    formulation = formulations_for(data.task)[0].suited_to(data)
    scaling = Scaling.derived(scale or automatic_scale(x), x)
    settings = Settings(formulation=formulation, scaling=scaling, scaling_is_automatic=scale is None)
    return with_kernel(settings, kernel, data)


def _usual_kernel(data: Dataset, training_x: Features) -> type[Kernel]:
    return Linear if data.bag or is_like_word_counts(training_x) else RBF
