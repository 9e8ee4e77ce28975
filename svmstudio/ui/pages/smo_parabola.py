"""The dual along a pair's segment. Dragging on it takes a step."""

import numpy as np
from PySide6.QtCore import Qt

from svmstudio.analysis.smo.segment import landing, shown_span
from svmstudio.analysis.smo.state import ShownStep, SmoState
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.numbers import show
from svmstudio.ui.charts.marks import DASHED, DOTTED, Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.smo_chart import SmoChart, handle_marker, start_marker
from svmstudio.ui.pages.smo_stepper import SmoStepper
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import KeyPause, tooltip

CURVE_POINTS = 60
# One press of an arrow key moves μⱼ by this part of what is shown.
KEY_SHARE = 0.05
# A top is shown up to this many times the segment's length beyond its end.
FARTHEST_TOP = 2.0
# A change of less than this part of L_D would be lost in the axis's digits, so the change itself is plotted.
LEAST_CHANGE = 1e-2


class ParabolaChart(SmoChart):
    def __init__(self, session: Session, stepper: SmoStepper) -> None:
        super().__init__(session, stepper, "The dual along the pair's segment")
        self._step: ShownStep | None = None
        self._base = 0.0
        self._key_pause = KeyPause(self, stepper.finish)
        self.setToolTip(tooltip("Drag along the parabola, or use the arrow keys. Enter takes the best step."))
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)

    def show_state(self, state: SmoState) -> None:
        self._step = state.step
        if not (step := state.step):
            self.redraw()
            return
        low, high = shown_span(step.pair)
        top = low if step.pair.top is None else step.pair.top
        length = high - low or abs(top - low) or low or 1.0
        if low - FARTHEST_TOP * length <= top <= high + FARTHEST_TOP * length:
            low = min(low, top)
            high = max(high, top)
        pad = 0.16 * (high - low or length)
        gains = [step.pair.gain(place) for place in np.linspace(low - pad / 2, high + pad / 2, CURVE_POINTS).tolist()]
        spread = float(np.ptp(gains)) or 1.0
        self._base = step.objective if spread > LEAST_CHANGE * step.objective else 0.0
        self.set_window(
            (low - pad, high + pad, self._base + min(gains) - 0.16 * spread, self._base + max(gains) + 0.35 * spread)
        )
        best_gain = 0.0 if step.pair.best is None else step.pair.gain(step.pair.best)
        marked = {0.0, best_gain} if best_gain > 0.25 * spread else {best_gain}
        levels = [(self._base + gain, show(self._base + gain)) for gain in marked]
        title = "Lᴅ" if self._base == step.objective else "rise in Lᴅ"
        self.set_small_axes(self.multiplier_name(step.ids[1]), title, shown_span(step.pair), levels)
        self.redraw()

    def start_drag(self) -> None:
        self.stepper.start_drag()

    def drag_to(self, place: Vector) -> None:
        if step := self.stepper.dragged:
            self.stepper.drag(landing(step.pair, float(place[0])))

    def step(self, across: int, up: int) -> None:
        if not self.stepper.dragged:
            self.stepper.start_drag()
        if (step := self._step) and self.stepper.dragged:
            low, high = shown_span(step.pair)
            place = step.pair.j.mu if step.mu_j is None else step.mu_j
            self.stepper.drag(landing(step.pair, place + (across + up) * KEY_SHARE * (high - low)))
            self._key_pause.start()

    def draw_contents(self, sketch: Sketch) -> None:
        if not (step := self._step):
            return
        theme = self.theme
        pair = step.pair
        left, right, bottom, top = sketch.mapping.window
        low = max(pair.low, left)
        high = right if pair.high is None else min(pair.high, right)
        sketch.polygon([(low, bottom), (high, bottom), (high, top), (low, top)], theme.accent, 0.08)
        sketch.curve(self._curve(step, np.linspace(left, right, CURVE_POINTS)), Stroke(theme.faint, 1.3, DASHED))
        sketch.curve(self._curve(step, np.linspace(low, high, CURVE_POINTS)), Stroke(theme.accent, 2.6))
        for name, end, side in (("L", pair.low, 1), ("H", pair.high, 0)):
            if end is not None and left < end < right:
                sketch.segments((end, bottom), (end, top), Stroke(theme.accent, 1))
                sketch.text((end, bottom), name, theme.accent, anchor=(side, 1), offset=(3 - 6 * side, -2), bold=True)
        if pair.top is not None and left < pair.top < right:
            (peak,) = self._curve(step, np.array([pair.top]))
            sketch.segments((pair.top, bottom), peak, Stroke(theme.faint, 1.3, DOTTED))
            sketch.markers(peak, Marker("diamond", 10, theme.ink))
            sketch.text(peak, "maximum", theme.faint, anchor=(0.5, 1), offset=(0, -8), backed=True)
        elif pair.top is not None:
            is_right = pair.top > left
            text = f"maximum at {show(pair.top, 3)} →" if is_right else f"← maximum at {show(pair.top, 3)}"
            sketch.text((left if is_right else right, top), text, theme.faint, anchor=(not is_right, 0), backed=True)
        before, after = self._curve(step, np.array([pair.j.mu, pair.j.mu if step.mu_j is None else step.mu_j]))
        sketch.markers(before, start_marker(theme))
        sketch.markers(after, handle_marker(theme, is_lower=after[1] < before[1]))

    def _curve(self, step: ShownStep, places: Vector) -> Matrix:
        return np.array([(place, self._base + step.pair.gain(place)) for place in places.tolist()])
