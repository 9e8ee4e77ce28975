"""A sheet as Markdown, with pipe tables and TeX between dollar signs, as GitHub, Jupyter and Pandoc read it."""

import re

from svmstudio.analysis.worked import document
from svmstudio.analysis.worked.document import Line, MathText, SheetBlock, SheetTable, Worksheet
from svmstudio.files.writers.markdown import escape, pipe_table
from svmstudio.files.writers.sheets.tex_formulas import tex_of


def to_markdown(*sheets: Worksheet) -> str:
    return "\n---\n\n".join(map(_sheet, sheets))


def _sheet(sheet: Worksheet) -> str:
    depth = 3 if any(isinstance(block, document.PartTitle) for block in sheet.blocks) else 2
    blocks = (_block(block, depth) for block in sheet.blocks)
    return "\n\n".join([f"# {escape(sheet.title)}", f"**{escape(sheet.subtitle)}**", *blocks]) + "\n"


def _block(block: SheetBlock, depth: int) -> str:
    match block:
        case document.PartTitle(title):
            return f"## {escape(title)}"
        case document.SectionHeading(text):
            return f"{'#' * depth} {_line(text)}"
        case document.Paragraph(text, lead):
            return f"**{escape(lead)}** {_line(text)}".rstrip() if lead else _line(text)
        case document.Equations(rows):
            return "\n>\n".join(_equation(label, formula) for label, formula in rows)
        case document.QuestionList(items):
            return "\n".join(f"{number}. {_line(item)}" for number, item in enumerate(items, 1))
        case SheetTable(header, cells, text_columns):
            return pipe_table([*map(_line, header)], ([*map(_line, row)] for row in cells), text_columns)
        case document.PointsFigure(points, picture):
            return _block(points, depth) + (f"\n\n![The points]({picture})" if picture else "")


def _equation(label: Line, formula: MathText) -> str:
    gap = "&emsp;" if label else ""
    return f"> {_line(label)}{gap}{_formula(formula)}"


def _line(text: Line) -> str:
    return "".join(_formula(part) if isinstance(part, MathText) else escape(part) for part in text)


def _formula(formula: MathText) -> str:
    # Viewers typeset only so many formulas a page, and a matrix holds hundreds of bare numbers.
    return formula.source if re.fullmatch(r"[+−]?[\d.]+", formula.source) else f"${tex_of(formula)}$"
