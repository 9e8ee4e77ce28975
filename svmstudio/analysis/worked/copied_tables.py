"""A sheet's tables in the form in which every table is copied."""

import re

from svmstudio.analysis.report_table import ReportTable, shown_cell
from svmstudio.analysis.worked.document import Line, MathText, SheetTable
from svmstudio.core.numbers import subscript


def as_report(table: SheetTable) -> ReportTable:
    return ReportTable(
        "", [*map(_plain, table.header)], [[shown_cell(_plain(cell)) for cell in row] for row in table.rows]
    )


def _plain(text: Line) -> str:
    return "".join(_on_one_line(part.source) if isinstance(part, MathText) else part for part in text)


def _on_one_line(source: str) -> str:
    text = re.sub(r"×10\^\{(.*?)\}", r"e\1", source)
    text = re.sub(r"\\sqrt\{(.*?)\}", r"√\1", text)
    text = re.sub(r"\\frac\{(.*?)\}\{(.*?)\}", r"\1/\2", text)
    text = re.sub(r"_\{(\d+)\}", lambda match: subscript(int(match[1])), text)
    return re.sub(r"\\text|[{}]", "", text)
