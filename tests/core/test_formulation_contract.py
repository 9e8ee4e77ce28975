"""What every formulation in the registry must do."""

import itertools
import math
import pickle
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
import sklearn.svm
import ziamath
from pytest import approx  # noqa: PT013
from scipy.sparse import csr_array, csr_matrix

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.findings import State, Verdict
from svmstudio.core.fitting import fit, fit_machine
from svmstudio.core.formulations.registry import FORMULATIONS, formulation_named
from svmstudio.core.formulations.statement import StatementContext
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.machine.fitter import MachineFitter
from svmstudio.core.model import Model
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.sweep import ParameterSweep
from tests.core.fitting.problems import cloud, solved, wave
from tests.extensions import EXTRA_FORMULATIONS

PEERS = {"c_svc": "SVC", "epsilon_svr": "SVR", "nu_svc": "NuSVC", "nu_svr": "NuSVR", "one_class": "OneClassSVM"}


@pytest.fixture(params=[*FORMULATIONS.values(), *EXTRA_FORMULATIONS], ids=lambda kind: kind.name)
def formulation(request):
    return request.param()


def data_for(formulation, seed=0, count=60):
    if formulation.task == "novelty":
        return Dataset.unlabelled(cloud(seed, count).x + 2)
    return (cloud if formulation.task == "classify" else wave)(seed, count)


def test_an_unknown_name_is_refused():
    with pytest.raises(SettingError, match="no formulation called"):
        formulation_named("SVC")


def test_its_parameters_are_checked_and_summarised(formulation):
    assert pickle.loads(pickle.dumps(formulation)) == formulation
    for parameter in formulation.parameters:
        changed = formulation.with_values(**{parameter.name: parameter.slider.high})
        assert changed.summary() != formulation.summary()
        for wrong in (math.nan, math.inf, parameter.lowest - 1):
            with pytest.raises(SettingError):
                formulation.with_values(**{parameter.name: wrong})


def test_its_statement_can_be_typeset(formulation):
    primal, dual = formulation.statement(StatementContext("k", is_mapped=True, is_weighted=False))
    assert "K(x, x') = k" in [line.tex for line in dual]
    assert all(ziamath.Latex(line.tex).getsize()[0] > 0 for line in (*primal, *dual))


@pytest.mark.parametrize(("kernel", "count"), [(Linear(), 60), (RBF(0.7), 60), (RBF(30), 500), (RBF(0.7), 2000)])
@pytest.mark.parametrize("name", PEERS)
def test_it_agrees_with_libsvm(name, kernel, count):
    formulation = FORMULATIONS[name]()
    data = data_for(formulation, count=count + 1)
    peer = getattr(sklearn.svm, PEERS[name])(kernel=kernel.sklearn_name, tol=1e-6, **kernel.values)
    peer.fit(data.x, data.y)
    model = fit(data, Settings(kernel, formulation))
    assert model.verdict is Verdict.OPTIMAL
    assert model.decision_function(data.x) == approx(getattr(peer, "decision_function", peer.predict)(data.x), abs=2e-3)
    if formulation.task != "novelty":
        assert model.predict(data.x) == approx(peer.predict(data.x), abs=2e-3)


def test_its_solution_is_that_of_its_cost_form(formulation):
    data = data_for(formulation)
    solution = solved(data, Settings(RBF(), formulation))
    form = solution.cost_form
    assert solved(data, Settings(RBF(), form)).f == approx(solution.f, abs=1e-7)
    assert form.multipliers(form.coefficients(data, solution.mu)) == approx(solution.mu)
    slack = np.zeros(len(data))
    for point, sign, target, _ in form.margin_constraints(data, Fraction):
        slack[point] = max(slack[point], sign * (target - solution.f[point]))
    assert slack == approx(solution.slack, abs=1e-7)


def test_held_out_rows_are_predicted_and_never_fitted(formulation):
    data = replace(data_for(formulation), test=np.arange(60) % 4 == 3)
    settings = Settings(RBF(), formulation)
    solution = solved(data, settings)
    assert solution.f == approx(solved(data.training, settings).function(data.x), abs=1e-6)
    assert set(solution.states[data.test]) == {State.HELD_OUT}


def test_a_warm_fit_after_edits_equals_a_cold_one(formulation):
    rng = np.random.default_rng(0)
    data = data_for(formulation)
    settings = Settings(RBF(), formulation)
    fitter = MachineFitter()
    for step in range(15):
        row = rng.integers(len(data), size=1)
        place = rng.normal(size=2)
        data = [data.moving(row, place), data.adding(place, data.y[row]), data.without(row)][step % 3]
        assert fitter.fit(data, settings).solution.f == approx(solved(data, settings).f, abs=1e-6)


@pytest.mark.parametrize("polls", [0, 4])
def test_a_cancelled_fit_is_not_solved_and_resumes(formulation, polls):
    data = data_for(formulation, count=1000)
    settings = Settings(RBF(), formulation)
    fitter = MachineFitter()
    count = itertools.count()
    assert fitter.fit(data, settings, should_stop=lambda: next(count) >= polls).verdict is Verdict.STOPPED
    preview = fitter.fit(data, settings, commit=False, time_limit=0)
    assert preview.verdict is Verdict.PREVIEW
    with pytest.raises(DataError, match="cannot predict"):
        Model((preview,)).predict(data.x)
    assert fitter.fit(data, settings).solution.f == approx(solved(data, settings).f, abs=1e-6)


def test_its_dual_does_not_depend_on_the_features(formulation):
    data = data_for(formulation)
    first, second = (formulation.dual(each) for each in (data, replace(data, x=data.x[::-1] * 3)))
    assert pickle.dumps(first) == pickle.dumps(second)


def test_it_predicts_from_any_array_of_the_right_width(formulation):
    data = data_for(formulation)
    model = fit(replace(data, x=csr_array(data.x)), Settings(RBF(), formulation))
    rows = [[1, 0], [0, 2]]
    assert model.decision_function(csr_matrix(rows)) == approx(model.decision_function(rows))
    with pytest.raises(DataError, match="features"):
        model.predict([[1, 2, 3]])


def test_a_sweep_fits_it_at_another_value_of_its_tuned_parameter(formulation):
    data = data_for(formulation)
    f = ParameterSweep(data, Settings(RBF(), formulation)).fit(formulation.with_tuned(0.43), data.test).f[:, 0]
    assert f == approx(solved(data, Settings(RBF(), formulation.with_tuned(0.43))).f, abs=1e-6)


def test_it_refuses_the_other_task_and_needs_points(formulation):
    settings = Settings(RBF(), formulation)
    empty = fit(Dataset.empty(formulation.task), settings)
    assert empty.verdict is Verdict.NEEDS_POINTS
    with pytest.raises(DataError, match="cannot predict"):
        empty.predict(np.zeros((1, 2)))
    with pytest.raises(SettingError, match="another kind of label"):
        fit(cloud(0) if formulation.task == "regress" else wave(0), settings)


def test_a_models_verdict_is_its_worst_machines():
    good = fit_machine(cloud(0), Settings())
    model = Model((good, replace(good, verdict=Verdict.STOPPED), replace(good, verdict=Verdict.STATIONARY)))
    assert (model.verdict, model.solved) == (Verdict.STOPPED, False)
