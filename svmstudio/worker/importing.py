"""The jobs that read a data file for the window. The table stays in this process; only summaries leave it."""

import time
from dataclasses import replace
from pathlib import Path

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.files.readers.matched_rows import MatchedRows
from svmstudio.files.readers.pasted_rows import fitting_rows
from svmstudio.files.readers.preparing import PreparedProject, prepared_project
from svmstudio.files.readers.preview import ImportOptions, ImportPreview, preview
from svmstudio.files.readers.reading import read_table, read_text, with_labels_file
from svmstudio.files.readers.restored_table import RestoredTable, restored_table
from svmstudio.files.readers.table import DataTable, ReadOptions
from svmstudio.project.project import Project
from svmstudio.worker.process import JobContext

DataSource = Path | str | Dataset
"""A file, pasted text, or the data that is open."""

_SECONDS_BETWEEN_REPORTS = 0.05


def preview_import(
    context: JobContext, source: DataSource, reading: ReadOptions, options: ImportOptions
) -> ImportPreview:
    """Return what the import dialog shows of the source under these options."""
    return _preview(context, source, reading, options)[0]


def import_project(context: JobContext, source: DataSource, reading: ReadOptions, options: ImportOptions) -> Project:
    """Return a new project with the source's points."""
    summary, data = _preview(context, source, reading, options)
    if data is None:
        raise DataError(summary.problem)
    return Project.opening(data, source.stem if isinstance(source, Path) else "Pasted data")


def present_options(context: JobContext, data: Dataset) -> ImportOptions:
    """Return the choices that give the open data from its restored table."""
    return _restored(context, data).options


def prepare_project(
    context: JobContext, project: Project, reading: ReadOptions, options: ImportOptions
) -> PreparedProject:
    """Return the project with the label, the features and the classes of these options."""
    restored = replace(_restored(context, project.data), table=_table(context, project.data, reading))
    return prepared_project(project, restored, options)


def match_pasted(context: JobContext, source: DataSource, data: Dataset, active_class: int) -> MatchedRows | None:
    """Return the source's rows as further points of this data, or None if they do not fit it."""
    return fitting_rows(_table(context, source, ReadOptions()), data, active_class)


def _preview(
    context: JobContext, source: DataSource, reading: ReadOptions, options: ImportOptions
) -> tuple[ImportPreview, Dataset | None]:
    """Return the summary and the points. The last are kept, so that opening texts does not count their words again."""
    if context.memory.get("previewed") != (source, reading, options):
        context.memory.pop("previewed", None)
        context.memory.pop("preview", None)
        context.memory["preview"] = preview(_table(context, source, reading), options)
        context.memory["previewed"] = (source, reading, options)
    found: tuple[ImportPreview, Dataset | None] = context.memory["preview"]
    return found


def _table(context: JobContext, source: DataSource, reading: ReadOptions) -> DataTable:
    """Return the source's table. The last one is kept, so that a new choice of columns reads nothing again."""
    last_report = time.monotonic()

    def progress(share: float) -> None:
        nonlocal last_report
        if time.monotonic() - last_report > _SECONDS_BETWEEN_REPORTS:
            last_report = time.monotonic()
            context.report(share)

    if context.memory.get("read") != (source, reading):
        context.memory.pop("read", None)
        context.memory.pop("table", None)
        if isinstance(source, Dataset):
            context.memory["table"] = with_labels_file(_restored(context, source).table, reading, progress)
        elif isinstance(source, Path):
            context.memory["table"] = read_table(source, reading, progress)
        else:
            context.memory["table"] = with_labels_file(read_text(source, reading, progress), reading, progress)
        context.memory["read"] = (source, reading)
    table: DataTable = context.memory["table"]
    return table


def _restored(context: JobContext, data: Dataset) -> RestoredTable:
    """Return the data's table, which is made once. A process prepares only one dataset."""
    if "restored" not in context.memory:
        context.memory["restored"] = restored_table(data)
    restored: RestoredTable = context.memory["restored"]
    return restored
