"""The toolbar. Its buttons give up their labels where there is too little room for all of them."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolBar

UNLABELLED = (
    "model_panel", "open", "save", "undo", "redo", "point", "brush", "erase", "select", "fit_view", "solution_panel",
)  # fmt: skip
"""The commands whose icons are familiar enough to stand alone."""


class Tools(QToolBar):
    def __init__(self) -> None:
        super().__init__("Tools", movable=False, iconSize=QSize(20, 20))
        self._labels_width = 0
        """The room that was gained by dropping the labels, or 0 while they are shown."""
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setObjectName("tools")
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def add_command(self, name: str, action: QAction) -> None:
        if name in UNLABELLED:
            # A toolbar shows no label for an action of low priority.
            action.setPriority(QAction.Priority.LowPriority)
        self.addAction(action)
        self.widgetForAction(action).setObjectName(name)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest) and self.isVisible():
            self._fit_labels()
        return super().event(event)

    def _fit_labels(self) -> None:
        labelled_width = self.sizeHint().width() + self._labels_width
        if labelled_width <= self.width():
            self._labels_width = 0
            self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        elif not self._labels_width:
            self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
            self._labels_width = labelled_width - self.sizeHint().width()
