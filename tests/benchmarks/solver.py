"""The solver beside scikit-learn's SVC, in CPU time on one BLAS thread. We solve to 1e-8, and SVC to 1e-3."""

import time

import numpy as np
from sklearn import svm
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_digits, load_svmlight_file, make_classification, make_moons
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from svmstudio.analysis.messages import verdict_sentence
from svmstudio.core.calibrating import calibrated
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import suited_to
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit, fit_machine
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.nu_svr import NuRegression
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.machine.fitter import MachineFitter
from svmstudio.core.settings import Settings
from tests.benchmarks.rows import Row

SEEDS = (0, 1, 2)
EDITS = 20
GAUSSIAN = Settings(RBF(1.0))
# Rechecking a large answer at every row would take longer than the rest of the benchmark.
RECHECKED_ROWS = 1000


def standardised(x, y):
    return Dataset.of_targets((x - x.mean(axis=0)) / x.std(axis=0), np.where(y > 0, 1, -1))


def moons(count, seed):
    return standardised(*make_moons(count, noise=0.25, random_state=seed))


def timed(work, *arguments, **options):
    start = time.process_time()
    result = work(*arguments, **options)
    return time.process_time() - start, result


def svc_seconds(data, settings):
    peer = SVC(kernel=settings.kernel.sklearn_name, C=settings.cost_form.cost, **settings.kernel.values)
    return min(timed(peer.fit, data.x, data.targets)[0] for _ in range(3 if len(data) <= 1000 else 1))


