"""`svmstudio fit`: fit one model, and print the solution as a short report or as JSON."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from svmstudio.analysis.pages.weights import model_weight_table
from svmstudio.cli.data_options import OpenedFile, check_destination, is_saved_project, read_options
from svmstudio.cli.fit_json import json_text
from svmstudio.cli.fit_report import report_text
from svmstudio.cli.fit_result import FitResult, UnfittedRows
from svmstudio.cli.fitting import fitted_model
from svmstudio.cli.options import add_shared_arguments, opened_from
from svmstudio.cli.probabilities import add_probabilities_option, with_calibration, with_probabilities_option
from svmstudio.cli.progress import terminal_progress
from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.features import Features
from svmstudio.core.metrics import predicted_classes
from svmstudio.core.model import Model
from svmstudio.core.multiclass import count_votes
from svmstudio.core.phrases import listed, quoted
from svmstudio.core.tuning.splits import repeated_test_count
from svmstudio.files.predicting import decision_values
from svmstudio.files.project import project_file
from svmstudio.files.readers.matched_rows import MatchedRows
from svmstudio.files.readers.matching import read_matching
from svmstudio.files.writers import libsvm_model
from svmstudio.files.writers.report_tables import save_table
from svmstudio.files.writers.saved_models import MODEL_WRITERS, save_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser)
    output = parser.add_argument_group("output")
    add_probabilities_option(output, "also give each row's probabilities")
    add = output.add_argument
    add("--test", type=Path, metavar="FILE", help="labelled rows to score, read with FILE's columns and classes")
    add("--test-labels", type=Path, metavar="FILE", help="a second file that holds the test file's labels")
    add("--test-sheet", metavar="SHEET", help="the test file's sheet")
    add(
        "--save",
        type=Path,
        metavar="OUT",
        help="save the project (.svmproj), a LIBSVM model (.model) or a script (.py)",
    )
    add("--save-weights", type=Path, metavar="OUT.csv", help="save a linear model's weights, with their names")
    add("--exact", action="store_true", help="also give the solution in fractions, where it is rational")
    add("--json", action="store_true", help="print one JSON object instead of the report")


def run(args: argparse.Namespace) -> int:
    inputs = (args.file, args.test, args.labels, args.test_labels, args.feature_names)
    saves_project = bool(args.save) and args.save.suffix.lower() == project_file.SUFFIX
    if args.save:
        check_destination(args.save, [project_file.SUFFIX, *MODEL_WRITERS], () if saves_project else inputs)
    if args.save_weights:
        check_destination(args.save_weights, [".csv"], inputs)
    opened = opened_from(args)
    if args.save_weights and not opened.project.settings.kernel.has_degree_one:
        raise SettingError("Each feature has a weight only where f is linear. Try --kernel linear.")
    opened = replace(opened, project=with_probabilities_option(opened.project, args))
    data = opened.project.data
    if args.save and args.save.suffix.lower() == libsvm_model.SUFFIX:
        libsvm_model.check_fits_libsvm(data, opened.project.settings)
    if args.test_labels and not args.test:
        raise SettingError("--test-labels holds the labels of a test file. Name that file too (--test).")
    test, notes = read_labelled(args, opened, "test", args.test) if args.test else (None, [])
    model = fitted_model(opened.project, args.file)
    scored = {}
    if data.test.any():
        held_out = data.taking(data.test)
        f, predicted = _predictions(model, held_out.x, data)
        has_labels = data.task != "novelty" or not data.y.all()
        scored["held_out"] = UnfittedRows(held_out.y, f, predicted, repeated_test_count(data), has_labels)
    if test is not None and test.y is not None:
        f, predicted = _predictions(test.widened_model(data, model), test.x, data)
        scored["test"] = UnfittedRows(test.y, f, predicted, test.repeated_count(data.training), test.has_labels)
        opened = replace(opened, choices=(*opened.choices, *notes))
    if saves_project:
        project_file.write_project(args.save, test.added_to(opened.project, args.test.name) if test else opened.project)
        opened = replace(opened, choices=(*opened.choices, f"Saved the project as {args.save}."))
    if args.save_weights:
        save_table(args.save_weights, model_weight_table(data, model))
        opened = replace(opened, choices=(*opened.choices, f"Saved the weights as {args.save_weights}."))
    result = FitResult(opened, model, scored, args.exact)
    if opened.project.has_probabilities:
        result = with_calibration(result)
    if args.save and not saves_project:
        notes = save_model(args.save, data, result.model, opened.project.threshold)
        choices = (*result.opened.choices, " ".join([f"Saved the model as {args.save}.", *notes]))
        result = replace(result, opened=replace(result.opened, choices=choices))
    print(json_text(result) if args.json else report_text(result))
    return 0


def _predictions(model: Model, x: Features, data: Dataset) -> tuple[Vector | None, NDArray[Any] | None]:
    """Return f and the predictions. One machine that stopped short gives those of the point that it reached."""
    if model.solved:
        with terminal_progress("Predicting") as report:
            f = decision_values(model, x, report)
    elif not model.class_count and (solution := model.worst.solution):
        f = solution.function(x)
    else:
        return None, None
    if model.class_count:
        return f, count_votes(f, model.sides, model.class_count).winners
    return f, f if data.task == "regress" else predicted_classes(f)


def read_labelled(args: argparse.Namespace, opened: OpenedFile, role: str, path: Path) -> tuple[MatchedRows, list[str]]:
    """Return the rows of the test or the validation file, and notes on them. `role` begins the names of its options.

    Other classes are refused, unless both classes are named or FILE is a project.
    """
    sheet = getattr(args, f"{role}_sheet")
    reading = replace(read_options(args), sheet=sheet, labels=getattr(args, f"{role}_labels"))
    with terminal_progress(f"Reading {path.name}") as report:
        rows = read_matching(path, opened.project.data, labelled=True, reading=reading, progress=report)
    if rows.other_classes and not is_saved_project(args) and None in (args.positive, args.negative):
        raise DataError(
            f"{path.name} has classes that {args.file.name} has not: {rows.other_classes}. "
            "Correct them, or leave their rows out by giving --positive and --negative."
        )
    notes = list(rows.notes)
    if len(rows.sheets) > 1 and sheet is None:
        notes.append(f"Scored {quoted(rows.sheet or '')}, of {listed(map(quoted, rows.sheets))} (--{role}-sheet).")
    return rows, [f"{path.name}: {note}" for note in notes]
