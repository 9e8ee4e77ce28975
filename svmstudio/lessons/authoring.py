"""Short ways to write a scene, and the points and views that several lessons share."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.project.samples import SAMPLES
from svmstudio.project.scenes import (
    CHOICE_LETTERS,
    CanvasLabel,
    Control,
    Draft,
    LabelKind,
    Question,
    Scene,
    SceneStep,
    layout_showing,
)
from svmstudio.project.view import DEFAULT_LAYERS, Layer, View

HARD = Settings(Linear(), CSVC(hard_margin=True))
POSITIVE = 1
"""The index of class +1."""


def linear(cost: float, **values: Any) -> Settings:
    """Return a linear classifier with this C. `values` are further parameters of the formulation."""
    return Settings(Linear(), CSVC(cost=cost, **values))


def rbf(cost: float, gamma: float) -> Settings:
    return Settings(RBF(gamma), CSVC(cost=cost))


def two_classes(positive: list[tuple[float, float]], negative: list[tuple[float, float]]) -> Dataset:
    return Dataset.of_targets(positive + negative, [1] * len(positive) + [-1] * len(negative))


def sample(name: str, size: int | None = None, noise: float | None = None, seed: int = 0) -> Dataset:
    """Return an example's points to three decimals, which are the same on every machine."""
    data = SAMPLES[name].generate(size, noise, seed)
    # Adding 0 turns −0 into 0.
    x = np.round(data.points(), 3) + 0.0
    if data.task != "regress":
        return replace(data, x=x)
    targets = np.round(data.targets, 3) + 0.0
    return Dataset.of_targets(x, targets, data.feature_names, data.task)


def showing(*more: Layer, **changes: Any) -> View:
    """Return a view with the default layers and these."""
    return View(DEFAULT_LAYERS | set(more), **changes)


def only(*layers: Layer, **changes: Any) -> View:
    """Return a view with these layers alone."""
    return View(frozenset(layers), **changes)


def with_layers(view: View, *more: Layer) -> View:
    return replace(view, layers=view.layers | set(more))


def hidden(view: View) -> View:
    return replace(view, hide_answer=True)


def scene(
    title: str,
    caption: str,
    state: tuple[Dataset, Settings, View],
    *controls: Control,
    ask: tuple[str, str, str] | None = None,
    **fields: Any,
) -> Scene:
    """Return a scene. `ask` is a prompt, a quantity and an explanation, and `fields` are further fields of `Scene`.

    Unless a layout is given, it shows the canvas, and beside it any view that is open.
    """
    question = Question(*ask) if ask else None
    usual = Scene(title, caption, *state, controls, question, layout=layout_showing(state[2]), follows_notation=True)
    written = replace(usual, **fields)
    return replace(written, steps=tuple(_in_layout_of(written, each) for each in written.steps))


def _in_layout_of(scene: Scene, step: SceneStep) -> SceneStep:
    """Return the step with a view as large as its scene's, as it would be if an author had captured it."""
    if not step.state or step.state.view.page != scene.view.page:
        return step
    view = replace(step.state.view, fills_window=scene.view.fills_window)
    return replace(step, state=replace(step.state, view=view))


def choice(prompt: str, choices: tuple[str, ...], right: str, explanation: str) -> Question:
    """Return a multiple-choice question, for a scene's `question`. `right` is a letter."""
    return Question(prompt, "", explanation, choices, CHOICE_LETTERS.index(right))


def step(caption: str = "", *labels: CanvasLabel, state: tuple[Dataset, Settings, View] | None = None) -> SceneStep:
    """Return a step that adds these words and labels, and perhaps shows another state."""
    return SceneStep(caption, labels, Draft(*state) if state else None)


def label(kind: LabelKind, *points: int, text: str = "") -> CanvasLabel:
    return CanvasLabel(kind, points, text)


def dot(name: str, across: float, up: float) -> CanvasLabel:
    """Return a label that marks a place where there is no data point, and names it."""
    return CanvasLabel("place", text=name, place=(across, up))


def note(text: str, across: float, up: float) -> CanvasLabel:
    """Return a label that stands at a place on the canvas."""
    return CanvasLabel("note", text=text, place=(across, up))


EIGHT_POINTS = two_classes([(3, 3), (3, 5), (6, 3), (8, 2)], [(2, 0), (-1, 3), (0, 0), (-2, 1)])
"""Its hard margin has β = (1/2, 1/2) and β₀ = −2, and its support vectors are points 1, 5 and 6."""
WITH_STRAY = EIGHT_POINTS.adding([(0, 1)], POSITIVE)
"""With a ninth point, of class +1, inside the other class's hull."""
GRID_WINDOW = (-3.0, 9.0, -1.2, 6.2)
GRID_VIEW = showing("numbers", "grid", window=GRID_WINDOW, snap=True)
SLACK_VIEW = with_layers(GRID_VIEW, "slack")
PLAIN_LAYERS: tuple[Layer, ...] = ("field", "boundary", "legend")
"""Where the shape of the boundary is the point, rings and margins would only crowd it."""
