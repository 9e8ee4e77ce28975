"""The fit that the commands make, with its progress on a terminal."""

from pathlib import Path

from svmstudio.cli.progress import terminal_progress
from svmstudio.core.errors import DataError
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import Fitter
from svmstudio.core.model import Model
from svmstudio.core.remedies import with_remedies
from svmstudio.project.project import Project


def fitted_model(project: Project, file: Path) -> Model:
    """Return the model with any remedies for its verdict, or raise a DataError if the file has too few points."""
    data = project.data
    with terminal_progress("Fitting") as report:

        def report_machines(so_far: Model) -> None:
            report(sum(each.verdict != Verdict.PREVIEW for each in so_far.machines) / len(so_far.machines))

        # One machine cannot tell how much of its solve is left.
        model = Fitter().fit(data, project.settings, on_progress=report_machines if data.is_multiclass else None)
        model = with_remedies(model, data, project.settings)
    if model.verdict == Verdict.NEEDS_POINTS:
        classes = "at least two classes" if data.is_multiclass else "both classes"
        needed = f"points of {classes}" if data.task == "classify" else "more points"
        raise DataError(f"{file.name}: A fit needs {needed}. Add some, or check the label (--label).")
    return model
