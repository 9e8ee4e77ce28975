"""The whole window, in wall time: frames in a drag, latency beside matplotlib, stalls, launch and memory.

It uses the display if QT_QPA_PLATFORM names one, and otherwise paints off screen, at the same cost but for the copy.
"""

import gc
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
import psutil
from PySide6.QtCore import QEvent, QObject, Qt, QTimer

from svmstudio.analysis.field import grid_nodes
from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import State, Verdict
from svmstudio.core.kernels.typed import typed_kernel
from svmstudio.core.multiclass import two_class_data
from svmstudio.files.examples import real_example
from svmstudio.project.project import Project
from svmstudio.ui.application import application
from svmstudio.ui.studio import build_window
from tests.benchmarks.rows import Row
from tests.benchmarks.solver import GAUSSIAN, SEEDS, moons, verify
from tests.driver import User, dispose, pause, wait_until

MOUSE_MS = 8
DRAG_SECONDS = 2


@contextmanager
def studio(width=1920, height=1080):
    application()
    with tempfile.TemporaryDirectory() as home:
        os.environ["SVMSTUDIO_HOME"] = home
        window = build_window()
        window.resize(width, height)
        window.show()
        gc.freeze()  # As the application does.
        try:
            yield User(window)
        finally:
            dispose(window)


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


def grab_support_vector(user, data, settings=GAUSSIAN):
    frame = user.open(Project(data, settings))
    free = frame.positions[frame.states == State.FREE]
    start = free[np.abs(free).sum(axis=1).argmin()]
    user.press(start)
    return lambda turn: user.move(start + 0.3 * np.array([np.sin(turn), 1 - np.cos(turn)]) + 0.05)


