"""The help window: the glossary, the keys and the credits, a tab each."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QTabWidget, QTextBrowser, QVBoxLayout

from svmstudio.ui.help.topics import about, glossary, shortcuts
from svmstudio.ui.window import Window

TOPICS = ("Glossary", "Keyboard and mouse", "About")


class HelpDialog(QDialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.setWindowTitle("SVM Studio help")
        self._window = window
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.setAccessibleName("Help topics")
        self.pages = {topic: QTextBrowser() for topic in TOPICS}
        for topic, page in self.pages.items():
            page.setAccessibleName(topic)
            page.document().setDocumentMargin(10)
            self.tabs.addTab(page, topic)
        self.addAction("Close", QKeySequence.StandardKey.Close, self.close)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        column.addWidget(self.tabs)
        window.session.restyled.connect(self._fill_pages)

    def show_topic(self, topic: str) -> None:
        self._fill_pages()
        self.tabs.setCurrentWidget(self.pages[topic])
        if not self.isVisible():
            self.resize(self._window.size() * 0.92)
        self.show()
        self.activateWindow()
        self.pages[topic].setFocus()

    def _fill_pages(self) -> None:
        session = self._window.session
        texts = (glossary(session.say), shortcuts(self._window.commands), about())
        for page, text in zip(self.pages.values(), texts, strict=True):
            page.document().setDefaultStyleSheet(f"h2, h3 {{ color: {session.theme.accent}; }}")
            page.setHtml(text)
