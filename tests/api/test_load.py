"""A loaded project has the window's data and model, and predicts from rows as people hold them in Python."""

import runpy
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array, csr_matrix
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, Normalizer, StandardScaler
from sklearn.svm import SVC as TheirSVC

from svmstudio import SVC, SVR, OneClassSVM, load, save
from svmstudio.core.calibrating import calibrated
from svmstudio.core.dataset import Dataset
from svmstudio.core.fitting import fit
from svmstudio.core.kernels.linear import Linear
from svmstudio.files.predicting import predict_table
from svmstudio.files.project.project_file import write_project
from svmstudio.files.readers.building import build_dataset
from svmstudio.files.readers.choices import guess_choices
from svmstudio.files.readers.reading import read_text
from svmstudio.lessons.catalogue import LESSONS, build_lesson
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.project.view import Probabilities
from tests.sparse_data import wide_data
from tests.texts import TOPICS, text_project

PETS = "id,coat,grams,kind\n" + "".join(
    f"{k + 1},{('short', 'long', 'curly')[k % 3]},{3000 + 170 * (k % 7) + 900 * (k % 2)},{('cat', 'dog')[k % 2]}\n"
    for k in range(24)
)
NEW = [["long", 3100], ["curly", 4800.5]]
MOONS = SAMPLES["moons"].generate(40, 0.3)
RAW = MOONS.x * [1000, 0.01] + [5000, 3]


class Frame(dict):
    """As much of a data frame as is used."""

    @property
    def columns(self):
        return list(self)


@pytest.fixture
def loaded(tmp_path):
    def loaded(project):
        write_project(tmp_path / "a.svmproj", project)
        return load(str(tmp_path / "a.svmproj"))

    return loaded


@pytest.fixture
def pets(tmp_path, loaded):
    (tmp_path / "pets.csv").write_text(PETS, "utf-8")
    table = read_text(PETS)
    return loaded(Project.opening(build_dataset(table, guess_choices(table, features=(1, 2))).data))


