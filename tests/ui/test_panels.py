from dataclasses import replace

import numpy as np
import psutil
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QLabel, QLineEdit, QScrollBar, QTableView

from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit_machine
from svmstudio.project import editing
from svmstudio.ui.menus.examples import sample_project
from tests.driver import LEFT, wait_until

SOFT = editing.added(
    editing.blank_homework(), [[0, 1], [0, -1], [2, 0], [-1, 0], [5, 0]], [0, 0, 1, 1, 1]
).with_formulation(hard_margin=False, cost=2.0)


def column(table, title):
    model = table.model()
    (index,) = [i for i in range(model.columnCount()) if model.headerData(i, Qt.Orientation.Horizontal) == title]
    return [model.index(row, index).data() for row in range(model.rowCount())]


def test_the_table_sorts_filters_edits_and_shares_the_selection(user):
    user.open(SOFT)
    panel = user.window.sidebar.solution
    table = user.window.findChild(QTableView, "multipliers")
    assert column(table, "μ") == ["1.750", "1.750", "1.500", "2.000", "0"]
    assert column(table, "state") == ["free", "free", "free", "wrong", "outside"]
    shown = [cell.text for cell in panel.evidence.cells]
    assert [shown[shown.index(name) + 1] for name in ("β", "β₀", "Width", "Primal")] == ["(1, 0)", "−1", "2", "6.5"]
    marks = [cell.text for cell in panel.conditions.status.cells]
    assert (marks.count("✓"), marks.count("✗")) == (len(user.solution.conditions), 0)

    table.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    order = column(table, "#")
    assert (order[0], order[3:]) == ("4", ["3", "5"])
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(0, 0)).center())
    assert user.project.view.selection == (4,)
    assert "misclassified" in panel.explanation.text()
    user.click((2, 0))
    assert [index.row() for index in table.selectionModel().selectedRows()] == [3]

    user.press((5, 0))
    user.move((1, 0))
    wait_until(lambda: not user.session.frame.is_behind)
    assert column(table, "#") == order
    user.canvas.cancel_gesture()
    user.settle()
    panel.filter.setCurrentText("Misclassified")
    assert column(table, "#") == ["4"]
    panel.columns.setCurrentText("Coordinates")
    assert not table.model().setData(table.model().index(0, 2), "x")
    assert "not a number" in user.window.status.hint.text()
    assert table.model().setData(table.model().index(0, 2), "3/2")
    assert user.project.data.x[3].tolist() == [1.5, 0]
    user.open(SOFT)
    assert len(column(table, "state")) == 5


