"""Small problems that the tests of exact solutions, checks and sheets share."""

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.scaling import Scaling
from svmstudio.core.settings import Settings


def linear(**values):
    """Return the settings of a linear classifier with these values for its formulation."""
    return Settings(Linear(), CSVC(**values))


SOFT = linear()
HARD = linear(hard_margin=True)
XOR = [[-1, -1, -1], [-1, 1, 1], [1, -1, 1], [1, 1, -1]]
STRAY = [[0, 1, -1], [0, -1, -1], [2, 0, 1], [-1, 0, 1]]
PAIR = [[3, 0, 1], [1, 0, -1]]


def points(rows, **details):
    table = np.array(rows, float)
    return Dataset.of_targets(table[:, :-1], table[:, -1], **details)


def random_problem(rng):
    """Few places and many points, so that ties, duplicates and singular matrices are the rule."""
    count = int(rng.integers(3, 13))
    regress = rng.random() < 0.25
    y = rng.integers(-3, 4, count) / 2 if regress else np.append(rng.choice([-1, 1], count - 2), [-1, 1])
    data = Dataset.of_targets(
        rng.integers(-2, 3, (count, 2)) / rng.choice([1, 10]), y, task="regress" if regress else "classify"
    )
    is_linear = rng.random() < 0.5
    kernel = Linear() if is_linear else Polynomial(0.5, int(rng.integers(1, 4)), float(rng.integers(0, 2)))
    values = {
        "cost": float(rng.choice([0.1, 1, 10])),
        "hard_margin": rng.random() < 0.2,
        "slack_exponent": float(rng.choice([1, 1, 1, 2])),
    }
    if regress:
        formulation = EpsilonSVR(epsilon=float(rng.choice([0, 0.5])), **values)
    else:
        formulation = CSVC(balanced=rng.random() < 0.2, **values)
    scaling = Scaling.derived(str(rng.choice(["none", "none", "range", "standard"])), data.x)
    feature_map = str(rng.choice(["none", "none", "squares", "circle", "quadratic"])) if is_linear else "none"
    return data, Settings(kernel, formulation, scaling, feature_map)
