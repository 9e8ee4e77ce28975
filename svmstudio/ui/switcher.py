"""The view switcher: a column of buttons, one for each group of views, and the list that each one opens."""

from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton, QVBoxLayout

from svmstudio.ui.pages.registry import GROUP_ICONS, VIEWS, ViewGroup
from svmstudio.ui.panels.verdict import VerdictBadge
from svmstudio.ui.session import Session
from svmstudio.ui.theme import icon
from svmstudio.ui.view_list import ViewList
from svmstudio.ui.widgets import tooltip

# A button's text does not wrap by itself.
TWO_LINE_TITLES: dict[ViewGroup, str] = {"Solve by hand": "Solve\nby hand"}


class ViewSwitcher(QFrame):
    """It stays in sight while the panel beside it is closed, and then also shows the verdict."""

    chosen = Signal(str)
    """The id of a view."""

    def __init__(self, session: Session, badge: VerdictBadge) -> None:
        super().__init__()
        self._session = session
        self._shown_view: str | None = None
        self.badge = badge
        self.setAccessibleName("Views")
        self.buttons = {group: self._button(group) for group in GROUP_ICONS}
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 8, 3, 4)
        column.setSpacing(4)
        for button in self.buttons.values():
            column.addWidget(button)
        column.addSpacing(8)
        column.addWidget(badge)
        column.addStretch()
        session.restyled.connect(self._restyle)
        self._restyle()

    def mark(self, view_id: str | None) -> None:
        """Mark the group of the view that is in sight. None stands for a closed panel."""
        self._shown_view = view_id
        self.badge.setVisible(view_id is None)
        for group, button in self.buttons.items():
            button.setChecked(view_id is not None and VIEWS[view_id].group == group)

    def _button(self, group: ViewGroup) -> QToolButton:
        button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setText(TWO_LINE_TITLES.get(group, group))
        button.setCheckable(True)
        button.setAccessibleName(f"{group} views")
        button.setToolTip(tooltip(", ".join(entry.title for entry in VIEWS.values() if entry.group == group)))
        button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        button.clicked.connect(partial(self._open, group))
        return button

    def _open(self, group: ViewGroup, *_: object) -> None:
        """List the group's views. Where Solution is not yet the marked group, it leads straight to the multipliers."""
        self.mark(self._shown_view)
        button = self.buttons[group]
        if group == "Solution" and not button.isChecked():
            self.chosen.emit("multipliers")
            return
        views = ViewList(self, self._session, group, self._shown_view)
        views.chosen.connect(self.chosen)
        views.dismissed.connect(partial(self._open_other_group, group))
        # The list takes the mouse, so the button would never learn that the pointer has left it.
        button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False)
        views.open_left_of(self.mapToGlobal(QPoint(0, button.y())))

    def _open_other_group(self, closed_group: ViewGroup, place: QPoint) -> None:
        for group, button in self.buttons.items():
            if group != closed_group and button.geometry().contains(self.mapFromGlobal(place)):
                self._open(group)

    def _restyle(self) -> None:
        theme = self._session.theme
        self.setFixedWidth(round(theme.text_px * 6.3))
        for group, button in self.buttons.items():
            button.setIcon(icon(GROUP_ICONS[group], theme.faint, theme))
            button.setIconSize(QSize(22, 22) * theme.scale)
