"""The jobs that read a data file for the window. The table stays in this process; only summaries leave it."""

import time
from pathlib import Path

from svmstudio.core.errors import DataError
from svmstudio.files.readers.preview import ImportOptions, ImportPreview, preview
from svmstudio.files.readers.reading import read_table, read_text
from svmstudio.files.readers.table import DataTable, ReadOptions
from svmstudio.project.project import Project
from svmstudio.worker.process import JobContext

Source = Path | str
"""A file, or pasted text."""

_SECONDS_BETWEEN_REPORTS = 0.05


def look(context: JobContext, source: Source, reading: ReadOptions, wishes: ImportOptions) -> ImportPreview:
    return preview(_table(context, source, reading), wishes)[0]


def take(context: JobContext, source: Source, reading: ReadOptions, wishes: ImportOptions) -> Project:
    summary, data = preview(_table(context, source, reading), wishes)
    if data is None:
        raise DataError(summary.problem)
    return Project.opening(data, source.stem if isinstance(source, Path) else "Pasted data")


def _table(context: JobContext, source: Source, reading: ReadOptions) -> DataTable:
    reported = time.monotonic()

    def progress(share: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            context.report(share)

    if context.memory.get("read") != (source, reading):
        context.memory.clear()
        context.memory["table"] = (
            read_table(source, reading, progress) if isinstance(source, Path) else read_text(source, reading, progress)
        )
        context.memory["read"] = source, reading
    table: DataTable = context.memory["table"]
    return table
