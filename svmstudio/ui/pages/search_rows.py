"""The rows in which the values of a search are typed, one for each parameter."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtWidgets import QGridLayout, QMenu, QToolButton, QWidget

from svmstudio.analysis.pages.tuning import value_texts
from svmstudio.core.parameters import Parameter
from svmstudio.core.tuning.axes import stored_name, tunable_parameters
from svmstudio.core.tuning.grid import Grid
from svmstudio.project.project import Project
from svmstudio.project.searched import grid_of, searched_parameters, searching, typed_text, without_search
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import TextEntry, label, tooltip

VALUES_TIP = (
    "The values to try: a list such as 0.1, 1, 10, or a range such as 2^-5 to 2^15, or 0.1 to 0.9 in 5, or "
    "1, 3, 9, …, 81. Leave it empty for the default values."
)
EDIT = "Change the search"


class SearchRows(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.entries: dict[Parameter, TextEntry] = {}
        self.remove_buttons: dict[Parameter, QToolButton] = {}
        self._made: list[QWidget] = []
        self.add_button = self._tool_button("+", "Search another parameter")
        self.add_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(self.add_button)
        menu.aboutToShow.connect(self._fill_menu)
        self.add_button.setMenu(menu)
        self._rows = QGridLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setVerticalSpacing(3)
        self._rows.setColumnStretch(1, 1)
        self._rows.addWidget(self.add_button, 0, 2)

    def follow(self, grid: Grid | None) -> None:
        """`grid` is the present one, if it has been worked out."""
        project = self._session.project
        parameters = searched_parameters(project)
        if parameters != list(self.entries):
            self._make_rows(parameters)
        texts = {axis.parameter: value_texts(axis) for axis in grid.axes} if grid else {}
        for parameter, entry in self.entries.items():
            entry.show_text(typed_text(project, parameter))
            usual = texts.get(parameter)
            entry.setPlaceholderText(
                f"{usual[0]} to {usual[-1]}, or type your own" if usual else "Type your own values"
            )
        self.add_button.setEnabled(len(parameters) < len(tunable_parameters(project.settings)))

    def _make_rows(self, parameters: list[Parameter]) -> None:
        for widget in self._made:
            widget.hide()
            widget.deleteLater()
        self.entries = {}
        self.remove_buttons = {}
        self._made = []
        for row, parameter in enumerate(parameters):
            entry = TextEntry(f"Values of {parameter.symbol}", partial(self._type, parameter), VALUES_TIP)
            self.entries[parameter] = entry
            widgets: list[QWidget] = [label(parameter.symbol, tip=f"{parameter.title}. {parameter.meaning}"), entry]
            if row:
                remove = self._tool_button("×", f"Hold {parameter.symbol} at the model's value")
                remove.clicked.connect(partial(self._edit, partial(without_search, parameter=parameter)))
                self.remove_buttons[parameter] = remove
                widgets.append(remove)
            for column, widget in enumerate(widgets):
                self._rows.addWidget(widget, row, column)
                widget.show()
            self._made += widgets
        focusable = [self.add_button, *(widget for widget in self._made if widget.focusPolicy().value)]
        for earlier, later in pairwise(focusable):
            QWidget.setTabOrder(earlier, later)

    def _tool_button(self, text: str, name: str) -> QToolButton:
        tool = QToolButton()
        tool.setText(text)
        tool.setAccessibleName(name)
        tool.setToolTip(tooltip(name))
        return tool

    def _fill_menu(self) -> None:
        settings = self._session.project.settings
        searched = {stored_name(settings, parameter): parameter for parameter in self.entries}
        menu = self.add_button.menu()
        menu.clear()
        for parameter in tunable_parameters(settings):
            if parameter not in self.entries:
                replaced = searched.get(stored_name(settings, parameter))
                title = f"{parameter.title}, in place of {replaced.symbol}" if replaced else parameter.title
                menu.addAction(title, partial(self._edit, partial(searching, parameter=parameter)))

    def _type(self, parameter: Parameter, text: str) -> None:
        project = searching(self._session.project, parameter, text)
        # Too many combinations are refused here, beside the field.
        grid_of(project)
        self._session.commit(project, EDIT)

    def _edit(self, change: Callable[[Project], Project], *_: object) -> None:
        self._session.edit(EDIT, change)
