"""The Python estimators beside scikit-learn's, in CPU time on one BLAS thread."""

from sklearn import svm
from sklearn.datasets import load_digits, make_blobs, make_classification, make_moons
from sklearn.metrics.pairwise import rbf_kernel
from threadpoolctl import threadpool_limits

from svmstudio import SVC
from svmstudio.api.estimators.base import core_fit
from svmstudio.core.fitting import fit
from tests.benchmarks.rows import Row
from tests.benchmarks.solver import timed

PREDICTED_ROWS = 10_000


def least_ms(repeats, work, *arguments, **options):
    return 1000 * min(timed(work, *arguments, **options)[0] for _ in range(repeats))


def prediction_row(name, x, y, kernel="rbf"):
    new = x[[row % len(x) for row in range(PREDICTED_ROWS)]]
    models = (SVC(kernel=kernel).fit(x, y), svm.SVC(kernel=kernel).fit(x, y))
    assert (models[0].predict(new) == models[1].predict(new)).mean() > 0.999
    ours, theirs = (least_ms(3, model.predict, new) for model in models)
    work = f"Python: `predict` on {PREDICTED_ROWS:,} rows, {name}"
    return Row(work, "≤ 0.25× SVC", f"{ours:.1f} ms, {ours / theirs:.2f}× SVC")


def fit_row(name, x, y, repeats):
    _, data, settings = core_fit(SVC().fit(x, y))
    core = least_ms(repeats, fit, data, settings, diagnose=False)
    ours, theirs = (least_ms(repeats, model.fit, x, y) for model in (SVC(), svm.SVC()))
    return Row(f"Python: `fit`, {name}", "", f"{ours:.1f} ms, of which the core takes {core:.1f}; SVC {theirs:.1f} ms")


def rows(_data_folder):
    with threadpool_limits(1):
        yield prediction_row("2 features", *make_moons(PREDICTED_ROWS, noise=0.25, random_state=0))
        yield prediction_row("20 features", *make_classification(PREDICTED_ROWS, random_state=0))
        yield prediction_row("the ten digits", *load_digits(return_X_y=True))
        x, y = make_classification(3000, random_state=0)
        yield prediction_row("polynomial kernel", x, y, "poly")
        yield prediction_row("precomputed kernel", rbf_kernel(x), y, "precomputed")
        yield fit_row("270 rows of 13 features", *make_classification(270, 13, random_state=0), 100)
        yield fit_row("100 classes of 20 rows", *make_blobs(2000, 10, centers=100, cluster_std=3, random_state=0), 1)
