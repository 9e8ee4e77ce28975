from dataclasses import replace

import numpy as np
import pytest

from svmstudio.analysis.analyst import Analyst, Request
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.pages.solver import qp_table, solver_story, start_sentence, steps_table
from svmstudio.analysis.questions import asked_problem
from svmstudio.analysis.smo.comparison import compare_rules
from svmstudio.analysis.smo.forces import forces_of, running_sums
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.findings import Verdict
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.settings import Settings
from svmstudio.core.solver import step
from svmstudio.project import editing
from svmstudio.project.project import Project
from svmstudio.project.scenes import Scene
from svmstudio.project.smo_work import HandStep, RuleSteps, SmoDisplay, SmoWork
from svmstudio.project.view import View
from tests.core.fitting.problems import HARD, at, classes, cloud, solved, wave
from tests.core.smo.test_steps import FIVE, dual_objective


def by_hand(data, settings, *moves, tab="step", **view):
    work = SmoWork(moves)
    return Project(data, settings, View(page="smo", smo=work.at(work.total), smo_display=SmoDisplay(tab), **view))


def frame_of(project, analyst=None):
    return Frame.of(project, (analyst or Analyst()).analyse(Request(project, None)))


def never():
    return False


def test_an_unfinished_state_takes_the_place_of_the_optimum_and_is_no_solution():
    frame = frame_of(by_hand(FIVE, at(0.75), HandStep(1, 4)))
    assert frame.solution.mu.tolist() == pytest.approx([0.4, 0, 0, 0.4, 0])
    assert frame.solution.f[[0, 3]] == pytest.approx([1, -1])
    assert frame.smo.step.arithmetic.lines[-1].remark == "and β₀ = −7/5"
    assert frame.is_unfinished
    assert frame.current_solution is None
    assert frame.problem.solution is None
    assert frame.smo.fractions == {1: "2/5", 2: "0", 3: "0", 4: "2/5", 5: "0"}


def test_violators_come_worst_first_and_the_primal_has_the_best_intercept():
    data = cloud(5, 20)
    frame = frame_of(by_hand(data, at(2, RBF(1)), RuleSteps("worst", 6)))
    mu = frame.solution.mu
    margins = data.targets * frame.solution.f
    violations = np.maximum((1 - margins) * (mu < 2), (margins - 1) * (mu > 0))
    assert frame.smo.violations == pytest.approx(np.sort(violations[violations > 1e-8])[::-1])
    assert frame.smo.violations == pytest.approx(violations[frame.smo.violators - 1])
    shifted = margins + np.outer(data.targets - frame.solution.f, data.targets)
    least_slack = (1 - shifted).clip(0).sum(axis=1).min()
    assert frame.smo.primal_objective == pytest.approx(frame.solution.norm**2 / 2 + 2 * least_slack)


@pytest.mark.parametrize("settings", [at(1), at(HARD, RBF(3)), at(1, RBF(1), slack_exponent=2)])
def test_playing_ends_as_optimal_at_the_solvers_f_after_the_compared_number_of_steps(settings):
    data = cloud(6, 24)
    frame = frame_of(by_hand(data, settings, RuleSteps("in_turn", 50_000)))
    assert frame.machine.verdict is Verdict.OPTIMAL
    assert frame.solution.f == pytest.approx(solved(data, settings).f, abs=1e-6)
    *_, runs = compare_rules(data, settings, never)
    assert {run.rule: run.steps for run in runs}["in_turn"] == frame.smo.total


def test_a_state_does_not_depend_on_the_states_shown_before():
    data = cloud(7, 30)
    analyst = Analyst()
    for moves in ([RuleSteps("random", 60)], [RuleSteps("random", 20), HandStep(1, 2)], [RuleSteps("random", 90)]):
        project = by_hand(data, at(5, RBF(1)), *moves)
        assert frame_of(project, analyst).solution.mu == pytest.approx(frame_of(project).solution.mu, abs=1e-10)


def test_after_an_edit_a_step_that_would_lower_the_dual_or_lacks_its_point_moves_nothing():
    project = by_hand(FIVE, at(10), HandStep(1, 4, 5.0), HandStep(3, 5), HandStep(2, 4))
    frame = frame_of(editing.deleted(project, np.array([1])))
    assert frame.smo.history[:, 1].tolist() == pytest.approx([0, 0, 1, 1])
    assert frame.smo.step.kind == "suggested"


def test_a_drag_may_go_downhill_while_it_lasts():
    project = by_hand(FIVE, at(10))
    trial = project.view.smo.with_step(0, HandStep(1, 4, 2.0), is_trial=True)
    for commit, objective in ((False, -6), (True, 0)):
        state = Analyst().analyse(Request(project.with_view(smo=trial), None, commit)).smo
        assert state.dual_objective == pytest.approx(objective)


def test_an_interrupted_replay_is_a_preview_and_carries_on():
    project = by_hand(cloud(6, 40), at(10), RuleSteps("random", 120))
    analyst = Analyst()
    frame_of(project.with_view(page=None), analyst)
    assert analyst.analyse(Request(project, None), overtaken=lambda: True).model.verdict is Verdict.PREVIEW
    assert frame_of(project, analyst).smo.count == 120


