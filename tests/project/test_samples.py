import numpy as np
import pytest
from scipy.optimize import linprog

from svmstudio.core.errors import SettingError
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit
from svmstudio.project.samples import SAMPLES, SIZES


@pytest.mark.parametrize("name", SAMPLES)
def test_the_seed_alone_decides_the_points(name):
    sample = SAMPLES[name]
    assert sample.generate(seed=3) == sample.generate(sample.size, sample.noise, 3)
    assert sample.generate(seed=3) != sample.generate(seed=4)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("size", [SIZES[0], 5, 101])
def test_any_size_has_that_many_points_and_as_many_classes_as_fit(name, size):
    for seed in range(10):
        data = SAMPLES[name].generate(size, seed=seed)
        assert len(data) == size
        assert len(set(data.y)) == (size if data.task == "regress" else min(size, len(data.class_names)))


@pytest.mark.parametrize("name", ["separable", "outlier"])
@pytest.mark.parametrize("noise", [0, 0.1, 5])
def test_separable_samples_are_separable_for_any_seed_and_noise(name, noise):
    for seed in range(5):
        data = SAMPLES[name].generate(80, noise, seed)
        sides = data.targets[:, None] * np.column_stack([data.x, np.ones(80)])
        assert linprog(np.zeros(3), -sides, -np.ones(80), bounds=(None, None)).success


@pytest.mark.parametrize("name", [name for name, sample in SAMPLES.items() if sample.truth])
def test_without_noise_the_points_obey_the_truth(name):
    data = SAMPLES[name].generate(noise=0)
    truth = SAMPLES[name].truth(data.x)
    assert np.allclose(data.targets, np.sign(truth) if data.task == "classify" else truth)


def test_the_circle_has_the_lectures_equation():
    x = np.random.default_rng(0).random((9, 2))
    assert np.allclose(SAMPLES["circle"].truth(x), (x * x - x).sum(axis=1) + 0.46)


@pytest.mark.parametrize(
    ("request_", "cause"),
    [((3, 0, 0), "points"), ((10**9, 0, 0), "points"), ((9, float("nan"), 0), "noise"), ((9, 0, -1), "seed")],
)
def test_a_bad_request_names_its_cause(request_, cause):
    with pytest.raises(SettingError, match=cause):
        SAMPLES["moons"].generate(*request_)


@pytest.mark.parametrize("name", SAMPLES)
def test_each_samples_settings_suit_it(name):
    data = SAMPLES[name].generate()
    model = fit(data, SAMPLES[name].settings)
    assert model.verdict is Verdict.OPTIMAL
    for solution in (machine.solution for machine in model.machines):
        assert solution.errors <= (0.4 if data.task == "regress" else 0.15) * len(solution.mu)
        assert solution.n_support <= 0.5 * len(solution.mu)


def test_the_clouds_outliers_are_found_novel():
    data = SAMPLES["cloud"].generate()
    assert not fit(data, SAMPLES["cloud"].settings).predict(data.x)[data.y == 0].any()
