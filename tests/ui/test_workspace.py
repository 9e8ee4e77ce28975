"""The arrangement of the window: the switcher, the panels, views that fill the window, and the first screen."""

import pytest
from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit

from svmstudio.analysis.messages import note_sentences
from svmstudio.files.examples import real_example
from svmstudio.project import editing
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.pages.registry import PAGES, VIEWS
from svmstudio.ui.studio import build_window
from svmstudio.ui.welcome import Welcome
from tests.driver import dispose, send_mouse
from tests.ui.presenting.audit import clipped, finish_layout, in_sight, present

SQUARE = editing.added(editing.blank_homework(), [[0, 0], [0, 1], [2, 0], [2, 1]], [0, 0, 1, 1])
"""Its multipliers are not unique, so the Solution panel shows a note."""


def lay_out(user):
    user.settle()
    finish_layout(user.window)
    user.settle()


def list_views(user, group):
    user.window.workspace.switcher.buttons[group].click()
    return QApplication.activePopupWidget()


def is_wholly_in_sight(widget):
    return widget.visibleRegion().boundingRect() == QRect(QPoint(), widget.size())


def test_the_switcher_opens_views_by_mouse_and_keyboard(user):
    user.open(SQUARE)
    buttons = user.window.workspace.switcher.buttons
    list_views(user, "Evaluate").cards["tuning"].click()
    assert user.project.view.page == "tuning"
    assert [group for group, button in buttons.items() if button.isChecked()] == ["Evaluate"]

    views = list_views(user, "Theory")
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(views.focusWidget(), key)
    assert user.project.view.page == "derivation"

    views = list_views(user, "Theory")
    data_button = buttons["Data"].mapToGlobal(buttons["Data"].rect().center())
    send_mouse(views, QEvent.Type.MouseButtonPress, views.mapFromGlobal(data_button).toTuple())
    cards = QApplication.activePopupWidget().cards
    assert cards["pictures"].accessibleDescription().startswith("Needs images")
    cards["points"].click()
    assert user.window.sidebar.solution.new_point.isVisible()
    buttons["Solution"].click()
    assert user.window.sidebar.title.text() == "Lagrange multipliers"
    assert user.session.history.count() == 0


def test_each_view_that_may_not_apply_says_what_it_needs():
    always = VIEWS["multipliers"].applies
    assert [name for name, entry in VIEWS.items() if entry.applies is not always and not entry.needs] == []


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)])
def test_every_view_shares_or_fills_the_window_unclipped_with_its_verdict(user, size):
    window = user.window
    window.resize(*size)
    user.open(SQUARE)
    for name in VIEWS:
        window.workspace.open_view(name)
        widths = []
        for fills in (False, True):
            lay_out(user)
            assert (name, user.canvas.isHidden(), window.size().toTuple(), clipped(window)) == (name, fills, size, [])
            assert is_wholly_in_sight(window.findChild(QLabel, "verdict"))
            widths.append(window.sidebar.width())
            user.command("fill_window")
        assert widths[1] >= widths[0] + user.canvas.minimumWidth()


def test_pictures_grow_when_their_view_fills_the_window(user):
    def image_width():
        lay_out(user)
        return user.window.sidebar.page.charts()[0].tiles()[0][1].width()

    user.open(real_example("digits").with_view(page="pictures"))
    shared = image_width()
    user.command("fill_window")
    assert image_width() > 1.3 * shared


def test_panels_close_and_come_back_and_the_verdict_stays_in_sight(user):
    window = user.window
    badge = window.workspace.switcher.badge
    user.open(SQUARE)
    sizes = window.splitter.sizes()
    user.keys("F9")
    user.keys("Ctrl+F9")
    lay_out(user)
    assert user.canvas.width() == window.splitter.width()
    assert (badge.isVisible(), badge.text()) == (True, "Optimal")
    user.open(editing.added(SQUARE, [[0, 0.5]], [1]))
    assert badge.text().split() == ["Not", "separable"]
    assert clipped(window) == []

    present(user, 1280, 720)
    assert window.sidebar.verdict.isVisible()
    user.keys("F5")
    window.resize(1280, 720)
    assert (window.model_panel.isVisible(), badge.isVisible()) == (False, True)
    badge.click()
    user.command("model_panel")
    lay_out(user)
    assert (window.splitter.sizes(), badge.isVisible()) == (sizes, False)


@pytest.mark.parametrize("command", ["type_point", "page_worked", "fill_window"])
def test_a_command_that_needs_the_closed_panel_opens_it(user, command):
    user.command("solution_panel")
    user.command(command)
    assert user.window.sidebar.isVisible()


def test_closed_panels_are_remembered(user):
    user.command("model_panel")
    user.window.documents.ended.emit()
    again = build_window()
    again.documents.started.emit()
    assert (again.model_panel.isHidden(), again.sidebar.isHidden()) == (True, False)
    dispose(again)


def test_ten_multipliers_and_the_kkt_status_are_in_sight_beside_a_note(user):
    panel = user.window.sidebar.solution
    table = panel.table
    user.open(SQUARE)
    assert note_sentences(user.solution)
    for unfolded in (False, True):
        panel.conditions.button.setChecked(unfolded)
        lay_out(user)
        assert table.viewport().visibleRegion().boundingRect().height() >= 10 * table.rowHeight(0)
        assert is_wholly_in_sight(panel.conditions.status)
        assert panel.conditions.residuals.isVisible() == unfolded
    residuals = [cell for cell in panel.conditions.residuals.cells if cell.text.startswith("residual")]
    assert len(residuals) == len(user.solution.conditions)


def test_nothing_of_one_project_lingers_in_the_next(user):
    def texts():
        user.open(SQUARE.with_formulation(hard_margin=False))
        lay_out(user)
        widgets = [
            each for each in in_sight(user.window.workspace) if isinstance(each, QLabel | QAbstractButton | QLineEdit)
        ]
        return sorted(each.text() for each in widgets), panel.table.source.rows.tolist()

    panel = user.window.sidebar.solution
    model = user.window.model_panel
    fresh = texts()
    user.open(sample_project("overlapping", 12).with_formulation(slack_exponent=2))
    model.weights.choice.setCurrentText("Your own")
    panel.table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    user.command("type_point")
    for name in PAGES:
        user.page(name)
    user.command("fill_window")
    assert texts() == fresh


def test_the_first_screen_offers_three_ways_on_until_one_is_taken(user):
    user.open(sample_project("separable"))
    welcome = Welcome(user.window)
    lay_out(user)
    assert [is_wholly_in_sight(button) for button in welcome.buttons.values()] == [True] * 3
    welcome.buttons["lessons"].click()
    menu = QApplication.activePopupWidget()
    assert menu.actions()[0] is user.window.commands["lesson_1"]
    menu.close()
    welcome.buttons["new_homework"].click()
    assert user.project.settings.cost_form.hard_margin
    assert welcome.isHidden()


def test_the_toolbar_drops_its_labels_rather_than_its_last_buttons(user):
    window = user.window
    last_button = window.toolbar.widgetForAction(window.commands["solution_panel"])
    window.resize(1024, 768)
    for name, has_labels in (("five_clusters", False), ("moons", True)):
        user.open(sample_project(name))
        lay_out(user)
        assert last_button.isVisible()
        assert (window.toolbar.toolButtonStyle() != Qt.ToolButtonStyle.ToolButtonIconOnly) == has_labels
