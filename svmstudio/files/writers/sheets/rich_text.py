"""A sheet in the HTML that Qt lays out, for the window and for PDF."""

import html
import re
from dataclasses import dataclass

from svmstudio.analysis.worked.document import (
    Equations,
    Line,
    MathText,
    Paragraph,
    PartTitle,
    PointsFigure,
    QuestionList,
    SectionHeading,
    SheetBlock,
    SheetTable,
    Worksheet,
)

# A formula of more characters than this may break across lines.
LONGEST_UNBROKEN = 36
# In digits' widths, on each side of a table's cell.
LEAST_PADDING = 0.5
MOST_PADDING = 1.1
FIGURE_WIDTH = 420

_GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_PIECE = re.compile(rf"\\frac{_GROUP}{_GROUP}|(\\sqrt|\\text|_|\^){_GROUP}|(.)")
_TAGS = {"_": "sub", "^": "sup"}
# Lines break only before a sign, so that a term stays whole, and inside a vector of many entries.
_BREAKS = re.compile(r"( (?=[+−=≈] )|(?<=,) (?=[^(),]*,))")


@dataclass(frozen=True)
class TextColumn:
    """The space that the sheet is set in. Sizes are in pixels."""

    width: float
    text_size: int
    digit_width: float
    """A digit's width at the text's size."""
    smallest_size: int
    """The type size that a wide table may shrink to before it is cut into parts."""
    rule_colour: str
    """The colour of a table's lines."""

    def digits_across(self, size: int) -> int:
        """Return how many digits of this type size fit across."""
        return int(self.width * self.text_size / (self.digit_width * size))


def to_rich_text(sheet: Worksheet, column: TextColumn) -> str:
    """Return the sheet's blocks, without its title. A picture is an image resource of that name.

    The first cell of each of `sheet.tables` has an anchor that is named by its index there.
    """
    anchors = {id(table): str(index) for index, table in enumerate(sheet.tables)}
    return "\n".join(_block(block, column, anchors) for block in sheet.blocks)


def _block(block: SheetBlock, column: TextColumn, anchors: dict[int, str]) -> str:
    match block:
        case PartTitle(title):
            return f'<h2 style="margin-top:22px; margin-bottom:0">{html.escape(title)}</h2>'
        case SectionHeading(text):
            return f'<h4 style="margin-top:16px; margin-bottom:4px">{_line(text)}</h4>'
        case Paragraph(text, lead):
            bold = f"<b>{html.escape(lead)}</b> " if lead else ""
            return f'<p style="margin-top:6px; margin-bottom:6px">{bold}{_line(text)}</p>'
        case Equations(rows):
            labelled = any(label for label, _ in rows)
            label_cell = '<td style="white-space:nowrap; padding-right:12px">{}</td>' if labelled else ""
            cells = (
                f"<tr>{label_cell.format(_line(label))}<td>{_line((formula,))}</td></tr>" for label, formula in rows
            )
            return f'<table cellspacing="0" cellpadding="2" style="margin-left:16px">{"".join(cells)}</table>'
        case QuestionList(items):
            return "<ol>" + "".join(f'<li style="margin-bottom:6px">{_line(item)}</li>' for item in items) + "</ol>"
        case SheetTable():
            sizes = range(column.text_size, column.smallest_size, -1)
            size = next(
                (size for size in sizes if sum(block.widths) <= column.digits_across(size)), column.smallest_size
            )
            parts = block.parts(column.digits_across(size))
            return "".join(_table(part, column, size, anchors[id(block)]) for part in parts)
        case PointsFigure(points, picture):
            table = _block(points, column, anchors)
            figure = f'<img src="{picture}" width="{FIGURE_WIDTH}">' if picture else ""
            if figure and block.side_by_side:
                row = f'<tr><td valign="middle">{table}</td><td valign="middle" align="right">{figure}</td></tr>'
                return f'<table width="100%" style="margin-top:6px">{row}</table>'
            return f'{table}<p align="center">{figure}</p>' if figure else table


def _table(table: SheetTable, column: TextColumn, size: int, anchor: str) -> str:
    spare = (column.digits_across(size) - sum(table.widths)) / len(table.header)
    padding = int(min(LEAST_PADDING + max(spare, 0) / 3, MOST_PADDING) * column.digit_width * size / column.text_size)

    def cell(index: int, text: Line, border: str) -> str:
        side = "left" if index in table.text_columns else "right"
        wrap = "normal" if index in table.text_columns else "nowrap"
        style = f"padding:2px {padding}px; font-size:{size}px; white-space:{wrap};{border}"
        name = f'<a name="{anchor}"></a>' if text is table.header[0] else ""
        return f'<td align="{side}" style="{style}">{name}{_line(text)}</td>'

    def row(cells: tuple[Line, ...], ruled: bool) -> str:
        border = f" border-bottom:1px solid {column.rule_colour}" if ruled else ""
        return f"<tr>{''.join(cell(index, text, border) for index, text in enumerate(cells))}</tr>"

    rows = "".join(row(cells, number == len(table.rows)) for number, cells in enumerate(table.rows, 1))
    frame = "border-collapse:collapse; margin-top:8px; margin-bottom:10px"
    return (
        f'<table align="center" cellspacing="0" style="{frame}"><thead>{row(table.header, True)}</thead>{rows}</table>'
    )


def _line(text: Line) -> str:
    return "".join(_formula(part.source) if isinstance(part, MathText) else html.escape(part) for part in text)


def _formula(source: str) -> str:
    runs = _BREAKS.split(source) if len(source) > LONGEST_UNBROKEN else [source]
    return "".join(run if run == " " else _formula_html(run) for run in runs)


def _formula_html(source: str) -> str:
    def html_of(match: re.Match[str]) -> str:
        top, bottom, command, argument, character = match.groups()
        if top is not None:
            quotient = f"{_formula_html(top)}/{_formula_html(bottom)}"
            multiplies = re.match(r"[\w(⟨‖∑|]", source[match.end() :])
            return f"({quotient})" if multiplies else quotient
        if command in _TAGS:
            return f"<{_TAGS[command]}>{_formula_html(argument)}</{_TAGS[command]}>"
        if command:
            return f'√<span style="text-decoration:overline">{argument}</span>' if command == r"\sqrt" else argument
        if character.isalpha():
            return f"<i>{character}</i>"
        return {" ": "&nbsp;", "₀": "<sub>0</sub>", "∑": "Σ"}.get(character, html.escape(character))

    return _PIECE.sub(html_of, source)
