"""The verdict: a badge, one sentence, and a button for each remedy."""

import textwrap
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
)

from svmstudio.analysis.class_wording import shown_verdict_sentence, shown_violation
from svmstudio.analysis.messages import remedy_phrase
from svmstudio.analysis.wording import verdict_title
from svmstudio.core.findings import Reason, Verdict
from svmstudio.core.model import Remedy
from svmstudio.core.numbers import show
from svmstudio.project.tasks import choose_task
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.canvas.hints import how_to_add
from svmstudio.ui.session import Session
from svmstudio.ui.theme import icon
from svmstudio.ui.widgets import label, tooltip

BADGE_LETTERS = 9
# In text heights.
ONE_LINE_WIDTH = 56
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


class VerdictPanel(QFrame):
    updated = Signal()

    def __init__(self, session: Session, canvas: Canvas, name: str = "verdict") -> None:
        super().__init__()
        self._canvas = canvas
        self.session = session
        self.look = LOOKS[Verdict.PREVIEW]
        self._styled_for: object = None
        self._icon = QLabel()
        self.title = label()
        self.title.setObjectName(name)
        self._detail = label(role="faint", tip="The largest violation of a KKT condition, in units of y·f.")
        self.sentence = label(wrap=True)
        self._progress = QProgressBar(maximum=0, textVisible=False)
        self._progress.setMaximumHeight(6)
        self._progress.setAccessibleName("Solving")
        self._remedies: tuple[Remedy, ...] = ()
        self.remedy_buttons = [QPushButton(), QPushButton()]
        for index, button in enumerate(self.remedy_buttons):
            button.clicked.connect(partial(self._apply, index))
        self.buttons = {
            "resume": QPushButton("Continue"),
            "cancel": QPushButton("Cancel"),
            "novelty": QPushButton("Use novelty detection"),
        }
        self.buttons["novelty"].setToolTip(tooltip("A one-class SVM learns from the points of one class alone."))
        self.buttons["novelty"].clicked.connect(self._use_novelty_detection)
        self.buttons["resume"].clicked.connect(session.resume)
        self.buttons["cancel"].clicked.connect(session.cancel)
        self._top = QHBoxLayout()
        bottom = QHBoxLayout()
        self._top.addWidget(self._icon)
        self._top.addWidget(self.title)
        self._top.addStretch()
        self._top.addWidget(self._detail, 0, Qt.AlignmentFlag.AlignRight)
        for widget in (self._progress, *self.buttons.values()):
            bottom.addWidget(widget)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(10, 7, 10, 7)
        self._column.setSpacing(3)
        self._column.addLayout(self._top)
        self._column.addWidget(self.sentence)
        self._column.addLayout(bottom)
        for button in self.remedy_buttons:
            self._column.addWidget(button)
        session.paced.connect(self._follow)
        session.restyled.connect(self._follow)
        canvas.tool_chosen.connect(self._follow)
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Put the sentence beside the title where the panel is wide, which leaves more height for the view."""
        is_wide = self.width() >= ONE_LINE_WIDTH * self.session.theme.text_px
        if is_wide and self._top.indexOf(self.sentence) < 0:
            self._top.insertWidget(2, self.sentence, 1)
        elif not is_wide and self._column.indexOf(self.sentence) < 0:
            self._column.insertWidget(1, self.sentence)
        self._top.setSpacing(10 if is_wide else 3)

    def _apply(self, index: int, *_: object) -> None:
        settings = self._remedies[index].settings
        self.session.edit(self.remedy_buttons[index].text(), lambda project: replace(project, settings=settings))

    def _use_novelty_detection(self) -> None:
        self.session.edit("Use novelty detection", lambda project: choose_task(project, "novelty"))

    def _follow(self) -> None:
        session = self.session
        frame = session.frame
        machine = frame.shown.machine
        is_behind = frame.is_behind and not frame.is_stepping
        # The sentence of "Optimal to rounding" gives the violation, and its title leaves no room for it.
        is_rounded = machine is not None and machine.verdict is Verdict.OPTIMAL_TO_ROUNDING
        error = None if is_behind or is_rounded else shown_violation(frame)
        violation = "" if error is None else f"Violation {show(error, 1)}"
        offered = ""
        self._remedies = ()
        if frame.is_hidden:
            self._show(
                "Answer hidden",
                "Make a prediction, then press H to reveal the answer.",
                "",
                ("eye-off-outline", "faint"),
            )
        elif session.is_slow:
            self._show("Solving…", "What is drawn is not the optimum yet.", violation, LOOKS[Verdict.PREVIEW])
            offered = "cancel"
        elif not machine or (is_behind and not session.in_gesture):
            # The sentence and the colours stay, so that an edit that is answered at once does not make them flash.
            self.title.setText("Updating…")
            self._detail.clear()
            if not machine:
                self._show("Updating…", "Checking the KKT conditions.", "", LOOKS[Verdict.PREVIEW])
        else:
            detail = "updating…" if session.in_gesture and not frame.is_stepping else violation
            sentence = shown_verdict_sentence(frame)
            if machine.verdict is Verdict.NEEDS_POINTS:
                sentence = " ".join([sentence, *how_to_add(frame, self._canvas.tool).splitlines()])
            self._show(verdict_title(machine), sentence, detail, LOOKS[machine.verdict])
            offered = "resume" if machine.can_resume else ""
            if machine.finding.reason is Reason.ONE_CLASS and not frame.project.data.is_multiclass:
                offered = "novelty"
            # A remedy holds whole settings, and was tried on the data that was solved.
            self._remedies = () if frame.is_behind else machine.remedies
        for button, remedy in zip_longest(self.remedy_buttons, self._remedies):
            if remedy:
                phrase = remedy_phrase(remedy)
                button.setText(phrase[0].upper() + phrase[1:])
            button.setVisible(remedy is not None)
        for name, button in self.buttons.items():
            button.setVisible(name == offered)
        self._progress.setVisible(offered == "cancel")
        self.updated.emit()

    def _show(self, title: str, sentence: str, detail: str, look: tuple[str, str]) -> None:
        theme = self.session.theme
        self.title.setText(title)
        self.sentence.setText(sentence)
        self._detail.setText(detail)
        self.look = look
        if self._styled_for != (look, theme):
            self._styled_for = look, theme
            icon_name, colour_name = look
            colour = getattr(theme, colour_name)
            self._icon.setPixmap(icon(icon_name, colour, theme).pixmap(round(theme.text_px * 1.7)))
            self.title.setStyleSheet(f"color: {colour}; font-weight: 600; font-size: {round(theme.text_px * 1.2)}px")
            self.setStyleSheet(f"VerdictPanel {{ background: {theme.tint(colour, 0.11)}; border-radius: 7px; }}")


class VerdictBadge(QToolButton):
    """Repeats the verdict in a small space, for when its panel is closed."""

    def __init__(self, panel: VerdictPanel) -> None:
        super().__init__(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.setIconSize(QSize(22, 22))
        self._panel = panel
        self._styled_for: object = None
        self.setAccessibleName("Verdict")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        panel.updated.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        panel = self._panel
        theme = panel.session.theme
        self.setText(textwrap.fill(panel.title.text(), BADGE_LETTERS, break_long_words=False))
        self.setToolTip(tooltip(f"{panel.sentence.text()} Click to open the Solution panel."))
        self.setAccessibleDescription(panel.title.text())
        if self._styled_for != (panel.look, theme):
            self._styled_for = panel.look, theme
            icon_name, colour_name = panel.look
            colour = getattr(theme, colour_name)
            self.setIcon(icon(icon_name, colour, theme))
            self.setStyleSheet(f"VerdictBadge {{ color: {colour}; background: {theme.tint(colour, 0.11)}; }}")
