"""What the path page says when there is no path."""

import pytest

from svmstudio.analysis.pages.path import trace
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.settings import Settings
from svmstudio.project.project import Project


@pytest.mark.parametrize(
    ("project", "advice"),
    [
        (Project(), "points of both classes"),
        (
            Project(Dataset.of([[1e99], [-1e99]], [0, 1]), Settings(Polynomial(degree=9))),
            "floating point: [a-z]",
        ),
    ],
)
def test_a_refusal_gives_the_advice_of_the_fit(project, advice):
    with pytest.raises(DataError, match=advice):
        list(trace(project, lambda: False))
