"""Quick products of sparse rows."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from svmstudio.core.arrays import Indices, Matrix, Vector, chunks

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# BLAS multiplies about this many pairs of values in the time that SciPy's sparse product takes for one.
DENSE_SPEEDUP = 200
# Splitting the features pays only where it saves this many multiplications for each value that it has to sort.
SPLITTING_COST = 3
# The dense copy of the commonest features takes at most 32 MB.
MOST_DENSE_VALUES = 4_000_000


def sparse_inner_products(a: "csr_array", b: "csr_array") -> Matrix:
    """Return ⟨x, x′⟩ between each row of `a` and each row of `b`.

    Most of the work is in the few features that many rows have, such as the commonest words. Those go to BLAS.
    """
    if a.shape[0] > b.shape[0]:
        return sparse_inner_products(b, a).T
    if a.shape[1] > a.nnz + b.nnz:
        a, b = _in_columns_of_first(a, b)
    pairs = np.bincount(a.indices, minlength=a.shape[1]) * np.bincount(b.indices, minlength=a.shape[1])
    common = np.flatnonzero(pairs * DENSE_SPEEDUP > a.shape[0] * b.shape[0])
    common = common[np.argsort(-pairs[common])[: MOST_DENSE_VALUES // max(b.shape[0], 1)]]
    # SciPy transposes the right-hand factor, so that is the smaller one.
    if pairs[common].sum() <= SPLITTING_COST * (a.nnz + b.nnz):
        return np.asarray((b @ a.T).toarray().T)
    is_common = np.zeros(a.shape[1], bool)
    is_common[common] = True
    rare = a.copy()
    rare.data[is_common[rare.indices]] = 0
    rare.eliminate_zeros()
    left = a[:, common].toarray()
    # NumPy takes half the time over an array and its own transpose.
    products: Matrix = (left if a is b else b[:, common].toarray()) @ left.T
    products += ((rare if a is b else b) @ rare.T).toarray()
    return products if a is b else products.T


def sums_over_shared_features(a: Any, b: Any, term: Callable[[Vector, Vector], Vector]) -> Matrix:
    """Return, between each sparse row of `a` and each of `b`, the sum of a term over the features that both have."""
    if a.shape[1] > a.nnz + b.nnz:
        a, b = _in_columns_of_first(a, b)
    by_feature = b.tocsc()
    sums = np.empty((a.shape[0], b.shape[0]))
    for part in chunks(a.shape[0], b.shape[0]):
        rows = a[part].tocoo()
        # There is a column here for each stored value of these rows.
        shared = by_feature[:, rows.col]
        counts = np.diff(shared.indptr)
        terms = term(rows.data.repeat(counts), shared.data).astype(np.float64, copy=False)
        places = (rows.row.astype(np.int64) * b.shape[0]).repeat(counts) + shared.indices
        sums[part] = np.bincount(places, terms, sums[part].size).reshape(sums[part].shape)
    return sums


def _in_columns_of_first(a: "csr_array", b: "csr_array") -> tuple["csr_array", "csr_array"]:
    columns = np.unique(a.indices).astype(np.int64)
    return in_columns(a, columns), in_columns(b, columns)


def in_columns(x: "csr_array", columns: Indices) -> "csr_array":
    """Return these rising columns of x. Unlike indexing, it takes no time for the columns that hold nothing."""
    from scipy.sparse import csr_array

    places = np.searchsorted(columns, x.indices)
    is_kept = np.append(columns, -1)[places] == x.indices
    starts = np.concatenate([[0], np.cumsum(is_kept)])[x.indptr]
    return csr_array((x.data[is_kept], places[is_kept], starts), shape=(x.shape[0], len(columns)))
