"""Hide the answer, and reveal it over a ghost of the boundary from before."""

from PySide6.QtCore import QObject

from svmstudio.project.view import PinnedModel
from svmstudio.ui.session import Session


class AnswerToggle(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._earlier: PinnedModel | None = None
        """The problem as it was when the answer went out of sight, or when a scene began with it hidden."""
        self._left: PinnedModel | None = None
        """The ghost that the last reveal left on the canvas. One that the user pinned is theirs to remove."""
        self._scene = 0
        session.opened.connect(self._forget)
        session.changed.connect(self._follow)

    def toggle(self) -> None:
        session = self._session
        project, earlier = session.project, self._earlier
        if not project.view.hide_answer:
            session.navigate(hide_answer=True)
            if self._left and project.view.ghost is self._left:
                self._show_ghost(None)
            return
        comparable = earlier and (earlier.data.feature_names, earlier.data.task) == (
            project.data.feature_names,
            project.data.task,
        )
        if comparable and earlier != PinnedModel(project.data, project.settings) and not project.view.ghost:
            self._left = earlier
            self._show_ghost(earlier)
        session.navigate(hide_answer=False)

    def _show_ghost(self, ghost: PinnedModel | None) -> None:
        session = self._session
        project = session.project.with_view(ghost=ghost)
        if session.in_gesture:
            session.preview(project)
        else:
            session.commit(project, "Show the earlier boundary" if ghost else "Remove the earlier boundary")

    def _forget(self) -> None:
        self._earlier = self._left = None

    def _follow(self) -> None:
        project = self._session.project
        if not project.view.hide_answer:
            self._earlier = None
        elif self._earlier is None or self._scene != project.scene:
            self._earlier = PinnedModel(project.data, project.settings)
        self._scene = project.scene
