from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QPushButton

from svmstudio.analysis.worked.illustration import exercise_project
from svmstudio.core.exercises.fresh import make_exercise
from svmstudio.project.sheet_questions import SOLVING
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.pages import worked_browser
from svmstudio.ui.worksheets.assignment_dialog import AssignmentDialog
from svmstudio.ui.worksheets.exercise_dialog import ExerciseDialog
from tests.analysis.worked.test_sheets_of_classes import project_of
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
    _, answer_sheet, _ = buttons["Export"].menu().actions()
    user.page("worked")
    answer_sheet.trigger()
    assert choose_file(user.window, path).endswith("-answers.pdf")
    wait_until(path.exists)
    assert path.read_bytes().startswith(b"%PDF")
    assert user.project.view.hide_answer


def test_an_assignment_is_put_together_and_saved_with_its_key(user, tmp_path):
    user.open(exercise_project("hard", 1))
    user.command("export_assignment")
    dialog = user.window.findChild(AssignmentDialog)
    next(action for action in dialog.add.menu().actions() if action.text() == "Steps of SMO").trigger()
    dialog.questions["classify"].click()
    assert [problem.questions.asked for problem in dialog.assignment().problems] == [SOLVING, ("smo", "classify")]
    dialog.versions.setPlainText("Left\nleft")
    assert (dialog.save.isEnabled(), "Two versions" in dialog.summary.text()) == (False, True)
    dialog.versions.setPlainText("Left")
    dialog.worked.click()
    dialog.save.click()
    choose_file(user.window, tmp_path / "week.tex")
    wait_until((tmp_path / "week-key.tex").exists)
    assert r"\section*{Left}" in (tmp_path / "week-key.tex").read_text("utf-8")
    assert "Step 3." in (tmp_path / "week-answers.tex").read_text("utf-8")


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


def test_a_saved_sheet_of_several_classes_is_said_to_cover_one_machine(user, tmp_path):
    user.open(project_of(2, 2, 2))
    notices = []
    user.session.noticed.connect(notices.append)
    user.command("export_questions")
    choose_file(user.window, tmp_path / "sheet.pdf")
    wait_until(lambda: "Saved sheet.pdf. It covers only the machine A vs B." in notices)
