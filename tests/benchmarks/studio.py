"""A window to measure, on the display if QT_QPA_PLATFORM names one and otherwise off screen."""

import gc
import os
import tempfile
import time
from contextlib import contextmanager

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, QTimer

from svmstudio.core.dataset import Dataset
from svmstudio.ui.application import application
from svmstudio.ui.pages.registry import PAGES, import_pages_in_background
from svmstudio.ui.studio import build_window
from tests.driver import User, dispose, pause

FURTHER_TABS = {"tuning": ("present", "learning"), "gallery": ("compare",)}


@contextmanager
def studio(width=1920, height=1080):
    application()
    with tempfile.TemporaryDirectory() as home:
        os.environ["SVMSTUDIO_HOME"] = home
        window = build_window()
        window.resize(width, height)
        window.show()
        # As the application does.
        gc.freeze()
        import_pages_in_background().join()
        try:
            yield User(window)
        finally:
            dispose(window)
            # Off screen, Qt keeps a copied table until after Python has ended, and then crashes.
            application().clipboard().clear()


class Paints(QObject):
    """Records the first frame that the canvas paints of each analysis."""

    def __init__(self, canvas):
        super().__init__(canvas)
        self.canvas = canvas
        self.frames = []
        canvas.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        frame = self.canvas.frame
        if event.type() == QEvent.Type.Paint and not (self.frames and self.frames[-1].analysis is frame.analysis):
            self.frames.append(frame)
        return False


def clusters(count, seed, class_count=5):
    """Return overlapping round clusters, whose centres lie evenly on a spiral."""
    labels = np.arange(count) % class_count
    turns = 2.4 * np.arange(class_count)
    centres = np.column_stack([np.cos(turns), np.sin(turns)]) * np.sqrt(np.arange(class_count) + 0.5)[:, None]
    points = centres[labels] + np.random.default_rng(seed).normal(0, 0.45, (count, 2))
    return Dataset.of(points, labels, class_names=tuple(map(str, range(class_count))))


def views_of(project):
    """Yield the title, page and tab of every view that has something to show for a project."""
    for page, entry in PAGES.items():
        if entry.applies(project):
            yield entry.title, page, ""
            yield from ((f"{entry.title} ({tab})", page, tab) for tab in FURTHER_TABS.get(page, ()))


def longest_stall(work):
    """Return the longest gap between the ticks of a 1 ms timer while `work` runs the event loop.

    The most CPU time that the GUI thread took in one gap is given too, since a busy machine does not change that.
    """
    ticks = [(time.perf_counter(), time.thread_time())]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append((time.perf_counter(), time.thread_time())))
    timer.start()
    work()
    pause(100)
    timer.stop()
    wall, cpu = 1000 * np.diff(ticks, axis=0).max(axis=0)
    return f"{wall:.0f} ms (CPU {cpu:.0f} ms)"
