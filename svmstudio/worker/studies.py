"""The jobs that fit many models, and those that try one on a further file."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from svmstudio.analysis.studies.gallery import Gallery, fit_gallery
from svmstudio.analysis.studies.path_curves import PathCurves, curves_of
from svmstudio.core.dataset import Dataset
from svmstudio.core.decision import DecisionFunction
from svmstudio.core.metrics import predicted_labels
from svmstudio.core.tuning.grid import Grid, Search
from svmstudio.project.project import Project
from svmstudio.worker.process import JobContext

if TYPE_CHECKING:
    from svmstudio.files.readers.matching import Matched

T = TypeVar("T")
R = TypeVar("R")

REPORT_SECONDS = 0.1
# Reporting may take at most about this part of the time.
REPORT_SHARE = 0.15


def tune(context: JobContext, project: Project) -> Search | None:
    from svmstudio.core.tuning.cross_validation import cross_validate

    data, settings, tuning = project.data, project.settings, project.view.tuning
    grid = Grid.suited_to(data, settings, tuning.over_gamma, tuning.shift)
    searches = cross_validate(data, settings, grid, tuning.folds, tuning.seed, context.cancelled)
    return _stream(context, searches, lambda search: search)


def trace(context: JobContext, project: Project) -> PathCurves | None:
    from svmstudio.core.tuning.path_tracing import trace_path

    return _stream(context, trace_path(project.data, project.settings, context.cancelled), curves_of)


def compare(context: JobContext, project: Project) -> Gallery | None:
    return _stream(context, fit_gallery(project, context.cancelled), lambda gallery: gallery)


def read_test_file(context: JobContext, path: Path, data: Dataset) -> "Matched":
    from svmstudio.files.readers.matching import read_matching

    return read_matching(path, data, labelled=True, progress=context.report)


def predict_file(context: JobContext, source: Path, target: Path, data: Dataset, function: DecisionFunction) -> str:
    """Save each row of the source with its line number and its prediction, and return what to tell the user."""
    from svmstudio.files.phrases import counted
    from svmstudio.files.readers.matching import read_matching
    from svmstudio.files.writers.points import write_points_csv

    matched = read_matching(source, data, labelled=False, progress=context.report)
    f = matched.decision_values(data, function)
    columns, names = [matched.lines, matched.x], ("line", *data.feature_names, *matched.extra_features)
    if data.task == "classify":
        columns, names, f = [*columns, f], (*names, "f(x)"), predicted_labels(f)
    title = f"predicted {data.target_name}"
    rows = Dataset.of(
        np.column_stack(columns), f, names, task=data.task, target_name=title, class_names=data.class_names
    )
    write_points_csv(target, rows)
    return " ".join([f"Saved {counted(len(rows), 'prediction')} to {target.name}.", *matched.notes])


def _stream(context: JobContext, states: Iterator[T], present: Callable[[T], R]) -> R | None:
    """Report the first state and then some, and return the last."""
    due, state = 0.0, None
    for state in states:
        if (start := time.monotonic()) >= due:
            context.report(present(state))
            due = start + max(REPORT_SECONDS, (time.monotonic() - start) / REPORT_SHARE)
    return None if state is None else present(state)
