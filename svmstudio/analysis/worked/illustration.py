"""How a problem is pictured: on a sheet, and as a new exercise on the canvas."""

from dataclasses import replace

from svmstudio.analysis.class_wording import naming_machine
from svmstudio.analysis.worked.new_point import new_point_of
from svmstudio.core.exercises.fresh import make_exercise
from svmstudio.project.editing import blank_homework
from svmstudio.project.machines import binary_project
from svmstudio.project.project import Project, is_drawn_whole
from svmstudio.project.sheet_questions import ON_THE_KERNEL, SOLVING, QuestionName, SheetQuestions
from svmstudio.project.view import Layer, View

POINTS_ALONE: frozenset[Layer] = frozenset({"numbers", "grid", "legend"})
SOLVED: frozenset[Layer] = POINTS_ALONE | {"boundary", "margins", "band", "support", "slack"}
_QUESTIONS_OF_KINDS: dict[str, tuple[QuestionName, ...]] = {"smo": ("smo",), "kernel": ON_THE_KERNEL}


def sheet_problem(project: Project) -> Project:
    """Return the problem that a sheet states. Of several classes it is one machine's, and the title names that."""
    return replace(binary_project(project), title=naming_machine(project, project.title), scenes=(), scene=0, step=0)


def with_sheet_view(project: Project, *, answers: bool) -> Project:
    """Return a sheet's problem in a fresh view, so that nothing left on the canvas can give the answer away."""
    questions = project.view.questions
    view = View(
        SOLVED if answers else POINTS_ALONE,
        projection="margin" if answers and not is_drawn_whole(project.data) else "features",
        axes=project.view.axes,
        notation=project.view.notation,
        probe=new_point_of(project) if "classify" in questions.asked else None,
        hide_answer=not answers,
        questions=questions,
        class_looks=project.view.class_looks,
    )
    return replace(project, view=view)


def usual_questions(kind: str) -> SheetQuestions:
    """Return the questions that this kind of exercise is made for."""
    return SheetQuestions(_QUESTIONS_OF_KINDS.get(kind, SOLVING))


def exercise_project(kind: str, seed: int) -> Project:
    exercise = make_exercise(kind, seed)
    view = replace(blank_homework().view, window=None, questions=usual_questions(kind))
    return Project(exercise.data, exercise.settings, view, exercise.title)
