"""What tuning, the path and the gallery share: a long job whose result goes out of date."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, Generic, Protocol, TypeVar

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.wording import HIDDEN
from svmstudio.core.dataset import Dataset
from svmstudio.project.project import Project
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.parts import PageChart, scrolling_column
from svmstudio.ui.progress import ProgressLine
from svmstudio.ui.session import Session
from svmstudio.ui.theme import Theme
from svmstudio.ui.widgets import ARROWS, button

# With more points than this a study takes minutes, so it waits to be asked for.
MOST_UNASKED = 5000
OUT_OF_DATE = "Out of date: the points or the settings have changed."
PRESSES = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)


class Result(Protocol):
    @property
    def progress(self) -> float: ...


R = TypeVar("R", bound=Result)


def present_cost(frame: Frame) -> float | None:
    """Return the C of the model on the canvas: infinite for the hard margin, and None until a budget's is found."""
    settings = frame.project.settings
    if settings.hard_margin:
        return math.inf
    return (
        settings.cost
        if settings.trade_off != "budget"
        else frame.current_solution.cost
        if frame.current_solution
        else None
    )


class StudyChart(PageChart):
    """A chart that takes the arrow keys."""

    def __init__(self, theme: Theme, name: str, *, axes: bool = True) -> None:
        super().__init__(theme, name, axes=axes)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def step(self, across: int, up: int) -> None:
        """Answer an arrow key."""

    def press(self) -> None:
        """Answer Enter or Space."""

    def event(self, event: QEvent) -> bool:
        # Elsewhere in the window the arrows nudge the selected points.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and event.key() in ARROWS:
            event.accept()
            return True
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.redraw()
        return bool(super().event(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self.step(*ARROWS[Qt.Key(event.key())])
        elif event.key() in PRESSES:
            self.press()
        else:
            event.ignore()


class StudyPage(Page, Generic[R]):
    """Subclasses put their controls in `controls` and their charts in `column`."""

    uses_test_points = False

    def __init__(
        self,
        session: Session,
        canvas: Canvas,
        study: Callable[[Project, Callable[[], bool]], Iterator[Any]],
        summarise: Callable[[Any], R] | None = None,
    ) -> None:
        """`study(project, cancelled)` yields its progress, which `summarise` may convert to the result."""
        super().__init__(session, canvas)
        self._study = study
        self._summarise = summarise
        self._job: PageJob[R] = PageJob(self)
        self.studied: Project | None = None
        """The project that the result answers."""
        self._scene = session.project.scene
        self._compared: tuple[Dataset, bool] | None = None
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
        session.change_committed.connect(self._drop_overtaken_run)

    def question(self, project: Project) -> object:
        """Return everything besides the points that the result depends on."""
        raise NotImplementedError

    def present(self) -> None:
        """Show `result` with its `warning`, or else the `message`."""
        raise NotImplementedError

    @property
    def result(self) -> R | None:
        """What there is so far, which may be out of date. None while the answer is hidden."""
        return self._job.result

    @property
    def is_stale(self) -> bool:
        then = self.studied
        now = self.session.project
        if then is None:
            return False
        if not self._compared or self._compared[0] is not now.data:
            same = then.data == now.data or (not self.uses_test_points and then.data.training == now.data.training)
            self._compared = now.data, same
        return not self._compared[1] or self.question(then) != self.question(now)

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
        return "Working…" if self._job.busy else self._job.failure or "Press Run to start."

    def run(self) -> None:
        """Study the present project afresh, unless the answer is hidden."""
        if self.session.frame.is_hidden:
            return
        project = self.session.project
        self.studied = project
        self._compared = None
        needed = Project(project.data, project.settings, replace(project.view, pinned=None))
        self._job.stream(self._study, needed, summarise=self._summarise)
        self.follow()

    def follow(self) -> None:
        project = self.session.project
        another_scene = project.scene != self._scene
        self._scene = project.scene
        if self.is_stale and (another_scene or not self._job.has_result):
            self._forget()
        waits = self.session.in_gesture or self.session.frame.is_hidden or len(project.data) > MOST_UNASKED
        if self.studied is None and not waits:
            self.run()
            return
        busy = self._job.busy
        self.run_button.setText("Cancel" if busy else "Run again" if self._job.has_result else "Run")
        self.run_button.setEnabled(busy or not self.session.frame.is_hidden)
        self.run_button.setDefault(bool(self.warning))
        self._progress.show_share((self.result.progress if self.result else 0) if busy else None)
        for chart in self.findChildren(StudyChart):
            chart.faded = self.warning == OUT_OF_DATE
        self.present()

    def _run_or_cancel(self) -> None:
        if self._job.busy:
            self._job.cancel()
            self.follow()
        else:
            self.run()

    def _forget(self) -> None:
        self._job.forget()
        self.studied = None
        self._compared = None

    def _drop_overtaken_run(self) -> None:
        if self._job.busy and self.is_stale:
            self._job.cancel()
