"""The jobs that read a data file for the window. The table stays in this process; only summaries leave it."""

import time
from pathlib import Path

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.files.readers.matched_rows import MatchedRows
from svmstudio.files.readers.pasted_rows import fitting_rows
from svmstudio.files.readers.preview import ImportOptions, ImportPreview, preview
from svmstudio.files.readers.reading import read_table, read_text
from svmstudio.files.readers.table import DataTable, ReadOptions
from svmstudio.project.project import Project
from svmstudio.worker.process import JobContext

DataSource = Path | str
"""A file, or pasted text."""

_SECONDS_BETWEEN_REPORTS = 0.05


def preview_import(
    context: JobContext, source: DataSource, reading: ReadOptions, options: ImportOptions
) -> ImportPreview:
    """Return what the import dialog shows of the source under these options."""
    summary, _ = preview(_table(context, source, reading), options)
    return summary


def import_project(context: JobContext, source: DataSource, reading: ReadOptions, options: ImportOptions) -> Project:
    """Return a new project with the source's points."""
    summary, data = preview(_table(context, source, reading), options)
    if data is None:
        raise DataError(summary.problem)
    return Project.opening(data, source.stem if isinstance(source, Path) else "Pasted data")


def match_pasted(context: JobContext, source: DataSource, data: Dataset, active_class: int) -> MatchedRows | None:
    """Return the source's rows as further points of this data, or None if they do not fit it."""
    return fitting_rows(_table(context, source, ReadOptions()), data, active_class)


def _table(context: JobContext, source: DataSource, reading: ReadOptions) -> DataTable:
    """Return the source's table. The last one is kept, so that a new choice of columns reads nothing again."""
    last_report = time.monotonic()

    def progress(share: float) -> None:
        nonlocal last_report
        if time.monotonic() - last_report > _SECONDS_BETWEEN_REPORTS:
            last_report = time.monotonic()
            context.report(share)

    if context.memory.get("read") != (source, reading):
        context.memory.clear()
        context.memory["table"] = (
            read_table(source, reading, progress) if isinstance(source, Path) else read_text(source, reading, progress)
        )
        context.memory["read"] = (source, reading)
    table: DataTable = context.memory["table"]
    return table