@pytest.mark.parametrize(
    "rows",
    [
        NEW,
        np.array(NEW),
        [[7, " LONG", "3100"], [8, "curly", 4800.5]],
        [[0, 1, 0, 3100], [1, 0, 0, 4800.5]],
        [{"grams": grams, "coat": coat, "note": None} for coat, grams in NEW],
        Frame(kind=["?", "bird"], grams=np.array([3100, 4800.5]), coat=["long", "curly"]),
        Frame({0: ["long", "curly"], 1: [3100, 4800.5]}),
        np.array([tuple(row) for row in NEW], dtype=[("coat", "U5"), ("grams", float)]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_raw_rows_in_any_form_give_what_their_file_would(pets, rows):
    data = pets._project.data
    assert pets.model.parameters["scaling"] == "standard"
    expected = predict_table(
        read_text("coat,grams\nlong,3100\ncurly,4800.5\n"), data, fit(data, pets._project.settings)
    )
    assert pets.decision_function(rows) == pytest.approx(expected.f)
    assert pets.predict(rows).tolist() == expected.labels == ["cat", "dog"]


def test_one_row_and_a_file_are_predicted(pets, tmp_path):
    assert pets.predict(NEW[1]).tolist() == pets.predict({"coat": "curly", "grams": 4800}).tolist() == ["dog"]
    assert np.array_equal(pets.predict(str(tmp_path / "pets.csv")), pets.predict(pets.X))


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([["long", 3100], ["long", None]], r"“grams” \(row 1\)"),
        ([["long", "heavy"]], "must hold numbers"),
        ([["long", np.inf]], "infinite"),
        (np.ones((2, 5)), "needs 2: “coat”, “grams”"),
        ([["long", 3100], ["long"]], "differ in length"),
        (Frame(coat=["long"], weight=[3]), "no column “grams”"),
        (np.ones((0, 2)), "no rows"),
        (np.ones((2, 2, 2)), "shape"),
    ],
)
def test_rows_that_cannot_be_predicted_raise_with_the_cause(pets, rows, reason):
    with pytest.raises(ValueError, match=reason):
        pets.predict(rows)


def test_an_unknown_category_warns_at_the_users_line(pets):
    with pytest.warns(UserWarning, match="coat=bald") as caught:
        pets.predict([["bald", 3100]])
    assert caught[0].filename == __file__


def test_a_data_file_loads_as_the_window_would_open_it(tmp_path):
    (tmp_path / "pets.csv").write_text(PETS + "25,long,,cat\n", "utf-8")
    with pytest.warns(UserWarning, match="1 row with missing"), pytest.warns(UserWarning, match="“id”, “coat”"):
        project = load(tmp_path / "pets.csv")
    assert (project.title, project.feature_names, project.y[:2].tolist()) == ("pets", ["grams"], ["cat", "dog"])


def test_texts_are_predicted(loaded):
    project = loaded(text_project(TOPICS))
    assert project.predict(["salt waves", "a fox", "12"]).tolist()[:2] == ["sea", "wood"]
    assert project.predict("blue clouds").tolist() == ["sky"]
    assert project.predict(Frame(id=[1], text=["blue clouds"])).tolist() == ["sky"]
    assert np.array_equal(project.predict(project.X), project.y)
    assert project.model.mu_.shape == (9, 3)
    with pytest.raises(ValueError, match="not texts"):
        project.predict([1.5])


def test_sparse_rows_are_predicted_and_may_be_narrower(loaded):
    data = wide_data(30_000)
    project = loaded(Project.opening(data))
    f = fit(data, project._project.settings).decision_function(data.x)
    assert project.decision_function(csr_matrix(data.x)) == pytest.approx(f)
    assert project.decision_function(data.x[:2].toarray()) == pytest.approx(f[:2])
    assert project.decision_function(csr_array((1, 5))) == pytest.approx(project.decision_function(data.x[:1] * 0))


@pytest.mark.parametrize(("names", "values"), [(("−1", "+1"), [-1, 1]), (("4", "2"), [4, 2]), (("1", "a"), ["1", "a"])])
def test_classes_that_are_numbers_come_back_as_numbers(loaded, names, values):
    project = loaded(Project.opening(replace(MOONS, class_names=names)))
    assert project.model.classes_.tolist() == values
    assert np.mean(project.predict(project.X) == project.y) > 0.8


def test_values_and_novelty_are_predicted(loaded):
    line = Project.opening(Dataset.of([[0], [1], [2]], [1, 3, 5], task="regress")).with_settings(kernel=Linear())
    project = loaded(line.with_formulation(cost=100.0, epsilon=0.0))
    assert project.predict([3, 4]) == pytest.approx([7, 9])
    assert (project.model.coef_, project.model.intercept_) == (pytest.approx(2), pytest.approx(1))
    assert project.model.parameters["C"] == 100
    cloud = loaded(Project.opening(SAMPLES["cloud"].generate(40)))
    assert cloud.predict([cloud.X[cloud.model.mu_ == 0][0], [99, 99]]).tolist() == ["normal", "novel"]


def test_probabilities_and_the_projects_threshold_are_used(loaded, tmp_path):
    saved = Project.opening(MOONS).with_view(probabilities=Probabilities(0.85))
    expected = calibrated(fit(MOONS, saved.settings), MOONS, saved.settings).predict_proba(MOONS.x)
    project = loaded(saved)
    assert project.predict_proba(MOONS.x) == pytest.approx(expected)
    assert np.array_equal(project.predict(MOONS.x) > 0, expected[:, 1] >= 0.85)
    save(project, tmp_path / "a.py")
    assert np.array_equal(runpy.run_path(str(tmp_path / "a.py"))["predict"](MOONS.x), project.predict(MOONS.x))


def test_each_scene_has_its_own_data_and_model(loaded):
    lesson = build_lesson(next(iter(LESSONS)))
    scenes = loaded(lesson).scenes
    assert [(scene.title, scene.caption) for scene in scenes] == [(each.title, each.caption) for each in lesson.scenes]
    assert np.array_equal(scenes[-1].X, lesson.scenes[-1].data.x)
    assert scenes[-1].model.status_ == "optimal"


def test_a_model_with_no_solution_warns_and_does_not_predict(loaded):
    project = loaded(Project.opening(MOONS).with_settings(kernel=Linear()).with_formulation(hard_margin=True))
    with pytest.warns(RuntimeWarning, match="convex hulls"):
        assert project.model.status_ == "not_separable"
    with pytest.raises(ValueError, match="no solution"):
        project.predict(MOONS.x)


def test_a_missing_or_damaged_file_raises_pythons_own_errors(tmp_path):
    with pytest.raises(FileNotFoundError):
        load(tmp_path / "a.svmproj")
    (tmp_path / "a.svmproj").write_text("{")
    with pytest.raises(ValueError, match="could not be opened"):
        load(tmp_path / "a.svmproj")


@pytest.mark.parametrize(
    "estimator",
    [
        SVC(C=5),
        SVR(kernel="laplacian"),
        make_pipeline(StandardScaler(), OneClassSVM(kernel="poly")),
        make_pipeline(StandardScaler(), SVC(kernel="linear", class_weight={1: 3})),
        make_pipeline(StandardScaler(with_mean=False), SVC()),
        GridSearchCV(make_pipeline(MinMaxScaler((-1, 1)), SVC()), {"svc__C": [1, 30]}, cv=2),
    ],
)
def test_a_saved_estimator_is_the_same_model_in_the_units_that_it_was_given(estimator, tmp_path):
    estimator.fit(RAW, MOONS.y)
    f = getattr(estimator, "decision_function", estimator.predict)(RAW * 1.01)
    save(estimator, tmp_path / "a.svmproj")
    assert load(tmp_path / "a.svmproj").decision_function(RAW * 1.01) == pytest.approx(f, rel=1e-6, abs=1e-6)
    save(estimator, tmp_path / "a.py")
    assert runpy.run_path(str(tmp_path / "a.py"))["decision_function"](RAW * 1.01) == pytest.approx(f, abs=1e-6)


@pytest.mark.filterwarnings("error")
def test_a_feature_named_y_is_not_taken_for_the_label(tmp_path):
    estimator = SVC(class_weight={1: 3}).fit(MOONS.x, MOONS.y)
    expected = estimator.predict(MOONS.x)
    estimator._core = estimator._core._replace(data=replace(estimator._core.data, feature_names=("x", "y")))
    save(estimator, tmp_path / "a.svmproj")
    project = load(tmp_path / "a.svmproj")
    assert np.array_equal(project.predict(Frame(y=MOONS.x[:, 1], x=MOONS.x[:, 0])), expected)
    assert project.model.parameters["class_weight"] == {0: 1, 1: 3}


def test_sample_weights_travel_in_a_model_and_are_refused_in_a_project(tmp_path):
    estimator = SVC().fit(MOONS.x, MOONS.y, sample_weight=np.arange(40) % 4)
    assert save(estimator, tmp_path / "a.model") == "Saved a.model."
    assert f"total_sv {len(estimator.support_)}\n" in (tmp_path / "a.model").read_text("utf-8")
    with pytest.raises(ValueError, match="sample weights"):
        save(estimator, tmp_path / "a.svmproj")


@pytest.mark.parametrize(
    ("estimator", "name", "error", "reason"),
    [
        (SVC(), "a.txt", ValueError, "must end in"),
        (SVC(), "nowhere/a.model", OSError, "folder does not exist"),
        (SVC(kernel="laplacian"), "a.model", ValueError, "Laplacian"),
        (SVC(kernel=lambda a, b: a @ b.T), "a.py", ValueError, "callable"),
        (make_pipeline(Normalizer(), SVC()), "a.py", ValueError, r"pipeline\[-1\]"),
        (TheirSVC(), "a.py", TypeError, "scikit-learn's: import SVC"),
    ],
)
def test_what_cannot_be_saved_is_refused(estimator, name, error, reason, tmp_path):
    with pytest.raises(error, match=reason):
        save(estimator.fit(MOONS.x, MOONS.y), tmp_path / name)


def test_features_whose_names_differ_only_by_a_space_keep_their_columns(tmp_path):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=["a ", "", "a"])
    model = SVR().fit(frame, frame["a"])
    save(model, tmp_path / "m.svmproj")
    assert load(tmp_path / "m.svmproj").predict(frame[["a", "a ", ""]]) == pytest.approx(model.predict(frame))


def test_a_saved_model_does_not_drop_break_ties_silently(tmp_path):
    model = SVC(break_ties=True).fit([[0], [1], [2]], [0, 1, 2])
    with pytest.warns(UserWarning, match="earliest class"):
        save(model, tmp_path / "m.py")


def test_columns_whose_names_have_an_equals_sign_are_matched_by_order_and_by_name(tmp_path):
    rows = [f"{i % 2},{'pq'[i % 3 > 0]},{i * i % 7}.5" for i in range(12)]
    (tmp_path / "new.csv").write_text("\n".join(rows), "utf-8")
    labelled = [f"{row},{'uv'[i % 5 > 1]}" for i, row in enumerate(rows)]
    table = read_text("\n".join(["age>=50,a=b,a,class", *labelled]))
    data = build_dataset(table, replace(guess_choices(table), features=(0, 1, 2))).data
    write_project(tmp_path / "a.svmproj", Project.opening(data))
    project = load(tmp_path / "a.svmproj")
    with pytest.warns(UserWarning, match="by their order"):
        assert np.allclose(project.decision_function(tmp_path / "new.csv"), project.decision_function(data.x))
    with pytest.raises(ValueError, match="no column “age>=50”"):
        project.predict({"a=b": "p", "a": 1})
