"""The base of the pages that fit many models: tuning, the path and the gallery."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, Generic, Protocol, TypeVar

from PySide6.QtWidgets import QHBoxLayout

from svmstudio.analysis.wording import HIDDEN
from svmstudio.core.dataset import Dataset
from svmstudio.project.project import Project
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.page import Page, scrolling_column
from svmstudio.ui.pages.page_chart import StudyChart
from svmstudio.ui.pages.validation_row import ValidationRow
from svmstudio.ui.progress import ProgressLine
from svmstudio.ui.session import Session
from svmstudio.ui.view_controls import ViewControls, are_view_controls_left_out
from svmstudio.ui.widgets import button

# With more points than this a study takes minutes, so it starts only when the user presses Run.
MOST_POINTS_TO_AUTOSTART = 5000
OUT_OF_DATE = "Out of date: the points or the settings have changed."


class StudyResult(Protocol):
    @property
    def progress(self) -> float: ...


R = TypeVar("R", bound=StudyResult)


class StudyPage(Page, Generic[R]):
    """A study is too slow to follow every edit, so its result is marked out of date until the user runs it again.

    Subclasses put their controls in `controls` and their charts in `column`.
    """

    def __init__(
        self,
        session: Session,
        canvas: Canvas,
        study: Callable[..., Iterator[Any]],
        summarise: Callable[[Any], R] | None = None,
    ) -> None:
        """`study(project, *study_arguments, cancelled)` yields its progress, which `summarise` may convert."""
        super().__init__(session, canvas)
        self._study = study
        self._summarise = summarise
        self._job: PageJob[R] = PageJob(self)
        self.studied: Project | None = None
        """The project that the result was computed for."""
        self._topic = self.topic
        self._last_comparison: tuple[Dataset, bool] | None = None
        """The data last compared with the studied data, and whether it matched. Comparing can be slow."""
        self.run_button = button("Run", "", self._run_or_cancel)
        self._progress = ProgressLine()
        self.controls = QHBoxLayout()
        top = QHBoxLayout()
        top.addLayout(self.controls, 1)
        top.addWidget(self.run_button)
        self.column = scrolling_column(self)
        self.column.setSpacing(3)
        self.column.addLayout(top)
        self.column.addWidget(self._progress)
        session.opened.connect(self._forget)
        session.staged.connect(self.follow_if_visible)
        session.change_committed.connect(self._cancel_if_stale)

    def dependencies(self, project: Project) -> object:
        """Return everything besides the points that the result depends on."""
        raise NotImplementedError

    def show_result(self) -> None:
        """Show `result` with its `warning`, or else the `message`."""
        raise NotImplementedError

    def study_arguments(self, project: Project) -> tuple[object, ...]:
        """Return what the study takes besides the project."""
        return ()

    @property
    def uses_test_points(self) -> bool:
        """Whether a change to the test points alone puts the result out of date."""
        return False

    @property
    def subject(self) -> Project:
        """The project to study."""
        return self.session.project

    @property
    def topic(self) -> object:
        """When this changes, a result that is out of date is dropped and the study starts afresh."""
        project = self.session.project
        return project.scene, project.data.task

    @property
    def result(self) -> R | None:
        """The result so far, which may be out of date. None while the answer is hidden."""
        return self._job.result

    @property
    def is_stale(self) -> bool:
        """Whether the points or the settings that the result depends on have changed."""
        if self.studied is None:
            return False
        project = self.subject
        if not self._has_same_points(self.studied.data, project.data):
            return True
        return self.dependencies(self.studied) != self.dependencies(project)

    @property
    def usable(self) -> R | None:
        """The result, if it holds for the present project."""
        return None if self.is_stale else self.result

    @property
    def warning(self) -> str:
        if self.result is None:
            return ""
        if self.is_stale:
            return OUT_OF_DATE
        return "Stopped before the end." if self.result.progress < 1 and not self._job.busy else ""

    @property
    def message(self) -> str:
        """Why there is no result."""
        if self.session.frame.is_hidden:
            return HIDDEN
        if self._job.busy:
            return "Working…"
        return self._job.failure or "Press Run to start."

    @property
    def offers_run(self) -> bool:
        """Whether Run is in sight. A scene leaves it out while the study needs no help to start or to keep up."""
        needs_user = self.warning or self._job.failure or len(self.subject.data) > MOST_POINTS_TO_AUTOSTART
        return bool(needs_user) or not are_view_controls_left_out(self.session)

    def run(self) -> None:
        """Study the present project afresh, unless the answer is hidden."""
        if self.session.frame.is_hidden:
            return
        project = self.subject
        self.studied = project
        self._last_comparison = None
        needed = Project(project.data, project.settings, replace(project.view, pinned=None))
        self._job.stream(self._study, needed, *self.study_arguments(project), summarise=self._summarise)
        self.follow()

    def model_name(self) -> str:
        """A study fits many models, perhaps of an earlier project, so its charts' own headings name them."""
        return ""

    def follow(self) -> None:
        project = self.subject
        is_another_topic = self.topic != self._topic
        self._topic = self.topic
        if self.is_stale and (is_another_topic or not self._job.has_result):
            self._forget()
        may_autostart = len(project.data) <= MOST_POINTS_TO_AUTOSTART and not self.session.in_gesture
        if self.studied is None and may_autostart and not self.session.frame.is_hidden:
            self.run()
            return
        busy = self._job.busy
        run_title = "Run again" if self._job.has_result else "Run"
        self.run_button.setText("Cancel" if busy else run_title)
        self.run_button.setEnabled(busy or not self.session.frame.is_hidden)
        self.run_button.setVisible(self.offers_run)
        self.run_button.setDefault(bool(self.warning))
        progress = self.result.progress if self.result else 0
        self._progress.show_share(progress if busy else None)
        for chart in self.findChildren(StudyChart):
            chart.faded = self.warning == OUT_OF_DATE
        self.show_result()

    def _has_same_points(self, studied: Dataset, data: Dataset) -> bool:
        if not self._last_comparison or self._last_comparison[0] is not data:
            is_same = studied == data or (not self.uses_test_points and studied.training == data.training)
            self._last_comparison = data, is_same
        return self._last_comparison[1]

    def _run_or_cancel(self) -> None:
        if self._job.busy:
            self._job.cancel()
            self.follow()
        else:
            self.run()

    def _forget(self) -> None:
        self._job.forget()
        self.studied = None
        self._last_comparison = None

    def _cancel_if_stale(self) -> None:
        if self._job.busy and self.is_stale:
            self._job.cancel()


class ValidatedStudy(StudyPage[R]):
    """A study that scores models as the project's `Validation` says. Its `show_result` lets `validation` follow."""

    def __init__(
        self,
        session: Session,
        canvas: Canvas,
        study: Callable[..., Iterator[Any]],
        *,
        offers_leave_one_out: bool = True,
    ) -> None:
        super().__init__(session, canvas, study)
        self.validation = ValidationRow(self, offers_leave_one_out=offers_leave_one_out)
        self.controls.addWidget(ViewControls(session, self.validation))

    @property
    def uses_test_points(self) -> bool:
        return self.subject.view.tuning.method == "set"
