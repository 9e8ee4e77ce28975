"""The fields in which one of the user's lines is typed."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QToolButton, QWidget

from svmstudio.analysis.pages import own_line
from svmstudio.core.arithmetic import parse_list
from svmstudio.core.errors import SettingError
from svmstudio.core.numbers import show
from svmstudio.project.view import Candidate
from svmstudio.ui.canvas.candidate_handles import with_line
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import NumberEntry, TextEntry, label, tooltip


class LineRow(QWidget):
    """One line's coefficients. Typing into the row of a line that is not there yet adds it."""

    def __init__(self, session: Session, index: int) -> None:
        super().__init__()
        self._session = session
        self._index = index
        name = own_line.line_name(index)
        self._symbols = label(), label()
        self.weights = TextEntry(f"Weights of line {name}", self._enter_weights, "The two weights, such as 1 -2.")
        self.intercept = NumberEntry(f"Intercept of line {name}", self._enter_intercept, "The constant term of f.")
        self.widened = QCheckBox("Widen")
        self.widened.setAccessibleName(f"Widen the margin of line {name} to the nearest point")
        self.widened.setToolTip(tooltip("Scale the line so that its margin just reaches the nearest point."))
        self.widened.clicked.connect(self._widen)
        self.remove = QToolButton()
        self.remove.setText("✕")
        self.remove.setAccessibleName(f"Remove line {name}")
        self.remove.setToolTip(self.remove.accessibleName())
        self.remove.clicked.connect(lambda: self._set(None, "Remove line"))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(label(name, "heading"))
        for symbol, entry, stretch in zip(self._symbols, (self.weights, self.intercept), (2, 1), strict=True):
            entry.refused.connect(session.noticed)
            row.addWidget(symbol)
            row.addWidget(entry, stretch)
        row.addWidget(self.widened)
        row.addWidget(self.remove)

    def follow(self) -> None:
        line = self._scaled_line()
        for symbol, text in zip(self._symbols, ("β", "β₀"), strict=True):
            symbol.setText(self._session.say(text))
        self.weights.show_text("  ".join(map(show, line.weights)) if line else "")
        self.weights.setPlaceholderText("such as 1 −2")
        self.intercept.show_text(show(line.intercept) if line else "")
        self.widened.setChecked(bool(line and line.widened))
        for widget in (self.intercept, self.widened, self.remove):
            widget.setEnabled(line is not None)

    def _scaled_line(self) -> Candidate | None:
        """Return this row's line, scaled so that its band ends at f = ±1, or None if there is none."""
        project = self._session.frame.binary.project
        if self._index >= len(project.view.candidates):
            return None
        line = project.view.candidates[self._index]
        band = own_line.band_of(line, project.data)
        try:
            return own_line.as_candidate(band.weights, band.intercept, widened=line.widened)
        except SettingError:
            # The scaled coefficients are out of range.
            return line

    def _enter_weights(self, text: str) -> None:
        first, second = parse_list(text, 2)
        line = self._scaled_line()
        if not (first or second):
            raise SettingError(self._session.say("β = 0 does not define a line. At least one weight must not be 0."))
        self._set(Candidate((first, second), line.intercept if line else 0.0, widened=False), "Type line")

    def _enter_intercept(self, value: float) -> None:
        if line := self._scaled_line():
            self._set(Candidate(line.weights, value, widened=False), "Type line")

    def _widen(self, widened: bool) -> None:
        if line := self._scaled_line():
            self._set(replace(line, widened=widened), "Set the line's margin")

    def _set(self, line: Candidate | None, text: str) -> None:
        self._session.commit(with_line(self._session.project, self._index, line), text)
