"""What the first screen adds to its live example: one thing to try, and three ways to go on."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QToolButton, QVBoxLayout, QWidget

from svmstudio.ui.theme import icon
from svmstudio.ui.widgets import label
from svmstudio.ui.window import Window

# For each command, the button's text and its icon.
WAYS_ON = {
    "lessons": ("Take a lesson", "school-outline"),
    "new_homework": ("Do a homework problem", "pencil-outline"),
    "open": ("Open data", "folder-open-outline"),
}


class Welcome(QWidget):
    """It stands at the foot of the Model panel until another project is opened."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._session = window.session
        self.setAccessibleName("Getting started")
        self.buttons: dict[str, QToolButton] = {}
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 8, 0, 0)
        column.setSpacing(2)
        column.addWidget(label("Drag a ringed support vector to move the margin. Or:", "faint", wrap=True))
        column.addSpacing(4)
        for name, (text, _) in WAYS_ON.items():
            button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            button.setText(text)
            button.setAccessibleName(text)
            button.setCursor(Qt.CursorShape.PointingHandCursor)
            button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            button.clicked.connect(window.commands[name].trigger)
            column.addWidget(button)
            self.buttons[name] = button
        window.model_panel.column.addWidget(self)
        self._session.opened.connect(self._dismiss)
        self._session.restyled.connect(self._restyle)
        self._restyle()

    def _dismiss(self) -> None:
        self.hide()
        self.deleteLater()

    def _restyle(self) -> None:
        theme = self._session.theme
        for name, (_, icon_name) in WAYS_ON.items():
            self.buttons[name].setIcon(icon(icon_name, theme.accent, theme))
