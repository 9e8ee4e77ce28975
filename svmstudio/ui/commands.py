"""Everything a user can ask for, as a table from which the menus, the toolbar and the shortcuts are made."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolButton

from svmstudio.ui.key_names import key_name
from svmstudio.ui.session import Session
from svmstudio.ui.theme import icon
from svmstudio.ui.widgets import tooltip

MENUS = ("File", "Edit", "Examples", "View", "Explore", "Lessons", "Help")
MNEMONICS = {"Examples": "E&xamples", "Explore": "Ex&plore"}


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Callable[[], object]
    menu: str = ""
    """Such as "File" or "File/Export". A command with no menu has only its keys."""
    order: int = 0
    """Its place in the menu. A separator stands wherever the hundreds change."""
    keys: tuple[str | QKeySequence.StandardKey, ...] = ()
    icon: str = ""
    colour: str = "ink"
    """The theme's colour for the icon."""
    short: str = ""
    """The text on a button."""
    tip: str = ""
    enabled: Callable[[], object] | None = None
    checked: Callable[[], object] | None = None


def _shortcuts(command: Command) -> list[QKeySequence]:
    """Return the command's own keys and then the platform's standard ones, each once."""
    shortcuts = [QKeySequence(key) for key in command.keys if isinstance(key, str)]
    for key in command.keys:
        if not isinstance(key, str):
            shortcuts += QKeySequence.keyBindings(key)
    return list({shortcut.toString(): shortcut for shortcut in shortcuts}.values())


def _show_state(command: Command, action: QAction) -> None:
    if command.enabled:
        action.setEnabled(bool(command.enabled()))
    if command.checked:
        action.setChecked(bool(command.checked()))


class Commands(QObject):
    def __init__(self, window: QMainWindow, session: Session) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._table: dict[str, tuple[Command, QAction]] = {}
        self._menus = {name: window.menuBar().addMenu(MNEMONICS.get(name, f"&{name}")) for name in MENUS}
        self._places: dict[str, list[tuple[int, QAction]]] = {name: [] for name in MENUS}
        self._notation = session.project.view.notation
        session.paced.connect(self._follow)
        session.restyled.connect(self._restyle)

    def __getitem__(self, name: str) -> QAction:
        return self._table[name][1]

    def __iter__(self) -> Iterator[tuple[Command, QAction]]:
        return iter(self._table.values())

    def add(self, *commands: Command) -> None:
        for command in commands:
            action = QAction(self._window, checkable=command.checked is not None)
            action.setShortcuts(_shortcuts(command))
            action.setIconVisibleInMenu(False)
            action.triggered.connect(lambda _=False, command=command: self._run(command))
            self._table[command.name] = command, action
            self._set_texts(command, action)
            # On the window itself too, so that the keys work while the menu bar is hidden.
            self._window.addAction(action)
            if command.menu:
                self._place(self.menu(command.menu, command.order), command.menu, command.order, action)
            _show_state(command, action)

    def menu(self, path: str, order: int = 0) -> QMenu:
        """Return a menu, making it at this place in its parent if it is new."""
        if path not in self._menus:
            above, _, title = path.rpartition("/")
            parent = self.menu(above, order)
            self._menus[path] = QMenu(title, parent)
            self._places[path] = []
            self._place(parent, above, order, self._menus[path].menuAction())
        self._menus[path].setToolTipsVisible(True)
        return self._menus[path]

    def with_icon(self, name: str) -> QAction:
        """Return an action for a button. Icons are made only for these, which keeps start-up short."""
        command, action = self._table[name]
        theme = self._session.theme
        action.setIcon(icon(command.icon, getattr(theme, command.colour), theme))
        return action

    def button(self, name: str, *, labelled: bool = False) -> QToolButton:
        """Return a button with the command's icon."""
        button = QToolButton()
        button.setDefaultAction(self.with_icon(name))
        button.setAccessibleName(self[name].text().replace("&", ""))
        if labelled:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        return button

    def is_on(self, name: str) -> bool:
        """Return a command's own state. Qt ticks its action earlier, before the command has run."""
        checked = self._table[name][0].checked
        return bool(checked and checked())

    def refresh(self) -> None:
        """Ask each command whether it is enabled and checked. Changes to the session call this."""
        for command, action in self:
            _show_state(command, action)

    def _run(self, command: Command) -> None:
        command.run()
        self.refresh()

    def _follow(self) -> None:
        if self._session.in_gesture:
            return
        self.refresh()
        if self._notation != self._session.project.view.notation:
            self._notation = self._session.project.view.notation
            for command, action in self:
                self._set_texts(command, action)

    def _set_texts(self, command: Command, action: QAction) -> None:
        say = self._session.say
        key = key_name(action.shortcut())
        action.setText(say(command.text))
        action.setIconText(say(command.short or command.text).replace("&", ""))
        if command.tip or command.icon:
            tip = say(command.tip or command.text.replace("&", ""))
            action.setToolTip(tooltip(f"{tip} ({key})" if key else tip))

    def _restyle(self) -> None:
        for command, action in self:
            if not action.icon().isNull():
                self.with_icon(command.name)

    def _place(self, menu: QMenu, path: str, order: int, action: QAction) -> None:
        places = self._places[path]
        places.append((order, action))
        places.sort(key=lambda place: place[0])
        for present in menu.actions():
            menu.removeAction(present)
            if present.isSeparator():
                present.deleteLater()
        for index, (place, each) in enumerate(places):
            if index and place // 100 != places[index - 1][0] // 100:
                menu.addSeparator()
            menu.addAction(each)
