"""How much a project can hold. Data is read only if it fits, so that whatever opens can be saved."""

from collections.abc import Sequence

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import NumberedNames
from svmstudio.core.features import Features
from svmstudio.core.source_rows import SourceColumn
from svmstudio.files.project.packed_arrays import MOST_VALUES

# Of the cells that are kept from data files. The largest file has 500 MB, and accents may take more room as UTF-8.
MOST_TEXT_BYTES = 600_000_000
# As base64, MOST_VALUES take up to 750 MB and the texts up to 800 MB.
MOST_BYTES = 1_600_000_000
# Each JSON item becomes a Python object of up to 200 bytes, however few it took in the file.
MOST_ITEMS = 3_000_000
# Newly read data leaves the rest of each limit for edits, settings and scenes.
_SHARE_FOR_DATA = 0.9


def check_fits_in_project(data: Dataset) -> None:
    """Refuse data that could not be saved. Nothing is packed to find that out."""
    # Each category of a feature is two JSON items.
    categories = sum(len(column.categories) + len(column.unseen.names) for column in data.categorical)
    for count, most, what in (
        (value_count(data), MOST_VALUES, "values"),
        (text_bytes(data), MOST_TEXT_BYTES, "bytes of text"),
        (categories, MOST_ITEMS // 4, "categories"),
    ):
        if count > (limit := round(most * _SHARE_FOR_DATA)):
            raise DataError(f"The data would have over {limit:,} {what}, which is too much to save. Use a part of it.")


def value_count(data: Dataset) -> int:
    """Return at least as many values as the data and its source take in a project file."""
    source = data.source
    left_out = source.left_out
    counts = data.bag.counts if data.bag else None
    points = _stored_size(counts.matrix) + len(counts.words) if counts else _stored_size(data.x)
    tags = (data.test_files, data.missing, *(column.unseen for column in data.categorical))
    names = (
        counts.words if counts else data.feature_names,
        *(data.extra_features, data.titles.names, data.titles.titles),
        *(source.layout, left_out.matrix_names, left_out.test_files),
    )
    return (
        points
        + (data.y.size + data.ids.size + data.test.size)
        + sum(each.ids.size for each in tags)
        + sum(map(_size_of_names, names))
        + (source.ids.size + left_out.after.size)
        + sum(column.values.size + len(column.categories or ()) for column in _kept_columns(data))
        + (0 if left_out.matrix is None else _stored_size(left_out.matrix))
    )


def text_bytes(data: Dataset) -> int:
    """Return the size of the texts that the data keeps from its files."""
    return sum(_joined_bytes(column.categories or ()) for column in _kept_columns(data))


def _kept_columns(data: Dataset) -> tuple[SourceColumn, ...]:
    return (*data.source.columns, *data.source.left_out.columns)


def _stored_size(x: Features) -> int:
    return int(x.size if isinstance(x, np.ndarray) else x.data.size + x.indices.size + x.indptr.size)


def _size_of_names(names: Sequence[str]) -> int:
    return len(names) + (0 if isinstance(names, NumberedNames) else _joined_bytes(names) // 8)


def _joined_bytes(texts: Sequence[str]) -> int:
    """Return the size of these texts as UTF-8, with a byte after each."""
    if all(map(str.isascii, texts)):
        return len(texts) + sum(map(len, texts))
    return len(texts) + sum(len(text.encode(errors="replace")) for text in texts)
