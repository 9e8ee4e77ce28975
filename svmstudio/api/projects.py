"""`load`, and the project that it gives."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.analysis.class_wording import model_sentence, model_title
from svmstudio.analysis.scenes import as_project
from svmstudio.api.errors import plain_errors, warn_caller
from svmstudio.api.fitted_model import FittedModel, classes_of_data
from svmstudio.api.tables import RawRows
from svmstudio.api.threads import ONE_THREAD
from svmstudio.core.arrays import Matrix
from svmstudio.core.dataset import Dataset, Task
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit
from svmstudio.core.phrases import counted, listed, quoted
from svmstudio.core.vocabulary import texts_of
from svmstudio.files.project.project_file import SUFFIX, read_project
from svmstudio.files.readers.building import build_dataset
from svmstudio.files.readers.choices import ColumnChoices, guess_choices
from svmstudio.files.readers.reading import naming_file, read_table
from svmstudio.files.readers.table import DataTable
from svmstudio.project.project import Project


class StudioProject:
    """A project's data, scenes and model. Its arrays are copies, so it never changes."""

    def __init__(self, project: Project, caption: str = "") -> None:
        self._project = project
        self.title: str = project.title
        self.caption: str = caption
        """What a scene says. It is empty for a whole project."""

    def __repr__(self) -> str:
        data = self._project.data
        parts = [counted(len(data), "point"), counted(data.p, "feature")]
        parts += [counted(len(self._project.scenes), "scene")] * bool(self._project.scenes)
        return f"<Project {self.title!r}: {', '.join(parts)}. {model_title(self._project)}>"

    @property
    def task(self) -> Task:
        return self._project.data.task

    @property
    def X(self) -> Any:
        """The points in their own units, dense or sparse, or else the texts. A category is a 0/1 column."""
        data = self._project.data
        return np.array(texts_of(data), dtype=object) if data.bag else data.x.copy()

    @property
    def y(self) -> NDArray[Any]:
        """Each point's class, or its value."""
        data = self._project.data
        return data.y.copy() if data.task == "regress" else classes_of_data(data)[data.y]

    @property
    def is_test(self) -> NDArray[np.bool_]:
        """Which points are held out of the fit."""
        return self._project.data.test.copy()

    @property
    def feature_names(self) -> list[str]:
        """The names of the columns of X, or for texts the words."""
        return list(self._project.data.shown_names)

    @cached_property
    def scenes(self) -> list["StudioProject"]:
        """Each scene as a project of its own, as it was captured."""
        return [StudioProject(as_project(scene), scene.caption) for scene in self._project.scenes]

    @cached_property
    def model(self) -> FittedModel:
        """The model that the window shows. It is fitted on first use, and warns if it is not optimal."""
        data = self._project.data
        with plain_errors(), ONE_THREAD.held():
            model = fit(data, self._project.settings)
        if model.verdict is not Verdict.OPTIMAL:
            warn_caller(model_sentence(model, data), RuntimeWarning)
        return FittedModel(self._project, model)

    def predict(self, rows: RawRows) -> NDArray[Any]:
        """Return each row's class or value. The rows are in the file's own units, categories or words."""
        return self.model.predict(rows)

    def decision_function(self, rows: RawRows) -> NDArray[np.float64]:
        """Return f at each row, with a column for each machine where there are several."""
        return self.model.decision_function(rows)

    def predict_proba(self, rows: RawRows) -> Matrix:
        """Return each row's probabilities, in the order of `model.classes_`."""
        return self.model.predict_proba(rows)


def load(path: str | os.PathLike[str]) -> StudioProject:
    """Return a saved project. A data file gives the project that the window would start with."""
    file = Path(path).expanduser()
    file.stat()  # Raises Python's own error for a file that is not there.
    with plain_errors():
        if file.suffix.lower() == SUFFIX:
            return StudioProject(read_project(file))
        table = read_table(file)
        with naming_file(file):
            return StudioProject(Project.opening(points_of(table, guess_choices(table)), file.stem))


def points_of(table: DataTable, choices: ColumnChoices) -> Dataset:
    """Return the table's points, and warn of the rows and the columns that are left out."""
    imported = build_dataset(table, choices)
    used = {choices.label, *choices.features}
    if unused := [column.name for j, column in enumerate(table.columns) if j not in used]:
        warn_caller(
            f"Not used as features: {listed(unused, written=quoted)}. To use them, choose them under "
            "“Label and features…” in the window, or give them in the X of show(X, y)."
        )
    if len(imported.skipped):
        warn_caller(f"Left out {counted(len(imported.skipped), 'row')} with missing values.")
    return imported.data
