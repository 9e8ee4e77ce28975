"""Moves the threshold on P(+1) along a ROC curve, by dragging or by the arrow keys."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from svmstudio.analysis.pages.testing import scored_rows
from svmstudio.analysis.pages.threshold import ThresholdStops
from svmstudio.analysis.probabilities import calibrated_model, sigmoid_of
from svmstudio.project.view import Probabilities
from svmstudio.ui.charts.chart import Chart
from svmstudio.ui.probability_summary import set_threshold, with_threshold
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import ARROWS, KeyPause

RESET_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


class ThresholdDrag(QObject):
    """Watches a chart's mouse and keys. A drag, or a run of key presses, is one step to undo."""

    def __init__(self, session: Session, chart: Chart) -> None:
        super().__init__(chart)
        self._session = session
        self._chart = chart
        self._stops: ThresholdStops | None = None
        """They are kept while the gesture lasts."""
        self._previewed: Probabilities | None = None
        self._key_pause = KeyPause(self, self._commit)
        self._was_possible = False
        chart.installEventFilter(self)
        chart.viewport().installEventFilter(self)
        session.changed.connect(self._stop_if_interrupted)

    @property
    def is_possible(self) -> bool:
        """Whether there is a sigmoid that rises with f. Under any other, thresholds do not lie on the curve."""
        sigmoid = sigmoid_of(self._session.frame)
        return sigmoid is not None and sigmoid.a < 0

    def follow(self) -> None:
        """Let the chart take the keyboard, and show a hand, only while there is something to drag."""
        if self.is_possible != self._was_possible:
            self._was_possible = self.is_possible
            self._chart.setFocusPolicy(Qt.FocusPolicy.StrongFocus if self.is_possible else Qt.FocusPolicy.NoFocus)
            cursor = Qt.CursorShape.PointingHandCursor if self.is_possible else Qt.CursorShape.ArrowCursor
            self._chart.viewport().setCursor(cursor)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and watched is not self._chart:
            self._handle_mouse(event)
        elif isinstance(event, QKeyEvent) and self.is_possible:
            return self._handle_key(event)
        elif event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self._key_pause.finish()
            self._chart.redraw()
        return False

    def _handle_mouse(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        if event.type() == QEvent.Type.MouseButtonRelease and is_left:
            self._commit()
        elif is_left and self._chart.mapping.rect.contains(event.position()):
            self._commit()
            self._begin()
        if self._stops and event.buttons() & Qt.MouseButton.LeftButton:
            size = self._chart.mapping.rect.size()
            self._preview(self._stops.nearest(self._chart.units_at(event.position()), np.array(size.toTuple())))

    def _handle_key(self, event: QKeyEvent) -> bool:
        if event.key() not in (*ARROWS, *RESET_KEYS):
            return False
        # Accepting a ShortcutOverride keeps the key from nudging or deleting the selected points.
        event.accept()
        if event.type() != QEvent.Type.KeyPress:
            return True
        if event.key() in RESET_KEYS:
            self._commit()
            set_threshold(self._session, None)
            return True
        if not self._stops:
            self._begin()
        sigmoid = sigmoid_of(self._session.frame)
        if self._stops and sigmoid:
            present = self._session.project.threshold or float(sigmoid(np.zeros(1))[0])
            self._preview(self._stops.stepped(present, sum(ARROWS[Qt.Key(event.key())])))
            self._key_pause.start()
        return True

    def _begin(self) -> None:
        frame = self._session.frame
        sigmoid = sigmoid_of(frame)
        if sigmoid and self.is_possible and calibrated_model(frame) and not self._session.in_gesture:
            self._stops = ThresholdStops.of(scored_rows(frame.problem), sigmoid)

    def _preview(self, threshold: float) -> None:
        project = with_threshold(self._session.project, threshold)
        self._previewed = project.view.probabilities
        self._session.preview(project)

    def _commit(self) -> None:
        has_moved = self._previewed is not None
        self._stop()
        if has_moved:
            self._session.commit(self._session.project, "Move the threshold")

    def _stop(self) -> None:
        self._key_pause.stop()
        self._stops = None
        self._previewed = None

    def _stop_if_interrupted(self) -> None:
        """Escape, an undo or an edit elsewhere ends the gesture."""
        if not (self._session.in_gesture and self._session.project.view.probabilities is self._previewed):
            self._stop()
