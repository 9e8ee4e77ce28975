"""The jobs that try the model on a further file."""

from pathlib import Path
from typing import TYPE_CHECKING

from svmstudio.core.dataset import Dataset
from svmstudio.core.model import Model
from svmstudio.worker.process import JobContext

if TYPE_CHECKING:
    from svmstudio.files.readers.matched_rows import MatchedRows


def read_test_file(
    context: JobContext, path: Path, sheet: str | None, data: Dataset, labels: Path | None = None
) -> "MatchedRows | None":
    """Return the file's rows, or None if it lacks the labels that a test file needs."""
    from svmstudio.files.readers.matching import NoLabelsError, read_matching
    from svmstudio.files.readers.table import ReadOptions

    reading = ReadOptions(sheet, labels=labels)
    try:
        return read_matching(path, data, labelled=True, reading=reading, progress=context.report)
    except NoLabelsError:
        return None


def predict_file(
    context: JobContext, source: Path, target: Path, data: Dataset, model: Model, threshold: float | None = None
) -> str:
    """Save each row of the source with its line number and its prediction, and return what to tell the user."""
    from svmstudio.files.phrases import counted
    from svmstudio.files.readers.matching import read_matching
    from svmstudio.files.writers.predictions import write_predictions

    rows = read_matching(source, data, labelled=False, progress=context.report)
    write_predictions(target, rows, data, model, threshold)
    return " ".join([f"Saved {counted(len(rows), 'prediction')} to {target.name}.", *rows.notes])
