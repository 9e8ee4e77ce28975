"""The choices that decide which words a text has, and how they are weighted."""

from dataclasses import dataclass
from typing import Literal

Weighting = Literal["tfidf", "counts", "presence"]
WEIGHTING_TITLES: dict[Weighting, str] = {"tfidf": "tf-idf", "counts": "counts", "presence": "presence"}


@dataclass(frozen=True)
class WordOptions:
    weighting: Weighting = "tfidf"
    drops_stop_words: bool = False
    """Whether common English words, such as "the" and "of", are left out."""
    has_pairs: bool = False
    """Whether each pair of neighbouring words is a feature too."""

    def counts_like(self, other: "WordOptions") -> bool:
        """Return whether both find the same words in a text."""
        return (self.drops_stop_words, self.has_pairs) == (other.drops_stop_words, other.has_pairs)

    @property
    def description(self) -> str:
        """The options as a phrase, such as "tf-idf, with word pairs"."""
        extras = ["without stop words"] * self.drops_stop_words + ["with word pairs"] * self.has_pairs
        return ", ".join([WEIGHTING_TITLES[self.weighting], *extras])


USUAL_WORDS = WordOptions()
