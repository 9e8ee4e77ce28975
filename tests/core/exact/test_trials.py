import numpy as np
import pytest

from svmstudio.core.exact.elimination import substitutions
from svmstudio.core.exact.problem import ExactProblem
from svmstudio.core.exact.solving import solve_problem
from svmstudio.core.exact.trials import search_support_vectors
from tests.core.exact.problems import HARD, points, random_problem


def test_the_closest_pair_is_tried_first_and_its_violator_is_added():
    rows = [[0, 0, -1], [0, 2, 1], [3, 0, 1], [9, 9, 1]]
    first, second = search_support_vectors(ExactProblem.of(points(rows), HARD, np.inf))
    assert (first.free, first.to_free, first.intercept) == ((0, 1), (2,), -1)
    assert (second.free, second.is_accepted) == ((0, 1, 2), True)


@pytest.mark.parametrize("seed", range(80))
def test_only_the_last_trial_is_optimal(seed):
    data, settings = random_problem(np.random.default_rng(seed))
    problem = ExactProblem.of(data, settings, settings.cost_form.dual_cost)
    best = solve_problem(problem)
    trials = search_support_vectors(problem)
    if best is None:
        assert not trials
        return
    *rejected, accepted = trials
    assert accepted.solved.is_optimal
    assert accepted.solved.dual_objective == best.dual_objective
    assert not any(trial.is_accepted for trial in rejected)
    for trial in rejected:
        if trial.solved and (trial.to_zero or trial.to_bound):
            assert all(trial.solved.mu[j] < 0 for j in trial.to_zero)
            assert all(trial.solved.mu[j] > problem.costs[j] for j in trial.to_bound)


def test_substitution_leaves_a_repeated_equation_empty():
    assert substitutions([[1, 1, 3], [2, 2, 6], [1, -1, 1]]) == [[1, 1, 3], [0, 0, 0], [2, 0, 4]]
