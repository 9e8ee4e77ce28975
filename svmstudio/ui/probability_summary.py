"""Turning probabilities on, and the lines that say where they stand and what threshold is in force."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout, QWidget

from svmstudio.analysis.probabilities import calibration_text, calibration_warning, is_calibrating, probabilities_of
from svmstudio.analysis.probability_analyst import ProbabilityStatus
from svmstudio.core.arithmetic import parse
from svmstudio.core.numbers import show
from svmstudio.project.project import Project
from svmstudio.project.view import Probabilities
from svmstudio.ui.session import SLOW_MS, Session
from svmstudio.ui.view_controls import are_view_controls_left_out
from svmstudio.ui.widgets import TextEntry, button, label, set_style_property, tooltip

PROBABILITIES_TIP = "Estimate each class's probability with Platt's sigmoid, fitted to f from cross-validation"
SIGMOID_TIP = (
    "Platt's sigmoid 1/(1 + exp(A·f + B)). A and B are fitted to f from cross-validation on the training points, "
    "so the curve P = 0.5 need not be the boundary."
)
THRESHOLD_TIP = (
    "Predict +1 where its probability is at least this. With no threshold, the sign of f decides. "
    "You can also drag it along the ROC curve in the Testing view."
)


def toggle_probabilities(session: Session) -> None:
    if session.project.view.probabilities:
        session.commit(session.project.with_view(probabilities=None), "Hide probabilities")
    else:
        session.commit(session.project.with_view(probabilities=Probabilities()), "Show probabilities")


def with_threshold(project: Project, threshold: float | None) -> Project:
    return project.with_view(probabilities=Probabilities(threshold))


def set_threshold(session: Session, threshold: float | None) -> None:
    text = "Reset the threshold" if threshold is None else "Set the threshold"
    session.commit(with_threshold(session.project, threshold), text)


class ProbabilityBox(QCheckBox):
    """A tick box that turns probabilities on and off. It is there only for classes."""

    def __init__(self, session: Session) -> None:
        super().__init__("Probabilities")
        self._session = session
        self.setToolTip(tooltip(f"{PROBABILITIES_TIP}."))
        self.clicked.connect(lambda: toggle_probabilities(session))

    def follow(self) -> None:
        self.setVisible(self._session.project.data.task == "classify")
        self.setChecked(self._session.project.has_probabilities)


class ProbabilitySummary(QWidget):
    """It takes no room while probabilities are off."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._is_slow = False
        self._slow = QTimer(self, singleShot=True, interval=SLOW_MS)
        self._slow.timeout.connect(self._note_slow)
        self.sentence = label(wrap=True, tip=SIGMOID_TIP)
        self.cancel_button = button("Cancel", "Stop the cross-validation.", session.cancel)
        self.resume_button = button("Continue", "Finish the cross-validation.", session.resume)
        self.threshold = TextEntry("Threshold", self._type_threshold, THRESHOLD_TIP)
        self.threshold.setPlaceholderText("none")
        self.threshold.setMaximumWidth(10 * session.theme.text_px)
        self.threshold.refused.connect(session.noticed)
        self.reset_button = button("Reset", "Let the sign of f decide again.", lambda: set_threshold(session, None))
        self._threshold_row = QWidget()
        top = QHBoxLayout()
        top.addWidget(self.sentence, 1)
        top.addWidget(self.cancel_button)
        top.addWidget(self.resume_button)
        bottom = QHBoxLayout(self._threshold_row)
        bottom.setContentsMargins(0, 0, 0, 0)
        bottom.addWidget(label("Threshold on P(+1)", tip=THRESHOLD_TIP))
        bottom.addWidget(self.threshold, 1)
        bottom.addWidget(self.reset_button)
        bottom.addStretch()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 2, 0, 2)
        column.setSpacing(3)
        column.addLayout(top)
        column.addWidget(self._threshold_row)
        self.hide()
        session.paced.connect(self.follow)
        session.staged.connect(self.follow)

    def follow(self) -> None:
        frame = self._session.frame
        project = frame.project
        self.setVisible(project.has_probabilities)
        if not project.has_probabilities:
            return
        if self._session.in_gesture or not is_calibrating(frame):
            self._is_slow = False
            self._slow.stop()
        elif not (self._is_slow or self._slow.isActive()):
            self._slow.start()
        shown = probabilities_of(frame)
        text, role = self._sentence()
        self.sentence.setText(text)
        set_style_property(self.sentence, "role", role)
        self.cancel_button.setVisible(self._is_slow)
        self.resume_button.setVisible(shown is not None and shown.status is ProbabilityStatus.CANCELLED)
        # It is offered beside the ROC curve, and shown everywhere while it is in force.
        is_offered = project.view.page == "testing" and not project.data.is_multiclass
        is_offered = is_offered and not are_view_controls_left_out(self._session)
        self._threshold_row.setVisible(is_offered or project.threshold is not None)
        self.threshold.show_text(show(project.threshold, 12) if project.threshold else "")
        self.reset_button.setEnabled(project.threshold is not None)

    def _sentence(self) -> tuple[str, str | None]:
        """Return the text, and the role that gives its colour."""
        shown = probabilities_of(self._session.frame)
        if shown is None:
            return "The probabilities are hidden with the answer.", "faint"
        if shown.status is ProbabilityStatus.FAILED:
            return shown.failure, "warning"
        if shown.status is ProbabilityStatus.CANCELLED:
            return "The probabilities were cancelled.", "warning"
        if self._is_slow:
            return f"Cross-validating for probabilities: {shown.progress:.0%}", "faint"
        sides = self._session.project.view.machine
        calibration = (shown.of_machine(sides) if sides else shown).calibration
        if shown.status is ProbabilityStatus.UPDATING or not calibration:
            return "Updating the probabilities…", "faint"
        text = calibration_text(calibration)
        warning = calibration_warning(calibration)
        return (f"{text}. {warning}", "warning") if warning else (text, None)

    def _note_slow(self) -> None:
        self._is_slow = True
        self.follow()

    def _type_threshold(self, text: str) -> None:
        number = text.strip().removesuffix("%")
        whole = 100 if "%" in text else 1
        set_threshold(self._session, parse(number) / whole if number else None)
