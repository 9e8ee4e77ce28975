"""The rows of a test file or of a file to predict, and how they join a model or a project that may be narrower."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.core import features
from svmstudio.core.arrays import Indices
from svmstudio.core.dataset import Dataset
from svmstudio.core.encoding import filled
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import joined_names
from svmstudio.core.features import Features
from svmstudio.core.model import Machine, Model
from svmstudio.core.point_tags import NO_TAGS, PointTags
from svmstudio.core.settings import Settings
from svmstudio.core.source_rows import NO_SOURCE, SourceRows
from svmstudio.core.text.bag_of_words import WordCounts
from svmstudio.core.text.options import WordOptions
from svmstudio.core.tuning.splits import repeated_count
from svmstudio.core.vocabulary import adding_texts
from svmstudio.files.project.capacity import check_fits_in_project
from svmstudio.files.readers.limits import check_shape, check_sparse_shape
from svmstudio.project.project import Project


@dataclass(frozen=True, eq=False)
class MatchedRows:
    """The usable rows of a test file, or of a file to predict."""

    x: Features
    """The data's features, then the `extra_features`."""
    y: NDArray[Any] | None
    """Class indices or values, as in `Dataset.y`. None for a file that was read without labels."""
    lines: Indices
    """Where each row is in the file."""
    skipped: int
    notes: tuple[str, ...]
    extra_features: Sequence[str] = ()
    """What a LIBSVM file has beyond the data's features. The data is 0 there, which still adds to distances."""
    other_classes: str = ""
    """A list of the classes whose rows were left out, because the data does not have them."""
    has_labels: bool = True
    """Whether `y` came from the file. In novelty detection, rows with no label are taken as normal."""
    missing: PointTags = NO_TAGS
    """The cells that were filled, as in `Dataset.missing`, with these rows numbered from 1."""
    unseen: dict[str, PointTags] = field(default_factory=dict)
    """For each categorical column, the rows of the categories that have no feature."""
    source: SourceRows = NO_SOURCE
    """What a labelled file holds besides these rows' features, with these rows numbered from 1."""
    sheets: tuple[str, ...] = ()
    """The file's sheets or groups of arrays. `sheet` is the one that was read."""
    sheet: str | None = None
    counts: tuple[WordOptions, WordCounts] | None = None
    """Of texts: the options by which their words were counted, and the counts."""

    def __len__(self) -> int:
        return len(self.lines)

    def widened_model(self, data: Dataset, model: Model) -> Model:
        """Return a model of this data as one that takes these rows, with their `extra_features`."""
        if not self.extra_features:
            return model
        return replace(model, machines=tuple(self._widened_machine(data, machine) for machine in model.machines))

    def repeated_count(self, data: Dataset) -> int:
        """Return how many of these rows are among the data's rows: with the same label, if these have labels."""
        if self.y is None:
            unlabelled = replace(self, y=np.zeros(len(self), data.y.dtype))
            return unlabelled.repeated_count(replace(data, y=np.zeros_like(data.y)))
        is_as_narrow = features.absolute(self.x[:, data.p :]).sum(axis=1) == 0
        return repeated_count(data, features.take_rows(self.x[:, : data.p], is_as_narrow), self.y[is_as_narrow])

    def name_among_test_files(self, data: Dataset, file_name: str) -> str:
        """Return the file's name, with a number if it is taken by a file that has few of these rows."""
        taken = dict(data.test_files.items())
        name = file_name
        number = 1
        while name in taken:
            earlier = data.taking(data.rows_of(taken[name]))
            if 2 * self.repeated_count(earlier) > max(len(earlier), len(self)):
                break
            number += 1
            name = f"{file_name} ({number})"
        return name

    def replaced_ids(self, data: Dataset, file_name: str) -> Indices:
        """Return the test points that these rows replace: those of a file with this name, or with the same rows."""
        replaced = [
            ids
            for name, ids in data.test_files.items()
            if name == file_name or len(ids) == len(self) == self.repeated_count(data.taking(data.rows_of(ids)))
        ]
        return np.concatenate([data.ids[:0], *replaced])

    def added_to(self, project: Project, file_name: str) -> Project:
        """Return the project with these labelled rows as the test points of this file. Its fit stays as it is."""
        replaced = project.data.rows_of(self.replaced_ids(project.data, file_name))
        project = project.with_data(project.data.without(replaced))
        data = project.data
        settings = project.settings
        if features.is_sparse(self.x):
            data = replace(data, x=self._with_room(data, settings))
        elif self.extra_features:
            check_shape(len(data) + len(self), self.x.shape[1])
        if self.extra_features:
            settings = self._widened(settings)
            data = replace(
                data,
                x=features.widened(data.x, len(self.extra_features)),
                feature_names=joined_names(data.feature_names, self.extra_features),
                extra_features=joined_names(data.extra_features, self.extra_features),
                image_shape=None,
            )
        earlier = data.source.left_out.of_files(data.test_files.names)
        left_out = replace(self.source.left_out, test_files=(file_name,) * len(self.source.left_out))
        rows = replace(self, source=replace(self.source, left_out=left_out))
        data = rows.appended_to(replace(data, source=replace(data.source, left_out=earlier)), test=True)
        test_files = data.test_files.joined(PointTags.of({file_name: data.ids[-len(self) :]}))
        return project.with_problem(replace(data, test_files=test_files), settings)

    def appended_to(self, data: Dataset, *, test: bool) -> Dataset:
        """Return the data, which must have all their features, with these labelled rows at its end."""
        assert self.y is not None
        offset = data.last_id
        if data.bag:
            longer = adding_texts(data, self._counts_for(data.bag.options), self.y, test=test)
        else:
            longer = data.adding(self.x, self.y, test=test)
        data = replace(
            longer,
            source=longer.source.joined(self.source, offset),
            missing=data.missing.joined(self.missing, offset),
            categorical=tuple(
                replace(column, unseen=column.unseen.joined(self.unseen.get(column.name, NO_TAGS), offset))
                for column in data.categorical
            ),
        )
        check_fits_in_project(data)
        # The training rows may have changed while the file was being read.
        return filled(data, data.ids[-len(self) :])

    def _counts_for(self, options: WordOptions) -> WordCounts:
        if not (self.counts and options.counts_like(self.counts[0])):
            raise DataError("The choice of words changed while the texts were being read. Read them again.")
        return self.counts[1]

    def _widened_machine(self, data: Dataset, machine: Machine) -> Machine:
        if machine.solution is None:
            return machine
        function = machine.solution.function
        rows = function.rows if machine.rows is None else machine.rows[function.rows]
        settings = self._widened(function.settings)
        count = len(self.extra_features)
        plane = None
        if settings.feature_map != "none":
            support = settings.fitted_space(features.widened(data.points(rows), count))
        else:
            support = features.widened(function.support, count)
            if function.plane:
                origin, weights = (np.pad(each, (0, count)) for each in (function.plane.origin, function.plane.weights))
                plane = replace(function.plane, origin=origin, weights=weights)
        function = replace(function, settings=settings, support=support, plane=plane, feature_count=data.p + count)
        return replace(machine, solution=replace(machine.solution, function=function))

    def _with_room(self, data: Dataset, settings: Settings) -> Features:
        """Return the data's points, stored so that these sparse rows can join them, or refuse past a limit."""
        x = data.x
        rows = len(data) + len(self)
        width = self.x.shape[1]
        if settings.scaling.is_centred:
            check_shape(rows, width, "Scaling has centred the data and made it dense. With these rows it")
        elif data.missing or data.categorical:
            check_shape(rows, width, "Data with categories or filled values is dense. With these rows it")
        elif not features.fits_dense(rows, width):
            x = features.as_sparse(x)
            check_sparse_shape(rows, width, x.nnz + features.stored_values(self.x).size, "With these rows, the data")
        return x

    def _widened(self, settings: Settings) -> Settings:
        """Return the settings with the extra features left unscaled."""
        return replace(settings, scaling=settings.scaling.widened(len(self.extra_features)))
