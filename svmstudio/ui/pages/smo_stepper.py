"""Takes, drags, plays and takes back the steps of SMO. A drag or a whole play is one step to undo."""

from dataclasses import replace

from PySide6.QtCore import QElapsedTimer, QEvent, QObject, QTimer, Signal

from svmstudio.analysis.smo.state import ShownStep, SmoState
from svmstudio.core.smo.rules import MOST_STEPS, PairRule
from svmstudio.project.project import Project
from svmstudio.project.smo_work import HandStep, SmoTab, SmoWork
from svmstudio.ui.pages.page import Page

FRAME_MS = 16
# In steps a second: too many for the eye to follow each one.
QUICK_SPEED = 30
# Playing never makes up for more than this much time at once, so that it stays smooth on a slow machine.
LONGEST_FRAME_SECONDS = 0.05


class SmoStepper(QObject):
    playing_changed = Signal()

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._session = page.session
        self._previewed: Project | None = None
        """What was last previewed, while a gesture of ours lasts."""
        self._undo_text = ""
        self.dragged: ShownStep | None = None
        """The step whose μⱼ is being dragged."""
        self._lowers_dual = False
        self._owed_steps = 0.0
        self._clock = QElapsedTimer()
        self._player = QTimer(self, interval=FRAME_MS)
        self._player.timeout.connect(self._play_next_frame)
        self._session.changed.connect(self._stop_if_interrupted)
        self._session.refreshed.connect(self._play_on_at_once)
        page.canvas.viewport().installEventFilter(self)

    @property
    def is_playing(self) -> bool:
        return self._player.isActive()

    @property
    def is_playing_quickly(self) -> bool:
        return self.is_playing and self._session.project.view.smo_display.speed >= QUICK_SPEED

    @property
    def state(self) -> SmoState | None:
        return self._session.frame.smo

    @property
    def can_advance(self) -> bool:
        state = self.state
        if not state:
            return False
        return state.count < state.total or (state.next_pair is not None and state.count < MOST_STEPS)

    @property
    def has_best_step(self) -> bool:
        state = self.state
        if not state or state.count >= MOST_STEPS:
            return False
        if state.step and state.step.kind == "picked":
            return state.step.can_improve
        return state.next_pair is not None

    def best_step(self) -> None:
        """Take the best step on the picked pair, or finish a step that was dragged, or take the rule's pair."""
        self.finish()
        state = self.state
        if not (state and self.has_best_step):
            return
        work = self._work
        selection = self._session.project.view.selection
        # Presses may come faster than their answers, and then only the project knows what has been taken or picked.
        is_current = not self._session.frame.is_behind
        step = state.step
        if len(selection) == 2:
            work = work.with_step(work.position, HandStep(selection[0], selection[1]))
        elif is_current and step and step.kind == "taken" and step.can_improve:
            work = work.with_step(step.steps_before, HandStep(*step.ids))
        elif is_current and state.next_pair:
            work = work.with_step(work.position, HandStep(*state.next_pair))
        else:
            work = work.ending_at(work.position).advanced(1)
        self._session.commit(self._with(work), "Best step")

    def go_to(self, position: int, undo_text: str) -> None:
        self.finish()
        self._session.commit(self._with(self._work.at(position)), undo_text)

    def step_by(self, direction: int) -> None:
        self.finish()
        self.go_to(self._work.position + direction, "Step back" if direction < 0 else "Step forward")

    def start_again(self) -> None:
        self.finish()
        self._session.commit(self._with(self._work.ending_at(0)), "Start again")

    def choose_rule(self, rule: PairRule) -> None:
        """Steps that were stepped back over are dropped, so that playing goes on by the new rule."""
        self.finish()
        work = replace(self._work.ending_at(self._work.position), rule=rule)
        self._session.commit(self._with(work), "Change how pairs are chosen")

    def show_tab(self, tab: SmoTab) -> None:
        self._session.navigate(smo_display=replace(self._session.project.view.smo_display, tab=tab))

    def set_speed(self, speed: int) -> None:
        self._session.navigate(smo_display=replace(self._session.project.view.smo_display, speed=speed))

    def scrub(self, position: float) -> None:
        self._pause()
        self._preview(self._work.at(round(position)), "Go to another step")

    def start_drag(self) -> None:
        self.finish()
        state = self.state
        if state and state.step and state.step.steps_before < MOST_STEPS and not self._session.frame.is_behind:
            self.dragged = state.step

    def drag(self, mu_j: float | None) -> None:
        """Show the dragged step at this μⱼ, or with None at its best."""
        if not (step := self.dragged):
            return
        place = None if mu_j is None else step.pair.clip(mu_j)
        self._lowers_dual = place is not None and step.pair.gain(place) <= 0
        work = self._work.with_step(step.steps_before, HandStep(*step.ids, place), is_trial=True)
        self._preview(work, "Step by hand")

    def play_or_pause(self) -> None:
        was_playing = self.is_playing
        self.finish()
        if was_playing or not self.state:
            return
        if self._session.project.view.smo_display.tab == "step":
            self.show_tab("progress")
        self._preview(self._work if self.can_advance else self._work.at(0), "Play SMO")
        self._owed_steps = 1
        self._clock.start()
        self._player.start()
        self.playing_changed.emit()

    def finish(self) -> None:
        """End the gesture, if there is one. A drag that did not raise L_D is no step."""
        has_moved = self._previewed is not None
        is_refused = self._lowers_dual
        self._stop()
        if has_moved and is_refused:
            self._session.abandon()
            self._session.noticed.emit("Lᴅ is no higher there, so that step was not taken.")
        elif has_moved:
            work = replace(self._work, is_trial=False)
            self._session.commit(self._session.project.with_view(smo=work), self._undo_text)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # The canvas takes no press during another gesture.
        if event.type() == QEvent.Type.MouseButtonPress and self.is_playing:
            self.finish()
        return False

    @property
    def _work(self) -> SmoWork:
        """The project's steps, without any that were asked for beyond the end."""
        work = self._session.project.view.smo
        state = self.state
        frame = self._session.frame
        if state and state.total < work.total and not frame.is_behind and not self._session.runner.busy:
            return work.ending_at(state.total).at(work.position)
        return work

    def _with(self, work: SmoWork) -> Project:
        """Return the project with these steps. A picked pair has been used, and three picked points stay."""
        project = self._session.project.with_view(smo=work)
        return project if len(project.view.selection) > 2 else project.with_view(selection=())

    def _preview(self, work: SmoWork, undo_text: str) -> None:
        self._undo_text = undo_text
        self._previewed = self._with(work)
        self._session.preview(self._previewed)

    def _play_next_frame(self) -> None:
        if self._session.frame.is_behind:
            return
        if not self.can_advance:
            self.finish()
            return
        seconds = min(self._clock.restart() / 1000, LONGEST_FRAME_SECONDS)
        self._owed_steps += seconds * self._session.project.view.smo_display.speed
        if steps := int(self._owed_steps):
            self._owed_steps -= steps
            self._preview(self._work.advanced(steps), "Play SMO")

    def _play_on_at_once(self) -> None:
        """Ask for the next state before this one is painted, so that the worker and the window work side by side."""
        if self.is_playing and self._clock.elapsed() >= FRAME_MS:
            self._play_next_frame()

    def _pause(self) -> None:
        if self.is_playing:
            self._player.stop()
            self.playing_changed.emit()

    def _stop(self) -> None:
        self._previewed = None
        self.dragged = None
        self._lowers_dual = False
        self._pause()

    def _stop_if_interrupted(self) -> None:
        """Escape, an undo or an edit elsewhere ends the gesture. Leaving the page or hiding the answer keeps it."""
        ours = self._previewed
        if not ours:
            return
        session = self._session
        project = session.project
        is_ours = project.view.smo is ours.view.smo and project.data is ours.data and project.settings is ours.settings
        if not (session.in_gesture and is_ours):
            self._stop()
        elif not project.view.shown_steps or session.frame.is_hidden or project.view.machine != ours.view.machine:
            self.finish()
