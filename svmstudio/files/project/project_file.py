"""Reads project files of every format, and writes the newest."""

import codecs
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError, SaveError, StudioError, system_reason
from svmstudio.core.source_rows import SourceRows
from svmstudio.files.atomic import write_atomically
from svmstudio.files.project.capacity import MOST_BYTES, MOST_ITEMS, MOST_TEXT_BYTES
from svmstudio.files.project.from_schema import load_dataset, load_project
from svmstudio.files.project.json_layout import json_pieces
from svmstudio.files.project.packed_arrays import MOST_VALUES
from svmstudio.files.project.stored_sources import load_source, store_source
from svmstudio.files.project.to_schema import store_dataset, store_project
from svmstudio.files.project.upgrade import upgrade_v1
from svmstudio.files.project.v1 import FileV1
from svmstudio.files.project.v2 import FileV2, ProjectV2
from svmstudio.project.project import Project

SUFFIX = ".svmproj"
FORMAT = "svmstudio-project"
VERSION = 2
_SCHEMAS: dict[int, type[FileV1 | FileV2]] = {1: FileV1, 2: FileV2}


class _FileHeader(msgspec.Struct):
    """What every version of the format begins with."""

    format: str = ""
    version: Annotated[int, msgspec.Meta(ge=1, le=2**31)] = VERSION


def read_project(path: Path) -> Project:
    """Return the project saved in this file, or raise a DataError that says why it cannot be opened."""
    try:
        if path.exists() and not path.is_file():
            raise DataError("It is not a file.")
        _check_bytes(path.stat().st_size)
        return decode_project(path.read_bytes())
    except OSError as error:
        raise DataError(f"“{path.name}” could not be opened. {system_reason(error)}.") from error
    except StudioError as error:
        raise DataError(f"“{path.name}” could not be opened. {error}") from error


def write_project(path: Path, project: Project) -> None:
    """Save the project atomically, or raise a SaveError and leave the file as it was."""
    write_atomically(path, encode_project(project))


def encode_project(project: Project) -> bytes:
    """Return the file's bytes, which depend on the project alone."""
    datasets: list[Dataset] = []
    sources: list[SourceRows] = []
    try:
        # A file that would not open again must never replace one that does. Reading the values back also
        # gives each its field's type, so that C = 1 and C = 1.0 are written alike.
        stored = msgspec.convert(_to_builtins(store_project(project, datasets)), ProjectV2)
        stored = store_project(load_project(stored, datasets), datasets)
        stored_datasets = tuple(store_dataset(data, sources) for data in datasets)
        file = FileV2(FORMAT, VERSION, stored, stored_datasets, tuple(map(store_source, sources)))
        _check_values(file)
        pieces = [*json_pieces(_to_builtins(file)), b"\n"]
        _check_bytes(sum(map(len, pieces)))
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
        header = msgspec.json.decode(content, type=_FileHeader)
        if header.format != FORMAT:
            raise not_a_project
        if header.version > VERSION:
            raise DataError(
                f"It was saved by a newer SVM Studio, in format {header.version}; this one reads up to format "
                f"{VERSION}. Update SVM Studio to open it."
            )
        _check_items([content])
        file = _decode_and_upgrade(content, header.version)
        sources = [load_source(source) for source in file.sources]
        return load_project(file.project, [load_dataset(data, sources) for data in file.datasets])
    except (msgspec.DecodeError, UnicodeDecodeError, OverflowError) as error:
        raise DataError(f"It is damaged ({str(error)[:200]}). Open another copy of it.") from error
    except RecursionError:
        raise DataError("It is damaged (it is nested too deeply). Open another copy of it.") from None


def _decode_and_upgrade(content: bytes, version: int) -> FileV2:
    """Return the file in the newest format. Its size is checked before any array is unpacked."""
    file: FileV1 | FileV2 = msgspec.json.decode(content, type=_SCHEMAS[version])
    _check_values(file)
    return upgrade_v1(file) if isinstance(file, FileV1) else file


def _to_builtins(value: msgspec.Struct) -> Any:
    """Return the value in JSON's types, but with bytes left as they are."""
    return msgspec.to_builtins(value, builtin_types=(bytes,), enc_hook=np.generic.item)


def _check_bytes(count: int) -> None:
    if count > MOST_BYTES:
        raise DataError(f"A project file can be at most {MOST_BYTES // 10**6:,} MB. Use fewer scenes or images.")


def _check_items(pieces: Iterable[bytes]) -> None:
    if sum(piece.count(mark) for piece in pieces for mark in b",[{") > MOST_ITEMS:
        raise DataError(f"A project can hold {MOST_ITEMS:,} items besides its packed data. Use fewer scenes.")


def _check_values(file: FileV1 | FileV2) -> None:
    sources = file.sources if isinstance(file, FileV2) else ()
    if sum(data.size for data in file.datasets) + sum(source.size for source in sources) > MOST_VALUES:
        raise DataError(f"A project's datasets can hold {MOST_VALUES:,} values in all. Use fewer scenes of large data.")
    if sum(source.text_bytes for source in sources) > MOST_TEXT_BYTES:
        raise DataError(f"A project can hold {MOST_TEXT_BYTES // 10**6} MB of texts. Use fewer scenes of large data.")
