"""What the worksheet commands do: export a sheet or an assignment, or start a new exercise."""

from functools import partial
from pathlib import Path

from svmstudio.analysis.class_wording import binary_title
from svmstudio.analysis.worked.illustration import exercise_project
from svmstudio.analysis.worked.sheets import check_size, shows_solution
from svmstudio.core.errors import StudioError
from svmstudio.files.writers.sheets.naming import KINDS, figure_name, kind_of
from svmstudio.project.project import Project
from svmstudio.ui.exporting.long_job import LongJob
from svmstudio.ui.exporting.saving import save_long_export
from svmstudio.ui.window import Window
from svmstudio.ui.worksheets.assignment_dialog import AssignmentDialog
from svmstudio.ui.worksheets.exercise_dialog import ExerciseDialog
from svmstudio.ui.worksheets.printing import print_sheet
from svmstudio.worker.jobs import call


def export_sheet(window: Window, *, answers: bool) -> None:
    title = "Answer sheet" if answers else "Question sheet"
    try:
        check_size(window.session.committed)
    except StudioError as error:
        window.warn(title, str(error))
        return
    save = partial(save_sheet, window, answers=answers)
    window.documents.ask_destination(title, KINDS, save, "-answers" if answers else "-questions")


def save_sheet(window: Window, path: Path, *, answers: bool) -> None:
    project = window.session.committed
    remarks = []
    if machine := binary_title(project):
        remarks.append(f"It covers only the machine {machine}.")
    if kind_of(path) != ".pdf":
        remarks.append(f"Its figure is {figure_name(path)}.")
    save_long_export(window, path, print_sheet, project, path, answers, remark=" ".join(remarks))


def ask_for_assignment(window: Window) -> None:
    (window.findChild(AssignmentDialog) or AssignmentDialog(window)).open()


def ask_for_exercise(window: Window) -> None:
    dialog = ExerciseDialog(window)

    def make() -> None:
        hidden = dialog.hidden.isChecked()

        def start(project: Project) -> None:
            # Only the solution of the SVM can be typed and checked. Other questions are read on the worked page.
            page = "answer" if hidden and shows_solution(project) else "worked"
            window.documents.replace(project.with_view(hide_answer=hidden, page=page))

        job = LongJob(window, "New exercise", "the exercise")
        job.run(call, exercise_project, dialog.kind.value, dialog.seed.value(), done=start)

    dialog.accepted.connect(make)
    dialog.open()
