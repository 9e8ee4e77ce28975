"""The page "Your own line", in the real window."""

import numpy as np
import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.project.project import Project
from svmstudio.project.view import Candidate
from tests.degenerate import LINEAR

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_a_line_is_typed_dragged_and_scored(user):
    data = Dataset.of_targets([[0, 0], [4, 0], [0, 4], [4, 4]], [-1, 1, -1, 1])
    user.open(Project(data, LINEAR).with_view(snap=True, window=(-1, 5, -1, 5)))
    page = user.page("own_line")
    user.type(page.rows[0].weights, "1 0")
    user.type(page.rows[0].intercept, "-1")
    assert page.table.columns[1:] == [["Line A", "2", "0", "0", "0.5"], ["Optimum", "4", "0", "0", "0.125"]]
    page.rows[0].widened.click()
    user.page(None)
    _, _, bottom, top = user.canvas.mapping.window
    low = bottom + 0.2 * (top - bottom)
    high = bottom + 0.8 * (top - bottom)
    steps = user.session.history.count()
    user.drag((1, 2), (2, 2))
    assert user.project.view.candidates == (Candidate((1, 0), -2),)
    assert (user.project.data, user.session.history.count()) == (data, steps + 1)
    assert "A is as good as the optimum" in user.page("own_line").verdict.text()
    user.drag((4, (2 + high) / 2), (3, 3))
    assert not user.project.view.candidates[0].widened
    assert float(page.table.columns[1][1]) == pytest.approx(2)
    user.drag((2, high), (3, 5))
    line = user.project.view.candidates[0]
    assert np.array([(3, 5), (2, low)]) @ line.weights + line.intercept == pytest.approx([0, 0], abs=1e-9)
    page.add.click()
    assert len(user.project.view.candidates) == 2
    assert not page.add.isEnabled()
    page.rows[0].remove.click()
    assert user.project.view.candidates[0].widened
