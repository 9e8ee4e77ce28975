"""A model apart from any data, so that it can be kept while the points, the split or the features change."""

from dataclasses import dataclass, field, replace
from typing import Literal, Self

from svmstudio.core import features
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import rederived
from svmstudio.core.scaling import ScaleKind, Scaling
from svmstudio.core.settings import Settings

LearningMethod = Literal["svm", "logistic", "lda"]


@dataclass(frozen=True)
class Recipe:
    method: LearningMethod = "svm"
    settings: Settings = field(default_factory=Settings)
    """An SVM's, with no scaling. Its γ is a number that stays."""
    scale: ScaleKind = "none"

    @classmethod
    def of(cls, settings: Settings) -> Self:
        plain = replace(settings, scaling=Scaling(), gamma_is_derived=False, remembered=(), scaling_is_automatic=False)
        return cls("svm", plain, settings.scaling.kind)

    def settings_for(self, data: Dataset, present: Scaling) -> Settings:
        """Return the settings for this data. They take the `present` scaling if it is of their kind."""
        # Whether sparse rows are centred depends on the kernel.
        if present.kind == self.scale and not features.is_sparse(data.x):
            return replace(self.settings, scaling=present)
        return rederived(self.settings, data, self.scale)
