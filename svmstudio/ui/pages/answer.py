"""Check my answer: type μ, or β and β₀, or the width, and learn what is wrong with it."""

from functools import partial
from typing import NamedTuple
from weakref import ref

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSizePolicy, QVBoxLayout

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.wording import equivalent_values
from svmstudio.analysis.worked.answers import AnswerKind, TypedAnswer, check_answer
from svmstudio.core.arithmetic import parse
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import StudioError
from svmstudio.core.exact.checking import NOT_FOR_NOVELTY, TOO_LARGE, Judgement
from svmstudio.core.formulations.base import CostForm
from svmstudio.core.numbers import subscript
from svmstudio.project.machines import binary_sides
from svmstudio.project.project import Project
from svmstudio.project.view import Candidate
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.answer_form import AnswerField, AnswerForm
from svmstudio.ui.pages.answer_overlay import AnswerOverlay
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.machine_note import MachineNote
from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.registry import PAGES
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, button, label, set_style_property

HINT = "Numbers such as 2/25, √2 or 2*sqrt(2) are taken exactly, and decimals to the digits typed. Empty is 0."


class _Draft(NamedTuple):
    """What was typed for points that are not shown now. It lasts as long as their document does."""

    data: ref[Dataset]
    kind: AnswerKind
    typed: dict[str, str]


