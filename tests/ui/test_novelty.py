"""Novelty detection in the window, and the edit that changes what is learnt."""

from itertools import pairwise

import numpy as np
import pytest

from svmstudio.analysis.field import BAND_STEPS, TONES
from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import State, Verdict
from svmstudio.files.project.project_file import read_project, write_project
from svmstudio.project.project import Project
from svmstudio.project.tasks import choose_task
from svmstudio.ui.menus.examples import sample_project
from tests.driver import RIGHT

CLOUD = np.random.default_rng(1).normal(size=(40, 5))


def cloud(features=2):
    return Project.opening(Dataset.unlabelled(CLOUD[:, :features])).with_formulation(nu=0.3)


def facts(user):
    texts = [cell.text for cell in user.window.sidebar.solution.evidence.cells]
    return dict(pairwise(texts))


def test_a_clicked_cloud_gets_a_frontier_through_its_free_support_vectors(user):
    user.command("new_novelty")
    user.settle()
    for index, place in enumerate(CLOUD[:20, :2] * 1.5):
        user.click(place, *([RIGHT] if index == 0 else []))
        user.session.navigate(selection=())
    frame = user.settle()
    assert frame.machine.verdict is Verdict.OPTIMAL
    assert user.project.data.y.all()
    curves = frame.drawing.curves
    assert (len(curves.upper), len(curves.lower)) == (0, 0)
    frontier = user.canvas.mapping.to_pixels(np.linspace(curves.middle[:-1], curves.middle[1:], 60).reshape(-1, 2))
    free = user.canvas.mapping.to_pixels(frame.positions[frame.states == State.FREE])
    assert len(free)
    assert all(np.nanmin(np.hypot(*(frontier - pixel).T)) < 1 for pixel in free)
    tones = frame.drawing.field.shades // BAND_STEPS - TONES // 2
    assert tones[0, 0] == 0 < tones.max()


@pytest.mark.parametrize("features", [1, 2, 5])
def test_novel_points_are_counted_and_explained(user, features):
    frame = user.open(cloud(features))
    novel = np.flatnonzero(frame.solution.f < 0)
    assert 0 < len(novel) <= 0.3 * 40 <= frame.solution.n_support
    assert list(np.flatnonzero(frame.states == State.MISCLASSIFIED)) == list(novel)
    assert facts(user)["Novel"] == f"{len(novel)} of 40"
    assert float(facts(user)["ρ"]) == pytest.approx(-frame.solution.intercept, rel=1e-3)
    explanation = user.window.sidebar.solution.explanation
    user.session.navigate(selection=(int(novel[0]) + 1,))
    user.settle()
    assert "is novel" in explanation.text()
    user.open(cloud(features).with_view(probe=(9.0,) * features))
    user.window.grab()
    assert explanation.text().endswith("so it is novel.")


@pytest.mark.parametrize(("sample", "task"), [("moons", "novelty"), ("moons", "regress"), ("wave", "novelty")])
def test_learning_something_else_leaves_the_points_in_place_and_is_one_step(user, sample, task):
    before = user.open(sample_project(sample))
    choice = user.window.model_panel.controls["task"].choice
    choice.setCurrentText({"novelty": "Novelty", "regress": "Regression"}[task])
    after = user.settle()
    assert (after.project.data.task, after.machine.solved) == (task, True)
    np.testing.assert_array_equal(after.positions, before.positions)
    user.command("undo")
    assert user.project.data == before.project.data
    assert user.project.settings == before.project.settings


def test_with_many_features_the_target_is_never_also_a_feature():
    regression = choose_task(cloud(5), "regress").data
    assert (regression.feature_names, regression.target_name) == (("x1", "x2", "x3", "x4"), "x5")
    classes = choose_task(Project.opening(regression), "classify").data
    assert classes.p == 4
    assert list(classes.y) == list(CLOUD[:, 4] > np.median(CLOUD[:, 4]))


@pytest.mark.parametrize("task", ["classify", "regress", "novelty"])
@pytest.mark.parametrize("sample", ["moons", "three_clusters", "wave", "cloud"])
def test_whatever_is_learnt_is_saved_and_opens_again(tmp_path, sample, task):
    project = choose_task(sample_project(sample), task)
    write_project(tmp_path / "saved.svmproj", project)
    assert read_project(tmp_path / "saved.svmproj") == project


def test_points_of_one_class_are_offered_novelty_detection(user):
    offer = user.window.sidebar.verdict.buttons["novelty"]
    user.open(Project())
    assert not offer.isVisible()
    user.open(Project(Dataset.of(CLOUD[:, :2], np.ones(len(CLOUD), int))))
    assert offer.isVisible()
    offer.click()
    assert user.settle().machine.verdict is Verdict.OPTIMAL
    assert user.project.data.task == "novelty"
    assert not offer.isVisible()
