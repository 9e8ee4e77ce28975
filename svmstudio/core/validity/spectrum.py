"""The eigenvalues of a kernel matrix, and a short vector c with cᵀKc < 0 where one of them is negative.

`error` is the kernel's `rounding_error`: how far an entry of K may be off, if that is more than its last digits.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from svmstudio.core.arrays import MACHINE_EPSILON, Indices, Matrix, Vector
from svmstudio.core.solver.gram import double_centred

# An entry of K may be off by this many units in the last digit of the largest.
ENTRY_ERROR = 32
# c is sought with whole entries up to each of these sizes in turn.
LARGEST_ENTRIES = (*range(1, 13), 20, 50, 100, 10**3, 10**4, 10**6)
# Points are taken out of a counter-example one by one while it has at most so many.
MOST_PRUNED = 48


@dataclass(frozen=True, eq=False)
class NegativeDirection:
    rows: Indices
    """The rows of K that it needs, in rising order."""
    c: Vector
    value: float
    """cᵀKc, which is below 0 by more than rounding could explain."""


def eigenvalues_of(k: Matrix, error: float) -> Vector:
    """Return the eigenvalues of a finite K, from the largest to the least. One that is within rounding of 0 is 0."""
    values = np.linalg.eigvalsh(k)[::-1]
    return np.where(np.abs(values) <= _rounding(k, error), 0.0, values)


def is_negative_where_balanced(k: Matrix, error: float) -> bool:
    """Return whether cᵀKc < 0 for some c with Σc = 0."""
    return bool(np.linalg.eigvalsh(double_centred(k))[0] < -_rounding(k, error))


def negative_direction(k: Matrix, error: float) -> NegativeDirection:
    """Return a c with few and small whole entries, which can be checked by hand. K has a negative eigenvalue."""
    rows = np.sort(_few_rows(k, error))
    block = k[np.ix_(rows, rows)]
    c = next(c for c in _candidates(block) if c @ block @ c < -_rounding(block, error) * (c @ c) / 2)
    used = c != 0
    return NegativeDirection(rows[used], c[used] * np.sign(c[used][0]), float(c @ block @ c))


def _rounding(k: Matrix, error: float) -> float:
    return len(k) * max(ENTRY_ERROR * MACHINE_EPSILON * float(np.abs(k).max(initial=0)), error)


def _least(k: Matrix, rows: Indices) -> float:
    return float(np.linalg.eigvalsh(k[np.ix_(rows, rows)])[0])


def _few_rows(k: Matrix, error: float) -> Indices:
    """Return rows on which K still has a negative eigenvalue: one or two if there are such."""
    rounding = _rounding(k, error)
    diagonal = k.diagonal()
    if diagonal.min() < -rounding:
        return np.array([diagonal.argmin()])
    # The lesser eigenvalue of each 2 × 2 block.
    of_pairs = (diagonal[:, None] + diagonal) / 2 - np.hypot((diagonal[:, None] - diagonal) / 2, k)
    np.fill_diagonal(of_pairs, 0)
    if of_pairs.min() < -rounding:
        return np.array(np.unravel_index(of_pairs.argmin(), k.shape))
    values, vectors = np.linalg.eigh(k)
    # A counter-example whose cᵀKc is nearly 0 would convince nobody.
    enough = min(values[0] / 100, -rounding)
    order = np.argsort(-np.abs(vectors[:, 0]))
    count = 3
    while count < len(k) and _least(k, order[:count]) >= enough:
        count += 1 + count // 3
    rows: Indices = order[:count]
    while 3 < len(rows) <= MOST_PRUNED:
        without = [_least(k, np.delete(rows, place)) for place in range(len(rows))]
        if min(without) >= enough:
            break
        rows = np.delete(rows, np.argmin(without))
    return rows


def _candidates(block: Matrix) -> Iterator[Vector]:
    """Yield ever closer roundings of the eigenvector of the least eigenvalue, and last the eigenvector itself."""
    vector = np.linalg.eigh(block)[1][:, 0]
    vector /= np.abs(vector).max()
    for largest in LARGEST_ENTRIES:
        yield np.rint(largest * vector)
    yield vector
