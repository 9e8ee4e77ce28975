"""A kernel matrix that is given is proved definite just where it is."""

import numpy as np
import pytest

from svmstudio.core.kernels import given_matrix
from svmstudio.core.kernels.given_matrix import GivenMatrix

COUNT = 2 * given_matrix.FACTORED_ROWS + 30


def with_least_eigenvalue(least):
    """Return a matrix in which only the whole, and no part of it, shows that eigenvalue."""
    direction = np.random.default_rng(0).choice([-1, 1], COUNT) / np.sqrt(COUNT)
    return np.eye(COUNT) - (1 - least) * np.outer(direction, direction)


@pytest.mark.parametrize(("least", "is_definite"), [(1e-9, True), (0, True), (-1e-9, False), (-1, False)])
def test_the_least_eigenvalue_decides(least, is_definite):
    given = GivenMatrix(with_least_eigenvalue(least))
    assert given.is_definite == given.is_definite_but_for_rounding == is_definite


@pytest.mark.parametrize(("least", "is_near"), [(-1e-6, True), (-1e-3, False)])
def test_single_precision_excuses_only_its_own_rounding(least, is_near):
    k = with_least_eigenvalue(least).astype(np.float32)
    assert GivenMatrix(k).is_definite_but_for_rounding == is_near
    assert not GivenMatrix(k.astype(np.float64)).is_definite_but_for_rounding


def test_a_proof_is_remembered_until_the_matrix_changes(monkeypatch):
    k = with_least_eigenvalue(0.25)
    assert GivenMatrix(k).is_definite
    monkeypatch.setattr(given_matrix, "_has_cholesky_factor", lambda *_: False)
    assert GivenMatrix(k.copy()).is_definite
    k[3, 7] = k[7, 3] = k[3, 7] + 1e-9
    assert not GivenMatrix(k).is_definite
