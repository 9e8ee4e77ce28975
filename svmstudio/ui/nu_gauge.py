"""What stands under the slider of ν: the range that works, the two shares that ν lies between, and its C or ε."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmstudio.analysis.nu_reading import NuReader, NuReading
from svmstudio.core.formulations.nu import NU
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import tooltip

TIP = (
    "The green range runs from the share of training points with slack to the share of support vectors, and ν always "
    "lies in it. Red marks the values of ν that are known to give these points no boundary."
)
# In pixels, before the theme's scale. The inset is half of the slider's knob, so that the bar lines up with it.
INSET = 8
BAR = 4
LINE_HEIGHT = 1.35


class NuGauge(QWidget):
    """It paints its own text, which changes on every frame of a drag."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._reader = NuReader()
        self.reading = NuReading()
        self.setAccessibleName("The shares that ν lies between")
        self.setToolTip(tooltip(TIP))
        session.paced.connect(self._follow)
        session.restyled.connect(self._follow)
        self._follow()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._session.theme
        reading = self.reading
        least, greatest = reading.working_range
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for low, high in ((NU.slider.low, least), (greatest, NU.slider.high)):
                if low < high:
                    self._paint_bar(painter, low, high, theme.tint(theme.bad, 0.6))
            if reading.shares:
                self._paint_bar(painter, *reading.shares, theme.good)
            painter.setFont(theme.font())
            line = LINE_HEIGHT * theme.text_px
            for index, (name, value) in enumerate(reading.lines):
                box = QRectF(0, 2 * BAR * theme.scale + index * line, self.width(), line)
                painter.setPen(QColor(theme.faint))
                painter.drawText(box, Qt.AlignmentFlag.AlignLeft, name)
                painter.setPen(QColor(theme.ink))
                painter.drawText(box, Qt.AlignmentFlag.AlignRight, value)

    def _paint_bar(self, painter: QPainter, low: float, high: float, colour: str) -> None:
        scale = self._session.theme.scale
        inset = INSET * scale
        per_unit = (self.width() - 2 * inset) / (NU.slider.high - NU.slider.low)
        bar = QRectF(inset + (low - NU.slider.low) * per_unit, 0, (high - low) * per_unit, BAR * scale)
        # The round ends reach beyond the range, so a range of one value is still a dot.
        bar.adjust(-bar.height() / 2, 0, bar.height() / 2, 0)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(bar, bar.height() / 2, bar.height() / 2)

    def _follow(self) -> None:
        session = self._session
        if not session.project.settings.formulation.parameter(NU.name):
            return
        self.reading = self._reader.read(session.frame)
        theme = session.theme
        self.setFixedHeight(round(2 * BAR * theme.scale + len(self.reading.lines) * LINE_HEIGHT * theme.text_px))
        if not session.in_gesture:
            self.setAccessibleDescription("; ".join(map(" ".join, self.reading.lines)))
        self.update()
