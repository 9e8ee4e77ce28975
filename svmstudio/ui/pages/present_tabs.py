"""The Tuning page's tabs about the model on the canvas: its cross-validated score, and its learning curve."""

from collections.abc import Callable, Iterator
from typing import Any

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout

from svmstudio.analysis.class_wording import model_title
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.pages.present_model import PresentScores, present_curve, present_sentences, score_present
from svmstudio.analysis.score_wording import guess_sentence, validation_title
from svmstudio.core.tuning.learning_curve import LearningCurve
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.project.project import Project
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.canvas.error_marks import ErrorMarks
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.keeping import keep_model
from svmstudio.ui.pages.present_charts import LearningChart, PresentScoreChart
from svmstudio.ui.pages.study import R, ValidatedStudy
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import button, label

HOW_TO_READ = (
    "A wide gap shows overfitting, and more points may help. Curves that meet at a poor score show underfitting."
)


class PresentStudy(ValidatedStudy[R]):
    """A study of one model is quick, so it starts afresh after every edit."""

    def __init__(
        self,
        session: Session,
        canvas: Canvas,
        study: Callable[[Project, Callable[[], bool]], Iterator[Any]],
        *,
        offers_leave_one_out: bool = True,
    ) -> None:
        super().__init__(session, canvas, study, offers_leave_one_out=offers_leave_one_out)
        self.readout = label(wrap=True)

    @property
    def topic(self) -> object:
        project = self.session.committed
        # Comparing the points themselves for every frame would be slow.
        return id(project.data), self.dependencies(project)

    def dependencies(self, project: Project) -> object:
        return Recipe.of(project.settings), project.settings.scaling, project.view.tuning.validation

    def model_name(self) -> str:
        return model_title(self.studied) if self.studied else ""


class PresentScoreTab(PresentStudy[PresentScores]):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas, score_present)
        self._marked: tuple[int, ...] = ()
        """The points that are marked on the canvas as misclassified."""
        self.chart = PresentScoreChart(session.theme)
        self.setFocusProxy(self.chart)
        self.select_button = button(
            "Select the errors", "Select the points that were misclassified while left out.", self._select_errors
        )
        self.keep_button = button("Keep", "Keep this model, to compare it with others in the Gallery.", self._keep)
        foot = QHBoxLayout()
        foot.addWidget(self.select_button)
        foot.addStretch()
        foot.addWidget(self.keep_button)
        self.column.addWidget(self.chart, 1)
        self.column.addWidget(self.readout)
        self.column.addLayout(foot)
        canvas.overlays.append(self._mark_errors)

    def show_result(self) -> None:
        scores = self.result
        usable = self.usable
        self.validation.follow()
        self.chart.show_scores(scores, self.model_name(), self.warning, self.message)
        self.readout.setText(
            "\n".join(present_sentences(usable, self.session.notation)) if usable and usable.lines[1:] else ""
        )
        self._mark(usable.model.wrong if usable else ())
        self.select_button.setVisible(self.subject.data.task != "regress")
        self.select_button.setEnabled(bool(self._marked))

    def canvas_marks(self) -> ErrorMarks | None:
        if not (self._marked and (scores := self.usable)):
            return None
        return ErrorMarks(self._marked, f"{validation_title(scores.model.validation)} error")

    def hideEvent(self, event: QHideEvent) -> None:
        self._mark(())

    def _mark(self, points: tuple[int, ...]) -> None:
        if points is not self._marked:
            self._marked = points
            self.canvas.redraw()

    def _mark_errors(self, sketch: Sketch, frame: Frame) -> None:
        if marks := self.canvas_marks():
            marks.draw(sketch, frame)

    def _select_errors(self) -> None:
        self.session.navigate(selection=self._marked)

    def _keep(self) -> None:
        keep_model(self.session, Recipe.of(self.session.project.settings))


class LearningCurveTab(PresentStudy[LearningCurve]):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas, present_curve, offers_leave_one_out=False)
        self.chart = LearningChart(session.theme)
        self.setFocusProxy(self.chart)
        self.column.addWidget(self.chart, 1)
        self.column.addWidget(self.readout)

    def show_result(self) -> None:
        curve = self.usable
        self.validation.follow()
        self.chart.show_curve(self.result, self.model_name(), self.warning, self.message)
        guess = guess_sentence(self.subject.data, curve.score, curve.baseline) if curve else ""
        self.readout.setText(f"{guess} {HOW_TO_READ}" if curve else "")
