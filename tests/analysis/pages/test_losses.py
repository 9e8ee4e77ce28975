import math

import numpy as np
import pytest

from svmstudio.analysis.pages import losses
from tests.analysis.pages.problems import sample, solved


def test_the_five_losses():
    values = {name: loss(np.array([-1.0]))[0] for name, (_, loss) in losses.MARGIN_LOSSES.items()}
    assert values == pytest.approx(
        {
            "hinge": 2,
            "misclassification": 1,
            "binomial": math.log(1 + math.e**2),
            "exponential": math.e,
            "squared error": 1 / (1 + math.e**-2) ** 2,
        }
    )


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("moons", {}),
        ("moons", {"slack_exponent": 2.5, "class_weights": (2, 1)}),
        ("wave", {}),
        ("wave", {"slack_exponent": 2.5}),
    ],
)
def test_the_points_lie_on_the_loss_and_the_parts_add_up_to_the_objective(name, changes):
    for form, factor in (("cost", 1), ("cost_without_half", 2), ("penalty", 1 / 3)):
        problem = solved(*sample(name, 40, cost=3.0, trade_off=form, **changes))
        own_loss = losses.own_loss(problem)
        split = losses.split_objective(problem)
        expected = problem.solution.slack**problem.cost_form.exponent
        np.testing.assert_allclose(own_loss(losses.loss_arguments(problem)), expected, atol=1e-6)
        assert split.loss + split.penalty == pytest.approx(factor * problem.solution.primal_objective)
