"""The charts of the Words page: the words that pull each way, and where a message's f lies."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QFontMetricsF

from svmstudio.analysis.pages.word_wording import side_title, signed
from svmstudio.analysis.pages.words import FittedTexts, StrongWords
from svmstudio.analysis.report_table import ReportTable
from svmstudio.core.numbers import show
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.charts.text_fitting import shortened
from svmstudio.ui.pages.page_chart import PageChart, SessionChart
from svmstudio.ui.session import Session
from svmstudio.ui.theme import Theme

MOST_WORDS = 40
NO_WEIGHTS = "A word has a weight only where f is linear. Type a message above to see what its words do to f."
# In units of the text size: the height of a word's line, and the least width of a list.
LINE = 1.55
LIST_WIDTH = 11.5
FEWEST_LINES = 5


class StrongWordsChart(SessionChart):
    """A list of bars for each side of a machine, or for each class. All bars share one scale."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "The words with the largest weights for each side")
        self._fitted: FittedTexts | None = None
        self.lists: list[StrongWords] = []
        self._message = ""

    def show_texts(self, fitted: FittedTexts, why_unsolved: str) -> None:
        if fitted is not self._fitted:
            self._fitted = fitted
            self.lists = fitted.strongest_words(MOST_WORDS) if fitted.data.bag else []
        self._message = NO_WEIGHTS if fitted.is_solved and fitted.data.bag else why_unsolved
        is_mean = any(sides.negative is not None for sides in fitted.machines)
        weights = "mean weight in a class's machines" if is_mean else self.session.say("weight β")
        heading = f"The strongest of {fitted.data.p:,} words, by their {weights}"
        self.set_header(ChartHeader(heading if self.lists else ""))
        self._lay_out()

    def report_table(self) -> ReportTable | None:
        if not (self._fitted and self.lists):
            return None
        rows = [
            (side_title(self._fitted, each.side), word, weight)
            for each in self.lists
            for word, weight in zip(each.words, each.weights, strict=True)
        ]
        return ReportTable("The strongest words", ("Towards", "Word", "Weight"), rows)

    def draw_contents(self, sketch: Sketch) -> None:
        if not (self._fitted and self.lists):
            sketch.message(self._message)
            return
        rect = sketch.mapping.rect
        across, down = self._grid
        width = rect.width() / across
        height = rect.height() / down
        largest = max((abs(each.weights[0]) for each in self.lists if each.weights), default=1.0)
        inset = 0.55 * self.theme.text_px
        for index, each in enumerate(self.lists):
            box = QRectF(rect.left() + index % across * width, rect.top() + index // across * height, width, height)
            self._draw_list(sketch.in_pixels(), box.adjusted(inset, 0, -inset, 0), self._fitted, each, largest)

    @property
    def _grid(self) -> tuple[int, int]:
        """How many lists go across and down."""
        count = max(len(self.lists), 1)
        down = math.ceil(count / max(int(self.width() / (LIST_WIDTH * self.theme.text_px)), 2))
        return math.ceil(count / down), down

    def _lay_out(self) -> None:
        # The base class lays the chart out before the constructor has set `lists`.
        if "lists" in self.__dict__:
            lines = self._grid[1] * (FEWEST_LINES + 1) + 1.5
            self.setMinimumHeight(round(lines * LINE * self.theme.text_px))
        super()._lay_out()

    def _draw_list(self, pixels: Sketch, box: QRectF, fitted: FittedTexts, words: StrongWords, largest: float) -> None:
        theme = self.theme
        line = LINE * theme.text_px
        colour = theme.of_look(self.session.project.looks[words.side]) if fitted.model else theme.of_class(words.side)
        title = shortened(side_title(fitted, words.side), theme.font(bold=True), box.width())
        pixels.text((box.left(), box.top() + line / 2), title, anchor=(0, 0.5), bold=True)
        pixels.painter.fillRect(QRectF(box.left(), box.top() + line - 2, box.width(), 2), QColor(colour))
        if not words.words:
            pixels.text(
                (box.left(), box.top() + 1.6 * line), "No word has a weight of this sign.", theme.faint, anchor=(0, 0.5)
            )
        count = int(box.height() / line - 1.2)
        for place, (word, weight) in enumerate(zip(words.words[:count], words.weights, strict=False)):
            top = box.top() + (place + 1.1) * line
            bar = QRectF(box.left(), top + 1, box.width() * abs(weight) / largest, line - 2)
            pixels.painter.fillRect(bar, QColor(theme.tint(colour, 0.3)))
            number = signed(weight)
            room = box.width() - QFontMetricsF(theme.font()).horizontalAdvance(number) - theme.text_px
            pixels.text((box.left() + 3, top + line / 2), shortened(word, theme.font(), room), anchor=(0, 0.5))
            pixels.text((box.right() - 2, top + line / 2), number, theme.faint, anchor=(1, 0.5))


class DecisionScale(PageChart):
    """A line on which a marker stands at one text's f."""

    contents_height = 2.3

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Where the message's f lies", axes=False)
        self.f: float | None = None
        self._ticks: tuple[float, ...] = (-1.0, 0.0, 1.0)
        self._colours = (theme.negative, theme.positive)

    def show_value(self, f: float | None, ticks: tuple[float, float, float], colours: tuple[str, str]) -> None:
        """The colours are those below and above the middle tick."""
        self.f = f
        self._ticks = ticks
        self._colours = colours
        self.redraw()

    def draw_contents(self, sketch: Sketch) -> None:
        theme = self.theme
        pixels = sketch.in_pixels()
        rect = sketch.mapping.rect.adjusted(theme.text_px, 0, -theme.text_px, 0)
        low, middle, high = self._ticks
        reach = max(high - low, 1.05 * abs((middle if self.f is None else self.f) - middle)) or 1.0
        level = rect.top() + 0.55 * theme.text_px
        thickness = 0.45 * theme.text_px

        def across(value: float) -> float:
            return rect.center().x() + (value - middle) / reach * rect.width() / 2

        for left, colour in zip((rect.left(), rect.center().x()), self._colours, strict=True):
            half = QRectF(left, level - thickness / 2, rect.width() / 2, thickness)
            pixels.painter.fillRect(half, QColor(theme.tint(colour, 0.25)))
        for tick in self._ticks:
            pixels.segments((across(tick), level - thickness), (across(tick), level + thickness), Stroke(theme.faint))
            if tick == middle or abs(across(tick) - across(middle)) > 2 * theme.text_px:
                pixels.text((across(tick), level + thickness), show(tick, 3), theme.faint, anchor=(0.5, 0))
        if self.f is not None:
            colour = self._colours[self.f >= middle]
            pixels.segments((across(middle), level), (across(self.f), level), Stroke(colour, 4))
            pixels.markers((across(self.f), level), Marker("circle", 12, colour, Stroke(theme.paper)))
