"""What a model predicts for the rows of a further file, as CSV."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from svmstudio.core.calibration import Threshold
from svmstudio.core.dataset import NOVELTY_CLASSES, Dataset
from svmstudio.core.model import Model
from svmstudio.files.readers.classes import SIGN_NAMES, SIGN_TEXTS
from svmstudio.files.readers.matched_rows import MatchedRows
from svmstudio.files.writers.csv_table import Cell, text_cell, write_csv


def write_predictions(path: Path, rows: MatchedRows, data: Dataset, model: Model, level: float | None = None) -> None:
    """Save each row with its line number, what the prediction rests on, and last the prediction.

    A calibrated model gives probabilities too, and then a `level` is the threshold on that of the second class.
    """
    model = rows.widened_model(data, model)
    names = ["line"]
    columns: list[ArrayLike] = [rows.lines]
    if isinstance(rows.x, np.ndarray):
        names += [*data.feature_names, *rows.extra_features]
        columns.append(rows.x)
    if model.class_count:
        votes = model.votes(rows.x)
        fitted = np.flatnonzero(np.isfinite(votes.scores[0]))
        score = "f(x)" if model.sides[0].negative is None else "votes"
        names += [*(f"{score} for {data.class_names[index]}" for index in fitted), "undecided"]
        columns += [votes.scores[:, fitted], votes.is_undecided]
        predictions = votes.winners
    else:
        predictions = model.predict(rows.x)
        if data.task != "regress":
            names.append("f(x)")
            columns.append(model.decision_function(rows.x))
    title = "predicted" if data.task == "novelty" else f"predicted {data.target_name}"
    if model.calibration:
        f = model.decision_function(rows.x)
        names += [f"P({name})" for name in data.class_names]
        columns.append(model.calibration.probabilities(f))
        if level:
            predictions = Threshold(model.calibration.sigmoids[0], level).classes(f)
            title += f" at threshold {level}"
    cells: list[Cell] = predictions.tolist()
    if data.task != "regress":
        class_names = NOVELTY_CLASSES if data.task == "novelty" else data.class_names
        class_cells = [text_cell(name) for name in (SIGN_TEXTS if class_names == SIGN_NAMES else class_names)]
        cells = [class_cells[index] for index in predictions.tolist()]
    numbers = np.column_stack(columns).tolist()
    write_csv(path, [*names, title], ([*row, cell] for row, cell in zip(numbers, cells, strict=True)))
