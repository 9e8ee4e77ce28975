"""The start that the machines of several classes find together."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_blobs

from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import Fitter, fit, fit_machine
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.multiclass import machine_sides, rows_of_machine, two_class_data, two_class_settings
from svmstudio.core.settings import Settings
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.starts.shared import PlacedDual, shared_starts
from svmstudio.core.solver.state import SolverState


def uneven_classes(spread=2.0):
    x, y = make_blobs([70, 1, 33, 12, 40], n_features=3, cluster_std=spread, random_state=1)
    data = Dataset.of(x, y, class_names=tuple("abcde"))
    return replace(data, test=(np.arange(len(y)) % 7 == 0) & (y != 1))


@pytest.mark.parametrize("multiclass", ["ovo", "ovr"])
def test_each_start_is_feasible_and_near_its_optimum(multiclass):
    data = uneven_classes()
    settings = Settings(RBF(0.05), CSVC(balanced=True), multiclass=multiclass)
    gram = Gram.of(settings.kernel, data.x, lambda: None, sums_to_zero=True)
    duals = []
    for sides in machine_sides(data, settings):
        dual = two_class_settings(data, settings, sides).formulation.dual(two_class_data(data, sides))
        duals.append(PlacedDual(dual, rows_of_machine(data, sides)))
    violations = []
    for (dual, points), a in zip(duals, shared_starts(gram, duals), strict=True):
        assert np.all((dual.low <= a) & (a <= dual.high))
        assert abs(a.sum()) < 1e-12
        violations.append(SolverState.at(gram.taking(points), dual, a).violation())
    assert np.median(violations) < 0.1


@pytest.mark.parametrize("kernel", [Linear(), RBF(0.05)])
@pytest.mark.parametrize("formulation", [CSVC(), CSVC(cost=1e4, balanced=True), CSVC(hard_margin=True)])
@pytest.mark.parametrize("unit", [1.0, 1e-30, 1e30])
def test_machines_equal_those_solved_alone(kernel, formulation, unit):
    data = uneven_classes(spread=4.0)
    data = replace(data, x=data.x * unit)
    settings = Settings(kernel, formulation)
    for machine in fit(data, settings).machines:
        alone = fit_machine(two_class_data(data, machine.sides), two_class_settings(data, settings, machine.sides))
        assert machine.verdict is alone.verdict
        if alone.solved:
            assert machine.solution.f == pytest.approx(alone.solution.f, abs=1e-6)


def test_cancel_stops_the_start_and_the_next_fit_finishes():
    data = uneven_classes()
    settings = Settings(RBF(0.05), CSVC())
    fitter = Fitter()
    assert fitter.fit(data, settings, should_stop=lambda: True).verdict is Verdict.STOPPED
    assert fitter.fit(data, settings).verdict is Verdict.OPTIMAL
