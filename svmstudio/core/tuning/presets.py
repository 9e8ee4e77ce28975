"""The models that the gallery sets side by side."""

from dataclasses import dataclass, replace

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import default_gamma, target_spread
from svmstudio.core.kernels import Kernel
from svmstudio.core.settings import Settings
from svmstudio.core.trade_off import with_cost

# Data whose default γ lies in this range is of the size that the usual constants were chosen for.
LIKE_THE_LECTURE = (0.1, 2.0)


@dataclass(frozen=True)
class Preset:
    title: str
    settings: Settings


def shared_settings(settings: Settings) -> Settings:
    """Return the settings with all that the models choose for themselves reset."""
    return with_cost(replace(settings, kernel=Kernel(), feature_map="none", gamma_is_derived=False), 1.0)


def presets_for(data: Dataset, settings: Settings) -> tuple[Preset, ...]:
    """Return the models. Each has its own kernel and C, and keeps the rest of the settings.

    The constants are the usual ones, for a plane of features of order 1. Other data has them in units of its default γ.
    """
    natural = default_gamma("rbf", settings.scaling, data)
    gamma = 1.0 if data.p <= 2 and LIKE_THE_LECTURE[0] <= natural <= LIKE_THE_LECTURE[1] else natural
    cost = target_spread(data) if data.task == "regress" else 1.0
    rbf = Kernel("rbf", gamma / 1.5)
    models = (
        ("Linear", Kernel("linear"), 1),
        *((f"Degree {degree}", Kernel("poly", gamma, degree, coef0=1.0), 1) for degree in (3, 4, 5)),
        ("RBF", rbf, 1),
        ("Narrow RBF", Kernel("rbf", gamma * 1000), 1),
        ("Wide RBF", Kernel("rbf", gamma / 1000), 1),
        ("Sigmoid", Kernel("sigmoid", gamma / 10), 10),
        ("RBF, low C", rbf, 0.01),
        ("RBF, high C", rbf, 1000),
    )
    plain = shared_settings(settings)
    return tuple(
        Preset(title, with_cost(replace(plain, kernel=kernel), cost * factor)) for title, kernel, factor in models
    )
