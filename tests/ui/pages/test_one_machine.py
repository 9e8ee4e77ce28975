"""The two-class pages, on one machine of several classes."""

import numpy as np
import pytest

from svmstudio.analysis.questions import asked_problem
from svmstudio.core.errors import DataError
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.multiclass import Sides
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.pages.machine_note import MachineNote
from svmstudio.ui.worksheets.printing import print_sheet
from tests.ui.pages.charts import svg_of_page

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
LAST = Sides(1, 2)


def three_classes(size=18):
    return sample_project("three_clusters", size).with_settings(kernel=Linear())


def test_each_page_names_the_first_machine_and_then_follows_the_chosen_one(user):
    data = user.open(three_classes()).project.data
    first, second, third = data.class_names
    pages = {}
    for name in ("formulation", "own_line", "lift", "gram", "losses", "worked", "answer"):
        user.session.choose_machine(None)
        pages[name] = user.page(name)
        note = pages[name].findChild(MachineNote)
        assert note.isVisible(), name
        assert f"{first} vs {second}" in note.text()
        user.session.choose_machine(LAST)
        user.settle()
        user.window.grab()
        assert not note.isVisible()
    for page in pages.values():
        page.follow()
    ids = sorted(data.ids[data.y > 0].tolist())
    assert sorted(pages["gram"].chart.matrix.ids.tolist()) == ids
    assert pages["lift"].chart.mesh.problem.data.ids.tolist() == ids
    assert len(pages["answer"].form.fields) == len(pages["losses"].chart.points) == len(ids)
    assert f"{second} vs {third}" in svg_of_page(user.page("losses"))


def test_a_line_and_an_answer_are_judged_on_the_machine(user):
    user.open(three_classes())
    page = user.page("own_line")
    page.add.click()
    solution = user.settle().binary.solution
    assert user.project.view.machine == Sides(0, 1)
    assert float(page.table.columns[-1][-1]) == pytest.approx(solution.primal_objective, rel=1e-3)
    user.session.choose_machine(None)
    user.hover((0, 0))
    user.window.grab()
    page = user.page("answer")
    for field, mu in zip(page.form.fields, solution.mu, strict=True):
        field.setText(f"{mu:.5f}")
    page.check.click()
    user.settle()
    user.window.grab()
    assert page.headline.text() == "✓ Correct"


def test_a_sheet_and_a_question_are_about_the_chosen_machine(user, tmp_path):
    frame = user.open(three_classes())
    with pytest.raises(DataError, match="one machine"):
        asked_problem(frame)
    user.session.choose_machine(LAST)
    _, solution = asked_problem(user.settle())
    np.testing.assert_allclose(solution.mu, frame.model.machines[-1].solution.mu)
    print_sheet(None, user.project, tmp_path / "sheet.md", answers=True)
    text = (tmp_path / "sheet.md").read_text("utf-8")
    assert " vs ".join(user.project.data.class_names[1:]) in text
    assert "these 12 points" in text


def test_a_switch_to_nu_leaves_every_machine_solved_and_keeps_the_chosen_one(user):
    project = sample_project("three_clusters", noise=1.2)
    user.open(project)
    user.choose_form("Share ν")
    assert user.settle().model.solved
    assert " to " in user.window.model_panel.controls["nu"].gauge.reading.lines[-1][1]
    before = user.open(project.with_view(machine=LAST)).binary.solution
    user.choose_form("Share ν")
    assert user.project.settings.formulation.nu == pytest.approx(before.mu.sum() / before.cost / len(before.mu))
