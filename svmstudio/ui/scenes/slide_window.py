"""A presenting window that is never shown. PDF slides and the speaker's preview are drawn from it."""

import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from PySide6.QtCore import QEventLoop, QPoint, QSize, Qt, QTimer, QVariantAnimation
from PySide6.QtGui import QPainter, QRegion
from PySide6.QtWidgets import QAbstractItemView, QAbstractScrollArea, QPushButton, QScrollBar, QToolButton, QWidget

from svmstudio.project.project import Project
from svmstudio.ui.charts.chart import Chart
from svmstudio.ui.exporting.figure import Figure
from svmstudio.ui.exporting.headless import start_qt
from svmstudio.ui.exporting.size import FigureSize
from svmstudio.ui.pages.worked_browser import WorksheetBrowser
from svmstudio.ui.presenting.control_strip import MenuButton
from svmstudio.ui.presenting.toast import Toast
from svmstudio.ui.runner import Runner
from svmstudio.ui.scenes.clicker import Clicker
from svmstudio.ui.scenes.question_form import QuestionForm
from svmstudio.ui.theme import LIGHT
from svmstudio.ui.window import Window

WindowBuilder = Callable[[], Window]

SLIDE = QSize(1280, 720)
POLL_MS = 15
# A result can resize the canvas, which asks for another result. So the window must be at rest this many times running.
QUIET_POLLS = 3
# Scrolling by this share of the height shows whole, on the next page, a line that the edge has cut.
SCROLL_SHARE = 0.85
# A longer table is shown as far as the scene shows it.
MOST_TABLE_PAGES = 3


@cache
def slide_window(build: WindowBuilder) -> "SlideWindow":
    """Return this process's window. It blocks, and takes over the application's theme, so it is only for jobs."""
    start_qt()
    return SlideWindow(build())


class SlideWindow:
    def __init__(self, window: Window) -> None:
        # Qt would print an exception raised in a slot and carry on, leaving a slide half drawn.
        self._errors: list[BaseException] = []
        sys.excepthook = lambda _kind, error, _trace: self._errors.append(error)
        self._window = window
        self.session = window.session
        self.session.restyle(LIGHT)
        window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        window.setFixedSize(SLIDE)
        window.commands["present"].trigger()
        (self.clicker,) = window.findChildren(Clicker)

    def open(self, project: Project) -> None:
        self.session.set_notation(project.view.notation)
        printed = tuple(
            replace(scene, controls=tuple(name for name in scene.controls if name != "tools"))
            for scene in project.scenes
        )
        self.session.open(replace(project, scenes=printed))

    def settle(self) -> None:
        """Wait until all is solved, typeset and laid out. Animations skip to their end."""
        for animation in self._window.findChildren(QVariantAnimation):
            if animation.state() == QVariantAnimation.State.Running:
                animation.setCurrentTime(animation.duration())
        loop = QEventLoop()
        quiet = 0
        while quiet < QUIET_POLLS:
            self._hide_interactive_parts()
            QTimer.singleShot(POLL_MS, loop.quit)
            loop.exec()
            quiet = quiet + 1 if self._is_at_rest() else 0

    def screenfuls(self) -> Iterator[None]:
        """Settle, and pause at each position of whatever scrolls, so that all of it can be drawn."""
        self.settle()
        bars = list(self._scroll_bars())
        for bar in bars:
            bar.setValue(0)
        yield
        while any(bar.value() < bar.maximum() for bar in bars):
            for bar in bars:
                bar.setValue(bar.value() + _scroll_step(bar))
            yield
        for bar in bars:
            bar.setValue(0)

    def draw(self, painter: QPainter) -> None:
        """Draw the window. Lines and markers are vectors, and text is text."""
        window = self._window
        charts = [chart for chart in window.findChildren(Chart) if not _visible_area(chart, window).isEmpty()]
        places = [chart.mapTo(window, QPoint()) for chart in charts]
        areas = [_visible_area(chart, window) for chart in charts]
        around_charts = QRegion(window.rect())
        for area in areas:
            around_charts -= area
        window.render(painter, around_charts.boundingRect().topLeft(), around_charts)
        for chart, place, area in zip(charts, places, areas, strict=True):
            painter.save()
            painter.setClipRegion(area)
            Figure([(chart, place)], FigureSize(chart.width(), chart.height())).draw(painter)
            painter.restore()
        if self._errors:
            raise self._errors.pop(0)

    def _is_at_rest(self) -> bool:
        window = self._window
        is_loading = any(browser.is_loading for browser in window.findChildren(WorksheetBrowser))
        return self.session.is_settled and not (is_loading or any(each.busy for each in window.findChildren(Runner)))

    def _hide_interactive_parts(self) -> None:
        """Leave out what is of no use on paper. Sliders and lists stay, since they state values."""
        window = self._window
        commands = set(window.actions())
        parts: list[QWidget] = [*window.findChildren(Toast)]
        parts += [form.entry for form in window.findChildren(QuestionForm)]
        parts += [each for each in window.findChildren(QToolButton) if each.defaultAction() in commands]
        parts += window.findChildren(MenuButton)
        parts += [each for each in window.sidebar.findChildren(QPushButton) if not each.isCheckable()]
        for part in parts:
            part.hide()

    def _scroll_bars(self) -> Iterator[QScrollBar]:
        for area in self._window.findChildren(QAbstractScrollArea):
            bar = area.verticalScrollBar()
            pages = 1 + math.ceil(bar.maximum() / _scroll_step(bar))
            is_long_table = isinstance(area, QAbstractItemView) and pages > MOST_TABLE_PAGES
            if bar.isVisible() and not is_long_table:
                yield bar


def _scroll_step(bar: QScrollBar) -> int:
    return max(round(SCROLL_SHARE * bar.pageStep()), 1)


def _visible_area(chart: Chart, window: QWidget) -> QRegion:
    area: QRegion = chart.viewport().visibleRegion().translated(chart.mapTo(window, QPoint()))
    return area
