"""Typing a kernel in the window, and asking whether it is valid."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import Verdict
from svmstudio.core.kernels.rbf import RBF
from svmstudio.project.project import Project
from svmstudio.ui.spin_boxes import DecimalSpinBox, WholeSpinBox
from tests.driver import wait_until

XOR = Dataset.of([[-1, -1], [-1, 1], [1, -1], [1, 1]], [0, 1, 1, 0])


@pytest.fixture
def control(user):
    user.open(Project(XOR).with_kernel(gamma=0.25))
    panel = user.window.model_panel
    assert not panel.controls["formula"].isVisible()
    panel.controls["kernel"].choice.setCurrentText("Your own")
    return panel.controls["formula"]


def retype(control, text):
    control.field.editor.setFocus()
    control.field.editor.selectAll()
    QTest.keyClicks(control.field.editor, text)


def test_typing_a_kernel(user, control):
    field = control.field
    assert (field.text, user.project.settings.gamma) == ("exp(-gamma*norm(x - z)^2)", 0.25)
    retype(control, "(r + dot(x, z))^2")
    wait_until(lambda: user.project.settings.kernel.formula == "(r + dot(x, z))^2")
    assert user.solution.mu == pytest.approx([1 / 8] * 4)
    assert r"(r + \langle x, z\rangle)^{2}" in field.typeset.pieces
    controls = user.window.model_panel.controls
    assert [name for name in ("gamma", "degree", "coef0") if controls[name].isVisible()] == ["coef0"]
    user.type(controls["coef0"].entry, "√4")
    good = user.project.settings
    assert good.kernel.coef0 == 2

    for text, marked, reason in (
        ("1 + dto(x, z)", "dto", "Did you mean dot?"),
        ("x3*z3", "x3", "2 features"),
        ("log(x1*z1)", "log(x1*z1)", "no value for points 1 and 3"),
    ):
        retype(control, text)
        QTest.keyClick(field.editor, Qt.Key.Key_Return)
        assert [mark.cursor.selectedText() for mark in field.editor.extraSelections()] == [marked]
        assert reason in field.reason.text()
        assert user.settle().machine.verdict is Verdict.OPTIMAL
        assert user.project.settings is good
    QTest.keyClick(field.editor, Qt.Key.Key_Escape)
    assert (field.text, field.reason.isVisible()) == (good.kernel.formula, False)

    user.keys("Ctrl+Z", field.editor)
    user.keys("Ctrl+Z", field.editor)
    assert field.text == "exp(-gamma*norm(x - z)^2)"
    user.keys("Ctrl+Z", field.editor)
    assert (user.project.settings.kernel, control.isVisible()) == (RBF(0.25), False)


def test_disproving_a_kernel(user, control):
    next(each for each in control.starts.menu().actions() if "Squared distance" in each.text()).trigger()
    control.validity.click()
    assert user.settle().machine.verdict is Verdict.STATIONARY
    tab = user.window.sidebar.page.validity
    assert tab.title.text().endswith("Not valid: disproved")
    assert [row[1] for row in tab.chart.report_table().rows] == pytest.approx([16, 0, -8, -8])
    tab.select.click()
    assert user.project.view.selection == (1, 4)

    user.command("hide_answer")
    assert (tab.title.text(), tab.chart.report_table(), tab.table.isVisible()) == ("Is it valid?", None, False)
    user.command("hide_answer")
    control.field.offer("(1 + dot(x, z))^2")
    assert "disproved" not in tab.title.text()
    user.settle()
    assert tab.title.text().endswith("Valid: proved")
    assert user.solution.intercept == 0
    control.field.offer("x1*z2")
    assert tab.title.text().startswith("The typed formula has an error")
    control.field.revert()
    assert tab.title.text().endswith("Valid: proved")
    assert "h(x) = (1, √2·x₁," in tab.feature_map.text()


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [(WholeSpinBox, "2^6", 64), (WholeSpinBox, "1/2", 1), (WholeSpinBox, "x", 5), (DecimalSpinBox, "0,5/2", 0.25)],
)
def test_a_spin_box_takes_arithmetic(qtbot, kind, text, value):
    box = kind(value=5, suffix=" px")
    qtbot.addWidget(box)
    box.selectAll()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)
    assert box.value() == value
