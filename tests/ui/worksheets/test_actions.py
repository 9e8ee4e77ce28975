from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QPushButton

from svmstudio.core.exact.exercises import make_exercise
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.pages import worked_browser
from svmstudio.ui.worksheets.exercise_dialog import ExerciseDialog
from tests.dialogs import choose_file
from tests.driver import wait_until


def test_a_new_exercise_starts_hidden_and_its_answers_export(user, tmp_path):
    user.open(sample_project("moons", 6))
    buttons = {button.text(): button for button in user.page("worked").findChildren(QPushButton)}
    buttons["New exercise…"].click()
    dialog = user.window.findChild(ExerciseDialog)
    dialog.kind.show_value("soft")
    dialog.seed.setValue(3)
    dialog.accept()
    user.settle()
    assert user.project.data == make_exercise("soft", 3).data
    assert (user.project.view.hide_answer, user.project.view.page) == (True, "answer")

    path = tmp_path / "answers.pdf"
    _, answer_sheet = buttons["Export"].menu().actions()
    user.page("worked")
    answer_sheet.trigger()
    assert choose_file(user.window, path).endswith("-answers.pdf")
    wait_until(path.exists)
    assert path.read_bytes().startswith(b"%PDF")
    assert user.project.view.hide_answer


def test_a_long_sheet_that_is_loaded_in_pieces_is_the_same_sheet(user, monkeypatch):
    texts = []
    to_rich_text = worked_browser.to_rich_text
    monkeypatch.setattr(
        worked_browser, "to_rich_text", lambda *arguments: texts.append(to_rich_text(*arguments)) or texts[-1]
    )
    user.open(sample_project("moons", 25))
    page = user.page("worked")
    wait_until(page.steps.isEnabled)
    assert len(texts[-1]) > 3 * worked_browser.CHARACTERS_A_TURN
    shown = page.steps.document()
    whole = QTextDocument(documentMargin=shown.documentMargin(), defaultFont=shown.defaultFont())
    whole.setHtml(texts[-1])
    whole.setTextWidth(shown.textWidth())
    assert (shown.toPlainText(), shown.size()) == (whole.toPlainText(), whole.size())
    bar = page.steps.verticalScrollBar()
    bar.setValue(place := bar.maximum() * 3 // 4)
    user.session.commit(user.project.with_formulation(cost=3.1), "C")
    wait_until(page.steps.isEnabled)
    assert (bar.value(), page.steps.updatesEnabled()) == (place, True)
    user.command("hide_answer")
    assert page.steps.toPlainText() == ""
