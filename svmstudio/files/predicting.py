"""From the rows of a table, in the file's own units and words, to what a model predicts for them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.analysis.score_wording import guess_by_part
from svmstudio.core import features
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.calibration import Threshold
from svmstudio.core.dataset import NOVELTY_CLASSES, Dataset
from svmstudio.core.metrics import predicted_classes, regression_errors
from svmstudio.core.model import Model
from svmstudio.core.multiclass import Votes, count_votes
from svmstudio.core.numbers import show
from svmstudio.core.phrases import counted, listed, quoted
from svmstudio.files.readers.limits import Progress, no_progress
from svmstudio.files.readers.matching import match_table
from svmstudio.files.readers.matching_labels import actual_labels
from svmstudio.files.readers.matching_order import named_as_the_data
from svmstudio.files.readers.matching_sparse import stored_for
from svmstudio.files.readers.table import DataTable

# Progress is reported after each block of rows. Smaller blocks than this would slow the fast sums of the RBF kernel.
_LEAST_BLOCK_ROWS = 10_000
_MOST_BLOCKS = 50


@dataclass(frozen=True, eq=False)
class Predictions:
    """What a model says of a table. The arrays have an entry for each of `rows`."""

    table: DataTable
    """If it has no header of its own, its columns have the data's names."""
    rows: Indices
    """The rows that were predicted. The others lack a value that the model needs."""
    f: NDArray[np.float64]
    """With several classes, it has a column for each machine."""
    predicted: NDArray[Any]
    """Indices into `class_names`, or a regression's values."""
    class_names: tuple[str, ...] | None
    votes: Votes | None
    probabilities: Matrix | None
    level: float | None
    """The threshold on the probability of +1 that gave the classes, if the sign of f did not."""
    actual: Vector | None
    """The table's own labels in the terms of `predicted`, if it has any. They are NaN where missing or unknown."""
    notes: tuple[str, ...]

    @property
    def labels(self) -> list[str | float | None]:
        """For each of the table's rows: the predicted class's name or the value, or None."""
        values = self.predicted.tolist()
        return self.for_each_row([self.class_names[index] for index in values] if self.class_names else values)

    @property
    def labelled_count(self) -> int:
        """How many of the predicted rows have a label to compare with."""
        return 0 if self.actual is None else int(np.count_nonzero(~np.isnan(self.actual)))

    @property
    def correct(self) -> int | None:
        """How many classes equal the table's own labels, if it has any."""
        return (
            int(np.count_nonzero(self.predicted == self.actual)) if self.class_names and self.labelled_count else None
        )

    def sentences(self, data: Dataset) -> list[str]:
        """Return how the predictions, and this data's constant guess, score on the table's labels, and the notes."""
        count = self.labelled_count
        if self.actual is None or not count:
            return list(self.notes)
        is_known = ~np.isnan(self.actual)
        if self.correct is not None:
            score = f"{self.correct:,} of {count:,} match the file's own labels ({self.correct / count:.1%})."
        else:
            errors = regression_errors(self.actual[is_known], self.predicted[is_known])
            assert errors is not None
            error = show(errors.root_mean_squared)
            score = f"Against the file's own {counted(count, 'value')}, the root mean squared error is {error}."
        return [*filter(None, (score, guess_by_part(data, {"": self.actual[is_known]}))), *self.notes]

    def for_each_row(self, values: list[Any]) -> list[Any]:
        """Return values of the predicted rows with None put in for each of the table's other rows."""
        by_row = dict(zip(self.rows.tolist(), values, strict=True))
        return [by_row.get(row) for row in range(len(self.table))]


def predict_table(
    table: DataTable, data: Dataset, model: Model, level: float | None = None, progress: Progress = no_progress
) -> Predictions:
    """Return what a model of this data predicts for the table's rows, or raise a DataError that says what they lack.

    The columns are matched to the data's, and encoded, filled and scaled as its training rows were.
    A calibrated model gives probabilities too, and then a `level` is the threshold on that of +1.
    """
    layout = data.source.layout
    matched = match_table(table, data, labelled=False, layout=layout)
    model = matched.widened_model(data, model)
    f = decision_values(model, matched.x, progress)
    votes = count_votes(f, model.sides, model.class_count) if model.class_count else None
    calibration = model.calibration
    if votes:
        predicted: NDArray[Any] = votes.winners
    elif calibration and level:
        predicted = Threshold(calibration.sigmoids[0], level).classes(f)
    else:
        predicted = f if data.task == "regress" else predicted_classes(f)
    named = named_as_the_data(stored_for(table, data), data, layout, labelled=False)
    rows = np.flatnonzero(np.isin(table.lines, matched.lines))
    actual, remarks = actual_labels(named, data)
    if len(table.sheets) > 1:
        remarks.append(f"The rows are those of {quoted(table.sheet or '')}, of {listed(map(quoted, table.sheets))}.")
    return Predictions(
        table=table if table.named else named,
        rows=rows,
        f=f,
        predicted=predicted,
        class_names={"classify": data.class_names, "novelty": NOVELTY_CLASSES, "regress": None}[data.task],
        votes=votes,
        probabilities=calibration.probabilities(f) if calibration else None,
        level=level if calibration else None,
        actual=None if actual is None else actual[rows],
        notes=(*matched.notes, *remarks),
    )


def decision_values(model: Model, x: features.Features, progress: Progress) -> NDArray[np.float64]:
    """Return the model's f at these points, and report the share of them that is done."""
    count = x.shape[0]
    size = max(_LEAST_BLOCK_ROWS, count // _MOST_BLOCKS)
    blocks = []
    for start in range(0, count, size):
        progress(start / count)
        blocks.append(model.decision_function(features.take_rows(x, slice(start, start + size))))
    return np.concatenate(blocks)
