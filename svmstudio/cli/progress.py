"""A progress bar on the terminal, for commands that take a while."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A command that ends sooner than this shows no bar, and does not load the library that draws one.
QUIET_SECONDS = 0.5
REDRAW_SECONDS = 0.1


@contextmanager
def terminal_progress(title: str) -> Iterator[Callable[[float], None]]:
    """Show a bar while the block runs, and yield a function that takes the share of the work that is done.

    Until that is called, the bar shows only that work goes on, and for how long. It is drawn on standard error, only
    if that is a terminal, and is erased at the end. Print results after the block.
    """
    bar = _Bar(title)
    if not sys.stderr.isatty():
        yield bar.report
        return
    bar.start()
    try:
        yield bar.report
    finally:
        bar.finished.set()
        bar.join()


class _Bar(threading.Thread):
    """Draws from a thread of its own, so that the clock runs during a solve that reports nothing."""

    def __init__(self, title: str) -> None:
        super().__init__(daemon=True)
        self.finished = threading.Event()
        self._title = title
        self._share: float | None = None

    def report(self, share: float) -> None:
        self._share = share

    def run(self) -> None:
        if self.finished.wait(QUIET_SECONDS):
            return
        from rich import progress
        from rich.console import Console

        with progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        ) as display:
            task = display.add_task(self._title, total=None)
            while not self.finished.wait(REDRAW_SECONDS):
                total = None if self._share is None else 1
                display.update(task, total=total, completed=self._share, refresh=True)
