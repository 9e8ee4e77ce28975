"""The open document. Everything that would replace or close the work comes through here.

One rule holds: a document is closed only after the user was asked (`_confirm_leaving`), or else it is kept and can be
reopened (`OpenDocuments.close`). Data never closes a lesson of the user's own: it is shown in that lesson
(`_open_data`).
"""

import os
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from svmstudio.analysis.lesson_writing import with_other_data
from svmstudio.analysis.scenes import is_changed, ready_to_play
from svmstudio.files.project.project_file import SUFFIX
from svmstudio.project.project import Project
from svmstudio.ui.documents.autosave import Autosave
from svmstudio.ui.documents.closed_work import ClosedWork, WorkNote, list_closed
from svmstudio.ui.documents.dialogs import ask, ask_destination, file_stem, show_warning
from svmstudio.ui.documents.document import Document, FileStamp, differs, stamp_of
from svmstudio.ui.documents.faults import FaultHandler
from svmstudio.ui.documents.file_queue import FileQueue
from svmstudio.ui.documents.open_documents import OpenDocuments
from svmstudio.ui.documents.preferences import remember_file, update_preferences
from svmstudio.ui.documents.project_saver import ProjectSaver
from svmstudio.ui.documents.recovery import AbandonedWork, offer_recovery
from svmstudio.ui.documents.window_closing import WindowClosing
from svmstudio.ui.key_names import key_name
from svmstudio.ui.session import Session
from svmstudio.worker.projects import read_project_isolated

