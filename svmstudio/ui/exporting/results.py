"""Exports of numbers: the points, the table of multipliers, and the scripts."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from svmstudio.analysis.messages import verdict_sentence
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.model import Model
from svmstudio.files.atomic import write_atomically
from svmstudio.files.phrases import listed, quoted
from svmstudio.files.writers.multiplier_table import write_table_csv, write_table_latex
from svmstudio.files.writers.points import check_fits_csv, libsvm_labels, write_points_csv, write_points_libsvm
from svmstudio.files.writers.scripts.with_qpsolvers import qpsolvers_script
from svmstudio.files.writers.scripts.with_sklearn import sklearn_script
from svmstudio.ui.exporting.long_job import LongJob
from svmstudio.ui.exporting.saving import save_export, save_long_export
from svmstudio.ui.session import Session
from svmstudio.ui.window import Window
from svmstudio.worker.jobs import call

SCRIPTS: dict[str, Callable[[Dataset, Model], str]] = {"sklearn": sklearn_script, "qpsolvers": qpsolvers_script}
# Up to this many values are written out in less time than a process takes to start.
MOST_VALUES_WRITTEN_HERE = 20_000


def export_points(window: Window, suffix: str) -> None:
    data = window.session.committed.data
    kind, write = {".csv": ("CSV table", write_points_csv), ".libsvm": ("LIBSVM data", write_points_libsvm)}[suffix]
    if suffix == ".csv":
        check_fits_csv(data)
    remark = "Each row says whether it is a training point or a test point." if data.test.any() else ""
    if suffix == ".libsvm" and data.is_multiclass and libsvm_labels(data) != data.class_names:
        remark = f"The labels 1, 2, … are {listed(map(quoted, data.class_names))}. {remark}".strip()

    def save(path: Path) -> None:
        _save(window, path, data, partial(write, path, data), remark)

    # The ending keeps the name apart from the file that the points were read from.
    window.documents.ask_destination("Save the points", {kind: suffix}, save, "-points")


def export_table(window: Window, suffix: str) -> None:
    """Save the multipliers. Of several machines, they are those of the chosen one, or else of them all."""
    project = window.session.project
    model = _checked_model(window.session)
    if chosen := project.view.machine:
        model = replace(model, machines=tuple(machine for machine in model.machines if machine.sides == chosen))
    write = write_table_csv if suffix == ".csv" else write_table_latex

    def save(path: Path) -> None:
        _save(window, path, project.data, partial(write, path, project, model))

    kind = "CSV table" if suffix == ".csv" else "LaTeX table"
    window.documents.ask_destination("Save the multipliers", {kind: suffix}, save, "-multipliers")


def export_script(window: Window, library: str) -> None:
    """Make the script, then ask where to save it, so that any refusal comes before the file dialog."""
    data = window.session.project.data
    model = _checked_model(window.session)

    def ask(script: str) -> None:
        def save(path: Path) -> None:
            save_export(window, path, lambda: write_atomically(path, script.encode()))

        window.documents.ask_destination("Save the script", {"Python script": ".py"}, save, f"-{library}")

    make = partial(SCRIPTS[library], data, model)
    if _is_large(data):
        LongJob(window, "Export", "the script").run(call, make, done=ask)
    else:
        window.documents.files.submit(make, ask, lambda error: window.warn("Export", window.session.say(str(error))))


def _is_large(data: Dataset) -> bool:
    # Each point is in a machine with each other class.
    return len(data) * data.p * (len(data.class_names) - 1) > MOST_VALUES_WRITTEN_HERE


def _save(window: Window, path: Path, data: Dataset, write: Callable[[], object], remark: str = "") -> None:
    if _is_large(data):
        save_long_export(window, path, call, write, remark=remark)
    else:
        save_export(window, path, write, remark)


def _checked_model(session: Session) -> Model:
    """Return the model that passed the KKT check for exactly this project, or say why there is none."""
    frame = session.frame
    if frame.is_hidden:
        raise SettingError("The answer is hidden. Reveal it, then export it.")
    if not (session.is_settled and frame.analysis) or frame.is_behind:
        raise SettingError("The model is still being solved. Export it once the verdict is in.")
    model = frame.analysis.model
    if not model.solved:
        raise SettingError(f"There is no solution to export. {verdict_sentence(model.worst, session.notation)}")
    return model
