import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris

from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit
from svmstudio.files.examples import REAL_EXAMPLES, real_example


@pytest.mark.parametrize("name", REAL_EXAMPLES)
def test_an_example_is_credited_and_fits_well(name):
    project = real_example(name)
    model = fit(project.data, project.settings)
    assert "CC" in project.data.credit or "WordNet licence" in project.data.credit
    assert model.verdict is Verdict.OPTIMAL
    assert np.mean(model.predict(project.data.x) != project.data.y) <= 0.05


def test_the_examples_are_their_sources():
    iris = load_iris()
    digits = load_digits()
    assert np.array_equal(real_example("iris").data.x, iris.data[50:])
    data = real_example("digits").data
    chosen = np.isin(digits.target, (3, 8))
    assert np.array_equal(data.x.reshape(-1, *data.image_shape), digits.images[chosen])
    assert np.array_equal(data.targets > 0, digits.target[chosen] == 8)
    assert np.array_equal(real_example("ten_digits").data.x, digits.data)
    assert np.array_equal(real_example("ten_digits").data.y, digits.target)
    assert np.array_equal(real_example("iris_species").data.y, iris.target)
