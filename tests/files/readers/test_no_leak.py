"""Test rows never change the model: from files with missing values and categories, through to the fit."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler
from sklearn.svm import SVC, SVR

from svmstudio.core.defaults import suited_to
from svmstudio.core.fitting import fit_machine
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.tuning.splits import holding_out
from svmstudio.files.project.project_file import decode_project, encode_project
from svmstudio.files.readers.matching import read_matching
from svmstudio.files.writers.points import write_points_csv, write_points_libsvm
from svmstudio.project.editing import blank, choose_kernel
from svmstudio.project.project import Project
from tests.files.readers.samples import imported
from tests.grids import searched

SCALES = [None, "none", "standard", "range"]
FAMILIAR = ["blue", "green", "red"]


def random_rows(rng, count, task, hues=FAMILIAR, size=1.0):
    """Return rows of a number, a category, a number and the label. A fifth of the features' cells are missing."""
    rows = []
    for number in range(count):
        label = number % 2 if task == "classify" else size * rng.normal()
        cells = [size * rng.normal() + label, str(rng.choice(hues)), size * rng.exponential()]
        rows.append([*(np.nan if rng.random() < 0.2 else cell for cell in cells), label])
    return rows


def strange_rows(rng, count, task):
    return random_rows(rng, count, task, ["amber", "red", "red", "violet"], size=1000.0)


def text_of(rows):
    return "a,hue,b,y\n" + "".join(",".join(map(str, row)).replace("nan", "?") + "\n" for row in rows)


def opened(rows, task="classify", scale=None, kernel=RBF):
    data = imported(text_of(rows), task=task, label=3, features=(0, 1, 2), missing="fill").data
    return replace(Project.opening(data), settings=suited_to(data, kernel, scale))


def with_test_file(project, path, text):
    path.write_text(text, "utf-8")
    return read_matching(path, project.data, labelled=True).added_to(project, path.name)


def split(project, test):
    return project.with_new_split(replace(project.data, test=np.array(test)))


def held_out(project, share=0.3, seed=0):
    return project.with_new_split(holding_out(project.data, share, seed))


def search_of(project, grid, folds=3):
    return searched(project.data, project.settings, grid, folds=folds)


def assert_same_model(project, other):
    assert project.settings == other.settings
    assert project.data.feature_names == other.data.feature_names
    assert np.array_equal(project.data.training.x, other.data.training.x)
    f, other_f = (fit_machine(each.data, each.settings).solution.f[~each.data.test] for each in (project, other))
    assert f == pytest.approx(other_f, abs=1e-6)


