"""Sets out the derivation: its sections, as many earlier lines as fit, and the present line with its reason."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from svmstudio.analysis.derivation.arguments import Argument
from svmstudio.analysis.derivation.lines import Term
from svmstudio.analysis.derivation.optimum import Amount, Optimum
from svmstudio.core.arrays import Indices
from svmstudio.project.notation import in_notation
from svmstudio.project.view import View
from svmstudio.ui.theme import Theme
from svmstudio.ui.typesetter import Typesetter

MarkKind = Literal["section", "line", "number", "formula", "words", "value", "reason", "working"]
# Type sizes, in units of the text size.
PRESENT_TYPE = 1.55
EARLIER_TYPE = 1.2
# The text grows with the room beyond this many text heights across and down, up to MOST_GROWTH times.
USUAL_ROOM = (40, 24)
MOST_GROWTH = 1.6
POINT_LEAD = 1.65
"""The room before a point's arithmetic, besides its number, in text heights."""
IMPLICATIONS = (r"\Rightarrow", r"\Leftrightarrow")


@dataclass(frozen=True, eq=False)
class Mark:
    """One thing to draw, and perhaps to point at."""

    kind: MarkKind
    box: QRectF
    text: str = ""
    """Plain text, or for a formula its TeX."""
    size: float = 0.0
    """A formula's type size."""
    is_stressed: bool = False
    """The present section or line, or the number of a line that the present one cites."""
    vanishes: bool = False
    points: Indices = field(default_factory=lambda: np.arange(0))
    """The numbers of the points that it is made of."""
    line_id: str = ""
    """The line that a click on it goes to."""

    def moved(self, across: float, down: float) -> "Mark":
        return replace(self, box=self.box.translated(across, down))


@dataclass(frozen=True, eq=False)
class MarkGroup:
    """Marks that stay on one row. Their boxes are measured from the left end of the baseline."""

    marks: list[Mark]
    width: float


