"""Runs, cancels and hides the work of a page."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Signal

from svmstudio.core.errors import StudioError
from svmstudio.ui.pages.page import Page
from svmstudio.ui.runner import Runner
from svmstudio.worker import jobs

T = TypeVar("T")
# This many elementwise operations take a few milliseconds.
MOST_EFFORT_IN_FRAME = 1e6


class PageJob(QObject, Generic[T]):
    """One calculation of a page, and its latest result.

    Small work is done at once, within the frame. Large work runs in a process of this job's own, so it never delays
    a drag. While the answer is hidden, work that would reveal it is not started and its result is withheld.
    Opening another project forgets everything.
    """

    changed = Signal()
    """A result, progress or a failure arrived from the process, or the answer was hidden or revealed.

    The page's `follow` is called too, if the page is in sight.
    """

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._session = page.session
        self._runner = Runner(page)
        self._request: tuple[object, ...] | None = None
        self._result: T | None = None
        self._result_reveals_answer = False
        self._was_hidden = self._session.frame.is_hidden
        self.failure = ""
        """Why the latest request has no result, if it was refused."""
        self.progress = 0.0
        """The share of the work of `run` that is done."""
        self.changed.connect(page.follow_if_visible)
        self._session.opened.connect(self.forget)
        self._session.changed.connect(self._announce_hiding)

    @property
    def busy(self) -> bool:
        """Whether the result of the latest request is still to come."""
        return self._runner.busy

    @property
    def result(self) -> T | None:
        """The latest result, unless it would reveal a hidden answer. While `busy` it is partial or behind."""
        return None if self._result_reveals_answer and self._session.frame.is_hidden else self._result

    @property
    def has_result(self) -> bool:
        """Whether there is a result, even one that is withheld."""
        return self._result is not None

    def ask(
        self, function: Callable[..., T], *arguments: object, effort: float = math.inf, reveals_answer: bool = False
    ) -> None:
        """Compute `function(*arguments)`, unless that was the last request. It is cheap to call for every frame.

        `effort` is about how many elementwise operations it takes. The last result stays until the new one arrives.
        """
        request = (function, *arguments)
        if request == self._request or (reveals_answer and self._session.frame.is_hidden):
            return
        self._request = request
        self.failure = ""
        if effort > MOST_EFFORT_IN_FRAME:
            self._runner.submit(jobs.call, *request, done=partial(self._receive, reveals_answer), failed=self._fail)
            return
        self.cancel()
        self._result_reveals_answer = reveals_answer
        try:
            self._result = function(*arguments)
        except StudioError as error:
            self._result = None
            self.failure = str(error)

    def stream(
        self, generator: Callable[..., Iterator[Any]], *arguments: object, summarise: Callable[[Any], T] | None = None
    ) -> None:
        """Start `generator(*arguments, cancelled)` afresh. Its states become the result as they arrive.

        The states count as revealing the answer. `summarise` converts a state to a result, in the process.
        """
        if self._session.frame.is_hidden:
            return
        self.forget()
        receive = partial(self._receive, True)
        self._runner.submit(
            jobs.stream, generator, summarise, *arguments, done=receive, progress=receive, failed=self._fail
        )

    def run(self, job: Callable[..., T], *arguments: object, done: Callable[[T], object]) -> None:
        """Start `job(context, *arguments)` afresh, and pass what it returns to `done`. It may report its `progress`.

        This is for work that is done once at the user's request, such as reading a file.
        """

        def finish(result: T) -> None:
            done(result)
            self.changed.emit()

        self.forget()
        self._runner.submit(job, *arguments, done=finish, progress=self._note_progress, failed=self._fail)

    def cancel(self) -> None:
        """End the work under way, and keep the result so far."""
        if self.busy:
            self._runner.cancel()

    def forget(self) -> None:
        """End the work under way, and drop the result, for one that must not be shown even marked as behind."""
        self.cancel()
        self._request = None
        self._result = None
        self.failure = ""
        self.progress = 0.0

    def _receive(self, reveals_answer: bool, result: T | None) -> None:
        self._result = result
        self._result_reveals_answer = reveals_answer
        self.failure = ""
        self.changed.emit()

    def _note_progress(self, share: float) -> None:
        self.progress = share
        self.changed.emit()

    def _fail(self, error: StudioError) -> None:
        self._result = None
        self.failure = str(error)
        self.changed.emit()

    def _announce_hiding(self) -> None:
        if self._session.frame.is_hidden != self._was_hidden:
            self._was_hidden = self._session.frame.is_hidden
            self.changed.emit()
