"""A scene's words in the user's notation."""

from dataclasses import replace

from svmstudio.analysis.captions import caption_in_notation
from svmstudio.project.project import Project
from svmstudio.project.scenes import CanvasLabel, Scene


def scene_in_notation(scene: Scene, project: Project) -> Scene:
    """Return one of the project's scenes in its notation. Unless the scene follows that, its words stay as they are."""
    notation = project.view.notation
    if scene.view.notation != notation:
        scene = replace(scene, view=replace(scene.view, notation=notation))
    if not scene.follows_notation or notation == "statistics":
        return scene

    def say(text: str) -> str:
        return caption_in_notation(text, notation)

    def respelled(labels: tuple[CanvasLabel, ...]) -> tuple[CanvasLabel, ...]:
        return tuple(replace(label, text=say(label.text)) for label in labels)

    question = scene.question
    if question:
        choices = tuple(map(say, question.choices))
        question = replace(
            question, prompt=say(question.prompt), explanation=say(question.explanation), choices=choices
        )
    return replace(
        scene,
        title=say(scene.title),
        caption=say(scene.caption),
        question=question,
        labels=respelled(scene.labels),
        steps=tuple(replace(step, caption=say(step.caption), labels=respelled(step.labels)) for step in scene.steps),
        suggestion=say(scene.suggestion),
        notes=say(scene.notes),
    )
