"""How a model is scored on rows that it was not fitted to: by k folds, by leave-one-out or on a validation set."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np

from svmstudio.core.arrays import Mask
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import learnt_from_training
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.scores import SCORE_KEYS, RowPredictions, score_for
from svmstudio.core.tuning.splits import check_enough, check_folds, check_seed, fold_numbers

ValidationMethod = Literal["folds", "loo", "set"]
# With more folds than this, what each one learns is worked out again whenever it is needed, to save memory.
MOST_FOLDS_KEPT = 10


@dataclass(frozen=True)
class Validation:
    folds: int = 5
    seed: int = 0
    method: ValidationMethod = "folds"
    source: str = ""
    """The validation set: the name of a test file, or "" for the held-out points."""
    score: str = ""
    """The key of a `Score`. One that the task lacks stands for the task's usual score."""

    def __post_init__(self) -> None:
        check_folds(self.folds)
        check_seed(self.seed)
        if max(self.folds, self.seed) >= 2**63:
            raise SettingError("The number of folds and the seed can have at most 18 digits.")
        if self.method not in get_args(ValidationMethod) or self.score not in ("", *SCORE_KEYS):
            raise SettingError("There is no such way to score a model.")

    def rows_of_set(self, data: Dataset) -> Mask:
        """Return which test rows are the validation set. With another method, none are."""
        if self.method != "set":
            return np.zeros(len(data), bool)
        if not self.source:
            return data.test & ~data.from_test_file
        return np.isin(data.ids, dict(data.test_files.items()).get(self.source, ()))


class Folds:
    """The parts of the data that are left out in turn. A validation set is the only such part."""

    def __init__(self, data: Dataset, settings: Settings, validation: Validation) -> None:
        """Raise a DataError if there are too few points. Each fold derives its own γ if `settings.gamma_is_derived`."""
        self.method = validation.method
        self.score = score_for(data.task, validation.score)
        in_set = validation.rows_of_set(data)
        if self.method == "set":
            _check_set(data, in_set, settings)
            self.numbers = np.where(in_set, 0, -1)
            """For each row of the whole data: its fold from 0, or −1 if it is never left out."""
        elif self.method == "loo":
            check_enough(data.training, None)
            self.numbers = np.where(data.test, -1, np.cumsum(~data.test) - 1)
        else:
            self.numbers = fold_numbers(data, validation.folds, validation.seed)
        self.count = int(self.numbers.max()) + 1
        is_used = ~data.test | in_set
        used = data if is_used.all() else data.taking(is_used)
        self.data = replace(used, test=np.zeros(len(used), bool))
        """The training rows and any validation set, with none held out. All else here is about these rows."""
        self.settings = replace(settings, scaling_is_automatic=False)
        self._numbers = self.numbers[is_used]
        self._learnt: dict[int, tuple[Dataset, Settings]] = {}
        guessed = RowPredictions.guessed(used)
        self.baseline = float(np.mean([self.score.of(guessed.taking(rows)) for rows in self.scored_parts()]))
        """The score of the `constant_guess`."""
        if np.isnan(self.baseline):
            raise DataError(f"{self.score.name} needs points of both classes in the validation set. Use another score.")

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what the folds have learnt, which is as large as the data for each of them."""
        return vars(self) | {"_learnt": {}}

    def part(self, fold: int) -> Mask:
        left_out: Mask = self._numbers == fold
        return left_out

    def scored_parts(self) -> list[Mask]:
        """Return the sets of rows that each get a score. Leave-one-out scores all its predictions together."""
        return [self._numbers >= 0] if self.method == "loo" else [self.part(fold) for fold in range(self.count)]

    def learnt(self, fold: int) -> tuple[Dataset, Settings]:
        """Return the data and the settings as they are `learnt_without` this fold."""
        found = self._learnt.get(fold) or self.learnt_without(self.part(fold))
        if self.count <= MOST_FOLDS_KEPT:
            self._learnt[fold] = found
        return found

    def learnt_without(self, left_out: Mask) -> tuple[Dataset, Settings]:
        """Return the data with these rows held out, and the settings, with nothing learnt from these rows."""
        return learnt_from_training(replace(self.data, test=left_out), self.settings)

    @cached_property
    def learn_nothing(self) -> bool:
        """Whether every fold is sure to have the same features and the same kernel."""
        data = self.data
        settings = self.settings
        derives_gamma = settings.gamma_is_derived and settings.gamma is not None
        return not (settings.scaling.kind != "none" or derives_gamma or data.missing or data.categorical or data.bag)


def _check_set(data: Dataset, in_set: Mask, settings: Settings) -> None:
    if not in_set.any():
        raise DataError("There is no validation set. Hold out some points, or load a file of them.")
    if settings.formulation.missing_points(data):
        raise DataError("There are too few training points to fit a model. Add points.")
    if data.task == "novelty" and data.y[in_set].all():
        raise DataError("The validation set needs some points that are labelled novel, to score each model by.")
