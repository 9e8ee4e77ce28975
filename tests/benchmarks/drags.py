"""Exact solutions painted a second, while a mouse that reports at 125 Hz drags a support vector round."""

import time
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import psutil
from PySide6.QtCore import Qt, QTimer

from svmstudio.core.findings import State
from svmstudio.core.formulations.base import COST
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.kernels.typed import typed_kernel
from svmstudio.core.multiclass import two_class_data
from svmstudio.core.settings import Settings
from svmstudio.project.project import Project
from svmstudio.ui.pages.job import PageJob
from tests.benchmarks.rows import Row
from tests.benchmarks.solver import GAUSSIAN, moons, verify
from tests.benchmarks.studio import Paints, clusters, studio, views_of
from tests.driver import pause, wait_until

MOUSE_MS = 8
DRAG_SECONDS = 1.0
STUDY_SECONDS = 3
RECHECKED_FRAMES = 3


class Drag(NamedTuple):
    rate: float
    window_ms: float
    """The window's CPU time for each solution that it painted."""
    worker_ms: float

    def __str__(self):
        return f"{self.rate:.0f} (CPU for each: window {self.window_ms:.1f} ms, worker {self.worker_ms:.1f} ms)"


def grab_support_vector(user):
    """Press on the free support vector nearest the origin, and return what moves it to an angle on a circle."""
    frame = user.settle()
    is_free = frame.states == State.FREE
    points = frame.positions[is_free] if is_free.any() else frame.positions
    start = points[np.abs(points).sum(axis=1).argmin()]
    user.press(start)
    return lambda turn: user.move(start + 0.3 * np.array([np.sin(turn), 1 - np.cos(turn)]) + 0.05)


def open_view(user, page, tab):
    """Open a view. A long study is stopped, and shows what it has by then."""
    user.session.navigate(page=page, tab=tab)
    jobs = user.window.findChildren(PageJob)
    deadline = time.monotonic() + STUDY_SECONDS
    wait_until(lambda: time.monotonic() > deadline or not any(job.busy for job in jobs))
    for job in jobs:
        job.cancel()


def drag(user, project, page=None, tab=""):
    user.open(project)
    open_view(user, page, tab)
    move = grab_support_vector(user)
    paints = Paints(user.canvas)
    worker = psutil.Process(user.session.runner.pid)

    def clocks():
        return np.array([time.perf_counter(), time.process_time(), sum(worker.cpu_times()[:2])])

    began = clocks()
    mouse = QTimer(interval=MOUSE_MS, timerType=Qt.TimerType.PreciseTimer)
    mouse.timeout.connect(lambda: move(3 * (time.perf_counter() - began[0])))
    mouse.start()
    pause(round(1000 * DRAG_SECONDS))
    mouse.stop()
    seconds, *cpu_seconds = clocks() - began
    user.canvas.viewport().removeEventFilter(paints)
    user.canvas.cancel_gesture()
    exact = [frame for frame in paints.frames if frame.machine.solved]
    if project.settings == GAUSSIAN and page != "smo":
        for frame in exact[:: max(len(exact) // RECHECKED_FRAMES, 1)]:
            recheck(frame)
    return Drag(len(exact) / seconds, *(1000 * each / max(len(exact), 1) for each in cpu_seconds))


def recheck(frame):
    for machine in frame.model.machines[:10]:
        solved = two_class_data(frame.analysed_data, machine.sides) if machine.sides else frame.analysed_data
        verify(solved, GAUSSIAN, machine)


def slider_ends(kind):
    """Yield a kernel's usual settings, then those with each slider in turn at either end. γ also takes 10 and 30."""
    usual = Settings(kind())
    yield "as it starts", usual
    for parameter in kind.parameters:
        slider = parameter.slider
        for value in (slider.low, *([10.0, 30.0] if slider.step is None else []), slider.high):
            yield f"{parameter.symbol} = {value:g}", Settings(kind().with_values(**{parameter.name: value}))
    for cost in (COST.slider.low, COST.slider.high):
        yield f"C = {cost:g}", replace(usual, formulation=usual.formulation.with_values(cost=cost))


def typed_against_built_in(user, formula):
    data = moons(200, 0)
    built_in = drag(user, Project(data, GAUSSIAN)).rate
    rate = drag(user, Project(data, replace(GAUSSIAN, kernel=typed_kernel(formula)()))).rate
    return f"{rate / built_in:.2f}× ({rate:.0f} against {built_in:.0f})"


def rows(_data_folder):
    def row(work, target, project, *view):
        return Row(f"Solutions a second: {work}", f"≥ {target}", partial(drag, user, project, *view))

    with studio() as user:
        for count in (200, 2000, 20_000):
            yield row(f"RBF, {count:,} points", 60, Project(moons(count, 0), GAUSSIAN))
        for kind in KERNELS.values():
            for values, settings in slider_ends(kind):
                yield row(f"{kind.adjective} kernel, {values}, 2,000 points", 30, Project(moons(2000, 0), settings))
        curved = Project(moons(1000, 0), GAUSSIAN)
        straight = Project(moons(1000, 0), Settings(KERNELS["linear"]()))
        five_classes = Project(clusters(1000, 0), GAUSSIAN)
        # Each view is shown with the first of these that it applies to.
        views = {view: project for project in (five_classes, straight, curved) for view in views_of(project)}
        for (title, *view), project in views.items():
            # Solving by hand shows the user's own steps, so there is no exact solution to count.
            if view[0] != "smo":
                yield row(f"1,000 points, with the view {title}", 60, project, *view)
    with studio(1280, 720) as user:
        yield row("five classes, 1,000 points, 1280×720", 60, five_classes)
        yield row("30 classes, 1,500 points, 1280×720", 10, Project(clusters(1500, 0, 30), GAUSSIAN))
        # The second formula is the same kernel, written so that it is not recognised and takes the general code.
        for name, formula, target in (
            ("a typed RBF", "exp(-gamma*norm(x - z)^2)", "≥ 0.5× the built-in"),
            ("an RBF typed in coordinates", "exp(-(x1 - z1)^2 - (x2 - z2)^2)", "none"),
        ):
            work = f"Solutions a second: {name}, 200 points, 1280×720"
            yield Row(work, target, partial(typed_against_built_in, user, formula))
