"""How the machines of several classes vote at one point."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from svmstudio.core.arrays import Mask, Vector
from svmstudio.core.metrics import is_predicted_positive
from svmstudio.core.model import Model
from svmstudio.core.multiclass import count_votes


@dataclass(frozen=True, eq=False)
class Ballot:
    f: Vector
    """Each machine's decision value."""
    is_positive: Mask
    """Whether each machine votes for its +1 side."""
    scores: Vector
    """Each class's votes, or in one-vs-rest its f. −∞ for a class with no machine."""
    winner: int
    is_undecided: bool
    is_pairwise: bool


@lru_cache(maxsize=3)
def ballot_at(model: Model, point: tuple[float, ...]) -> Ballot | None:
    """Return a solved model's vote, or None where f has no value. Several views ask for the same one, so it is kept."""
    if not model.has_value_at(point):
        return None
    f = model.decision_function(np.array([point]))
    votes = count_votes(f, model.sides, model.class_count)
    is_pairwise = model.sides[0].negative is not None
    is_undecided = bool(votes.is_undecided[0])
    return Ballot(f[0], is_predicted_positive(f[0]), votes.scores[0], int(votes.winners[0]), is_undecided, is_pairwise)
