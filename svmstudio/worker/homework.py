"""The jobs that work a problem through, judge an answer to it, and make a new one."""

from dataclasses import dataclass

from svmstudio.analysis.worked.document import Worksheet
from svmstudio.analysis.worked.illustration import exercise_project
from svmstudio.analysis.worked.sheets import answer_sheet, question_sheet
from svmstudio.core.exact.checking import Judgement, check_hyperplane, check_multipliers
from svmstudio.core.model import Model
from svmstudio.project.project import Project
from svmstudio.worker.process import JobContext


@dataclass(frozen=True)
class TypedAnswer:
    """What was typed: μ for each training row, or else β followed by β₀."""

    is_hyperplane: bool
    texts: tuple[str, ...]


def work_through(_: JobContext, project: Project, model: Model | None) -> Worksheet:
    """Return the worked solution, or with no model the questions alone."""
    return answer_sheet(project, model) if model else question_sheet(project)


def judge(_: JobContext, project: Project, model: Model, attempt: TypedAnswer) -> Judgement:
    if attempt.is_hyperplane:
        return check_hyperplane(project.data, project.settings, model, attempt.texts[:-1], attempt.texts[-1])
    return check_multipliers(project.data, project.settings, model, attempt.texts)


def new_exercise(_: JobContext, kind: str, seed: int) -> Project:
    return exercise_project(kind, seed)
