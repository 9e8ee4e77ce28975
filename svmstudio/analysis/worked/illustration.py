"""How a problem is pictured: on a sheet, and as a new exercise on the canvas."""

from dataclasses import replace

from svmstudio.analysis.class_wording import naming_machine
from svmstudio.core.exact.exercises import make_exercise
from svmstudio.project.editing import blank_homework
from svmstudio.project.machines import binary_project
from svmstudio.project.project import Project, is_drawn_whole
from svmstudio.project.view import Layer, View

POINTS_ALONE: frozenset[Layer] = frozenset({"numbers", "grid", "legend"})
SOLVED: frozenset[Layer] = POINTS_ALONE | {"boundary", "margins", "band", "support", "slack"}


def with_sheet_view(project: Project, *, answers: bool) -> Project:
    """Return the project in a fresh view, so that nothing left on the canvas can give the answer away.

    Of several classes it is one machine's problem, and the title names that machine.
    """
    project = replace(binary_project(project), title=naming_machine(project, project.title))
    view = View(
        SOLVED if answers else POINTS_ALONE,
        projection="margin" if answers and not is_drawn_whole(project.data) else "features",
        axes=project.view.axes,
        notation=project.view.notation,
        hide_answer=not answers,
    )
    return replace(project, view=view, scenes=())


def exercise_project(kind: str, seed: int) -> Project:
    exercise = make_exercise(kind, seed)
    return Project(exercise.data, exercise.settings, replace(blank_homework().view, window=None), exercise.title)
