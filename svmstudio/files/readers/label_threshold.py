"""Two classes from a numeric label, which is split at its median or at a value."""

import numpy as np

from svmstudio.core.arrays import Vector
from svmstudio.core.errors import DataError
from svmstudio.core.numbers import show
from svmstudio.core.phrases import counted, quoted
from svmstudio.core.source_rows import LabelThreshold
from svmstudio.files.readers.choices import ColumnChoices
from svmstudio.files.readers.label_classes import LabelReading
from svmstudio.files.readers.split_column import files_of_test_rows
from svmstudio.files.readers.table import DataColumn, DataTable


def chosen_threshold(table: DataTable, choices: ColumnChoices) -> LabelThreshold | None:
    """Return where the label is split, if it is."""
    if choices.threshold is None or choices.label is None:
        return None
    label = table.columns[choices.label]
    if label.kind == "text":
        raise DataError(
            f"Only a label of numbers can be split at a value, but {quoted(label.name)} is text. "
            "Choose another label (--label), or the class that is +1 (--positive)."
        )
    values = values_to_split(table, choices)
    is_median = choices.threshold == "median"
    value = float(np.median(values)) if isinstance(choices.threshold, str) else choices.threshold
    if not values.min() <= value < values.max():
        raise DataError(
            f"{'Every' if value < values.min() else 'No'} value of {quoted(label.name)} is above "
            f"{'its median, ' if is_median else ''}{show(value, 10)}, so there would be one class. They run from "
            f"{show(values.min(), 10)} to {show(values.max(), 10)}. Split it at a value in between (--threshold)."
        )
    return LabelThreshold(value, is_median)


def split_label(table: DataTable, choices: ColumnChoices, threshold: LabelThreshold) -> LabelReading:
    """Return the class +1 for each row above the threshold, and −1 for the others."""
    assert choices.label is not None
    label = table.columns[choices.label]
    names = threshold.class_names(label.name)
    where = "its median" if threshold.is_median else "a value"
    note = f"The label is {quoted(label.name)}, split at {where}: {quoted(names[1])} is +1 and the rest are −1."
    if ties := int(np.count_nonzero(label.values == threshold.value)):
        note += f" It is exactly {show(threshold.value, 10)} in {counted(ties, 'row')}."
    return LabelReading(threshold.classes(label.values), names, (note,))


def further_classes(label: DataColumn, threshold: LabelThreshold) -> Vector:
    """Return the classes of a further file's numeric labels. Signs, or 0 and 1, may have been split already."""
    values = set(np.unique(label.values[~np.isnan(label.values)]).tolist())
    is_split = values in ({0, 1}, {-1, 1}) and not min(values) <= threshold.value < 1
    return (LabelThreshold(0) if is_split else threshold).classes(label.values)


def values_to_split(table: DataTable, choices: ColumnChoices) -> Vector:
    """Return the labels of the rows that will be points and are from no test file, or if there are none, of all."""
    assert choices.label is not None
    label = table.columns[choices.label]
    is_labelled = ~np.isnan(label.values)
    rows = is_labelled.copy()
    rows[is_labelled] = [not name for name in files_of_test_rows(table, is_labelled)]
    for column in (table.columns[j] for j in choices.features if choices.missing == "skip"):
        if column.missing_count:
            rows &= ~np.isnan(column.values)
    return label.values[rows if rows.any() else is_labelled]
