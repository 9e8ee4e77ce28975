"""Choose the label, the features and the classes of open data again, without its file."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmstudio.core.arrays import Indices, Mask
from svmstudio.core.dataset import Dataset
from svmstudio.core.encoding import encoded
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.feature_names import names_at, places_of
from svmstudio.core.phrases import quoted
from svmstudio.core.point_tags import PointTags
from svmstudio.core.tuning.splits import NOVEL_ROWS, held_out_count, holding_out
from svmstudio.files.readers.building import build_dataset
from svmstudio.files.readers.preview import ImportOptions, choices_under
from svmstudio.files.readers.restored_table import RestoredTable
from svmstudio.project.project import Project
from svmstudio.project.reshaping import with_other_columns


class PreparedProject(NamedTuple):
    project: Project
    notes: tuple[str, ...]
    """Everything that was decided on the way, in sentences."""
    warnings: tuple[str, ...]
    """What was lost: test files, or the kernel."""
    skipped: int


def prepared_project(project: Project, restored: RestoredTable, options: ImportOptions) -> PreparedProject:
    """Return the project with the data that these options give from its restored table. The model stays if it can."""
    old = project.data
    imported = build_dataset(restored.table, choices_under(restored.table, options))
    data = _with_details_of(old, imported.data)
    if _label_choices(options) == _label_choices(restored.options):
        data = _with_classes_of(old, data)
    ids = restored.ids[imported.rows]
    warnings = [
        f"No row of the test file {quoted(name)} suits these choices, so it is left out."
        for name in old.test_files.names
        if " ".join(name.split()) not in (*data.test_files.names, NOVEL_ROWS)
    ]
    if ids.all():
        data = _renumbered(data, ids)
    else:
        project = project.with_view(selection=())
        data = _holding_out_further(data, ids == 0, project)
    changed = with_other_columns(project, data)
    before = project.settings
    after = changed.settings
    if after.kernel.name != before.kernel.name:
        warnings.append(f"The old model did not suit, so this one has the {after.kernel.adjective} kernel.")
    elif after.feature_map == "none" != before.feature_map:
        warnings.append("The feature map did not suit the new features, so it is removed.")
    return PreparedProject(changed, imported.notes, tuple(warnings), len(imported.skipped))


def _holding_out_further(data: Dataset, is_new: Mask, project: Project) -> Dataset:
    """Return the data with the same share of its new points held out as of the project's, which stay as they are."""
    held_out = held_out_count(project.data)
    test = data.test.copy()
    # There may be too few new points to hold any out.
    with suppress(DataError, SettingError):
        share = held_out / (held_out + project.data.training_count) if held_out else 0
        test[is_new] = holding_out(data.taking(is_new), share, project.view.hold_out.seed).test
    return encoded(replace(data, test=test)) if held_out else data


def _label_choices(options: ImportOptions) -> ImportOptions:
    return replace(options, features=None, missing="skip")


def _with_details_of(old: Dataset, data: Dataset) -> Dataset:
    """Return the data with what a table cannot say."""
    is_still_used = places_of(data.feature_names, old.extra_features) >= 0
    return replace(
        data,
        credit=old.credit,
        titles=old.titles,
        image_shape=old.image_shape if data.feature_names == old.feature_names else None,
        extra_features=names_at(old.extra_features, np.flatnonzero(is_still_used)),
        source=replace(data.source, layout=old.source.layout),
    )


def _with_classes_of(old: Dataset, data: Dataset) -> Dataset:
    """Return data that has the old label with the old classes too: in their order, and with any that are empty."""
    if data.task == "regress":
        return data
    if old.source.threshold and data.source.threshold:
        # The median of other rows gives other names. Only names that the user gave stay.
        is_renamed = old.class_names != old.source.threshold.class_names(old.target_name)
        return replace(data, class_names=old.class_names) if is_renamed else data
    if not set(data.class_names) <= set(old.class_names):
        return data
    indices = np.array([old.class_names.index(name) for name in data.class_names])
    source = replace(data.source, threshold=old.source.threshold)
    return replace(data, y=indices[data.y], class_names=old.class_names, source=source)


def _renumbered(data: Dataset, ids: Indices) -> Dataset:
    """Return data whose points are numbered from 1 with these numbers instead."""
    numbers = np.append(0, ids)

    def tags(each: PointTags) -> PointTags:
        return replace(each, ids=numbers[each.ids])

    left_out = replace(data.source.left_out, after=numbers[data.source.left_out.after])
    return replace(
        data,
        ids=ids,
        test_files=tags(data.test_files),
        missing=tags(data.missing),
        categorical=tuple(replace(column, unseen=tags(column.unseen)) for column in data.categorical),
        source=replace(data.source, ids=ids, left_out=left_out),
    )
