"""Names that are attached to some of a dataset's points, such as the test file that each came from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from svmstudio.core.arrays import Indices


@dataclass(frozen=True, eq=False)
class PointTags:
    """For each name, the numbers of the points that have it. A point may have several, and no name is unused.

    All the numbers share one array, so that many names cost no more than one to send to a worker.
    """

    names: tuple[str, ...] = ()
    counts: tuple[int, ...] = ()
    """How many of `ids` belong to each name in turn."""
    ids: Indices = field(default_factory=lambda: np.empty(0, np.int64))

    def __post_init__(self) -> None:
        self.ids.flags.writeable = False

    @classmethod
    def of(cls, ids_by_name: Mapping[str, ArrayLike]) -> Self:
        arrays = {name: np.asarray(ids, np.int64) for name, ids in sorted(ids_by_name.items())}
        used = {name: ids for name, ids in arrays.items() if len(ids)}
        return cls(tuple(used), tuple(map(len, used.values())), np.concatenate([*used.values()])) if used else cls()

    def __bool__(self) -> bool:
        return bool(self.names)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PointTags):
            return NotImplemented
        return (self.names, self.counts) == (other.names, other.counts) and np.array_equal(self.ids, other.ids)

    def __hash__(self) -> int:
        return hash((self.names, self.counts))

    def items(self) -> Iterator[tuple[str, Indices]]:
        """Yield each name with the numbers of its points."""
        start = 0
        for name, count in zip(self.names, self.counts, strict=True):
            yield name, self.ids[start : start + count]
            start += count

    def among(self, ids: Indices) -> Self:
        """Return the tags of these points alone."""
        if not self or (is_kept := np.isin(self.ids, ids)).all():
            return self
        kept_by_name = np.split(is_kept, np.cumsum(self.counts)[:-1])
        return self.of({name: own[kept] for (name, own), kept in zip(self.items(), kept_by_name, strict=True)})

    def without(self, ids_by_name: Mapping[str, Indices]) -> Self:
        """Return the tags with each of these names taken off the points that are given for it."""
        tags = dict(self.items())
        for name in tags.keys() & ids_by_name.keys():
            tags[name] = tags[name][~np.isin(tags[name], ids_by_name[name])]
        return self if sum(map(len, tags.values())) == len(self.ids) else self.of(tags)

    def joined(self, other: "PointTags", offset: int = 0) -> Self:
        """Return these tags and the other's, whose point numbers are raised by `offset`."""
        tags = dict(self.items())
        for name, ids in other.items():
            tags[name] = np.union1d(tags.get(name, ids[:0]), ids + offset)
        return self.of(tags)


NO_TAGS = PointTags()
