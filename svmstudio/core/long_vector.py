"""A number for each feature: a tuple, or for wide data an array that stands in for one."""

from collections.abc import Iterator, Sequence
from typing import overload

import numpy as np
from numpy.typing import DTypeLike

from svmstudio.core.arrays import Vector
from svmstudio.core.features import MOST_DENSE_COLUMNS


class LongVector(Sequence[float]):
    """Like a tuple it is frozen and compared by value, but it takes a quarter of the room and no time to convert."""

    def __init__(self, values: Vector) -> None:
        self._values = values
        values.flags.writeable = False

    def __len__(self) -> int:
        return len(self._values)

    @overload
    def __getitem__(self, index: int) -> float: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[float]: ...
    def __getitem__(self, index: int | slice) -> float | Sequence[float]:
        return frozen_vector(self._values[index]) if isinstance(index, slice) else float(self._values[index])

    def __iter__(self) -> Iterator[float]:
        return map(float, self._values)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Vector:
        return np.array(self._values, dtype, copy=copy)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LongVector):
            return NotImplemented
        return self._values is other._values or np.array_equal(self._values, other._values)

    def __hash__(self) -> int:
        return hash(len(self))


def frozen_vector(values: Vector) -> Sequence[float]:
    """Return the numbers as a value. Those of data that could be dense are a plain tuple."""
    return LongVector(values) if len(values) > MOST_DENSE_COLUMNS else tuple(values.tolist())
