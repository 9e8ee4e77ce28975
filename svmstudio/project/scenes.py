"""Scenes: saved states of a project, each with a layout, words, labels on the canvas and perhaps a question.

A scene's title is plain text. Its other words are Markdown with formulas and live numbers: see `analysis/captions.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from svmstudio.core.dataset import LARGEST_VALUE, Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.formulations.registry import FORMULATIONS
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.settings import Settings
from svmstudio.project.view import View, check_agreement

Control = str
"""The id of a control that a scene can offer: one of `control_ids()`."""
SceneLayout = Literal["canvas", "view", "both", "text"]
"""What stands beside the words. The view is the page that is open, or else the table of multipliers."""
Readout = Literal[
    "verdict", "support", "weights", "intercept", "norm", "width", "rho", "errors", "test_errors", "total_slack",
    "objective", "dual", "probe", "line_clearance",
]  # fmt: skip
LabelKind = Literal[
    "point", "multiplier", "slack", "distance", "line_distance", "between", "width", "picture", "place", "note"
]  # fmt: skip
LABEL_POINTS: dict[LabelKind, tuple[int, ...]] = {
    "point": (1,),
    "multiplier": (1,),
    "slack": (1,),
    "distance": (1, 0),
    "line_distance": (1, 0),
    "between": (2,),
    "width": (0, 1),
    "picture": (1,),
    "place": (0,),
    "note": (0,),
}
"""How many points each kind of label can name, the usual count first. A distance with none starts at the probe."""
CHOICE_LETTERS = "ABCDEF"
MOST_STEPS = 30
MOST_LABELS = 30
LONGEST_LABEL = 120
LONGEST_SHOWN_TITLE = 200
MOST_IMAGE_BYTES = 8_000_000
IMAGE_SIGNATURES = {"png": b"\x89PNG\r\n\x1a\n", "jpeg": b"\xff\xd8\xff"}


def control_ids() -> tuple[Control, ...]:
    """Return the fixed controls, and one for each parameter of any kernel or formulation. The ids are saved."""
    kernel_parameters = [parameter.name for kernel in KERNELS.values() for parameter in kernel.parameters]
    formulation_parameters = [parameter.name for each in FORMULATIONS.values() for parameter in each.parameters]
    fixed = ["tools", "kernel", "formula", "feature_map", "cost", "hard_margin"]
    ids = [*fixed, *kernel_parameters, *formulation_parameters, "scaling", "view_controls"]
    return tuple(dict.fromkeys(ids))


@dataclass(frozen=True)
class Draft:
    """Another state of a scene: the user's changed version, or what a step shows."""

    data: Dataset
    settings: Settings
    view: View

    def __post_init__(self) -> None:
        check_agreement(self.data, self.settings, self.view)


@dataclass(frozen=True)
class Question:
    """A scene's question. It asks for a quantity, which is read from the model, or else offers choices."""

    prompt: str
    quantity: str = ""
    explanation: str = ""
    choices: tuple[str, ...] = ()
    correct: int = 0
    """The index of the right choice."""

    def __post_init__(self) -> None:
        if self.choices and (self.quantity or not 2 <= len(self.choices) <= len(CHOICE_LETTERS)):
            raise SettingError(f"A multiple-choice question has 2 to {len(CHOICE_LETTERS)} choices, and no quantity.")
        if not 0 <= self.correct < max(len(self.choices), 1):
            raise SettingError("The right answer must be one of the question's choices.")


@dataclass(frozen=True)
class CanvasLabel:
    """Something that a scene points out on the canvas. It follows its points and the solution."""

    kind: LabelKind
    points: tuple[int, ...] = ()
    """Point numbers."""
    text: str = ""
    """One line of plain text, which may hold live numbers. Without it, the label states its own value."""
    place: tuple[float, float] = (0.0, 0.0)
    """Where a note or a dot stands, in the units of the axes."""

    def __post_init__(self) -> None:
        counts = sorted(LABEL_POINTS[self.kind])
        if len(self.points) not in counts or not all(0 < number < 10**16 for number in self.points):
            noun = "point number" if counts[-1] == 1 else "point numbers"
            raise SettingError(f"This label takes {' or '.join(map(str, counts))} {noun}.")
        if len(self.text) > LONGEST_LABEL:
            raise SettingError(f"A label can have at most {LONGEST_LABEL} characters.")
        if not all(abs(value) <= LARGEST_VALUE for value in self.place):
            raise SettingError(f"A label's place must be between {-LARGEST_VALUE:g} and {LARGEST_VALUE:g}.")

    @property
    def has_place(self) -> bool:
        """Whether it stands at a place of its own, and not at a point."""
        return LABEL_POINTS[self.kind] == (0,)


