"""The title of the trade-off's control, which drops down to its other forms."""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from svmstudio.analysis.trade_off import form_of, form_tip, forms_of, switched, what_is_lost
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import tooltip

LOOKS_LIKE_A_TITLE = """
    QPushButton { padding: 2px 0; text-align: left; }
    QPushButton:!hover { background: transparent; }
    QPushButton:!focus { border-color: transparent; }
    QPushButton::menu-indicator { image: none; width: 0; }
"""


def switch_form(session: Session, form: str) -> None:
    """State the trade-off in this form, and say so if that cannot keep the model."""
    notice = what_is_lost(session.frame, form)
    if session.edit("Change form", lambda _: switched(session.frame, form)) and notice:
        session.noticed.emit(notice)


class TradeOffMenu(QPushButton):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName("Form of the trade-off")
        self.setStyleSheet(LOOKS_LIKE_A_TITLE)
        self.setMenu(QMenu(self, toolTipsVisible=True))
        self.menu().aboutToShow.connect(self._list_forms)

    def _list_forms(self) -> None:
        session = self._session
        project = session.project
        menu = self.menu()
        menu.clear()
        for form, title in forms_of(project).items():
            action = menu.addAction(title, partial(switch_form, session, form))
            action.setToolTip(tooltip(session.say(form_tip(form))))
            action.setCheckable(True)
            action.setChecked(form == form_of(project.settings.formulation))
