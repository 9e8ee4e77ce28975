"""The primal and the dual objective closing on each other, and the gap between them. Dragging goes to a step."""

import math

import numpy as np

from svmstudio.analysis.smo.state import SmoState
from svmstudio.analysis.smo.wording import duality_gap
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.numbers import show
from svmstudio.ui.charts.axis import NOT_NEGATIVE
from svmstudio.ui.charts.chart import Ticks
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.smo_chart import SmoChart
from svmstudio.ui.pages.smo_stepper import SmoStepper
from svmstudio.ui.session import Session

FEWEST_STEPS_SHOWN = 5
MOST_DOTS = 40
# Early primal values are often huge. They are shown up to this many times the least one.
TALLEST_PRIMAL = 4.0
# A gap is drawn down to this many powers of ten below the objective.
GAP_DECADES = 10
WIDEST_TICK = "≤ 1e−10"


class HistoryChart(SmoChart):
    """Curves over the steps. Those that were stepped back over are pale."""

    def __init__(self, session: Session, stepper: SmoStepper, name: str) -> None:
        super().__init__(session, stepper, name)
        self.state: SmoState | None = None
        self.across.limits = NOT_NEGATIVE
        self.up.room_for = WIDEST_TICK
        self.setMinimumHeight(110)

    def show_range(self, state: SmoState, bottom: float, top: float, title: str, levels: Ticks | None = None) -> None:
        self.state = state
        last = self.room_up_to(max(state.total, FEWEST_STEPS_SHOWN))
        self.set_window((-0.02 * last, 1.03 * last, bottom, top))
        ticks = [(float(count), str(count)) for count in range(round(last) + 1)] if last < 10 else None
        self.set_axes("step", title, (ticks, levels))
        self.redraw()

    def room_up_to(self, value: float) -> float:
        """While playing, room is made in jumps, so that the curves are seen to move and the axes are seldom redrawn."""
        return 1.5 ** math.ceil(math.log(value, 1.5)) if self.stepper.is_playing else value

    def drag_to(self, place: Vector) -> None:
        self.stepper.scrub(float(place[0]))

    def draw_history(self, sketch: Sketch, curve: Matrix, colour: str) -> None:
        assert self.state
        theme = self.theme
        count = self.state.count
        done = curve[curve[:, 0] <= count]
        sketch.curve(curve[curve[:, 0] >= count], Stroke(theme.tint(colour, 0.3), 2))
        sketch.curve(done, Stroke(colour, 2))
        if len(curve) <= MOST_DOTS:
            sketch.markers(done, Marker("circle", 6, colour))
        sketch.markers(done[-1:], Marker("circle", 11, colour, Stroke(theme.paper, 1.5)))

    def draw_place(self, sketch: Sketch) -> None:
        assert self.state
        _, _, bottom, top = sketch.mapping.window
        sketch.segments((self.state.count, bottom), (self.state.count, top), Stroke(self.theme.rule, 1.5))


class ObjectivesChart(HistoryChart):
    def __init__(self, session: Session, stepper: SmoStepper) -> None:
        super().__init__(session, stepper, "The primal and the dual objective at each step")
        self.up.limits = NOT_NEGATIVE

    def show_state(self, state: SmoState) -> None:
        theme = self.theme
        _, duals, primals = state.history.T
        primals = primals[np.isfinite(primals) & state.has_primal]
        top = max(duals.max(), min(primals.max(), TALLEST_PRIMAL * primals.min()) if len(primals) else 0) or 1.0
        top = self.room_up_to(top)
        keys = [LegendKey("dual Lᴅ", Stroke(theme.accent, 2))]
        if state.has_primal:
            keys.insert(0, LegendKey(self.session.say("primal, with the best β₀"), Stroke(theme.good, 2)))
        warning = "" if state.has_primal else "K is not positive semi-definite here, so no primal value bounds Lᴅ."
        self.set_header(ChartHeader("", warning, tuple(keys)))
        self.show_range(state, -0.04 * top, 1.08 * top, "objective")

    def draw_contents(self, sketch: Sketch) -> None:
        if not (state := self.state):
            return
        theme = self.theme
        _, right, _, top = sketch.mapping.window
        self.draw_place(sketch)
        if state.has_primal:
            done = state.history[state.history[:, 0] <= state.count]
            band = np.vstack([done[:, [0, 1]], np.minimum(done[::-1, [0, 2]], (np.inf, 100 * top))])
            sketch.polygon(band, theme.faint, 0.1)
            primals = state.history[:, [0, 2]]
            self.draw_history(sketch, np.where(np.isfinite(primals), primals, np.nan), theme.good)
        self.draw_history(sketch, state.history[:, :2], theme.accent)
        if state.has_primal and math.isinf(state.primal_objective):
            text = self.session.say("Primal ∞: this β does not separate the classes")
            sketch.text((right, top), text, theme.good, anchor=(1, 0), backed=True)


class GapChart(HistoryChart):
    def __init__(self, session: Session, stepper: SmoStepper) -> None:
        super().__init__(session, stepper, "The duality gap at each step")
        self._curve: Matrix = np.empty((0, 2))

    def show_state(self, state: SmoState) -> None:
        counts, duals, primals = state.history.T
        least_power = math.floor(math.log10(duals.max() or 1.0)) - GAP_DECADES
        gaps = np.maximum(primals - duals, 10.0**least_power)
        heights = np.where(np.isfinite(gaps), np.log10(gaps), np.nan)
        self._curve = np.column_stack([counts, heights])
        known = heights[np.isfinite(heights)] if np.isfinite(heights).any() else np.zeros(1)
        top = math.ceil(max(known.max(), least_power + GAP_DECADES) + 0.2)
        bottom = max(min(math.floor(known.min()), top - 2), least_power)
        powers = range(bottom, top + 1, math.ceil((top - bottom + 1) / 3))
        levels = [(float(power), f"{'≤ ' if power == least_power else ''}{show(10.0**power)}") for power in powers]
        padding = 0.1 * (top - bottom)
        self.show_range(state, bottom - padding, top + padding, "gap", levels)

    def draw_contents(self, sketch: Sketch) -> None:
        if self.state:
            self.draw_place(sketch)
            self.draw_history(sketch, self._curve, self.theme.ink)
            place = self._curve[self._curve[:, 0] == self.state.count]
            sketch.text(place, show(duality_gap(self.state), 2), anchor=(0.5, 1), offset=(0, -8), backed=True)
