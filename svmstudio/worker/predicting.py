"""The jobs that try the model on a further file."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from svmstudio.core.dataset import Dataset
from svmstudio.core.model import Model
from svmstudio.worker.process import JobContext

if TYPE_CHECKING:
    from svmstudio.files.readers.matched_rows import MatchedRows


class PredictedFile(NamedTuple):
    content: bytes
    """The CSV file."""
    row_count: int
    """How many rows have a prediction."""
    remarks: str
    sheet: str | None
    sheets: tuple[str, ...]
    """All the sheets, or sets of arrays, that the file has."""


def read_test_file(
    context: JobContext, path: Path, sheet: str | None, data: Dataset, labels: Path | None = None
) -> "MatchedRows | None":
    """Return the file's rows, or None if it lacks the labels that a test file needs."""
    from svmstudio.files.readers.matching import read_matching
    from svmstudio.files.readers.matching_labels import NoLabelsError
    from svmstudio.files.readers.table import ReadOptions

    reading = ReadOptions(sheet, labels=labels)
    try:
        return read_matching(path, data, labelled=True, reading=reading, progress=context.report)
    except NoLabelsError:
        return None


def predict_file(
    context: JobContext,
    source: Path,
    data: Dataset,
    model: Model,
    threshold: float | None = None,
    sheet: str | None = None,
) -> PredictedFile:
    """Return the source's rows with their predictions, ready to be saved."""
    from svmstudio.files.predicting import predict_table
    from svmstudio.files.readers.matching import read_to_predict
    from svmstudio.files.readers.table import ReadOptions
    from svmstudio.files.writers.csv_table import csv_bytes
    from svmstudio.files.writers.predictions import predictions_csv

    table = read_to_predict(source, data, ReadOptions(sheet), progress=lambda share: context.report(share / 2))
    found = predict_table(table, data, model, threshold, lambda share: context.report((1 + share) / 2))
    content = csv_bytes(predictions_csv(found, data, model))
    return PredictedFile(content, len(found.rows), " ".join(found.sentences(data)), table.sheet, table.sheets)
