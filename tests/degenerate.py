"""The one catalogue of awkward data, and the settings with which each view must handle it."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from svmstudio.core.dataset import Dataset
from svmstudio.core.encoding import encoded
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.registry import formulations_for
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.kernels.typed import typed_kernel
from svmstudio.core.settings import Settings
from tests.texts import text_data

LINEAR = Settings(Linear())
_X = np.random.default_rng(0).normal(size=(8, 6))
_Y = np.array([1, -1] * 4)
_PLANE = _X[:, :2] + _Y[:, None]
_THREE = ("a", "b", "c")
_FOUR = ("red", "<b>&", "the rest", "−1")
_FOUR_Y = np.arange(8) % 4
_TEXTS = ("<b>up up", "up and down", "a b c", "down down", "zebra yak", "🙂 up yak")
DEGENERATE = {
    "empty": Dataset.empty(),
    "one class": Dataset.of_targets(_PLANE, np.ones(8)),
    "a lone point": Dataset.of_targets(_PLANE, [1, 1, 1, 1, 1, 1, 1, -1]),
    "two of each class": Dataset.of_targets(_PLANE[:4], _Y[:4]),
    "coincident": Dataset.of_targets(np.ones((8, 2)), _Y),
    "collinear": Dataset.of_targets(np.outer(np.arange(8), (1, 2)), np.repeat((1, -1), 4)),
    "huge": Dataset.of_targets(_PLANE * 1e99, _Y),
    "tiny": Dataset.of_targets(_PLANE * 1e-150, _Y),
    "far from 0": Dataset.of_targets(_PLANE + 1e12, _Y),
    "all held out": replace(Dataset.of_targets(_PLANE, _Y), test=np.ones(8, bool)),
    "test points of one class": replace(Dataset.of_targets(_PLANE, _Y), test=np.isin(np.arange(8), (0, 2))),
    "one feature": Dataset.of_targets(_PLANE[:, :1], _Y),
    "three features": Dataset.of_targets(_X[:, :3], _Y),
    "images": Dataset.of_targets(_X, _Y, image_shape=(2, 3)),
    "sparse, with empty rows and features": Dataset.of_targets(csr_array(_X * (_X > 1)), _Y),
    "no points of three classes": replace(Dataset.empty(), class_names=_THREE),
    "one of three classes": Dataset.of(_PLANE, np.full(8, 2), class_names=_THREE),
    "an emptied class": Dataset.of(_PLANE, _Y + 1, class_names=_THREE),
    "a class of one point": Dataset.of(_PLANE, [0, 1, 0, 1, 0, 1, 0, 2], class_names=_THREE),
    "a class held out": replace(Dataset.of(_PLANE, _FOUR_Y, class_names=_FOUR), test=_FOUR_Y == 1),
    "three classes on one spot": Dataset.of(np.ones((8, 2)), _FOUR_Y % 3, class_names=_THREE),
    "four huge classes": Dataset.of(_PLANE * 1e99, _FOUR_Y, class_names=_FOUR),
    "three classes on a line": Dataset.of(_X[:, :1], _FOUR_Y % 3, class_names=_THREE),
    "images of three classes": Dataset.of(_X, _FOUR_Y % 3, class_names=_THREE, image_shape=(2, 3)),
    "texts of one word": text_data([("a", "so so"), ("b", "so so so"), ("a", "a so"), ("b", "I so so")]),
    "texts of three classes, some with no known word": encoded(
        replace(text_data([*zip(_FOUR[:3] * 2, _TEXTS, strict=True)]), test=np.arange(6) > 3)
    ),
    "no cloud": Dataset.empty("novelty"),
    "cloud of one": Dataset.unlabelled([[1.0, 2.0]]),
    "cloud on one spot": Dataset.unlabelled(np.ones((8, 2))),
    "cloud on a line": Dataset.unlabelled(_X[:, :1]),
    "huge cloud": Dataset.unlabelled(_PLANE * 1e99),
    "labelled cloud of images": replace(
        Dataset.unlabelled(_X, image_shape=(2, 3)), y=(_Y > 0).astype(np.int64), test=np.arange(8) > 5
    ),
    "no targets": Dataset.empty("regress"),
    "one target": Dataset.of_targets([[1]], [2], task="regress"),
    "level targets": Dataset.of_targets(_X[:, :1], np.full(8, 3.0), task="regress"),
    "huge targets": Dataset.of_targets(_X, _X[:, 0] * 1e99, task="regress", image_shape=(3, 2)),
}


def settings_for(data):
    """Return settings by name: each variant of the usual formulation, and each registered kernel and formulation."""
    usual, *others = formulations_for(data.task)
    if not usual.has_trade_off:
        cases = {name: Settings(kernel(), usual()) for name, kernel in KERNELS.items()}
        return cases | {f"ν = {nu}": Settings(RBF(), usual(nu=nu)) for nu in (1e-3, 1)}
    weights = {"class_weights": (1, 3)} if usual is CSVC else {}
    cases = {
        "hard": replace(LINEAR, formulation=usual(hard_margin=True)),
        "weighted": Settings(RBF(), usual(trade_off="cost_without_half", **weights)),
        "k": Settings(Polynomial(1.0, 2, 0.0), usual(trade_off="penalty", slack_exponent=2.5)),
        "budget": replace(LINEAR, formulation=usual(trade_off="budget", budget=100)),
        "map": replace(LINEAR, formulation=usual(), feature_map="quadratic"),
        "indefinite": Settings(Sigmoid(2.0, -1.0), usual()),
        "typed": Settings(typed_kernel("sum(min(x, z)) + gamma*log(1 + x1*z1/9)")(), usual()),
    }
    if data.is_multiclass:
        cases["one-vs-rest"] = Settings(RBF(), usual(balanced=True), multiclass="ovr")
    covered = {type(settings.kernel) for settings in cases.values()}
    cases |= {name: Settings(kernel(), usual()) for name, kernel in KERNELS.items() if kernel not in covered}
    for formulation in (each for each in others if each.parameter("nu")):
        cases |= {f"linear, ν = {nu}": Settings(Linear(), formulation(nu=nu)) for nu in (0.05, 1)}
    return cases | {formulation.name: Settings(RBF(), formulation()) for formulation in others}
