"""What holds for each of the pages testing, tuning, path and gallery."""

import re

import pytest

from svmstudio.analysis.frame import FrameStatus
from svmstudio.analysis.wording import HIDDEN
from svmstudio.core.formulations.registry import formulations_for
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.project.view import KeptModel, Tuning, View
from tests.degenerate import DEGENERATE
from tests.ui.pages.charts import svg_of_page, texts_of

FEW = SAMPLES["moons"].generate(8)


@pytest.mark.parametrize("name", ["testing", "tuning", "path", "gallery"])
def test_degenerate_data_and_a_hidden_answer_leave_nothing_stale(user, name):
    for title, data in DEGENERATE.items():
        kernel = RBF() if title in ("one feature", "level targets") else Linear()
        settings = Settings(kernel, formulations_for(data.task)[0]())
        user.open(Project(data, settings, View(page=name, tuning=Tuning(2))))
        page = user.page(name)
        text = svg_of_page(page)
        assert ">nan" not in text
        if name == "testing":
            assert (">Training" in text or ">Test" in text) == (user.session.frame.status is FrameStatus.CURRENT), title
        elif title in ("empty", "one class", "all held out", "no targets"):
            assert page.result is None
            assert "point" in page.message
        else:
            assert page.studied.data == (user.session.frame.binary.project.data if name == "path" else data)
            if page.usable:
                assert page.usable.progress == 1, title
            else:
                assert "point" in page.message or (name, data.task) == ("path", "novelty"), title
    user.open(Project(FEW, view=View(page=name, tuning=Tuning(2))))
    user.session.navigate(hide_answer=True)
    text = svg_of_page(page)
    assert text.count("<text") == text.count(HIDDEN) == 1


@pytest.mark.parametrize(
    ("name", "tab", "method"),
    [("tuning", "present", "loo"), ("tuning", "learning", "folds"), ("gallery", "compare", "set")],
)
def test_the_other_tabs_show_scores_or_a_reason_on_degenerate_data(user, name, tab, method):
    kept = tuple(KeptModel(recipe) for recipe in (Recipe("logistic"), Recipe("lda"), Recipe()))
    for title, data in DEGENERATE.items():
        view = View(page=name, tab=tab, tuning=Tuning(2, method=method), kept=kept)
        user.open(Project(data, Settings(Linear(), formulations_for(data.task)[0]()), view))
        page = user.page(name, tab)
        assert not re.search(r"\bnan\b", " ".join([svg_of_page(page), *texts_of(page)])), title
        assert page.usable.progress == 1 if page.usable else "point" in page.message, title
