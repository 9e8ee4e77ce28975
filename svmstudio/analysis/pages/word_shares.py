"""What each word of one text adds to f. This needs scikit-learn, so it runs in a worker."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from svmstudio.analysis.pages.words import FittedTexts, word_weights
from svmstudio.core import features
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.model import Solution
from svmstudio.core.multiclass import Sides, class_scores, count_votes
from svmstudio.core.text.counting import count_words, word_places
from svmstudio.core.vocabulary import features_of_counts

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# With a kernel, f is evaluated once for each different word of a text.
MOST_WORDS_WITH_A_KERNEL = 1500
MOST_SHOWN_CHARACTERS = 50_000


class MarkedWord(NamedTuple):
    """One word, where it stands in a text."""

    start: int
    end: int
    share: float | None
    """What it adds to f there, with half of each of its pairs. None if it is not in the vocabulary."""


@dataclass(frozen=True)
class ExplainedText:
    text: str
    f: float
    shares: dict[str, float]
    """What each word and word pair adds to f, the largest in size first."""
    marks: list[MarkedWord]
    intercept: float | None
    """What the shares leave of f. None with a kernel, where a share is how much f falls without that word."""
    sides: Sides | None = None
    """Of the whole model of several classes: the machine that f is from."""
    winner: int | None = None
    """There, the class that the machines vote for."""
    every_f: tuple[float, ...] = ()
    """There, each machine's f."""


def explain_texts(fitted: FittedTexts, message: str, row_text: str, actual: int | None) -> list[ExplainedText]:
    """Return the explanations of a typed message, and of one of the data's texts, whose class is `actual`."""
    return [explain_text(fitted, message), explain_text(fitted, row_text, actual)]


def explain_text(fitted: FittedTexts, text: str, actual: int | None = None) -> ExplainedText:
    """Return f at a `composed` text, and each word's share of it."""
    data = fitted.data
    assert data.bag
    counts = count_words([text], data.bag.options)
    x = features_of_counts(data, counts)
    sides = winner = None
    every_f = np.zeros((1, 0))
    solution = fitted.solution
    if fitted.model:
        every_f = fitted.model.decision_function(x)
        sides, winner = _deciding_machine(fitted, every_f, actual)
        solution = fitted.machines[sides]
    assert solution
    f = float(solution.function(x)[0])
    uncoloured = ExplainedText(text, f, {}, [], None, sides, winner, tuple(every_f[0].tolist()))
    known = counts.over(data.feature_names)
    words = [data.feature_names[j] for j in known.indices.tolist()]
    if (weights := word_weights(data, solution)) is not None:
        values = weights.values[known.indices] * features.stored_values(x)
    elif len(words) <= MOST_WORDS_WITH_A_KERNEL:
        values = f - _f_without_each_word(data, solution, known)
    else:
        return uncoloured
    shares = {words[j]: float(values[j]) for j in np.argsort(-np.abs(values), kind="stable")}
    intercept = None if weights is None else weights.intercept
    return replace(uncoloured, shares=shares, marks=_marks(text, data, shares), intercept=intercept)


def _deciding_machine(fitted: FittedTexts, f: Matrix, actual: int | None) -> tuple[Sides, int]:
    """Return the winner, after its machine against the actual class if that lost, or else against the runner-up."""
    machines = list(fitted.machines)
    class_count = len(fitted.data.class_names)
    winner = int(count_votes(f, machines, class_count).winners[0])
    if machines[0].negative is None:
        return Sides(None, winner), winner
    scores = class_scores(f, machines, class_count)[0]
    own = [sides for sides in machines if winner in sides]

    def rank(sides: Sides) -> tuple[bool, float]:
        rival = sides.negative if sides.positive == winner else sides.positive
        return rival == actual, scores[rival]

    return max(own, key=rank), winner


def _f_without_each_word(data: Dataset, solution: Solution, known: "csr_array") -> Vector:
    assert data.bag
    count = known.nnz
    if not count:
        return np.zeros(0)
    rows = known[np.zeros(count, np.int64)]
    rows.data[:: count + 1] = 0
    rows.eliminate_zeros()
    return solution.function(data.bag.weighted(rows))


def _marks(text: str, data: Dataset, shares: dict[str, float]) -> list[MarkedWord]:
    """Spread each share evenly over the places of its word, as far as the text is shown."""
    assert data.bag
    places = word_places(text, data.bag.options)
    uses = Counter(place.word for place in places)
    known: defaultdict[tuple[int, int], float] = defaultdict(float)
    for word, spans in places:
        for span in spans if word in shares else ():
            known[span] += shares[word] / uses[word] / len(spans)
    singles = (place.spans[0] for place in places if len(place.spans) == 1)
    return [MarkedWord(*span, known.get(span)) for span in singles if span[1] <= MOST_SHOWN_CHARACTERS]
