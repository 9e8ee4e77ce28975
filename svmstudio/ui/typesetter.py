"""Typeset formulas for a widget. ziamath is slow, so it runs in another process and each formula is kept."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QByteArray, QObject, QPointF, QRectF, Signal
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from svmstudio.analysis.typesetting import INK, TYPE_SIZE, typeset
from svmstudio.core.errors import StudioError
from svmstudio.ui.runner import Runner
from svmstudio.worker import jobs

TYPESETTING = "Typesetting…"


class Typesetter(QObject):
    arrived = Signal()
    """Formulas that were missing have been typeset, or have failed to be."""

    def __init__(self, owner: QObject, method: Callable[[tuple[str, ...]], dict[str, str]] = typeset) -> None:
        super().__init__(owner)
        self._method = method
        self.waiting_text = TYPESETTING
        """What to show in place of formulas that are missing."""
        self._runner = Runner(owner)
        self._asked: tuple[str, ...] = ()
        self._svgs: dict[str, str] = {}
        self._renderers: dict[tuple[str, str], QSvgRenderer] = {}

    @property
    def is_working(self) -> bool:
        return self._runner.busy

    def missing(self, formulas: Iterable[str]) -> tuple[str, ...]:
        """Return those of the TeX formulas that are still to be typeset, and start on them."""
        missing = tuple(tex for tex in dict.fromkeys(formulas) if tex not in self._svgs)
        if not set(missing) <= set(self._asked):
            # This job replaces the one that is waiting, so it takes over that one's formulas.
            awaited = (tex for tex in self._asked if self.is_working and tex not in self._svgs)
            self._asked = tuple(dict.fromkeys([*missing, *awaited]))
            self.waiting_text = TYPESETTING
            self._runner.submit(jobs.call, self._method, self._asked, done=self._keep, failed=self._fail)
        return missing

    def cancel(self) -> None:
        """Stop typesetting, so that formulas that are asked for later need not wait for these."""
        self._runner.cancel()
        self._asked = ()

    def box(self, tex: str, size: float) -> QRectF:
        """Return the room that a formula takes at this type size, from the left end of its baseline."""
        view = self._renderer(tex, INK).viewBoxF()
        zoom = size / TYPE_SIZE
        return QRectF(0, view.top() * zoom, view.width() * zoom, view.height() * zoom)

    def draw(self, painter: QPainter, tex: str, start: QPointF, size: float, colour: str) -> None:
        """Draw a formula whose baseline starts at this pixel."""
        self._renderer(tex, colour).render(painter, self.box(tex, size).translated(start))

    def _keep(self, svgs: dict[str, str]) -> None:
        self._svgs |= svgs
        self.arrived.emit()

    def _fail(self, error: StudioError) -> None:
        self.waiting_text = str(error)
        self.arrived.emit()

    def _renderer(self, tex: str, colour: str) -> QSvgRenderer:
        if (tex, colour) not in self._renderers:
            # Qt draws glyphs with a pen that has no brush, which its SVG writer would take for black.
            source = self._svgs[tex].replace("<svg ", '<svg stroke="black" stroke-opacity="0" ', 1)
            self._renderers[tex, colour] = QSvgRenderer(QByteArray(source.replace(INK, colour).encode()))
        return self._renderers[tex, colour]
