"""Names the columns of a further file by their order, where it or the data has no header."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import are_consecutive
from svmstudio.core.phrases import counted, listed, quoted
from svmstudio.files.readers.choices import column_index
from svmstudio.files.readers.classes import is_quantity, value_of
from svmstudio.files.readers.matching_columns import needed_columns
from svmstudio.files.readers.matching_labels import classes_of_labels
from svmstudio.files.readers.matching_text import with_text_columns
from svmstudio.files.readers.split_column import is_split_column
from svmstudio.files.readers.table import DataColumn, DataTable, default_names

_DEFAULT_NAME = re.compile(r"x\d+|y")


def named_as_the_data(table: DataTable, data: Dataset, layout: Sequence[str], *, labelled: bool) -> DataTable:
    """Return the table with its columns named by their order, if it or the data has no names of its own."""
    if data.bag:
        return with_text_columns(table, data)
    if table.matrix:
        return table
    sources = needed_columns(table, data)
    numbered = all(_DEFAULT_NAME.fullmatch(name) for name in sources)
    if table.sparse:
        names_can_match = numbered
    else:
        names_can_match = table.named and not (numbered and column_index(table.names).keys().isdisjoint(sources))
    if names_can_match:
        return table
    usable = [column for column in table.columns if column.role != "row names" and not is_split_column(column)]
    unlabelled = tuple(name for name in layout if name != data.target_name)
    orders = [(*unlabelled, data.target_name) if table.has_labels_file else tuple(layout), unlabelled, sources]
    if numbered and not are_consecutive(sources):
        # These features were picked from a file with no header, and their names say from which columns.
        last = f"x{len(usable)}"
        orders.append((*default_names(len(usable))[:-1], last if last in sources else "y"))
    elif usable and _could_be_the_label(usable[-1], data):
        orders.append((*sources, data.target_name))
    suiting = (names for names in orders if len(names) == len(usable) and set(names) >= set(sources))
    if best := _likeliest_order([dict(zip(names, usable, strict=True)) for names in suiting], data, labelled):
        columns = tuple(replace(column, name=name) for name, column in best.items())
        return replace(table, columns=columns, notes=(*table.notes, "The columns were matched by their order."))
    raise DataError(
        f"Its {counted(len(usable), 'column')} cannot be matched to the model's {counted(len(sources), 'feature')} "
        f"and its classes. Add a header that names them: {listed(map(quoted, (*sources, data.target_name)))}."
    )


def _likeliest_order(
    orders: list[dict[str, DataColumn]], data: Dataset, labelled: bool
) -> dict[str, DataColumn] | None:
    """Return the order to use of those with the right count of columns, or None where the rows do not tell which."""
    labels = [(order, order[data.target_name]) for order in orders if data.target_name in order]
    with_label = next((order for order, label in labels if _could_be_the_label(label, data)), None)
    if labelled:
        return with_label or next(iter(orders), None)
    without_label = next((order for order in orders if data.target_name not in order), None)
    if not (with_label and without_label):
        return with_label or without_label
    if all(with_label.get(name) is without_label.get(name) for name in data.source_columns()):
        return without_label
    # The last column is then the label or the last feature. Only classes that no feature resembles tell them apart.
    label = with_label[data.target_name]
    if data.task != "classify" or data.source.threshold:
        return with_label if label.kind != "number" else None
    if np.isnan(classes_of_labels(label, data)).any() and label.kind == "number":
        return without_label
    resembles_feature = label.kind == "number" and np.isin(label.values, data.columns((data.p - 1,))).all()
    return None if resembles_feature else with_label


def _could_be_the_label(column: DataColumn, data: Dataset) -> bool:
    if data.task == "regress" or data.source.threshold or column.kind == "empty" or column.role == "label":
        return True
    has_a_class = any(value_of(column, name) is not None for name in data.class_names)
    return not is_quantity(column) and (has_a_class or data.task == "novelty")
