"""Sparse rows give what the same rows give when dense, and never become dense."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from svmstudio.core import features
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import suited_to, with_kernel
from svmstudio.core.feature_names import NumberedNames, joined_names, names_at, numbered_names, places_of
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import Fitter, fit
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.nu_svr import NuRegression
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.core.solver.control import SolveControl
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.starts.sparse import approach_optimum, without_support
from svmstudio.core.tuning.splits import holding_out
from svmstudio.project.project import Project
from tests.sparse_data import WIDE, spread_out, wide_data, word_counts

FORMULATIONS = {
    "soft": CSVC(cost=0.3),
    "hard": CSVC(hard_margin=True),
    "squared slack": CSVC(slack_exponent=2),
    "weighted": CSVC(class_weights=(0.2, 3)),
    "budget": CSVC(trade_off="budget", budget=30),
    "ν": NuClassification(0.4),
    "regression": EpsilonSVR(cost=0.1, epsilon=0.2),
    "ν in regression": NuRegression(cost=0.1, nu=0.3),
    "novelty": OneClass(nu=0.3),
}


def dataset(x, y, task):
    return holding_out(Dataset.unlabelled(x) if task == "novelty" else Dataset.of(x, y, task=task), 0.1, 0)


@pytest.mark.parametrize("name", FORMULATIONS)
def test_a_large_linear_fit_agrees_with_the_dense_one(name):
    x, y = word_counts(460, 700, 20)
    settings = Settings(Linear(), FORMULATIONS[name])
    sparse, dense = (fit(dataset(each, y, settings.formulation.task), settings).worst for each in (x, x.toarray()))
    assert sparse.verdict is dense.verdict is Verdict.OPTIMAL
    assert sparse.solution.weights == pytest.approx(dense.solution.weights, abs=1e-6)
    assert sparse.solution.f == pytest.approx(dense.solution.f, abs=1e-6)


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.parametrize("name", ["soft", "squared slack", "regression", "novelty"])
def test_the_gradient_steps_end_feasible_and_near_the_optimum(name):
    x, y = word_counts(460, 700, 20)
    dual = FORMULATIONS[name].dual(dataset(x, y, FORMULATIONS[name].task))
    control = SolveControl()
    state = without_support(Gram.of(Linear(), x, control.poll, sums_to_zero=dual.sums_to_zero), dual)
    before = state.violation()
    approach_optimum(state, control)
    assert np.all((dual.low <= state.a) & (state.a <= dual.high))
    assert state.excesses() == pytest.approx([0], abs=1e-10)
    assert state.u == pytest.approx(x @ (x.T @ state.a))
    assert state.violation() < before / 4


def test_repeated_rows_share_their_multiplier_and_edits_are_followed():
    x, y = word_counts(450, 700, 20)
    data = Dataset.of(features.stacked([x, x[:40]]), np.append(y, y[:40]))
    fitter = Fitter()
    solution = fitter.fit(data, Settings(Linear())).worst.solution
    assert solution.mu_unique is False
    assert solution.mu[:40] == pytest.approx(solution.mu[-40:])
    edited = data.moving(np.array([3, 9]), x[[5, 6]]).without(np.array([0]))
    settings = Settings(Linear(), CSVC(cost=0.05))
    assert fitter.fit(edited, settings).worst.solution.f == pytest.approx(
        fit(edited, settings).worst.solution.f, abs=1e-7
    )


@pytest.mark.parametrize("task", ["classify", "novelty"])
@pytest.mark.parametrize("scale", ["standard", "range"])
@pytest.mark.parametrize("kernel", [Linear, RBF, Laplacian, Polynomial])
def test_scaling_and_the_default_gamma_give_the_dense_model(kernel, scale, task):
    x, y = word_counts(30, 20, 5)
    sparse, dense = (dataset(each, y, task) for each in (x, x.toarray()))
    ours, theirs = (with_kernel(suited_to(each, RBF, scale), kernel, each) for each in (sparse, dense))
    assert ours.gamma == pytest.approx(theirs.gamma)
    assert fit(sparse, ours).decision_function(x) == pytest.approx(
        fit(dense, theirs).decision_function(dense.x), abs=1e-6
    )
    is_centred = kernel is Polynomial or (kernel is Linear and task == "novelty")
    assert features.is_sparse(ours.fitted_space(x)) != is_centred


@pytest.mark.parametrize("width", [600, WIDE])
def test_products_and_distances_are_those_of_the_dense_rows(width):
    x = word_counts(200, 600, 30)[0]
    x.data *= np.random.default_rng(0).normal(size=x.nnz)
    dense, x = x.toarray(), spread_out(x, width) if width > 600 else x
    for count in (1, 150):
        assert features.inner_products(x[:count], x).flags.c_contiguous
        assert features.inner_products(x[:count], x) == pytest.approx(dense[:count] @ dense.T)
        assert np.allclose(
            features.manhattan_distances(x, x[:count]), cdist(dense, dense[:count], "cityblock"), 1e-12, 0
        )


def test_the_statistics_of_columns_are_those_of_the_dense_rows():
    dense = np.array([[0, 2, -1, 0, 3], [0, 5, -4, 1, 0], [0, 3, 0, 0, 4], [0, 9, -2, 0, 0.0]])
    x = csr_array(dense)
    assert np.array_equal(features.column_ranges(x), (dense.min(axis=0), dense.max(axis=0)))
    assert np.array_equal(features.column_medians(x), np.median(dense, axis=0))
    assert np.array_equal(features.squared_norms(x.T.tocsr()), (dense**2).sum(axis=0))


@pytest.mark.parametrize(("kernel", "scale"), [(Linear, "none"), (Polynomial, "standard")])
def test_two_million_features_take_no_room_for_each_row(kernel, scale):
    data = wide_data()
    tracemalloc.start()
    model = fit(data, suited_to(data, kernel, scale))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.solved
    assert peak < 8 * WIDE * len(data) * 2 / 3


def test_large_sparse_data_starts_linear_and_unscaled_but_empty_features_change_nothing():
    x, y = word_counts(3000, 30_000, 30)
    settings = suited_to(Dataset.of(x, y))
    assert (settings.kernel, settings.scaling.kind) == (Linear(), "none")
    assert suited_to(Dataset.of(100 * x, y)).scaling.kind == "range"
    assert isinstance(suited_to(wide_data(30_000)).kernel, RBF)


def test_numbered_names_act_as_the_tuple_of_them():
    names = numbered_names(np.arange(1, 30_001))
    assert isinstance(names, NumberedNames)
    assert names == tuple(f"x{j}" for j in range(1, 30_001)) != names[1:]
    assert (names[-1], names[:2], names_at(names, [4, 0])) == ("x30000", ("x1", "x2"), ("x5", "x1"))
    assert ("x17" in names, "x017" in names, "y" in names) == (True, False, False)
    assert places_of(joined_names(names, ("x0",)), ("x0", "y", "x3", "x99999")).tolist() == [30_000, -1, 2, -1]


def test_two_features_picked_from_wide_data_are_dense_again():
    data = wide_data()
    project = Project.opening(replace(data, extra_features=data.feature_names)).with_features((0, WIDE - 1))
    assert project.data.feature_names == project.data.extra_features == ("x1", "x2000000")
    assert np.array_equal(project.data.x, data.columns((0, WIDE - 1)))
