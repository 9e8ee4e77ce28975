"""Converts what there is one of for each feature to the newest format, and back. For wide data it is compressed."""

from collections.abc import Sequence

import msgspec
import numpy as np

from svmstudio.core.feature_names import NumberedNames, numbered_names
from svmstudio.core.features import MOST_DENSE_COLUMNS, MOST_SPARSE_COLUMNS
from svmstudio.files.project import v2
from svmstudio.files.project.packed_arrays import StoredArray, pack, unpack
from svmstudio.files.project.stored_sources import stored_texts, unpacked_texts


def store_names(names: Sequence[str]) -> v2.NamesV2:
    if isinstance(names, NumberedNames):
        return v2.NumberedNamesV2(pack(np.diff(names.numbers, prepend=0), np.int64))
    packed = stored_texts(tuple(names))
    return packed if isinstance(packed, tuple) else v2.PackedNamesV2(packed)


def load_names(stored: v2.NamesV2) -> Sequence[str]:
    if isinstance(stored, tuple):
        return stored
    if isinstance(stored, v2.PackedNamesV2):
        _check_count(stored.texts.count)
        return unpacked_texts(stored.texts)
    _check_count(stored.steps.size)
    return numbered_names(unpack(stored.steps, np.int64).cumsum())


def store_numbers(values: tuple[float, ...]) -> tuple[float, ...] | StoredArray:
    return values if len(values) <= MOST_DENSE_COLUMNS else pack(np.array(values), np.float64)


def load_numbers(stored: tuple[float, ...] | StoredArray) -> tuple[float, ...]:
    if isinstance(stored, tuple):
        return stored
    _check_count(stored.size)
    return tuple(unpack(stored, np.float64).ravel().tolist())


def _check_count(count: int) -> None:
    if count > MOST_SPARSE_COLUMNS:
        raise msgspec.ValidationError(f"There are over {MOST_SPARSE_COLUMNS:,} features")