Callback = Callable[[], object]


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
    lesson_data_opened = Signal()
    """New data is on show in the user's own lesson."""
    work_wanted = Signal()
    """The work is about to be saved, closed or set aside: anything still being typed must be committed."""
    earlier_work_found = Signal(ClosedWork)
    """The last state was found at the start, or changes were found to the data file or lesson that was just opened."""

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self.files = FileQueue(self)
        self._saver = ProjectSaver(window, self.files)
        self._saver.saved.connect(self._announce_save)
        self._open = OpenDocuments(window, session)
        self._closing = WindowClosing(window, session, self._open, self.files, self._confirm_leaving_all)
        self._closing.ended.connect(self.ended)

    @property
    def name(self) -> str:
        return self._open.shown.name

    @property
    def path(self) -> Path | None:
        return self._open.shown.path

    @property
    def set_aside(self) -> Project | None:
        """The work that is waiting for a visit to end."""
        return self._open.aside.project if self._open.aside else None

    def start(self, first: Project, path: Path | None, *, is_example: bool = True) -> None:
        """Begin a run: show `first`, offer any work that was left behind, and otherwise open `path`."""
        self._open.autosave = Autosave(self)
        self._open.autosave.failed.connect(lambda text: show_warning(self._window, "Autosave", text))
        FaultHandler(self._window, self.rescue)
        self.started.emit()
        self._session.open(Project() if path else first)
        offer_last = partial(self._find_earlier_work, lambda _: is_example)
        self.offer_recovery(partial(self.open, path) if path else offer_last)

    def offer_recovery(self, otherwise: Callback) -> None:
        """Offer the newest abandoned work. `otherwise` is called if there is none, or none is wanted."""
        offer_recovery(self._window, self.files, self._recover, otherwise)

    def replace(self, project: Project, notice: str = "", *, source: Path | None = None) -> None:
        """Make this a new untitled document. `source` is the data file that it was read from."""
        path = source.absolute() if source else None

        def finish() -> None:
            if path:
                remember_file(path)
                self._find_earlier_changes()

        self._open_data(Document(project, project, origin=str(path or "")), notice, finish)

    def replace_with_example(self, project: Project, notice: str = "") -> None:
        """As `replace`, for an example. It is not kept unless it is changed."""
        self._open_data(Document(project, project, is_built_in=True), notice)

    def replace_with_unsaved(self, project: Project, notice: str = "") -> None:
        """As `replace`, for points that no file holds."""
        self._open_data(Document(project, None), notice)

    def start_new(self, project: Project, then: Callback = _do_nothing) -> None:
        """Begin a new document from a blank canvas or a copy of a lesson. This closes any lesson too."""
        self._switch_to(Document(project, project, is_built_in=True), then)

    def _open_data(self, document: Document, notice: str, then: Callback = _do_nothing) -> None:
        """Show new data as a document of its own, or in the user's own lesson, ready to be captured."""

        def finish(words: str) -> None:
            then()
            self._announce(words)

        self.work_wanted.emit()
        if not self._open.shown.is_own_lesson:
            self._switch_to(document, partial(finish, notice))
            return
        self._session.abandon()
        before = self._session.project
        if self._open.autosave and is_changed(before):
            # No scene holds what is on show, and the undo history ends with this run.
            uncaptured = Project(before.data, before.settings, before.view, f"{self.name}, not captured")
            self._open.autosave.close(Document(uncaptured, uncaptured, had_changed=True))
        self._session.commit(with_other_data(before, document.project), f"Open {document.name}")
        self.lesson_data_opened.emit()
        finish(f"Your lesson is still open: {key_name('Ctrl+Shift+C')} adds this as a scene. {notice}".strip())

    def _announce(self, notice: str) -> None:
        if notice:
            self._session.noticed.emit(notice)

    def visit(self, lesson: Project, then: Callback | None = None) -> None:
        """Show a lesson, as it was left in this run, while the user's own work waits for `come_back`.

        `then` takes the place of the remarks on earlier changes to it.
        """
        is_shown = self._open.shown.is_visit and self._open.shown.origin == lesson.title
        left = [each for each in self._open.closed if each.is_visit and each.origin == lesson.title and not each.path]
        if left and not is_shown:
            notice = "This lesson is as you left it. Start it again to begin afresh."
            self._switch_to(left[-1], then or partial(self._announce, notice))
        else:
            document = Document(lesson, lesson, is_visit=True, is_built_in=True, origin=lesson.title)
            self._switch_to(document, then or (_do_nothing if is_shown else self._find_earlier_changes))

    def come_back(self, then: Callback = _do_nothing) -> None:
        """End the visit, and show the user's own work with its undo history."""

        def proceed() -> None:
            if self._open.aside:
                self._open.show(self._open.aside)
                then()

        if self._open.aside:
            self._confirm_leaving(proceed)

    def reopen_last(self) -> None:
        """Take back the last closing, whether of this run or of an earlier one."""
        if self._open.closed:
            self._switch_to(self._open.closed[-1])
        elif closed := list_closed():
            self.reopen(closed[0])
        else:
            self._session.noticed.emit("There is no closed work to reopen.")

    def reopen(self, work: ClosedWork, then: Callback = _do_nothing) -> None:
        """Show closed work again."""

        def show(document: Document) -> None:
            if self._open.autosave:
                self._open.autosave.note_reopening(document, work.folder)
            self._switch_to(document, then)

        autosave = self._open.autosave
        remembered = [each for each in self._open.closed if autosave and autosave.closed_folder_of(each) == work.folder]
        if work.file:
            self.open(work.file, then)
        elif remembered:
            self._switch_to(remembered[0], then)
        else:
            self.files.submit(work.read, show, lambda error: show_warning(self._window, "Reopen", str(error)))

    def _find_earlier_changes(self) -> None:
        origin = os.fsencode(self._open.shown.origin)
        self._find_earlier_work(lambda note: note.has_changed and note.origin == origin)

    def _find_earlier_work(self, is_wanted: Callable[[WorkNote], bool]) -> None:
        """Send `earlier_work_found` with the newest closed work that is wanted, unless the user has moved on."""
        document = self._open.shown

        def announce(closed: list[ClosedWork]) -> None:
            wanted = [work for work in closed if is_wanted(work.note)]
            if wanted and document is self._open.shown:
                self.earlier_work_found.emit(wanted[0])

        if self._open.autosave:
            self._open.autosave.list_closed(announce)

    def _recover(self, work: AbandonedWork) -> None:
        """Open recovered work. It has no file, so that saving it cannot overwrite a newer one unasked."""

        def proceed() -> None:
            document = Document(work.project, None, recovered_name=work.name)
            if self._open.autosave:
                self._open.autosave.take_over(document, work.slot)
            self._open.show(document)
            self._session.noticed.emit("Your work is back. Save it to keep it.")
            self._find_earlier_work(lambda note: note.set_aside == work.slot.name)

        self._confirm_leaving_all(proceed, cancelled=work.slot.release)

    def open(self, path: Path, then: Callback = _do_nothing) -> None:
        """Open a project or a data file. If that fails, the present work is untouched."""
        path = path.absolute()
        if path.suffix.lower() == SUFFIX:
            # Asking comes first, since the answer may be to save into this very file.
            self._confirm_leaving_all(partial(self._read, path, then))
        else:
            self.data_file_requested.emit(path)

    def save(self, then: Callback = _do_nothing) -> None:
        def proceed() -> None:
            if self.path:
                self._write(self._open.shown, then, self.path, self._open.shown.stamp)
            else:
                self.save_as(then)

        self.work_wanted.emit()
        self.files.when_idle(proceed)

    def save_as(self, then: Callback = _do_nothing) -> None:
        self.work_wanted.emit()
        self._save_as(self._open.shown, then)

    def _save_as(self, document: Document, then: Callback) -> None:
        self.ask_destination("Save the project", {"SVM Studio project": SUFFIX}, partial(self._write, document, then))

    def _write(self, document: Document, then: Callback, path: Path, expected: FileStamp = None) -> None:
        self._saver.write(document, path, expected, then, partial(self._save_as, document, then))

    def remember_folder_of(self, path: Path) -> None:
        """Have the next file dialog start beside this file."""
        self.files.submit(partial(update_preferences, folder=str(path.parent)), lambda _: None, lambda _: None)

    def ask_destination(
        self, title: str, kinds: Mapping[str, str], chosen: Callable[[Path], object], ending: str = ""
    ) -> None:
        """Ask where to save a file of one of these kinds, suggesting the document's name followed by `ending`."""

        def accept(path: Path) -> None:
            self.remember_folder_of(path)
            chosen(path)

        folder = self.path.parent if self.path else None
        stem = file_stem(self.name) + ending
        if ".py" in kinds.values():
            # Python can import only a name of letters, digits and underscores that starts with no digit.
            stem = re.sub(r"^(?=\d)", "svm_", re.sub(r"\W+", "_", stem))
        ask_destination(self._window, title, kinds, accept, stem=stem, folder=folder)

    def rescue(self) -> str:
        """Copy all unsaved work to disk now, and return a sentence on how that went."""
        self.work_wanted.emit()
        return self._open.rescue()

    def may_close(self) -> bool:
        """Return whether the window can close now. If not, it is closed later, once the work is safe."""
        self.work_wanted.emit()
        return self._closing.may_close()

    def close_and_keep(self) -> None:
        """Close the window with no question. Work that has no file is kept as closed work."""
        self.work_wanted.emit()
        for document in self._open.all:
            document.waive_saving()
        self._window.close()

    def _switch_to(self, document: Document, then: Callback = _do_nothing) -> None:
        """Show a document in place of the open ones. A lesson takes the place of another lesson only."""

        def proceed() -> None:
            self._open.show(document, aside=(self._open.aside or self._open.shown) if document.is_visit else None)
            then()

        if not document.is_visit:
            self._confirm_leaving_all(proceed)
        elif self._open.aside:
            self._confirm_leaving(proceed)
        else:
            self.work_wanted.emit()
            proceed()

    def _confirm_leaving_all(self, proceed: Callback, cancelled: Callback = _do_nothing) -> None:
        """Confirm leaving the shown document, and then any modified one that was set aside, showing it first."""

        def check_aside() -> None:
            if self._open.aside and self._open.must_ask(self._open.aside):
                self._open.show(self._open.aside)
                self._confirm_leaving(proceed, cancelled)
            else:
                proceed()

        self._confirm_leaving(check_aside, cancelled)

    def _confirm_leaving(self, proceed: Callback, cancelled: Callback = _do_nothing) -> None:
        """Call `proceed` once the shown document is unmodified, saved, or discarded by the user."""

        def check() -> None:
            self.work_wanted.emit()
            if not self._open.must_ask(self._open.shown):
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

    def _read(self, path: Path, then: Callback) -> None:
        before = self._open.shown.project

        def read() -> Document:
            stamp = stamp_of(path)
            project = ready_to_play(read_project_isolated(path))
            remember_file(path)
            return Document(project, project, path, stamp)

        def show(document: Document) -> None:
            self.work_wanted.emit()
            if differs(self._open.shown.project, before):
                self.open(path, then)
            else:
                self._open.show(document)
                then()

        self.files.submit(read, show, lambda error: show_warning(self._window, "Open", str(error)))

    def _announce_save(self, path: Path) -> None:
        self._open.refresh()
        self._session.noticed.emit(f"Saved {path.name}")
