"""A folder with a folder of texts for each class, or a folder of texts that have no labels."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from svmstudio.core.errors import DataError, system_reason
from svmstudio.core.phrases import counted, listed, quoted
from svmstudio.files.readers.formats import unsupported
from svmstudio.files.readers.guessing.values import is_split_name
from svmstudio.files.readers.limits import Progress, check_bytes, check_shape
from svmstudio.files.readers.parsing.columns import CELL_END, ColumnContext, parse_column, prose_column
from svmstudio.files.readers.parsing.text import EncodingError, decode, plain_text
from svmstudio.files.readers.prose import TEXT_NAME
from svmstudio.files.readers.table import DataColumn, DataTable, ReadOptions

_SYSTEM_NAMES = frozenset({"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "icon\r"})
_OTHER_SUFFIXES = (
    ".pdf", ".doc", ".docx", ".odt", ".rtf", ".xls", ".xlsx", ".ods", ".ppt", ".pptx", ".png", ".jpg", ".jpeg", ".gif",
    ".bmp", ".tif", ".tiff", ".webp", ".mp3", ".mp4", ".wav", ".zip", ".gz", ".bz2", ".xz", ".7z", ".rar", ".tar",
    ".npy", ".npz", ".mat", ".pkl", ".pyc", ".exe", ".dll", ".so", ".lnk", ".svmproj",
)  # fmt: skip
_TABLE_SUFFIXES = (".csv", ".tsv", ".arff")
_DIGITS = re.compile(r"[0-9]+")
_LONGEST_FILE_NAME = 255


def read(folder: Path, options: ReadOptions, progress: Progress) -> DataTable:
    """Return a row for each file of text, with its name, its text and, if it is in a class's folder, its label."""
    try:
        return _read(folder, options, progress)
    except OSError as error:
        name = quoted(Path(error.filename or folder).name)
        raise DataError(f"{name} could not be read. {system_reason(error)}. Move it out of the folder.") from None


def _read(folder: Path, options: ReadOptions, progress: Progress) -> DataTable:
    folders, loose = _entries(folder)
    # An unpacked archive often has one folder around all the rest.
    while len(folders) == 1 and not loose and (inner := _entries(folders[0]))[0] and not folders[0].is_symlink():
        folder = folders[0]
        folders, loose = inner
    _check_not_split(folders)
    paths = _within_limits((path for each in folders for path in _files_under(each)) if folders else loose)
    texts: dict[Path, str] = {}
    encodings = set()
    for done, path in enumerate(paths):
        progress(done / len(paths))
        if found := _text_of(path, folder, options):
            texts[path.relative_to(folder)] = found[0]
            encodings.add(found[1])
    if not texts:
        raise DataError("It has no files of plain text. Put a folder of texts in it for each class, or choose a file.")
    notes = []
    if others := [path.relative_to(folder) for path in paths if path.relative_to(folder) not in texts]:
        notes.append(f"Passed over {counted(len(others), 'file')} of another kind than plain text: {_names(others)}.")
    if folders and loose:
        notes.append(f"Passed over as in no class's folder: {_names(path.relative_to(folder) for path in loose)}.")
    numbers = np.arange(1, len(texts) + 1)
    columns = [
        DataColumn(
            "file",
            np.arange(len(texts), dtype=np.float64),
            tuple(_printable(path.as_posix()) for path in texts),
            role="row names",
        ),
        prose_column(TEXT_NAME, list(texts.values())),
    ]
    if folders:
        labels = [_printable(path.parts[0]) for path in texts]
        context = ColumnContext(numbers, "row", classes=tuple(set(labels)))
        columns.append(replace(parse_column("label", CELL_END.join(labels), context, "text"), role="label"))
    # One encoding is named, and one that was only assumed is the one to tell of.
    encoding = min(encodings, key=lambda name: (name.startswith("utf"), name))
    return DataTable(tuple(columns), numbers, "row", notes=tuple(notes), encoding=encoding)


def _entries(folder: Path) -> tuple[list[Path], list[Path]]:
    """Return the folders and the files in a folder, with 2.txt before 10.txt, and without hidden ones."""
    with os.scandir(folder) as scan:
        entries = [each for each in scan if not each.name.startswith(".") and each.name.lower() not in _SYSTEM_NAMES]
    entries.sort(key=lambda each: _DIGITS.sub(lambda digits: digits[0].zfill(_LONGEST_FILE_NAME), each.name))
    return [Path(each) for each in entries if each.is_dir()], [Path(each) for each in entries if each.is_file()]


def _files_under(folder: Path) -> Iterator[Path]:
    """Yield the files at any depth. Links to further folders are not followed, since they may lead in a circle."""
    waiting = [folder]
    while waiting:
        folders, files = _entries(waiting.pop())
        yield from files
        waiting += [each for each in reversed(folders) if not each.is_symlink()]


def _within_limits(paths: Iterable[Path]) -> list[Path]:
    """Return the paths, or refuse as soon as they are too many or too large, before any is read."""
    found = []
    size = 0
    for path in paths:
        found.append(path)
        size += 0 if path.suffix.lower() in _OTHER_SUFFIXES else path.stat().st_size
        check_shape(len(found), 1)
        check_bytes(size)
    if 2 * sum(path.suffix.lower() in _TABLE_SUFFIXES for path in found) > len(found):
        raise DataError("It is a folder of tables, not of texts. Choose one of its files.")
    return found


def _check_not_split(folders: list[Path]) -> None:
    if len(folders) > 1 and all(is_split_name(each.name) for each in folders):
        raise DataError(
            f"Its folders {listed(quoted(each.name) for each in folders)} are a split, not classes. "
            "Open the folder of training texts, and give the other as the test set (--test)."
        )


def _text_of(path: Path, folder: Path, options: ReadOptions) -> tuple[str, str] | None:
    """Return the file's text and its encoding, or None if it is another kind of file."""
    if path.suffix.lower() in _OTHER_SUFFIXES:
        return None
    content = path.read_bytes()
    try:
        text, encoding = decode(content, options.encoding)
    except EncodingError as error:
        if unsupported.recognises(content) or b"\0" in content:
            return None
        raise EncodingError(f"{_printable(path.relative_to(folder).as_posix())}: {error}") from None
    return None if "\0" in text.rstrip("\0") else (plain_text(text), encoding)


def _names(paths: Iterable[Path]) -> str:
    return listed((quoted(path.as_posix()) for path in paths), 4)


def _printable(name: str) -> str:
    """Return a file's name without the bytes that are not Unicode."""
    return name.encode(errors="replace").decode()
