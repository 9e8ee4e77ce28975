"""A page's typeset formulas. ziamath is slow, so it runs in another process and each formula is kept."""

from collections.abc import Iterable

from PySide6.QtCore import QByteArray, QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from svmstudio.analysis.pages.typesetting import INK, TYPE_SIZE, typeset
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.page import Page


class TypesetFormulas:
    """The page's `follow` is called when formulas arrive."""

    def __init__(self, page: Page) -> None:
        self._job: PageJob[dict[str, str]] = PageJob(page)
        self._svgs: dict[str, str] = {}
        self._renderers: dict[tuple[str, str], QSvgRenderer] = {}

    @property
    def waiting_text(self) -> str:
        """What to show in place of formulas that are missing."""
        return self._job.failure or "Typesetting…"

    def missing(self, formulas: Iterable[str]) -> tuple[str, ...]:
        """Return those of the formulas that are still to be typeset, and start on them."""
        self._svgs |= self._job.result or {}
        missing = tuple(tex for tex in dict.fromkeys(formulas) if tex not in self._svgs)
        if missing:
            self._job.ask(typeset, missing)
        return missing

    def box(self, tex: str, size: float) -> QRectF:
        """Return the room that a formula takes at this type size, from the left end of its baseline."""
        view = self._renderer(tex, INK).viewBoxF()
        zoom = size / TYPE_SIZE
        return QRectF(0, view.top() * zoom, view.width() * zoom, view.height() * zoom)

    def draw(self, painter: QPainter, tex: str, start: QPointF, size: float, colour: str) -> None:
        """Draw a formula whose baseline starts at this pixel."""
        self._renderer(tex, colour).render(painter, self.box(tex, size).translated(start))

    def _renderer(self, tex: str, colour: str) -> QSvgRenderer:
        if (tex, colour) not in self._renderers:
            # Qt draws glyphs with a pen that has no brush, which its SVG writer would take for black.
            source = self._svgs[tex].replace("<svg ", '<svg stroke="black" stroke-opacity="0" ', 1)
            self._renderers[tex, colour] = QSvgRenderer(QByteArray(source.replace(INK, colour).encode()))
        return self._renderers[tex, colour]
