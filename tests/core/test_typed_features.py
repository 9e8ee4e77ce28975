"""A typed x3 keeps its meaning when the features get other numbers."""

from dataclasses import replace

import numpy as np
import pytest

from svmstudio.core.dataset import CategoricalColumn, Dataset
from svmstudio.core.defaults import learnt_from_training
from svmstudio.core.errors import SettingError
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.typed import typed_kernel
from svmstudio.core.settings import Settings
from svmstudio.project.project import Project
from svmstudio.project.reshaping import with_other_columns

DATA = Dataset.of(
    [[1, 0, 0, 5], [0, 1, 0, 1], [0, 0, 1, 2], [0, 1, 0, 3], [0, 0, 1, 4]],
    [0, 0, 1, 0, 1],
    ("colour=blue", "colour=green", "colour=red", "size"),
    categorical=(CategoricalColumn("colour", ("blue", "green", "red"), (0, 1, 2)),),
)
WITHOUT_BLUE = replace(DATA, test=np.arange(5) == 0)


def mapped(text):
    return Project(DATA, Settings(Linear(), feature_map=text))


def typed(text, **values):
    return Project(DATA, Settings(typed_kernel(text)(**values)))


def test_a_map_is_renumbered_by_a_split_and_back():
    split = mapped("x3, x₄^2, x_2 x4").with_new_split(WITHOUT_BLUE)
    assert split.settings.feature_map == "x2, x3^2, x1 x3"
    back = split.with_new_split(replace(split.data, test=DATA.test))
    assert back.settings.feature_map == "x3, x4^2, x2 x4"


@pytest.mark.parametrize("formula", ["(r + x4*z4)^2 + x3z3", "r x4 x'4 + x₂x₂′", "K(x, y) = min(X4, y_{4}) + r"])
def test_a_kernel_has_the_same_values_after_a_split(formula):
    before = typed(formula, coef0=3)
    after = before.with_new_split(WITHOUT_BLUE)
    assert after.data.p == 3
    assert np.array_equal(*(each.settings.kernel.matrix(each.data.x, each.data.x) for each in (before, after)))


def test_a_split_that_would_lose_a_named_feature_is_refused():
    with pytest.raises(SettingError, match="x1, which is “colour=blue”"):
        mapped("x1, x4").with_new_split(WITHOUT_BLUE)


def test_in_a_fold_a_lost_category_is_zero():
    data, settings = learnt_from_training(WITHOUT_BLUE, mapped("x1, 2x1^2 + x4").settings)
    assert settings.fitted_space(data.x).tolist() == [[0, size] for size in DATA.x[:, 3]]


@pytest.mark.parametrize(
    "choose",
    [Project.with_features, lambda project, columns: with_other_columns(project, project.data.with_features(columns))],
)
def test_a_choice_of_features_renumbers_a_formula_or_removes_it(choose):
    assert choose(mapped("x4^2"), (1, 3)).settings.feature_map == "x2^2"
    assert choose(mapped("x1^2"), (1, 3)).settings.feature_map == "none"
    assert choose(typed("x4*z4"), (1, 3)).settings.kernel.formula == "x2*z2"
    assert isinstance(choose(typed("x1*z1"), (1, 3)).settings.kernel, RBF)
    assert choose(typed("dot(x, z)^2"), (1, 3)).settings.kernel.formula == "dot(x, z)^2"
