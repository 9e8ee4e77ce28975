"""The buttons and the slider that step through SMO."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from svmstudio.analysis.smo.state import SmoState
from svmstudio.analysis.smo.wording import objectives_text
from svmstudio.core.phrases import counted
from svmstudio.core.smo.rules import RULES, PairRule
from svmstudio.ui.pages.smo_stepper import SmoStepper
from svmstudio.ui.session import Session
from svmstudio.ui.theme import icon
from svmstudio.ui.view_controls import ViewControls
from svmstudio.ui.widgets import Choice, Slider, Span, button, enable, label, tooltip

SPEEDS = (1, 3, 10, 30, 100, 1000, 10_000)


class SmoControls(QWidget):
    def __init__(self, session: Session, stepper: SmoStepper) -> None:
        super().__init__()
        self._session = session
        self._stepper = stepper
        self._styled_for: object = None
        self.restart = _icon_button("Start again", stepper.start_again)
        self.back = _icon_button("Step back", lambda: stepper.step_by(-1))
        self.forward = _icon_button("Step forward", lambda: stepper.step_by(1))
        tip = "Move the picked pair, or else the rule's next pair, to the maximum of its parabola, clipped to [L, H]."
        self.best = button("Best step", tip, stepper.best_step)
        self.best.setDefault(True)
        self.play = button("Play", "Let SMO take the remaining steps.", stepper.play_or_pause)
        speeds = [(speed, f"{counted(speed, 'step')}/s") for speed in SPEEDS]
        self.speed = Choice[int]("Speed", speeds, stepper.set_speed, "How many steps are played in a second.")
        rules = [(rule, entry.title) for rule, entry in RULES.items()]
        self.rule = Choice[PairRule]("Pairs", rules, stepper.choose_rule, "How SMO chooses its pairs.")
        for choice in (self.speed, self.rule):
            choice.setMinimumWidth(40)
        self.slider = Slider("Step")
        self.slider.setToolTip(tooltip("Go back and forth through the steps."))
        self.slider.slid.connect(stepper.scrub)
        self.slider.settled.connect(stepper.finish)
        self.place = label()
        self.objectives = label(role="faint", tip="The optimum lies between the dual Lᴅ and the primal objective.")
        self.objectives.setMinimumWidth(1)
        top = QHBoxLayout()
        top.setSpacing(4)
        for widget, stretch in ((self.best, 0), (self.play, 0), (self.speed, 1), (self.rule, 1)):
            top.addWidget(widget, stretch)
        middle = QHBoxLayout()
        middle.setSpacing(2)
        for part in (self.restart, self.back, self.slider, self.forward, self.place):
            middle.addWidget(part)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addWidget(ViewControls(session, top))
        column.addLayout(middle)
        column.addWidget(self.objectives)

    def show_state(self, state: SmoState) -> None:
        stepper = self._stepper
        view = self._session.project.view
        usable = {
            self.slider: state.total > 0,
            self.best: stepper.has_best_step,
            self.play: stepper.can_advance or state.count > 0,
            self.restart: state.total > 0,
            self.back: state.count > 0,
            self.forward: state.count < state.total,
        }
        next_focus = next((control for control, is_usable in usable.items() if is_usable), self.rule)
        next_focus.setEnabled(True)
        for control, is_usable in usable.items():
            enable(control, is_usable, next_focus=next_focus)
        self.play.setText("Pause" if stepper.is_playing else "Play" if stepper.can_advance else "Replay")
        self.speed.show_value(view.smo_display.speed)
        self.rule.show_value(view.smo.rule)
        self.slider.show_value(min(view.smo.position, state.total), Span(0, state.total, 1))
        self.place.setText(f"Step {state.count:,} of {state.total:,}")
        widest = f"Step {state.total:,} of {state.total:,} "
        self.place.setMinimumWidth(QFontMetrics(self._session.theme.font()).horizontalAdvance(widest))
        self.objectives.setText(objectives_text(state))
        self._restyle()

    def _restyle(self) -> None:
        theme = self._session.theme
        if self._styled_for == (theme, self._stepper.is_playing):
            return
        self._styled_for = theme, self._stepper.is_playing
        names = {self.restart: "restart", self.back: "chevron-left", self.forward: "chevron-right"}
        for widget, name in (*names.items(), (self.play, "pause" if self._stepper.is_playing else "play")):
            widget.setIcon(icon(name, theme.ink, theme))
            widget.setIconSize(QSize(1, 1) * round(1.3 * theme.text_px))


def _icon_button(name: str, clicked: Callable[[], object]) -> QToolButton:
    widget = QToolButton()
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(name))
    widget.clicked.connect(lambda: clicked())
    return widget
