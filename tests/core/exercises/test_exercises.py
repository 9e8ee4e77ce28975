import numpy as np
import pytest

from svmstudio.core.errors import SettingError
from svmstudio.core.exact.solving import solve_exactly
from svmstudio.core.exercises.fresh import make_exercise
from svmstudio.core.fitting import fit_machine
from svmstudio.core.smo.solver import SmoSolver
from svmstudio.core.validity.mercer import Standing, kernel_validity
from tests.core.exact.problems import HARD


@pytest.mark.parametrize("kind", ["hard", "soft", "poly"])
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


def test_exercises_on_the_kernel_are_valid_and_not_valid():
    exercises = [make_exercise("kernel", seed) for seed in range(8)]
    standings = {kernel_validity(each.data, each.settings).standing for each in exercises}
    assert standings == {Standing.PROVED, Standing.DISPROVED}


@pytest.mark.parametrize("seed", range(3))
def test_an_exercise_on_smo_has_three_steps_in_twentieths(seed):
    exercise = make_exercise("smo", seed)
    solver = SmoSolver(exercise.data, exercise.settings)
    for _ in range(3):
        assert solver.take_next("worst", 1e-8)
        assert solver.mu * 20 == pytest.approx((solver.mu * 20).round())
