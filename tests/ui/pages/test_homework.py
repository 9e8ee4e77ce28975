import numpy as np

from svmstudio.core.kernels.rbf import RBF
from svmstudio.project.project import Project
from svmstudio.project.view import Candidate
from tests.core.exact.problems import HARD, points

TWO_POINTS = Project(points([[1, 1, -1], [4, 5, 1]]), HARD)


def moved(project):
    return project.with_data(project.data.moving(np.array([1]), [1, 5]))


def test_the_steps_follow_edits_and_hide_with_the_answer(user):
    user.open(TWO_POINTS)
    page = user.page("worked")
    assert "−39/25" in page.steps.toPlainText()

    user.session.commit(moved(user.project), "Move")
    assert (page.note.text(), page.steps.isEnabled()) == ("Updating…", False)
    user.settle()
    assert (page.note.text(), page.steps.isEnabled()) == ("", True)
    assert "1/8" in page.steps.toPlainText()

    user.session.navigate(hide_answer=True)
    assert "1/8" not in page.steps.toPlainText()
    user.settle()
    assert "Questions" in page.steps.toPlainText()
    assert "1/8" not in page.steps.toPlainText()

    user.open(Project().with_view(page="worked"))
    assert "needs a point of each class" in page.steps.toPlainText()


def test_the_steps_go_when_the_answer_is_hidden_behind_another_page(user):
    user.open(TWO_POINTS)
    page = user.page("worked")
    user.page(None)
    assert "−39/25" in page.steps.toPlainText()
    user.command("hide_answer")
    assert page.steps.toPlainText() == ""


def test_an_answer_is_checked_and_drawn_while_the_solution_is_hidden(user):
    own = Candidate((1, 0), -2, widened=False)
    user.open(TWO_POINTS.with_view(hide_answer=True, candidates=(own,)))
    page = user.page("answer")
    blank = user.canvas.grab().toImage()

    def check(*texts):
        for field, text in zip(page.form.fields, texts, strict=True):
            user.type(field, text)
        user.settle()
        return page.headline.text()

    assert check("0.08", "2/25") == "✓ Correct"
    assert user.canvas.grab().toImage() != blank
    assert check("1/25", "1/25") == "✗ Primal feasibility fails at point 2"
    assert "39/25" not in page.reason.text()
    check("1/25", "a half")
    assert page.reason.text().startswith("μ₂: “a half” is not a number")
    assert user.canvas.grab().toImage() == blank

    page.kind.setCurrentIndex(1)
    assert check("12/25", "16/25", "-78/25") == "✗ Right boundary; multiply by ½"
    assert check("0.24", "0.32", "-1.56") == "✓ Correct"
    assert user.project.view.candidates == (own, Candidate((0.24, 0.32), -1.56, widened=False))

    user.session.commit(moved(user.project), "Move")
    assert page.headline.text() == "Checking…"
    user.settle()
    assert page.headline.text() == "✗ Primal feasibility fails at point 2"

    page.clear.click()
    assert (user.project.view.candidates, page.headline.text()) == ((own,), "")
    check("1", "1", "1")
    user.open(TWO_POINTS.with_view(page="answer").with_settings(kernel=RBF()))
    assert ([field.text() for field in page.form.fields], page.kind.count()) == (["", ""], 1)


def test_a_typed_answer_waits_through_a_visit_to_a_lesson(user):
    user.open(TWO_POINTS)
    page = user.page("answer")
    user.session.commit(moved(user.project), "Move")
    page.kind.setCurrentIndex(1)
    page.form.fields[2].setText("-3/2")
    user.command("lesson_3")
    assert not page.form.typed
    user.command("come_back")
    assert [field.text() for field in page.form.fields] == ["", "", "-3/2"]
    user.open(TWO_POINTS)
    assert not page.form.typed
