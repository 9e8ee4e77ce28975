"""The names of features: a tuple, or for wide data with no names of its own, just the numbers in x1, x2, …"""

import re
from collections.abc import Iterator, Sequence
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from svmstudio.core.arrays import Indices
from svmstudio.core.features import MOST_DENSE_COLUMNS

ONE_HOT = "="
"""Joins a text column's name to one of its categories, to name a feature that is 1 for that category."""
_NUMBERED = re.compile(r"x(0|[1-9][0-9]{0,17})")


class NumberedNames(Sequence[str]):
    """Distinct names such as x1, x2, …, each made only when it is asked for. It equals the tuple of those names."""

    def __init__(self, numbers: Indices) -> None:
        self.numbers = numbers
        numbers.flags.writeable = False

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: int | slice) -> str | Sequence[str]:
        return numbered_names(self.numbers[index]) if isinstance(index, slice) else f"x{self.numbers[index]}"

    def __iter__(self) -> Iterator[str]:
        return (f"x{number}" for number in self.numbers)

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and number_in(name) in self.numbers

    def __eq__(self, other: object) -> bool:
        if isinstance(other, NumberedNames):
            return self.numbers is other.numbers or np.array_equal(self.numbers, other.numbers)
        return isinstance(other, tuple) and len(other) == len(self) and all(map(str.__eq__, self, other))

    def __hash__(self) -> int:
        return hash(tuple(self))


def numbered_names(numbers: ArrayLike) -> Sequence[str]:
    """Return the names x1, x2, … for these numbers. Those of data that could be dense are a plain tuple."""
    names = NumberedNames(np.array(numbers, dtype=np.int64))
    return names if len(names) > MOST_DENSE_COLUMNS else tuple(names)


def number_in(name: str) -> int:
    """Return the number in a name such as x12, or −1 for any other name."""
    match = _NUMBERED.fullmatch(name)
    return int(match[1]) if match else -1


def numbers_in(names: Sequence[str]) -> Indices:
    """Return `number_in` each name."""
    return names.numbers if isinstance(names, NumberedNames) else np.fromiter(map(number_in, names), np.int64)


def names_at(names: Sequence[str], columns: Sequence[int] | Indices) -> Sequence[str]:
    if isinstance(names, NumberedNames):
        return numbered_names(names.numbers[np.asarray(columns, dtype=np.int64)])
    return tuple(names[j] for j in columns)


def joined_names(first: Sequence[str], second: Sequence[str]) -> Sequence[str]:
    if isinstance(first, NumberedNames) or isinstance(second, NumberedNames):
        numbers = np.concatenate([numbers_in(first), numbers_in(second)])
        if numbers.min() >= 0:
            return NumberedNames(numbers)
    return (*first, *second)


def places_of(names: Sequence[str], wanted: Sequence[str]) -> Indices:
    """Return the index in `names` of each wanted name, or −1 where it is not there."""
    if not (names and (isinstance(names, NumberedNames) or isinstance(wanted, NumberedNames))):
        index = {name: j for j, name in enumerate(names)}
        return np.fromiter((index.get(name, -1) for name in wanted), np.int64)
    numbers = numbers_in(names)
    wanted_numbers = numbers_in(wanted)
    order = np.argsort(numbers, kind="stable")
    places = order[np.searchsorted(numbers[order], wanted_numbers).clip(max=len(numbers) - 1)]
    return np.where(numbers[places] == wanted_numbers, places, -1)


def are_consecutive(names: Sequence[str]) -> bool:
    """Return whether the names are x0, x1, … or x1, x2, …, with none left out."""
    numbers = numbers_in(names)
    return any(np.array_equal(numbers, first + np.arange(len(names))) for first in (0, 1))
