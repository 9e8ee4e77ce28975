"""Converts the features, and what there is one of for each feature, to the newest format and back."""

from collections.abc import Sequence

import msgspec
import numpy as np

from svmstudio.core.feature_names import NumberedNames, numbered_names
from svmstudio.core.feature_titles import NO_TITLES, FeatureTitles
from svmstudio.core.features import MOST_SPARSE_COLUMNS, Features, as_features
from svmstudio.core.long_vector import LongVector, frozen_vector
from svmstudio.files.project import v2_data
from svmstudio.files.project.packed_arrays import StoredArray, pack, unpack
from svmstudio.files.project.stored_texts import stored_texts, unpacked_texts


def store_features(x: Features) -> v2_data.DenseFeaturesV2 | v2_data.SparseFeaturesV2:
    if isinstance(x, np.ndarray):
        return v2_data.DenseFeaturesV2(pack(x, np.float64))
    return v2_data.SparseFeaturesV2(
        shape=(x.shape[0], x.shape[1]),
        values=pack(x.data, np.float64),
        indices=pack(x.indices, np.int64),
        indptr=pack(x.indptr, np.int64),
    )


def load_features(stored: v2_data.DenseFeaturesV2 | v2_data.SparseFeaturesV2) -> Features:
    if isinstance(stored, v2_data.DenseFeaturesV2):
        return unpack(stored.matrix, np.float64)
    from scipy.sparse import csr_array

    values = unpack(stored.values, np.float64)
    indices = unpack(stored.indices, np.int64)
    indptr = unpack(stored.indptr, np.int64)
    rows, columns = stored.shape
    # SciPy's compiled code trusts these arrays, so they are checked first.
    is_valid = (
        values.shape == indices.shape == (values.size,)
        and indptr.shape == (rows + 1,)
        and (indptr[0], indptr[-1]) == (0, values.size)
        and np.all(indptr[:-1] <= indptr[1:])
        and np.all((indices >= 0) & (indices < columns))
    )
    if not is_valid:
        raise msgspec.ValidationError("The sparse rows do not fit the stated shape")
    return as_features(csr_array((values, indices, indptr), shape=stored.shape))


def store_names(names: Sequence[str]) -> v2_data.NamesV2:
    if isinstance(names, NumberedNames):
        return v2_data.NumberedNamesV2(pack(np.diff(names.numbers, prepend=0), np.int64))
    packed = stored_texts(tuple(names))
    return packed if isinstance(packed, tuple) else v2_data.PackedNamesV2(packed)


def load_names(stored: v2_data.NamesV2) -> Sequence[str]:
    if isinstance(stored, tuple):
        return stored
    if isinstance(stored, v2_data.PackedNamesV2):
        _check_count(stored.texts.count)
        return unpacked_texts(stored.texts)
    _check_count(stored.steps.size)
    return numbered_names(unpack(stored.steps, np.int64).cumsum())


def store_titles(titles: FeatureTitles) -> v2_data.FeatureTitlesV2 | None:
    return v2_data.FeatureTitlesV2(store_names(titles.names), store_names(titles.titles)) if titles else None


def load_titles(stored: v2_data.FeatureTitlesV2 | None) -> FeatureTitles:
    return NO_TITLES if stored is None else FeatureTitles(load_names(stored.names), load_names(stored.titles))


def store_numbers(values: Sequence[float]) -> tuple[float, ...] | StoredArray:
    return pack(np.asarray(values), np.float64) if isinstance(values, LongVector) else tuple(values)


def load_numbers(stored: tuple[float, ...] | StoredArray) -> Sequence[float]:
    if isinstance(stored, tuple):
        return stored
    _check_count(stored.size)
    return frozen_vector(unpack(stored, np.float64).ravel())


def _check_count(count: int) -> None:
    if count > MOST_SPARSE_COLUMNS:
        raise msgspec.ValidationError(f"There are over {MOST_SPARSE_COLUMNS:,} features")