class DerivationLayout:
    def __init__(
        self,
        argument: Argument,
        optimum: Optimum | None,
        view: View,
        formulas: Typesetter,
        theme: Theme,
        rect: QRectF,
    ) -> None:
        self._argument = argument
        self._optimum = optimum
        self._view = view
        self._formulas = formulas
        room = min(rect.width() / USUAL_ROOM[0], rect.height() / USUAL_ROOM[1])
        self.theme = theme.enlarged(min(max(room / theme.text_px, 1), MOST_GROWTH))
        self._em = float(self.theme.text_px)
        self._metrics = QFontMetricsF(self.theme.font())
        self._left = rect.left() + 0.9 * self._em
        self._width = rect.width() - 1.5 * self._em
        self._rect = rect
        self.least_height = 0.0
        """What the sections and the present line need."""
        self.marks = self._all_marks()

    def _all_marks(self) -> list[Mark]:
        present = self._argument.index_of(self._view.derivation.line)
        marks, top = self._sections(present)
        lines = {present: self._line(present, present)}
        self.least_height = top + lines[present][1]
        spare = self._rect.height() - self.least_height
        cited = sorted(self._argument.cited_by(present), reverse=True)
        for index in dict.fromkeys([*cited, *reversed(range(present))]):
            line = self._line(index, present)
            if line[1] <= spare:
                lines[index] = line
                spare -= line[1]
            elif index not in cited:
                break
        for index in sorted(lines):
            line_marks, height = lines[index]
            marks += [mark.moved(0, top) for mark in line_marks]
            top += height
        return [mark.moved(0, self._rect.top()) for mark in marks]

    def _sections(self, present: int) -> tuple[list[Mark], float]:
        lines = self._argument.lines
        firsts = {line.section: line.id for line in reversed(lines)}
        groups = [
            self._text_group(
                "section",
                in_notation(title, self._view.notation),
                0.3,
                is_stressed=section == lines[present].section,
                line_id=firsts[section],
            )
            for section, title in self._argument.section_titles.items()
        ]
        marks, bottom = self._flowed(groups, 0.1 * self._em, self._width, gap=0.1 * self._em)
        return [mark.moved(-0.5 * self._em, 0) for mark in marks], bottom + 0.3 * self._em

    def _line(self, index: int, present: int) -> tuple[list[Mark], float]:
        """Return a line's marks, from the height 0, and its height."""
        line = self._argument.lines[index]
        em = self._em
        is_present = index == present
        padding = (0.6 if is_present else 0.3) * em
        number = self._text_group(
            "number", f"({index + 1})", 0, is_stressed=is_present or index in self._argument.cited_by(present)
        )
        marks, bottom = self._formula(line.terms, padding, self._width - 2.4 * em, is_present=is_present)
        first_row = marks[0].box.center().y() - number.marks[0].box.center().y()
        marks.append(number.marks[0].moved(self._left + self._width - number.width, first_row))
        if is_present:
            reason = self._argument.reason_of(index)
            room = QRectF(self._left, bottom + 0.5 * em, self._width, 1e4)
            room.setHeight(self._metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, reason).height())
            working, bottom = self._flowed(self._working(index), room.bottom() + 0.1 * em, self._width, gap=0.35 * em)
            marks += [Mark("reason", room, reason), *working]
        whole = QRectF(self._rect.left() + 0.2 * em, 0, self._rect.width() - 0.4 * em, bottom + padding)
        return [Mark("line", whole, is_stressed=is_present, line_id=line.id), *marks], whole.height() + 0.15 * em

    def _formula(
        self, terms: Sequence[Term], top: float, width: float, *, is_present: bool
    ) -> tuple[list[Mark], float]:
        size = (PRESENT_TYPE if is_present else EARLIER_TYPE) * self._em
        has_values = is_present and self._view.derivation.has_numbers
        room = max(width - self._em, self._em)
        clauses = self._clauses(terms, size, has_values=has_values)
        widest = max(group.width for clause in clauses for group in clause)
        if widest > room:
            clauses = self._clauses(terms, size * room / widest, has_values=has_values)
        # A clause stays whole if it fits on a row.
        fitting = ([_joined(clause)] if _joined(clause).width <= room else clause for clause in clauses)
        return self._flowed([group for clause in fitting for group in clause], top, width, indent=self._em)

    def _clauses(self, terms: Sequence[Term], size: float, *, has_values: bool) -> list[list[MarkGroup]]:
        """Return the formula's clauses, which start at words and implications, as groups that start at signs."""
        clauses: list[list[MarkGroup]] = []
        depth = max(self._formulas.box(term.tex, size).bottom() for term in terms if term.role != "words")
        for before, term in zip([None, *terms], terms, strict=False):
            group = self._term_group(term, size, depth if has_values else None)
            if before and term.role == "words":
                group = _joined([MarkGroup([], 0.5 * self._em), group])
            if before and before.role == "sign":
                clauses[-1][-1] = _joined([clauses[-1][-1], group])
            elif not before or term.tex in IMPLICATIONS or term.role == "words":
                clauses.append([group])
            else:
                clauses[-1].append(group)
        return clauses

    def _term_group(self, term: Term, size: float, value_depth: float | None) -> MarkGroup:
        """Return a term, and unless `value_depth` is None its value, so far below the baseline."""
        if term.role == "words":
            return self._text_group("words", term.tex, 0, after=0.6 * self._em)
        amount = term.amount(self._optimum) if self._optimum else Amount()
        points = self._optimum.ids[amount.rows] if self._optimum and amount.rows is not None else np.arange(0)
        box = self._formulas.box(term.tex, size)
        value = self._optimum.write(amount.value) if self._optimum and value_depth is not None else ""
        # A value has the same room while its digits change, so that a drag does not shake the formula.
        room = max(self._metrics.horizontalAdvance(value), self._metrics.horizontalAdvance("0.0000")) if value else 0
        width = max(box.width(), room) + 0.25 * size
        box.moveLeft((width - box.width()) / 2)
        marks = [Mark("formula", box, term.tex, size, vanishes=term.role == "vanishing", points=points)]
        if value and value_depth is not None:
            below = QRectF(box.left(), value_depth, box.width(), self._metrics.height() + 0.3 * self._em)
            marks.append(Mark("value", below, value, points=points))
        return MarkGroup(marks, width)

    def _working(self, index: int) -> list[MarkGroup]:
        working = self._argument.lines[index].working
        if not (working and self._optimum and self._view.derivation.has_numbers):
            return []
        groups = []
        for text, point in working(self._optimum).pieces(self._optimum, self._view.selection):
            said = in_notation(text, self._view.notation)
            if point is None:
                groups.append(self._text_group("working", said, 0))
            else:
                groups.append(self._point_group(said, point))
        return groups

    def _point_group(self, text: str, point: int) -> MarkGroup:
        """Return one point's arithmetic, after room for its marker and number. A long one takes further rows."""
        lead = POINT_LEAD * self._em + self._metrics.horizontalAdvance(str(point))
        padding = 0.35 * self._em
        room = QRectF(0, 0, self._width - lead - padding, 1e4)
        needed = self._metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text)
        top = -self._metrics.ascent() - 0.12 * self._em
        box = QRectF(0, top, lead + needed.width() + padding, needed.height() + 0.24 * self._em)
        return MarkGroup([Mark("working", box, text, points=np.array([point]))], box.width())

    def _text_group(
        self,
        kind: MarkKind,
        text: str,
        padding: float,
        *,
        after: float = 0,
        is_stressed: bool = False,
        line_id: str = "",
    ) -> MarkGroup:
        """Return plain text with so many text heights of padding at each end, and `after` pixels behind it."""
        width = self._metrics.horizontalAdvance(text) + 2 * padding * self._em
        box = QRectF(0, -self._metrics.ascent() - 0.12 * self._em, width, self._metrics.height() + 0.24 * self._em)
        mark = Mark(kind, box, text, is_stressed=is_stressed, line_id=line_id)
        return MarkGroup([mark], width + after)

    def _flowed(
        self, groups: list[MarkGroup], top: float, width: float, *, gap: float = 0, indent: float = 0
    ) -> tuple[list[Mark], float]:
        """Return the groups' marks in rows of this width, from `top` down, and the bottom of the last row."""
        rows: list[list[Mark]] = []
        across = 0.0
        for group in groups:
            if not rows or across + group.width > width:
                across = indent if rows else 0
                rows.append([])
            rows[-1] += [mark.moved(self._left + across, 0) for mark in group.marks]
            across += group.width + gap
        marks = []
        for place, row in enumerate(rows):
            top += gap or (0.3 * self._em if place else 0)
            baseline = top - min(mark.box.top() for mark in row)
            marks += [mark.moved(0, baseline) for mark in row]
            top = baseline + max(mark.box.bottom() for mark in row)
        return marks, top

    def mark_at(self, pixel: QPointF) -> Mark | None:
        """Return the topmost mark at this pixel that has points or leads to a line."""
        reach = 0.2 * self._em
        for mark in reversed(self.marks):
            if (len(mark.points) or mark.line_id) and mark.box.adjusted(0, -reach, 0, reach).contains(pixel):
                return mark
        return None


def _joined(groups: list[MarkGroup]) -> MarkGroup:
    marks: list[Mark] = []
    width = 0.0
    for group in groups:
        marks += [mark.moved(width, 0) for mark in group.marks]
        width += group.width
    return MarkGroup(marks, width)
