"""Pickling between our own processes, in which a large frozen array is sent only once."""

import io
import pickle
from typing import Any

import numpy as np

LARGE_BYTES = 1 << 15
Arrays = dict[int, np.ndarray]
Parcel = tuple[bytes, Arrays, list[int]]
"""The pickle; the large arrays that the other side lacks; the keys of all that it uses."""


class Packer:
    """Pickles values, leaving out the large arrays that the previous parcel also used."""

    def __init__(self) -> None:
        # Holding the arrays keeps their ids from being used again.
        self._sent: Arrays = {}

    def pack(self, value: object) -> Parcel:
        used: Arrays = {}

        class ArrayPickler(pickle.Pickler):
            def persistent_id(self, item: object) -> int | None:
                if type(item) is np.ndarray and item.nbytes >= LARGE_BYTES and not item.flags.writeable:
                    used[id(item)] = item
                    return id(item)
                return None

        body = io.BytesIO()
        ArrayPickler(body, pickle.HIGHEST_PROTOCOL).dump(value)
        new = {key: array for key, array in used.items() if key not in self._sent}
        self._sent = used
        return body.getvalue(), new, list(used)


class Unpacker:
    """Unpickles the parcels of one Packer, in order."""

    def __init__(self) -> None:
        self._held: Arrays = {}

    def unpack(self, parcel: Parcel) -> Any:
        body, new, used = parcel
        for array in new.values():
            array.flags.writeable = False
        held = {key: new[key] if key in new else self._held[key] for key in used}
        self._held = held

        class ArrayUnpickler(pickle.Unpickler):
            def persistent_load(self, key: int) -> np.ndarray:
                return held[key]

        return ArrayUnpickler(io.BytesIO(body)).load()