def verify(data, settings, machine):
    """Hold the answer against the KKT conditions, with f at a sample of rows from scikit-learn's kernels."""
    assert machine.verdict is Verdict.OPTIMAL, verdict_sentence(machine)
    mu, margins = machine.solution.mu, data.targets * machine.solution.f
    assert 0 <= mu.min() <= mu.max() <= settings.cost_form.cost
    assert abs(mu @ data.targets) <= 1e-11 * mu.sum()
    assert margins[mu < settings.cost_form.cost].min() >= 1 - 1e-8
    assert margins[mu > 0].max() <= 1 + 1e-8
    sample, kernel = slice(None, None, 1 + len(data) // RECHECKED_ROWS), settings.kernel
    k = pairwise_kernels(data.x[sample], data.x[mu > 0], kernel.name, **kernel.values)
    f = k @ (mu * data.targets)[mu > 0] + machine.solution.intercept
    assert np.abs(f - machine.solution.f[sample]).max() <= 1e-9


def drag(data, settings, solution, rng, _step):
    row = rng.choice(np.flatnonzero(solution.mu), 1)
    return data.moving(row, data.x[row] + rng.normal(0, 0.03, 2)), settings


def add(data, settings, _solution, rng, _step):
    return data.adding(rng.normal(size=2), rng.choice([0, 1])), settings


def delete_any(data, settings, _solution, rng, _step):
    return data.without(rng.choice(len(data), 1)), settings


def delete(data, settings, solution, rng, _step):
    return data.without(rng.choice(np.flatnonzero(solution.mu), 1)), settings


def nudge_cost(data, settings, _solution, _rng, step):
    return data, settings.with_cost(settings.cost_form.cost * (1.05 if step % 10 < 5 else 1 / 1.05))


def nudge_gamma(data, settings, _solution, _rng, step):
    gamma = settings.kernel.gamma * (1.05 if step % 10 < 5 else 1 / 1.05)
    return data, settings.with_kernel_values(gamma=gamma)


def edit_seconds(count, edit, *, commit):
    """Return the time of each re-solve, over all seeds."""
    seconds = []
    for seed in SEEDS:
        data, settings, rng, fitter = moons(count, seed), GAUSSIAN, np.random.default_rng(seed), MachineFitter()
        machine, answers = fitter.fit(data, settings), []
        for step in range(EDITS):
            data, settings = edit(data, settings, machine.solution, rng, step)
            taken, machine = timed(fitter.fit, data, settings, commit=commit)
            seconds.append(taken)
            answers.append((data, settings, machine))
        for answer in answers:
            verify(*answer)
    return np.array(seconds)


def warm_rows():
    edits = {
        "dragging a support vector": drag,
        "adding a point": add,
        "deleting any point": delete_any,
        "deleting a support vector": delete,
        "C ± 5%": nudge_cost,
        "γ ± 5%": nudge_gamma,
    }
    for count, usual, for_gamma in ((1000, 0.2, 0.5), (5000, 0.05, 0.3)):
        refit = np.mean([svc_seconds(moons(count, seed), GAUSSIAN) for seed in SEEDS])
        for name, edit in edits.items():
            steps = edit_seconds(count, edit, commit=False)
            step, committed = np.median(steps), np.median(edit_seconds(count, edit, commit=True))
            result = f"{step / refit:.2g}× ({1e3 * step:.2g} ms); committed {committed / refit:.2g}×"
            target = f"≤ {for_gamma if edit is nudge_gamma else usual}× an SVC refit"
            yield Row(f"Re-solve after {name}: moons, {count:,}", target, result)
            if edit is drag and count == 1000:
                yield Row("The same drag, 95th percentile", "≤ 5 ms", f"{1e3 * np.percentile(steps, 95):.2g} ms")


def cold_row(work, target, datasets, settings):
    ours, ratios = [], []
    for data in datasets:
        taken, machine = timed(fit_machine, data, settings)
        verify(data, settings, machine)
        ours.append(taken)
        ratios.append(taken / svc_seconds(data, settings))
    result = f"{np.median(ratios):.2g}× ({min(ratios):.2g} to {max(ratios):.2g}; {1e3 * np.median(ours):,.0f} ms)"
    return Row(f"Cold: {work}", f"≤ {target}× SVC", result)


def shuffles(x, y):
    orders = (np.random.default_rng(seed).permutation(len(y)) for seed in SEEDS)
    return [Dataset.of_targets(x[order], np.where(y[order] > 0, 1, -1)) for order in orders]


def fifty_features(seed):
    return standardised(*make_classification(5000, 50, n_informative=20, random_state=seed))


def cold_rows(data_folder):
    large = [moons(20_000, seed) for seed in SEEDS]
    yield cold_row("moons, 20,000, RBF", 0.33, large, GAUSSIAN)
    yield cold_row("moons, 20,000, linear", 0.05, large, Settings(Linear()))
    yield cold_row("5,000 points, 50 features, RBF", 1, map(fifty_features, SEEDS), Settings(RBF(1 / 50)))
    if data_folder:
        banana = np.loadtxt(data_folder / "banana.dat", delimiter=",", comments="@")
        yield cold_row("banana, 5,300 points, γ = 1", 0.6, shuffles(banana[:, :2], banana[:, 2]), GAUSSIAN)
        x, y = load_svmlight_file(str(data_folder / "svmguide1"))
        yield cold_row("svmguide1 unscaled, γ = 0.25", 1, shuffles(x.toarray(), y), Settings(RBF(0.25)))


def other_formulation_rows():
    """Time the other formulations and several classes beside the same estimator of scikit-learn."""
    digits = Dataset.of(*load_digits(return_X_y=True), class_names=tuple("0123456789"))
    for scale in ("none", "standard"):
        settings = suited_to(digits, scale=scale)
        yield peer_row(f"ten digits, 45 machines, scaling {scale}", "≤ 0.6× SVC", digits, settings, SVC())
    data = moons(10_000, 0)
    curve = Dataset.of(data.x[:, :1], data.x[:, 1], task="regress")
    for title, points, formulation, peer in (
        ("ν-SVC", data, NuClassification(0.3), svm.NuSVC(nu=0.3)),
        ("ν-SVR", curve, NuRegression(nu=0.3), svm.NuSVR(nu=0.3)),
        ("one class", Dataset.unlabelled(data.x), OneClass(nu=0.3), svm.OneClassSVM(nu=0.3)),
    ):
        yield peer_row(f"{title}, moons, 10,000", "≤ 0.5× LIBSVM", points, Settings(RBF(), formulation), peer)


def peer_row(work, target, data, settings, peer):
    scaled = settings.scaling.apply(data.x)
    peer.set_params(gamma=settings.gamma)
    ours, model = min((timed(fit, data, settings) for _ in SEEDS), key=lambda result: result[0])
    theirs = min(timed(peer.fit, scaled, data.y)[0] for _ in SEEDS)
    assert model.verdict is Verdict.OPTIMAL
    expected = peer.predict(scaled)
    assert np.mean(np.abs(model.predict(data.x) - (expected > 0 if data.task == "novelty" else expected)) < 0.01) > 0.99
    return Row(f"Cold: {work}", target, f"{ours / theirs:.2g}× ({1e3 * ours:,.0f} ms)")


def probability_row(count):
    """Time a fit with Platt's sigmoid from five folds, on both sides."""
    data = moons(count, 0)
    peer = CalibratedClassifierCV(SVC(gamma=1.0), ensemble=False)
    runs = (timed(lambda: calibrated(fit(data, GAUSSIAN), data, GAUSSIAN)) for _ in SEEDS)
    ours, model = min(runs, key=lambda result: result[0])
    theirs = min(timed(peer.fit, data.x, data.y)[0] for _ in SEEDS)
    # The folds differ, so the sigmoids differ a little.
    assert np.abs(model.predict_proba(data.x) - peer.predict_proba(data.x)).max() < 0.1
    result = f"{ours / theirs:.2g}× ({1e3 * ours:,.0f} ms)"
    return Row(f"Cold, with probabilities: moons, {count:,}", "≤ 0.5× CalibratedClassifierCV", result)


def rows(data_folder):
    with threadpool_limits(1):
        yield from warm_rows()
        yield from cold_rows(data_folder)
        yield from other_formulation_rows()
        yield from map(probability_row, (200, 10_000))
