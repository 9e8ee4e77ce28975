"""`svmstudio worksheet`: question sheets, worked solutions and keys, with no window and no display."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import get_args

from svmstudio.analysis.worked.assignment import AssignedProblem, Assignment, version_names
from svmstudio.analysis.worked.illustration import usual_questions
from svmstudio.cli import argument_types
from svmstudio.cli.options import add_shared_arguments, opened_from
from svmstudio.cli.progress import terminal_progress
from svmstudio.core.arithmetic import parse_list
from svmstudio.core.errors import SettingError
from svmstudio.core.exercises.fresh import KINDS, secret_seed
from svmstudio.files.writers.sheets.naming import HandoutFiles, figure_name, kind_of
from svmstudio.project.notation import Notation
from svmstudio.project.project import Project
from svmstudio.project.sheet_questions import QUESTION_NAMES, QuestionName, SheetQuestions, question_names
from svmstudio.ui.exporting.headless import start_qt

_OPTIONS_OF_AN_EXERCISE = {
    "output", "questions", "notation", "exercise", "seed", "split_seed", "add", "ask", "steps", "pair", "title",
    "versions", "worked", "separate",
}  # fmt: skip


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser, needs_file=False)
    add = parser.add_argument_group("the sheet").add_argument
    add("-o", "--output", type=Path, required=True, metavar="OUT", help="a .pdf, .tex or .md file")
    add("--questions", action="store_true", help="the questions alone, with no solution in the figure")
    add("--notation", choices=get_args(Notation), help="β, β₀ and μ (statistics), or w, b and α (data_mining)")
    add("--exercise", choices=KINDS, help="in place of FILE: a fresh exercise with tidy answers")
    add(
        "--seed",
        type=argument_types.whole_number,
        metavar="N",
        help="which exercises and versions; default: 0, or with --versions a random one, which is printed",
    )
    add("--add", action="append", metavar="FILE|KIND", help="a further problem: a file, or a kind of exercise")
    add("--title", help="the sheet's title")
    add = parser.add_argument_group("the questions").add_argument
    add(
        "--ask",
        type=_questions,
        action="append",
        metavar="NAMES",
        help=f"any of {', '.join(QUESTION_NAMES)}, or the sets solve (the default) and kernel. "
        "Give it once for all problems, or once for each",
    )
    add("--steps", type=argument_types.step_count, metavar="N", help="ask for so many steps of SMO; default: 3")
    add(
        "--pair", type=argument_types.pair, action="append", metavar="I,J", help="ask for a step of SMO on these points"
    )
    add("--point", metavar="X1,X2", help="ask for the class of this new point, in each file's problem")
    add = parser.add_argument_group("versions").add_argument
    add("--versions", type=_versions, metavar="N|NAMES", help="write a version for each, and a key as OUT-key")
    add("--worked", action="store_true", help="also write every version's worked solution, as OUT-answers")
    add("--separate", action="store_true", help="also write each version as a file, in the folder OUT-versions")


def run(args: argparse.Namespace) -> int:
    kind = kind_of(args.output)
    assignment, choices = _assignment(args)
    start_qt()
    # Imported after `start_qt`, which explains a missing system library where this import would only fail.
    from svmstudio.ui.worksheets.printing import print_assignment, print_handout

    with terminal_progress("Writing") as report:
        if assignment.versions:
            files = HandoutFiles.at(args.output, worked=args.worked, separate=args.separate)
            print_handout(assignment, files, report)
            saved = f"Saved {args.output}. {files.description}"
        else:
            print_assignment(assignment, args.output, answers=not args.questions)
            first = args.output.with_name(figure_name(args.output))
            figures = f"its figure as {first}" if len(assignment.problems) == 1 else f"its figures from {first} on"
            saved = f"Saved {args.output}." if kind == ".pdf" else f"Saved {args.output}, and {figures}."
    print(*choices, saved, sep="\n")
    return 0


@argument_types.naming_option()
def _questions(text: str) -> tuple[QuestionName, ...]:
    return question_names(text)


@argument_types.naming_option()
def _versions(text: str) -> tuple[str, ...]:
    if not (names := version_names(text)):
        raise SettingError("Give the number of versions, or their names.")
    return names


def _assignment(args: argparse.Namespace) -> tuple[Assignment, list[str]]:
    """Return the sheet that the options describe, and what was chosen for its files on the way."""
    _check_options(args)
    added = (name if name in KINDS else Path(name) for name in args.add or ())
    named = [name for name in (args.exercise or args.file, *added) if name]
    asked = args.ask or [None]
    if len(asked) not in (1, len(named)):
        raise SettingError(f"Give --ask once for all {len(named)} problems, or once for each, not {len(asked)} times.")
    problems = []
    choices: list[str] = []
    for index, name in enumerate(named):
        source = _project(args, name, choices) if isinstance(name, Path) else name
        usual = source.view.questions if isinstance(source, Project) else usual_questions(source)
        wants_point = args.point is not None and isinstance(source, Project)
        problems.append(AssignedProblem(source, _chosen(args, usual, asked[index % len(asked)], wants_point)))
    first = problems[0].source
    notation = args.notation or (first.view.notation if isinstance(first, Project) else "statistics")
    seed = args.seed or 0
    if args.versions and args.seed is None:
        seed = secret_seed()
        choices.append(
            f"The seed was chosen at random. To make these versions again, give --seed {seed}. Keep it secret."
        )
    return Assignment(tuple(problems), args.title or "", args.versions or (), seed, notation), choices


def _check_options(args: argparse.Namespace) -> None:
    has_added_file = any(name not in KINDS for name in args.add or ())
    has_file_options = any(
        value is not None for name, value in vars(args).items() if name not in _OPTIONS_OF_AN_EXERCISE
    )
    has_only_exercises = (args.exercise or args.add) and not (args.file or has_added_file)
    if (args.exercise and args.file) or (has_file_options and has_only_exercises):
        raise SettingError("An exercise brings its own points and model. Leave out FILE and the model's options.")
    is_seeded = args.exercise or args.versions or any(name in KINDS for name in args.add or ())
    if not (args.file or args.exercise or args.add) or (args.seed is not None and not is_seeded):
        raise SettingError("Name a data file or a project, or else make an exercise with --exercise and --seed.")
    if (args.worked or args.separate) and not args.versions:
        raise SettingError("--worked and --separate go with --versions.")
    if args.steps and args.pair:
        raise SettingError("Each --pair is one step of SMO, so leave out --steps.")
    if args.pair and args.versions:
        raise SettingError("Each version numbers its points differently. Use --steps in place of --pair.")
    if args.point is not None and args.versions:
        raise SettingError("Each version has a new point of its own. Use --ask classify in place of --point.")


def _project(args: argparse.Namespace, path: Path, choices: list[str]) -> Project:
    opened = opened_from(argparse.Namespace(**vars(args) | {"file": path}))
    choices += opened.choices
    project = opened.project
    if project.data.is_multiclass and not project.view.machine:
        raise SettingError(
            f"A worked solution is of one machine, and these {len(project.data.class_names)} classes need several. "
            "Choose its classes (--positive and --negative), or in a project choose the machine and save it."
        )
    if args.point is None:
        return project
    try:
        return project.with_view(probe=tuple(parse_list(args.point, project.data.p)))
    except SettingError as error:
        raise SettingError(f"--point: {error}") from None


def _chosen(
    args: argparse.Namespace, usual: SheetQuestions, asked: tuple[QuestionName, ...] | None, wants_point: bool
) -> SheetQuestions:
    """Return a problem's questions. Without --ask, an option that belongs to a question also asks it."""
    implied: dict[QuestionName, object] = {"smo": args.steps or args.pair, "classify": wants_point}
    questions = replace(usual, asked=asked or (*usual.asked, *(name for name, given in implied.items() if given)))
    if args.steps or args.pair:
        return replace(questions, smo_steps=args.steps or usual.smo_steps, smo_pairs=tuple(args.pair or ()))
    return questions
