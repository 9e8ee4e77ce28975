"""How the progress of a job is shown."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QVBoxLayout, QWidget

from svmstudio.ui.theme import Theme
from svmstudio.ui.widgets import label

STEPS = 1000


class ProgressBar(QProgressBar):
    """A progress bar that shows as busy until a share is known."""

    def __init__(self, thickness: int = 8) -> None:
        super().__init__(textVisible=False, minimum=0, maximum=0)
        self.setAccessibleName("Progress")
        self.setFixedHeight(thickness)

    def show_share(self, share: float) -> None:
        # Qt would paint the bar at once, and with it other views that have yet to hear of the change under way.
        self.setUpdatesEnabled(False)
        self.setMaximum(STEPS if share else 0)
        self.setValue(round(STEPS * share))
        self.setUpdatesEnabled(True)


class ProgressLine(ProgressBar):
    """A page's thin progress bar. It keeps its room while hidden, so that the layout does not shift."""

    def __init__(self) -> None:
        super().__init__(thickness=4)
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)

    def show_share(self, share: float | None) -> None:
        self.setVisible(share is not None)
        if share is not None:
            super().show_share(share)


class WaitDialog(QDialog):
    """Shows what is being done, a progress bar, and Cancel, which rejects the dialog."""

    def __init__(self, parent: QWidget, theme: Theme, title: str, text: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(27 * theme.text_px)
        self.meter = ProgressBar()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        # Enter has just chosen the file, and a second press must not cancel it.
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.setSpacing(12)
        for widget in (label(text, wrap=True), self.meter, buttons):
            column.addWidget(widget)
