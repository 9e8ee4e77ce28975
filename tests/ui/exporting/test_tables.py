import re

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QMenu

from svmstudio.analysis.wording import model_summary
from svmstudio.analysis.worked.illustration import exercise_project
from svmstudio.ui.exporting.page_figures import page_figure
from svmstudio.ui.panels.conditions import ConditionsPanel
from tests.dialogs import choose_file
from tests.driver import wait_until


@pytest.fixture
def clipboard(user):
    user.open(exercise_project("hard", 1))
    QApplication.clipboard().clear()
    yield QApplication.clipboard()
    QApplication.clipboard().clear()


def pasted_rows(clipboard):
    return [line.split("\t") for line in clipboard.text().splitlines()]


def test_ctrl_c_copies_the_table_or_the_canvas_whichever_has_the_keyboard(user, clipboard):
    user.window.sidebar.solution.table.setFocus()
    user.command("copy")
    header, *rows = pasted_rows(clipboard)
    assert header[:3] == ["#", "y", "μ"]
    assert [float(row[2]) for row in rows] == pytest.approx(user.solution.mu)
    assert clipboard.mimeData().hasHtml()
    assert clipboard.image().isNull()

    user.session.navigate(selection=(2, 3), hide_answer=True)
    user.settle()
    user.command("copy")
    assert [(row[0], row[2]) for row in pasted_rows(clipboard)[1:]] == [("2", ""), ("3", "")]

    user.canvas.setFocus()
    user.command("copy")
    wait_until(lambda: not clipboard.image().isNull())


def test_the_edit_menu_copies_every_table_of_the_solution_panel(user, clipboard):
    user.canvas.setFocus()
    user.window.sidebar.solution.findChild(ConditionsPanel).button.click()
    user.command("copy_table_cells")
    rows = {row[0]: row[1:] for row in pasted_rows(clipboard)}
    assert float(rows["Width"][0]) == pytest.approx(2 / user.solution.norm, rel=1e-3)
    assert {"#", "condition"} <= rows.keys()
    user.session.navigate(hide_answer=True)
    user.settle()
    user.command("copy_table_cells")
    assert [row[0] for row in pasted_rows(clipboard)] == ["#", *"123456"]


def test_a_right_click_copies_and_saves_a_confusion_matrix(user, clipboard, tmp_path):
    matrix = user.page("testing").results.matrices[0]
    place = QPoint(30, 30)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, matrix.mapToGlobal(place))
    QApplication.sendEvent(matrix.viewport(), event)
    menu = next(menu for menu in user.window.findChildren(QMenu) if menu.isVisible())
    _, markdown, _, save, *_ = menu.actions()
    markdown.trigger()
    assert "| predicted +1 | predicted −1 |" in clipboard.text()
    assert model_summary(user.project.settings) in clipboard.text()
    assert "Always guessing" in clipboard.text()
    save.trigger()
    menu.close()
    choose_file(user.window, tmp_path / "a.csv")
    wait_until((tmp_path / "a.csv").exists)
    assert "actual −1,0," in (tmp_path / "a.csv").read_text("utf-8-sig")


def test_a_table_of_the_worked_solution_copies_whole_with_its_fractions(user, clipboard):
    steps = user.page("worked").steps
    wait_until(steps.isEnabled)
    steps.setFocus()
    steps.find("State")
    user.command("copy")
    header, *rows = pasted_rows(clipboard)
    assert header[:4] == ["Point", "y", "μ", "f(x)"]
    assert [float(row[2]) for row in rows] == pytest.approx(user.solution.mu)
    user.command("copy_table_latex")
    assert re.search(r"\$\d+/\d+\$", clipboard.text())


def test_every_exported_chart_names_its_model(user, clipboard):
    for name in ("testing", "losses", "gram", "formulation", "derivation", "lift", "smo", "path"):
        user.page(name)
        figure = page_figure(user.window, 1)
        assert "Linear kernel" in figure.drawn_as(".svg").decode(), name
        is_caption_covered = figure.caption and any(place.y() == 0 for _, place in figure.charts)
        assert not is_caption_covered, name
