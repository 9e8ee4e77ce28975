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
    module: str
    function: str
    """The function of that module of this package which returns the scenes."""


LESSONS = {
    "01-hyperplanes": Lesson("Hyperplanes, sides and distance", "on_margins", "hyperplanes"),
    "02-many-lines": Lesson("Many lines: which is best?", "on_margins", "many_lines"),
    "03-maximal-margin": Lesson("The maximal margin", "on_margins", "maximal_margin"),
    "04-dual": Lesson("The dual: only support vectors matter", "on_margins", "dual"),
    "05-slack": Lesson("When no line separates", "on_margins", "slack"),
    "06-cost": Lesson("What C does", "on_margins", "cost"),
    "07-lifting": Lesson("Lifting the circle", "on_kernels", "lifting"),
    "08-kernel-trick": Lesson("The kernel trick", "on_kernels", "kernel_trick"),
    "09-gallery": Lesson("A gallery of kernels", "on_kernels", "gallery"),
    "10-overfitting": Lesson("Overfitting and cross-validation", "on_practice", "overfitting"),
    "11-losses": Lesson("The hinge loss and its relatives", "on_practice", "losses"),
    "12-regression": Lesson("Regression", "on_practice", "regression"),
    "13-digits": Lesson("Many dimensions: digits", "on_practice", "digits"),
    "14-smo": Lesson("Be the solver: SMO", "on_solving", "smo"),
}


def build_lesson(name: str) -> Project:
    """Return a lesson as a project at its first scene. Nothing is solved, so the window can call this."""
    scenes = tuple(map(_with_live_numbers, marked_scenes(name)))
    return replace(as_project(scenes[0]), title=LESSONS[name].title, scenes=scenes)


def marked_scenes(name: str) -> list[Scene]:
    """Return a lesson's scenes as they are written, with each number still marked as a `CLAIM`."""
    lesson = LESSONS[name]
    module = importlib.import_module(f"svmstudio.lessons.{lesson.module}")
    scenes: list[Scene] = getattr(module, lesson.function)()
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
