"""Rows of K for a typed formula, which may have no value for some points."""

from functools import cached_property
from typing import Protocol, Self

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import ALL, Indices, Matrix, Rows, Vector, chunks
from svmstudio.core.errors import SettingError
from svmstudio.core.expression.nodes import Expression
from svmstudio.core.expression.vectors import on_diagonal
from svmstudio.core.features import Features
from svmstudio.core.kernels.formula_checks import differs_from_transpose
from svmstudio.core.kernels.pair_values import PairValues
from svmstudio.core.kernels.rows import KernelFunction, KernelRows, stored_in
from svmstudio.core.numbers import show


class FormulaKernel(KernelFunction, Protocol):
    """What these rows need of their kernel."""

    computed: Expression
    is_plainly_symmetric: bool

    def is_definite_on(self, points: Features) -> bool: ...


class FormulaRows(KernelRows):
    kernel: FormulaKernel

    def against(self, other: Self, rows: Rows = ALL, columns: Rows = ALL, out: Matrix | None = None) -> Matrix:
        left = features.take_rows(self.points, rows)
        right = features.take_rows(other.points, columns)
        return stored_in(out, PairValues(left, right, self.kernel.values).of(self.kernel.computed))

    @property
    def formula(self) -> Expression:
        return self.kernel.computed

    @property
    def is_cheap(self) -> bool:
        return False

    @cached_property
    def sizes(self) -> Vector:
        """Some size is not finite if K has no value for some pair, or is not symmetric."""
        if self.kernel.is_definite_on(self.points):
            # A diagonal that should be 0 may be rounded below it.
            return np.sqrt(np.abs(self._diagonal))
        squares = np.zeros(len(self))
        for part in chunks(len(self), self.chunk_width(len(self))):
            block = np.abs(self._lower_block(part))
            squares[part] = block.max(axis=1)
            squares[: part.stop] = np.maximum(squares[: part.stop], block.max(axis=0))
            if not np.isfinite(block).all():
                break
        return np.sqrt(squares)

    def check_values(self, ids: Indices) -> None:
        """Raise a SettingError that names points for which K has no value or is not symmetric. Overflow may remain."""
        with np.errstate(all="ignore"):
            pair = self._pair_without_value()
            if pair is None:
                return
            i, j = pair
            forth, back = (float(self.against(self, np.array([a]), np.array([b]))[0, 0]) for a, b in (pair, pair[::-1]))
        if np.isfinite(forth + back):
            raise SettingError(
                f"A kernel must be symmetric, but K is {show(back, 6)} for points {ids[j]} and {ids[i]}, "
                f"and {show(forth, 6)} the other way round."
            )
        if cause := self._cause(i, j) or self._cause(j, i):
            where = f"point {ids[i]} with itself" if i == j else f"points {ids[j]} and {ids[i]}"
            raise SettingError(f"The kernel has no value for {where}: its formula {cause}.")

    @cached_property
    def _diagonal(self) -> Vector:
        pairs = PairValues(self.points, self.points[:1], self.kernel.values)
        return pairs.of(on_diagonal(self.kernel.computed)).ravel()

    def _lower_block(self, part: slice) -> Matrix:
        """Return K between these rows and all up to their last, with NaN where it differs from its transpose."""
        block = self.against(self, part, slice(part.stop))
        if not self.kernel.is_plainly_symmetric:
            transposed = self.against(self, slice(part.stop), part).T
            block[differs_from_transpose(block, transposed) | ~np.isfinite(transposed)] = np.nan
        return block

    def _pair_without_value(self) -> tuple[int, int] | None:
        if self.kernel.is_definite_on(self.points):
            return next(((row, row) for row in np.flatnonzero(~np.isfinite(self._diagonal))[:1].tolist()), None)
        for part in chunks(len(self), self.chunk_width(len(self))):
            for row, column in np.argwhere(~np.isfinite(self._lower_block(part)))[:1].tolist():
                return max(part.start + row, column), min(part.start + row, column)
        return None

    def _cause(self, i: int, j: int) -> str:
        """Return why K has no value for this pair, or "" if it only overflows."""
        x, z = (features.dense(self.points[row : row + 1]) for row in (i, j))
        faults: list[str] = []
        with np.errstate(all="call", under="ignore", call=lambda fault, _: faults.append(fault)):
            PairValues(x, z, self.kernel.values).of(self.kernel.computed)
        if not faults or "overflow" in faults:
            return ""
        if "divide by zero" in faults:
            return "divides by zero there, or takes the logarithm of 0"
        return "comes to 0/0 there, or to the logarithm or a root of a negative number"
