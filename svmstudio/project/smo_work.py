"""The steps of SMO that the user has taken. They are taken again whenever the problem changes."""

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

from svmstudio.core.errors import SettingError
from svmstudio.core.smo.rules import MOST_STEPS, PairRule

SMO_PAGE = "smo"
MOST_CLICKS = 12
"""A scene with more recorded steps than this takes several at each click."""
SmoTab = Literal["step", "points", "progress", "rules", "dual", "forces"]


class HandStep(NamedTuple):
    """One step on the points with these numbers."""

    i: int
    j: int
    mu_j: float | None = None
    """Where μⱼ was dragged to. None is the best step."""


class RuleSteps(NamedTuple):
    """So many best steps, on the pairs that a rule chooses."""

    rule: PairRule
    length: int


Move = HandStep | RuleSteps


def length_of(move: Move) -> int:
    return move.length if isinstance(move, RuleSteps) else 1


@dataclass(frozen=True)
class SmoWork:
    moves: tuple[Move, ...] = ()
    position: int = 0
    """How many of the steps are in effect. The user has stepped back over the rest."""
    rule: PairRule = "worst"
    """It chooses the pairs of further steps."""
    is_trial: bool = False
    """The last step is being dragged, so it may lower L_D. It is not saved."""

    def __post_init__(self) -> None:
        if not (0 <= self.position <= self.total <= MOST_STEPS and all(length_of(move) > 0 for move in self.moves)):
            raise SettingError(f"SMO can take at most {MOST_STEPS:,} steps, and the step on show must be one of them.")
        for i, j, mu_j in (move for move in self.moves if isinstance(move, HandStep)):
            if i == j or not (0 < min(i, j) <= max(i, j) < 2**62 and 0 <= (mu_j or 0) < math.inf):
                raise SettingError("A step of SMO needs two different points, and a multiplier of 0 or more.")

    @property
    def total(self) -> int:
        return sum(map(length_of, self.moves))

    def at(self, position: int) -> Self:
        return replace(self, position=min(max(position, 0), self.total))

    def clicked_position(self, first: int, by: int) -> int | None:
        """Return where a click forwards or back leads in a scene that starts at step `first`, or None past its ends."""
        stride = max(math.ceil((self.total - first) / MOST_CLICKS), 1)
        stops = [*range(first, self.total, stride), self.total]
        if by > 0:
            return min((stop for stop in stops if stop > self.position), default=None)
        return max((stop for stop in stops if stop < self.position), default=None)

    def ending_at(self, count: int) -> Self:
        """Return only the first `count` steps, all of them in effect."""
        moves: list[Move] = []
        left = count
        for move in self.moves:
            if left > 0:
                moves.append(move._replace(length=min(move.length, left)) if isinstance(move, RuleSteps) else move)
                left -= length_of(moves[-1])
        return replace(self, moves=tuple(moves), position=count - left, is_trial=False)

    def with_step(self, count: int, step: HandStep, *, is_trial: bool = False) -> Self:
        """Return the first `count` steps, and then this one."""
        kept = self.ending_at(count)
        return replace(kept, moves=(*kept.moves, step), position=kept.position + 1, is_trial=is_trial)

    def advanced(self, count: int) -> Self:
        """Return the work so many steps on: first those that were stepped back over, then the rule's."""
        position = min(self.position + count, MOST_STEPS)
        added = position - self.total
        if added <= 0:
            return self.at(position)
        moves = self.moves
        if moves and isinstance(moves[-1], RuleSteps) and moves[-1].rule == self.rule:
            added += moves[-1].length
            moves = moves[:-1]
        return replace(self, moves=(*moves, RuleSteps(self.rule, added)), position=position)


@dataclass(frozen=True)
class SmoDisplay:
    """Which part of the view is in front, and how fast it plays."""

    tab: SmoTab = "step"
    speed: int = 10
    """In steps a second."""

    def __post_init__(self) -> None:
        if not 0 < self.speed <= MOST_STEPS:
            raise SettingError(f"SMO plays from 1 to {MOST_STEPS:,} steps a second.")

    def picking(self, picked: tuple[int, ...], point: int) -> tuple[int, ...]:
        """Return the points after a click on one. Clicks gather a pair in order, or three for the dual's contours."""
        if point in picked:
            return tuple(each for each in picked if each != point)
        return (*picked, point) if len(picked) < (3 if self.tab == "dual" else 2) else (point,)


NO_STEPS = SmoWork()
FIRST_DISPLAY = SmoDisplay()
