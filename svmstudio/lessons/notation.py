"""The built-in lessons' texts in the user's notation."""

from dataclasses import replace
from functools import cache

from svmstudio.core.errors import StudioError
from svmstudio.lessons.catalogue import LESSONS, build_lesson
from svmstudio.project.notation import in_notation
from svmstudio.project.project import Project
from svmstudio.project.scenes import Scene


def scene_in_notation(scene: Scene, project: Project) -> Scene:
    """Return one of the project's scenes in its notation. Any text that a user wrote or changed stays as it is."""
    notation = project.view.notation

    def say(text: str) -> str:
        respelled = in_notation(text, notation)
        return respelled if respelled != text and text in _built_in_texts(project.title) else text

    question = scene.question
    if question:
        question = replace(question, prompt=say(question.prompt), explanation=say(question.explanation))
    view = replace(scene.view, notation=notation)
    return replace(scene, title=say(scene.title), caption=say(scene.caption), question=question, view=view)


@cache
def _built_in_texts(lesson_title: str) -> frozenset[str]:
    names = [name for name, lesson in LESSONS.items() if lesson.title == lesson_title]
    try:
        scenes = [scene for name in names for scene in build_lesson(name).scenes]
    except StudioError:
        # A saved copy of a lesson still opens when the lesson's own data file is missing.
        return frozenset()
    questions = [scene.question for scene in scenes if scene.question]
    of_scenes = {text for scene in scenes for text in (scene.title, scene.caption)}
    of_questions = {text for question in questions for text in (question.prompt, question.explanation)}
    return frozenset(of_scenes | of_questions)
