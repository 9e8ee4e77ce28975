from dataclasses import replace

import pytest

from svmstudio.analysis.wording import class_title, model_summary
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.settings import Settings
from svmstudio.project import editing


@pytest.mark.parametrize(
    ("names", "titles"),
    [
        (("-1", "1.0"), ["−1", "+1"]),
        (("0", "1"), ["−1 “0”", "+1 “1”"]),
        (("1", "-1"), ["−1 “1”", "+1 (-1)"]),
        (("no", "yes"), ["−1 (no)", "+1 (yes)"]),
    ],
)
def test_both_classes_are_named_or_neither(names, titles):
    data = replace(editing.blank().data, class_names=names)
    assert [class_title(data, label) for label in (-1, 1)] == titles


@pytest.mark.parametrize(
    ("settings", "summary"),
    [
        (Settings(Linear(), CSVC(hard_margin=True)), "Linear kernel, hard margin"),
        (Settings(Polynomial(0.5, 2, 1.0)), "Polynomial kernel, degree 2, γ = 0.5, r = 1, C = 1"),
        (Settings(Laplacian(2.0), EpsilonSVR(cost=3.0)), "Laplacian kernel, γ = 2, ε = 0.1, C = 3"),
    ],
)
def test_the_summary_names_each_parameter(settings, summary):
    assert model_summary(settings) == summary
