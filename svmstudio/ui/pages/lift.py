"""The Feature space page: the points rising until a flat plane separates them."""

from PySide6.QtCore import QEasingCurve, QVariantAnimation
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton

from svmstudio.analysis.pages.lift import has_exact_map
from svmstudio.analysis.pages.lift_mesh import LiftMesh, effort_of, lift_mesh
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.lift_chart import LiftChart
from svmstudio.ui.pages.machine_note import MachineNote
from svmstudio.ui.pages.page import Page, is_updating, scrolling_column
from svmstudio.ui.pages.page_chart import UPDATING
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, Slider, Span, label, tooltip

RISE = Span(0, 1, 0.01)
RISE_MS = 1800
HEIGHT_TIP = (
    "f(x) serves as a height for any kernel. An exact map of three coordinates exists for an explicit map or a "
    "polynomial of degree 2 on one or two features, and for a linear kernel on three."
)


class LiftPage(Page):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._job: PageJob[LiftMesh] = PageJob(self)
        heights = [("decision", "f(x)"), ("exact", "Exact map")]
        self.height_choice = Choice("Height", heights, self._choose_height, HEIGHT_TIP)
        self.height_choice.setMinimumContentsLength(7)
        self.chart = LiftChart(session)
        self.setFocusProxy(self.chart)
        self.explanation = label(role="faint", wrap=True)
        self.slider = Slider("How far the points have risen")
        self.play = QPushButton("Lift")
        self.slider.setToolTip(tooltip("From flat on the floor to fully lifted."))
        self.play.setToolTip(tooltip("Watch the points rise from the floor."))
        self._animation = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=RISE_MS)
        self._animation.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._animation.valueChanged.connect(self._rise_to)
        self.play.clicked.connect(self._animate)
        self.slider.slid.connect(self._animation.stop)
        self.slider.slid.connect(self._rise_to)
        session.opened.connect(self._finish_rising)
        top = QHBoxLayout()
        top.addWidget(label("Height", tip=HEIGHT_TIP))
        top.addWidget(self.height_choice)
        top.addStretch()
        bottom = QHBoxLayout()
        bottom.addWidget(self.play)
        bottom.addWidget(self.slider)
        column = scrolling_column(self)
        column.addWidget(MachineNote(session))
        column.addLayout(top)
        column.addWidget(self.chart, 1)
        column.addLayout(bottom)
        column.addWidget(self.explanation)
        self.chart.setMinimumHeight(330)
        self._rise_to(1.0)

    def follow(self) -> None:
        frame = self.session.frame.binary
        job = self._job
        view = frame.project.view
        problem = frame.problem
        exact = view.lift == "exact" and has_exact_map(problem)
        self.height_choice.show_value("exact" if exact else "decision")
        self.height_choice.setEnabled(has_exact_map(problem))
        # A plane must not stay on show, even marked as behind, once there is no solution.
        if not problem.solution and job.result and job.result.problem.solution:
            job.forget()
        axes = view.axes if frame.layout.shows_features else None
        window = frame.window if frame.is_editable else None
        is_solved = problem.solution is not None
        job.ask(lift_mesh, problem, exact, axes, window, effort=effort_of(problem), reveals_answer=is_solved)
        self.chart.updating = job.result is not None and (job.busy or is_updating(self.session))
        self.chart.show_mesh(job.result, job.failure or UPDATING)
        self.explanation.setText(self.session.say(job.result.lift.explanation) if job.result else "")

    def hideEvent(self, event: QHideEvent) -> None:
        self._finish_rising()

    def _choose_height(self, lift: str) -> None:
        self.session.commit(self.session.project.with_view(lift=lift), "Change height")

    def _animate(self) -> None:
        self._animation.stop()
        self._animation.start()

    def _finish_rising(self) -> None:
        self._animation.stop()
        self._rise_to(1.0)

    def _rise_to(self, rise: float) -> None:
        self.chart.rise = rise
        self.slider.show_value(rise, RISE)
        self.chart.redraw()
