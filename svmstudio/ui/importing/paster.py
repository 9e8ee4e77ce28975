"""One paste. Its rows join the open points if they fit, and are otherwise imported as a new project."""

from functools import partial

from svmstudio.core.dataset import Dataset
from svmstudio.core.phrases import counted, quoted
from svmstudio.files.readers.matched_rows import MatchedRows
from svmstudio.files.readers.pasted_rows import joined
from svmstudio.project import editing
from svmstudio.project.project import Project
from svmstudio.ui.importing.importer import Importer
from svmstudio.worker.importing import match_pasted


class Paster(Importer):
    def start(self) -> None:
        data = self._window.session.committed.data
        active_class = self._window.canvas.active_class
        self._runner.submit(
            match_pasted,
            self._source,
            data,
            active_class,
            done=partial(self._join, data),
            failed=self._show_failure,
            progress=self._show_progress,
        )

    def _join(self, matched_data: Dataset, rows: MatchedRows | None) -> None:
        session = self._window.session
        if _columns(session.committed.data) != _columns(matched_data):
            self.start()
        elif rows is None:
            super().start()
        else:
            self.end()
            if session.edit("Paste", partial(self._with_rows_in_view, rows)):
                session.noticed.emit(_notice(rows, matched_data))

    def _with_rows_in_view(self, rows: MatchedRows, project: Project) -> Project:
        """Return the project with the rows added. If that leaves further points out of view, the view is refitted."""
        frame = self._window.session.frame
        viewport = self._window.canvas.mapping.viewport
        project = joined(project, rows)
        if frame.with_project(project).count_out_of_view(viewport) > frame.count_out_of_view(viewport):
            return project.with_view(window=None)
        return project

    def _replace_work(self, project: Project) -> None:
        """An empty canvas of the same kind takes the points, so that the model chosen on it stays."""
        session = self._window.session
        data = session.project.data
        if not len(data) and (data.p, data.task) == (project.data.p, project.data.task):
            session.edit("Paste", lambda empty: editing.first_filled(empty, project.data).with_view(window=None))
            session.noticed.emit(self._notice)
            return
        if len(data):
            reason = "The cells have other features or classes, so they do not join these points."
            # It is said before the question on unsaved work, too.
            session.noticed.emit(reason)
            self._notice = f"{reason} {self._notice}"
        super()._replace_work(project)


def _columns(data: Dataset) -> object:
    """Return what pasted rows are matched against."""
    return data.feature_names, data.task, data.class_names


def _notice(rows: MatchedRows, data: Dataset) -> str:
    assert rows.y is not None
    added = f"Added {counted(len(rows), 'point')}"
    if data.task == "classify" and rows.y.min() == rows.y.max():
        added += f" of class {quoted(data.class_names[rows.y[0]])}"
    # The last notes are on skipped rows, and the line may be cut short.
    return " ".join([f"{added}.", *reversed(rows.notes)])
