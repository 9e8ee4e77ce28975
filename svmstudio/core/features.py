"""Rows of features, as a dense array or a sparse CSR array. Other modules work on both through these functions.

SciPy is imported only where it is needed, since the first screen does without it.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from svmstudio.core.arrays import Indices, Mask, Matrix, Rows, Vector, chunks
from svmstudio.core.sparse_products import in_columns, sparse_inner_products, sums_over_shared_features

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Features: TypeAlias = "Matrix | csr_array"
"""One row for each point. A CSR array has sorted indices and no stored zeros. Count its rows with `shape[0]`."""

# ‖x‖² + ‖x′‖² − 2⟨x, x′⟩ is recomputed from x − x′ where it is a smaller part of ‖x‖² + ‖x′‖² than this.
CANCELLED_DISTANCE = 1 / 64
# The largest data that is ever held as a dense array.
MOST_DENSE_COLUMNS = 20_000
MOST_DENSE_CELLS = 20_000_000
# The largest sparse data.
MOST_SPARSE_COLUMNS = 4_000_000
MOST_NON_ZEROS = 20_000_000
# Smaller data is sparse too, if it has so many features and at most this share of its values are not 0.
FEWEST_SPARSE_COLUMNS = 500
SPARSE_SHARE = 0.1


def is_sparse(x: Features) -> bool:
    return not isinstance(x, np.ndarray)


def fits_dense(rows: int, columns: int) -> bool:
    """Return whether data of this shape is small enough to be held as a dense array."""
    return columns <= MOST_DENSE_COLUMNS and rows * columns <= MOST_DENSE_CELLS


def is_mostly_zeros(x: Features) -> bool:
    """Return whether the rows are wide and empty enough to be quicker to work on when they are sparse."""
    rows, width = x.shape
    return bool(width >= FEWEST_SPARSE_COLUMNS and np.count_nonzero(stored_values(x)) <= SPARSE_SHARE * rows * width)


def is_like(a: Features, b: Features) -> bool:
    """Return whether two sets of rows have the same number of features, and are stored in the same way."""
    return a.shape[1] == b.shape[1] and type(a) is type(b)


def as_features(x: Any) -> Features:
    """Return a copy in floats: a CSR array for any SciPy sparse matrix, and a dense array for anything else."""
    return as_sparse(x) if hasattr(x, "tocsr") else np.array(x, dtype=np.float64, order="C")


def dense(x: Features) -> Matrix:
    """Return all of x as a dense array. Where the data may be wide, take the rows or the columns first."""
    return x if isinstance(x, np.ndarray) else x.toarray()


def stored_suitably(x: Features) -> Features:
    """Return x as a sparse matrix if it is mostly zeros or too large to be dense, and otherwise as a dense array."""
    if is_mostly_zeros(x) or (is_sparse(x) and not fits_dense(*x.shape)):
        return x if is_sparse(x) else as_sparse(x)
    return dense(x)


def stored_like(x: Features, model: Features) -> Features:
    """Return x, dense or sparse as `model` is."""
    if not is_sparse(model):
        return dense(x)
    return x if is_sparse(x) else as_sparse(x)


def stored_values(x: Features) -> Vector:
    """Return the values that are held in memory: all of them, or those that are not 0."""
    return x if isinstance(x, np.ndarray) else x.data


def values_per_row(x: Features) -> int:
    """Return how many values a row stores on average, which is what an inner product costs."""
    return int(x.shape[1]) if isinstance(x, np.ndarray) else -(-x.nnz // max(x.shape[0], 1))


def freeze(x: Features) -> None:
    """Make the values read-only."""
    for array in (x,) if isinstance(x, np.ndarray) else (x.data, x.indices, x.indptr):
        array.flags.writeable = False


def are_equal(a: Features, b: Features) -> bool:
    """Return whether two sets of rows have the same values, and are stored in the same way."""
    if a.shape != b.shape or is_sparse(a) != is_sparse(b):
        return False
    return (
        np.array_equal(a, b)
        if isinstance(a, np.ndarray) and isinstance(b, np.ndarray)
        else not len(differing_rows(a, b))
    )


def differing_rows(a: Features, b: Features) -> Indices:
    """Return the rows in which two arrays of one shape differ. A row occurs once for each value that differs."""
    differs: Any = a != b
    if isinstance(differs, np.ndarray):
        rows: Indices = differs.ravel().nonzero()[0] // a.shape[1]
        return rows
    return np.asarray(differs.nonzero()[0], dtype=np.int64)


def take_rows(x: Features, rows: Rows | Mask) -> Features:
    if isinstance(x, np.ndarray) and isinstance(rows, np.ndarray) and rows.dtype.kind == "i":
        # With few features, this is several times quicker than indexing.
        return x.take(rows, axis=0)
    taken: Features = x[rows]
    return taken


def take_columns(x: Features, columns: tuple[int, ...] | Indices) -> Features:
    if isinstance(x, np.ndarray):
        return np.ascontiguousarray(x[:, columns])
    return as_sparse(x[:, np.asarray(columns, dtype=np.int64)])


def stacked(parts: Sequence[Features]) -> Features:
    """Return the rows of all the parts, stored like the first."""
    if isinstance(parts[0], np.ndarray):
        return np.vstack([dense(part) for part in parts])
    from scipy.sparse import vstack

    return as_sparse(vstack([as_sparse(part) for part in parts]))


def appended(x: Features, points: Features) -> Features:
    """Return x with further rows at its end."""
    return stacked([x, points])


def widened(x: Features, count: int) -> Features:
    """Return x with so many further columns of zeros. It becomes sparse if it is then too large to be dense."""
    rows, width = x.shape
    if isinstance(x, np.ndarray) and fits_dense(rows, width + count):
        return np.pad(x, ((0, 0), (0, count)))
    from scipy.sparse import csr_array

    narrow = as_sparse(x)
    return csr_array((narrow.data, narrow.indices, narrow.indptr), shape=(rows, width + count))


def with_rows(x: Features, rows: Indices, points: Features) -> Features:
    """Return x with these rows replaced by the points, or all by one point."""
    if isinstance(x, np.ndarray):
        changed = x.copy()
        changed[rows] = dense(points)
        return changed
    points = points.reshape((-1, x.shape[1]))
    source = np.arange(x.shape[0])
    source[rows] = x.shape[0] + np.arange(points.shape[0])
    return take_rows(appended(x, points), source)


def with_column_value(x: Features, column: int, value: float) -> Features:
    """Return x with this value in one feature of every row."""
    changed: Any = x.copy() if isinstance(x, np.ndarray) else x.tolil()
    changed[:, column] = value
    return as_features(changed)


def standardised(x: Features, centre: Vector, spread: Vector) -> Features:
    """Return (x − centre) / spread. Sparse rows stay sparse where the centre is 0."""
    if isinstance(x, np.ndarray) or centre.any():
        return (dense(x) - centre) / spread
    scaled = x.copy()
    scaled.data /= spread[scaled.indices]
    return scaled


def column_ranges(x: Features) -> tuple[Vector, Vector]:
    """Return the least and the greatest value of each feature. There is at least one row."""
    if isinstance(x, np.ndarray):
        return x.min(axis=0), x.max(axis=0)
    is_full = non_zero_counts(x) == x.shape[0]
    low = np.where(is_full, np.inf, 0.0)
    high = 0.0 - low
    np.minimum.at(low, x.indices, x.data)
    np.maximum.at(high, x.indices, x.data)
    return low, high


def column_reaches(x: Features, centre: Vector) -> Vector:
    """Return how far each feature gets from the centre, which for sparse rows is the origin."""
    if isinstance(x, np.ndarray):
        return np.asarray(np.maximum(x.max(axis=0) - centre, centre - x.min(axis=0)))
    reaches = np.zeros(x.shape[1])
    np.maximum.at(reaches, x.indices, np.abs(x.data))
    return reaches


def non_zero_counts(x: Features) -> Indices:
    """Return how many rows are not 0 in each feature."""
    if isinstance(x, np.ndarray):
        return np.asarray(np.count_nonzero(x, axis=0))
    return np.bincount(x.indices, minlength=x.shape[1])


def used_columns(x: Features) -> Indices:
    """Return the features that are not 0 in every row."""
    return np.flatnonzero(non_zero_counts(x))


def in_places(x: Matrix, columns: Indices, width: int) -> Features:
    """Return rows of this width that have x in these rising columns, and are 0 elsewhere."""
    if len(columns) == width:
        return x
    from scipy.sparse import csr_array

    narrow = as_sparse(x)
    return csr_array((narrow.data, columns[narrow.indices], narrow.indptr), shape=(len(x), width))


def without_empty_columns(x: Features) -> Features:
    """Return sparse rows without the features that are 0 in all of them, and dense rows as they are."""
    return x if isinstance(x, np.ndarray) else in_columns(x, np.unique(x.indices))


def non_zeros_by_row(x: Features) -> Iterator[tuple[Indices, Vector]]:
    """Yield, for each row, the features that are not 0 and their values."""
    if isinstance(x, np.ndarray):
        return ((row.nonzero()[0], row[row != 0]) for row in x)
    rows = (slice(start, stop) for start, stop in pairwise(x.indptr.tolist()))
    return ((x.indices[row].astype(np.int64), x.data[row]) for row in rows)


def column_medians(x: Features) -> Vector:
    """Return the median of each feature. There is at least one row."""
    count, width = x.shape
    medians = np.zeros(width)
    # A feature that is 0 in over half of the rows has the median 0.
    columns = np.flatnonzero(2 * non_zero_counts(x) >= count) if is_sparse(x) else np.arange(width)
    for part in chunks(len(columns), count):
        medians[columns[part]] = np.median(dense(take_columns(x, columns[part])), axis=0)
    return medians


def column_moments(x: Features) -> tuple[Vector, Vector]:
    """Return the mean and the standard deviation of each feature. There is at least one row."""
    if isinstance(x, np.ndarray):
        return x.mean(axis=0), x.std(axis=0)
    count, width = x.shape
    means = np.bincount(x.indices, x.data, width) / count
    zeros = count - non_zero_counts(x)
    squares = np.bincount(x.indices, (x.data - means[x.indices]) ** 2, width) + zeros * means**2
    return means, np.sqrt(squares / count)


def variance(x: Features) -> float:
    """Return the variance of all the values together: exactly 0 where they are equal, or there are none."""
    if isinstance(x, np.ndarray):
        return float(x.var()) if x.size and np.ptp(x) > 0 else 0.0
    if not x.nnz or x.min() == x.max():
        return 0.0
    means, deviations = column_moments(x)
    return float(np.mean(deviations**2) + means.var())


def squared_norms(x: Features) -> Vector:
    """Return ‖x‖² for each row."""
    if isinstance(x, np.ndarray):
        return np.asarray(np.einsum("ij,ij->i", x, x))
    norms = np.zeros(x.shape[0], x.dtype)
    has_values = np.diff(x.indptr) > 0
    norms[has_values] = np.add.reduceat(x.data**2, x.indptr[:-1][has_values])
    return norms


def inner_products(a: Features, b: Features) -> Matrix:
    """Return ⟨x, x′⟩ between each row of `a` and each row of `b`."""
    if not (isinstance(a, np.ndarray) or isinstance(b, np.ndarray)):
        # The solver writes into blocks through `ravel`, which needs them in row order.
        return np.ascontiguousarray(sparse_inner_products(a, b))
    products: Any = a @ b.T
    return dense(products)


def absolute(x: Features) -> Features:
    """Return the absolute values."""
    return np.abs(x) if isinstance(x, np.ndarray) else abs(x)


def squared_distances(a: Features, b: Features) -> Matrix:
    """Return ‖x − x′‖² between each row of `a` and each row of `b`, which are both dense or both sparse."""
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return _dense_distances(a, b, "sqeuclidean")
    norms = squared_norms(a)[:, None] + squared_norms(b)
    distances: Matrix = norms - 2 * inner_products(a, b)
    i, j = (distances < CANCELLED_DISTANCE * norms).nonzero()
    for part in chunks(len(i), values_per_row(a)):
        distances[i[part], j[part]] = squared_norms(take_rows(a, i[part]) - take_rows(b, j[part]))
    return distances


def manhattan_distances(a: Features, b: Features) -> Matrix:
    """Return ‖x − x′‖₁ between each row of `a` and each row of `b`, which are both dense or both sparse."""
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
        return _dense_distances(a, b, "cityblock")
    # The two rows' own lengths are their distance, but for the features that both have.
    left, right = (np.asarray(absolute(x).sum(axis=1)) for x in (a, b))
    distances: Matrix = left[:, None] + right
    distances += sums_over_shared_features(a, b, lambda x, z: np.abs(x - z) - np.abs(x) - np.abs(z))
    i, j = (distances < CANCELLED_DISTANCE * left[:, None]).nonzero()
    for part in chunks(len(i), values_per_row(a)):
        distances[i[part], j[part]] = absolute(take_rows(a, i[part]) - take_rows(b, j[part])).sum(axis=1)
    return distances


def duplicate_groups(x: Features) -> Indices | None:
    """Return a number for each row that equal rows share, or None if all rows differ."""
    if isinstance(x, np.ndarray):
        # Equal rows have equal weighted sums, and sorting those is far quicker than sorting the rows.
        weights = np.sqrt(np.arange(2, x.shape[1] + 2) + np.pi)
        sums = np.concatenate([np.empty(0), *((x[part] * weights).sum(axis=1) for part in chunks(*x.shape))])
        if np.diff(np.sort(sums)).all():
            return None
        _, first, groups = np.unique(sums, return_index=True, return_inverse=True)
        later = (first[groups] != np.arange(len(x))).nonzero()[0]
        if not np.array_equal(x[later], x[first[groups[later]]]):
            # Adding 0 turns −0 into 0.
            groups = np.unique(x + 0.0, axis=0, return_inverse=True)[1].ravel()
    else:
        numbers: dict[bytes, int] = {}
        entries = np.column_stack([x.indices, x.data])
        whole = entries.tobytes()
        keys = (whole[start:stop] for start, stop in pairwise((x.indptr * np.int64(2 * entries.itemsize)).tolist()))
        groups = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    return groups if groups.max(initial=-1) + 1 < x.shape[0] else None


def _dense_distances(a: Matrix, b: Matrix, metric: Any) -> Matrix:
    from scipy.spatial.distance import cdist

    distances: Matrix = cdist(a, b, metric)
    return distances


def as_sparse(x: Any) -> "csr_array":
    """Return a copy of a dense array or of any SciPy sparse matrix as a CSR array of floats."""
    from scipy.sparse import csr_array

    rows = csr_array(x, dtype=np.float64, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    return rows
