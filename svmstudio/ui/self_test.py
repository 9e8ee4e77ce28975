"""`svmstudio --self-test`: use every part of this installation once, and say which do not work."""

import os
import platform
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from svmstudio import __version__
from svmstudio.core.errors import StudioError
from svmstudio.ui import preflight

_HOME = "SVMSTUDIO_HOME"


def run() -> int:
    """Print a line for each step, and return 0 only if all of them passed."""
    preflight.check()
    from svmstudio.ui.self_test_steps import SelfTestSteps

    print(f"SVM Studio {__version__}, Python {platform.python_version()}, {platform.platform()}")
    with _scratch_home(), SelfTestSteps() as steps:
        failures = sum(not _passes(title, step) for title, step in steps.in_order().items())
    print("The self-test failed. Install SVM Studio afresh, or report the above." if failures else "All is well.")
    return 1 if failures else 0


def _passes(title: str, step: Callable[[], str]) -> bool:
    faults: list[BaseException] = []
    # An exception inside a slot or a paint event never reaches the caller: Qt hands it to this hook.
    hook = sys.excepthook
    sys.excepthook = lambda _kind, fault, _trace: faults.append(fault)
    try:
        detail = step()
    except Exception as fault:
        faults.append(fault)
    finally:
        sys.excepthook = hook
    if faults:
        first = faults[0]
        detail = str(first) if isinstance(first, StudioError) else "\n" + "".join(traceback.format_exception(first))
    print(f"{'FAILED' if faults else 'ok':<7}{title}: {detail}", flush=True)
    return not faults


@contextmanager
def _scratch_home() -> Iterator[None]:
    """Use a temporary home folder, so that the user's settings, recent files and autosaves are not touched."""
    before = os.environ.get(_HOME)
    with tempfile.TemporaryDirectory(prefix="svmstudio-", ignore_cleanup_errors=True) as folder:
        os.environ[_HOME] = folder
        try:
            yield
        finally:
            del os.environ[_HOME]
            if before is not None:
                os.environ[_HOME] = before
