"""Playing and editing scenes, as functions from one project to the next.

A project with scenes is always at one of them. Its own points, settings and view are the user's version of that scene,
at the step that has been reached.
"""

import itertools
from dataclasses import replace
from typing import Any

from svmstudio.analysis.frame import Frame
from svmstudio.core.errors import SettingError
from svmstudio.project.project import Project
from svmstudio.project.scenes import Draft, Scene, SceneLayout, SceneStep, layout_showing
from svmstudio.project.view import View, without_navigation

CAPTURED_CONTROLS = ("tools", "cost", "nu", "gamma", "degree", "epsilon")
"""What a new scene offers, as far as its model has them."""


def current(project: Project) -> Scene | None:
    return project.scenes[project.scene] if project.scenes else None


def current_step(project: Project) -> Scene | SceneStep | None:
    """Return what holds the caption and the labels of the step that has been reached."""
    scene = current(project)
    return scene.steps[project.step - 1] if scene and project.step else scene


def is_changed(project: Project) -> bool:
    """Return whether what is on show differs from its scene by more than where the user is looking."""
    scene = current(project)
    return scene is not None and not (
        poses_same_problem(project) and _unplayed(project.view) == _unplayed(scene.state_at(project.step).view)
    )


def _unplayed(view: View) -> View:
    """Return the view without navigation, which in a scene includes going through its recorded steps of SMO."""
    return replace(without_navigation(view), smo=view.smo.at(0))


def poses_same_problem(project: Project) -> bool:
    """Return whether the model on show is the one that the scene's caption and question were written for."""
    scene = current(project)
    if scene is None:
        return False
    state = scene.state_at(project.step)
    return state.settings == project.settings and state.data == project.data


def shown_layout(project: Project) -> SceneLayout:
    """Return the scene's layout, unless a step or the user has since opened, closed or enlarged a view."""
    scene = current(project)
    view = project.view
    if scene and (view.page, view.fills_window) == (scene.view.page, scene.view.fills_window):
        return scene.layout
    return layout_showing(view)


def starts_hidden(scene: Scene, step: int) -> bool:
    return Frame(as_project(scene, step)).is_hidden


def offers_view_controls(project: Project) -> bool:
    """Return whether the open view keeps its own controls. It does unless it is a scene's, which leaves them out."""
    scene = current(project)
    return not scene or "view_controls" in scene.controls or scene.state_at(project.step).view.page != project.view.page


def steps_left(project: Project) -> int:
    scene = current(project)
    return len(scene.steps) - project.step if scene else 0


def as_project(scene: Scene, step: int = 0) -> Project:
    """Return the scene's state at a step as a project of its own."""
    state = scene.state_at(step)
    return Project(state.data, state.settings, state.view, scene.title)


def stepped(project: Project, index: int, step: int = 0) -> Project:
    """Return the project at another scene, as that was captured. Changes to this one stay with it, as its draft."""
    if is_changed(project):
        project = revised(project, draft=_on_show(project))
    return _showing(replace(project, scene=index, step=step), project.scenes[index].state_at(step))


def as_captured(project: Project, index: int) -> Project:
    """Return the lesson at the start of a scene, in the present notation and without any of the user's changes."""
    lesson = replace(project, scenes=without_drafts(project), scene=index, step=0)
    return _showing(lesson, lesson.scenes[index]).with_view(notation=project.view.notation)


def at_step(project: Project, step: int) -> Project:
    """Return the project at another step of its scene. The user's points and model stay unless the step has its own."""
    scene = project.scenes[project.scene]
    source = scene.state_at(project.step)
    target = scene.state_at(step)
    if source == target:
        return replace(project, step=step)
    fresh = stepped(project, project.scene, step)
    if (source.data, source.settings) != (target.data, target.settings):
        return fresh
    try:
        return replace(fresh, settings=project.settings, data=project.data).with_data(project.data)
    except SettingError:
        # The step's view does not suit the features that the user has chosen since.
        return fresh


def reset(project: Project) -> Project:
    """Return the project with its scene as it was captured, and the user's changes to that dropped."""
    return _showing(revised(project, draft=None), project.scenes[project.scene].state_at(project.step))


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
    view = project.view
    scene = Scene(title, "", project.data, project.settings, view, CAPTURED_CONTROLS, layout=layout_showing(view))
    return replace(project, scenes=(*project.scenes[:index], scene, *project.scenes[index:]), scene=index, step=0)


def updated(project: Project) -> Project:
    """Return the project with what is on show as the present scene, or as the step of it that has been reached."""
    if project.step:
        is_as_before = _is_on_show(project.scenes[project.scene].state_at(project.step - 1), project)
        return revised(revised_step(project, state=None if is_as_before else _on_show(project)), draft=None)
    layout = shown_layout(project)
    return revised(project, data=project.data, settings=project.settings, view=project.view, draft=None, layout=layout)


def with_layout(project: Project, layout: SceneLayout, page: str | None) -> Project:
    """Return the project with another layout for its scene, and this page as its view if the layout has one."""
    scene = project.scenes[project.scene]

    def laid_out(view: View) -> View:
        return replace(view, page=page if layout in ("view", "both") else None, fills_window=layout == "view")

    def following(step: SceneStep) -> SceneStep:
        """A step that opens a view of its own keeps it."""
        state = step.state
        if state and (state.view.page, state.view.fills_window) == (scene.view.page, scene.view.fills_window):
            return replace(step, state=replace(state, view=laid_out(state.view)))
        return step

    project = revised(project, layout=layout, view=laid_out(scene.view), steps=tuple(map(following, scene.steps)))
    return replace(project, view=laid_out(project.view))


def with_new_step(project: Project) -> Project:
    """Return the project at a new step after the present one. The step keeps whatever has been changed."""
    steps = project.scenes[project.scene].steps
    longer = revised(project, steps=(*steps[: project.step], SceneStep(), *steps[project.step :]))
    return updated(replace(longer, step=project.step + 1))


def without_step(project: Project) -> Project:
    """Return the project without the step that has been reached, at the one before."""
    steps = project.scenes[project.scene].steps
    return revised(at_step(project, project.step - 1), steps=steps[: project.step - 1] + steps[project.step :])


def revised_step(project: Project, **changes: Any) -> Project:
    """Return the project with another caption or other labels for the step that has been reached, which may be 0."""
    if not project.step:
        return revised(project, **changes)
    steps = list(project.scenes[project.scene].steps)
    steps[project.step - 1] = replace(steps[project.step - 1], **changes)
    return revised(project, steps=tuple(steps))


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
    rest = replace(project, scenes=scenes, scene=max(min(project.scene, len(scenes) - 1), 0), step=0)
    return _showing(rest, scenes[rest.scene]) if scenes else rest


def _is_on_show(state: Draft, project: Project) -> bool:
    """Return whether the project shows this state. Its notation, and a window that was only fitted, do not count."""
    view = replace(project.view, notation=state.view.notation, window=state.view.window and project.view.window)
    return state == Draft(project.data, project.settings, view)


def _on_show(project: Project) -> Draft:
    return Draft(project.data, project.settings, project.view)


def _showing(project: Project, state: Scene | Draft) -> Project:
    return replace(project, data=state.data, settings=state.settings, view=state.view)
