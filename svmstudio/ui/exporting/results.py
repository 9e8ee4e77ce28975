"""Exports of numbers: the points, the table of multipliers, and the model."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from svmstudio.analysis.messages import verdict_sentence
from svmstudio.analysis.probability_analyst import ProbabilityStatus
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.model import Model
from svmstudio.core.phrases import listed, quoted
from svmstudio.files.writers import libsvm_model
from svmstudio.files.writers.model_files import ModelFiles
from svmstudio.files.writers.multiplier_table import write_table_csv, write_table_latex
from svmstudio.files.writers.points import check_fits_csv, own_libsvm_labels, write_points_csv, write_points_libsvm
from svmstudio.files.writers.saved_models import ModelWriter
from svmstudio.files.writers.scripts.with_numpy import numpy_script
from svmstudio.files.writers.scripts.with_qpsolvers import qpsolvers_script
from svmstudio.files.writers.scripts.with_sklearn import sklearn_script
from svmstudio.ui.documents.dialogs import ask
from svmstudio.ui.exporting.long_job import LongJob
from svmstudio.ui.exporting.saving import save_export, save_long_export
from svmstudio.ui.session import Session
from svmstudio.ui.window import Window
from svmstudio.worker.jobs import call

_SCRIPT = {"Python script": ".py"}
# Each form's writer, its kind of file, and the end of its suggested name.
MODEL_FORMS: dict[str, tuple[ModelWriter, dict[str, str], str]] = {
    "libsvm": (libsvm_model.libsvm_model, {"LIBSVM model": libsvm_model.SUFFIX}, ""),
    "numpy": (numpy_script, _SCRIPT, "_model"),
    "sklearn": (sklearn_script, _SCRIPT, "_sklearn"),
    "qpsolvers": (qpsolvers_script, _SCRIPT, "_qpsolvers"),
}
# Up to this many values are written out in less time than a process takes to start.
MOST_VALUES_WRITTEN_HERE = 20_000


def export_points(window: Window, suffix: str) -> None:
    data = window.session.committed.data
    kind, write = {".csv": ("CSV table", write_points_csv), ".libsvm": ("LIBSVM data", write_points_libsvm)}[suffix]
    if suffix == ".csv":
        check_fits_csv(data)
    remark = "Each row says whether it is a training point or a test point." if data.test.any() else ""
    if suffix == ".libsvm" and data.is_multiclass and not own_libsvm_labels(data):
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


def export_model(window: Window, form: str) -> None:
    """Make the files, then ask where to save them, so that any refusal comes before the file dialog."""
    project = window.session.project
    model = _with_probabilities(window.session, _checked_model(window.session))
    write, kind, ending = MODEL_FORMS[form]

    def ask_where(files: ModelFiles) -> None:
        window.documents.ask_destination("Save the model", kind, partial(check_companion, files), ending)

    def check_companion(files: ModelFiles, path: Path) -> None:
        """The file dialog asked only about the file that was named. Where that exists, both are replaced."""
        beside = files.companion_path(path)
        if files.companion is None or path.exists() or not beside.exists():
            save(files, path)
            return
        ask(
            window,
            "Save the model",
            f"The model needs a second file, “{beside.name}”, and that already exists.",
            safe=("Choose &another name…", partial(ask_where, files)),
            destructive=("&Replace", partial(save, files, path)),
        )

    def save(files: ModelFiles, path: Path) -> None:
        save_export(window, path, partial(files.save, path), " ".join(files.sentences(path)))

    make = partial(write, project.data, model, project.threshold)
    if _is_large(project.data):
        LongJob(window, "Export", "the model").run(call, make, done=ask_where)
    else:
        window.documents.files.submit(
            make, ask_where, lambda error: window.warn("Export", window.session.say(str(error)))
        )


def _with_probabilities(session: Session, model: Model) -> Model:
    """Return the model with the calibration that is on show, if there is one."""
    probabilities = session.frame.analysis.probabilities if session.frame.analysis else None
    if not probabilities or probabilities.status is ProbabilityStatus.FAILED:
        return model
    if probabilities.status is not ProbabilityStatus.CURRENT:
        raise SettingError("The probabilities are not finished. Export the model once they are, or turn them off.")
    return replace(model, calibration=probabilities.calibration)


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
