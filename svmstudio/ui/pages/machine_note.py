"""The line with which a two-class page says which machine of several it shows."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from svmstudio.analysis.class_wording import binary_title
from svmstudio.ui.session import Session


class MachineNote(QLabel):
    """It is in sight only while no machine is chosen. A chosen one is named in the list above the page."""

    def __init__(self, session: Session) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._session = session
        self.setProperty("role", "notice")
        self.setMinimumWidth(1)
        session.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        if not self._session.frame.shows_whole_model:
            self.hide()
        elif not self._session.in_gesture:
            self.setText(f"This view shows one machine, {binary_title(self._session.project)}. Choose another above.")
            if self.parent():
                self.show()
