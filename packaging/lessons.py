"""Writes resources/lessons. Run it after changing a lesson: python packaging/lessons.py"""

from dataclasses import replace

import lessons_on_kernels as kernels
import lessons_on_margins as margins
from lesson_parts import CLAIM
from svmstudio.analysis.scenes import as_project
from svmstudio.files.lessons import FOLDER, LESSONS
from svmstudio.files.project.project_file import SUFFIX, write_project
from svmstudio.project.project import Project
from svmstudio.project.scenes import Scene

_WRITERS = (
    margins.hyperplanes, margins.many_lines, margins.maximal_margin, margins.dual, margins.slack, margins.cost,
    kernels.lifting, kernels.kernel_trick, kernels.gallery, kernels.overfitting, kernels.losses, kernels.regression,
    kernels.digits,
)  # fmt: skip
MANUSCRIPTS = dict(zip(LESSONS, _WRITERS, strict=True))
"""For each lesson, the function that returns its scenes with their numbers still marked."""


def lesson(name: str) -> Project:
    scenes = tuple(map(_unmarked, MANUSCRIPTS[name]()))
    return replace(as_project(scenes[0]), title=LESSONS[name], scenes=scenes)


def _unmarked(scene: Scene) -> Scene:
    question = scene.question and replace(scene.question, explanation=CLAIM.sub(r"\1", scene.question.explanation))
    return replace(scene, caption=CLAIM.sub(r"\1", scene.caption), question=question)


if __name__ == "__main__":
    for each in LESSONS:
        write_project(FOLDER / f"{each}{SUFFIX}", lesson(each))
