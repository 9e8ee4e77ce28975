"""A process that has Qt, so that the notebook's own has none. Values cross its standard streams as pickles.

It is not started by `multiprocessing`, which would run a user's script a second time.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Literal

from svmstudio.core.errors import StudioError

QtRole = Literal["figures", "window"]

_LAST_ERROR_BYTES = 2000


class QtProcess:
    def __init__(self, role: QtRole) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        # In a session of its own, it is not ended by the notebook's interrupt or restart.
        flags = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0) | getattr(subprocess, "CREATE_NO_WINDOW", 0)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "svmstudio.api.qt_main", role],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(_import_paths())},
            start_new_session=True,
            creationflags=flags,
        )

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def send(self, value: object) -> None:
        """Send a value. If the process has ended, `receive` says so."""
        assert self._process.stdin
        with suppress(OSError, ValueError):
            send_value(self._process.stdin, value)

    def receive(self) -> Any:
        """Return the next value, or raise it if it is a refusal. Raise an EOFError once the process has ended."""
        assert self._process.stdout
        try:
            value = pickle.load(self._process.stdout)
        except pickle.UnpicklingError:
            raise EOFError from None
        if isinstance(value, StudioError):
            raise value
        return value

    def finish(self, *, kills: bool = False) -> str:
        """Wait until the process has ended. Return the last that it printed, which tells the cause of a crash."""
        if kills:
            self._process.kill()
        for stream in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                assert stream
                stream.close()
        self._process.wait()
        with self._errors as errors:
            errors.seek(0)
            return errors.read()[-_LAST_ERROR_BYTES:].decode(errors="replace").strip()


def _import_paths() -> list[str]:
    """Return where this process finds modules, so that the other finds the same SVM Studio."""
    return list(dict.fromkeys([*filter(None, sys.path), str(Path(__file__).parents[2])]))


def send_value(stream: IO[bytes], value: object) -> None:
    pickle.dump(value, stream, pickle.HIGHEST_PROTOCOL)
    stream.flush()
