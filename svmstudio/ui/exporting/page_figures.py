"""Figures of the further views: their charts, as they stand on screen."""

from functools import reduce

from PySide6.QtCore import QPoint, QRect

from svmstudio.core.errors import SettingError
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.exporting.figure import Figure
from svmstudio.ui.exporting.size import FigureSize
from svmstudio.ui.pages.page import Page
from svmstudio.ui.runner import Runner
from svmstudio.ui.window import Window


def is_final(window: Window) -> bool:
    """Return whether the model is solved, and the open page has no work under way."""
    page = window.sidebar.page
    return window.session.is_settled and not (page and any(runner.busy for runner in page.findChildren(Runner)))


def page_figure(window: Window, zoom: float) -> Figure:
    """Return the open page's charts as they stand on screen, or refuse while they are not final."""
    page = window.sidebar.page
    if not (page and page.charts()):
        raise SettingError("This view has no chart to export.")
    if not is_final(window):
        raise SettingError("This view is still being worked out. Export it when it has finished.")
    name = page.model_name()
    is_named = any(name in chart.heading for chart in page.charts())
    return charts_figure(page, zoom, "" if is_named else name)


def charts_figure(page: Page, zoom: float, caption: str = "") -> Figure:
    """Return a figure of the page's charts, arranged as on screen. The page must have at least one."""
    charts = page.charts()
    boxes = [QRect(chart.mapTo(page, QPoint()), chart.size()) for chart in charts]
    whole = reduce(QRect.united, boxes)
    if caption:
        whole.setTop(whole.top() - round(ChartHeader(caption).height(charts[0].theme, whole.width())))
    size = FigureSize(round(whole.width() * zoom), round(whole.height() * zoom), zoom)
    places = [box.topLeft() - whole.topLeft() for box in boxes]
    return Figure(list(zip(charts, places, strict=True)), size, caption)
