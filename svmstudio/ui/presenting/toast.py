"""Notices while the status line is out of sight."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QLabel

from svmstudio.ui.session import Session
from svmstudio.ui.status import NOTICE_MS
from svmstudio.ui.workspace import Workspace

INSET = 12


class Toast(QLabel):
    """A notice drawn over the bottom of the canvas, so that the layout does not change when it appears."""

    def __init__(self, session: Session, workspace: Workspace) -> None:
        super().__init__(workspace.parentWidget(), textFormat=Qt.TextFormat.PlainText, wordWrap=True, margin=8)
        self._session = session
        self._workspace = workspace
        self.setAccessibleName("Notice")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._hide_timer = QTimer(self, singleShot=True, interval=NOTICE_MS)
        self._hide_timer.timeout.connect(self.hide)
        session.noticed.connect(self._announce)
        session.history.indexChanged.connect(self._dismiss)
        session.opened.connect(self._dismiss)
        session.restyled.connect(self._dismiss)
        workspace.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._hide_timer.isActive():
            QTimer.singleShot(0, self, self._appear)
        return False

    def _announce(self, text: str) -> None:
        theme = self._session.theme
        self.setStyleSheet(f"color: {theme.paper}; background: {theme.ink}; border-radius: 7px")
        self.setText(text)
        self._hide_timer.start()
        # A notice often comes with a change of scene, which resizes the canvas first.
        QTimer.singleShot(0, self, self._appear)

    def _appear(self) -> None:
        self.ensurePolished()
        workspace = self._workspace
        part = workspace.main_part
        whole = (self.parentWidget() or workspace).rect()
        area = part.rect().translated(workspace.pos() + part.pos()) if workspace.isVisible() else whole
        one_line = self.fontMetrics().horizontalAdvance(self.text()) + 2 * (self.margin() + INSET)
        width = min(one_line, area.width() - 2 * INSET)
        height = self.heightForWidth(width)
        self.setGeometry(area.x() + (area.width() - width) // 2, area.bottom() - height - INSET, width, height)
        self.raise_()
        self.setVisible(self._hide_timer.isActive())

    def _dismiss(self) -> None:
        self._hide_timer.stop()
        self.hide()
