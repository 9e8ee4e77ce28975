"""Moves the model along the path over C: by dragging, by the arrow keys, or by playing."""

from PySide6.QtCore import QObject, QTimer

from svmstudio.analysis.pages.path import PathCurves, at_cost, present_cost
from svmstudio.core.settings import Settings
from svmstudio.ui.pages.path_chart import PathChart
from svmstudio.ui.pages.study import StudyPage
from svmstudio.ui.widgets import KeyPause

FRAME_MS = 33
# The whole range of C takes this many frames to play, or this many presses of an arrow key.
PLAY_FRAMES = 270
KEY_STEPS = 60


class PathScrubber(QObject):
    """Previews each C as part of one gesture, which ends as one step to undo. Positions are log₁₀ C."""

    def __init__(self, page: StudyPage[PathCurves], chart: PathChart) -> None:
        super().__init__(page)
        self._page = page
        self._session = page.session
        self._chart = chart
        self._previewed: Settings | None = None
        """The settings that were last previewed, while the gesture lasts."""
        self._is_dragging = False
        self._playhead = 0.0
        self._player = QTimer(self, interval=FRAME_MS)
        self._player.timeout.connect(self._play_next_frame)
        self._key_pause = KeyPause(self, self.commit)
        self._session.changed.connect(self._stop_if_interrupted)

    @property
    def is_playing(self) -> bool:
        return self._player.isActive()

    def start_drag(self, position: float) -> None:
        self.commit()
        self._is_dragging = True
        self._preview(position)

    def drag(self, position: float) -> None:
        if self._is_dragging:
            self._preview(position)

    def end_drag(self) -> None:
        if self._is_dragging:
            self.commit()

    def step(self, direction: int) -> None:
        """Move by one press of an arrow key. The gesture ends when the presses pause."""
        low, high = self._range()
        self._player.stop()
        self._preview(self._position() + direction * (high - low) / KEY_STEPS)
        self._key_pause.start()

    def end_steps(self) -> None:
        self._key_pause.finish()

    def play_or_pause(self) -> None:
        """Play from the present C, or from the start if that is in the last tenth of the range."""
        was_playing = self.is_playing
        self.commit()
        if self._page.usable and not was_playing:
            low, high = self._range()
            position = self._position()
            self._playhead = position if position < high - (high - low) / 10 else low
            self._player.start()
            self._preview(self._playhead)

    def commit(self) -> None:
        """End the gesture, if there is one, as one step to undo."""
        has_moved = self._previewed is not None
        self._stop()
        if has_moved:
            self._session.commit(self._session.project, "Move along the path")

    def _range(self) -> tuple[float, float]:
        return self._chart.mapping.window[:2]

    def _position(self) -> float:
        cost = present_cost(self._session.frame)
        return self._chart.position_of(cost) if cost else self._range()[0]

    def _preview(self, position: float) -> None:
        if not self._page.usable:
            return
        low, high = self._range()
        cost = 10 ** min(max(position, low), high)
        project = at_cost(self._session.project, float(f"{cost:.3g}"))
        self._previewed = project.settings
        self._session.preview(project)

    def _play_next_frame(self) -> None:
        low, high = self._range()
        if self._playhead >= high:
            self.commit()
        elif not self._session.frame.is_behind:
            self._playhead += (high - low) / PLAY_FRAMES
            self._preview(self._playhead)

    def _stop(self) -> None:
        self._player.stop()
        self._key_pause.stop()
        self._previewed = None
        self._is_dragging = False

    def _stop_if_interrupted(self) -> None:
        """Escape, an undo or an edit elsewhere ends the gesture."""
        if not self._previewed:
            return
        is_ours = self._session.in_gesture and self._session.project.settings is self._previewed
        if not is_ours or self._page.is_stale:
            self._stop()
