"""What the lessons are written with.

A number that a lesson states is written as [number|what it is], such as [2.83|width] or [1/4|mu 1]. The files get the
number alone. The tests play each scene, and check the number against the model.
"""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.kernels import Kernel
from svmstudio.core.settings import Settings
from svmstudio.project.samples import SAMPLES
from svmstudio.project.scenes import Control, Question, Scene
from svmstudio.project.view import DEFAULT_LAYERS, Layer, View

CLAIM = re.compile(r"\[([^\[\]|]+)\|([^\[\]|]+)\]")
HARD = Settings(Kernel("linear"), hard_margin=True)


def linear(cost: float, **changes: Any) -> Settings:
    return replace(HARD, hard_margin=False, cost=cost, **changes)


def rbf(cost: float, gamma: float, **changes: Any) -> Settings:
    return Settings(Kernel("rbf", gamma), cost=cost, **changes)


def two_classes(positive: list[tuple[float, float]], negative: list[tuple[float, float]]) -> Dataset:
    return Dataset.of(positive + negative, [1] * len(positive) + [-1] * len(negative))


def sample(name: str, size: int | None = None, noise: float | None = None, seed: int = 0) -> Dataset:
    """Return an example's points to three decimals, which are the same on every machine."""
    data = SAMPLES[name].generate(size, noise, seed)
    return replace(data, x=np.round(data.x, 3) + 0.0, y=np.round(data.y, 3) + 0.0)


def showing(*more: Layer, **changes: Any) -> View:
    """Return the usual picture with further layers."""
    return View(DEFAULT_LAYERS | set(more), **changes)


def only(*layers: Layer, **changes: Any) -> View:
    return View(frozenset(layers), **changes)


def hidden(view: View) -> View:
    return replace(view, hide_answer=True)


def scene(
    title: str,
    caption: str,
    state: tuple[Dataset, Settings, View],
    *controls: Control,
    ask: tuple[str, str, str] | None = None,
) -> Scene:
    """`ask` is the prompt, the quantity and the explanation. With no controls named, the point tools are offered."""
    return Scene(title, caption, *state, controls or ("tools",), Question(*ask) if ask else None)
