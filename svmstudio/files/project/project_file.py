"""Projects as versioned JSON. The dataclasses of `svmstudio.project.project` are the schema."""

import base64
import codecs
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError, SaveError, StudioError
from svmstudio.files.atomic import write_atomically
from svmstudio.files.project.packed_arrays import BYTES_AT_A_TIME, MOST_VALUES, declared_size, pack, unpack
from svmstudio.project.project import Project

SUFFIX = ".svmproj"
FORMAT = "svmstudio-project"
VERSION = 1

# MOST_VALUES incompressible floats take 640 MB as base64.
MOST_BYTES = 700_000_000
# Each JSON item becomes a Python object of up to 200 bytes, however few it took in the file.
MOST_ITEMS = 3_000_000


class _Header(msgspec.Struct):
    """What every version of the format begins with."""

    format: str = ""
    version: Annotated[int, msgspec.Meta(ge=1, le=2**31)] = VERSION


class _Body(msgspec.Struct):
    version: int
    project: dict[str, Any]
    datasets: list[dict[str, Any]]


def read_project(path: Path) -> Project:
    """Return the project saved in this file, or raise a DataError that says why it cannot be opened."""
    try:
        if path.exists() and not path.is_file():
            raise DataError("It is not a file.")
        if path.stat().st_size > MOST_BYTES:
            raise DataError(f"A project file can be at most {MOST_BYTES // 10**6} MB.")
        return decode_project(path.read_bytes())
    except OSError as error:
        raise DataError(f"“{path.name}” could not be opened. {error.strerror}.") from error
    except StudioError as error:
        raise DataError(f"“{path.name}” could not be opened. {error}") from error


def write_project(path: Path, project: Project) -> None:
    """Save the project atomically, or raise a SaveError and leave the file as it was."""
    write_atomically(path, encode_project(project))


def encode_project(project: Project) -> bytes:
    """Return the file's bytes, which depend on the project alone."""
    datasets: list[Dataset] = []
    try:
        # A file that would not open again must never replace one that does. Reading the values back also
        # gives each its field's type, so that C = 1 and C = 1.0 are written alike.
        tree = _plain(_project_from(_plain(project, datasets), datasets), datasets)
        stored = [_plain_fields(data, datasets) for data in datasets]
        _check_values(stored)
        pieces = [*_laid_out({"format": FORMAT, "version": VERSION, "project": tree, "datasets": stored}), b"\n"]
        _check_items(pieces)
    except (StudioError, msgspec.ValidationError) as error:
        raise SaveError(f"The project could not be saved. {error}") from error
    return b"".join(pieces)


def decode_project(content: bytes) -> Project:
    """Return the project that these bytes hold. Only numbers and text are ever made from them."""
    # Some editors add a byte-order mark.
    content = content.removeprefix(codecs.BOM_UTF8)
    not_a_project = DataError("It is not an SVM Studio project. Give a data file its own ending, such as .csv.")
    if FORMAT.encode() not in content:
        raise not_a_project if content else DataError("It is empty.")
    try:
        header = msgspec.json.decode(content, type=_Header)
        if header.format != FORMAT:
            raise not_a_project
        if header.version > VERSION:
            raise DataError(
                f"It was saved by a newer SVM Studio, in format {header.version}; this one reads up to format "
                f"{VERSION}. Update SVM Studio to open it."
            )
        _check_items([content])
        body = msgspec.json.decode(content, type=_Body)
        _check_values(body.datasets)
        return _project_from(body.project, msgspec.convert(body.datasets, list[Dataset], dec_hook=unpack))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DataError(f"It is damaged ({str(error)[:200]}). Open another copy of it.") from error
    except RecursionError:
        raise DataError("It is damaged (it is nested too deeply). Open another copy of it.") from None


def _plain(value: Any, datasets: list[Dataset]) -> Any:
    """Return the value as JSON types. Each dataset joins `datasets` once, and is referred to by its place."""
    match value:
        case Dataset():
            if value not in datasets:
                datasets.append(value)
            return {"dataset": datasets.index(value)}
        case np.ndarray():
            return pack(value)
        case np.generic():
            return value.item()
        case str():
            # A title taken from a file's name can hold bytes that are not Unicode.
            return value.encode(errors="replace").decode()
        case tuple() | frozenset():
            return [_plain(item, datasets) for item in (value if isinstance(value, tuple) else sorted(value))]
    return _plain_fields(value, datasets) if is_dataclass(value) else value


def _plain_fields(value: Any, datasets: list[Dataset]) -> dict[str, Any]:
    return {field.name: _plain(getattr(value, field.name), datasets) for field in fields(value)}


def _project_from(tree: dict[str, Any], datasets: list[Dataset]) -> Project:
    def resolved(value: Any, key: str = "") -> Any:
        if key == "data":
            place = value.get("dataset") if isinstance(value, dict) else None
            if not isinstance(place, int) or not 0 <= place < len(datasets):
                raise msgspec.ValidationError("It refers to a dataset that it does not hold")
            return datasets[place]
        if isinstance(value, dict):
            return {name: resolved(item, name) for name, item in value.items()}
        return [resolved(item) for item in value] if isinstance(value, list) else value

    # Left to its default, a missing dataset would open as an empty canvas.
    return msgspec.convert(resolved({"data": None} | tree), Project, dec_hook=unpack)


def _check_items(pieces: Iterable[bytes]) -> None:
    if sum(piece.count(mark) for piece in pieces for mark in b",[{") > MOST_ITEMS:
        raise DataError(f"A project can hold {MOST_ITEMS:,} items besides its packed data. Use fewer scenes.")


def _check_values(datasets: list[dict[str, Any]]) -> None:
    if sum(declared_size(value) for data in datasets for value in data.values()) > MOST_VALUES:
        raise DataError(f"A project's datasets can hold {MOST_VALUES:,} values in all. Use fewer scenes of large data.")


def _laid_out(value: Any, margin: bytes = b"\n") -> Iterator[bytes]:
    """Yield the value as indented JSON, with each list of numbers on one line."""
    if isinstance(value, bytes):
        yield b'"'
        yield from (base64.b64encode(value[i : i + BYTES_AT_A_TIME]) for i in range(0, len(value), BYTES_AT_A_TIME))
        yield b'"'
    elif value and (isinstance(value, dict) or (isinstance(value, list) and isinstance(value[0], dict | list | str))):
        named = isinstance(value, dict)
        for place, item in enumerate(value):
            yield (b"," if place else b"{" if named else b"[") + margin + b" "
            if named:
                yield msgspec.json.encode(item) + b": "
            yield from _laid_out(value[item] if named else item, margin + b" ")
        yield margin + (b"}" if named else b"]")
    else:
        yield msgspec.json.format(msgspec.json.encode(value), indent=0)
