"""`figure` and `show`, through their real processes."""

import io
import os
import subprocess
import sys
from queue import SimpleQueue

import numpy as np
import pytest
from PIL import Image
from scipy.sparse import csr_array
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler

from svmstudio import SVC, SVR, figure, show
from svmstudio.api import figures, windows
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.ui.notebook_link import NotebookLink
from tests.driver import wait_until
from tests.texts import TOPICS

MOONS = SAMPLES["moons"].generate(40, 0.3)
SMALL = (640, 400)


def svg_of(picture, folder):
    picture.save(folder / "a.svg")
    return (folder / "a.svg").read_text("utf-8")


def test_a_figure_shows_itself_and_saves_in_each_format(tmp_path):
    picture = figure(SVC(C=7).fit(MOONS.x, np.array(["ant", "bee"])[MOONS.y]))
    assert Image.open(io.BytesIO(picture._repr_png_())).size == (1600, 1000)
    assert picture._repr_mimebundle_()[1] == {"image/png": {"width": 800}}
    assert all(words in svg_of(picture, tmp_path) for words in ("ant", "C = 7"))
    picture.save(str(tmp_path / "a.PDF"))
    assert (tmp_path / "a.PDF").read_bytes().startswith(b"%PDF")
    with pytest.raises(ValueError, match="names no format"):
        picture.save(tmp_path / "a.gif")


def test_the_figure_is_of_that_very_fit(tmp_path):
    def drawn(weights):
        return figure(SVC(gamma=1).fit(MOONS.x, MOONS.y, weights), size=SMALL)._repr_png_()

    assert drawn(None) == drawn(np.ones(40)) != drawn(1 + 20 * MOONS.y)
    many = SAMPLES["moons"].generate(1500, 0.5)
    with pytest.warns(ConvergenceWarning):
        unfinished = SVC(C=1000, gamma=20, max_iter=1).fit(many.x, many.y)
    assert "not the optimum" in svg_of(figure(unfinished, size=SMALL), tmp_path)


def test_many_features_are_drawn_by_f_or_as_a_named_slice(tmp_path):
    model = SVC().fit(np.column_stack([MOONS.x, MOONS.x**2]), MOONS.y)
    assert "Other features at" not in svg_of(figure(model, size=SMALL), tmp_path)
    assert "Other features at" in svg_of(figure(model, features=("x3", 0), show="slack", size=SMALL), tmp_path)
    for options, reason in [({"features": (0, "x9")}, "x9"), ({"hide": ["rain"]}, "rain"), ({"size": (9, 9)}, "least")]:
        with pytest.raises(ValueError, match=reason):
            figure(model, **options)
    with pytest.raises(NotFittedError):
        figure(SVC())


def test_one_machine_of_several_is_drawn_with_its_margin(tmp_path):
    model = SVC().fit(np.column_stack([MOONS.x, MOONS.x**2]), np.arange(40) % 3 + 7)
    assert "Choose a machine" in svg_of(figure(model, size=SMALL), tmp_path)
    drawn = svg_of(figure(model, machine=(9, "7"), size=SMALL), tmp_path)
    assert ("“9”" in drawn, "“7”" in drawn, "“8”" in drawn, "Choose a machine" in drawn) == (True, True, False, False)
    for machine in (7, (7, 7), (7, 8, 9), (7, 3)):
        with pytest.raises(ValueError, match="Name two of “7”"):
            figure(model, machine=machine)


@pytest.mark.parametrize(
    ("step", "name"),
    [(make_column_transformer((MinMaxScaler(), [0, 1])), "x0"), (PCA(2), "pca0"), (FunctionTransformer(np.sin), "x1")],
)
def test_any_pipeline_is_drawn_and_its_axes_say_that_they_are_transformed(step, name, tmp_path):
    picture = figure(make_pipeline(step, SVC()).fit(MOONS.x, MOONS.y), size=SMALL)
    assert f">{name} (transformed)<" in svg_of(picture, tmp_path)


def test_the_axis_of_a_regression_has_the_name_of_its_series(tmp_path):
    class Series(list):
        name = "mileage"

    assert "mileage" in svg_of(figure(SVR().fit(MOONS.x[:, :1], Series(MOONS.x[:, 1])), size=SMALL), tmp_path)


