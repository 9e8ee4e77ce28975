"""`save`: a model as a project, in LIBSVM's format, or as a script."""

import os
from pathlib import Path

from svmstudio.api.errors import plain_errors
from svmstudio.api.subjects import AnyModel, check_unweighted, project_and_model, project_of
from svmstudio.api.threads import ONE_THREAD
from svmstudio.core.calibrating import calibrated
from svmstudio.files.project.project_file import SUFFIX, write_project
from svmstudio.files.writers.saved_models import MODEL_WRITERS, save_model


def save(model: AnyModel, path: str | os.PathLike[str]) -> str:
    """Save a project (.svmproj), a model for LIBSVM (.model) or a script (.py). Return what was saved, in sentences."""
    file = Path(path).expanduser()
    suffix = file.suffix.lower()
    if suffix not in (SUFFIX, *MODEL_WRITERS):
        raise ValueError(f"The name must end in {' or '.join([SUFFIX, *MODEL_WRITERS])}, and “{file.name}” does not.")
    with plain_errors():
        if suffix == SUFFIX:
            project = project_of(model)
            check_unweighted(project, "Save it as a script or for LIBSVM, or pickle it.")
            write_project(file, project)
            return f"Saved {file.name}."
        project, fitted = project_and_model(model)
        if project.has_probabilities and fitted.solved and not fitted.calibration:
            with ONE_THREAD.held():
                fitted = calibrated(fitted, project.data, project.settings)
        return " ".join([f"Saved {file.name}.", *save_model(file, project.data, fitted, project.threshold)])
