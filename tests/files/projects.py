"""Projects for tests: one that uses every field, and seeded random ones."""

from dataclasses import replace
from typing import get_args

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.kernels import KERNEL_NAMES, Kernel
from svmstudio.core.scaling import SCALE_KINDS, Scaling
from svmstudio.core.settings import Settings, TradeOff
from svmstudio.project.project import Project
from svmstudio.project.scenes import Control, Draft, Question, Scene
from svmstudio.project.view import Candidate, Layer, PinnedModel, Tuning, View

AWKWARD_TEXT = [
    "=1+1", "-x", "+", "@SUM(A1)", "'=quoted", "a,b;c", 'say "hi"', "<b>bold</b> & co", "\\input{x} 50% $_#^~",
    '""" + str(1/0) + """', "Größe μ₁ 長さ 🐧", "[\n 1,\n 2\n]",
]  # fmt: skip


def every_field():
    """Return what saved/format-1.svmproj holds. No field of that format is at its default everywhere."""
    data = Dataset(
        x=np.array([[0.1, -0.0], [1 / 3, 5e-324], [2.5, 1e100], [-7.0, 3.0]]),
        y=np.array([1.0, -1.0, 1.0, -1.0]),
        ids=np.array([1, 2, 5, 9]),
        test=np.array([False, False, True, False]),
        feature_names=("bill length", "Größe"),
        target_name="species",
        class_names=("Gentoo", "Adélie"),
        image_shape=(1, 2),
        credit="Typed for this test",
    )
    steps = np.arange(2_100)
    curve = replace(Dataset.of(steps[:, None] % 7 / 7, steps % 3, ("t",), task="regress"), test=steps % 5 == 0)
    settings = Settings(
        kernel=Kernel("poly", gamma=0.3, degree=4, coef0=-1.5),
        gamma_is_derived=True,
        scaling=Scaling("standard", (0.1, 0.2), (1 / 7, 3.0)),
        trade_off="budget",
        cost=12.5,
        budget=0.75,
        slack_exponent=1.5,
        class_weights=(2.0, 0.5),
        balanced=True,
    )
    mapped = Settings(Kernel("linear"), feature_map="circle", hard_margin=True)
    view = View(
        layers=frozenset({"slack", "boundary", "hulls"}),
        projection="margin",
        axes=(1, 0),
        window=(-1.0, 2.0, -3.0, 4.5),
        selection=(2, 9),
        snap=True,
        notation="data_mining",
        probe=(0.25, 0.5),
        candidates=(Candidate((1.0, -2.0), 0.5, widened=False),),
        pinned=PinnedModel(data, mapped),
        truth="circle",
        page="tune",
        hide_answer=True,
        tuning=Tuning(folds=3, seed=7, over_gamma=False, shift=(1, -2)),
        signed_matrix=not View.signed_matrix,
        lift="squares",
        camera=(10.0, 45.0),
    )
    scenes = (
        Scene("Hard", "No *slack*.", data, mapped, View(), ("cost", "tools"), Question("How wide?", "width", "2/‖β‖")),
        Scene("Tube", "", curve, Settings(epsilon=0.25), View(), draft=Draft(curve, Settings(cost=2), View())),
    )
    return Project(data, settings, view, "Every field", scenes, scene=1)


def random_project(seed):
    rng = np.random.default_rng(seed)

    def pick(options):
        return options[rng.integers(len(options))]

    def positive():
        return float(10 ** rng.uniform(-8, 8))

    def state():
        n, p, task = pick([0, 1, 7, 40, 2_100]), pick([1, 2, 5]), pick(["classify", "regress"])
        data = Dataset(
            x=rng.normal(size=(n, p)) * 10.0 ** rng.integers(-30, 30, size=p),
            y=rng.choice([-1.0, 1.0], n) if task == "classify" else rng.normal(size=n),
            ids=np.cumsum(rng.integers(1, 4, n)),
            test=rng.random(n) < 0.2,
            feature_names=tuple(pick(AWKWARD_TEXT) for _ in range(p)),
            task=task,
            class_names=(pick(AWKWARD_TEXT), pick(AWKWARD_TEXT)),
        )
        settings = Settings(
            Kernel(pick(KERNEL_NAMES), positive(), pick(range(1, 21)), rng.normal()),
            scaling=Scaling.derived(pick(SCALE_KINDS), data.x),
            trade_off=pick(get_args(TradeOff)) if task == "classify" else "cost",
            cost=positive(),
            slack_exponent=1 + rng.random(),
            epsilon=positive(),
        )
        view = View(
            layers=frozenset(layer for layer in get_args(Layer) if rng.random() < 0.5),
            window=pick([None, (-positive(), positive(), -positive(), positive())]),
            selection=tuple(data.ids[:3]),
            probe=pick([None, tuple(rng.normal(size=p))]),
            pinned=pick([None, PinnedModel(data.taking(~data.test), settings)]),
        )
        return data, settings, view

    scenes = [Scene(pick(AWKWARD_TEXT), "", *state(), (pick(get_args(Control)),)) for _ in range(rng.integers(3))]
    return Project(*state(), pick(AWKWARD_TEXT), tuple(scenes))
