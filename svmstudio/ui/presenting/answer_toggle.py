"""Hide the answer, and reveal it with the boundary from before pinned for comparison."""

from PySide6.QtCore import QObject

from svmstudio.project.project import Project
from svmstudio.project.view import PinnedModel
from svmstudio.ui.session import Session


class AnswerToggle(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._problem_when_hidden: PinnedModel | None = None
        """The problem as it was when the answer went out of sight, or when a scene began with it hidden."""
        self._pinned_by_reveal: PinnedModel | None = None
        """The model that the last reveal pinned. Hiding removes only this one, never one that the user pinned."""
        self._scene = 0
        session.opened.connect(self._forget)
        session.changed.connect(self._follow)

    def toggle(self) -> None:
        if self._session.frame.is_hidden:
            self._reveal()
        else:
            self._hide()

    def _hide(self) -> None:
        pinned = self._session.project.view.pinned
        self._session.navigate(hide_answer=True)
        if pinned and pinned is self._pinned_by_reveal:
            self._pin(None)

    def _reveal(self) -> None:
        project = self._session.project
        earlier = self._problem_when_hidden
        if earlier and not project.view.pinned and _is_worth_comparing(earlier, project):
            self._pinned_by_reveal = earlier
            self._pin(earlier)
        self._session.navigate(hide_answer=False)

    def _pin(self, earlier: PinnedModel | None) -> None:
        session = self._session
        project = session.project.with_view(pinned=earlier)
        if session.in_gesture:
            session.preview(project)
        else:
            session.commit(project, "Show the earlier boundary" if earlier else "Remove the earlier boundary")

    def _forget(self) -> None:
        self._problem_when_hidden = None
        self._pinned_by_reveal = None

    def _follow(self) -> None:
        project = self._session.project
        if not self._session.frame.is_hidden:
            self._problem_when_hidden = None
        elif self._problem_when_hidden is None or self._scene != project.scene:
            self._problem_when_hidden = PinnedModel(project.data, project.settings)
        self._scene = project.scene


def _is_worth_comparing(earlier: PinnedModel, project: Project) -> bool:
    """Return whether the earlier problem differs from the present one, but has the same features and task."""
    same_kind = earlier.data.feature_names == project.data.feature_names and earlier.data.task == project.data.task
    return same_kind and earlier != PinnedModel(project.data, project.settings)