class AnswerPage(Page):
    """A checked answer is judged afresh after each edit of the problem, until the answer itself is changed."""

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._job: PageJob[Judgement] = PageJob(self)
        self._attempt: TypedAnswer | None = None
        self._judged_problem: Project | None = None
        self._typing_error = ""
        self._overlay: AnswerOverlay | None = None
        self._drawn_line: Candidate | None = None
        self._data = session.committed.data
        self._drafts: list[_Draft] = []
        self._is_open = False
        self._hid_the_answer = False
        self.kind: Choice[AnswerKind] = Choice("Form of the answer", [], lambda _: self._withdraw_attempt())
        self.form = AnswerForm()
        self.form.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.form.edited.connect(self._withdraw_attempt)
        self.form.submitted.connect(self._check)
        self.check = QPushButton("Check", default=True)
        self.clear = QPushButton("Clear")
        self.reveal = button("Show the solution", "", partial(self.command_asked.emit, "hide_answer"))
        self.check.clicked.connect(self._check)
        self.clear.clicked.connect(self._clear)
        self.headline = label(wrap=True)
        self.reason = label(wrap=True)
        self.headline.setStyleSheet("font-weight: 600")
        buttons = QHBoxLayout()
        buttons.addWidget(self.check)
        buttons.addWidget(self.clear)
        buttons.addStretch()
        buttons.addWidget(self.reveal)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 6, 0, 0)
        column.addWidget(MachineNote(session))
        column.addWidget(self.kind)
        column.addWidget(self.form)
        column.addLayout(buttons)
        column.addWidget(self.headline)
        column.addWidget(self.reason)
        column.addStretch(0)
        canvas.overlays.append(self._draw)
        session.change_committed.connect(self._remember_data)
        session.changed.connect(self._hide_until_answered)
        session.changed.connect(self._notice_leaving)
        session.opened.connect(self._start_afresh)
        session.opened.connect(self._exchange_draft)
        session.opened.connect(self._withdraw_attempt)

    def follow(self) -> None:
        self._show_form(self._chosen_kind())
        self._judge_attempt()
        self._show_result()

    def showEvent(self, event: QShowEvent) -> None:
        # The page is made during the change that first opens it, and so does not hear of that one.
        self._hide_until_answered()
        super().showEvent(event)

    def _hide_until_answered(self) -> None:
        """Hide the solution when the page opens. After that, showing it is the user's choice, as it is a scene's."""
        project = self.session.project
        if self._is_open or project.view.page != "answer":
            return
        self._is_open = True
        is_set_by_scene = bool(project.scenes) and project.scenes[project.scene].view.page == "answer"
        if not (self.session.frame.is_hidden or is_set_by_scene) and PAGES["answer"].applies(project):
            self._hid_the_answer = True
            self.session.navigate(hide_answer=True)

    def _notice_leaving(self) -> None:
        """Bring back a solution that only this page hid, unless the user has begun an answer that is not yet right."""
        if not self.session.frame.is_hidden:
            self._hid_the_answer = False
        if self._is_open and self.session.project.view.page != "answer":
            self._is_open = False
            result = self._job.result
            if self._hid_the_answer and (not self.form.typed or (result and result.correct)):
                self.session.navigate(hide_answer=False)

    def _start_afresh(self) -> None:
        self._is_open = False
        self._hid_the_answer = False

    def _remember_data(self) -> None:
        self._data = self.session.committed.data

    def _exchange_draft(self) -> None:
        """Keep what was typed for the points that leave, and bring back what was typed for those that return."""
        if self.form.typed:
            self._drafts.append(_Draft(ref(self._data), self._chosen_kind(), self.form.typed))
        data = self.session.committed.data
        returning = next((draft for draft in self._drafts if draft.data() is data), None)
        self._drafts = [draft for draft in self._drafts if draft is not returning and draft.data() is not None]
        self.form.restore(returning.typed if returning else {})
        if returning:
            self._show_form(returning.kind)

    def _chosen_kind(self) -> AnswerKind:
        return self.kind.value if self.kind.count() else "multipliers"

    def _show_form(self, chosen: AnswerKind) -> None:
        project = self.session.project
        kinds: dict[AnswerKind, str] = {
            "multipliers": "The multipliers μ − μ*" if project.data.task == "regress" else "The multipliers μ"
        }
        if project.settings.is_plain_linear:
            kinds["hyperplane"] = "The weights β and β₀"
        if project.data.task == "classify":
            kinds["width"] = "The margin’s width" + (
                "" if project.settings.is_in_own_units else ", after scaling or mapping"
            )
        chosen = chosen if chosen in kinds else "multipliers"
        self.kind.set_options((kind, self.session.say(text)) for kind, text in kinds.items())
        self.kind.show_value(chosen)
        if self.form.set_fields(self._fields(chosen)):
            self._forget()
            self.setFocusProxy(self.form.fields[0] if self.form.fields else self.kind)
        self.check.setEnabled(bool(self.form.fields))

    def _judge_attempt(self) -> None:
        """Drop a judgement that was made for another problem, and ask for a new one once this problem is solved."""
        frame = self.session.frame.revealed().binary
        problem = Project(frame.project.data, frame.project.settings)
        if not self._attempt or problem == self._judged_problem:
            return
        self._job.forget()
        self._judged_problem = None
        # A judgement quotes only the attempt's own numbers, so it may be shown while the answer is hidden.
        machine = frame.machine
        if machine and self.session.is_settled:
            self._judged_problem = problem
            self._job.ask(check_answer, problem.data, problem.settings, machine, self._attempt)

    def _fields(self, kind: AnswerKind) -> list[AnswerField]:
        data = self.session.frame.binary.project.data
        say = self.session.say
        if not PAGES["answer"].applies(self.session.project):
            return []
        if kind == "width":
            return [AnswerField("width", say("2/‖β‖"), "The margin’s full width")]
        if kind == "hyperplane":
            weights = (
                AnswerField(f"weight {j}", say("β") + subscript(j), f"The weight of {name}")
                for j, name in enumerate(data.shown_names, 1)
            )
            return [*weights, AnswerField("intercept", say("β₀"), "The intercept")]
        symbol = say("μ{0}" if data.task == "classify" else "μ{0} − μ*{0}")
        return [
            AnswerField(f"point {number}", symbol.format(subscript(number)), f"The multiplier of point {number}")
            for number in data.training.ids
        ]

    def _check(self) -> None:
        self._forget()
        try:
            self._attempt = TypedAnswer(self.kind.value, self.form.texts())
        except StudioError as error:
            self._typing_error = str(error)
        else:
            if self.session.frame.shows_whole_model:
                self.session.choose_machine(binary_sides(self.session.project))
            if self._attempt.kind != "width":
                self._set_line(self._attempt_as_line())
        self.follow()

    def _attempt_as_line(self) -> Candidate | None:
        """Return the attempt as a line of the user's own, if it is β and β₀ of a classifier in two features."""
        data = self.session.project.data
        attempt = self._attempt
        if not (attempt and attempt.kind == "hyperplane" and (data.p, data.task) == (2, "classify")):
            return None
        first, second, intercept = map(parse, attempt.texts)
        return Candidate((first, second), intercept, widened=False) if first or second else None

    def _set_line(self, line: Candidate | None) -> None:
        """Put this line in place of the last answer's. The user's other lines stay."""
        others = tuple(each for each in self.session.project.view.candidates if each not in (self._drawn_line, line))
        self._drawn_line = line
        lines = (*others, line) if line else others
        self.session.edit("Draw my answer", lambda project: project.with_view(candidates=lines))

    def _clear(self) -> None:
        self.form.clear()
        self._withdraw_attempt()
        self._set_line(None)

    def _forget(self) -> None:
        self._job.forget()
        self._attempt = None
        self._judged_problem = None
        self._typing_error = ""

    def _withdraw_attempt(self) -> None:
        self._forget()
        self.follow()

    def _show_result(self) -> None:
        result = self._job.result
        failure = self._typing_error or self._job.failure
        if result is None:
            self._overlay = None
        elif self._overlay is None or self._overlay.judgement is not result:
            self._overlay = AnswerOverlay(result, self._attempt_as_line())
        frame = self.session.frame.binary
        say = self.session.say
        headline = "Checking…" if self._attempt else ""
        role = "faint"
        reason = HINT
        if result:
            headline = ("✓ " if result.correct else "✗ ") + say(result.headline)
            role = "good" if result.correct else "bad"
            drawn = "is drawn in purple" if frame.layout.shows_features else "is drawn only on the features’ own axes"
            reason = say(result.reason) + (f"\n\nYour answer {drawn}." if result.function else "")
        elif failure or not PAGES["answer"].applies(frame.project):
            headline = "This cannot be checked"
            role = "warning"
            reason = failure or (NOT_FOR_NOVELTY if frame.project.data.task == "novelty" else TOO_LARGE)
        elif not self.form.fields:
            reason = "Add points first, or choose Examples ▸ New exercise."
        if self.form.fields and not isinstance(frame.project.settings.formulation, CostForm):
            reason = f"{_which_problem(frame)} {reason}"
        self.headline.setText(headline)
        self.headline.setVisible(bool(headline))
        self.reason.setText(reason)
        set_style_property(self.headline, "role", role)
        set_style_property(self.reason, "role", None if result or failure else "faint")
        self.reveal.setVisible(frame.is_hidden)
        self.canvas.redraw()

    def _draw(self, sketch: Sketch, frame: Frame) -> None:
        if self._overlay and self.isVisible() and not frame.shows_whole_model:
            self._overlay.draw(sketch, frame.binary)


def _which_problem(frame: Frame) -> str:
    """Return a sentence on the problem that answers are checked against, where that is not the one that is stated."""
    solution = frame.problem.solution
    values = f", with {equivalent_values(solution)}" if solution else ""
    scale = " Its margins are at f = ±1." if frame.project.data.task == "classify" else ""
    return f"Answers are checked against the equivalent {frame.project.settings.cost_form.title}{values}.{scale}"
