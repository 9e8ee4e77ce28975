"""Texts inside a project file: a few as they are, and many compressed."""

import zlib

import msgspec

from svmstudio.files.project import v2_data
from svmstudio.files.project.packed_arrays import decompressed

_MOST_READABLE_BYTES = 20_000
# Each readable text is a JSON item, and a project can hold only so many of those.
_MOST_READABLE_BYTES_OF_TABLE = 200_000
# No cell holds this character, since the readers separate cells by it.
_TEXT_END = "\0"


def stored_texts(texts: tuple[str, ...], text_columns: int = 1) -> tuple[str, ...] | v2_data.PackedTextsV2:
    """Return the texts as they are stored, where they are one of so many columns of texts in a table."""
    raw = _TEXT_END.join(text.replace(_TEXT_END, " ") for text in texts).encode(errors="replace")
    if len(raw) <= min(_MOST_READABLE_BYTES, _MOST_READABLE_BYTES_OF_TABLE // text_columns):
        return texts
    return v2_data.PackedTextsV2(len(texts), len(raw), zlib.compress(raw, 1))


def unpacked_texts(stored: v2_data.PackedTextsV2) -> tuple[str, ...]:
    raw = decompressed(stored.packed, stored.length)
    if raw.count(_TEXT_END.encode()) + 1 != stored.count:
        raise msgspec.ValidationError("The packed texts do not have the stated count")
    return tuple(raw.decode().split(_TEXT_END))
