"""Asks which exercise to make."""

import secrets

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QWidget

from svmstudio.core.exercises.fresh import KINDS, LARGEST_SEED
from svmstudio.ui.spin_boxes import WholeSpinBox
from svmstudio.ui.widgets import Choice, label

# Short enough to read out to a class.
SUGGESTED_SEEDS = 1000


class ExerciseDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("New exercise")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.kind = Choice("Kind", [(name, kind.title) for name, kind in KINDS.items()], lambda _: None)
        self.seed = WholeSpinBox(maximum=LARGEST_SEED)
        self.seed.setAccessibleName("Seed")
        self.seed.setValue(secrets.randbelow(SUGGESTED_SEEDS))
        self.hidden = QCheckBox("&Hide the answer, so that I can try it")
        self.hidden.setChecked(True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow("&Kind", self.kind)
        form.addRow("&Seed", self.seed)
        form.addRow(label("The same seed gives everyone the same exercise.", "faint"))
        form.addRow(self.hidden)
        form.addRow(buttons)