def drag_rate(user, data, settings=GAUSSIAN):
    """Return exact solutions painted a second, while a mouse that reports at 125 Hz drags a support vector round."""
    move = grab_support_vector(user, data, settings)
    paints = Paints(user.canvas)
    began = time.perf_counter()
    mouse = QTimer(interval=MOUSE_MS, timerType=Qt.TimerType.PreciseTimer)
    mouse.timeout.connect(lambda: move(3 * (time.perf_counter() - began)))
    mouse.start()
    pause(1000 * DRAG_SECONDS)
    mouse.stop()
    seconds = time.perf_counter() - began
    exact = [frame for frame in paints.frames if frame.machine.verdict is Verdict.OPTIMAL]
    user.canvas.viewport().removeEventFilter(paints)
    user.canvas.cancel_gesture()
    for frame in exact[:: max(len(exact) // 5, 1)]:
        for machine in frame.model.machines:
            solved = two_class_data(frame.analysed_data, machine.sides) if machine.sides else frame.analysed_data
            verify(solved, GAUSSIAN, machine)
    return len(exact) / seconds


def latency(user, seed):
    move = grab_support_vector(user, moons(2000, seed))
    times = []
    paints = Paints(user.canvas)
    for step in range(1, 31):
        began = time.perf_counter()
        move(step / 10)
        wait_until(lambda: paints.frames and paints.frames[-1].analysed_data is user.project.data, every_ms=0)
        times.append(time.perf_counter() - began)
        pause(20)
    user.canvas.viewport().removeEventFilter(paints)
    user.canvas.cancel_gesture()
    return np.median(times)


def matplotlib_seconds(data, viewport, grid):
    """Return the time for SVC to refit and matplotlib to draw the same field, contours, points and rings."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from sklearn.svm import SVC

    figure = FigureCanvasAgg(Figure((viewport.width / 100, viewport.height / 100), dpi=100))
    axes = figure.figure.add_subplot()
    times = []
    across, up = np.meshgrid(*grid)
    for _ in range(3):
        began = time.perf_counter()
        model = SVC(C=1, gamma=1).fit(data.x, data.targets)
        f = model.decision_function(np.column_stack([across.ravel(), up.ravel()])).reshape(across.shape)
        axes.clear()
        axes.imshow(f, extent=viewport.window, origin="lower", cmap="RdBu", interpolation="bilinear")
        axes.contour(across, up, f, [-1, 0, 1], colors="k", linestyles=["--", "-", "--"])
        for label, marker in ((1, "o"), (-1, "s")):
            axes.scatter(*data.x[data.targets == label].T, marker=marker, s=25)
        axes.scatter(*model.support_vectors_.T, s=100, facecolors="none", edgecolors="k")
        figure.draw()
        times.append(time.perf_counter() - began)
    return np.median(times)


def all_megabytes():
    ours = psutil.Process()
    return sum(process.memory_info().rss for process in (ours, *ours.children(recursive=True))) / 1e6


def longest_stall(work):
    """Return the longest gap, in ms, between the ticks of a 1 ms timer while `work` runs the event loop."""
    ticks = [time.perf_counter()]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    work()
    pause(100)
    timer.stop()
    return f"{1000 * np.diff(ticks).max():.0f} ms"


def drag_rows():
    for size, counts in (((1280, 720), {1000: 30}), ((1920, 1080), {200: 60, 2000: 30, 20_000: 10})):
        with studio(*size) as user:
            for count, target in counts.items():
                rates = [drag_rate(user, moons(count, seed)) for seed in SEEDS]
                work = f"Painted solutions a second in a drag: {count:,} points, {size[0]}×{size[1]}"
                yield Row(work, f"≥ {target}", f"{min(rates):.0f}–{max(rates):.0f}")
    with studio() as user:
        ours = np.median([latency(user, seed) for seed in SEEDS])
        viewport = user.canvas.mapping.viewport
        # scikit-learn's own plots use a grid of 100 × 100, which has about a fifth of our nodes.
        grids = grid_nodes(viewport), (np.linspace(*viewport.window[:2], 100), np.linspace(*viewport.window[2:], 100))
        same, coarse = (ours / matplotlib_seconds(user.project.data, viewport, grid) for grid in grids)
        result = f"{same:.3f}× ({1000 * ours:.0f} ms); {coarse:.2f}× if matplotlib has a 100 × 100 grid"
        yield Row("Mouse move to the painted solution: 2,000 points", "≤ 0.1× SVC with matplotlib", result)


def typed_kernel_rows():
    """The second formula is the same kernel, written so that it is not recognised and takes the general code."""
    formulas = {
        "a typed RBF": ("exp(-gamma*norm(x - z)^2)", "≥ 0.5× the built-in"),
        "an RBF typed in coordinates": ("exp(-(x1 - z1)^2 - (x2 - z2)^2)", "none"),
    }
    with studio(1280, 720) as user:
        built_in = np.median([drag_rate(user, moons(200, seed)) for seed in SEEDS])
        for name, (formula, target) in formulas.items():
            settings = replace(GAUSSIAN, kernel=typed_kernel(formula)())
            rate = np.median([drag_rate(user, moons(200, seed), settings) for seed in SEEDS])
            work = f"Painted solutions a second in a drag: {name}, 200 points, 1280×720"
            yield Row(work, target, f"{rate / built_in:.2f}× ({rate:.0f} against {built_in:.0f})")


def class_rows():
    with studio(1280, 720) as user:
        rates = [drag_rate(user, clusters(1000, seed)) for seed in SEEDS]
        work = "Painted solutions a second in a drag: five classes, 1,000 points, 1280×720"
        yield Row(work, "≥ 60", f"{min(rates):.0f}–{max(rates):.0f}")
        for name, project in (
            ("ten digits", real_example("ten_digits")),
            ("30 classes", Project(clusters(1500, 0, 30), GAUSSIAN)),
        ):
            stall = longest_stall(partial(user.open, project))
            yield Row(f"Longest stall of the window: solving {name}", "≤ 100 ms", stall)


def large_rows():
    with studio() as user:
        user.open(Project(moons(1000, 0), GAUSSIAN))
        page = user.page("tuning")
        stall = longest_stall(lambda: (page.run(), user.settle()))
        yield Row("Longest stall of the window: tuning 1,000 points", "≤ 50 ms", stall)
    with studio() as user, tempfile.TemporaryDirectory() as folder:
        user.open(Project(moons(200, 0), GAUSSIAN))
        data = moons(100_000, 0)
        path = Path(folder) / "moons.csv"
        peak = [0.0]
        np.savetxt(path, np.column_stack([data.x, data.targets]), delimiter=",", header="a,b,y", comments="")

        def open_and_solve():
            user.window.documents.open(path)
            wait_until(lambda: len(user.project.data) == len(data))
            wait_until(lambda: user.session.is_settled, 600, every_ms=50)

        def watch_memory():
            """On a thread, since listing the processes would itself stall the window."""
            while not finished.wait(0.5):
                peak.append(all_megabytes())

        began = time.perf_counter()
        finished = threading.Event()
        threading.Thread(target=watch_memory, daemon=True).start()
        stall = longest_stall(open_and_solve)
        finished.set()
        seconds = time.perf_counter() - began
        frame = user.session.frame
        verify(frame.project.data, frame.project.settings, frame.machine)
        yield Row("Longest stall of the window: importing and solving 100,000 points", "≤ 50 ms", stall)
        yield Row(
            "100,000 points in the window, all processes", "optimal, ≤ 1 GB", f"{seconds:.0f} s, {max(peak):.0f} MB"
        )


def edit_growth():
    with studio(1280, 720) as user:
        user.open(Project(moons(200, 0), GAUSSIAN))
        sizes = []
        for step in range(10_000):
            place = user.project.data.x[step % 200]
            user.drag(place, place + 0.1 * (-1) ** (step // 200), steps=1)
            if step in (1999, 9999):
                user.settle()
                sizes.append(all_megabytes())
        return Row("Memory from the 2,000th to the 10,000th edit", "no growth", f"{sizes[1] - sizes[0]:+.1f} MB")


def smo_rate(user, seed):
    """Return the states painted a second while SMO plays at 100 steps a second, with its chart of progress."""
    optimum = user.open(Project(moons(500, seed), GAUSSIAN)).solution
    stepper = user.page("smo").stepper
    stepper.set_speed(100)
    paints = Paints(user.canvas)
    began = time.perf_counter()
    stepper.play_or_pause()
    pause(1000 * DRAG_SECONDS)
    rate = len(paints.frames) / (time.perf_counter() - began)
    user.canvas.viewport().removeEventFilter(paints)
    stepper.set_speed(10_000)
    np.testing.assert_allclose(user.settle().current_solution.f, optimum.f, atol=1e-6)
    return rate


def smo_row():
    with studio() as user:
        rate = np.median([smo_rate(user, seed) for seed in SEEDS])
    return Row("Playing SMO on 500 points, states painted a second", "≥ 30", f"{rate:.0f}")


def launch_seconds():
    """Return the time from starting the command to the first paint of a solved canvas."""
    with tempfile.TemporaryDirectory() as home:
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        began = time.time()
        probe = [sys.executable, str(Path(__file__).with_name("launch_probe.py"))]
        run = subprocess.run(
            probe, env=environment | {"SVMSTUDIO_HOME": home}, capture_output=True, check=True, timeout=60
        )
        return float(run.stdout) - began


def rows(_data_folder):
    launches = [launch_seconds() for _ in range(6)][1:]
    yield Row("Launch to a solved first screen", "≤ 1.5 s", f"{np.median(launches):.2f} s")
    yield from large_rows()
    yield from drag_rows()
    yield from typed_kernel_rows()
    yield from class_rows()
    yield smo_row()
    yield edit_growth()