@pytest.mark.parametrize("seed", range(24))
def test_changing_adding_or_removing_test_rows_never_changes_the_model(tmp_path, seed):
    rng = np.random.default_rng(seed)
    task = ["classify", "regress"][seed // 4 % 2]
    choices = task, SCALES[seed % 4], [RBF, Linear, Laplacian][seed // 8]
    training = random_rows(rng, 24, task)
    alone = opened(training, *choices)
    grid = {"cost": [1]}
    scores = search_of(alone, grid).scores
    for count in (1, 9):
        test = rng.permutation(24 + count) < count
        sources = {False: iter(training), True: iter(strange_rows(rng, count, task))}
        mixed = split(opened([next(sources[is_test]) for is_test in test.tolist()], *choices), test)
        tested = with_test_file(alone, tmp_path / "test.csv", text_of(strange_rows(rng, count + 4, task)))
        tested = decode_project(encode_project(tested))
        for project in (mixed, tested):
            assert_same_model(project, alone)
            assert search_of(project, grid).scores == pytest.approx(scores)
        assert_same_model(held_out(tested, seed=seed), held_out(alone, seed=seed))
        assert_same_model(held_out(held_out(tested), 0), alone)


@pytest.mark.parametrize("task", ["classify", "regress"])
@pytest.mark.parametrize(
    ("scale", "scaler"), [("none", None), ("standard", StandardScaler()), ("range", MinMaxScaler((-1, 1)))]
)
@pytest.mark.parametrize("gammas", [(), (0.3,)])
def test_cross_validation_agrees_with_a_pipeline_on_the_same_folds(task, scale, scaler, gammas):
    rows = random_rows(np.random.default_rng(1), 60, task)
    rows[7][1] = "only here"
    project = opened(rows, task, scale)
    search = search_of(project, {"cost": (0.5, 8.0)} | ({"gamma": gammas} if gammas else {}), folds=5)
    table = np.array(rows, object)
    categories = make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder(handle_unknown="ignore"))
    columns = make_column_transformer((SimpleImputer(strategy="median"), [0, 2]), (categories, [1]), sparse_threshold=0)
    for cost, score in zip((0.5, 8.0), search.scores.ravel(), strict=True):
        options = {"C": cost, "gamma": gammas[0] if gammas else "scale", "tol": 1e-9}
        peer = SVC(**options) if task == "classify" else SVR(**options, epsilon=project.settings.formulation.epsilon)
        scoring = "accuracy" if task == "classify" else "neg_mean_squared_error"
        pipeline = make_pipeline(columns, scaler, peer)
        y = table[:, 3].astype(float)
        expected = cross_val_score(pipeline, table[:, :3], y, cv=PredefinedSplit(search.folds), scoring=scoring)
        assert score == pytest.approx(abs(expected.mean()), rel=1e-5)


SMALL = [[1, "red", 0, 0], [np.nan, "red", 1, 1], [3, np.nan, 2, 0], [50, "blue", 3, 1], [60, "blue", 4, 1]]


def test_a_category_loses_its_feature_while_only_test_rows_have_it():
    project = opened(SMALL)
    tested = split(project, [False, False, False, True, True])
    assert tested.data.feature_names == ("a", "hue=red", "b")
    assert tested.data.x[:, :2].tolist() == [[1, 1], [2, 1], [3, 1], [50, 0], [60, 0]]
    assert held_out(tested, 0) == project


def test_a_typed_value_is_no_longer_missing_and_a_new_point_inherits_nothing():
    project = opened(SMALL)
    data = project.data.moving(np.array([1, 2]), [[7, 0, 1, 1], [4, 1, 0, 2]])
    assert (data.missing.names, data.missing.ids.tolist()) == (("hue",), [3])
    assert project.with_data(data).settings == project.settings
    assert not data.taking(np.array([0, 1])).adding([3, 1, 0, 2], 0).missing


def test_chosen_features_keep_their_missing_cells():
    data = opened(SMALL).data
    assert data.with_features((1, 2)).source_columns() == {"hue": [0, 1]}
    assert data.with_features((2, 0)).missing.names == ("a", "hue=red")


def test_a_test_file_is_replaced_when_it_is_loaded_again_under_any_name(tmp_path):
    once = with_test_file(opened(SMALL), tmp_path / "a.csv", text_of(SMALL[:3]))
    assert with_test_file(once, tmp_path / "a.csv", text_of(SMALL[:3])) == once
    for name, rows, counts in [("a.csv", SMALL[3:], (2,)), ("copy.csv", SMALL[:3], (3,)), ("b.csv", SMALL[3:], (3, 2))]:
        assert with_test_file(once, tmp_path / name, text_of(rows)).data.test_files.counts == counts


def test_features_that_only_a_libsvm_test_file_has_change_no_derived_gamma(tmp_path):
    alone = Project.opening(imported("".join(f"{n % 2} 1:{n / 4} 2:{n % 3}\n" for n in range(12))).data)
    tested = with_test_file(alone, tmp_path / "a.t", "1 1:1 5:2\n0 1:2\n0 2:1\n")
    assert tested.data.p == 3
    assert held_out(tested).settings.gamma == pytest.approx(held_out(alone).settings.gamma)
    assert choose_kernel(tested, Laplacian).settings.gamma == choose_kernel(alone, Laplacian).settings.gamma


def test_clicked_points_are_not_scaled_by_a_split_and_keep_their_gamma_in_folds():
    rng = np.random.default_rng(0)
    project = blank().with_data(blank().data.adding(rng.normal(size=(30, 2)) * [1, 100], np.arange(30) % 2))
    assert held_out(project).settings.scaling.kind == "none"
    assert search_of(project, {"cost": [1]}).scores == search_of(project, {"cost": [1], "gamma": [1]}).scores


@pytest.mark.parametrize("writer", [write_points_csv, write_points_libsvm])
@pytest.mark.parametrize("names", ["a,b", "split,id"])
def test_saved_points_say_which_rows_are_test_rows(tmp_path, writer, names):
    text = f"{names},y\n" + "".join(f"{n * n / 8},{n % 5 / 2},{n % 2}\n" for n in range(12))
    project = Project.opening(imported(text, label=2, features=(0, 1)).data)
    data = held_out(with_test_file(project, tmp_path / "my test, 2.csv", text)).data
    writer(tmp_path / "points", data)
    back = imported((tmp_path / "points").read_bytes()).data
    assert (back.test.tolist(), back.test_files) == (data.test.tolist(), data.test_files)
    assert (back.x.tolist(), back.y.tolist()) == (data.x.tolist(), data.y.tolist())


@pytest.mark.parametrize("scale", SCALES)
def test_features_that_only_held_out_libsvm_rows_have_change_no_derived_gamma(scale):
    def opened_libsvm(text):
        data = imported(text).data
        return replace(Project.opening(data), settings=suited_to(data, RBF, scale))

    training = "".join(f"{n % 2} 1:{n / 4} 3:{n % 3}\n" for n in range(12))
    tested = split(opened_libsvm(training + "1 1:1 7:2\n"), [False] * 12 + [True])
    assert tested.data.p == 7
    assert tested.settings.gamma == pytest.approx(opened_libsvm(training).settings.gamma)
