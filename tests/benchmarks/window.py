"""The whole window, in wall time: launch, latency beside matplotlib, playing SMO, and memory."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import psutil

from svmstudio.analysis.field import grid_nodes
from svmstudio.project.project import Project
from tests.benchmarks.drags import grab_support_vector
from tests.benchmarks.rows import Row
from tests.benchmarks.solver import GAUSSIAN, SEEDS, moons, verify
from tests.benchmarks.studio import Paints, longest_stall, studio
from tests.driver import pause, wait_until

PLAYED_MS = 2000


def latency(user, seed):
    user.open(Project(moons(2000, seed), GAUSSIAN))
    move = grab_support_vector(user)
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


def latency_beside_matplotlib():
    with studio() as user:
        ours = np.median([latency(user, seed) for seed in SEEDS])
        viewport = user.canvas.mapping.viewport
        # scikit-learn's own plots use a grid of 100 × 100, which has about a fifth of our nodes.
        grids = grid_nodes(viewport), (np.linspace(*viewport.window[:2], 100), np.linspace(*viewport.window[2:], 100))
        same, coarse = (ours / matplotlib_seconds(user.project.data, viewport, grid) for grid in grids)
    return f"{same:.3f}× ({1000 * ours:.0f} ms); {coarse:.2f}× if matplotlib has a 100 × 100 grid"


def all_megabytes():
    ours = psutil.Process()
    return sum(process.memory_info().rss for process in (ours, *ours.children(recursive=True))) / 1e6


def many_points():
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
        return f"{seconds:.0f} s, {max(peak):.0f} MB; {stall}"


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
        return f"{sizes[1] - sizes[0]:+.1f} MB"


def smo_rate(user, seed):
    """Return the states painted a second while SMO plays at 100 steps a second, with its chart of progress."""
    optimum = user.open(Project(moons(500, seed), GAUSSIAN)).solution
    stepper = user.page("smo").stepper
    stepper.set_speed(100)
    paints = Paints(user.canvas)
    began = time.perf_counter()
    stepper.play_or_pause()
    pause(PLAYED_MS)
    rate = len(paints.frames) / (time.perf_counter() - began)
    user.canvas.viewport().removeEventFilter(paints)
    stepper.set_speed(10_000)
    np.testing.assert_allclose(user.settle().current_solution.f, optimum.f, atol=1e-6)
    return rate


def smo_playing():
    with studio() as user:
        return f"{np.median([smo_rate(user, seed) for seed in SEEDS]):.0f}"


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


def launch():
    launches = [launch_seconds() for _ in range(6)][1:]
    return f"{np.median(launches):.2f} s"


def rows(_data_folder):
    yield Row("Launch to a solved first screen", "≤ 0.55 s", launch)
    yield Row("Opening 100,000 points: all processes, and the longest stall", "≤ 730 MB; ≤ 50 ms", many_points)
    work = "Mouse move to the painted solution: 2,000 points"
    yield Row(work, "≤ 0.1× SVC with matplotlib", latency_beside_matplotlib)
    yield Row("Playing SMO on 500 points, states painted a second", "≥ 30", smo_playing)
    yield Row("Memory from the 2,000th to the 10,000th edit", "no growth", edit_growth)
