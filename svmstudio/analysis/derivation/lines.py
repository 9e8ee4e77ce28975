"""What a derivation is made of. A line holds no numbers, so a drag never typesets anything anew."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from svmstudio.analysis.derivation.optimum import Amount, Optimum
from svmstudio.core.arrays import Mask

TermRole = Literal["term", "vanishing", "sign", "words"]
"""A "vanishing" term is 0 by an earlier line. A "sign" is an operator or a relation. "words" are not typeset."""
MOST_POINTS_WRITTEN = 6


@dataclass(frozen=True)
class Term:
    tex: str
    amount: Callable[[Optimum], Amount] = lambda _: Amount()
    role: TermRole = "term"

    @property
    def vanishing(self) -> "Term":
        return replace(self, role="vanishing")


def words(text: str) -> Term:
    return Term(text, role="words")


class WorkingPiece(NamedTuple):
    text: str
    point: int | None = None
    """The number of the point whose arithmetic this is."""


@dataclass(frozen=True, eq=False)
class Working:
    """A line's arithmetic, a point at a time."""

    rows: Mask
    write: Callable[[int], str]
    """From a training row to its arithmetic."""
    result: str = ""
    """What the rows add up to, where they are the terms of a sum."""
    if_none: str = "No point is of this kind here."

    def pieces(self, optimum: Optimum, selection: tuple[int, ...]) -> list[WorkingPiece]:
        """Return the arithmetic of a few rows. Selected points are preferred, and then support vectors."""
        rows = np.flatnonzero(self.rows)
        if not len(rows):
            return [WorkingPiece(self.if_none)]
        rank = 2 * np.isin(optimum.ids[rows], selection) + optimum.support[rows]
        chosen = np.sort(rows[np.argsort(-rank, kind="stable")[:MOST_POINTS_WRITTEN]]).tolist()
        pieces = [WorkingPiece(self.write(row), int(optimum.ids[row])) for row in chosen]
        if left_out := len(rows) - len(chosen):
            pieces.append(WorkingPiece(f"{'' if self.result else 'and '}{left_out:,} more"))
        if not self.result:
            return pieces
        summed = [each for piece in pieces for each in (WorkingPiece("+"), piece)]
        return [*summed[1:], WorkingPiece(f"= {self.result}")]


@dataclass(frozen=True)
class DerivationLine:
    id: str
    """"section.name". It is saved in projects, so it never changes."""
    terms: tuple[Term, ...]
    reason: str
    """Why the line holds. `{section.name}` stands for the number of an earlier line."""
    working: Callable[[Optimum], Working] | None = None

    @property
    def section(self) -> str:
        return self.id.partition(".")[0]


def stated(
    line_id: str, *items: Term | str, reason: str, working: Callable[[Optimum], Working] | None = None
) -> DerivationLine:
    """Return a line of these terms. A plain string among them is the TeX of a sign."""
    terms = tuple(Term(item, role="sign") if isinstance(item, str) else item for item in items)
    return DerivationLine(line_id, terms, reason, working)
