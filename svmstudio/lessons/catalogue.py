"""The list of lessons. A lesson's module is imported only when it is opened, which keeps the launch short."""

import importlib
import itertools
import re
from dataclasses import dataclass, replace

from svmstudio.analysis.scenes import as_project
from svmstudio.project.project import Project
from svmstudio.project.scenes import Scene

CLAIM = re.compile(r"\[([−0-9(][^\[\]|]*)\|([a-z][^\[\]|]*)\]")
"""A live number in a lesson's words, with the value that it should have at first: [2.83|width] or [1/4|mu 1:fraction].

The scene gets the live number alone. The tests play each scene, and check the value against the model.
"""


@dataclass(frozen=True)
class Lesson:
    title: str
    counts_words: bool = False
    """Whether building it imports scikit-learn. That would pause the window, so a worker builds such a lesson."""


LESSONS = {
    "hyperplanes": Lesson("Hyperplanes, sides and distance"),
    "many_lines": Lesson("Many lines: which is best?"),
    "maximal_margin": Lesson("The maximal margin"),
    "lagrangian": Lesson("The Lagrangian"),
    "dual": Lesson("The dual: only support vectors matter"),
    "slack": Lesson("Slack: when no line separates"),
    "cost": Lesson("The soft margin and its cost C"),
    "lifting": Lesson("Lifting the circle"),
    "kernel_trick": Lesson("The kernel trick"),
    "valid_kernels": Lesson("Which kernels are valid?"),
    "gallery": Lesson("A gallery of kernels"),
    "overfitting": Lesson("Overfitting and cross-validation"),
    "losses": Lesson("The hinge loss and its relatives"),
    "regression": Lesson("Regression"),
    "digits": Lesson("Many dimensions: digits"),
    "text": Lesson("Classifying text", counts_words=True),
    "several_classes": Lesson("Several classes"),
    "probabilities": Lesson("Probabilities"),
    "nu_and_novelty": Lesson("ν, and novelty detection"),
    "smo": Lesson("Be the solver: SMO"),
}
"""In the order of teaching. Each name is a module of this package, whose function `scenes` returns the lesson."""


def build_lesson(name: str) -> Project:
    """Return a lesson as a project at its first scene. Nothing is solved."""
    scenes = tuple(map(_with_live_numbers, marked_scenes(name)))
    return replace(as_project(scenes[0]), title=LESSONS[name].title, scenes=scenes)


def marked_scenes(name: str) -> list[Scene]:
    """Return a lesson's scenes as they are written, with each number still marked as a `CLAIM`."""
    scenes: list[Scene] = importlib.import_module(f"svmstudio.lessons.{name}").scenes()
    return scenes


def lesson_after(project: Project) -> str | None:
    """Return the name of the lesson that follows, if this project is one of them."""
    return _neighbour(project, list(LESSONS))


def lesson_before(project: Project) -> str | None:
    return _neighbour(project, list(reversed(LESSONS)))


def _neighbour(project: Project, names: list[str]) -> str | None:
    following = {LESSONS[name].title: after for name, after in itertools.pairwise(names)}
    return following.get(project.title) if project.scenes else None


def _with_live_numbers(scene: Scene) -> Scene:
    return scene.reworded(lambda text: CLAIM.sub(r"{{\2}}", text))
