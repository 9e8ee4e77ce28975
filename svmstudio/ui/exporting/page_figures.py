"""Figures of the further views: their charts, as they stand on screen or laid out for a report."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtWidgets import QLayout

from svmstudio.core.errors import SettingError
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.exporting.figure import Figure
from svmstudio.ui.exporting.size import FigureSize
from svmstudio.ui.pages.page import Page
from svmstudio.ui.runner import Runner
from svmstudio.ui.theme import Theme
from svmstudio.ui.window import Window

# A page may rearrange itself as it grows, so its size is corrected this many times.
RESIZING_ROUNDS = 3


def is_final(window: Window) -> bool:
    """Return whether the model is solved, and the open page has no work under way."""
    page = window.sidebar.page
    return window.session.is_settled and not (page and any(runner.busy for runner in page.findChildren(Runner)))


def page_figure(window: Window, zoom: float) -> Figure:
    """Return the open page's charts as they stand on screen, or refuse while they are not final."""
    return _named_figure(_finished_page(window), zoom)


@contextmanager
def report_figure(window: Window, size: FigureSize, theme: Theme, *, is_resized: bool) -> Iterator[Figure]:
    """Yield the open page's charts in these colours and, if `is_resized`, laid out to fill this size.

    The page itself is changed meanwhile. It is put back before the screen can be painted.
    """
    page = _finished_page(window)
    session = window.session
    size_on_screen = page.size()
    theme_on_screen = session.theme
    try:
        if theme.is_dark != theme_on_screen.is_dark:
            _restyle(page, theme.enlarged(theme_on_screen.scale).for_project(session.project))
        yield _filling_figure(page, size) if is_resized else _named_figure(page, size.zoom)
    finally:
        if session.theme is not theme_on_screen:
            _restyle(page, theme_on_screen)
        _resize(page, size_on_screen)


def _filling_figure(page: Page, size: FigureSize) -> Figure:
    width, height = size.layout()
    figure = _named_figure(page, 1)
    for _ in range(RESIZING_ROUNDS):
        _resize(page, page.size() + QSize(width - figure.size.width, height - figure.size.height))
        figure = _named_figure(page, 1)
    # Charts that cannot be made so small are drawn at a lower zoom, so that nothing is cut off.
    zoom = size.zoom * min(1, width / figure.size.width, height / figure.size.height)
    return Figure(figure.charts, FigureSize(size.width, size.height, zoom), figure.caption)


def _resize(page: Page, size: QSize) -> None:
    page.resize(size)
    for layout in page.findChildren(QLayout):
        layout.activate()


def _restyle(page: Page, theme: Theme) -> None:
    """Restyle the page and its tabs, and not the rest of the window."""
    page.session.theme = theme
    for each in (page, *page.findChildren(Page)):
        each.restyle()


def _finished_page(window: Window) -> Page:
    page = window.sidebar.page
    if not (page and page.charts()):
        raise SettingError("This view has no chart to export.")
    if not is_final(window):
        raise SettingError("This view is still being worked out. Export it when it has finished.")
    return page


def _named_figure(page: Page, zoom: float) -> Figure:
    name = page.model_name()
    is_named = any(name in chart.heading for chart in page.charts())
    return charts_figure(page, zoom, "" if is_named else name)


def charts_figure(page: Page, zoom: float, caption: str = "") -> Figure:
    """Return a figure of the page's charts, arranged as on screen. The page must have at least one."""
    charts = page.charts()
    boxes = [QRect(chart.mapTo(page, QPoint()), chart.size()) for chart in charts]
    whole = reduce(QRect.united, boxes, QRect())
    if caption:
        whole.setTop(whole.top() - round(ChartHeader(caption).height(charts[0].theme, whole.width())))
    size = FigureSize(round(whole.width() * zoom), round(whole.height() * zoom), zoom)
    places = [box.topLeft() - whole.topLeft() for box in boxes]
    return Figure(list(zip(charts, places, strict=True)), size, caption)
