"""What the keys do differently while presenting."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence

from svmstudio.ui.presenting.control_strip import TOOLS, controls_for
from svmstudio.ui.window import Window

# The button that blanks the screen sends one or the other, by the make of the clicker.
BLANK_KEYS = ("B", ".")


class PresentationKeys(QObject):
    """Takes the keys that blank the screen from other commands, and lets no tool be on that has no button in sight."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._usual_keys: dict[QAction, list[QKeySequence]] = {}
        window.commands["present"].toggled.connect(self._lend_keys)
        window.workspace.rearranged.connect(self._drop_unseen_tool, Qt.ConnectionType.QueuedConnection)
        window.canvas.tool_chosen.connect(self._drop_unseen_tool)
        window.session.change_committed.connect(self._drop_unseen_tool)

    def _lend_keys(self, is_presenting: bool) -> None:
        commands = self._window.commands
        for action, keys in self._usual_keys.items():
            action.setShortcuts(keys)
        self._usual_keys = {}
        if is_presenting:
            for command, action in commands:
                if command.name != "blank" and set(command.keys) & set(BLANK_KEYS):
                    self._usual_keys[action] = action.shortcuts()
                    action.setShortcuts([key for key in action.shortcuts() if key.toString() not in BLANK_KEYS])

    def _drop_unseen_tool(self) -> None:
        window = self._window
        tool = window.canvas.tool
        if tool == "point" or not window.toolbar.isHidden():
            return
        if tool not in TOOLS or "tools" not in controls_for(window.session.project):
            window.canvas.choose("point")
            window.commands.refresh()
