"""The open project, its undo history, and the frame that the views show."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from svmstudio.analysis.analyst import Analysis, Request, analysed_part, failed_model
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.projection import without_outdated_window
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.errors import StudioError
from svmstudio.core.findings import Reason, Verdict
from svmstudio.core.multiclass import Sides
from svmstudio.project.notation import Notation, in_notation
from svmstudio.project.project import Project
from svmstudio.project.view import NAVIGATION, Layer, without_navigation
from svmstudio.ui.runner import Runner
from svmstudio.ui.theme import Theme, system_theme
from svmstudio.ui.undo import NO_HISTORY, UndoHistory, UndoStack
from svmstudio.worker import jobs
from svmstudio.worker.process import Worker

# A solve that takes longer than this is shown as under way, with Cancel.
SLOW_MS = 250
PACE_MS = 40


class Session(QObject):
    """Every change goes through here. GUI thread only.

    A change sends `changed`, then `change_committed` unless a gesture is under way. One request then goes to the
    worker, and `refreshed` comes last. Each result from the worker sends `refreshed` alone.
    """

    changed = Signal()
    """The project changed, perhaps in the middle of a gesture."""
    refreshed = Signal()
    """The frame changed: the project, the analysis, or whether a solve is under way."""
    paced = Signal()
    """Follows `refreshed`, but at most every PACE_MS in a drag on the canvas, which so has most of the time."""
    change_committed = Signal()
    """`committed` changed. Gestures do not send this until they end."""
    opened = Signal()
    """Another project took this one's place. Changes are ignored until every listener has heard of that."""
    restyled = Signal()
    staged = Signal()
    """`is_staged` changed."""
    kernel_slip_changed = Signal()
    noticed = Signal(str)
    """A short message for the user."""

    def __init__(self, parent: QObject, worker: Worker | None = None, notation: Notation = "statistics") -> None:
        super().__init__(parent)
        self.frame = Frame(Project().with_view(notation=notation))
        self.notation = notation
        """The user's setting. Every project that is shown takes it, and is saved with it."""
        self.theme = system_theme()
        self.history = UndoStack(self, self._apply_step)
        self.runner = Runner(self, worker)
        self.is_staged = False
        """Whether a scene is shown as its audience sees it, without the window's panels."""
        self.is_slow = False
        """Whether the solve under way has lasted long enough to say so."""
        self.has_kernel_slip = False
        """Whether the kernel's field holds a formula that was refused, and so not the model's."""
        self._before_gesture: Project | None = None
        self._viewport: Viewport | None = None
        self._last_request: Request | None = None
        self._is_announcing = False
        self._is_opening = False
        self._is_window_held = False
        self._cancelled = False
        self._attempt = 0
        self._provisional = False
        """The analysis was made during a gesture, so the final solve is still to come."""
        self._slow = QTimer(self, singleShot=True, interval=SLOW_MS)
        self._slow.timeout.connect(self._update_is_slow)
        self._pace = QTimer(self, singleShot=True, interval=PACE_MS)
        self._pace.timeout.connect(self.paced)

    @property
    def project(self) -> Project:
        return self.frame.project

    @property
    def committed(self) -> Project:
        """The project without the gesture that is under way."""
        return self._before_gesture or self.project

    @property
    def in_gesture(self) -> bool:
        return self._before_gesture is not None

    @property
    def is_settled(self) -> bool:
        """Whether no gesture is under way and no further result is to come."""
        return not (self.runner.busy or self.in_gesture or self.frame.is_behind)

    @property
    def viewport(self) -> Viewport | None:
        """The part of the plane that fields and contours are computed for. The canvas keeps it up to date."""
        return self._viewport

    @viewport.setter
    def viewport(self, viewport: Viewport) -> None:
        if viewport != self._viewport:
            self._viewport = viewport
            self._request_analysis()

    def say(self, text: str) -> str:
        """Return one of our own texts in the chosen notation."""
        return in_notation(text, self.notation)

    def set_notation(self, notation: Notation) -> None:
        self.notation = notation
        self.navigate(notation=notation)

    def open(self, project: Project, history: UndoHistory = NO_HISTORY) -> None:
        """Replace the project and its history. Asking about unsaved work is the caller's job."""
        self.runner.cancel()
        self._before_gesture = None
        self._last_request = None
        self._cancelled = False
        self.is_slow = False
        project = self._in_notation(project)
        self.frame = Frame(project)
        with self._announcing(), self._opening():
            self.history.restore(history)
            self.opened.emit()
        self._show(project)

    def commit(self, project: Project, text: str) -> None:
        """Make one undoable step. It includes and ends the gesture that is under way."""
        if self._is_opening:
            return
        before = self.committed
        project = without_outdated_window(before, project)
        self._before_gesture = None
        self._show(project)
        if _without_navigation(before) != _without_navigation(project):
            self.history.record(text, before, project)

    def edit(self, text: str, change: Callable[[Project], Project]) -> bool:
        """Commit a change that may be refused, in which case the user is told why and nothing changes."""
        try:
            project = change(self.project)
        except StudioError as error:
            self.noticed.emit(str(error))
            return False
        self.commit(project, text)
        return True

    def preview(self, project: Project) -> None:
        """Show a state in the middle of a gesture. `commit` or `abandon` ends it."""
        if self._is_opening:
            return
        self._before_gesture = self.committed
        self._show(project)

    def abandon(self) -> None:
        """End the gesture as if it had not begun."""
        start = self._before_gesture
        self._before_gesture = None
        if start:
            self._show(start)

    def show_layer(self, layer: Layer, shown: bool) -> None:
        self.commit(self.project.with_layer(layer, shown), "Show layer" if shown else "Hide layer")

    def navigate(self, **changes: Any) -> None:
        """Change fields of the view that are named in NAVIGATION. This is saved, but is not an undo step."""
        project = self.project.with_view(**changes)
        if self._before_gesture:
            self._before_gesture = self._before_gesture.with_view(**changes)
        if any(getattr(self.project.view, name) != value for name, value in changes.items()):
            self._show(project)

    def choose_machine(self, sides: Sides | None) -> None:
        """Show one machine of several classes, or with None the whole model."""
        self.navigate(machine=sides, window=self.project.view.showing_machine(sides).window)

    def hold_window(self, *, held: bool) -> None:
        """Put off refitting the view while a mouse button is down on the canvas, or catch up with it afterwards."""
        self._is_window_held = held
        if self._with_fitted_window(self.frame) is not self.frame:
            self._show(self.project)

    def undo(self) -> None:
        """Take back the gesture under way, else the last step."""
        if self.in_gesture:
            self.abandon()
        else:
            self.history.undo()

    def redo(self) -> None:
        if not self.in_gesture:
            self.history.redo()

    def mark_kernel_slip(self, has_slip: bool) -> None:
        self.has_kernel_slip = has_slip
        self.kernel_slip_changed.emit()

    def restyle(self, theme: Theme) -> None:
        self.theme = theme.for_project(self.project)
        self.restyled.emit()

    def stage(self, *, is_staged: bool) -> None:
        if is_staged != self.is_staged:
            self.is_staged = is_staged
            self.staged.emit()

    def cancel(self) -> None:
        """Stop the solve, and show what it reached."""
        self._cancelled = True
        self.runner.stop()

    def resume(self) -> None:
        """Carry on with a solve that stopped."""
        self._cancelled = False
        self._attempt += 1
        self._request_analysis()
        self._send_refreshed()

    @contextmanager
    def _announcing(self) -> Iterator[None]:
        """Hold back requests while views react to a change. They may resize the canvas, or change the project again."""
        was_announcing = self._is_announcing
        self._is_announcing = True
        try:
            yield
        finally:
            self._is_announcing = was_announcing

    @contextmanager
    def _opening(self) -> Iterator[None]:
        """Ignore changes, since a listener that has not yet heard of the new project would take them for the old one's.

        The document that is being left would then be overwritten with the new project.
        """
        self._is_opening = True
        try:
            yield
        finally:
            self._is_opening = False

    def _request_analysis(self) -> None:
        """Send the project to the worker, unless nothing has changed that it would use."""
        if self._is_announcing:
            return
        viewport = self._viewport if self.frame.layout.shows_features else None
        request = Request(analysed_part(self.project), viewport, not self.in_gesture, self._cancelled, self._attempt)
        if request == self._last_request:
            return
        self._last_request = request
        self._start_slow_timer()
        self.runner.submit(
            jobs.analyse,
            request,
            done=lambda analysis: self._receive(request, analysis),
            progress=lambda analysis: self._receive(request, analysis),
            failed=lambda error: self._receive(request, Analysis(failed_model(error, Reason.INTERRUPTED))),
        )

    def _in_notation(self, project: Project) -> Project:
        return project if project.view.notation == self.notation else project.with_view(notation=self.notation)

    def _show(self, project: Project) -> None:
        if self._is_opening:
            return
        project = self._in_notation(project)
        before = self.project
        frame = self.frame.with_project(project)
        if _kind_of_problem(before) != _kind_of_problem(project):
            self.runner.cancel()
            frame = Frame(project)
        has_other_steps = before.view.shown_steps != project.view.shown_steps
        if has_other_steps or before.settings != project.settings or before.data != project.data:
            self._cancelled = False
        self.frame = self._with_fitted_window(frame)
        with self._announcing():
            if self.theme.for_project(project) is not self.theme:
                self.restyle(self.theme)
            self.changed.emit()
            if not self.in_gesture:
                self.change_committed.emit()
        self._request_analysis()
        self._send_refreshed()

    def _apply_step(self, source: Project, target: Project) -> None:
        """Undo or redo a step. The NAVIGATION fields keep their values, unless the step itself changed them."""
        same_axes = (source.view.projection, source.view.axes) == (target.view.projection, target.view.axes)
        kept = {
            name: getattr(self.project.view, name)
            for name in NAVIGATION
            if getattr(source.view, name) == getattr(target.view, name) and (same_axes or name != "window")
        }
        self._show(without_outdated_window(self.project, target.with_view(**kept).with_data(target.data)))

    def _receive(self, request: Request, analysis: Analysis) -> None:
        self.frame = self._with_fitted_window(self.frame.with_analysis(analysis, request.project))
        self._provisional = not request.commit
        unfinished = analysis.model.verdict is Verdict.PREVIEW
        if unfinished and not self.runner.busy:
            self._last_request = None
            self._request_analysis()
        if not unfinished:
            self.is_slow = False
            self._slow.stop()
        if self.runner.busy:
            self._start_slow_timer()
        self._send_refreshed()

    def _with_fitted_window(self, frame: Frame) -> Frame:
        must_wait = (self.in_gesture or self._is_window_held) and not frame.layout.shows_features
        return frame if must_wait else frame.with_fitted_window()

    def _send_refreshed(self) -> None:
        self.refreshed.emit()
        # A gesture that adds or removes points sends every frame, so that no view has rows that are gone.
        is_dragged = self.in_gesture and self._is_window_held and self.project.data.ids is self.committed.data.ids
        if not is_dragged:
            self._pace.stop()
            self.paced.emit()
        elif not self._pace.isActive():
            self._pace.start()

    def _start_slow_timer(self) -> None:
        if not self._slow.isActive() and not self.is_slow:
            self._slow.start()

    def _update_is_slow(self) -> None:
        machine = self.frame.revealed().machine
        awaited = self.frame.is_behind or (self._provisional and not self.in_gesture)
        self.is_slow = self.runner.busy and (awaited or not (machine and machine.solved))
        self._send_refreshed()


def _kind_of_problem(project: Project) -> tuple[object, ...]:
    """Return what an analysis must share with a project to be shown with it, however late it is."""
    view = project.view
    machine_by_hand = (view.machine,) if view.shown_steps else None
    return project.data.p, project.data.task, len(project.data.class_names), machine_by_hand


def _without_navigation(project: Project) -> Project:
    return replace(project, view=without_navigation(project.view))
