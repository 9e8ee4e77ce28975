"""The word counts of a dataset's texts, and the vocabulary and idf that turn them into features.

The weights are those of scikit-learn's TfidfVectorizer and CountVectorizer. They are worked out here from the counts,
so that a new split or a fold neither reads the texts again nor waits for scikit-learn to be imported.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Mask, Vector
from svmstudio.core.errors import DataError
from svmstudio.core.text.options import WordOptions

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class WordCounts:
    """How often each word occurs in each text."""

    words: tuple[str, ...]
    """In alphabetical order. A word pair is two words with a space between them."""
    matrix: "csr_array"
    """A row for each text, and a column for each word."""

    def __post_init__(self) -> None:
        features.freeze(self.matrix)

    @classmethod
    def of(cls, words: Sequence[str], matrix: Any) -> Self:
        """Return these counts, which may be any SciPy sparse matrix."""
        return cls(tuple(words), features.as_sparse(matrix))

    @classmethod
    def of_no_words(cls, text_count: int) -> Self:
        from scipy.sparse import csr_array

        return cls((), csr_array((text_count, 0)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, WordCounts):
            return NotImplemented
        return self is other or (self.words == other.words and features.are_equal(self.matrix, other.matrix))

    def taking(self, rows: Indices | Mask) -> Self:
        return replace(self, matrix=self.matrix[rows])

    def followed_by(self, other: "WordCounts") -> Self:
        """Return the counts of these texts and then the other's, over the words of both."""
        words = sorted([*self.words, *set(other.words).difference(self.words)])
        return self.of(words, features.appended(self.over(words), other.over(words)))

    def over(self, words: Sequence[str]) -> "csr_array":
        """Return the counts of these words alone, which are in alphabetical order."""
        return self.in_columns(_places_among(words, self.words), len(words))

    def in_columns(self, columns: Indices, width: int) -> "csr_array":
        """Return the counts with each word in the column that is given for it, or left out where that is −1."""
        from scipy.sparse import csr_array

        matrix = self.matrix
        indices = columns.astype(matrix.indices.dtype)[matrix.indices]
        is_kept = indices >= 0
        kept_before = np.append(0, np.cumsum(is_kept)).astype(matrix.indptr.dtype)
        parts = (matrix.data[is_kept], indices[is_kept], kept_before[matrix.indptr])
        return csr_array(parts, shape=(matrix.shape[0], width))


@dataclass(frozen=True, eq=False)
class BagOfWords:
    """How the features of a dataset come from its texts, which are the column `column` of its source."""

    column: str
    options: WordOptions
    counts: WordCounts
    """Every word of every row. Test rows may have words that are not in the vocabulary."""
    text_counts: Indices
    """For each word of `counts`, how many training texts had it. The vocabulary is the words that any had."""
    training_count: int
    """How many training texts there were when the vocabulary was learnt."""

    def __post_init__(self) -> None:
        self.text_counts.flags.writeable = False

    @classmethod
    def learnt(cls, column: str, options: WordOptions, counts: WordCounts, is_training: Mask) -> Self:
        """Return the bag with the vocabulary and the idf of these training rows."""
        text_counts = np.bincount(counts.matrix[is_training].indices, minlength=len(counts.words))
        if not text_counts.any():
            besides = ", besides stop words" if options.drops_stop_words else ""
            raise DataError(f"The training texts have no words{besides}. A word is two or more letters or digits.")
        return cls(column, options, counts, text_counts, int(is_training.sum()))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, BagOfWords):
            return NotImplemented
        is_alike = (self.column, self.options, self.counts) == (other.column, other.options, other.counts)
        return is_alike and self.has_learnt_like(other)

    def has_learnt_like(self, other: "BagOfWords") -> bool:
        return self.training_count == other.training_count and np.array_equal(self.text_counts, other.text_counts)

    def vocabulary(self) -> tuple[str, ...]:
        """Return the words that are features, in alphabetical order."""
        words = self.counts.words
        return words if self.text_counts.all() else tuple(compress(words, self.text_counts.tolist()))

    def idf(self) -> Vector:
        """Return the inverse document frequency of each word of the vocabulary."""
        frequencies: Vector = (1 + self.training_count) / (1 + self.text_counts[self.text_counts > 0])
        return np.log(frequencies) + 1

    def own_features(self) -> "csr_array":
        """Return the features of the dataset's rows."""
        is_known = self.text_counts > 0
        columns = np.where(is_known, np.cumsum(is_known) - 1, -1)
        return self.weighted(self.counts.in_columns(columns, int(is_known.sum())))

    def weighted(self, counts: "csr_array") -> "csr_array":
        """Return the features of texts that have these counts of the vocabulary's words."""
        x = counts.copy()
        if self.options.weighting == "presence":
            x.data[:] = 1
        elif self.options.weighting == "tfidf":
            x.data *= self.idf()[x.indices]
            x.data /= np.repeat(np.sqrt(features.squared_norms(x)), np.diff(x.indptr))
        return x

    def taking(self, rows: Indices | Mask) -> Self:
        return replace(self, counts=self.counts.taking(rows))

    def adding(self, further: WordCounts) -> Self:
        """Return the bag with further texts at its end. The vocabulary stays as it is."""
        counts = self.counts.followed_by(further)
        text_counts = np.zeros(len(counts.words), np.int64)
        text_counts[_places_among(counts.words, self.counts.words)] = self.text_counts
        return replace(self, counts=counts, text_counts=text_counts)


def _places_among(sorted_words: Sequence[str], wanted: Sequence[str]) -> Indices:
    """Return the index of each wanted word, or −1. A short message costs little, however large the vocabulary is."""
    places = ((bisect_left(sorted_words, word), word) for word in wanted)
    count = len(sorted_words)
    return np.fromiter((j if j < count and sorted_words[j] == word else -1 for j, word in places), np.int64)
