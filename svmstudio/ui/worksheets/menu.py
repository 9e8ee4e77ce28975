"""The commands that export sheets and start exercises. What they need is imported when they are first used."""

from functools import partial

from svmstudio.ui.commands import Command
from svmstudio.ui.window import Window


def install(window: Window) -> None:
    def export(answers: bool) -> None:
        from svmstudio.ui.worksheets.actions import export_sheet

        export_sheet(window, answers=answers)

    def export_assignment() -> None:
        from svmstudio.ui.worksheets.actions import ask_for_assignment

        ask_for_assignment(window)

    def new_exercise() -> None:
        from svmstudio.ui.worksheets.actions import ask_for_exercise

        ask_for_exercise(window)

    window.commands.add(
        Command(
            "export_questions",
            "&Question sheet…",
            partial(export, False),
            "File/Export",
            350,
            tip="The problem and its questions, to hand out, as PDF, LaTeX or Markdown",
        ),
        Command(
            "export_answers",
            "&Answer sheet…",
            partial(export, True),
            "File/Export",
            351,
            tip="The worked solution, as PDF, LaTeX or Markdown",
        ),
        Command(
            "export_assignment",
            "Assignment with a &key…",
            export_assignment,
            "File/Export",
            352,
            tip="Several problems with the questions that you choose, in a version for each student",
        ),
        Command(
            "new_exercise",
            "New &exercise…",
            new_exercise,
            "Examples",
            410,
            tip="A small problem on an integer grid, with tidy answers",
        ),
    )
