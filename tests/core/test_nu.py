"""ν-SVC, ν-SVR and the one-class SVM: what ν means, and which values work."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy.optimize import linprog

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.findings import State
from svmstudio.core.fitting import fit, refused
from svmstudio.core.formulations.nu import NuRangeError
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.nu_svr import NuRegression
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.remedies import with_remedies
from svmstudio.core.settings import Settings
from tests.core.fitting.problems import classes, cloud, solved, wave

CLOUD = cloud(0, 80)
UNLABELLED = Dataset.unlabelled(CLOUD.x)


@pytest.mark.parametrize("nu", [0.35, 0.6, 0.8])
@pytest.mark.parametrize(
    ("kind", "data"), [(NuClassification, CLOUD), (NuRegression, wave(0, 80)), (OneClass, UNLABELLED)]
)
def test_nu_lies_between_the_shares_with_slack_and_of_support_vectors(kind, data, nu):
    solution = solved(data, Settings(RBF(), kind(nu=nu)))
    assert 0 < np.count_nonzero(solution.slack) <= nu * 80 <= solution.n_support


def test_an_impossible_nu_names_the_greatest():
    data = classes([(3, 3)], [(0, 0), (1, 0), (0, 1), (1, 1)])
    with pytest.raises(NuRangeError, match=r"impossible.*Choose ν up to 0\.4\."):
        fit(data, Settings(formulation=NuClassification(0.41)))
    assert solved(data, Settings(formulation=NuClassification(0.4))).n_bound >= 1
    assert NuClassification.suited_to(data).nu < 0.4


def test_a_useless_nu_names_the_least_at_which_the_reduced_hulls_part():
    equalities = np.vstack([CLOUD.x.T * CLOUD.targets, CLOUD.targets])
    least = -linprog(-np.ones(80), A_eq=equalities, b_eq=np.zeros(3), bounds=(0, 1)).fun / 80
    settings = Settings(Linear(), NuClassification(0.05))
    with pytest.raises(NuRangeError, match="β = 0") as refusal:
        fit(CLOUD, settings)
    assert least < refusal.value.nearest < least + 0.002
    (remedy,) = with_remedies(refused(refusal.value), CLOUD, settings).worst.remedies
    assert (remedy.kind, remedy.value) == ("raise", refusal.value.nearest)


def test_where_the_classes_have_one_mean_no_nu_works():
    with pytest.raises(NuRangeError, match="No ν"):
        fit(classes([(-1, 1), (1, -1)], [(-1, -1), (1, 1)]), Settings(Linear(), NuClassification()))


@pytest.mark.parametrize("size", [1e-7, 1e7])
@pytest.mark.parametrize(("formulation", "data"), [(NuClassification(0.6), CLOUD), (OneClass(nu=0.3), UNLABELLED)])
def test_a_linear_nu_does_not_depend_on_the_units(formulation, data, size):
    settings = Settings(Linear(), formulation)
    first, second = (solved(replace(data, x=(data.x + 3) * factor), settings) for factor in (1, size))
    assert second.mu / second.cost == approx(first.mu / first.cost, abs=1e-7)


def test_for_a_linear_one_class_the_origin_matters():
    solution = solved(Dataset.unlabelled([[2, 0], [0, 2], [3, 3], [1, 4]]), Settings(Linear(), OneClass(nu=0.25)))
    assert solution.mu.tolist() == [approx(0.5), approx(0.5), 0, 0]
    assert (solution.intercept, solution.dual_objective, *solution.weights) == approx((-2, -1, 1, 1))


def test_a_free_support_vector_is_never_novel():
    model = fit(UNLABELLED, Settings(RBF(2), OneClass(nu=0.2)))
    solution = model.machines[0].solution
    free = solution.states == State.FREE
    assert free.sum() > 15
    assert not solution.f[free].any()
    assert np.count_nonzero(model.predict(UNLABELLED.x) == 0) == solution.errors == np.count_nonzero(solution.slack)


def test_one_point_has_a_frontier_and_labels_play_no_part():
    assert solved(Dataset.unlabelled([[1, 1]]), Settings(RBF(), OneClass())).norm == approx(0.5)
    settings = Settings(RBF(), OneClass())
    assert solved(replace(UNLABELLED, y=CLOUD.y), settings).f == approx(solved(UNLABELLED, settings).f)


def test_one_class_has_no_cost():
    with pytest.raises(SettingError, match="Set ν"):
        OneClass(cost=2)
