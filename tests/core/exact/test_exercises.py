import numpy as np
import pytest

from svmstudio.core.errors import SettingError
from svmstudio.core.exact.exercises import KINDS, make_exercise
from svmstudio.core.exact.solving import solve_exactly
from svmstudio.core.fitting import fit_machine
from tests.core.exact.problems import HARD


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(6))
def test_an_exercise_is_on_the_grid_and_has_one_tidy_answer(kind, seed):
    exercise = make_exercise(kind, seed)
    solution = fit_machine(exercise.data, exercise.settings).solution
    exact = solve_exactly(exercise.data, exercise.settings, solution)
    assert np.array_equal(exercise.data.x, exercise.data.x.round())
    assert max(value.denominator for value in (*exact.mu, *(exact.weights or ()), exact.intercept)) <= 24
    assert solution.mu_unique
    assert exact.intercept_interval[0] == exact.intercept_interval[1]
    assert any(exact.multipliers.slack) == (kind == "soft")
    assert kind != "poly" or not fit_machine(exercise.data, HARD).solved


def test_the_seed_decides_the_exercise():
    assert make_exercise("soft", 3) == make_exercise("soft", 3)
    assert len({make_exercise("hard", seed).data.x.tobytes() for seed in range(20)}) == 20


def test_a_negative_seed_is_refused():
    with pytest.raises(SettingError, match="seed"):
        make_exercise("hard", -1)
