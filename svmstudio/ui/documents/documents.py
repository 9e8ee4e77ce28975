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
from svmstudio.ui.documents.document import Document, Stamp, differs, stamp_of
from svmstudio.ui.documents.faults import NOT_RESCUED, FaultHandler
from svmstudio.ui.documents.file_queue import FileQueue
from svmstudio.ui.documents.preferences import remember, remember_file
from svmstudio.ui.documents.recovery import AbandonedWork, offer_recovery
from svmstudio.ui.session import Session
from svmstudio.worker.projects import read_smoothly

Then = Callable[[], object]


class _ChangedOnDiskError(SaveError):
    pass


def _nothing() -> None:
    pass


class Documents(QObject):
    """No method waits for the user or the disk. `then` is called only if the thing has really happened."""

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
        self._autosave: Autosave | None = None
        self._leaving = False
        self._session.opened.connect(self._begin)
        self._session.change_committed.connect(self._follow)
        self._follow()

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
        """Begin a real run: show `first`, offer any work that was left behind, and otherwise open `path`."""
        self._autosave = Autosave(self)
        self._autosave.failed.connect(lambda text: show_warning(self._window, "Autosave", text))
        FaultHandler(self._window, self.rescue)
        self.started.emit()
        self._session.open(Project() if path else first)
        self.offer_recovery(partial(self.open, path) if path else _nothing)

    def offer_recovery(self, otherwise: Then) -> None:
        """Offer the newest abandoned work. `otherwise` is called if there is none, or none is wanted."""
        offer_recovery(self._window, self.files, self._recover, otherwise)

    def replace(self, project: Project, then: Then = _nothing, *, source: Path | None = None) -> None:
        """Make this a new untitled document, asking first. `source` is the data file that it was read from."""

        def proceed() -> None:
            self._show(Document(project, project))
            if source:
                remember_file(source.absolute())
            then()

        self._once_all_safe(proceed)

    def visit(self, project: Project, then: Then = _nothing) -> None:
        """Show an untitled project, such as a lesson, while the user's own work waits for `come_back`."""

        def proceed() -> None:
            self._show(Document(project, project, is_visit=True), aside=self._aside or self._shown)
            then()

        if self._aside:
            self._once_safe(proceed)
        else:
            proceed()

    def come_back(self, then: Then = _nothing) -> None:
        """End the visit, asking first if it has left work of its own."""

        def proceed() -> None:
            if self._aside:
                self._show(self._aside)
            then()

        if self._aside:
            self._once_safe(proceed)

    def _recover(self, work: AbandonedWork) -> None:
        """Open recovered work. It has no file, so that saving it cannot overwrite a newer one unasked."""

        def proceed() -> None:
            document = Document(work.project, None, recovered_name=work.name)
            if self._autosave:
                self._autosave.take_over(document, work.slot)
            self._show(document)
            self._session.noticed.emit("Your work is back. Save it to keep it.")

        self._once_all_safe(proceed, cancelled=work.slot.release)

    def open(self, path: Path) -> None:
        """Open a project or a data file. If that fails, the present work is untouched."""
        path = path.absolute()
        if path.suffix.lower() == SUFFIX:
            # Asking comes first, since the answer may be to save into this very file.
            self._once_all_safe(partial(self._read, path))
        else:
            self.data_file_requested.emit(path)

    def save(self, then: Then = _nothing) -> None:
        def proceed() -> None:
            if self.path:
                self._write(self.path, self._shown.stamp, then)
            else:
                self.save_as(then)

        self.files.when_idle(proceed)

    def save_as(self, then: Then = _nothing) -> None:
        kinds = {"SVM Studio project": SUFFIX}
        self.ask_destination("Save the project", kinds, lambda path: self._write(path, None, then))

    def ask_destination(
        self, title: str, kinds: Mapping[str, str], chosen: Callable[[Path], object], ending: str = ""
    ) -> None:
        """Ask where to save a file of one of these kinds, suggesting the document's name followed by `ending`."""

        def accept(path: Path) -> None:
            self.files.submit(partial(remember, folder=str(path.parent)), lambda _: None, lambda _: None)
            chosen(path)

        folder = self.path.parent if self.path else None
        ask_destination(self._window, title, kinds, accept, stem=file_stem(self.name) + ending, folder=folder)

    def may_close(self) -> bool:
        """Return whether the window can close now. If not, it is closed later, once the work is safe."""
        if not self._leaving and (self.files.busy or any(each.is_modified for each in self._open_documents())):
            self._once_all_safe(lambda: QTimer.singleShot(0, self, self._leave))
            return False
        if self._autosave:
            self.ended.emit()
            self._autosave.close()
            self._autosave = None
        return True

    def _leave(self) -> None:
        self._leaving = True
        self._window.close()
        self._leaving = False

    def _open_documents(self) -> list[Document]:
        return [self._shown, self._aside] if self._aside else [self._shown]

    def _once_all_safe(self, proceed: Then, cancelled: Then = _nothing) -> None:
        """As `_once_safe`, and work that was set aside is brought back into sight to be asked about."""

        def check_aside() -> None:
            if self._aside and self._aside.is_modified:
                self._show(self._aside)
                self._once_safe(proceed, cancelled)
            else:
                proceed()

        self._once_safe(check_aside, cancelled)

    def _once_safe(self, proceed: Then, cancelled: Then = _nothing) -> None:
        """Proceed once nothing of the shown document would be lost, or the user has let it go."""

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
        let_go = self._shown.project

        def read() -> Document:
            stamp, project = stamp_of(path), ready_to_play(read_smoothly(path))
            remember_file(path)
            return Document(project, project, path, stamp)

        def show(document: Document) -> None:
            if differs(self._shown.project, let_go):
                self.open(path)
            else:
                self._show(document)

        self.files.submit(read, show, lambda error: show_warning(self._window, "Open", str(error)))

    def _write(self, path: Path, expected: Stamp, then: Then) -> None:
        """Save, unless the file is no longer the `expected` one. With None, whatever is there is replaced."""
        document, project = self._shown, self._shown.project

        def write() -> Stamp:
            if expected and stamp_of(path) not in (expected, None):
                raise _ChangedOnDiskError(f"“{path.name}” has been changed by another window or program.")
            write_project(path, project)
            remember_file(path)
            return stamp_of(path)

        def finish(stamp: Stamp) -> None:
            document.path, document.stamp, document.saved = path, stamp, project
            self._follow()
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
        self._arriving, self._aside = document, aside
        self._session.open(document.project)

    def _begin(self) -> None:
        """Whoever opened another project, it must not be saved into the last one's file."""
        project = self._session.project
        self._shown, self._arriving = self._arriving or Document(project, project), None

    def _follow(self) -> None:
        self._shown.project = self._session.committed
        # Qt shows the modified mark in place of "[*]", and reads a doubled one as text.
        self._window.setWindowTitle(f"{self.name.replace('[*]', '[*][*]')}[*] — SVM Studio")
        self._window.setWindowModified(self._shown.is_modified)
        if self._autosave:
            # Sliders moved in a lesson must not be offered after a crash ahead of the work that was set aside.
            idle_visit = self._aside and not self._shown.is_modified
            self._autosave.follow(self._open_documents()[1 if idle_visit else 0 :])

    def rescue(self) -> str:
        """Copy all unsaved work to disk now, and return a sentence on how that went."""
        # The fault may have come between an edit and its signal.
        self._follow()
        if not (self._autosave and any(each.has_changed for each in self._open_documents())):
            return "There was no unsaved work."
        if self._autosave.rescue():
            return "Your work is safe: a copy was saved, and will be offered if SVM Studio has to be restarted."
        return NOT_RESCUED
