"""Using and reading the pages' charts in tests."""

import re

from PySide6.QtCore import QBuffer, QEvent
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QLabel, QLineEdit

from tests.driver import send_mouse

PRESS = QEvent.Type.MouseButtonPress
MOVE = QEvent.Type.MouseMove
RELEASE = QEvent.Type.MouseButtonRelease


def mouse(chart, place, *kinds, **options):
    """Send mouse events at a place in the chart's units."""
    for kind in kinds:
        send_mouse(chart.viewport(), kind, chart.mapping.to_pixels(place)[0], **options)


def drag(chart, start, end=None):
    """Drag between two pixels, or click on one."""
    send_mouse(chart.viewport(), QEvent.Type.MouseButtonPress, start)
    if end is not None:
        send_mouse(chart.viewport(), QEvent.Type.MouseMove, end)
    send_mouse(chart.viewport(), QEvent.Type.MouseButtonRelease, start if end is None else end)


def svg_of(chart):
    buffer = QBuffer()
    generator = QSvgGenerator()
    generator.setOutputDevice(buffer)
    with QPainter(generator) as painter:
        chart.render_to(painter)
    # Qt writes an empty group for each change of pen or font, whether or not anything is drawn with it.
    return re.sub(r"<g [^>]*>\s*</g>\s*", "", bytes(buffer.data().data()).decode())


def texts_of(page):
    return [each.text() for kind in (QLabel, QLineEdit) for each in page.findChildren(kind) if each.isVisible()]


def svg_of_page(page):
    return "".join(svg_of(chart) for chart in page.charts())
