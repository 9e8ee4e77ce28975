from dataclasses import replace

import numpy as np
import pytest

from svmstudio.analysis.pages import own_line
from svmstudio.core.dataset import Dataset
from svmstudio.core.scaling import Scaling
from svmstudio.project.view import Candidate
from tests.analysis.pages.problems import LINEAR, sample, solved

PAIR = Dataset.of_targets([[0, 0], [4, 0]], [-1, 1])


def _judged(settings, *lines):
    problem = solved(PAIR, settings)
    scores = [own_line.score_line(name, line, problem) for name, line in zip("AB", lines, strict=False)]
    return scores, " ".join(own_line.judgement(scores, own_line.score_optimum(problem)))


def test_a_dragged_line_widens_to_the_nearest_point_and_a_typed_one_keeps_its_scale():
    (dragged, typed), words = _judged(LINEAR, Candidate((7, 0), -7), Candidate((0.25, 0), -0.5, widened=False))
    assert (dragged.width, dragged.slack, dragged.objective) == (2, 0, 0.5)
    assert (typed.width, typed.slack, typed.objective) == (8, 1, 1 / 32 + 1)
    assert "A beats B: it has less slack (0 against 1), which at this C outweighs" in words
    assert "The optimum beats A: it has a wider margin (4 against 2)." in words


def test_lines_that_break_a_constraint_are_ruled_out():
    wide = Candidate((0.25, 0), -0.5, widened=False)
    hard = LINEAR.with_formulation_values(hard_margin=True)
    assert "A has 2 points inside its margin" in _judged(hard, wide)[1]
    assert "A misclassifies 2 points" in _judged(hard, Candidate((-1, 0), 2))[1]
    assert (
        "more than the budget of 0.5"
        in _judged(LINEAR.with_formulation_values(trade_off="budget", budget=0.5), wide)[1]
    )
    assert "runs through a point" in _judged(LINEAR, Candidate((0.1, 0), -0.4))[1]


@pytest.mark.parametrize(
    ("scaling", "changes"),
    [
        (Scaling(), {}),
        (Scaling("standard", (1.0, -2.0), (3.0, 0.2)), {}),
        (Scaling(), {"slack_exponent": 2, "class_weights": (3, 1)}),
        (Scaling(), {"trade_off": "budget", "budget": 25.0}),
    ],
)
def test_the_optimum_typed_in_ties_and_no_nearby_line_beats_it(scaling, changes):
    data, settings = sample("overlapping", **changes)
    settings = replace(settings, scaling=scaling)
    problem = solved(replace(data, test=np.arange(len(data)) % 7 == 0), settings)
    best = np.append(problem.solution.weights, problem.solution.intercept)
    optimum = own_line.score_optimum(problem)
    random = np.random.default_rng(0)
    for size in (0, *[0.2] * 20):
        *weights, intercept = best + size * random.normal(size=3)
        score = own_line.score_line("A", Candidate(tuple(weights), intercept, widened=False), problem)
        if size:
            assert score.fault or score.objective > optimum.objective
        else:
            assert (score.width, score.errors) == (pytest.approx(optimum.width), optimum.errors)
            assert own_line.judgement([score], optimum) == ["A is as good as the optimum: their objectives agree."]


def test_a_kernel_fit_is_compared_by_errors_alone():
    optimum = own_line.score_optimum(solved(*sample("moons")))
    assert (optimum.width, optimum.objective) == (None, None)


def test_a_dragged_line_faces_the_way_with_fewer_errors():
    for ends in ([[1, 0], [1, 1]], [[1, 1], [1, 0]]):
        assert not len(own_line.band_of(own_line.line_through(np.array(ends, float), PAIR), PAIR).wrong)
