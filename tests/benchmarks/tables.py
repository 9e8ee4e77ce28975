"""Cold fits and searches of real tables, through the estimators, beside the faster of LIBSVM and oneDAL.

Times are CPU time on one thread. We solve to 1e-8, and the peers to 1e-3. oneDAL takes part where scikit-learn-intelex
is installed.
"""

from collections import deque
from importlib.util import find_spec

import numpy as np
from scipy.stats import gmean
from sklearn import datasets, svm
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.preprocessing import OneHotEncoder, scale
from threadpoolctl import threadpool_limits

from svmstudio import SVC, SVR, NuSVC, OneClassSVM
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import suited_to
from svmstudio.core.tuning.cross_validation import cross_validate
from svmstudio.core.tuning.validation import Validation
from svmstudio.project.project import Project
from svmstudio.project.searched import grid_of
from tests.benchmarks.reading import read
from tests.benchmarks.rows import Row
from tests.benchmarks.solver import timed

# A fit is run twice, and again until it has taken this long, and its least time counts.
SECONDS_PER_FIT = 0.3
# A table is small where the peer takes less than this.
SMALL_SECONDS = 0.01
MOST_ROWS = 10_000


def peers(model):
    modules = [svm]
    if find_spec("sklearnex"):
        import daal4py
        import sklearnex.svm

        daal4py.daalinit(1)
        modules.append(sklearnex.svm)
    name = type(model).__name__
    chosen = {key: value for key, value in model.get_params().items() if key in ("kernel", "C", "gamma", "nu")}
    return [getattr(module, name)(**chosen) for module in modules if hasattr(module, name)]


def least_seconds(model, x, y):
    seconds = []
    while len(seconds) < 2 or (sum(seconds) < SECONDS_PER_FIT and len(seconds) < 20):
        seconds.append(timed(model.fit, x, y)[0])
    return min(seconds)


