from itertools import combinations

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from svmstudio.project import editing
from svmstudio.ui.documents.preferences import load_preferences
from svmstudio.ui.pages.registry import PAGES
from svmstudio.ui.tab_order import move_focus
from svmstudio.ui.window import Window
from tests.driver import wait_until
from tests.ui.presenting.audit import finish_layout

PAIR = editing.added(editing.blank_homework(), [[0, 0], [2, 0]], [0, 1])


def tab(window, times, key=Qt.Key.Key_Tab):
    reached = []
    for _ in range(times):
        QTest.keyClick(window.focusWidget(), key)
        reached.append(window.focusWidget())
    return reached


def overlapping(page):
    charts = page.charts()
    return [(a, b) for a, b in combinations(charts, 2) if a.geometry().intersects(b.geometry())]


def test_the_keyboard_reaches_everything_in_reading_order(user):
    user.open(PAIR)
    window = user.window
    user.keys("Ctrl+K")
    page = window.sidebar.page
    assert window.focusWidget() is page.form.fields[0]
    kernel = window.model_panel.controls["kernel"].choice
    groups = list(window.workspace.switcher.buttons.values())
    assert tab(window, 9) == [page.form.fields[1], page.check, page.clear, page.reveal, *groups]
    assert tab(window, 2, Qt.Key.Key_Backtab) == [groups[-2], groups[-3]]
    window.model_panel.layers.button.click()
    finish_layout(window)
    kernel.setFocus()
    onwards = tab(window, 25)
    left = onwards[: onwards.index(user.canvas)]
    assert all(map(window.model_panel.isAncestorOf, left))
    after_fold = left.index(window.model_panel.layers.button) + 1
    assert [box.text() for box in left[after_fold : after_fold + 2]] == ["Shading", "Band"]

    page.form.fields[0].setFocus()
    user.keys("Escape")
    assert user.project.view.hide_answer
    user.keys("H")
    assert not user.project.view.hide_answer


@pytest.mark.parametrize("take_away", [QWidget.hide, lambda widget: widget.setEnabled(False)])
def test_the_focus_of_a_control_that_goes_away_passes_to_the_canvas(user, take_away):
    user.open(PAIR)
    kernel = user.window.model_panel.controls["kernel"].choice
    kernel.setFocus()
    wait_until(kernel.hasFocus)
    take_away(kernel)
    assert user.window.focusWidget() is user.canvas


def test_a_chosen_theme_is_remembered_until_the_systems_is_chosen_again(user):
    user.command("dark")
    next_launch = Window()
    next_launch.shut_down()
    assert next_launch.session.theme.is_dark
    QGuiApplication.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Light)
    assert user.session.theme.is_dark
    user.command("dark")
    assert load_preferences().is_dark is None


def test_the_window_fits_a_small_screen_whatever_has_been_opened(user):
    first = Window()
    first.shut_down()
    assert first.height() < QGuiApplication.primaryScreen().availableSize().height() - 20
    user.command("lesson_2")
    # A 1920×1080 laptop at 200%, less its task bar and the title.
    user.window.resize(960, 480)
    for name in PAGES:
        user.session.navigate(page=name)
        user.settle()
        finish_layout(user.window)
        assert (name, user.window.size().toTuple(), overlapping(user.window.sidebar.page)) == (name, (960, 480), [])
    user.command("show_panels")
    finish_layout(user.window)
    assert user.window.size().toTuple() == (960, 480)
    toolbar = user.window.toolbar
    assert toolbar.sizeHint().width() <= 960
    assert toolbar.widgetForAction(user.window.commands["present"]).isVisible()


def test_the_focus_stays_put_where_nothing_can_take_it(qtbot):
    empty = QWidget()
    qtbot.addWidget(empty)
    move_focus(empty, forward=True)
    assert empty.focusWidget() is None
