"""Playing and editing scenes, as functions from one project to the next.

A project with scenes is always at one of them. Its own points, settings and view are the user's version of that scene.
"""

import itertools
from dataclasses import replace
from typing import Any

from svmstudio.project.project import Project
from svmstudio.project.scenes import Draft, Scene
from svmstudio.project.view import without_navigation


def current(project: Project) -> Scene | None:
    return project.scenes[project.scene] if project.scenes else None


def is_changed(project: Project) -> bool:
    """Return whether what is on show differs from its scene by more than where the user is looking."""
    scene = current(project)
    return scene is not None and not (
        poses_same_problem(project) and without_navigation(project.view) == without_navigation(scene.view)
    )


def poses_same_problem(project: Project) -> bool:
    """Return whether the model on show is the one that the scene's caption and question were written for."""
    scene = current(project)
    return scene is not None and scene.settings == project.settings and scene.data == project.data


def as_project(scene: Scene) -> Project:
    """Return the scene as a project of its own."""
    return Project(scene.data, scene.settings, scene.view, scene.title)


def stepped(project: Project, index: int) -> Project:
    """Return the project at another scene, as that was captured. Changes to this one stay with it, as its draft."""
    if is_changed(project):
        project = revised(project, draft=Draft(project.data, project.settings, project.view))
    return _showing(replace(project, scene=index), project.scenes[index])


def reset(project: Project) -> Project:
    """Return the project with its scene as it was captured, and the user's changes to that dropped."""
    return _showing(revised(project, draft=None), project.scenes[project.scene])


def resumed(project: Project) -> Project:
    """Return the project with the scene's draft back on show."""
    draft = project.scenes[project.scene].draft
    return _showing(revised(project, draft=None), draft) if draft else project


def rewound(project: Project) -> Project:
    """Return the same document at its first scene, so that two can be compared whichever scenes they show."""
    return stepped(project, 0) if project.scenes else project


def ready_to_play(project: Project) -> Project:
    """Return a file's project at its first scene, unless it was saved in the middle of a change."""
    return project if is_changed(project) else rewound(project)


def compared_content(project: Project) -> Project:
    """Return the project without where the user is looking: which scene is shown, and the navigation of each draft."""
    first = rewound(project)
    scenes = tuple(
        replace(scene, draft=replace(scene.draft, view=without_navigation(scene.draft.view))) if scene.draft else scene
        for scene in first.scenes
    )
    return replace(first, view=without_navigation(first.view), scenes=scenes)


def without_drafts(project: Project) -> tuple[Scene, ...]:
    """Return the scenes as they were captured."""
    return tuple(replace(scene, draft=None) for scene in project.scenes)


def authored_content(project: Project) -> object:
    """Return what the user has made: the points and the scenes, but not the live settings or which scene is shown."""
    if not project.scenes:
        return project.data
    return [(replace(scene, draft=None), (scene.draft or scene).data) for scene in rewound(project).scenes]


def captured(project: Project) -> Project:
    """Return the project with what is on show as a new scene, after the present one."""
    index = project.scene + 1 if project.scenes else 0
    taken = {scene.title for scene in project.scenes}
    titles = (f"Scene {number}" for number in itertools.count(len(project.scenes) + 1))
    title = next(title for title in titles if title not in taken)
    scene = Scene(title, "", project.data, project.settings, project.view)
    return replace(project, scenes=(*project.scenes[:index], scene, *project.scenes[index:]), scene=index)


def updated(project: Project) -> Project:
    """Return the project with what is on show as the present scene."""
    return revised(project, data=project.data, settings=project.settings, view=project.view, draft=None)


def revised(project: Project, **changes: Any) -> Project:
    """Return the project with other fields for the present scene."""
    scenes = list(project.scenes)
    scenes[project.scene] = replace(scenes[project.scene], **changes)
    return replace(project, scenes=tuple(scenes))


def moved(project: Project, index: int) -> Project:
    """Return the project with the present scene at this place in the order."""
    scenes = list(project.scenes)
    scenes.insert(index, scenes.pop(project.scene))
    return replace(project, scenes=tuple(scenes), scene=index)


def deleted(project: Project) -> Project:
    """Return the project without the present scene. Deleting the only one leaves the canvas as it is."""
    scenes = project.scenes[: project.scene] + project.scenes[project.scene + 1 :]
    rest = replace(project, scenes=scenes, scene=max(min(project.scene, len(scenes) - 1), 0))
    return _showing(rest, scenes[rest.scene]) if scenes else rest


def _showing(project: Project, state: Scene | Draft) -> Project:
    return replace(project, data=state.data, settings=state.settings, view=state.view)
