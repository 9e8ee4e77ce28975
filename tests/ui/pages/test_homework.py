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
    assert check("12/25", "16/25", "-78/25") == "✓ Correct boundary, at another scale"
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
    assert ([field.text() for field in page.form.fields], page.kind.count()) == (["", ""], 2)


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


def test_check_my_answer_shows_no_boundary_until_it_is_asked_for(user):
    user.open(TWO_POINTS)
    page = user.page("answer")
    assert user.session.frame.solution is None
    user.page(None)
    assert user.solution is not None

    user.page("answer")
    page.kind.setCurrentIndex(2)
    user.type(page.form.fields[0], "sqrt(25)/2")
    user.settle()
    assert page.headline.text() == "✗ That is half the width"
    user.page("gram")
    assert user.session.frame.is_hidden

    user.page("answer")
    user.type(page.form.fields[0], "√25")
    user.settle()
    assert (page.headline.text(), user.session.frame.is_hidden) == ("✓ Correct", True)
    page.reveal.click()
    assert user.solution is not None
    assert page.reveal.isHidden()

    user.open(TWO_POINTS.with_view(page="answer"))
    assert user.session.frame.is_hidden


def test_the_chosen_questions_are_worked_follow_the_probe_and_are_undone(user):
    user.open(TWO_POINTS)
    page = user.page("worked")

    def text():
        user.settle()
        return page.steps.toPlainText().replace("\xa0", " ")

    page.topic.setCurrentIndex(3)
    user.type(page.new_point, "0 1/2")
    assert user.project.view.probe == (0, 0.5)
    assert "= −7/5 = −1.4" in text()
    page.topic.setCurrentIndex(1)
    user.type(page.smo_steps, "-2")
    assert user.project.view.questions.smo_steps == 3
    user.type(page.smo_steps, "1,2 2-1")
    assert "Step 2. The pair is i = 2 and j = 1, whose labels differ." in text()
    user.type(page.smo_steps, "1,7")
    assert "no such training point" in text()
    for _ in range(5):
        user.command("undo")
    assert "The KKT checks" in text()
