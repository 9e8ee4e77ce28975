"""What the lessons on validity, probabilities, several classes, text and ν claim besides numbers."""

import numpy as np
import pytest

from svmstudio.analysis.scenes import as_project
from svmstudio.core.calibrating import Calibrator
from svmstudio.core.calibration import Threshold
from svmstudio.core.fitting import fit, fit_machine
from svmstudio.core.formulations.nu import NuRangeError
from svmstudio.core.validity.mercer import Standing, kernel_validity
from svmstudio.lessons.catalogue import build_lesson
from svmstudio.project import editing


def state(lesson, number, step=0):
    return as_project(build_lesson(lesson).scenes[number - 1], step)


def solved(project):
    return fit_machine(project.data, project.settings).solution


def standing(project):
    return kernel_validity(project.data, project.settings).standing


@pytest.mark.parametrize(
    ("number", "step", "expected"),
    [
        (2, 0, Standing.PROVED),
        (3, 0, Standing.DISPROVED),
        (4, 0, Standing.NO_COUNTER_EXAMPLE),
        (4, 1, Standing.DISPROVED),
        (5, 0, Standing.PROVED),
    ],
)
def test_each_kernel_has_the_verdict_that_its_caption_states(number, step, expected):
    assert standing(state("valid_kernels", number, step)) is expected


def test_a_minus_sign_spoils_the_quadratic_kernel():
    project = state("valid_kernels", 5)
    changed = editing.type_kernel(project, project.settings.kernel.formula.replace("+", "-"))
    assert standing(changed) is Standing.DISPROVED


def test_the_lower_threshold_trades_misses_for_false_alarms():
    project = state("probabilities", 5, 1)
    sigmoid = Calibrator(project.data, project.settings).run(lambda: False, lambda _: None).sigmoids[0]
    even, lower = (Threshold(sigmoid, level).classes(solved(project).f) for level in (0.5, project.threshold))
    assert set(project.data.y[lower > even]) == {0, 1}


def test_the_votes_tie_where_the_note_stands():
    project = state("several_classes", 2)
    f = fit(project.data, project.settings).decision_function(np.zeros((1, 2)))[0]
    # Blue beats orange, green beats blue, and orange beats green.
    assert np.sign(f).tolist() == [-1, 1, -1]


def test_the_middle_class_is_never_claimed_against_the_rest():
    project = state("several_classes", 4)
    green = fit(project.data, project.settings).machines[2].solution
    assert green.f == pytest.approx(-1)


def test_a_larger_nu_widens_the_margin_and_a_small_one_leaves_no_boundary():
    project = state("nu_and_novelty", 1)
    assert solved(project.with_formulation(nu=0.7)).norm < solved(project).norm
    with pytest.raises(NuRangeError, match="no boundary"):
        solved(project.with_formulation(nu=0.05))


def test_a_large_gamma_calls_many_ordinary_points_novel():
    projects = [state("nu_and_novelty", 4, step) for step in (0, 1)]
    few, many = ((solved(each).f[each.data.test] < 0).mean() for each in projects)
    assert few < 0.15 < 0.4 < many


def test_a_step_keeps_the_layout_of_its_scene():
    assert state("valid_kernels", 4, 1).view.fills_window