def race(model, x, y):
    """Return our time as a ratio to the fastest peer's, and that peer's seconds."""
    model = clone(model)
    rivals = peers(model)
    theirs = min(least_seconds(peer, x, y) for peer in rivals)
    ours = least_seconds(model, x, y)
    assert model.status_ == "optimal"
    sample = x[:: 1 + len(x) // 500]
    f, peer_f = (getattr(each, "decision_function", each.predict)(sample) for each in (model, rivals[0]))
    # With several classes f counts votes, and the peer's looser tolerance may turn one near a boundary.
    assert np.quantile(np.abs(f - peer_f), 1 if f.ndim == 1 else 0.99) < 0.05 * np.abs(peer_f).max()
    return ours / theirs, theirs


def two_class_tables(folder):
    cancer = datasets.load_breast_cancer()
    digits = datasets.load_digits()
    tables = {"breast cancer": (cancer.data, cancer.target), "digits, odd or even": (digits.data, digits.target % 2)}
    for name in ("heart_scale", "svmguide1", "banana.dat", "phoneme.csv", "segment-challenge.arff", "adult-test.csv"):
        if folder:
            data = read(folder / name).data
            tables[name.partition(".")[0]] = (data.points()[:MOST_ROWS], data.y[:MOST_ROWS] % 2)
    if folder:
        wine = np.loadtxt(folder / "winequality-white.csv", delimiter=",")
        tables["white wine"] = (wine[:, :-1], (wine[:, -1] > 5).astype(int))
    return {name: (scale(x), y) for name, (x, y) in tables.items()}


def summary_rows(title, results, targets=("", "", "")):
    ratios = [ratio for ratio, _ in results.values()]
    yield Row(f"{title}: geometric mean of {len(ratios)} fits", targets[0], f"{gmean(ratios):.2f}×")
    for is_small, target in ((False, targets[1]), (True, targets[2])):
        chosen = [(ratio, name) for name, (ratio, seconds) in results.items() if (seconds < SMALL_SECONDS) == is_small]
        if chosen:
            work = f"The worst of those where the peer takes {'under' if is_small else 'over'} 10 ms"
            yield Row(work, target, "{:.2f}× ({})".format(*max(chosen)))


def races(models, tables):
    return {
        f"{name}, {title}": race(model, *table) for name, table in tables.items() for title, model in models.items()
    }


def special_rows(folder):
    adult = read(folder / "adult-test.csv").data
    numbers = adult.points()[:, [j for name, (j, *more) in adult.source_columns().items() if not more]]
    cells = np.loadtxt(folder / "adult-test.csv", str, delimiter=",", comments="|", max_rows=MOST_ROWS)[:, :-1]
    is_number = np.char.isdigit(np.char.strip(cells[0]))
    categories = OneHotEncoder(sparse_output=False).fit_transform(cells[:, ~is_number])
    one_hot = scale(np.column_stack([cells[:, is_number].astype(float), categories]))
    guide = read(folder / "svmguide1").data
    spam = read(folder / "spamTrain.mat").data
    for work, target, model, x, y in (
        ("Many repeated rows: Adult's age and years of education", 0.25, SVC(), scale(numbers[:, [0, 2]]), adult.y),
        ("Adult with its categories, 10,000 × 107", 0.8, SVC(), one_hot, adult.y[:MOST_ROWS]),
        ("svmguide1 unscaled, γ = 0.25", 1, SVC(gamma=0.25), guide.points(), guide.y),
        ("Ng's spam as a dense array, RBF", 0.8, SVC(), spam.points(), spam.y),
    ):
        ratio, seconds = race(model, x, y)
        yield Row(work, f"≤ {target}×", f"{ratio:.2g}× ({1e3 * ratio * seconds:,.0f} ms)")


def several_class_tables(folder):
    tables = {name: getattr(datasets, f"load_{name}")(return_X_y=True) for name in ("iris", "wine", "digits")}
    if folder:
        segment = read(folder / "segment-challenge.arff").data
        wine = np.loadtxt(folder / "winequality-white.csv", delimiter=",")
        tables |= {"segment": (segment.points(), segment.y), "wine quality": (wine[:, :-1], wine[:, -1].astype(int))}
    return {name: (scale(x), y) for name, (x, y) in tables.items()}


def generated_tables():
    """Return tables of many shapes, on which no threshold of the solver was chosen."""
    shapes = ((300, 30), (800, 10), (1500, 100), (3000, 20), (6000, 8), (11_000, 40))
    tables = {}
    for seed, (count, width) in enumerate(shapes, 100):
        x, y = datasets.make_classification(count, width, n_informative=width // 2, flip_y=0.05, random_state=seed)
        tables[f"{count:,} × {width}"] = (scale(x), y)
    return tables


def liblinear_row(tables):
    ratios = [
        least_seconds(SVC(kernel="linear"), x, y) / least_seconds(svm.LinearSVC(), x, y) for x, y in tables.values()
    ]
    return Row("Linear fits beside LIBLINEAR, whose problem is easier: geometric mean", "", f"{gmean(ratios):.2g}×")


def grid_row(name, x, y):
    data = Dataset.of(x, y)
    settings = suited_to(data, scale="none")
    grid = grid_of(Project(data, settings))
    ours, (search,) = timed(deque, cross_validate(data, settings, grid, Validation(5, 0)), maxlen=1)
    values = dict(zip(("C", "gamma"), (axis.values for axis in grid.axes), strict=True))
    theirs, peer = timed(GridSearchCV(svm.SVC(), values, cv=PredefinedSplit(search.folds), refit=False).fit, x, y)
    assert np.abs(search.scores.ravel() - peer.cv_results_["mean_test_score"]).max() < 0.02
    return Row(f"10 × 10 grid, 5 folds: {name}", "≤ 0.25× GridSearchCV", f"{ours / theirs:.2g}× ({ours:.1f} s)")


def rows(data_folder):
    tables = two_class_tables(data_folder)
    diabetes = datasets.load_diabetes()
    regressions = {"diabetes": (scale(diabetes.data), scale(diabetes.target))}
    small = {name: table for name, table in tables.items() if len(table[0]) < 5000}
    with threadpool_limits(1):
        usual = races({"RBF": SVC(), "linear": SVC(kernel="linear")}, tables)
        usual |= races({"SVR": SVR(), "linear SVR": SVR(kernel="linear")}, regressions)
        yield from summary_rows("Real tables at C = 1, RBF and linear", usual, ("≤ 0.4×", "≤ 0.8×", "≤ 1.5×"))
        yield from summary_rows("RBF at C = 10 and 100", races({"C = 10": SVC(C=10), "C = 100": SVC(C=100)}, small))
        others = {"polynomial": SVC(kernel="poly"), "ν-SVC": NuSVC(nu=0.4), "one class": OneClassSVM()}
        yield from summary_rows("Polynomial, ν-SVC and one class", races(others, small))
        yield from summary_rows("Several classes, RBF", races({"RBF": SVC()}, several_class_tables(data_folder)))
        yield from summary_rows("Generated tables, RBF", races({"RBF": SVC()}, generated_tables()))
        yield liblinear_row(tables)
        if data_folder:
            yield from special_rows(data_folder)
        for name in tables.keys() & {"breast cancer", "heart_scale"}:
            yield grid_row(name, *tables[name])
