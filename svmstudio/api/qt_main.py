"""The program of a `QtProcess`. It draws figures until its input ends, or it runs the window."""

import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any

from svmstudio.api.qt_process import send_value
from svmstudio.core.errors import OutOfMemoryError, StudioError


def main(role: str) -> int:
    # The pipes move off the standard streams, which libraries print to and workers inherit.
    incoming = os.fdopen(os.dup(0), "rb")
    outgoing = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    serve = _run_window if role == "window" else _draw_figures
    return serve(_values_from(incoming), partial(_reply, outgoing))


def _values_from(stream: IO[bytes]) -> Iterator[Any]:
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            yield pickle.load(stream)


def _reply(stream: IO[bytes], value: object) -> None:
    # The notebook may have gone.
    with suppress(OSError):
        send_value(stream, value)


def _draw_figures(requests: Iterator[Any], reply: Callable[[object], None]) -> int:
    from svmstudio.ui.exporting.headless import start_qt

    for request in requests:
        try:
            start_qt()
            # Imported after `start_qt`, which explains a missing system library where this import would only fail.
            from svmstudio.ui.exporting.figure import figure_of_model

            reply(figure_of_model(*request))
        except StudioError as error:
            reply(error)
        except MemoryError:
            reply(OutOfMemoryError())
    return 0


def _run_window(requests: Iterator[Any], reply: Callable[[object], None]) -> int:
    """The first request is the project. The first reply is None if the window can open, and otherwise the reason."""
    from svmstudio.ui import app, preflight

    project = next(requests)
    try:
        preflight.check()
    except StudioError as error:
        reply(error)
        return 1
    reply(None)

    def link(window: Any) -> None:
        from svmstudio.ui.notebook_link import NotebookLink

        NotebookLink(window, requests, reply)

    return app.run(None, project, link)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
