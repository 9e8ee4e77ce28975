"""Ways to choose the next pair.

Each point bounds β₀ from below if its μy can rise, and from above if it can fall. A pair violates KKT where the lower
bound of i lies above the upper bound of j, and a step on such a pair always raises L_D.
"""

import random
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from svmstudio.core.arrays import Vector

PairRule = Literal["worst", "gain", "in_turn", "random"]

MOST_STEPS = 100_000
# Violations that differ by less than this are equal, and the earlier point is taken, as it would be by hand.
TIE = 1e-12
# In the rule of the greatest gain, this stands in for an η that is not positive, as in LIBSVM.
LEAST_ETA = 1e-12


class PairCandidates(NamedTuple):
    """What a rule may look at. The bounds cross by more than `tolerance` for at least one pair."""

    lower: Vector
    upper: Vector
    tolerance: float
    etas: Callable[[int], Vector]
    """It gives η between one point and every point."""
    steps_taken: int
    last_row: int
    """The point i of the last step, or −1."""


class RuleEntry(NamedTuple):
    title: str
    meaning: str
    choose: Callable[[PairCandidates], tuple[int, int]]


def _first_greatest(values: Vector, tie: float = TIE) -> int:
    return int((values >= values[values.argmax()] - tie).argmax())


def _worst_pair(candidates: PairCandidates) -> tuple[int, int]:
    return _first_greatest(candidates.lower), _first_greatest(-candidates.upper)


def _greatest_gain(candidates: PairCandidates) -> tuple[int, int]:
    i = _first_greatest(candidates.lower)
    slopes = np.maximum(candidates.lower[i] - candidates.upper, 0)
    gains = slopes * slopes / np.maximum(candidates.etas(i), LEAST_ETA)
    return i, _first_greatest(gains, TIE * float(gains[gains.argmax()]))


def _in_turn(candidates: PairCandidates) -> tuple[int, int]:
    highest, lowest = _worst_pair(candidates)
    as_lower = candidates.lower - candidates.upper[lowest]
    as_upper = candidates.lower[highest] - candidates.upper
    violators = (np.maximum(as_lower, as_upper) > candidates.tolerance / 2).nonzero()[0]
    i = int(violators[np.searchsorted(violators, candidates.last_row, side="right") % len(violators)])
    return i, lowest if as_lower[i] >= as_upper[i] else highest


def _random_pair(candidates: PairCandidates) -> tuple[int, int]:
    # Seeded by the step's number, so that saved steps are taken again in the same way.
    generator = random.Random(candidates.steps_taken)

    def any_violator(violations: Vector) -> int:
        rows = (violations > candidates.tolerance / 2).nonzero()[0]
        return int(rows[int(generator.random() * len(rows))])

    i = any_violator(candidates.lower - candidates.upper.min())
    return i, any_violator(candidates.lower[i] - candidates.upper)


RULES: dict[PairRule, RuleEntry] = {
    "worst": RuleEntry("Worst pair", "The pair that violates the KKT conditions most.", _worst_pair),
    "gain": RuleEntry(
        "Greatest gain",
        "A worst violator, with the point that promises the largest rise in the dual, as in LIBSVM.",
        _greatest_gain,
    ),
    "in_turn": RuleEntry("Each in turn", "The next violator by number, with the largest |Eᵢ − Eⱼ|.", _in_turn),
    "random": RuleEntry("Random pair", "Any pair that violates the KKT conditions.", _random_pair),
}
"""The keys are saved in projects, so they never change."""
