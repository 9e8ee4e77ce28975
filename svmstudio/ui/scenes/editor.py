"""The scene editor. It stays open beside the window, and each change in it is an undo step there."""

from functools import partial

from PySide6.QtCore import QModelIndex, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import (
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QPushButton,
)

from svmstudio.analysis import scenes
from svmstudio.ui.scenes.editor_form import SceneForm
from svmstudio.ui.scenes.player import ScenePlayer
from svmstudio.ui.widgets import tooltip
from svmstudio.ui.window import Window

KEYS = ("undo", "redo", "save", "save_as", "capture_scene", "next_scene", "previous_scene")
"""The window's commands whose keys work in the editor too."""


class SceneEditor(QDialog):
    def __init__(self, window: Window, player: ScenePlayer) -> None:
        super().__init__(window)
        self.setWindowTitle("Scenes")
        self._session = window.session
        self._player = player
        self.addActions([window.commands[name] for name in KEYS])
        self.list = QListWidget()
        self.list.setAccessibleName("Scenes")
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._go_to_row)
        self.list.model().rowsMoved.connect(self._follow_drop, Qt.ConnectionType.QueuedConnection)
        self.buttons: dict[str, QPushButton] = {}
        left = QGridLayout()
        left.addWidget(self.list, 0, 0, 1, 2)
        actions = (
            ("capture", "&Capture", player.capture, "Keep what is on show as a new scene"),
            (
                "update",
                "&Update",
                partial(player.apply, "Update scene", scenes.updated),
                "Replace this scene with what is on show",
            ),
            ("up", "Move u&p", partial(self._move, -1), ""),
            ("down", "Move do&wn", partial(self._move, 1), ""),
            ("delete", "&Delete", partial(player.apply, "Delete scene", scenes.deleted), "Undo brings it back"),
            ("borrow", "Add from…", window.commands["borrow_scenes"].trigger, "Take scenes from another lesson"),
            ("close", "Close", self.close, ""),
        )
        for place, (name, text, run, tip) in enumerate(actions):
            button = QPushButton(text, autoDefault=False)
            self.buttons[name] = button
            button.setToolTip(tooltip(tip))
            button.clicked.connect(lambda _=False, run=run: run())
            left.addWidget(button, 1 + place // 2, place % 2)
        self.form = SceneForm(window)
        player.leaving.connect(self.form.finish)
        window.documents.work_wanted.connect(self.form.finish)
        row = QHBoxLayout(self)
        row.addLayout(left, 1)
        row.addSpacing(8)
        row.addWidget(self.form, 2)
        self.resize(QSize(60, 36) * self._session.theme.text_px)
        self._session.change_committed.connect(self._follow)
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self.form.finish()

    def _go_to_row(self, row: int) -> None:
        if row >= 0 and row != self._session.project.scene and self.list.state() != QListWidget.State.DraggingState:
            self._player.go_to(row)

    def _move(self, by: int) -> None:
        self._player.apply("Move scene", lambda project: scenes.moved(project, project.scene + by))

    def _follow_drop(self, *_: QModelIndex | int) -> None:
        self._move(self.list.currentRow() - self._session.project.scene)

    def _follow(self) -> None:
        project = self._session.project
        count = len(project.scenes)
        with QSignalBlocker(self.list):
            while self.list.count() > count:
                self.list.takeItem(count)
            self.list.addItems([""] * (count - self.list.count()))
            for row, scene in enumerate(project.scenes):
                self.list.item(row).setText(f"{row + 1}.  {scene.shown_title}")
            self.list.setCurrentRow(project.scene if count else -1)
        possible = {"update": count, "delete": count, "up": project.scene, "down": project.scene + 1 < count}
        for name, enabled in possible.items():
            self.buttons[name].setEnabled(bool(enabled))
