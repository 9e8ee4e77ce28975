"""The Feature space page: the points rising until a flat plane separates them."""

from PySide6.QtCore import QEasingCurve, QVariantAnimation
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton

from svmstudio.analysis.pages.flat_lift import flat_lift
from svmstudio.analysis.pages.lift import has_exact_map
from svmstudio.analysis.pages.lift_mesh import LiftMesh, effort_of, lift_mesh
from svmstudio.analysis.pages.mapped_space import mapped_dimension
from svmstudio.core.errors import StudioError
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.feature_map import InducedKernelFormula
from svmstudio.ui.pages.flat_lift_chart import FlatLiftChart
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.lift_chart import LiftChart
from svmstudio.ui.pages.machine_note import MachineNote
from svmstudio.ui.pages.page import Page, is_updating, scrolling_column
from svmstudio.ui.pages.page_chart import UPDATING
from svmstudio.ui.session import Session
from svmstudio.ui.view_controls import ViewControls, are_view_controls_left_out
from svmstudio.ui.widgets import Choice, Slider, Span, label, tooltip

RISE = Span(0, 1, 0.01)
RISE_MS = 1800
HEIGHT_TIP = (
    "f(x) serves as a height for any kernel. The map's own coordinates can be shown for an explicit map, and for a "
    "linear or polynomial kernel that has few of them."
)


class LiftPage(Page):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._job: PageJob[LiftMesh] = PageJob(self)
        heights = [("decision", "Height f(x)"), ("exact", "Exact map")]
        self.height_choice = Choice("Height", heights, self._choose_height, HEIGHT_TIP)
        self.height_choice.setMinimumContentsLength(10)
        self.chart = LiftChart(session)
        self.flat_chart = FlatLiftChart(session)
        self.flat_chart.hide()
        self.setFocusProxy(self.chart)
        self.explanation = label(role="faint", wrap=True)
        self.kernel = InducedKernelFormula(session, "K(x, x') =")
        self.slider = Slider("How far the points are lifted")
        self.play = QPushButton("Lift")
        self.slider.setToolTip(tooltip("Move the points from the input space to their full height."))
        self.play.setToolTip(tooltip("Animate the map from the input space to the feature space."))
        self._animation = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=RISE_MS)
        self._animation.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._animation.valueChanged.connect(self._rise_to)
        self.play.clicked.connect(self._animate)
        self.slider.slid.connect(self._animation.stop)
        self.slider.slid.connect(self._rise_to)
        session.opened.connect(self._finish_rising)
        top = QHBoxLayout()
        top.addWidget(label("Show", tip=HEIGHT_TIP))
        top.addWidget(self.height_choice)
        top.addStretch()
        bottom = QHBoxLayout()
        bottom.addWidget(self.play)
        bottom.addWidget(self.slider)
        column = scrolling_column(self)
        column.addWidget(MachineNote(session))
        column.addWidget(ViewControls(session, top))
        column.addWidget(self.chart, 1)
        column.addWidget(self.flat_chart, 1)
        column.addLayout(bottom)
        column.addWidget(self.explanation)
        column.addWidget(ViewControls(session, self.kernel))
        self.chart.setMinimumHeight(330)
        self.flat_chart.setMinimumHeight(280)
        self._rise_to(1.0)

    def follow(self) -> None:
        frame = self.session.frame.binary
        view = frame.project.view
        problem = frame.problem
        exact = view.lift == "exact" and has_exact_map(problem)
        self.height_choice.show_value("exact" if exact else "decision")
        self.height_choice.setEnabled(has_exact_map(problem))
        self.kernel.show_map(problem.settings.feature_map, problem.data.p)
        flat = None
        if exact and 0 < mapped_dimension(problem) <= 2:
            self._job.forget()
            try:
                flat = flat_lift(frame)
            except StudioError as error:
                self.chart.show_mesh(None, str(error))
                self.explanation.clear()
        else:
            self._show_in_three_dimensions(exact)
        self.chart.setVisible(flat is None)
        self.flat_chart.setVisible(flat is not None)
        # A scene that shows the features themselves has no map to animate or explain.
        is_bare = exact and problem.settings.is_plain_linear and are_view_controls_left_out(self.session)
        self.explanation.setVisible(not is_bare)
        for widget in (self.play, self.slider):
            widget.setVisible(not is_bare and (flat is None or flat.floor is not None))
        if flat:
            self.flat_chart.show_lift(flat, self.chart.rise)
            self.explanation.setText(flat.explanation)

    def _show_in_three_dimensions(self, exact: bool) -> None:
        frame = self.session.frame.binary
        job = self._job
        view = frame.project.view
        problem = frame.problem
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

    def introduce(self) -> None:
        self.follow()
        if self.play.isVisible():
            self._animate()

    def hideEvent(self, event: QHideEvent) -> None:
        self._finish_rising()

    def _choose_height(self, lift: str) -> None:
        self.session.commit(self.session.project.with_view(lift=lift), "Change height")

    def _animate(self) -> None:
        self._animation.stop()
        self._rise_to(0.0)
        self._animation.start()

    def _finish_rising(self) -> None:
        self._animation.stop()
        self._rise_to(1.0)

    def _rise_to(self, rise: float) -> None:
        self.chart.rise = rise
        self.slider.show_value(rise, RISE)
        self.chart.redraw()
        if self.flat_chart.lift and self.flat_chart.isVisible():
            self.flat_chart.show_lift(self.flat_chart.lift, rise)
