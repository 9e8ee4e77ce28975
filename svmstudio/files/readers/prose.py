"""Tells prose, whose words are features, from categories and from numbers."""

import re
from collections.abc import Sequence

TEXT_NAME = "text"
"""The name of a column of prose that its file does not name."""

_WORD = re.compile(r"\W*+[^\W\d_]")
_USUAL_NAME = re.compile(
    r"(?:.*[\W_])?(?:texts?|texte|texto|messages?|msg|sms|e?mail|reviews?|tweets?|sentences?|documents?|docs?|body"
    r"|content|headlines?|abstract|definition)",
    re.IGNORECASE,
)
_SAMPLE_CELLS = 200
_SAMPLE_CHARACTERS = 300
# Counts of words in a typical cell.
_PHRASE = 1.5
_SHORT_SENTENCE = 3
_SENTENCE = 5
_LONG_SENTENCE = 10
# A questionnaire's answers may be sentences, but there are only so many different ones.
_MOST_ANSWERS = 12


def is_sentence(cell: str) -> bool:
    return _word_count(cell) >= _SHORT_SENTENCE


def is_named_as_prose(name: str) -> bool:
    return bool(_USUAL_NAME.fullmatch(name[:_SAMPLE_CHARACTERS]))


def are_phrases(different_cells: Sequence[str], cell_count: int) -> bool:
    """Return whether a column's cells are phrases that mostly differ, or else several different sentences.

    Beside other features that may be too little to call them prose. Where they are alone, it is enough.
    """
    count = len(different_cells)
    words = _mean_word_count(different_cells)
    return (2 * count > cell_count and words >= _PHRASE) or (count > 2 and words >= _SENTENCE)


def are_prose(name: str, different_cells: Sequence[str], cell_count: int) -> bool:
    """Return whether a column with these different cells, in `cell_count` rows, is prose.

    The longer its cells are, the more of them may be repeats.
    """
    count = len(different_cells)
    words = _mean_word_count(different_cells)
    if is_named_as_prose(name):
        return words >= _SHORT_SENTENCE or are_phrases(different_cells, cell_count)
    if words >= _LONG_SENTENCE or (words >= _SENTENCE and count > _MOST_ANSWERS):
        return count > 2 or 2 * count > cell_count
    return words >= _SHORT_SENTENCE and 2 * count > cell_count


def _mean_word_count(cells: Sequence[str]) -> float:
    sample = cells[:: len(cells) // _SAMPLE_CELLS + 1]
    return sum(map(_word_count, sample)) / max(len(sample), 1)


def _word_count(cell: str) -> int:
    """Return how many of the pieces between a cell's spaces begin with a letter. Only its start is read."""
    return sum(bool(_WORD.match(piece)) for piece in cell[:_SAMPLE_CHARACTERS].split())
