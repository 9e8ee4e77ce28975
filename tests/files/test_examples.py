import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris

from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit_machine
from svmstudio.files.examples import REAL_EXAMPLES, real_example


@pytest.mark.parametrize("name", REAL_EXAMPLES)
def test_an_example_is_credited_and_fits_well(name):
    project = real_example(name)
    machine = fit_machine(project.data, project.settings)
    assert "CC" in project.data.credit
    assert machine.verdict is Verdict.OPTIMAL
    assert machine.solution.errors <= 0.05 * len(project.data)


def test_the_examples_are_their_sources():
    iris = load_iris()
    digits = load_digits()
    assert np.array_equal(real_example("iris").data.x, iris.data[50:])
    data = real_example("digits").data
    chosen = np.isin(digits.target, (3, 8))
    assert np.array_equal(data.x.reshape(-1, *data.image_shape), digits.images[chosen])
    assert np.array_equal(data.targets > 0, digits.target[chosen] == 8)
