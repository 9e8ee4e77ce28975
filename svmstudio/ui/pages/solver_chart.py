"""The KKT violation falling, step by step, in the program's own solver and in SMO."""

import math

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QMouseEvent

from svmstudio.analysis.pages.solver import SolverStory
from svmstudio.core.arrays import Matrix
from svmstudio.core.kkt import OPTIMAL
from svmstudio.core.numbers import show
from svmstudio.core.phrases import counted
from svmstudio.core.smo.rules import RULES
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import DASHED, Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.page_chart import StudyChart
from svmstudio.ui.theme import Theme

# A smaller error, or none at all, is drawn at this level.
LEAST_ERROR = 1e-12
# The start is drawn at this number of steps, since a logarithmic axis has no 0.
START = 0.5
MOST_DOTS = 80


class ErrorChart(StudyChart):
    step_chosen = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The KKT violation at each step of the solvers")
        self.chosen = 0
        """The index of the solver's step that is marked."""
        self._own: Matrix = np.empty((0, 2))
        self._is_whole = np.empty(0, bool)
        self._smo: Matrix = np.empty((0, 2))
        self._message = ""
        self.setMinimumHeight(170)

    def show_story(self, story: SolverStory | None, warning: str, message: str) -> None:
        self._message = "" if story else message
        steps = story.steps if story else ()
        ending = [] if not story or story.final_error is None else [story.final_error]
        errors = [step.violation for step in steps] + ending
        self._own = _on_axes(np.column_stack([np.arange(len(errors)), errors]))
        self._is_whole = np.array([step.among is None for step in steps] + [True] * len(ending), bool)
        self._smo = _on_axes(story.smo.errors if story and story.smo else np.empty((0, 2)))
        last, highest = np.vstack([self._own, self._smo, (1, 0)]).max(axis=0)
        left = math.log10(START)
        self.set_header(ChartHeader("", warning, self._keys(story) if story else ()))
        self.set_window((left - 0.03 * last, 1.05 * last, math.log10(LEAST_ERROR) - 0.6, highest + 0.7))
        ticks = [(left, "0"), *((float(power), f"{10**power:,}") for power in range(int(1.05 * last) + 1))]
        levels = [(float(power), show(10.0**power)) for power in range(-8, int(highest) + 1, 4)]
        levels.append((math.log10(LEAST_ERROR), f"≤ {show(LEAST_ERROR)}"))
        self.set_axes("steps taken", "KKT violation" if story else "", (ticks, levels if story else []))
        self.redraw()

    def step(self, across: int, up: int) -> None:
        self.step_chosen.emit(self.chosen + across)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if len(self._own):
            self.step_chosen.emit(int(np.abs(self._own[:, 0] - self.units_at(event.position())[0]).argmin()))

    def draw_contents(self, sketch: Sketch) -> None:
        if self._message:
            sketch.message(self._message)
            return
        theme = self.theme
        left, right, _, _ = sketch.mapping.window
        level = math.log10(OPTIMAL)
        sketch.segments((left, level), (right, level), Stroke(theme.good, 1.2, DASHED))
        sketch.text((right, level), "Optimal", theme.good, anchor=(1, 0), offset=(-4, 1))
        sketch.curve(self._smo, self._smo_stroke())
        whole = self._own[self._is_whole]
        sketch.curve(whole, Stroke(theme.accent, 2.2))
        sketch.markers(self._own[~self._is_whole], self._part_marker())
        if len(whole) <= MOST_DOTS:
            sketch.markers(whole, Marker("circle", 7, theme.accent))
        sketch.markers(self._own[self.chosen : self.chosen + 1], Marker("circle", 16, stroke=Stroke(theme.accent, 2)))

    def _keys(self, story: SolverStory) -> tuple[LegendKey, ...]:
        start = "a quick start, " if story.starts else ""
        own = f"SVM Studio: {start}{counted(len(story.steps), 'step')}, {counted(story.qp_count, 'QP')}"
        keys = [LegendKey(own, Stroke(self.theme.accent, 2.2))]
        if run := story.smo:
            steps = f"{run.steps_text} {'step' if run.steps == 1 else 'steps'}"
            keys.append(LegendKey(f"SMO, {RULES[run.rule].title.lower()}: {steps}", self._smo_stroke()))
        if not self._is_whole.all():
            keys.append(LegendKey("violation within a subproblem", self._part_marker()))
        return tuple(keys)

    def _smo_stroke(self) -> Stroke:
        return Stroke(self.theme.faint, 1.6)

    def _part_marker(self) -> Marker:
        return Marker("circle", 6, self.theme.paper, Stroke(self.theme.accent, 1.2))


def _on_axes(errors: Matrix) -> Matrix:
    """Return rows of a number of steps and an error as their logarithms."""
    places: Matrix = np.log10(np.nan_to_num(errors).clip((START, LEAST_ERROR), 1e100))
    return places
