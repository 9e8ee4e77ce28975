"""Names for the features, from a second file that has one on each line, perhaps after its number."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from svmstudio.core.arrays import Indices
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import joined_names, names_at, numbered_names, numbers_in, places_of
from svmstudio.core.feature_titles import FeatureTitles
from svmstudio.core.phrases import counted, quoted
from svmstudio.files.project.capacity import check_fits_in_project
from svmstudio.files.readers.limits import check_sparse_shape
from svmstudio.files.readers.parsing.cells import cleaned
from svmstudio.files.readers.reading import naming_file, read_file_text
from svmstudio.files.readers.table import column_names

_NUMBERED_LINE = re.compile(r'\s*+"?([0-9]{1,9})"?(\s*+[\t,;:]|[.)]?\s)\s*+(.*)')
_HEADER = re.compile(r'"?(0|x|(feature|column|variable)?[ _]?names?|features?|words?|terms?|tokens?)"?', re.IGNORECASE)
_LONGEST_NAME = 200


class _ListedNames(NamedTuple):
    texts: list[str]
    numbers: Indices | None = None
    """The number that each line gives, rising."""


def named_from_file(data: Dataset, path: Path, encoding: str | None = None) -> Dataset:
    """Return the data with its features shown under the file's names, or raise a DataError that says why not."""
    if data.bag:
        raise DataError("The features of texts are their words, so they need no names (--feature-names).")
    text = read_file_text(path, encoding)
    with naming_file(path):
        return replace(data, titles=titles_in(text, data))


def naming_note(data: Dataset, file_name: str) -> str:
    """Return a sentence that shows, by the first feature and the last, how the file's names were matched."""
    ends = (f"{data.feature_names[j]} is {quoted(data.shown_names[j])}" for j in dict.fromkeys((0, data.p - 1)))
    return f"The features are named from {quoted(file_name)}: {', and '.join(ends)}."


def titles_in(text: str, data: Dataset) -> FeatureTitles:
    """Return the titles that this text gives to the data's features."""
    if "\0" in text:
        raise DataError("It is not plain text. Save the names in a text file, one on each line.")
    check_sparse_shape(1, text.count("\n") - 1, 0, "It")
    own = _features_of_file(data)
    listed = _listed_names(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")), {len(own), data.p})
    if not any(listed.texts):
        raise DataError("It holds no names. Put the name of one feature on each line.")
    names = _named_features(listed, own, data)
    is_given = np.flatnonzero([bool(each) for each in listed.texts])
    titles = FeatureTitles(names_at(names, is_given), tuple(column_names(filter(None, listed.texts))))
    check_fits_in_project(replace(data, titles=titles))
    sources = data.source_columns().keys() if data.categorical else ()
    if (places_of(titles.names, joined_names(data.feature_names, tuple(sources))) < 0).all():
        raise DataError("It names none of the data's features. Check that it goes with the data.")
    return titles


def _features_of_file(data: Dataset) -> Sequence[str]:
    """Return all that the data's file had besides its label, whether or not it was chosen as a feature."""
    layout = data.source.layout
    if not layout:
        return data.feature_names
    label = places_of(layout, [data.target_name])
    return names_at(layout, np.flatnonzero(np.arange(len(layout)) != label))


def _listed_names(lines: list[str], counts: set[int]) -> _ListedNames:
    """Return the names in the lines. `counts` says how many are expected, which settles what is in doubt."""
    filled = [line for line in lines if line.strip()]
    if len(filled) == 1 and max(counts) > 1:
        # The names are on one line, like the header of a table.
        line = filled[0].strip().strip("[]")
        cells = re.split(r"[\t,;]", line)
        return _ListedNames(list(map(_name, cells if len(cells) > 1 else line.split())))
    if numbered := _numbered_names(filled, counts):
        return numbered
    if len(filled) - 1 in counts and len(filled) not in counts and _HEADER.fullmatch(filled[0].strip()):
        return _ListedNames(list(map(_name, filled[1:])))
    # A blank line leaves its feature unnamed, unless the names are as many as the features without it.
    last = max((number for number, line in enumerate(lines, 1) if line.strip()), default=0)
    return _ListedNames(list(map(_name, filled if len(filled) in counts else lines[:last])))


def _numbered_names(lines: list[str], counts: set[int]) -> _ListedNames | None:
    """Return the names in the order of their numbers, or None unless each line, but for a header, starts with one."""
    body = lines[1:] if len(lines) > 2 and not _NUMBERED_LINE.fullmatch(lines[0]) else lines
    matches = [match for line in body if (match := _NUMBERED_LINE.fullmatch(line))]
    if len(matches) < len(body) or not matches:
        return None
    numbers, firsts = np.unique([int(match[1]) for match in matches], return_index=True)
    counts_the_lines = len(numbers) == len(matches) and numbers[0] <= 1 and np.all(np.diff(numbers) == 1)
    if not counts_the_lines and len(lines) in counts and all(match[2] == " " for match in matches):
        # The numbers are part of the names, as in “3 month return”.
        return None
    if len(numbers) < len(matches):
        repeated = matches[np.setdiff1d(np.arange(len(matches)), firsts)[0]]
        raise DataError(f"The number of {quoted(repeated[0].strip())} is on an earlier line too. Give each once.")
    return _ListedNames([_name(matches[first][3]) for first in firsts.tolist()], numbers)


def _name(text: str) -> str:
    name = cleaned(text[:_LONGEST_NAME])
    is_quoted = len(name) > 1 and name[0] == name[-1] and name[0] in "\"'"
    return name[1:-1].replace('""', '"') if is_quoted else name


def _named_features(listed: _ListedNames, own: Sequence[str], data: Dataset) -> Sequence[str]:
    """Return the feature that each listed name belongs to. `own` are the features of the data's file."""
    count = len(listed.texts)
    numbers = listed.numbers
    own_numbers = numbers_in(own)
    # A LIBSVM file ends at the last feature that one of its rows has, so there may be more names than features.
    is_open_ended = bool(data.extra_features) and own_numbers.min() >= 0
    if numbers is None or (numbers[0] <= 1 and numbers[-1] - numbers[0] == count - 1):
        # The names may be those of the chosen features alone, or of all a table's columns with its label.
        for candidates in (own, data.feature_names, () if is_open_ended else data.source.layout):
            if len(candidates) == count:
                return candidates
    if numbers is None:
        if not (is_open_ended and count > len(own)):
            raise _mismatch(f"It has {counted(count, 'name')}", own)
        return numbered_names(own_numbers.min() + np.arange(count))
    counts_from_zero = own_numbers.min() == 0
    if (numbers[0] == 0) != counts_from_zero and is_open_ended and (numbers[0] == 0 or count > len(own)):
        raise DataError(
            f"Its numbers start from {numbers[0]}, and the data's features from {own_numbers.min()}, so it is not "
            "clear which name is whose. Number the names as the data numbers its features."
        )
    if is_open_ended or counts_from_zero:
        return numbered_names(numbers)
    places = numbers - min(numbers[0], 1)
    if places[-1] >= len(own):
        raise _mismatch(f"Its numbers go up to {numbers[-1]:,}", own)
    return names_at(own, places)


def _mismatch(found: str, own: Sequence[str]) -> DataError:
    return DataError(f"{found}, but the data has {counted(len(own), 'feature')}. Give one name for each, a line each.")
