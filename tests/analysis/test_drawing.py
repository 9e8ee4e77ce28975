import itertools

import numpy as np
import pytest
from scipy.sparse import csr_array

from svmstudio.analysis.analyst import Analyst, Request
from svmstudio.analysis.field import straight_line
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.messages import verdict_sentence
from svmstudio.analysis.probing import value_at
from svmstudio.analysis.viewport import Viewport, zoomed
from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import State, Verdict
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.project.view import DEFAULT_LAYERS, PinnedModel, View
from tests.geometry import distances_to_curve

VIEWPORT = Viewport((-4, 4, -3, 3), 800, 600)
HARD_LINE = Settings(Linear(), CSVC(hard_margin=True))


def framed(project, viewport=VIEWPORT):
    return Frame.of(project, Analyst().analyse(Request(project, viewport)))


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(1, 4, 1), RBF(0.7), RBF(15), Laplacian(0.7)])
@pytest.mark.parametrize("zoom", [1e-4, 0.1, 1, 6])
def test_margins_pass_within_a_pixel_of_the_free_support_vectors(kernel, zoom):
    data = SAMPLES["moons"].generate(80, seed=1)
    project = Project(data, Settings(kernel, CSVC(cost=10)))
    free = np.flatnonzero(framed(project).states == State.FREE)
    viewport = Viewport(zoomed(VIEWPORT.window, zoom, data.x[free[0]]), 800, 600)
    curves = framed(project, viewport).drawing.curves
    seen = free[viewport.holds(data.x[free])]
    unit = viewport.units_per_pixel
    assert len(seen)
    for label, curve in ((1, curves.upper), (-1, curves.lower)):
        assert distances_to_curve(data.x[seen[data.targets[seen] == label]] / unit, curve / unit).max(initial=0) < 1


def test_a_vertical_boundary_is_drawn_like_any_other():
    curves = framed(Project(Dataset.of_targets([[3, 0], [1, 0]], [1, -1]), HARD_LINE)).drawing.curves
    for curve, across in ((curves.middle, 2), (curves.upper, 3), (curves.lower, 1)):
        assert curve[:, 0] == pytest.approx(across)
        assert np.ptp(curve[:, 1]) == pytest.approx(6)


def test_no_boundary_is_drawn_where_beta_is_zero():
    data = Dataset.of_targets([[-1, 0], [1, 0], [0, 0]], [1, 1, -1])
    assert framed(Project(data, Settings(Linear()))).drawing.curves is None


def test_one_feature_has_vertical_margins():
    drawing = framed(Project(Dataset.of_targets([[-1], [3]], [-1, 1]), HARD_LINE)).drawing
    assert [c[0, 0] for c in (drawing.curves.lower, drawing.curves.middle, drawing.curves.upper)] == pytest.approx(
        [-1, 1, 3]
    )


def test_the_hulls_closest_pair_is_as_long_as_the_margin_is_wide():
    data = SAMPLES["separable"].generate(seed=3)
    frame = framed(Project(data, HARD_LINE, View(DEFAULT_LAYERS | {"hulls"})))
    a, b = frame.hulls.closest
    assert np.hypot(*(a - b)) == pytest.approx(frame.solution.width)


def test_the_witness_lies_in_both_hulls():
    frame = framed(Project(Dataset.of_targets([[0, 0], [2, 2], [0, 2], [2, 0]], [1, 1, -1, -1]), HARD_LINE))
    assert frame.machine.verdict is Verdict.NOT_SEPARABLE
    assert frame.hulls.shared == pytest.approx([1, 1], abs=1e-5)


def test_four_points_at_most_prove_an_overlap():
    data = SAMPLES["overlapping"].generate()
    hulls = framed(Project(data, HARD_LINE)).hulls
    assert np.count_nonzero(hulls.witness) <= 4
    for label in (1, -1):
        assert (hulls.witness * (data.targets == label)) @ data.x == pytest.approx(hulls.shared, abs=1e-9)


def test_a_slice_passes_through_the_selected_point_else_the_medians():
    random = np.random.default_rng(0)
    data = Dataset.of_targets(random.normal(size=(30, 4)), np.tile([1, -1], 15))
    chosen = framed(Project(data, view=View(axes=(3, 1), selection=(5,))))
    assert value_at(chosen, data.x[4, [3, 1]]) == pytest.approx(chosen.solution.f[4])
    assert not chosen.is_editable
    assert framed(Project(data)).anchor.x == pytest.approx(np.median(data.x, axis=0))


