"""A section of a panel that folds away under its heading."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QToolButton, QVBoxLayout, QWidget

from svmstudio.ui.session import Session
from svmstudio.ui.theme import icon


class FoldButton(QToolButton):
    """A heading with an arrow. It is checked while its section is unfolded."""

    def __init__(self, session: Session, title: str) -> None:
        super().__init__(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._session = session
        self.setText(title)
        self.setAccessibleName(title)
        self.setCheckable(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.toggled.connect(self._restyle)
        session.restyled.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        theme = self._session.theme
        self.setIcon(icon("chevron-down" if self.isChecked() else "chevron-right", theme.faint, theme))


class Fold(QWidget):
    """It starts folded. Its contents go in `column`."""

    def __init__(self, session: Session, title: str) -> None:
        super().__init__()
        self.button = FoldButton(session, title)
        body = QWidget()
        self.column = QVBoxLayout(body)
        self.column.setContentsMargins(0, 2, 0, 6)
        self.column.setSpacing(5)
        outer = QVBoxLayout(self)
        outer.setContentsMargins(0, 0, 0, 0)
        outer.setSpacing(0)
        outer.addWidget(self.button)
        outer.addWidget(body)
        body.hide()
        self.button.toggled.connect(body.setVisible)
