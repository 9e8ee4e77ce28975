"""The grid of pairs: every machine of several classes, side by side."""

from PySide6.QtCore import QPointF, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea

from svmstudio.analysis.frame import Frame, FrameStatus
from svmstudio.analysis.pages.pairs import MOST_TILES, MachineGrid, machine_grid
from svmstudio.core.findings import Verdict
from svmstudio.core.multiclass import Sides
from svmstudio.project.project import Project
from svmstudio.project.view import View
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.page import Page, scrolling_column
from svmstudio.ui.pages.pairs_chart import PairsChart
from svmstudio.ui.session import Session
from svmstudio.ui.view_controls import are_view_controls_left_out

ONE_MACHINE = "This model is one machine. With three classes or more, each machine has a picture here."
# In a drag, the pictures are redrawn after a rest of this long for each, which leaves the canvas most of the time.
REST_MS_PER_TILE = 8


class PairsPage(Page):
    shows_one_machine = False

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._job: PageJob[MachineGrid] = PageJob(self)
        self._asked: object = None
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self.follow_if_visible)
        self.chart = PairsChart(session.theme)
        self.chart.chosen.connect(self._choose)
        self.chart.stepped_to.connect(self._scroll_to)
        self.setFocusProxy(self.chart)
        scrolling_column(self).addWidget(self.chart, 1)
        session.opened.connect(self._forget)
        session.staged.connect(self.follow_if_visible)

    def follow(self) -> None:
        frame = self.session.frame
        is_multiclass = frame.project.data.is_multiclass
        if is_multiclass and frame.model and frame.model.sides:
            self._ask(frame)
        elif not frame.is_hidden:
            self._forget()
        waiting = "Working…" if self._job.busy else self._job.failure or frame.problem.why_unsolved
        self.chart.show_grid(
            self._job.result,
            waiting if is_multiclass else ONE_MACHINE,
            frame.project.view.machine,
            is_updating=self._job.busy or frame.status is FrameStatus.UPDATING or self.session.in_gesture,
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.chart.fit_height(self.height())

    def _ask(self, frame: Frame) -> None:
        """Ask for pictures of finished machines, if they have changed. Choosing one brings a new but equal model."""
        model = frame.model
        assert model is not None
        if model.verdict is Verdict.PREVIEW or (self.session.in_gesture and self._rest.isActive()):
            return
        outcomes = [(each.verdict, each.solution and each.solution.n_support) for each in model.machines]
        is_brief = are_view_controls_left_out(self.session)
        asked = frame.analysed_data, frame.drawn_settings, frame.project.looks, outcomes, is_brief
        if asked != self._asked:
            self._asked = asked
            project = Project(frame.analysed_data, frame.drawn_settings, View(class_looks=frame.project.looks))
            self._job.ask(machine_grid, project, model, is_brief, reveals_answer=True)
            self._rest.start(REST_MS_PER_TILE * min(len(model.machines), MOST_TILES))

    def _forget(self) -> None:
        self._job.forget()
        self._asked = None

    def _choose(self, sides: Sides) -> None:
        self.session.choose_machine(None if sides == self.session.project.view.machine else sides)

    def _scroll_to(self, place: QPointF, reach: int) -> None:
        if area := self.findChild(QScrollArea):
            area.ensureVisible(round(place.x()), round(place.y()), 0, reach)
