import os
import sys
import threading

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest

from svmstudio.worker.process import Worker

# These test what the window shows. All other tests start their workers as the application does.
FOLDERS_WITH_FORKED_WORKERS = ("help", "pages", "presenting", "scenes", "worksheets")


@pytest.fixture(scope="session")
def qapp_cls():
    from svmstudio.ui.application import Application

    return lambda _arguments: Application()


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keep every test's settings and autosaves away from the user's, and from other tests'."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SVMSTUDIO_HOME", str(home))
    return home


@pytest.fixture(autouse=True)
def restore_exception_hooks(monkeypatch):
    """Starting a run of the application replaces these."""
    for hooks in (sys, threading):
        monkeypatch.setattr(hooks, "excepthook", hooks.excepthook)


@pytest.fixture
def second_core(monkeypatch):
    """Make the machine seem to have two cores, with no limit on their use."""
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)


@pytest.fixture
def user(qtbot, request, monkeypatch):
    """Drives the whole window at 1280×720, through the real worker. It starts blank."""
    from svmstudio.ui.app import ANALYSIS_MODULES
    from svmstudio.ui.studio import build_window
    from tests.driver import User, dispose
    from tests.forking import quickest_start_method

    if request.path.parent.name in FOLDERS_WITH_FORKED_WORKERS:
        monkeypatch.setattr("svmstudio.worker.process.START_METHOD", quickest_start_method())
    window = build_window(Worker(preload=ANALYSIS_MODULES))
    window.resize(1280, 720)
    window.show()
    window.activateWindow()
    yield User(window)
    dispose(window)


@pytest.fixture
def extended(monkeypatch):
    """Add the registry lines of `tests.extensions`. Ask for this before `user`."""
    from svmstudio.core.formulations.registry import FORMULATIONS
    from svmstudio.core.kernels.registry import KERNELS
    from tests.extensions import EXTRA_FORMULATIONS, EXTRA_KERNELS

    for registry, extras in ((KERNELS, EXTRA_KERNELS), (FORMULATIONS, EXTRA_FORMULATIONS)):
        for kind in extras:
            monkeypatch.setitem(registry, kind.name, kind)
