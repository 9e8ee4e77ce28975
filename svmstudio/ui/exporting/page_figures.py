"""Figures of the further views: their charts, as they stand on screen."""

from functools import reduce

from PySide6.QtCore import QPoint, QRect

from svmstudio.core.errors import SettingError
from svmstudio.ui.exporting.figure import Figure
from svmstudio.ui.exporting.size import FigureSize
from svmstudio.ui.pages.page import Page
from svmstudio.ui.runner import Runner
from svmstudio.ui.window import Window


def page_figure(window: Window, zoom: float) -> Figure:
    """Return the open page's charts as they stand on screen, or refuse while they are not final."""
    page = window.sidebar.page
    if not (page and page.charts()):
        raise SettingError("This view has no chart to export.")
    if not window.session.is_settled or any(runner.busy for runner in page.findChildren(Runner)):
        raise SettingError("This view is still being worked out. Export it when it has finished.")
    return charts_figure(page, zoom)


def charts_figure(page: Page, zoom: float) -> Figure:
    """Return a figure of the page's charts, arranged as on screen. The page must have at least one."""
    charts = page.charts()
    boxes = [QRect(chart.mapTo(page, QPoint()), chart.size()) for chart in charts]
    whole = reduce(QRect.united, boxes)
    size = FigureSize(round(whole.width() * zoom), round(whole.height() * zoom), zoom)
    return Figure([(chart, box.topLeft() - whole.topLeft()) for chart, box in zip(charts, boxes, strict=True)], size)
