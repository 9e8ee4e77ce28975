"""Scenes: saved states of a project, each with a caption and perhaps a question."""

from dataclasses import dataclass
from typing import Literal

from svmstudio.core.dataset import Dataset
from svmstudio.core.settings import Settings
from svmstudio.project.view import View, check_agreement

Control = Literal[
    "tools", "kernel", "cost", "hard_margin", "gamma", "degree", "coef0", "slack_exponent", "epsilon", "scaling",
]  # fmt: skip


@dataclass(frozen=True)
class Draft:
    """The user's changed version of a scene."""

    data: Dataset
    settings: Settings
    view: View

    def __post_init__(self) -> None:
        check_agreement(self.data, self.settings, self.view)


@dataclass(frozen=True)
class Question:
    """A scene's question. The answer is not stored: it is read from the model."""

    prompt: str
    quantity: str
    explanation: str = ""


@dataclass(frozen=True)
class Scene:
    """A saved state, with what to say about it and the controls to offer."""

    title: str
    caption: str
    data: Dataset
    settings: Settings
    view: View
    controls: tuple[Control, ...] = ()
    question: Question | None = None
    draft: Draft | None = None
    """The user's changes to this scene, kept when they stepped to another."""

    def __post_init__(self) -> None:
        check_agreement(self.data, self.settings, self.view)
