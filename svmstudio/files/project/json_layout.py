"""Writes JSON that people can read and compare: indented, with each list of numbers on one line."""

import base64
from collections.abc import Iterator
from typing import Any

import msgspec

from svmstudio.files.project.packed_arrays import BYTES_AT_A_TIME


def json_pieces(value: Any, newline: bytes = b"\n") -> Iterator[bytes]:
    """Yield the JSON of a value in pieces. Bytes are written as base64. `newline` includes the present indent."""
    inner = newline + b" "
    if isinstance(value, bytes):
        yield b'"'
        yield from (base64.b64encode(value[i : i + BYTES_AT_A_TIME]) for i in range(0, len(value), BYTES_AT_A_TIME))
        yield b'"'
    elif isinstance(value, str):
        # A title taken from a file's name can hold bytes that are not Unicode.
        yield msgspec.json.encode(value.encode(errors="replace").decode())
    elif value and isinstance(value, dict):
        for index, (key, item) in enumerate(value.items()):
            yield (b"," if index else b"{") + inner + msgspec.json.encode(key) + b": "
            yield from json_pieces(item, inner)
        yield newline + b"}"
    elif value and isinstance(value, list | tuple) and isinstance(value[0], dict | list | tuple | str):
        for index, item in enumerate(value):
            yield (b"," if index else b"[") + inner
            yield from json_pieces(item, inner)
        yield newline + b"]"
    else:
        yield msgspec.json.format(msgspec.json.encode(value), indent=0)
