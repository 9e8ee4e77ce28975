"""The forces on a linear boundary, or their torques, added up one support vector at a time."""

import numpy as np

from svmstudio.analysis.smo.forces import Forces, forces_of, running_sums
from svmstudio.analysis.smo.state import SmoState
from svmstudio.core.numbers import show
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.charts.marks import DOTTED, Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.smo_chart import SmoChart
from svmstudio.ui.pages.smo_stepper import SmoStepper
from svmstudio.ui.session import Session

# Up to this many terms are drawn as arrows, each named by its point.
MOST_ARROWS = 14


class BalanceChart(SmoChart):
    def __init__(self, session: Session, stepper: SmoStepper, *, of_torques: bool) -> None:
        super().__init__(session, stepper, f"The sum of the {'torques' if of_torques else 'forces'}")
        self._of_torques = of_torques
        self._forces: Forces | None = None
        self._sums = np.zeros(1)
        self.up.room_for = "−0.0000"

    def show_state(self, state: SmoState) -> None:
        frame = self.session.frame.shown
        forces = forces_of(frame.analysed_data, frame.solution) if frame.solution else None
        terms = (forces.torques if self._of_torques else forces.forces) if forces else None
        self._forces = None if terms is None else forces
        self._sums = running_sums(np.empty(0) if terms is None else terms)
        name = "Torques, each μy times its arm" if self._of_torques else "Forces μy along β"
        total = f": sum = {show(self._sums[-1])}" if self._forces else ""
        self.set_header(ChartHeader(self.session.say(name) + total))
        count = max(len(self._sums) - 1, 1)
        spread = float(np.ptp(self._sums)) or 1.0
        self.set_window((0.3, count + 0.7, self._sums.min() - 0.12 * spread, self._sums.max() + 0.12 * spread))
        named = self._forces.ids.tolist() if self._forces and count <= MOST_ARROWS else []
        ticks = [(place + 1.0, str(point)) for place, point in enumerate(named)]
        farthest = float(self._sums[np.abs(self._sums).argmax()])
        levels = [(level, show(level, 3)) for level in {0.0, farthest}]
        self.set_axes("support vector", "sum", (ticks, levels))
        self.redraw()

    def draw_contents(self, sketch: Sketch) -> None:
        theme = self.theme
        if not (forces := self._forces):
            has_boundary = (solution := self.session.frame.shown.solution) and solution.norm
            text = "Torques are drawn for two features." if has_boundary else "While β = 0 there is no boundary."
            sketch.message(self.session.say(text))
            return
        left, right, _, _ = sketch.mapping.window
        places = np.arange(1.0, len(self._sums))
        starts = np.column_stack([places, self._sums[:-1]])
        ends = np.column_stack([places, self._sums[1:]])
        is_few = len(places) <= MOST_ARROWS
        sketch.segments((left, 0), (right, 0), Stroke(theme.faint, 1))
        sketch.segments(ends[:-1], starts[1:], Stroke(theme.faint, 1.3, DOTTED if is_few else None))
        for label in (-1, 1):
            own = np.sign(forces.forces) == label
            stroke = Stroke(theme.of_class(label), 3 if is_few else 2)
            sketch.segments(starts[own], ends[own], stroke)
            for start, end in zip(starts[own], ends[own], strict=True) if is_few else ():
                sketch.arrow(start, end, stroke)
        sketch.markers(ends[-1], Marker("circle", 13, stroke=Stroke(theme.good, 2)))
