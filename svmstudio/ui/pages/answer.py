"""Check my answer: type μ, or β and β₀, and learn which KKT condition it breaks."""

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSizePolicy, QVBoxLayout

from svmstudio.analysis.frame import Frame
from svmstudio.core.errors import StudioError
from svmstudio.core.exact.checking import TOO_LARGE, Judgement
from svmstudio.core.exact.problem import is_small
from svmstudio.core.numbers import parse
from svmstudio.project.project import Project
from svmstudio.project.view import Candidate
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.answer_form import AnswerField, AnswerForm
from svmstudio.ui.pages.answer_overlay import AnswerOverlay
from svmstudio.ui.pages.page import Page
from svmstudio.ui.runner import Runner
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, label, set_style_property
from svmstudio.worker import homework
from svmstudio.worker.homework import TypedAnswer

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
HINT = "Fractions such as 2/25 are taken exactly, and decimals to the digits typed. An empty field is 0."


class AnswerPage(Page):
    """A checked answer is judged afresh after each edit of the problem, until the answer itself is changed."""

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._runner = Runner(self)
        self._attempt: TypedAnswer | None = None
        self._asked: Project | None = None
        self._result: Judgement | StudioError | None = None
        self._overlay: AnswerOverlay | None = None
        self._drawn: Candidate | None = None
        self.kind: Choice[bool] = Choice("Form of the answer", [], lambda _: self._withdraw())
        self.form = AnswerForm()
        self.form.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.form.edited.connect(self._withdraw)
        self.form.submitted.connect(self._check)
        self.check = QPushButton("Check", default=True)
        self.clear = QPushButton("Clear")
        self.check.clicked.connect(self._check)
        self.clear.clicked.connect(self._clear)
        self.headline = label(wrap=True)
        self.reason = label(wrap=True)
        self.headline.setStyleSheet("font-weight: 600")
        buttons = QHBoxLayout()
        buttons.addWidget(self.check)
        buttons.addWidget(self.clear)
        buttons.addStretch()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 6, 0, 0)
        column.addWidget(self.kind)
        column.addWidget(self.form)
        column.addLayout(buttons)
        column.addWidget(self.headline)
        column.addWidget(self.reason)
        column.addStretch(0)
        canvas.overlays.append(self._draw)
        session.opened.connect(self.form.clear)
        session.opened.connect(self._withdraw)

    def follow(self) -> None:
        session = self.session
        project = self.session.project
        multipliers = "The multipliers μ" + " − μ*" * (project.data.task == "regress")
        kinds = [(False, multipliers), (True, "The weights β and β₀")][: 1 + project.settings.is_plain_linear]
        chosen = self.kind.count() > 1 and self.kind.value and len(kinds) > 1
        self.kind.set_options((kind, session.say(text)) for kind, text in kinds)
        self.kind.show_value(chosen)
        if self.form.set_blanks(self._blanks(chosen)):
            self._forget()
            self.setFocusProxy(self.form.fields[0] if self.form.fields else self.kind)
        self.check.setEnabled(bool(self.form.fields))
        problem = Project(project.data, project.settings)
        if self._attempt and problem != self._asked:
            self._runner.cancel()
            self._asked = self._result = self._overlay = None
            model = session.frame.revealed().model
            if model and session.is_settled:
                self._asked = problem
                arguments = problem, model, self._attempt
                self._runner.submit(homework.judge, *arguments, done=self._receive, failed=self._receive)
        self._show_result()

    def _blanks(self, is_hyperplane: bool) -> list[AnswerField]:
        data = self.session.project.data
        say = self.session.say
        if not is_small(data):
            return []
        if is_hyperplane:
            weights = (
                AnswerField(f"weight {j}", say("β") + str(j).translate(SUBSCRIPTS), f"The weight of {name}")
                for j, name in enumerate(data.feature_names, 1)
            )
            return [*weights, AnswerField("intercept", say("β₀"), "The intercept")]
        symbol = say("μ{0}" if data.task == "classify" else "μ{0} − μ*{0}")
        return [
            AnswerField(
                f"point {number}", symbol.format(str(number).translate(SUBSCRIPTS)), f"The multiplier of point {number}"
            )
            for number in data.training.ids
        ]

    def _check(self) -> None:
        self._forget()
        try:
            self._attempt = TypedAnswer(self.kind.value, self.form.texts())
        except StudioError as error:
            self._result = error
        else:
            self._set_line(self._line())
        self.follow()

    def _line(self) -> Candidate | None:
        """Return the attempt as a line of the project's, where it is one that does not depend on the points."""
        data = self.session.project.data
        attempt = self._attempt
        if not (attempt and attempt.is_hyperplane and (data.p, data.task) == (2, "classify")):
            return None
        first, second, intercept = map(parse, attempt.texts)
        return Candidate((first, second), intercept, widened=False) if first or second else None

    def _set_line(self, line: Candidate | None) -> None:
        """Put this line in place of the last answer's. The user's other lines stay."""
        others = tuple(each for each in self.session.project.view.candidates if each not in (self._drawn, line))
        self._drawn = line
        lines = (*others, line) if line else others
        self.session.edit("Draw my answer", lambda project: project.with_view(candidates=lines))

    def _clear(self) -> None:
        self.form.clear()
        self._withdraw()
        self._set_line(None)

    def _forget(self) -> None:
        self._runner.cancel()
        self._attempt = self._asked = self._result = self._overlay = None

    def _withdraw(self) -> None:
        self._forget()
        self.follow()

    def _receive(self, result: Judgement | StudioError) -> None:
        self._result = result
        if isinstance(result, Judgement):
            self._overlay = AnswerOverlay(result, self._line())
        self._show_result()

    def _show_result(self) -> None:
        result = self._result
        frame = self.session.frame
        say = self.session.say
        headline = "Checking…" if self._attempt else ""
        role = "faint"
        reason = HINT
        if isinstance(result, Judgement):
            headline = ("✓ " if result.correct else "✗ ") + result.headline
            role = "good" if result.correct else "bad"
            drawn = "is drawn in purple" if frame.layout.shows_features else "is drawn only on the features’ own axes"
            reason = f"{say(result.reason)}\n\nYour answer {drawn}."
        elif result or not is_small(frame.project.data):
            headline = "This cannot be checked"
            role = "warning"
            reason = str(result or TOO_LARGE)
        elif not self.form.fields:
            reason = "Add points first, or choose Examples ▸ New exercise."
        self.headline.setText(headline)
        self.headline.setVisible(bool(headline))
        self.reason.setText(reason)
        set_style_property(self.headline, "role", role)
        set_style_property(self.reason, "role", None if result else "faint")
        self.canvas.redraw()

    def _draw(self, sketch: Sketch, frame: Frame) -> None:
        if self._overlay and self.isVisible():
            self._overlay.draw(sketch, frame)
