"""A sheet as a LaTeX document, for any plain installation of pdfLaTeX."""

import re

from svmstudio.analysis.worked import document
from svmstudio.analysis.worked.document import Line, MathText, SheetBlock, SheetTable, Worksheet
from svmstudio.files.writers.latex import escape
from svmstudio.files.writers.sheets.tex_formulas import tex_of

# A table is cut into parts of this many characters, which shrink to the page and can still be read.
MOST_TABLE_CHARACTERS = 125

_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,booktabs,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\setlength{\lineskiplimit}{3pt}
\setlength{\lineskip}{4pt}
\renewcommand{\arraystretch}{1.25}
\raggedright
% Centres a table, and shrinks it if it is wider than the page.
\newcommand{\fitted}[1]{\par{\centering\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}\par}}
% A formula after its label. A long one breaks across lines.
\newcommand{\step}[2]{\par{\leftskip=2em\hangindent=2em #1$#2$\par}}
"""


def to_latex(*sheets: Worksheet) -> str:
    """Return one document, in which each sheet starts a page."""
    body = "\n\\clearpage\\setcounter{page}{1}\n".join(map(_sheet, sheets))
    return f"{_PREAMBLE}\\begin{{document}}\n{body}\n\\end{{document}}\n"


def _sheet(sheet: Worksheet) -> str:
    title = rf"{{\LARGE\bfseries {escape(sheet.title)}\par}}{{\large {escape(sheet.subtitle)}\par}}"
    return "\n\n".join([title, *map(_block, sheet.blocks)])


def _block(block: SheetBlock) -> str:
    match block:
        case document.PartTitle(title):
            return rf"\section*{{{escape(title)}}}"
        case document.SectionHeading(text):
            return rf"\subsection*{{\boldmath {_line(text)}}}"
        case document.Paragraph(text, lead):
            return rf"\textbf{{{escape(lead)}}} {_line(text)}" if lead else _line(text)
        case document.Equations(rows):
            return "\n".join(_step(label, formula) for label, formula in rows)
        case document.QuestionList(items):
            return "\n".join([r"\begin{enumerate}", *(rf"\item {_line(item)}" for item in items), r"\end{enumerate}"])
        case SheetTable():
            return "\n\n".join(map(_table, block.parts(MOST_TABLE_CHARACTERS)))
        case document.PointsFigure(points, ""):
            return _block(points)
        case document.PointsFigure(points, picture):
            parts = _block(points), rf"\fitted{{\includegraphics[width=10.5cm]{{{picture}}}}}"
            if not block.side_by_side:
                return "\n\n".join(parts)
            return "\\hfill\n".join(
                rf"\begin{{minipage}}{{{share}\linewidth}}{part}\end{{minipage}}"
                for share, part in zip((0.34, 0.63), parts, strict=True)
            )


def _step(label: Line, formula: MathText) -> str:
    # Brackets that grow would stop a line from breaking, so fractions between brackets stay small instead.
    style = "" if re.search(r"\([^)]*\\frac", formula.source) else r"\displaystyle "
    gap = r"\quad " if label else ""
    return rf"\step{{{_line(label)}{gap}}}{{{style}{_formula(formula)}}}"


def _formula(formula: MathText) -> str:
    """TeX never breaks a line at a comma, so a long vector is given places to break."""
    tex = tex_of(formula)
    return tex.replace(", ", r",\allowbreak ") if re.search(r"(, [^(),]*){6}", formula.source) else tex


def _table(table: SheetTable) -> str:
    columns = "".join("l" if column in table.text_columns else "r" for column in range(len(table.header)))
    header, *rows = (" & ".join(map(_line, row)) + r" \\" for row in (table.header, *table.rows))
    tight = r"\setlength{\tabcolsep}{3pt}" if len(columns) > 10 else ""
    opening = rf"\fitted{{{tight}\begin{{tabular}}{{{columns}}}"
    return "\n".join([opening, r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}}"])


def _line(text: Line) -> str:
    return "".join(f"${_formula(part)}$" if isinstance(part, MathText) else escape(part) for part in text)
