import numpy as np
import pytest
from PySide6.QtCore import QEvent

from svmstudio.analysis import scenes
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.project import editing
from svmstudio.project.smo_work import HandStep
from svmstudio.ui.charts.pyqtgraph_internals import fixed_tick_texts
from svmstudio.ui.menus.examples import sample_project
from tests.driver import send_mouse, wait_until
from tests.ui.presenting import audit

POINTS = [(2, 2), (3, 1), (1, 0), (0, 1), (2, 1)]


def homework(points, classes):
    return editing.added(editing.blank_homework(), points, classes).with_view(window=None)


def soft_margin():
    return homework(POINTS, [1, 1, 1, 0, 0]).with_formulation(hard_margin=False, cost=1.5)


def mouse(chart, kind, mu_j):
    send_mouse(chart.viewport(), kind, chart.mapping.to_pixels((mu_j, np.mean(chart.mapping.window[2:])))[0])


def pick(user, *places):
    for place in places:
        user.click(place)
    user.settle()


def title(user):
    user.settle()
    return user.window.sidebar.verdict.title.text()


def test_picking_dragging_and_the_best_step(user):
    optimum = user.open(soft_margin()).solution
    page = user.page("smo")
    assert not user.solution.mu.any()
    pick(user, POINTS[3], POINTS[0])
    assert user.session.frame.smo.step.ids == (4, 1)

    mouse(page.parabola, QEvent.Type.MouseButtonPress, 1.2)
    wait_until(lambda: not user.session.frame.is_behind)
    assert user.session.frame.solution.mu[0] == pytest.approx(1.2)
    mouse(page.parabola, QEvent.Type.MouseButtonRelease, 1.2)
    assert not user.solution.mu.any()
    assert "not taken" in user.window.status.hint.text()

    for kind, mu_j in ((QEvent.Type.MouseButtonPress, 0.1), (QEvent.Type.MouseMove, 0.2)):
        mouse(page.parabola, kind, mu_j)
    mouse(page.parabola, QEvent.Type.MouseButtonRelease, 0.2)
    assert user.solution.mu.tolist() == pytest.approx([0.2, 0, 0, 0.2, 0])
    page.controls.best.click()
    user.settle()
    assert user.project.view.smo.moves == (HandStep(4, 1),)
    assert "μ₁′ = 2/5" in page.arithmetic.accessibleDescription()

    assert title(user) == "Unfinished"
    assert user.canvas.status() == "Unfinished: not the optimum"
    assert "unfinished" in page.model_name()
    assert not user.window.commands["pin"].isEnabled()
    user.session.undo()
    assert user.solution.mu[0] == pytest.approx(0.2)
    user.session.navigate(page=None)
    assert user.session.frame.solution is None
    assert (title(user), user.solution.mu.tolist()) == ("Optimal", pytest.approx(optimum.mu))


def test_playing_is_one_step_to_undo_and_can_be_scrubbed(user):
    optimum = user.open(sample_project("moons")).solution
    page = user.page("smo")
    page.stepper.set_speed(10_000)
    page.controls.play.click()
    assert title(user) == "Optimal"
    assert user.solution.f == pytest.approx(optimum.f, abs=1e-6)
    assert user.project.view.smo.total == user.session.frame.smo.total
    page.controls.slider.setValue(7)
    page.stepper.finish()
    assert (title(user), user.session.frame.smo.count) == ("Unfinished", 7)
    user.session.undo()
    user.session.undo()
    assert user.project.view.smo.total == 0

    page.stepper.set_speed(1)
    page.controls.play.click()
    wait_until(lambda: user.project.view.smo.position)
    user.session.navigate(page=None)
    assert not page.stepper.is_playing
    assert not user.session.in_gesture
    assert user.session.committed.view.smo.position


def test_xor_is_solved_by_hand_while_presenting(user):
    corners = [(1, 1), (1, -1), (-1, -1), (-1, 1)]
    user.command("example_four_point_xor")
    page = user.page("smo")
    audit.present(user, 1280, 720)
    for pair in (corners[:2], corners[2:]):
        assert title(user) == "Unfinished"
        pick(user, *pair)
        user.keys("PgDown")
    assert title(user) == "Optimal"
    assert set(user.session.frame.smo.fractions.values()) == {"1/8"}
    for tab in ("step", "points", "progress", "dual", "rules"):
        page.stepper.show_tab(tab)
        user.settle()
        assert audit.clipped(user.window) == audit.small_type(user.window) == []


def test_the_focus_stays_on_the_page_when_its_button_is_disabled(user):
    user.open(homework([(0, 0), (2, 2)], [0, 1]))
    controls = user.page("smo").controls
    for pressed, next_focus in ((controls.best, controls.slider), (controls.restart, controls.best)):
        pressed.setFocus()
        pressed.click()
        user.settle()
        assert not pressed.isEnabled()
        assert user.window.focusWidget() is next_focus


def test_a_gap_of_zero_is_drawn_at_a_level_that_says_at_most(user):
    user.open(homework([(0, 0), (2, 2)], [0, 1]))
    page = user.page("smo")
    page.stepper.show_tab("progress")
    page.controls.best.click()
    user.settle()
    assert fixed_tick_texts(page.gap.up)[0] == "≤ 1e−11"
    assert page.gap.mapping.rect.left() == page.objectives.mapping.rect.left()


def test_a_scene_keeps_its_steps_and_the_clicker_goes_through_them(user):
    user.open(soft_margin())
    page = user.page("smo")
    for _ in range(2):
        page.controls.best.click()
    user.settle()
    page.controls.back.click()
    first = scenes.captured(user.project)
    user.open(scenes.stepped(scenes.captured(first.with_view(page=None)), 0))
    user.keys("PgDown")
    assert (user.project.scene, user.settle().smo.count) == (0, 2)
    user.keys("PgDown")
    assert (user.project.scene, title(user)) == (1, "Optimal")


def test_what_stands_in_the_way_is_named_with_its_remedy(user):
    optimum = user.open(sample_project("three_clusters").with_settings(formulation=NuClassification())).binary.solution
    page = user.page("smo")
    user.session.navigate(hide_answer=True)
    for cause in ("hidden", "one machine", "set by ν"):
        user.settle()
        assert cause in page.advice.text()
        page.remedy.click()
    user.settle()
    assert (title(user), user.project.settings.cost_form.cost) == ("Unfinished", pytest.approx(optimum.cost))
    assert not user.session.frame.shown.solution.mu.any()


def test_the_solvers_page_shows_each_qp_and_follows_an_edit(user):
    user.open(soft_margin())
    page = user.page("solver")
    assert page.qp.source.rowCount() == page.result.entries[0].qp.size
    assert page.steps.geometry().bottom() < page.note.geometry().top()
    assert page.steps.viewport().height() == min(len(page.result.entries), 4) * page.steps.rowHeight(0)
    user.drag(POINTS[1], (3, 2))
    user.settle()
    assert page.usable.smo.is_finished
    assert page.studied.data == user.project.data