def test_sliders_and_fields_change_the_model_and_bad_numbers_do_not(user):
    project = user.open(sample_project("moons")).project
    cost, gamma = (user.window.model_panel.controls[name] for name in ("cost", "gamma"))
    for typed in ("abc", "0", "-1", "1e999"):
        user.type(cost.entry, typed)
        assert cost.entry.property("invalid")
    assert user.project.settings == project.settings
    user.type(cost.entry, "0,5")
    assert user.solution.cost == 0.5

    slider = gamma.slider
    knob = QPoint(round(9 + (slider.width() - 18) * slider.value() / slider.maximum()), slider.height() // 2)
    QTest.mousePress(slider, LEFT, pos=knob)
    for shift in (10, 20, 30):
        QTest.mouseMove(slider, knob + QPoint(shift, 0))
    QTest.mouseRelease(slider, LEFT, pos=knob + QPoint(30, 0))
    assert user.project.settings.kernel.gamma > 2 * project.settings.kernel.gamma
    assert user.solution.f == pytest.approx(fit_machine(user.project.data, user.project.settings).solution.f, abs=1e-6)
    for _ in range(3):
        user.keys("Left", slider)
    user.settle()
    assert user.session.history.count() == 3

    user.window.model_panel.controls["scaling"].choice.setCurrentText("Standard")
    scaling = user.project.settings.scaling
    user.settle()
    assert "standardised" in user.canvas.header().heading
    user.drag(project.data.x[0], (0, 2))
    assert user.project.settings.scaling == scaling
    user.window.model_panel.weights.choice.setCurrentText("Balanced")
    user.settle()
    assert len(column(user.window.sidebar.solution.table, "Cᵢ")) == len(project.data)
    for exponent in (2.0, 1.0):
        user.open(project.with_formulation(slack_exponent=exponent))
        assert user.window.model_panel.controls["slack_exponent"].isVisible() == (exponent != 1)


def test_a_long_solve_can_be_cancelled_and_survives_its_worker(user):
    panel = user.window.sidebar.verdict
    hard = sample_project("moons", 60_000, 0.6).with_kernel(gamma=200.0).with_formulation(cost=1000.0)
    user.session.open(hard)
    wait_until(panel.buttons["cancel"].isVisible)
    assert panel.title.text() == "Solving…"
    panel.buttons["cancel"].click()
    assert user.settle().machine.verdict is Verdict.STOPPED
    assert not any("solved in" in each.text() for each in user.window.status.findChildren(QLabel))
    user.canvas.zoom(2)
    assert user.settle().machine.verdict is Verdict.STOPPED
    assert user.project.data is hard.data

    panel.buttons["resume"].click()
    wait_until(panel.buttons["cancel"].isVisible)
    psutil.Process(user.session.runner.pid).kill()
    user.session.commit(replace(hard, data=hard.data.taking(np.arange(0, 60_000, 1000))), "Fewer")
    assert user.settle().machine.solved


def test_every_control_is_named_and_no_two_commands_share_a_key(user):
    user.open(SOFT)
    controls = [c for kind in (QLineEdit, QComboBox, QAbstractSlider) for c in user.window.findChildren(kind)]
    assert [c for c in controls if c.isVisible() and not isinstance(c, QScrollBar) and not c.accessibleName()] == []
    assert [
        b for b in user.window.findChildren(QAbstractButton) if b.isVisible() and not (b.text() or b.accessibleName())
    ] == []
    for _ in ("in the window", "while presenting"):
        usable = [action for command, action in user.window.commands if command.name != "blank" or action.isEnabled()]
        keys = [key.toString() for action in usable for key in action.shortcuts()]
        assert sorted(keys) == sorted(set(keys))
        user.command("present")
        user.settle()


def test_typed_coordinates_go_to_the_point_that_was_being_edited(user):
    user.open(SOFT)
    table = user.window.sidebar.solution.table
    user.session.navigate(selection=(1,))
    user.window.sidebar.solution.show_columns("coordinates")
    table.sortByColumn(2, Qt.SortOrder.AscendingOrder)
    user.command("coordinates")
    for text, key in (("7", Qt.Key.Key_Tab), ("9", Qt.Key.Key_Return)):
        QTest.keyClicks(user.window.focusWidget(), text)
        QTest.keyClick(user.window.focusWidget(), key)
        user.settle()
    assert user.project.data.x.tolist() == [[7, 9], *SOFT.data.x[1:].tolist()]
    assert column(table, "#")[-1] == "1"
    assert table.currentIndex().row() == 4

    for key in ("-", "1", "Return"):
        user.keys(key)
    user.settle()
    assert user.project.data.x[0].tolist() == [7, -1]


def test_the_field_for_new_points_stays_and_says_what_it_wants(user):
    user.open(editing.blank_homework())
    field = user.window.sidebar.solution.new_point
    user.type(field, "3 4")
    assert "and then the class" in user.window.status.hint.text()
    user.type(field, "3 4 1")
    assert (len(user.project.data), field.isVisible(), field.text()) == (1, True, "")


def test_a_half_typed_or_half_slid_value_stays_out_of_the_next_change(user):
    user.open(SOFT.with_formulation(hard_margin=True))
    controls = user.window.model_panel.controls
    history = user.session.history
    controls["hard_margin"].click()
    controls["cost"].entry.setFocus()
    QTest.keyClicks(controls["cost"].entry, "5")
    user.command("undo")
    assert (history.count(), history.index(), user.project.settings.formulation.cost) == (1, 0, 2)

    user.command("redo")
    controls["cost"].slider.setFocus()
    user.keys("Right")
    user.canvas.setFocus()
    user.click((3, 3))
    assert (history.count(), len(user.project.data)) == (3, 6)
