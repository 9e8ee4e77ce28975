"""The Weights page, in the real window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import suited_to
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.typed import typed_kernel
from svmstudio.core.multiclass import Sides
from svmstudio.core.settings import Settings
from svmstudio.project.project import Project
from svmstudio.project.tasks import choose_task
from svmstudio.ui.pages.weights_table import COLUMNS
from tests.dialogs import choose_file
from tests.driver import wait_until
from tests.sparse_data import wide_data

HARD = Settings(Linear(), CSVC(hard_margin=True))
# With the points x and −x, β is x/‖x‖², which is x/100 here.
X = np.array([1, -7, 5, 0, 5])
PROJECT = Project(Dataset.of([-X, X], [0, 1], ("x10", "Beta", "alphabet", "β", "alpha")), HARD)


def cells(page, column):
    source = page.table.source
    return [source.index(row, COLUMNS.index(column)).data() for row in range(source.rowCount())]


def click_header(page, column):
    header = page.table.horizontalHeader()
    place = QPoint(header.sectionViewportPosition(COLUMNS.index(column)) + 10, 5)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_the_weights_are_named_sorted_searched_and_saved(user, tmp_path):
    user.open(PROJECT)
    page = user.page("weights")
    assert cells(page, "name") == ["Beta", "alphabet", "alpha", "x10", "β"]
    assert cells(page, "weight") == ["−0.070", "0.050", "0.050", "0.010", "0"]
    click_header(page, "weight")
    assert cells(page, "name")[-1] == "Beta"
    click_header(page, "weight")
    assert cells(page, "name")[0] == "Beta"
    click_header(page, "name")
    assert cells(page, "name") == ["alpha", "alphabet", "Beta", "x10", "β"]
    user.session.set_notation("data_mining")
    table = page.table.report_table()
    assert (table.header, [row[1] for row in table.rows][-2:]) == (["#", "Feature", "w"], ["β", "intercept b"])
    click_header(page, "name")
    page.search.setText(" ALPHA")
    assert cells(page, "name") == ["alpha", "alphabet"]
    assert page.summary.text().startswith("2 of 5 features match.")
    page.save_button.click()
    choose_file(user.window, tmp_path / "weights.csv")
    lines = (tmp_path / "weights.csv").read_text("utf-8-sig").splitlines()
    assert [line.split(",")[1] for line in lines] == ["Feature", "alpha", "alphabet"]


def test_names_come_from_a_file_in_one_step_and_a_wrong_file_says_why(user, tmp_path):
    user.open(PROJECT)
    page = user.page("weights")
    for text in ("a\nb\n", "a\nb\nc\nd\ne\n"):
        (tmp_path / "names.txt").write_text(text, "utf-8")
        page.names_button.click()
        choose_file(user.window, tmp_path / "names.txt")
        user.settle()
        assert ("2 names, but the data has 5" in page.refusal.text()) == page.refusal.isVisible() == (len(text) == 4)
    assert cells(page, "name") == ["b", "c", "e", "a", "d"]
    user.command("undo")
    user.settle()
    assert cells(page, "name")[0] == "Beta"


def test_it_shows_nothing_while_hidden_and_offers_the_linear_kernel(user):
    user.open(replace(PROJECT, settings=Settings()))
    page = user.page("weights")
    assert not page.table.isVisible()
    page.linear_button.click()
    user.settle()
    assert len(cells(page, "name")) == 5
    user.command("hide_answer")
    assert (cells(page, "name"), page.table.report_table(), page.summary.isVisible()) == ([], None, False)


def test_the_bars_compare_scaled_weights_and_a_map_names_its_coordinates(user):
    data = Dataset.of([[0, 0], [1, 1000]], [0, 1])
    user.open(Project(data, suited_to(data, Linear, "standard")))
    page = user.page("weights")
    assert sorted(cells(page, "weight")) == ["0.001", "1.000"]
    assert cells(page, "scaled") == cells(page, "size") == ["0.500", "0.500"]
    user.open(Project(Dataset.of([[-2], [0], [2]], [1, 0, 1]), replace(HARD, feature_map="x1, x1^2")))
    page = user.page("weights")
    assert (cells(page, "name"), cells(page, "weight")) == (["x₁²", "x₁"], ["0.500", "0"])


def test_it_follows_the_chosen_machine(user):
    user.open(Project(Dataset.of(np.eye(3), [0, 1, 2], class_names=("a", "b", "c")), HARD))
    page = user.page("weights")
    user.session.commit(user.project.with_view(machine=Sides(1, 2)), "Choose a machine")
    user.settle()
    assert dict(zip(cells(page, "name"), cells(page, "weight"), strict=True)) == {
        "x2": "−1.000",
        "x3": "1.000",
        "x1": "0",
    }
    assert "favour +1 (c)" in page.legend.text()


def test_wide_data_lists_only_weights_that_are_not_zero_but_finds_any(user):
    user.open(replace(Project.opening(wide_data(30_000)), settings=HARD))
    page = user.page("weights")
    count = np.count_nonzero(user.solution.weights)
    assert len(cells(page, "name")) == count
    assert f"the other {30_000 - count:,} are 0" in page.summary.text()
    page.search.setText("x29999")
    user.settle()
    assert cells(page, "weight") == ["0"]


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_drag_changes_the_weights_but_not_their_order(user):
    user.open(Project(Dataset.of([[0, 0], [2, 1]], [0, 1]), HARD))
    page = user.page("weights")
    user.session.preview(user.project.with_data(user.project.data.moving(np.array([1]), [[1, 2]])))
    wait_until(lambda: cells(page, "weight") == ["0.400", "0.800"])
    user.session.commit(user.project, "Move point")
    user.settle()
    assert cells(page, "weight") == ["0.800", "0.400"]


@pytest.mark.parametrize("task", ["classify", "regress", "novelty"])
@pytest.mark.parametrize("kernel", [Polynomial(0.5, 1, 2), typed_kernel("3 + 2 dot(x, z)")()])
def test_a_kernel_of_degree_one_has_the_weights_of_its_f(user, kernel, task):
    x = np.random.default_rng(0).normal(size=(20, 3)) * (1, 30, 5) + 7
    project = choose_task(Project.opening(Dataset.of(x, (x[:, 0] > 7).astype(int))), task)
    user.open(project.with_settings(kernel=kernel))
    weights = user.page("weights").table.source.weights
    assert weights.values.any()
    np.testing.assert_allclose(user.project.data.x @ weights.values + weights.intercept, user.solution.f, atol=1e-9)
