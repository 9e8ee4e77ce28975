"""The primal and the dual, typeset. ziamath is slow, so it runs in another process and each formula is kept."""

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QFontMetricsF
from PySide6.QtSvg import QSvgRenderer

from svmstudio.analysis.pages.formulation_tex import FormulaBlock
from svmstudio.analysis.pages.typesetting import INK, TYPE_SIZE, typeset
from svmstudio.ui.charts.marks import Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.page_chart import SessionChart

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
        self._job: PageJob[dict[str, str]] = PageJob(page)
        self._job.changed.connect(self._keep_typeset)
        self._svgs: dict[str, str] = {}
        self._renderers: dict[tuple[str, str], QSvgRenderer] = {}

    @property
    def missing(self) -> tuple[str, ...]:
        """The formulas that are still to be typeset."""
        return tuple(line.tex for block in self.blocks for line in block.lines if line.tex not in self._svgs)

    @property
    def height_in_ems(self) -> float:
        """The height of all the blocks, in units of the type size."""
        return sum(TITLE_HEIGHT + LINE_HEIGHT * len(block.lines) for block in self.blocks) + 0.3

    def show_blocks(self, blocks: tuple[FormulaBlock, ...]) -> None:
        if blocks != self.blocks:
            self.blocks = blocks
            lines = (f"{block.title}: {line.lead} {line.tex}" for block in blocks for line in block.lines)
            self.setAccessibleDescription("\n".join(lines))
            self.redraw()
        if self.missing:
            self._job.ask(typeset, self.missing)

    def draw_contents(self, sketch: Sketch) -> None:
        if self.missing or not self.blocks:
            sketch.message(self._job.failure or "Typesetting…")
            return
        theme = self.theme
        rect = sketch.mapping.rect
        pixels = sketch.in_pixels()
        lines = [line for block in self.blocks for line in block.lines]
        edge = 7 * theme.scale
        indent = edge + theme.text_px + max(QFontMetricsF(theme.font()).horizontalAdvance(line.lead) for line in lines)
        widest = max(self._renderer(line.tex).viewBoxF().width() for line in lines) / TYPE_SIZE
        pitch = min(rect.height() / self.height_in_ems, 1.8 * theme.text_px)
        size = min(pitch, (rect.width() - indent - edge) / widest, LARGEST_TYPE * theme.text_px)
        top = rect.top()
        zoom = size / TYPE_SIZE
        for block in self.blocks:
            middle = top + pitch * TITLE_HEIGHT * 0.6
            box = pixels.text((rect.left() + edge, middle), block.title, theme.accent, anchor=(0, 0.5), bold=True)
            pixels.curve([(box.right() + edge, middle), (rect.right() - edge, middle)], Stroke(theme.rule, 1))
            top += pitch * TITLE_HEIGHT
            for line in block.lines:
                baseline = top + pitch * LINE_HEIGHT / 2 + size / 4
                renderer = self._renderer(line.tex)
                pixels.text((rect.left() + edge, baseline), line.lead, theme.faint, anchor=(0, 0.8))
                view = renderer.viewBoxF()
                renderer.render(
                    sketch.painter,
                    QRectF(
                        rect.left() + indent, baseline + view.top() * zoom, view.width() * zoom, view.height() * zoom
                    ),
                )
                top += pitch * LINE_HEIGHT

    def _renderer(self, tex: str) -> QSvgRenderer:
        key = tex, self.theme.ink
        if key not in self._renderers:
            # Qt draws glyphs with a pen that has no brush, which its SVG writer would take for black.
            source = self._svgs[tex].replace("<svg ", '<svg stroke="black" stroke-opacity="0" ', 1)
            self._renderers[key] = QSvgRenderer(QByteArray(source.replace(INK, self.theme.ink).encode()))
        return self._renderers[key]

    def _keep_typeset(self) -> None:
        self._svgs |= self._job.result or {}
        self.redraw()
