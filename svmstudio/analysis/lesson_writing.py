"""Bringing other data, and the scenes of other lessons, into a lesson."""

from collections.abc import Sequence
from dataclasses import replace

from svmstudio.analysis import scenes
from svmstudio.project.project import Project
from svmstudio.project.scenes import Scene


def with_other_data(lesson: Project, opened: Project) -> Project:
    """Return the lesson with another project's points, model and view on show. Its scenes stay as they are."""
    return replace(lesson, data=opened.data, settings=opened.settings, view=opened.view)


def with_scenes_added(project: Project, added: Sequence[Scene]) -> Project:
    """Return the project at the first of these scenes, which follow the present one.

    Points that no scene holds yet become the first scene, so that they are not lost.
    """
    copies = tuple(replace(scene, draft=None) for scene in added)
    if not project.scenes and not len(project.data):
        return replace(with_other_data(project, scenes.as_project(copies[0])), scenes=copies)
    lesson = project if project.scenes else scenes.captured(project)
    index = lesson.scene + 1
    return scenes.stepped(replace(lesson, scenes=(*lesson.scenes[:index], *copies, *lesson.scenes[index:])), index)


def own_copy(lesson: Project) -> Project:
    """Return a copy of a built-in lesson to rewrite, under a title of its own."""
    return replace(lesson, title=f"{lesson.title} (my copy)")
