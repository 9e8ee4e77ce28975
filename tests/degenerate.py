"""The one catalogue of awkward data, and the formulations that each view must survive on it."""

from dataclasses import replace

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.kernels import Kernel
from svmstudio.core.settings import Settings

LINEAR = Settings(Kernel("linear"))
_X = np.random.default_rng(0).normal(size=(8, 6))
_Y = np.array([1, -1] * 4)
_PLANE = _X[:, :2] + _Y[:, None]
DEGENERATE = {
    "empty": Dataset.empty(),
    "one class": Dataset.of(_PLANE, np.ones(8)),
    "coincident": Dataset.of(np.ones((8, 2)), _Y),
    "collinear": Dataset.of(np.outer(np.arange(8), (1, 2)), np.repeat((1, -1), 4)),
    "huge": Dataset.of(_PLANE * 1e99, _Y),
    "tiny": Dataset.of(_PLANE * 1e-150, _Y),
    "far from 0": Dataset.of(_PLANE + 1e12, _Y),
    "all held out": replace(Dataset.of(_PLANE, _Y), test=np.ones(8, bool)),
    "one feature": Dataset.of(_PLANE[:, :1], _Y),
    "three features": Dataset.of(_X[:, :3], _Y),
    "images": Dataset.of(_X, _Y, image_shape=(2, 3)),
    "no targets": Dataset.empty("regress"),
    "one target": Dataset.of([[1]], [2], task="regress"),
    "level targets": Dataset.of(_X[:, :1], np.full(8, 3.0), task="regress"),
    "huge targets": Dataset.of(_X, _X[:, 0] * 1e99, task="regress", image_shape=(3, 2)),
}
FORMULATIONS = {
    "hard": replace(LINEAR, hard_margin=True),
    "weighted": Settings(trade_off="cost_without_half", class_weights=(1, 3)),
    "k": Settings(Kernel("poly", degree=2), trade_off="penalty", slack_exponent=2.5),
    "budget": replace(LINEAR, trade_off="budget", budget=100),
    "map": replace(LINEAR, feature_map="quadratic"),
    "indefinite": Settings(Kernel("sigmoid", 2.0, coef0=-1.0)),
}
