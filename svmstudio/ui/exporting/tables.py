"""Copies and saves the window's tables. A widget takes part by having the method of `TableSource`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from svmstudio.analysis.report_table import ReportTable
from svmstudio.core.errors import SettingError
from svmstudio.core.phrases import counted
from svmstudio.files.writers import report_tables
from svmstudio.ui.exporting.page_figures import is_final
from svmstudio.ui.exporting.saving import save_export
from svmstudio.ui.exporting.table_sources import TableSource
from svmstudio.ui.window import Window

# Up to this many cells are written out at once, and more off the GUI thread.
MOST_CELLS_WRITTEN_HERE = 3_000
MOST_CELLS_COPIED = 200_000

TEXT_FORMS: dict[str, Callable[[Sequence[ReportTable]], str]] = {
    "cells": report_tables.to_tab_separated,
    "Markdown": report_tables.to_markdown_tables,
    "LaTeX": report_tables.to_latex_tables,
}


def copy_tables(window: Window, sources: Sequence[TableSource], form: str) -> None:
    """Copy the widgets' tables, one below another, in one of TEXT_FORMS."""
    tables = _final_tables(window, sources)
    cell_count = sum(table.cell_count for table in tables)
    if cell_count > MOST_CELLS_COPIED:
        raise SettingError(
            f"This table has {cell_count:,} cells, and up to {MOST_CELLS_COPIED:,} can be copied. "
            "Right-click it to save it as a file."
        )

    def write() -> tuple[str, str]:
        return TEXT_FORMS[form](tables), report_tables.to_html_tables(tables) if form == "cells" else ""

    def copy(texts: tuple[str, str]) -> None:
        content = QMimeData()
        content.setText(texts[0])
        if texts[1]:
            content.setHtml(texts[1])
        QGuiApplication.clipboard().setMimeData(content)
        what = counted(len(tables), "table") if len(tables) > 1 else counted(len(tables[0].rows), "row")
        window.session.noticed.emit(f"Copied {what} as {form}{', for Word or Excel' if texts[1] else ''}")

    if cell_count <= MOST_CELLS_WRITTEN_HERE:
        copy(write())
    else:
        window.session.noticed.emit("Copying the table…")
        window.documents.files.submit(write, copy, lambda error: window.warn("Copy", str(error)))


def save_table(window: Window, source: TableSource) -> None:
    (table,) = _final_tables(window, [source])

    def save(path: Path) -> None:
        save_export(window, path, partial(report_tables.save_table, path, table))

    window.documents.ask_destination("Save the table", report_tables.TABLE_KINDS, save, "-table")


def _final_tables(window: Window, sources: Sequence[TableSource]) -> list[ReportTable]:
    if not is_final(window):
        raise SettingError("This table is still being worked out. Try again when it has finished.")
    tables = [table for source in sources if (table := source.report_table()) and table.rows]
    if not tables:
        raise SettingError("There is no table here yet.")
    page = window.sidebar.page
    name = page.model_name() if page else ""
    return [replace(table, title=". ".join(filter(None, (table.title, name)))) for table in tables]