def test_drawing_carries_on_after_an_interrupt(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    model = SVC().fit(MOONS.x, MOONS.y)
    with monkeypatch.context() as patch:
        patch.setattr(figures.QtProcess, "receive", interrupt)
        with pytest.raises(KeyboardInterrupt):
            figure(model)
    assert Image.open(io.BytesIO(figure(model, size=SMALL)._repr_png_())).size == SMALL


def test_a_plain_script_draws_and_shows_with_no_qt_and_no_guard(tmp_path):
    (tmp_path / "random.py").write_text("")
    script = """\
import sys
import svmstudio
print("ran")
window = svmstudio.show([[0, 0], [2, 0]], ["a", "b"])
project = window.fetch()
svmstudio.figure(project).save("a.png")
window.close()
print(window.is_open, window.fetch() is project, project.predict([[3, 0]]), {"PySide6", "sklearn"} & set(sys.modules))
"""
    (tmp_path / "code").mkdir()
    (tmp_path / "code" / "script.py").write_text(script, "utf-8")
    done = subprocess.run([sys.executable, "code/script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("ran\nFalse True ['b'] set()\n", "")
    assert (tmp_path / "a.png").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display")
def test_with_no_display_show_says_so(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(RuntimeError, match=r"figure\(model\) needs no display"):
        show()


def test_a_window_that_was_killed_is_not_passed_off_as_closed():
    window = show()
    os.kill(window._process._process.pid, 9)
    with pytest.raises(RuntimeError, match="ended unexpectedly"):
        window.wait()


def test_the_window_answers_with_its_edits_and_closes_with_no_question(user):
    requests = SimpleQueue()
    replies = []
    NotebookLink(user.window, iter(requests.get, None), replies.append)
    user.open(Project.opening(MOONS))
    user.session.commit(user.project.with_data(MOONS.adding([[5, 5]], 1)).with_formulation(cost=3.0), "Edit")
    requests.put("fetch")
    wait_until(lambda: replies)
    assert replies == [(False, user.project)]
    assert user.window.isWindowModified()
    requests.put("close")
    requests.put(None)
    wait_until(user.window.isHidden)


@pytest.fixture
def opened(monkeypatch):
    """Return the data that `show` would open."""
    monkeypatch.setattr(windows, "StudioWindow", lambda project: project.data)
    return show


def test_points_open_with_the_task_that_suits_them(opened):
    assert opened(MOONS.x, MOONS.y).class_names == ("0", "1")
    assert np.array_equal(opened(MOONS.x.tolist(), 2 * MOONS.y - 1).x, MOONS.x)
    assert opened(MOONS.x, MOONS.y == 1).class_names == ("False", "True")
    assert opened(MOONS.x[:, 0], MOONS.x[:, 1]).task == "regress"
    assert opened(MOONS.x, MOONS.y, task="regress").task == "regress"
    assert (opened(MOONS.x).task, opened(MOONS.x).p) == ("novelty", 2)
    assert opened(csr_array(MOONS.x), MOONS.y[:, None]).p == 2
    assert opened(np.column_stack([np.arange(40), np.ones(40), MOONS.x]), MOONS.y).p == 4
    assert opened([text for _, text in TOPICS], [label for label, _ in TOPICS]).bag
    assert len(opened()) == 0


def test_a_table_opens_with_its_categories_and_warns_of_rows_that_are_left_out(opened):
    table = {"kind": ["cat", "dog"] * 4, "coat": list("aabbaabb"), "kg": [3, 9, 4, 8, 2, 7, None, 6.5]}
    with pytest.warns(UserWarning, match="1 row with missing"):
        data = opened({"coat": table["coat"], "kg": table["kg"]}, table["kind"])
    assert (data.feature_names, data.class_names) == (("coat=a", "coat=b", "kg"), ("cat", "dog"))
    with pytest.warns(UserWarning, match="1 row with missing"), pytest.warns(UserWarning, match="features: “coat”"):
        assert opened(table, "kind").feature_names == ("kg",)


def test_what_cannot_be_opened_is_refused_before_a_window_starts(opened):
    with pytest.raises(ValueError, match="40 rows"):
        opened(MOONS.x, MOONS.y[1:])
    with pytest.raises(ValueError, match="sample weights"):
        opened(SVC().fit(MOONS.x, MOONS.y, 1 + MOONS.y))
    with pytest.raises(TypeError, match="its own data"):
        opened(SVC().fit(MOONS.x, MOONS.y), MOONS.y)
