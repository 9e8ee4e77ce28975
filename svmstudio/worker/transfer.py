"""Pickling between our own processes, in which a solution or a large frozen array is sent only once."""

import io
import pickle
from typing import Any

import numpy as np

from svmstudio.core.model import Solution
from svmstudio.core.source_rows import SourceRows

LARGE_BYTES = 1 << 15
LONG_TUPLE = 1000
"""A tuple this long holds the names or the scaling of many features."""
SharedParts = dict[int, object]
Parcel = tuple[bytes, SharedParts, list[int]]
"""The pickle; the shared parts that the other side lacks; the keys of all that it uses."""


class Packer:
    """Pickles values, leaving out the solutions and large arrays that the previous parcel also used."""

    def __init__(self) -> None:
        # Holding the parts keeps their ids from being used again.
        self._sent: SharedParts = {}

    def pack(self, value: object) -> Parcel:
        body = io.BytesIO()
        pickler = _SharingPickler(body)
        pickler.dump(value)
        used = pickler.used
        new = {key: part for key, part in used.items() if key not in self._sent}
        self._sent = used
        return body.getvalue(), new, list(used)


class Unpacker:
    """Unpickles the parcels of one Packer, in order."""

    def __init__(self) -> None:
        self._held: SharedParts = {}

    def unpack(self, parcel: Parcel) -> Any:
        body, new, used = parcel
        for part in new.values():
            if isinstance(part, np.ndarray):
                part.flags.writeable = False
        self._held = {key: new[key] if key in new else self._held[key] for key in used}
        return _SharingUnpickler(body, self._held).load()


class _SharingPickler(pickle.Pickler):
    def __init__(self, body: io.BytesIO) -> None:
        super().__init__(body, pickle.HIGHEST_PROTOCOL)
        self.used: SharedParts = {}

    def persistent_id(self, item: object) -> int | None:
        is_large_and_frozen = type(item) is np.ndarray and item.nbytes >= LARGE_BYTES and not item.flags.writeable
        is_long_tuple = type(item) is tuple and len(item) >= LONG_TUPLE
        if is_large_and_frozen or is_long_tuple or type(item) in (Solution, SourceRows):
            self.used[id(item)] = item
            return id(item)
        return None


class _SharingUnpickler(pickle.Unpickler):
    def __init__(self, body: bytes, held: SharedParts) -> None:
        super().__init__(io.BytesIO(body))
        self._held = held

    def persistent_load(self, key: int) -> object:
        return self._held[key]
