"""The status line: what the mouse will do, f under the cursor, and the solve's time."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSizePolicy, QStatusBar

from svmstudio.analysis.class_wording import outcome_text
from svmstudio.analysis.probing import ballot_under, value_at
from svmstudio.core.numbers import show, show_fixed
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import label, set_style_property

NOTICE_MS = 8000


class StatusLine(QStatusBar):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self._canvas = canvas
        self.hint = label(role="faint")
        self.readout = label()
        self._time = label(role="faint")
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setContentsMargins(8, 0, 8, 0)
        self.addWidget(self.hint, 1)
        self.addPermanentWidget(self.readout)
        self.addPermanentWidget(self._time)
        self._notice = QTimer(self, singleShot=True, interval=NOTICE_MS)
        self._notice.timeout.connect(self._follow)
        session.noticed.connect(self._announce)
        # One mouse move sends several signals. The timer makes them one evaluation of f under the cursor.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._follow)
        session.paced.connect(self._soon.start)
        session.history.indexChanged.connect(self._notice.stop)
        canvas.tool_chosen.connect(self._notice.stop)
        canvas.pointed.connect(self._soon.start)

    def _announce(self, text: str) -> None:
        if text:
            self.hint.setText(text)
            set_style_property(self.hint, "role", "notice")
            self._notice.start()

    def _follow(self) -> None:
        if not self._notice.isActive() and not self._session.in_gesture:
            set_style_property(self.hint, "role", "faint")
            self.hint.setText("" if self._canvas.isHidden() else self._canvas.hint())
        self.readout.setText(self._readout_text())
        model = self._session.frame.model
        is_timed = model and model.solved and not self._session.frame.smo
        self._time.setText(f"   solved in {show(1000 * model.solve_seconds, 2)} ms" if model and is_timed else "")

    def _readout_text(self) -> str:
        if self._canvas.pointer is None:
            return ""
        place = self._canvas.mapping.to_units(self._canvas.pointer)[0]
        frame = self._session.frame
        coordinates = f"x = {show(place[0])}" if frame.is_number_line else f"({show(place[0])}, {show(place[1])})"
        if frame.shows_whole_model:
            ballot = None if self._session.in_gesture else ballot_under(frame, place)
            return f"{coordinates}   {outcome_text(frame.analysed_data, ballot)}" if ballot else coordinates
        f = value_at(frame, place)
        so_far = " so far" if frame.is_unfinished else ""
        return coordinates if f is None else f"{coordinates}   f = {show_fixed(f)}{so_far}"
