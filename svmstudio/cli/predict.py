"""`svmstudio predict`: fit a model on FILE, and give its prediction for each row of NEW."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from svmstudio.analysis.class_wording import model_sentence
from svmstudio.cli.data_options import check_destination, read_options
from svmstudio.cli.fit_json import strict_json
from svmstudio.cli.fit_report import verdict_line
from svmstudio.cli.fit_result import FitResult
from svmstudio.cli.fitting import fitted_model
from svmstudio.cli.options import add_shared_arguments, opened_from
from svmstudio.cli.probabilities import add_probabilities_option, with_calibration, with_probabilities_option
from svmstudio.cli.progress import terminal_progress
from svmstudio.core.phrases import counted
from svmstudio.files.atomic import write_atomically
from svmstudio.files.predicting import Predictions, predict_table
from svmstudio.files.readers.matching import read_to_predict
from svmstudio.files.readers.table import DataTable
from svmstudio.files.writers.csv_table import csv_bytes
from svmstudio.files.writers.predictions import predictions_csv


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser)
    parser.add_argument("test", type=Path, metavar="NEW", help="the rows to predict, with or without their labels")
    output = parser.add_argument_group("output")
    add_probabilities_option(output, "also give each row's probabilities")
    add = output.add_argument
    add("--test-labels", type=Path, metavar="FILE", help="a second file that holds NEW's actual labels")
    add("--test-sheet", metavar="SHEET", help="NEW's sheet")
    add("-o", "--output", type=Path, metavar="OUT.csv", help="save NEW's rows and predictions; default: print them")
    add("--json", action="store_true", help="print one JSON object instead of the rows")


def run(args: argparse.Namespace) -> int:
    if args.output:
        check_destination(
            args.output, [".csv"], (args.file, args.labels, args.feature_names, args.test, args.test_labels)
        )
    opened = opened_from(args)
    project = with_probabilities_option(opened.project, args)
    # A file that does not match is refused now, and not after a long fit.
    with terminal_progress(f"Reading {args.test.name}") as report:
        reading = replace(read_options(args), sheet=args.test_sheet, labels=args.test_labels)
        table = read_to_predict(args.test, project.data, reading, report)
    result = FitResult(replace(opened, project=project), fitted_model(project, args.file), {}, wants_exact=False)
    if project.has_probabilities:
        result = with_calibration(result)
    predictions = None
    text = ""
    if result.model.solved:
        with terminal_progress("Predicting") as report:
            predictions = predict_table(table, project.data, result.model, project.threshold, report)
            if args.output or not args.json:
                text = predictions_csv(predictions, project.data, result.model)
    if args.output and predictions:
        write_atomically(args.output, csv_bytes(text))
    notes = predictions.sentences(project.data) if predictions else []
    choices = [*result.opened.choices, *(f"{args.test.name}: {note}" for note in notes)]
    if args.json:
        print(strict_json(_record(result, table, predictions, choices)))
    elif args.output and predictions:
        print(_report(args, result, predictions, choices))
    else:
        # Standard output has the table alone, so that it can be piped.
        sys.stdout.write(text.replace("\r\n", "\n"))
        print(_report(args, result, predictions, choices), file=sys.stderr)
    return 0


def _report(args: argparse.Namespace, result: FitResult, predictions: Predictions | None, choices: list[str]) -> str:
    if predictions is None:
        outcome = "The model is not solved, so there are no predictions."
    else:
        made = counted(len(predictions.rows), "prediction")
        outcome = f"Saved {made} to {args.output}." if args.output else f"Made {made}."
    return "\n".join([verdict_line(result.model, result.opened.project.data), *choices, outcome])


def _record(result: FitResult, table: DataTable, found: Predictions | None, choices: list[str]) -> dict[str, Any]:
    data = result.opened.project.data
    record: dict[str, Any] = {
        "status": result.model.verdict.value,
        "message": model_sentence(result.model, data),
        "n": len(table),
        "skipped": len(table) - len(found.rows) if found else None,
        "classes": data.class_names if data.task == "classify" else None,
        "predicted": found.labels if found else None,
        "f": found.for_each_row(found.f.tolist()) if found and not found.votes else None,
        "correct": found.correct if found else None,
        "choices": choices,
    }
    if result.opened.project.has_probabilities:
        probabilities = found.probabilities if found else None
        record["probabilities"] = (
            found.for_each_row(list(probabilities)) if found and probabilities is not None else None
        )
    return record
