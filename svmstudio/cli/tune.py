"""`svmstudio tune`: scores a grid of settings by k folds, by leave-one-out or on a validation file."""

import argparse
import time
from dataclasses import replace
from pathlib import Path

from svmstudio.analysis.pages.testing import repeat_sentence
from svmstudio.analysis.pages.tuning import search_table, searched_openings
from svmstudio.cli import argument_types
from svmstudio.cli.data_options import OpenedFile, check_destination
from svmstudio.cli.fit import read_labelled
from svmstudio.cli.fit_json import strict_json
from svmstudio.cli.options import add_shared_arguments, opened_from
from svmstudio.cli.progress import terminal_progress
from svmstudio.cli.tune_grid import add_grid_arguments, grid_from, is_usual, select_formulation
from svmstudio.cli.tune_report import search_record, search_report
from svmstudio.core.errors import SettingError
from svmstudio.core.tuning.cross_validation import cross_validate
from svmstudio.core.tuning.scores import SCORE_KEYS, SCORES
from svmstudio.core.tuning.validation import Validation
from svmstudio.core.two_cores import offering_process
from svmstudio.files.writers.report_tables import TABLE_KINDS, save_table
from svmstudio.project.project import Project
from svmstudio.project.searched import with_tuning
from svmstudio.worker.helper_process import in_helper_process

LEAVE_ONE_OUT = "loo"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser)
    add_grid_arguments(parser)
    add = parser.add_argument_group("scoring").add_argument
    add("--folds", type=_folds, metavar="K", help="a number, or loo to leave one out; default: 5")
    add("--seed", type=argument_types.whole_number, metavar="N", help="which rows go in which fold; default: 0")
    add("--validation", type=Path, metavar="FILE", help="score on these labelled rows, and use no folds")
    add("--validation-labels", type=Path, metavar="FILE", help="a second file that holds the validation file's labels")
    add("--validation-sheet", metavar="SHEET", help="the validation file's sheet; alone, a sheet of FILE")
    add("--score", type=str.lower, choices=SCORE_KEYS, help="default: accuracy, or squared-error in regression")
    add = parser.add_argument_group("output").add_argument
    add("-o", dest="output", type=Path, metavar="OUT", help="also save the table, as .csv, .md or .tex")
    add("--json", action="store_true", help="print one JSON object instead of the report")


def run(args: argparse.Namespace) -> int:
    if args.output:
        inputs = args.file, args.labels, args.feature_names, args.validation, args.validation_labels
        check_destination(args.output, TABLE_KINDS.values(), inputs)
    select_formulation(args)
    opened = _with_validation_file(opened_from(args), args)
    project = opened.project
    validation = _validation(project, args)
    grid, remarks = grid_from(project, args)
    # What was derived for a parameter is not used where its values are given.
    given = () if is_usual(project, args) else searched_openings(project.settings, grid)
    opened = replace(opened, choices=(*(each for each in opened.choices if not each.startswith(given)), *remarks))
    start = time.perf_counter()
    with terminal_progress("Tuning") as report, offering_process(in_helper_process):
        # Each search that is yielded has more cells scored, and the last has them all.
        for search in cross_validate(project.data, project.settings, grid, validation):
            report(search.progress)
    seconds = time.perf_counter() - start
    if args.output:
        save_table(args.output, search_table(search))
    if args.json:
        record = search_record(search, project.settings)
        print(strict_json(record | {"solve_seconds": seconds, "choices": list(opened.choices)}))
    else:
        print(search_report(search, opened, is_usual_grid=is_usual(project, args)))
    return 0


def _folds(text: str) -> int | str:
    return LEAVE_ONE_OUT if text.lower() == LEAVE_ONE_OUT else argument_types.whole_number(text)


def _with_validation_file(opened: OpenedFile, args: argparse.Namespace) -> OpenedFile:
    """Return the project with the validation file's rows as a test file, which scores the models."""
    path = args.validation or (args.file if args.validation_sheet else None)
    if path is None:
        if args.validation_labels:
            raise SettingError("--validation-labels holds the labels of a validation file. Name it too (--validation).")
        return opened
    if args.folds is not None:
        raise SettingError("A validation file takes the place of the folds. Leave out --folds or --validation.")
    rows, notes = read_labelled(args, opened, "validation", path)
    name = rows.name_among_test_files(opened.project.data, path.name)
    if repeats := repeat_sentence(rows.repeated_count(opened.project.data.training), len(rows)):
        notes.append(repeats.replace("test row", "validation row"))
    project = with_tuning(rows.added_to(opened.project, name), method="set", source=name)
    return replace(opened, project=project, choices=(*opened.choices, *notes))


def _validation(project: Project, args: argparse.Namespace) -> Validation:
    """Return the project's way to score, with whatever the options override."""
    validation = project.view.tuning.validation
    keys = [score.key for score in SCORES[project.data.task]]
    if args.score and args.score not in keys:
        raise SettingError(f"--score {args.score} does not suit this kind of label. Choose from {', '.join(keys)}.")
    if args.folds == LEAVE_ONE_OUT:
        validation = replace(validation, method="loo")
    elif args.folds is not None:
        validation = replace(validation, method="folds", folds=args.folds)
    seed = validation.seed if args.seed is None else args.seed
    return replace(validation, seed=seed, score=args.score or validation.score)
