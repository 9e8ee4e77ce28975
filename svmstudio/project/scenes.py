"""Scenes: saved states of a project, each with a caption and perhaps a question."""

from dataclasses import dataclass

from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.registry import FORMULATIONS
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.settings import Settings
from svmstudio.project.view import View, check_agreement

Control = str
"""The id of a control that a scene can offer: one of `control_ids()`."""


def control_ids() -> tuple[Control, ...]:
    """Return the fixed controls, and one for each parameter of any kernel or formulation. The ids are saved."""
    kernel_parameters = [parameter.name for kernel in KERNELS.values() for parameter in kernel.parameters]
    formulation_parameters = [parameter.name for each in FORMULATIONS.values() for parameter in each.parameters]
    fixed = ["tools", "kernel", "formula", "feature_map", "cost", "hard_margin"]
    ids = [*fixed, *kernel_parameters, *formulation_parameters, "scaling"]
    return tuple(dict.fromkeys(ids))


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
