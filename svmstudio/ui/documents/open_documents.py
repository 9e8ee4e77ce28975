"""Which document is shown, which is set aside and which were closed. The title and the autosave follow them."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from svmstudio.ui.documents.autosave import Autosave
from svmstudio.ui.documents.document import Document
from svmstudio.ui.documents.faults import NOT_RESCUED
from svmstudio.ui.session import Session


class OpenDocuments(QObject):
    """It asks the user nothing. `Documents` does that first."""

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self.shown = Document(session.project, session.project, is_built_in=True)
        self.aside: Document | None = None
        """The user's own work, while a lesson is shown."""
        self.closed: list[Document] = []
        """The last document that was closed, and before it the changed lessons. These keep their undo histories."""
        self.autosave: Autosave | None = None
        """There is one only during a run of the application."""
        self._arriving: Document | None = None
        """The document whose project the session has been asked to open."""
        session.opened.connect(self._adopt_opened_project)
        session.change_committed.connect(self.refresh)
        self.refresh()

    @property
    def all(self) -> list[Document]:
        return [self.shown, self.aside] if self.aside else [self.shown]

    def must_ask(self, document: Document) -> bool:
        """Return whether closing the document needs a question. While no copy can be kept, any change does."""
        return document.is_modified or bool(self.autosave and self.autosave.is_failing and document.has_changed)

    def show(self, document: Document, aside: Document | None = None) -> None:
        """Show this document, and close the open ones that it leaves out. The user must have been asked first."""
        self.shown.history = self._session.history.snapshot()
        leaving = [each for each in reversed(self.all) if each not in (document, aside)]
        kept = [each for each in leaving if each.has_changed and not self.must_ask(each)]
        for each in leaving:
            self.close(each)
        self.closed = [each for each in self.closed if each is not document]
        self._arriving = document
        self.aside = aside
        self._session.open(document.project, document.history)
        if kept:
            self._session.noticed.emit(f"Your changes to “{kept[-1].name}” are kept: see File ▸ Reopen closed work.")

    def close(self, document: Document) -> None:
        """Keep the document for reopening, without any changes that the user chose not to save."""
        if self.must_ask(document):
            if self.autosave:
                self.autosave.discard(document)
            if not document.path:
                return
            document = document.as_saved()
        if not document.is_work:
            if self.autosave:
                self.autosave.discard(document)
            return
        lessons = [each for each in self.closed if each.is_visit and each.origin != document.origin]
        self.closed = [*lessons, document]
        if self.autosave:
            self.autosave.close(document)

    def refresh(self) -> None:
        """Bring the document, the window's title and the autosave up to date with the session."""
        self.shown.project = self._session.committed
        # Qt shows the modified mark in place of "[*]", and reads a doubled one as text.
        self._window.setWindowTitle(f"{self.shown.name.replace('[*]', '[*][*]')}[*] — SVM Studio")
        self._window.setWindowModified(self.shown.is_modified)
        if self.autosave:
            self.autosave.follow(self.shown, self.aside)

    def rescue(self) -> str:
        """Copy all unsaved work to disk now, and return a sentence on how that went."""
        # The fault may have come between an edit and its signal.
        self.refresh()
        is_rescued = self.autosave is None or self.autosave.rescue()
        if not (self.autosave and any(each.has_changed for each in self.all)):
            return "There was no unsaved work."
        if is_rescued:
            return "Your work is safe: a copy was saved, and will be offered if SVM Studio has to be restarted."
        return NOT_RESCUED

    def _adopt_opened_project(self) -> None:
        """Start a new document whenever the session opens a project, so that it is never saved into the old file."""
        project = self._session.project
        self.shown = self._arriving or Document(project, project, is_built_in=True)
        self._arriving = None
