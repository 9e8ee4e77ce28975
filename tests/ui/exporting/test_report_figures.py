"""What a figure for a report shows, whatever the window's size and colours."""

import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent, QImage
from PySide6.QtWidgets import QApplication, QMenu

from svmstudio.analysis.wording import model_summary
from svmstudio.ui.exporting.dialog import FigureDialog
from svmstudio.ui.exporting.figure import solved_figure
from svmstudio.ui.exporting.figure_jobs import SCREEN_ZOOM, save_canvas, save_page
from svmstudio.ui.exporting.page_figures import is_final, page_figure, report_figure
from svmstudio.ui.exporting.size import FigureSize
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.theme import DARK, LIGHT
from tests.dialogs import showing
from tests.driver import wait_until

OVERLAPPING = sample_project("overlapping", 40)
SIZE = FigureSize(700, 600)
VIEWS = [("testing", ""), ("gallery", "compare"), ("tuning", "learning")]


def are_alike(first, second):
    """Return whether two images differ by no more than the rounding of their smoothed edges."""
    a, b = (np.frombuffer(image.constBits(), np.uint8).astype(int) for image in (first, second))
    return first.size() == second.size() and np.abs(a - b).max() < 40


def report_image(user):
    with report_figure(user.window, SIZE, LIGHT, is_resized=True) as figure:
        return figure.image()


@pytest.mark.parametrize(("name", "tab"), VIEWS)
def test_a_dark_window_exports_a_light_view_and_is_left_as_it_was(user, name, tab):
    user.open(OVERLAPPING)
    user.page(name, tab)
    light = report_image(user)
    user.session.restyle(DARK)
    user.settle()
    on_screen = page_figure(user.window, 1).image()
    from_dark = report_image(user)
    assert from_dark == light
    assert is_final(user.window)
    user.settle()
    assert page_figure(user.window, 1).image() == on_screen


def test_a_right_click_exports_a_low_chart_at_the_size_of_a_report(user):
    user.open(OVERLAPPING)
    (chart,) = user.page("gallery", "compare").charts()
    place = QPoint(30, 30)
    QApplication.sendEvent(chart.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, place))
    menu = showing(user.window, QMenu)
    menu.actions()[-1].trigger()
    menu.close()
    dialog = showing(user.window, FigureDialog)
    assert (dialog.source.value, dialog.preset.currentText()) == ("gallery", "Report, 4:3")
    dialog.reject()
    with report_figure(user.window, SIZE, LIGHT, is_resized=True):
        assert (chart.width(), chart.height()) == (700, 600)


def test_the_exported_canvas_has_the_marks_of_validated_errors(user, tmp_path):
    user.open(OVERLAPPING)
    assert user.page("tuning", "present").canvas_marks()
    save_canvas(user.window, tmp_path / "a.svg", SIZE, LIGHT)
    wait_until((tmp_path / "a.svg").exists, 30)
    svg = (tmp_path / "a.svg").read_text("utf-8")
    assert "5-fold CV error" in svg
    assert svg.count(f'stroke="{LIGHT.bad}"') > 1


def test_a_canvas_without_its_legend_still_names_its_model(user):
    with solved_figure(OVERLAPPING.with_view(layers=frozenset()), SIZE, LIGHT) as (figure, _):
        assert figure.charts[0][0].heading == model_summary(OVERLAPPING.settings)


@pytest.mark.parametrize("name", ["lift", "gram"])
def test_a_recorded_view_is_drawn_as_the_view_itself_is(user, name):
    user.open(OVERLAPPING)
    user.page(name)
    figure = page_figure(user.window, 1.5)
    assert are_alike(figure.recorded(".png").image(), figure.image())
    direct, recorded = (each.drawn_as(".svg").decode() for each in (figure, figure.recorded(".svg")))
    for pattern in (r"<text[^>]*>([^<]*)<", r'<image[^>]*href="([^"]*)"'):
        assert re.findall(pattern, recorded) == re.findall(pattern, direct)
    assert "<text" in recorded


def test_a_view_that_is_slow_to_draw_is_copied_from_another_process(user):
    user.open(OVERLAPPING)
    user.page("lift")
    clipboard = QApplication.clipboard()
    clipboard.clear()
    user.command("copy_page")
    assert clipboard.image().isNull()
    wait_until(lambda: not clipboard.image().isNull(), 30)
    assert are_alike(clipboard.image(), page_figure(user.window, SCREEN_ZOOM).image())


def test_names_that_are_written_from_right_to_left_are_saved_as_they_are_shown(user, tmp_path):
    user.open(replace(OVERLAPPING, data=replace(OVERLAPPING.data, class_names=("قط", "כלב (dog)"))))
    user.page("lift")
    figure = page_figure(user.window, 1)
    save_page(user.window, tmp_path / "a.png", figure)
    wait_until((tmp_path / "a.png").exists, 30)
    assert are_alike(QImage(str(tmp_path / "a.png")), figure.image())