@dataclass(frozen=True)
class SceneStep:
    """What one more click adds to a scene."""

    caption: str = ""
    labels: tuple[CanvasLabel, ...] = ()
    state: Draft | None = None
    """The points, model and view from this step on. None leaves them as they are."""


@dataclass(frozen=True)
class SceneImage:
    """A picture that is kept in the project."""

    content: bytes
    description: str = ""
    """Plain text, for those who cannot see the picture."""

    def __post_init__(self) -> None:
        if not self.content.startswith(tuple(IMAGE_SIGNATURES.values())):
            raise SettingError("A scene's image must be a PNG or a JPEG.")
        if len(self.content) > MOST_IMAGE_BYTES:
            raise SettingError(f"A scene's image can take at most {MOST_IMAGE_BYTES // 10**6} MB.")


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
    layout: SceneLayout = "canvas"
    readouts: tuple[Readout, ...] = ()
    labels: tuple[CanvasLabel, ...] = ()
    steps: tuple[SceneStep, ...] = ()
    """Step 0 is the scene itself, and step k adds `steps[k - 1]`."""
    suggestion: str = ""
    """The thing to try. It appears with the last step."""
    image: SceneImage | None = None
    """It stands beside the words in the text layout."""
    notes: str = ""
    """For the speaker alone."""
    follows_notation: bool = False
    """Its β, β₀ and μ are shown as w, b and α to those who have chosen that notation."""

    def __post_init__(self) -> None:
        check_agreement(self.data, self.settings, self.view)
        if len(self.steps) > MOST_STEPS:
            raise SettingError(f"A scene can have at most {MOST_STEPS} steps.")
        if len(self.labels_at(len(self.steps))) > MOST_LABELS:
            raise SettingError(f"A scene can have at most {MOST_LABELS} labels.")
        if self.view.fills_window != (self.layout == "view"):
            object.__setattr__(self, "view", replace(self.view, fills_window=self.layout == "view"))

    @property
    def is_picture_alone(self) -> bool:
        """Whether it has no words and no controls to stand beside its picture, which then takes the whole width."""
        words = (*self.captions_at(len(self.steps)), self.suggestion, self.question, self.readouts)
        return self.layout != "text" and not any(words) and set(self.controls) <= {"view_controls"}

    @property
    def shown_title(self) -> str:
        """The title on one line. That of a file may have any length, and is cut."""
        line = " ".join(self.title[:LONGEST_SHOWN_TITLE].split())
        return f"{line}…" if len(self.title) > LONGEST_SHOWN_TITLE else line

    def state_at(self, step: int) -> Draft:
        """Return the points, the model and the view after so many steps."""
        states = [each.state for each in self.steps[:step] if each.state]
        return states[-1] if states else Draft(self.data, self.settings, self.view)

    def captions_at(self, step: int) -> tuple[str, ...]:
        return tuple(filter(None, (self.caption, *(each.caption for each in self.steps[:step]))))

    def words_at(self, step: int) -> str:
        """Return the captions so far as one text, each starting a paragraph."""
        return "\n\n".join(self.captions_at(step))

    def reworded(self, change: Callable[[str], str]) -> "Scene":
        """Return the scene with a change made to each of its texts."""

        def relabelled(labels: tuple[CanvasLabel, ...]) -> tuple[CanvasLabel, ...]:
            return tuple(replace(label, text=change(label.text)) for label in labels)

        question = self.question
        if question:
            texts = (change(question.prompt), question.quantity, change(question.explanation))
            question = Question(*texts, tuple(map(change, question.choices)), question.correct)
        return replace(
            self,
            title=change(self.title),
            caption=change(self.caption),
            question=question,
            labels=relabelled(self.labels),
            steps=tuple(SceneStep(change(step.caption), relabelled(step.labels), step.state) for step in self.steps),
            suggestion=change(self.suggestion),
            notes=change(self.notes),
        )

    def labels_at(self, step: int) -> tuple[CanvasLabel, ...]:
        return (*self.labels, *(label for each in self.steps[:step] for label in each.labels))


def layout_showing(view: View) -> SceneLayout:
    """Return the layout that shows what is open in this view."""
    if view.fills_window:
        return "view"
    return "both" if view.page else "canvas"
