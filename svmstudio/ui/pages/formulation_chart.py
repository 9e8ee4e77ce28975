"""The primal and the dual, typeset."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFontMetricsF

from svmstudio.analysis.formulation_tex import FormulaBlock
from svmstudio.ui.charts.marks import Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.page_chart import SessionChart
from svmstudio.ui.typesetter import Typesetter

# Heights, in units of the type size.
LINE_HEIGHT = 1.5
TITLE_HEIGHT = 1.4
LARGEST_TYPE = 1.45
"""In units of the window's text size."""


class FormulaChart(SessionChart):
    def __init__(self, page: Page) -> None:
        super().__init__(page.session, "The primal and the dual")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.blocks: tuple[FormulaBlock, ...] = ()
        self.missing: tuple[str, ...] = ()
        """The formulas that are still to be typeset."""
        self._formulas = Typesetter(page)
        self._formulas.arrived.connect(page.follow_if_visible)

    @property
    def height_in_ems(self) -> float:
        """The height of all the blocks, in units of the type size."""
        return sum(TITLE_HEIGHT + LINE_HEIGHT * len(block.lines) for block in self.blocks) + 0.3

    def show_blocks(self, blocks: tuple[FormulaBlock, ...]) -> None:
        missing = self._formulas.missing(line.tex for block in blocks for line in block.lines)
        if (blocks, missing) != (self.blocks, self.missing):
            self.missing = missing
            self.blocks = blocks
            lines = (f"{block.title}: {line.lead} {line.tex}" for block in blocks for line in block.lines)
            self.setAccessibleDescription("\n".join(lines))
            self.redraw()

    def draw_contents(self, sketch: Sketch) -> None:
        if self.missing or not self.blocks:
            sketch.message(self._formulas.waiting_text)
            return
        theme = self.theme
        rect = sketch.mapping.rect
        pixels = sketch.in_pixels()
        lines = [line for block in self.blocks for line in block.lines]
        edge = 7 * theme.scale
        indent = edge + theme.text_px + max(QFontMetricsF(theme.font()).horizontalAdvance(line.lead) for line in lines)
        widest = max(self._formulas.box(line.tex, 1).width() for line in lines)
        pitch = min(rect.height() / self.height_in_ems, 1.8 * theme.text_px)
        size = min(pitch, (rect.width() - indent - edge) / widest, LARGEST_TYPE * theme.text_px)
        top = rect.top()
        for block in self.blocks:
            middle = top + pitch * TITLE_HEIGHT * 0.6
            box = pixels.text((rect.left() + edge, middle), block.title, theme.accent, anchor=(0, 0.5), bold=True)
            pixels.curve([(box.right() + edge, middle), (rect.right() - edge, middle)], Stroke(theme.rule, 1))
            top += pitch * TITLE_HEIGHT
            for line in block.lines:
                baseline = top + pitch * LINE_HEIGHT / 2 + size / 4
                pixels.text((rect.left() + edge, baseline), line.lead, theme.faint, anchor=(0, 0.8))
                self._formulas.draw(sketch.painter, line.tex, QPointF(rect.left() + indent, baseline), size, theme.ink)
                top += pitch * LINE_HEIGHT
