"""The real application, in a process of its own, ended in every way while it solves and tunes."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from svmstudio.files.project.project_file import read_project
from tests.driver import wait_until
from tests.sample_jobs import is_gone

POINTS = 20_000

# Autosave's timer is set never to fire, so a copy on disk can only come from the ending itself.
BUSY = f"""
import os, sys
from PySide6.QtCore import QTimer
from svmstudio.cli.main import main
from svmstudio.ui.application import application
from svmstudio.ui.documents import autosave
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.window import Window
from tests.driver import wait_until

def fail(_kind, error, _trace):
    print(repr(error), flush=True)
    os._exit(1)

def work():
    # The application would show an error in this script in a dialog, and wait.
    sys.excepthook = fail
    window = next(each for each in studio.topLevelWidgets() if isinstance(each, Window))
    session = window.session
    session.open(sample_project("moons", {POINTS}).with_view(page="tuning"))
    session.commit(session.project.with_kernel(gamma=3000.0), "γ")
    window.sidebar.page.front.run()
    wait_until(lambda: session.is_slow and session.frame.machine)
    assert session.runner.busy and window.sidebar.page.front.run_button.text() == "Cancel"
    print("busy", flush=True)
    ending = input()
    if ending == "close":
        QTimer.singleShot(0, window.close)
    elif ending == "log out":
        studio.commitDataRequest.emit(None)
        os._exit(0)

autosave.DELAY_MS = 10**8
studio = application()
QTimer.singleShot(0, work)
sys.exit(main([]))
"""

on_posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signals to a group of processes")
KILLED = 1 if sys.platform == "win32" else -9


@pytest.mark.parametrize(
    ("ending", "status", "is_kept"),
    [
        ("close", 0, True),
        ("log out", 0, True),
        pytest.param("SIGINT", 130, True, marks=on_posix),
        pytest.param("SIGTERM", 143, True, marks=on_posix),
        ("SIGKILL", KILLED, False),
    ],
)
def test_it_ends_quietly_leaves_no_process_and_keeps_the_work(qapp, private_home, ending, status, is_kept):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [sys.executable, "-c", BUSY], cwd=Path(__file__).parents[3], text=True, start_new_session=True, **pipes
    ) as studio:
        try:
            assert studio.stdout.readline() == "busy\n"
            children = psutil.Process(studio.pid).children(recursive=True)
            if ending == "SIGKILL":
                studio.kill()
            elif ending.startswith("SIG"):
                # A terminal or a desktop signals the workers too.
                os.killpg(studio.pid, getattr(signal, ending))
            _, stderr = studio.communicate(f"{ending}\n", timeout=20)
        finally:
            studio.kill()
    # Qt's off-screen platform remarks on what it lacks.
    assert [line for line in stderr.splitlines() if not line.startswith("This plugin does not support")] == []
    assert studio.returncode == status
    assert len(children) >= 2
    wait_until(lambda: all(map(is_gone, children)), 20)
    kept = [read_project(path) for path in private_home.glob("*/*/*.svmproj")]
    assert [(len(each.data), each.settings.kernel.gamma) for each in kept] == ([(POINTS, 3000)] if is_kept else [])
