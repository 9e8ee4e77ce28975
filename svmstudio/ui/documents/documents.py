"""The open document. Everything that would replace or close the work comes through here."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from svmstudio.analysis.scenes import ready_to_play
from svmstudio.core.errors import SaveError, StudioError
from svmstudio.files.project.project_file import SUFFIX, write_project
from svmstudio.project.project import Project
from svmstudio.ui.documents.autosave import Autosave
from svmstudio.ui.documents.dialogs import ask, ask_destination, file_stem, show_warning
from svmstudio.ui.documents.document import Document, FileStamp, differs, stamp_of
from svmstudio.ui.documents.faults import NOT_RESCUED, FaultHandler
from svmstudio.ui.documents.file_queue import FileQueue
from svmstudio.ui.documents.preferences import remember_file, update_preferences
from svmstudio.ui.documents.recovery import AbandonedWork, offer_recovery
from svmstudio.ui.session import Session
from svmstudio.worker.projects import read_project_isolated

Callback = Callable[[], object]


class _ChangedOnDiskError(SaveError):
    pass


def _do_nothing() -> None:
    pass


class Documents(QObject):
    """No method waits for the user or the disk. `then` is called only once the action has succeeded."""

    started = Signal()
    """A run of the application has begun. A window that a test or the self-test builds never sends it."""
    ended = Signal()
    """That run's window is about to close, with all work safe."""
    data_file_requested = Signal(Path)
    """A file that is not a project is to be opened."""

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self.files = FileQueue(self)
        self._shown = Document(self._session.project, self._session.project)
        self._aside: Document | None = None
        self._arriving: Document | None = None
        """The document whose project the session has been asked to open."""
        self._autosave: Autosave | None = None
        self._closing = False
        self._session.opened.connect(self._adopt_opened_project)
        self._session.change_committed.connect(self._refresh)
        self._refresh()

    @property
    def name(self) -> str:
        return self._shown.name

    @property
    def path(self) -> Path | None:
        return self._shown.path

    @property
    def set_aside(self) -> Project | None:
        """The work that is waiting for a visit to end."""
        return self._aside.project if self._aside else None

    def start(self, first: Project, path: Path | None) -> None:
        """Begin a run: show `first`, offer any work that was left behind, and otherwise open `path`."""
        self._autosave = Autosave(self)
        self._autosave.failed.connect(lambda text: show_warning(self._window, "Autosave", text))
        FaultHandler(self._window, self.rescue)
        self.started.emit()
        self._session.open(Project() if path else first)
        self.offer_recovery(partial(self.open, path) if path else _do_nothing)

    def offer_recovery(self, otherwise: Callback) -> None:
        """Offer the newest abandoned work. `otherwise` is called if there is none, or none is wanted."""
        offer_recovery(self._window, self.files, self._recover, otherwise)

    def replace(self, project: Project, then: Callback = _do_nothing, *, source: Path | None = None) -> None:
        """Make this a new untitled document, asking first. `source` is the data file that it was read from."""

        def proceed() -> None:
            self._show(Document(project, project))
            if source:
                remember_file(source.absolute())
            then()

        self._confirm_leaving_all(proceed)

    def visit(self, project: Project, then: Callback = _do_nothing) -> None:
        """Show an untitled project, such as a lesson, while the user's own work waits for `come_back`."""

        def proceed() -> None:
            self._show(Document(project, project, is_visit=True), aside=self._aside or self._shown)
            then()

        if self._aside:
            self._confirm_leaving(proceed)
        else:
            proceed()

    def come_back(self, then: Callback = _do_nothing) -> None:
        """End the visit, asking first if it has left work of its own."""

        def proceed() -> None:
            if self._aside:
                self._show(self._aside)
            then()

        if self._aside:
            self._confirm_leaving(proceed)

    def _recover(self, work: AbandonedWork) -> None:
        """Open recovered work. It has no file, so that saving it cannot overwrite a newer one unasked."""

        def proceed() -> None:
            document = Document(work.project, None, recovered_name=work.name)
            if self._autosave:
                self._autosave.take_over(document, work.slot)
            self._show(document)
            self._session.noticed.emit("Your work is back. Save it to keep it.")

        self._confirm_leaving_all(proceed, cancelled=work.slot.release)

    def open(self, path: Path) -> None:
        """Open a project or a data file. If that fails, the present work is untouched."""
        path = path.absolute()
        if path.suffix.lower() == SUFFIX:
            # Asking comes first, since the answer may be to save into this very file.
            self._confirm_leaving_all(partial(self._read, path))
        else:
            self.data_file_requested.emit(path)

    def save(self, then: Callback = _do_nothing) -> None:
        def proceed() -> None:
            if self.path:
                self._write(self.path, self._shown.stamp, then)
            else:
                self.save_as(then)

        self.files.when_idle(proceed)

    def save_as(self, then: Callback = _do_nothing) -> None:
        kinds = {"SVM Studio project": SUFFIX}
        self.ask_destination("Save the project", kinds, lambda path: self._write(path, None, then))

    def ask_destination(
        self, title: str, kinds: Mapping[str, str], chosen: Callable[[Path], object], ending: str = ""
    ) -> None:
        """Ask where to save a file of one of these kinds, suggesting the document's name followed by `ending`."""

        def accept(path: Path) -> None:
            self.files.submit(partial(update_preferences, folder=str(path.parent)), lambda _: None, lambda _: None)
            chosen(path)

        folder = self.path.parent if self.path else None
        ask_destination(self._window, title, kinds, accept, stem=file_stem(self.name) + ending, folder=folder)

    def may_close(self) -> bool:
        """Return whether the window can close now. If not, it is closed later, once the work is safe."""
        if not self._closing and (self.files.busy or any(each.is_modified for each in self._open_documents())):
            self._confirm_leaving_all(lambda: QTimer.singleShot(0, self, self._close_window))
            return False
        if self._autosave:
            self.ended.emit()
            self._autosave.close()
            self._autosave = None
        return True

    def _close_window(self) -> None:
        self._closing = True
        self._window.close()
        self._closing = False

    def _open_documents(self) -> list[Document]:
        return [self._shown, self._aside] if self._aside else [self._shown]

    def _confirm_leaving_all(self, proceed: Callback, cancelled: Callback = _do_nothing) -> None:
        """Confirm leaving the shown document, and then any modified one that was set aside, showing it first."""

        def check_aside() -> None:
            if self._aside and self._aside.is_modified:
                self._show(self._aside)
                self._confirm_leaving(proceed, cancelled)
            else:
                proceed()

        self._confirm_leaving(check_aside, cancelled)

    def _confirm_leaving(self, proceed: Callback, cancelled: Callback = _do_nothing) -> None:
        """Call `proceed` once the shown document is unmodified, saved, or discarded by the user."""

        def check() -> None:
            if not self._shown.is_modified:
                proceed()
                return
            ask(
                self._window,
                "Unsaved work",
                f"Save the changes to “{self.name}”?\n\nThey will be lost otherwise.",
                # The user may edit further while a long save is under way, so the check is made again.
                safe=("&Save", lambda: self.save(partial(self.files.when_idle, check))),
                destructive=("Do&n't save", proceed),
                cancel=("Cancel", cancelled),
            )

        self.files.when_idle(check)

    def _read(self, path: Path) -> None:
        before = self._shown.project

        def read() -> Document:
            stamp = stamp_of(path)
            project = ready_to_play(read_project_isolated(path))
            remember_file(path)
            return Document(project, project, path, stamp)

        def show(document: Document) -> None:
            if differs(self._shown.project, before):
                self.open(path)
            else:
                self._show(document)

        self.files.submit(read, show, lambda error: show_warning(self._window, "Open", str(error)))

    def _write(self, path: Path, expected: FileStamp, then: Callback) -> None:
        """Save, unless the file is no longer the `expected` one. With None, whatever is there is replaced."""
        document = self._shown
        project = self._shown.project

        def write() -> FileStamp:
            if expected and stamp_of(path) not in (expected, None):
                raise _ChangedOnDiskError(f"“{path.name}” has been changed by another window or program.")
            write_project(path, project)
            remember_file(path)
            return stamp_of(path)

        def finish(stamp: FileStamp) -> None:
            document.path = path
            document.stamp = stamp
            document.saved = project
            self._refresh()
            self._session.noticed.emit(f"Saved {path.name}")
            then()

        def fail(error: StudioError) -> None:
            if isinstance(error, _ChangedOnDiskError) and document is self._shown:
                ask(
                    self._window,
                    "Save",
                    f"{error}\n\nReplacing it would lose those changes.",
                    safe=("Save &as…", partial(self.save_as, then)),
                    destructive=("&Replace it", partial(self._write, path, None, then)),
                )
            else:
                show_warning(self._window, "Save", f"{error}\n\nYour work is still open.")

        self.files.submit(write, finish, fail)

    def _show(self, document: Document, aside: Document | None = None) -> None:
        self._arriving = document
        self._aside = aside
        self._session.open(document.project)

    def _adopt_opened_project(self) -> None:
        """Start a new document whenever the session opens a project, so that it is never saved into the old file."""
        project = self._session.project
        self._shown = self._arriving or Document(project, project)
        self._arriving = None

    def _refresh(self) -> None:
        """Bring the document, the window's title and the autosave up to date with the session."""
        self._shown.project = self._session.committed
        # Qt shows the modified mark in place of "[*]", and reads a doubled one as text.
        self._window.setWindowTitle(f"{self.name.replace('[*]', '[*][*]')}[*] — SVM Studio")
        self._window.setWindowModified(self._shown.is_modified)
        if self._autosave:
            # Sliders moved in a lesson must not be offered after a crash ahead of the work that was set aside.
            if self._aside and not self._shown.is_modified:
                self._autosave.follow([self._aside])
            else:
                self._autosave.follow(self._open_documents())

    def rescue(self) -> str:
        """Copy all unsaved work to disk now, and return a sentence on how that went."""
        # The fault may have come between an edit and its signal.
        self._refresh()
        if not (self._autosave and any(each.has_changed for each in self._open_documents())):
            return "There was no unsaved work."
        if self._autosave.rescue():
            return "Your work is safe: a copy was saved, and will be offered if SVM Studio has to be restarted."
        return NOT_RESCUED
