from dataclasses import replace

import pytest

from svmstudio.analysis.messages import remedy_phrase, verdict_sentence
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import rederived
from svmstudio.core.errors import SettingError
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import Fitter, fit, refused
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.remedies import with_remedies
from tests.core.fitting import stress
from tests.core.fitting.problems import HARD, at, classes, cloud

CLOUD = cloud(4, 60)
SALARIES = replace(CLOUD, x=(CLOUD.x + 3) * 1e5)
XOR = classes([(-1, 1), (1, -1)], [(-1, -1), (1, 1)])


def advised(data, settings):
    try:
        model = fit(data, settings)
    except SettingError as error:
        model = refused(error)
    return with_remedies(model, data, settings).machines[0]


def phrases(data, settings):
    return [remedy_phrase(remedy) for remedy in advised(data, settings).remedies]


def test_huge_features_are_scaled():
    machine = advised(SALARIES, at(1, Polynomial()))
    assert machine.verdict is Verdict.STOPPED
    assert ": scale the features or lower γ to " in verdict_sentence(machine)


def test_scaling_is_not_offered_where_the_degree_is_the_cause():
    settings = at(1, Polynomial(3, 20))
    assert not fit(CLOUD, rederived(settings, CLOUD, "standard")).solved
    assert [remedy.parameter.name for remedy in advised(CLOUD, settings).remedies] == ["degree", "gamma"]


def test_a_wide_rbf_is_narrowed():
    assert phrases(cloud(0, 20), at(HARD, RBF(1e-4)))[0].startswith("raise γ to ")


def test_rbf_is_offered_only_where_it_separates():
    assert phrases(XOR, at(HARD)) == ["use a soft margin", "use the RBF kernel"]
    assert phrases(XOR.adding(XOR.x[0], 0), at(HARD)) == ["use a soft margin"]


@pytest.mark.parametrize("budget", [0, 0.01])
def test_a_budget_is_raised_far_enough(budget):
    remedy = advised(CLOUD, at(1, trade_off="budget", budget=budget)).remedies[0]
    assert remedy.kind == "budget"
    assert fit(CLOUD, remedy.settings).solved


def test_a_solved_or_cancelled_fit_gets_none_and_a_search_can_be_cancelled():
    cancelled = Fitter().fit(CLOUD, at(1), should_stop=lambda: True)
    assert with_remedies(cancelled, CLOUD, at(1)) is cancelled
    assert phrases(CLOUD, at(1)) == []
    assert with_remedies(fit(XOR, at(HARD)), XOR, at(HARD), lambda: True).machines[0].remedies == ()


def test_every_failed_random_problem_gets_a_remedy_and_every_remedy_helps():
    failures = 0
    for seed in range(200):
        data, settings = stress.random_problem(seed)
        machine = advised(data, settings)
        if machine.verdict in (Verdict.STOPPED, Verdict.NOT_SEPARABLE):
            failures += 1
            assert machine.remedies, seed
        assert all(fit(data, remedy.settings).solved for remedy in machine.remedies), seed
    assert failures > 15


@pytest.mark.parametrize(
    ("labels", "formulas"), [([1, 0, 0, 1], "x1, x1^2"), ([1, 0, 1, 0], "x1, x1^2, x1^3")], ids=["square", "cube"]
)
def test_a_number_line_is_offered_the_simplest_map_that_separates_it(labels, formulas):
    line = Dataset.of([[-3], [-1], [1], [2]], labels)
    assert phrases(line, at(HARD)) == [f"use the map {formulas}", "use a soft margin"]