def test_without_a_hard_margin_the_state_says_that_the_dual_has_no_maximum():
    state = frame_of(by_hand(FIVE, at(HARD), RuleSteps("worst", 30))).smo
    assert not state.has_maximum
    assert state.primal_objective == np.inf


@pytest.mark.parametrize("selection", [(1, 2, 3), (1, 4, 5), (2, 3, 5)])
def test_the_plane_holds_the_true_dual_over_the_feasible_region(selection):
    settings = at(0.6, RBF(0.5), class_weights=(2.0, 1.0))
    frame = frame_of(by_hand(FIVE, settings, RuleSteps("worst", 3), tab="dual", selection=selection))
    plane = frame.smo.plane
    rows = np.array(selection) - 1
    for corner in plane.region(np.array([9.0, 9.0])):
        mu = frame.solution.mu.copy()
        mu[rows[:2]] = corner
        mu[rows[2]] -= FIVE.targets[rows[2]] * (mu @ FIVE.targets)
        on_bounds = np.isclose(mu[rows], 0) | np.isclose(mu[rows], plane.bounds)
        assert on_bounds.sum() >= 2
        assert -1e-9 <= mu[rows[2]] <= plane.bounds[2] + 1e-9
        assert plane.at(corner) == pytest.approx(dual_objective(FIVE, settings, mu))
    assert plane.path[-1] == pytest.approx(plane.mu[:2])


def test_with_three_points_the_whole_path_lies_in_the_plane():
    frame = frame_of(by_hand(classes([(3, 3), (1, 4)], [(1, 1)]), at(HARD), RuleSteps("worst", 4), tab="dual"))
    assert frame.smo.plane.at(frame.smo.plane.path) == pytest.approx(frame.smo.history[:, 1])


def test_forces_and_torques_cancel():
    data = cloud(8, 20)
    solution = solved(data, at(1))
    found = forces_of(data, solution)
    arms = data.x[found.ids - 1] - data.x[found.ids[0] - 1]
    direction = solution.weights / solution.norm
    moments = found.forces * (arms[:, 0] * direction[1] - arms[:, 1] * direction[0])
    assert found.torques - found.forces * found.torques[0] / found.forces[0] == pytest.approx(moments)
    assert running_sums(found.forces)[-1] == running_sums(found.torques)[-1] == 0


def test_only_a_scene_of_steps_asks_about_their_state():
    project = by_hand(FIVE, at(0.75), HandStep(1, 4))
    scene = Scene("", "", project.data, project.settings, project.view)
    assert asked_problem(frame_of(replace(project, scenes=(scene,))))[1].dual_objective == pytest.approx(0.4)
    with pytest.raises(DataError, match="about the solution"):
        asked_problem(frame_of(replace(project, scenes=(replace(scene, view=View()),))))


def test_steps_are_cut_and_extended():
    work = SmoWork().advanced(5).with_step(3, HandStep(1, 2)).advanced(2).advanced(4)
    assert work.moves == (RuleSteps("worst", 3), HandStep(1, 2), RuleSteps("worst", 6))
    assert work.at(2).advanced(3) == work.at(5)
    for moves, position in (((HandStep(1, 1),), 1), ((RuleSteps("worst", 10**6),), 0), ((), 1)):
        with pytest.raises(SettingError):
            SmoWork(moves, position)


def test_the_record_holds_every_qp_and_its_gains_add_up_to_the_optimum(monkeypatch):
    data = cloud(9, 80)
    optimum = solved(data, at(3, RBF(1))).dual_objective
    sizes = []
    solve_box = step.solve_box
    monkeypatch.setattr(step, "solve_box", lambda *given: sizes.append(len(given[0])) or solve_box(*given))
    *_, story = solver_story(Project(data, at(3, RBF(1))), never)
    assert [entry.qp.size for entry in story.entries] == sizes
    assert sum(each.gain for each in story.steps) == pytest.approx(optimum)
    assert story.smo.is_finished
    assert len(list(steps_table(story).rows)) == len(sizes)
    first = next(iter(qp_table(story.entries[0].qp, story.points[0]).rows))
    assert (first[0], first[6]) == (story.points[0][0], pytest.approx(1))


def test_the_working_sets_of_a_sample_are_named_by_the_points_of_the_whole():
    story = next(solver_story(Project(cloud(9, 700), at(1, Sigmoid(0.1))), never))
    assert [start.method for start in story.starts] == ["sample"]
    assert story.steps[0].among == 175
    assert story.points[0].max() > 175


def test_a_quick_start_is_named_with_the_error_that_it_reached():
    story = next(solver_story(Project(cloud(9, 150), at(1, RBF(1))), never))
    assert story.starts[0].violation == story.steps[0].violation
    assert "SMO within blocks" in start_sentence(story)


def test_smo_is_compared_at_the_equivalent_cost_and_not_in_regression():
    *_, story = solver_story(Project(cloud(9, 30), Settings(RBF(1), NuClassification())), never)
    assert story.smo.is_finished
    *_, story = solver_story(Project(wave(1), at(1, epsilon=0.1)), never)
    assert (story.smo, "regression" in story.why_no_smo, story.qp_count > 0) == (None, True, True)
