"""A kernel that is given as the matrix K of the training rows. Its points have one feature: the row's index in K."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import ALL, Indices, Matrix, Rows, Vector
from svmstudio.core.features import Features
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.given_matrix import GivenMatrix
from svmstudio.core.kernels.rows import KernelRows, Poll, stored_in


@dataclass(frozen=True)
class Precomputed(Kernel):
    """It has no formula, so it is not in the registry, and it can be neither drawn nor saved."""

    given: GivenMatrix

    name = "precomputed"
    title = "Precomputed"
    adjective = "precomputed"
    gamma_rule = ""

    @property
    def is_definite(self) -> bool | None:
        return self.given.is_definite or None

    @property
    def is_conditionally_definite(self) -> bool:
        return self.given.is_definite_but_for_rounding

    def prepare(self, points: Features, centre: Vector | None) -> KernelRows:
        return PrecomputedRows(self, points, centre)


class PrecomputedRows(KernelRows):
    def __init__(self, kernel: Precomputed, points: Features, centre: Vector | None) -> None:
        super().__init__(kernel, points, centre)
        self._given = kernel.given
        self._indices = features.dense(points)[:, 0].astype(np.int64)

    def against(self, other: Self, rows: Rows = ALL, columns: Rows = ALL, out: Matrix | None = None) -> Matrix:
        entries = self._given.entries
        return stored_in(out, entries.take(self._indices[rows, None] * len(entries) + other._indices[columns]))

    def extended_times(self, rows: Indices, a: Vector, poll: Poll) -> None:
        """The entries have no more digits than a float."""

    @property
    def is_cheap(self) -> bool:
        return False

    @property
    def error_growth(self) -> float:
        return 1.0

    @cached_property
    def sizes(self) -> Vector:
        return self._given.sizes[self._indices]
