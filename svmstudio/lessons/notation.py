"""A scene's words in the user's notation."""

from dataclasses import replace

from svmstudio.analysis.captions import caption_in_notation
from svmstudio.project.project import Project
from svmstudio.project.scenes import Scene


def scene_in_notation(scene: Scene, project: Project) -> Scene:
    """Return one of the project's scenes in its notation. Unless the scene follows that, its words stay as they are."""
    notation = project.view.notation
    if scene.view.notation != notation:
        scene = replace(scene, view=replace(scene.view, notation=notation))
    if not scene.follows_notation or notation == "statistics":
        return scene
    return scene.reworded(lambda text: caption_in_notation(text, notation))
