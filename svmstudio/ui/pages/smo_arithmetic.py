"""A step's arithmetic, painted as a chart so that it exports with the step's pictures."""

from PySide6.QtGui import QFontMetricsF

from svmstudio.analysis.report_table import ReportTable
from svmstudio.analysis.smo.arithmetic import ArithmeticLine
from svmstudio.analysis.smo.state import ShownStep, SmoState
from svmstudio.analysis.smo.wording import step_heading
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.smo_chart import SmoChart
from svmstudio.ui.pages.smo_stepper import SmoStepper
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import tooltip

LINE_COUNT = 9
# On a projector the two errors share a line, and L_D goes into the heading.
PROJECTED_LINE_COUNT = 7
# In text heights.
LINE_HEIGHT = 1.36
HEADING_HEIGHT = 2.5
TIP = (
    "E is a point's error f − y, without β₀, which cancels. η is the parabola's curvature. L and H are the ends of "
    "the segment. A prime marks a multiplier after the step. β₀ puts a free point of the pair on its margin. "
    "With k = 2, K's diagonal includes 1/(2C)."
)


class ArithmeticChart(SmoChart):
    def __init__(self, session: Session, stepper: SmoStepper) -> None:
        super().__init__(session, stepper, "The step's arithmetic", axes=False)
        self._step: ShownStep | None = None

    def show_state(self, state: SmoState) -> None:
        self._step = state.step
        say = self.session.say
        heading = step_heading(state.step) if state.step else ""
        if self.is_projected and len(self._lines()) == LINE_COUNT:
            last = self._lines()[-1]
            heading += say(f", Lᴅ = {last.result} {last.remark}")
        self.set_header(ChartHeader(heading))
        count = PROJECTED_LINE_COUNT if self.is_projected else LINE_COUNT
        self.setMinimumHeight(round((count * LINE_HEIGHT + HEADING_HEIGHT) * self.theme.text_px))
        self.setToolTip(tooltip(say(TIP)))
        self.setAccessibleDescription(say("; ".join(line.text() for line in self._lines())))
        self.redraw()

    def report_table(self) -> ReportTable | None:
        if not (self._step and self.session.frame.smo):
            return None
        rows = [[self.session.say(part) for part in line] for line in self._lines()]
        return ReportTable(step_heading(self._step), ("Quantity", "Formula", "Numbers", "Value", "Remark"), rows)

    def draw_contents(self, sketch: Sketch) -> None:
        theme = self.theme
        say = self.session.say
        pixels = sketch.in_pixels()
        rect = sketch.mapping.rect
        metrics = QFontMetricsF(theme.font(bold=True))
        lines = self._drawn_lines()
        names = ("top", *(line.name for line in lines))
        equals = rect.left() + 6 + max(map(metrics.horizontalAdvance, names))
        for index, line in enumerate(lines):
            y = rect.top() + (index + 0.5) * LINE_HEIGHT * theme.text_px
            pixels.text((equals, y), say(line.name), anchor=(1, 0.5), bold=True)
            room = rect.right() - equals - metrics.horizontalAdvance(line.result)
            working, remark = self._fitting(line, room)
            end = pixels.text((equals, y), say(working), anchor=(0, 0.5)).right()
            end = pixels.text((end, y), line.result, theme.accent, anchor=(0, 0.5), bold=True).right()
            pixels.text((end, y), say(remark), theme.faint, anchor=(0, 0.5))

    def _drawn_lines(self) -> tuple[ArithmeticLine, ...]:
        lines = self._lines()
        if not (lines and self.is_projected):
            return lines
        first, second = lines[:2]
        errors = first._replace(numbers="", remark=f"and {second.name} = {second.result}")
        return errors, *lines[2 : LINE_COUNT - 1]

    def _lines(self) -> tuple[ArithmeticLine, ...]:
        return self._step.arithmetic.lines if self._step else ()

    def _fitting(self, line: ArithmeticLine, room: float) -> tuple[str, str]:
        """Return what stands between a line's name and its result, and what follows, as fully as the room allows."""
        metrics = QFontMetricsF(self.theme.font())
        remark = f"   {line.remark}" if line.remark else ""
        for parts, ending in (((line.formula, line.numbers), remark), ((line.formula, line.numbers), "")):
            if metrics.horizontalAdvance((working := _joined(parts)) + ending) <= room:
                return working, ending
        return _joined((line.formula or line.numbers,)), ""


def _joined(parts: tuple[str, ...]) -> str:
    return "".join(f" = {part}" for part in parts if part) + " = "
