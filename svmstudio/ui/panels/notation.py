"""The control for the notation, which is remembered from one run to the next."""

from PySide6.QtWidgets import QWidget

from svmstudio.project.notation import Notation
from svmstudio.ui.documents.preferences import update_preferences
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, fill_with_titled_row

NOTATIONS: list[tuple[Notation, str]] = [("statistics", "β, β₀, μ"), ("data_mining", "w, b, α")]
TIP = "The symbols for the weights, the intercept and the multipliers, in every project and lesson."


class NotationControl(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.choice = Choice("Notation", NOTATIONS, self._choose, TIP)
        self.choice.show_value(session.notation)
        fill_with_titled_row(self, "Notation", self.choice)

    def _choose(self, notation: Notation) -> None:
        self._session.set_notation(notation)
        update_preferences(notation=notation)
