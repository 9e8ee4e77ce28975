"""Small problems that the tests of exact solutions, checks and sheets share."""

from dataclasses import replace

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.kernels import Kernel
from svmstudio.core.scaling import Scaling
from svmstudio.core.settings import Settings

SOFT = Settings(Kernel("linear"))
HARD = replace(SOFT, hard_margin=True)
XOR = [[-1, -1, -1], [-1, 1, 1], [1, -1, 1], [1, 1, -1]]
STRAY = [[0, 1, -1], [0, -1, -1], [2, 0, 1], [-1, 0, 1]]
PAIR = [[3, 0, 1], [1, 0, -1]]


def points(rows, **details):
    table = np.array(rows, float)
    return Dataset.of(table[:, :-1], table[:, -1], **details)


def random_problem(rng):
    """Few places and many points, so that ties, duplicates and singular matrices are the rule."""
    count = int(rng.integers(3, 13))
    regress = rng.random() < 0.25
    y = rng.integers(-3, 4, count) / 2 if regress else np.append(rng.choice([-1, 1], count - 2), [-1, 1])
    data = Dataset.of(
        rng.integers(-2, 3, (count, 2)) / rng.choice([1, 10]), y, task="regress" if regress else "classify"
    )
    kernel = Kernel(str(rng.choice(["linear", "poly"])), 0.5, int(rng.integers(1, 4)), float(rng.integers(0, 2)))
    return data, Settings(
        kernel,
        scaling=Scaling.derived(str(rng.choice(["none", "none", "range", "standard"])), data.x),
        feature_map=str(rng.choice(["none", "none", "squares", "circle", "quadratic"]))
        if kernel.name == "linear"
        else "none",
        cost=float(rng.choice([0.1, 1, 10])),
        hard_margin=rng.random() < 0.2,
        slack_exponent=float(rng.choice([1, 1, 1, 2])),
        epsilon=float(rng.choice([0, 0.5])),
        balanced=rng.random() < 0.2,
    )
