"""A matrix as MATLAB or Octave displays it: under a common factor such as `1.0e+02 *`, or in blocks of columns."""

import re
from dataclasses import replace
from itertools import islice

from svmstudio.core.errors import DataError
from svmstudio.core.phrases import counted, quoted
from svmstudio.files.readers.formats import delimited
from svmstudio.files.readers.limits import Progress
from svmstudio.files.readers.table import DataTable, ReadOptions

_FACTOR = re.compile(r"\s*1(?:\.0*)?([eE][-+]?\d{1,3})\s*\*\s*")
_BLOCK = re.compile(r"\s*Columns? \d+(?: (?:through|and) \d+:?|:)\s*|\s+Column \d+\s*")
_PLAIN_NUMBER = re.compile(r"(?<!\S)[-+]?[\d.]++(?!\S)")
_ROW = re.compile(r"\s*+(?:(?:[-+]?[\d.]++(?:e[-+]?\d+)?|NaN|NA|-?Inf)(?:\s++|$))++")
_FIRST_LINES = 12


def recognises(lines: list[str]) -> bool:
    first = list(islice(filter(str.strip, lines), _FIRST_LINES))
    return any(_FACTOR.fullmatch(line) or _BLOCK.fullmatch(line) for line in first) and any(map(_ROW.fullmatch, first))


def read(lines: list[str], options: ReadOptions, progress: Progress) -> DataTable:
    """Return the table of the lines with the factor multiplied in, and with later blocks joined to the first."""
    plain = list(lines)
    exponent = ""
    notes = []
    blocks: list[list[int]] = [[]]
    for index, line in enumerate(lines):
        if factor := _FACTOR.fullmatch(line):
            exponent = factor[1]
            notes.append(f"The numbers were multiplied by their common factor, {quoted(line.strip(' *'))}.")
            plain[index] = ""
        elif _BLOCK.fullmatch(line):
            blocks.append([])
            plain[index] = ""
        elif _ROW.fullmatch(line):
            # An exponent on each number rounds once, where a product would make 7.000000000000001 of 0.07.
            plain[index] = _PLAIN_NUMBER.sub(rf"\g<0>{exponent}", line)
            blocks[-1].append(index)
    first, *later = filter(None, blocks)
    for block in later:
        if len(block) != len(first):
            raise DataError(
                f"The columns from line {block[0] + 1} on have {counted(len(block), 'row')}, and the first have "
                f"{len(first):,}. Copy the whole of one matrix."
            )
    for row, *continuations in zip(first, *later, strict=True):
        plain[row] = " ".join(plain[index] for index in (row, *continuations))
        for index in continuations:
            plain[index] = ""
    table = delimited.read(plain, replace(options, decimal="."), progress)
    return replace(table, notes=(*table.notes, *notes[:1]))
