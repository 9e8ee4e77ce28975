"""The jobs that try the model on a further file."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.decision import DecisionFunction
from svmstudio.core.metrics import predicted_classes
from svmstudio.worker.process import JobContext

if TYPE_CHECKING:
    from svmstudio.files.readers.matched_rows import MatchedRows


def read_test_file(context: JobContext, path: Path, sheet: str | None, data: Dataset) -> "MatchedRows":
    from svmstudio.files.readers.matching import read_matching
    from svmstudio.files.readers.table import ReadOptions

    return read_matching(path, data, labelled=True, reading=ReadOptions(sheet), progress=context.report)


def predict_file(context: JobContext, source: Path, target: Path, data: Dataset, function: DecisionFunction) -> str:
    """Save each row of the source with its line number and its prediction, and return what to tell the user."""
    from svmstudio.files.phrases import counted
    from svmstudio.files.readers.matching import read_matching
    from svmstudio.files.writers.points import write_predictions_csv

    matched = read_matching(source, data, labelled=False, progress=context.report)
    f = matched.decision_values(data, function)
    columns = [matched.lines, matched.x]
    names = ("line", *data.feature_names, *matched.extra_features)
    if data.task == "classify":
        columns = [*columns, f]
        names = (*names, "f(x)")
    predictions = predicted_classes(f) if data.task == "classify" else f
    title = f"predicted {data.target_name}"
    rows = Dataset.of(
        np.column_stack(columns), predictions, names, task=data.task, target_name=title, class_names=data.class_names
    )
    write_predictions_csv(target, rows)
    return " ".join([f"Saved {counted(len(rows), 'prediction')} to {target.name}.", *matched.notes])
