"""Finds and counts the words of texts, with scikit-learn's CountVectorizer.

Importing scikit-learn takes half a second, so the window calls these functions only in a worker.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from svmstudio.core.errors import DataError
from svmstudio.core.features import MOST_NON_ZEROS
from svmstudio.core.text.bag_of_words import WordCounts
from svmstudio.core.text.options import WordOptions

MOST_WORDS = 2_000_000

# Texts are counted in batches of about so many characters, so that too many words are refused early.
_BATCH_CHARACTERS = 20_000_000


class WordPlace(NamedTuple):
    """One use of a word or of a word pair in a text."""

    word: str
    spans: tuple[tuple[int, int], ...]
    """Where each of its one or two words starts and ends."""


def composed(text: str) -> str:
    """Return the text with each accent joined to its letter. A separate accent would split its word in two."""
    return unicodedata.normalize("NFC", text)


def count_words(texts: Sequence[str], options: WordOptions) -> WordCounts:
    """Return how often each word occurs in each text."""
    counts = None
    for batch in _batches(texts):
        further = _counted(batch, options)
        counts = further if counts is None else counts.followed_by(further)
        _check_size(counts, options)
    return counts or WordCounts.of_no_words(0)


def word_places(text: str, options: WordOptions) -> list[WordPlace]:
    """Return each word that `count_words` finds in a `composed` text, with its place."""
    vectoriser = _vectoriser(options)
    stop_words = vectoriser.get_stop_words() or ()
    # In lower case a letter may become two, as İ does.
    origins = [place for place, letter in enumerate(text) for _ in letter.lower()]
    singles = [
        WordPlace(match[0], ((origins[match.start()], origins[match.end() - 1] + 1),))
        for match in re.finditer(vectoriser.token_pattern, text.lower())
        if match[0] not in stop_words
    ]
    pairs = pairwise(singles if options.has_pairs else ())
    return singles + [WordPlace(f"{first.word} {second.word}", first.spans + second.spans) for first, second in pairs]


def _vectoriser(options: WordOptions) -> Any:
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(
        stop_words="english" if options.drops_stop_words else None,
        ngram_range=(1, 2 if options.has_pairs else 1),
        dtype=np.float64,
    )


def _batches(texts: Sequence[str]) -> Iterable[list[str]]:
    batch: list[str] = []
    length = 0
    for text in texts:
        batch.append(composed(text))
        length += len(text)
        if length >= _BATCH_CHARACTERS:
            yield batch
            batch = []
            length = 0
    if batch:
        yield batch


def _counted(texts: list[str], options: WordOptions) -> WordCounts:
    vectoriser = _vectoriser(options)
    if not any(map(vectoriser.build_analyzer(), texts)):
        # The vectoriser refuses texts that have no word at all.
        return WordCounts.of_no_words(len(texts))
    matrix = vectoriser.fit_transform(texts)
    return WordCounts.of(sorted(vectoriser.vocabulary_), matrix)


def _check_size(counts: WordCounts, options: WordOptions) -> None:
    remedy = "Use fewer texts, or no word pairs." if options.has_pairs else "Use fewer texts."
    if len(counts.words) > MOST_WORDS:
        raise DataError(f"The texts have over {MOST_WORDS:,} different words, which is the limit. {remedy}")
    if counts.matrix.nnz > MOST_NON_ZEROS:
        raise DataError(f"The texts' features have over {MOST_NON_ZEROS:,} non-zeros, which is the limit. {remedy}")
