"""`svmstudio worksheet`: a question sheet or a worked solution, with no window and no display."""

import argparse
from pathlib import Path
from typing import get_args

from svmstudio.analysis.worked.illustration import exercise_project
from svmstudio.analysis.worked.sheets import check_size
from svmstudio.cli import argument_types
from svmstudio.cli.data_options import OpenedFile
from svmstudio.cli.options import add_shared_arguments, opened_from
from svmstudio.core.errors import SettingError
from svmstudio.core.exact.exercises import KINDS
from svmstudio.files.writers.sheets.naming import figure_beside
from svmstudio.project.machines import binary_project
from svmstudio.project.notation import Notation
from svmstudio.ui.exporting.headless import start_qt

_OPTIONS_OF_AN_EXERCISE = {"output", "questions", "notation", "exercise", "seed", "split_seed"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser, needs_file=False)
    add = parser.add_argument_group("the sheet").add_argument
    add("-o", "--output", type=Path, required=True, metavar="OUT", help="a .pdf, .tex or .md file")
    add("--questions", action="store_true", help="the questions alone, with no solution in the figure")
    add("--notation", choices=get_args(Notation), help="β, β₀ and μ (statistics), or w, b and α (data_mining)")
    add("--exercise", choices=KINDS, help="in place of FILE: a fresh exercise with tidy answers")
    add("--seed", type=argument_types.whole_number, metavar="N", help="which exercise; default: 0")


def run(args: argparse.Namespace) -> int:
    figure_path = figure_beside(args.output)
    opened = _opened(args)
    project = opened.project.with_view(notation=args.notation or opened.project.view.notation)
    if project.data.is_multiclass and not project.view.machine:
        raise SettingError(
            f"A worked solution is of one machine, and these {len(project.data.class_names)} classes need several. "
            "Choose its classes (--positive and --negative), or in a project choose the machine and save it."
        )
    check_size(binary_project(project).data)
    start_qt()
    # Imported after `start_qt`, which explains a missing system library where this import would only fail.
    from svmstudio.ui.worksheets.printing import print_sheet

    print_sheet(None, project, args.output, answers=not args.questions)
    saved = f"Saved {args.output}, and its figure as {figure_path}." if figure_path else f"Saved {args.output}."
    print(*opened.choices, saved, sep="\n")
    return 0


def _opened(args: argparse.Namespace) -> OpenedFile:
    if args.exercise:
        if any(value is not None for name, value in vars(args).items() if name not in _OPTIONS_OF_AN_EXERCISE):
            raise SettingError("An exercise brings its own points and model. Leave out FILE and the model's options.")
        return OpenedFile(exercise_project(args.exercise, args.seed or 0), ())
    if args.file is None or args.seed is not None:
        raise SettingError("Name a data file or a project, or else make an exercise with --exercise and --seed.")
    return opened_from(args)
