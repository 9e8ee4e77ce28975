"""A sheet as Markdown, with pipe tables and TeX between dollar signs, as GitHub, Jupyter and Pandoc read it."""

import re

from svmstudio.analysis.worked import document
from svmstudio.analysis.worked.document import Line, MathText, SheetBlock, SheetTable, Worksheet
from svmstudio.files.writers.markdown import escape, pipe_table
from svmstudio.files.writers.sheets.tex_formulas import tex_of


def to_markdown(sheet: Worksheet, figure: str) -> str:
    """Return the document. `figure` names the picture's file, in letters, digits and hyphens."""
    parts = [
        f"# {escape(sheet.title)}",
        f"**{escape(sheet.subtitle)}**",
        *(_block(block, figure) for block in sheet.blocks),
    ]
    return "\n\n".join(parts) + "\n"


def _block(block: SheetBlock, figure: str) -> str:
    match block:
        case document.SectionHeading(text):
            return f"## {_line(text)}"
        case document.Paragraph(text):
            return _line(text)
        case document.Equations(rows):
            return "\n>\n".join(_equation(label, formula) for label, formula in rows)
        case document.QuestionList(items):
            return "\n".join(f"{number}. {_line(item)}" for number, item in enumerate(items, 1))
        case SheetTable(header, cells, text_columns):
            return pipe_table([*map(_line, header)], ([*map(_line, row)] for row in cells), text_columns)
        case document.PointsFigure(points):
            return f"{_block(points, figure)}\n\n![The points]({figure})"


def _equation(label: Line, formula: MathText) -> str:
    gap = "&emsp;" if label else ""
    return f"> {_line(label)}{gap}{_formula(formula)}"


def _line(text: Line) -> str:
    return "".join(_formula(part) if isinstance(part, MathText) else escape(part) for part in text)


def _formula(formula: MathText) -> str:
    # Viewers typeset only so many formulas a page, and a matrix holds hundreds of bare numbers.
    return formula.source if re.fullmatch(r"[+−]?[\d.]+", formula.source) else f"${tex_of(formula)}$"
