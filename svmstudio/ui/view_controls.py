"""The controls that set a view up, which a scene leaves out unless its author asks for them."""

from PySide6.QtWidgets import QLayout, QVBoxLayout, QWidget

from svmstudio.analysis import scenes
from svmstudio.ui.session import Session


def are_view_controls_left_out(session: Session) -> bool:
    return session.is_staged and not scenes.offers_view_controls(session.project)


class ViewControls(QWidget):
    def __init__(self, session: Session, *rows: QLayout | QWidget) -> None:
        super().__init__()
        self._session = session
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        for row in rows:
            if isinstance(row, QLayout):
                column.addLayout(row)
            else:
                column.addWidget(row)
        session.change_committed.connect(self._follow)
        session.staged.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        is_left_out = are_view_controls_left_out(self._session)
        # Showing a widget that has no parent yet would open it as a window.
        if is_left_out or self.parentWidget():
            self.setHidden(is_left_out)
