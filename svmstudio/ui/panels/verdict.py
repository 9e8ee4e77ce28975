"""The verdict: a badge, one sentence, and a button for each remedy."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QProgressBar, QPushButton, QVBoxLayout

from svmstudio.analysis.messages import verdict_sentence
from svmstudio.analysis.wording import VERDICT_TITLES
from svmstudio.core.findings import Remedy, Verdict
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.numbers import show
from svmstudio.project.editing import choose_kernel, choose_scaling
from svmstudio.project.project import Project
from svmstudio.ui.session import Session
from svmstudio.ui.theme import icon
from svmstudio.ui.widgets import label

# Each verdict's icon, and the name of its colour in the theme.
LOOKS = {
    Verdict.OPTIMAL: ("check-circle", "good"),
    Verdict.OPTIMAL_TO_ROUNDING: ("check-circle-outline", "good"),
    Verdict.STATIONARY: ("alert-circle-outline", "warning"),
    Verdict.NOT_SEPARABLE: ("close-circle", "bad"),
    Verdict.STOPPED: ("stop-circle-outline", "warning"),
    Verdict.PREVIEW: ("progress-clock", "faint"),
    Verdict.NEEDS_POINTS: ("cursor-default-click-outline", "faint"),
}


def _with_smaller_cost(project: Project) -> Project:
    cost_form = project.settings.cost_form
    return project.with_settings(formulation=cost_form.with_values(cost=cost_form.cost / 100))


def _with_larger_budget(project: Project) -> Project:
    return project.with_formulation(budget=max(2 * project.settings.cost_form.budget, 1))


REMEDIES: dict[Remedy, tuple[str, Callable[[Project], Project]]] = {
    "scale": ("Scale the features", lambda project: choose_scaling(project, "standard")),
    "soft_margin": ("Use a soft margin", lambda project: project.with_formulation(hard_margin=False)),
    "rbf_kernel": ("Use RBF", lambda project: choose_kernel(project, RBF)),
    "smaller_cost": ("Try C ÷ 100", _with_smaller_cost),
    "larger_budget": ("Double the budget", _with_larger_budget),
}


class VerdictPanel(QFrame):
    def __init__(self, session: Session, name: str = "verdict") -> None:
        super().__init__()
        self._session = session
        self._look: object = None
        self._icon = QLabel()
        self.title = label()
        self.title.setObjectName(name)
        self._detail = label(role="faint", tip="The largest violation of a KKT condition, in units of y·f.")
        self.sentence = label(wrap=True)
        self._progress = QProgressBar(maximum=0, textVisible=False)
        self._progress.setMaximumHeight(6)
        self._progress.setAccessibleName("Solving")
        self.buttons: dict[str, QPushButton] = {remedy: QPushButton(text) for remedy, (text, _) in REMEDIES.items()}
        self.buttons |= {"resume": QPushButton("Carry on"), "cancel": QPushButton("Cancel")}
        for remedy, (text, change) in REMEDIES.items():
            self.buttons[remedy].clicked.connect(partial(self._apply, text, change))
        self.buttons["resume"].clicked.connect(session.resume)
        self.buttons["cancel"].clicked.connect(session.cancel)
        top = QHBoxLayout()
        bottom = QHBoxLayout()
        top.addWidget(self._icon)
        top.addWidget(self.title, 1)
        top.addWidget(self._detail, 0, Qt.AlignmentFlag.AlignRight)
        for widget in (self._progress, *self.buttons.values()):
            bottom.addWidget(widget)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 7, 10, 7)
        column.setSpacing(3)
        column.addLayout(top)
        column.addWidget(self.sentence)
        column.addLayout(bottom)
        session.refreshed.connect(self._follow)
        session.restyled.connect(self._follow)
        self._follow()

    def _apply(self, text: str, change: Callable[[Project], Project], *_: object) -> None:
        self._session.edit(text, change)

    def _follow(self) -> None:
        session = self._session
        frame = session.frame
        machine = session.frame.machine
        violation = f"KKT error {show(frame.solution.violation, 1)}" if frame.solution and not frame.is_behind else ""
        offered: tuple[str, ...] = ()
        if frame.is_hidden:
            self._show("Answer hidden", "Predict it first. H reveals it.", "", ("eye-off-outline", "faint"))
        elif session.is_slow:
            self._show("Solving…", "What is drawn is not the optimum yet.", violation, LOOKS[Verdict.PREVIEW])
            offered = ("cancel",)
        elif not machine or (frame.is_behind and not session.in_gesture):
            # The sentence and the colours stay, so that an edit that is answered at once does not make them flash.
            self.title.setText("Updating…")
            self._detail.clear()
            if not machine:
                self._show("Updating…", "Checking the KKT conditions.", "", LOOKS[Verdict.PREVIEW])
        else:
            detail = "updating…" if session.in_gesture else violation
            sentence = session.say(verdict_sentence(machine))
            self._show(VERDICT_TITLES[machine.verdict], sentence, detail, LOOKS[machine.verdict])
            offered = machine.remedies[:2]
        for name, button in self.buttons.items():
            button.setVisible(name in offered)
        self._progress.setVisible("cancel" in offered)

    def _show(self, title: str, sentence: str, detail: str, look: tuple[str, str]) -> None:
        theme = self._session.theme
        self.title.setText(title)
        self.sentence.setText(sentence)
        self._detail.setText(detail)
        if self._look != (look, theme):
            self._look = look, theme
            icon_name, colour_name = look
            colour = getattr(theme, colour_name)
            self._icon.setPixmap(icon(icon_name, colour, theme).pixmap(round(theme.text_px * 1.7)))
            self.title.setStyleSheet(f"color: {colour}; font-weight: 600; font-size: {round(theme.text_px * 1.2)}px")
            self.setStyleSheet(f"VerdictPanel {{ background: {theme.tint(colour, 0.11)}; border-radius: 7px; }}")
