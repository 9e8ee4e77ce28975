import itertools
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
import sklearn.svm
from pytest import approx  # noqa: PT013
from scipy.sparse import csr_array
from sklearn.multiclass import OneVsRestClassifier

from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import Fitter, fit
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.nu import NuRangeError
from svmstudio.core.formulations.nu_svc import NuClassification, greatest_nu
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.machine.fitter import MachineFitter
from svmstudio.core.multiclass import Sides, count_votes
from svmstudio.core.settings import Settings
from svmstudio.core.solver import row_cache
from tests.core.fitting.recheck import model_faults

QUERIES = np.random.default_rng(9).normal(0, 2, (500, 2))


def clusters(sizes=(30, 20, 25, 12), seed=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centres = 1.5 * np.column_stack([np.cos(1.3 * y), np.sin(1.3 * y)])
    return Dataset.of(centres + rng.normal(0, 0.8, (len(y), 2)), y, class_names=tuple("abcdefgh"[: len(sizes)]))


@pytest.mark.parametrize("kernel", [Linear(), RBF(0.6)], ids=lambda kernel: kernel.name)
@pytest.mark.parametrize(
    ("formulation", "peer"),
    [
        (CSVC(cost=2), sklearn.svm.SVC(C=2)),
        (CSVC(balanced=True), sklearn.svm.SVC(class_weight="balanced")),
        (CSVC(class_weights=(3, 1, 0.5)), sklearn.svm.SVC(class_weight={0: 3, 2: 0.5})),
        (NuClassification(0.55), sklearn.svm.NuSVC(nu=0.55)),
    ],
)
def test_one_vs_one_agrees_with_libsvm(kernel, formulation, peer):
    data = clusters()
    peer.set_params(kernel=kernel.sklearn_name, tol=1e-8, decision_function_shape="ovo", **kernel.values)
    peer.fit(data.x, data.y)
    model = fit(data, Settings(kernel, formulation))
    assert model.sides == list(itertools.combinations(range(4), 2))
    # LIBSVM takes the earlier class of a pair as +1.
    assert model.decision_function(QUERIES) == approx(-peer.decision_function(QUERIES), abs=1e-3, rel=1e-4)
    assert model.predict(QUERIES).tolist() == peer.predict(QUERIES).tolist()


@pytest.mark.parametrize("weights", [None, "balanced"])
def test_one_vs_rest_agrees_with_scikit_learn(weights):
    data = clusters()
    peer = OneVsRestClassifier(sklearn.svm.SVC(gamma=1, tol=1e-8, class_weight=weights)).fit(data.x, data.y)
    model = fit(data, Settings(RBF(), CSVC(balanced=bool(weights)), multiclass="ovr"))
    assert model.decision_function(QUERIES) == approx(peer.decision_function(QUERIES), abs=1e-4)
    assert model.predict(QUERIES).tolist() == peer.predict(QUERIES).tolist()


def test_tied_votes_go_to_the_earliest_class_and_are_undecided():
    votes = count_votes(np.array([[-1.0, 1, -1], [0, 1, 1]]), [Sides(1, 2), Sides(1, 3), Sides(2, 3)], 4)
    assert (votes.winners.tolist(), votes.is_undecided.tolist()) == ([1, 3], [True, False])
    assert votes.scores[1].tolist() == [-np.inf, 0, 1, 2]


def test_against_the_rest_a_point_is_undecided_unless_one_machine_claims_it():
    votes = count_votes(np.array([[-1.0, -2, -3], [1, 2, -1], [-1, -1, 1]]), [Sides(None, c) for c in range(3)], 3)
    assert (votes.winners.tolist(), votes.is_undecided.tolist()) == ([0, 1, 2], [True, True, False])


def test_against_the_rest_rounding_does_not_break_a_tie():
    f = np.array([[-1 - 1e-10, -1 + 1e-10, -2], [-1 - 1e-5, -1, -2]])
    assert count_votes(f, [Sides(None, c) for c in range(3)], 3).winners.tolist() == [0, 1]


@pytest.mark.parametrize("rule", ["ovo", "ovr"])
def test_a_class_with_no_training_point_has_no_machine(rule):
    data = clusters()
    settings = Settings(multiclass=rule)
    model = fit(replace(data, test=data.y == 1), settings)
    assert (len(model.machines), model.solved) == (3, True)
    assert set(model.predict(QUERIES).tolist()) == {0, 2, 3}
    assert fit(data.taking(data.y > 1), settings).sides == [(2, 3)]
    assert fit(data.taking(data.y == 2), settings).verdict is Verdict.NEEDS_POINTS


def test_a_drag_solves_only_the_machines_that_hold_the_point(monkeypatch):
    data = clusters()
    fitter = Fitter()
    fitter.fit(data, Settings())
    solved = []
    original = MachineFitter.fit

    def recording(self, own_data, *arguments, **options):
        solved.append(own_data.class_names)
        return original(self, own_data, *arguments, **options)

    monkeypatch.setattr(MachineFitter, "fit", recording)
    moved = data.moving(np.flatnonzero(data.y == 1)[:1], [0, 0])
    for commit in (False, True):
        solved.clear()
        fitter.fit(moved, Settings(), commit=commit)
        assert solved == [("a", "b"), ("b", "c"), ("b", "d")]


@pytest.mark.parametrize("rule", ["ovo", "ovr"])
@pytest.mark.parametrize("stored", [np.array, csr_array])
def test_a_warm_fit_after_any_edits_equals_a_cold_one(rule, stored):
    rng = np.random.default_rng(1)
    data = clusters((6, 4, 5, 1))
    data = replace(data, x=stored(data.x))
    settings = Settings(formulation=CSVC(balanced=True), multiclass=rule)
    fitter = Fitter()
    for step in range(30):
        row = rng.integers(len(data), size=1)
        edits = [
            data.moving(row, rng.normal(size=2)),
            data.adding(rng.normal(size=2), rng.integers(4)),
            data.without(row),
            data.labelling(row, rng.integers(4)),
            replace(data, test=rng.random(len(data)) < 0.2),
        ]
        data = edits[rng.integers(len(edits))]
        warm = fitter.fit(data, settings, commit=step % 2 == 0)
        assert model_faults(data, settings, warm) == []
        assert warm.decision_function(QUERIES) == approx(fit(data, settings).decision_function(QUERIES), abs=1e-6)


def test_time_limits_and_cancelling_leave_work_that_is_resumed():
    data = clusters((200, 200, 200))
    fitter = Fitter()
    polls = itertools.count()
    cancelled = fitter.fit(data, Settings(), should_stop=lambda: next(polls) > 8)
    assert (cancelled.verdict, cancelled.worst.can_resume) == (Verdict.STOPPED, True)
    verdicts = []
    while not verdicts or verdicts[-1] is Verdict.PREVIEW:
        verdicts.append(fitter.fit(data, Settings(), commit=False, time_limit=0).verdict)
    assert (verdicts[0], verdicts[-1]) == (Verdict.PREVIEW, Verdict.OPTIMAL)


def test_the_machines_together_keep_no_more_rows_of_k_than_one_may(monkeypatch):
    monkeypatch.setattr(row_cache, "CACHE_BYTES", 2_000_000)
    data = clusters((150,) * 8)
    data = replace(data, x=np.tile(data.x, 2), feature_names=tuple("pqrs"))
    fitter = Fitter()
    tracemalloc.start()
    assert fitter.fit(data, Settings(multiclass="ovr")).solved
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert kept < 2 * row_cache.CACHE_BYTES


def test_a_nu_that_is_too_small_for_one_pair_names_the_limit_of_the_others():
    x = [[0], [1], [2], [4], [3], [5], [6], [7], [20]]
    data = Dataset.of(x, [0, 0, 0, 0, 1, 1, 1, 1, 2], class_names=tuple("abc"))
    with pytest.raises(NuRangeError, match=r"β = 0.*up to 0\.4\."):
        fit(data, Settings(Linear(), NuClassification(0.1)))


@pytest.mark.parametrize("rule", ["ovo", "ovr"])
def test_the_greatest_nu_depends_on_how_the_machines_divide_the_classes(rule):
    greatest = greatest_nu(clusters(), rule)
    assert fit(clusters(), Settings(formulation=NuClassification(greatest), multiclass=rule)).solved
    with pytest.raises(NuRangeError, match="impossible"):
        fit(clusters(), Settings(formulation=NuClassification(greatest * 1.01), multiclass=rule))


def test_a_refused_nu_names_the_range_that_every_pair_allows():
    with pytest.raises(NuRangeError, match=r"up to 0\.571"):
        fit(clusters(), Settings(formulation=NuClassification(0.9)))
    assert fit(clusters(), Settings(formulation=NuClassification(0.571))).solved


def test_many_machines_give_many_points_the_same_f_as_they_give_a_few():
    rng = np.random.default_rng(0)
    data = Dataset.of(rng.normal(size=(45, 2)), np.arange(45) % 15, class_names=tuple("abcdefghijklmno"))
    model = fit(data, Settings(RBF(0.6)))
    np.testing.assert_allclose(
        model.decision_function(np.tile(QUERIES, (3, 1)))[:500], model.decision_function(QUERIES), atol=1e-12
    )