def test_the_margin_view_puts_every_point_at_its_own_f():
    random = np.random.default_rng(1)
    data = Dataset.of_targets(random.normal(size=(60, 5)) * [1, 1, 9, 1, 1], np.tile([1, -1], 30))
    frame = framed(Project(data, view=View(projection="margin")))
    assert frame.positions[:, 0] == pytest.approx(frame.solution.function(data.x))
    assert frame.positions[:, 1].std() > 1


def test_the_pinned_boundary_is_that_of_its_own_data():
    then = Dataset.of_targets([[-2, 0], [0, 0]], [-1, 1])
    now = Dataset.of_targets([[0, 0], [2, 0]], [-1, 1])
    drawing = framed(Project(now, HARD_LINE, View(pinned=PinnedModel(then, HARD_LINE)))).drawing
    assert drawing.extras["pinned"][:, 0] == pytest.approx(-1)
    assert drawing.curves.middle[:, 0] == pytest.approx(1)


def test_a_straight_line_is_true_at_any_aspect():
    ends = straight_line(np.array([1e-5, 2.0]), -3.0, Viewport((0, 1e6, 0, 2), 500, 500))
    assert ends @ [1e-5, 2.0] == pytest.approx([3, 3])


def test_a_late_answer_never_lands_on_another_point():
    data = Dataset.of_targets([[0, 0], [2, 0], [5, 5]], [-1, 1, 1])
    frame = framed(Project(data, HARD_LINE))
    # Point 1 goes, and a new point takes the number 3.
    late = frame.with_project(Project(data.without(np.array([0, 2])).adding([-1, 0], 0), HARD_LINE))
    assert late.is_behind
    assert late.current_solution is None
    np.testing.assert_allclose(late.aligned(late.solution.mu), [0.5, np.nan])


def test_diagnostics_that_a_pan_cut_short_are_run_again():
    project = Project(Dataset.of_targets([[0, 0], [0.5, 0], [1, 0]], [-1, 1, 1]), Settings(Linear()))
    cold = framed(project).solution.notes
    assert len(cold) == 2
    for polls in range(8):
        analyst = Analyst()
        asked = itertools.count()
        analyst.analyse(Request(project, VIEWPORT), overtaken=lambda: next(asked) >= polls)  # noqa: B023
        assert analyst.analyse(Request(project, None)).machine.solution.notes == cold


def test_an_impossible_setting_leaves_no_old_boundary():
    analyst = Analyst()
    project = Project(SAMPLES["overlapping"].generate(), Settings(Linear()))
    assert analyst.analyse(Request(project, VIEWPORT)).drawing.curves
    refused = analyst.analyse(Request(project.with_formulation(trade_off="budget", budget=0.01), VIEWPORT))
    assert "budget" in verdict_sentence(refused.machine)
    assert refused.drawing.curves is None


@pytest.mark.parametrize("view", [View(projection="margin"), View(axes=(3, 1)), View(axes=(3, 1), selection=(5,))])
def test_sparse_data_is_drawn_as_the_same_data_is_when_dense(view):
    random = np.random.default_rng(2)
    x = random.normal(size=(30, 5)) * (random.random((30, 5)) < 0.7)
    signs = np.tile([1, -1], 15)
    dense = framed(Project(Dataset.of_targets(x, signs), view=view))
    sparse = framed(Project(Dataset.of_targets(csr_array(x), signs), view=view))
    assert sparse.positions == pytest.approx(dense.positions, abs=1e-5)
    assert value_at(sparse, np.array([0.3, 0.2])) == pytest.approx(value_at(dense, np.array([0.3, 0.2])), abs=1e-5)


@pytest.mark.parametrize("gamma", [1, 20])
def test_two_points_under_rbf_have_a_straight_boundary_however_far_it_is_followed(gamma):
    x = np.array([[2.0, 2.4], [-2.1, -1.5]]) / gamma**0.5
    project = Project(Dataset.of(x, [1, 0]), Settings(RBF(gamma)))
    viewport = Viewport((-12, 12, -9, 9), 800, 600)
    boundary = framed(project, viewport).drawing.curves.middle
    boundary = boundary[np.isfinite(boundary[:, 0])]
    normal = (x[0] - x[1]) / np.linalg.norm(x[0] - x[1])
    assert np.ptp(boundary, axis=0).min() > 4 / gamma**0.5
    assert np.abs((boundary - x.mean(axis=0)) @ normal).max() < 5 * viewport.units_per_pixel[0]
