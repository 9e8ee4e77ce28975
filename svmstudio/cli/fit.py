"""`svmstudio fit`: fit one model, and print the solution as a short report or as JSON."""

import argparse
from dataclasses import replace
from pathlib import Path

from svmstudio.cli.data_options import OpenedFile, read_options
from svmstudio.cli.fit_json import json_text
from svmstudio.cli.fit_report import report_text
from svmstudio.cli.fit_result import FitResult, UnfittedRows
from svmstudio.cli.options import add_shared_arguments, opened_from
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit
from svmstudio.core.remedies import with_remedies
from svmstudio.core.tuning.splits import repeated_test_count
from svmstudio.files.phrases import listed, quoted
from svmstudio.files.readers.matched_rows import MatchedRows
from svmstudio.files.readers.matching import read_matching


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser)
    add = parser.add_argument_group("output").add_argument
    add("--test", type=Path, metavar="FILE", help="labelled rows to score, read with FILE's columns and classes")
    add("--test-sheet", metavar="SHEET", help="the test file's sheet")
    add("--exact", action="store_true", help="also give the solution in fractions, where it is rational")
    add("--json", action="store_true", help="print one JSON object instead of the report")


def run(args: argparse.Namespace) -> int:
    opened = opened_from(args)
    data = opened.project.data
    settings = opened.project.settings
    test = _read_test(args, opened) if args.test else None
    (machine,) = with_remedies(fit(data, settings), data, settings).machines
    if machine.verdict == Verdict.NEEDS_POINTS:
        needed = "points of both classes" if data.task == "classify" else "more points"
        raise DataError(f"{args.file.name}: A fit needs {needed}. Add some, or check the label (--label).")
    solution = machine.solution
    scored = {}
    if data.test.any():
        f = solution.f[data.test] if solution else None
        scored["held_out"] = UnfittedRows(data.targets[data.test], f, repeated_test_count(data))
    if test and test.y is not None:
        targets = Dataset.of(test.x, test.y, task=data.task).targets
        f = test.decision_values(data, solution.function) if solution else None
        scored["test"] = UnfittedRows(targets, f, test.repeated_count(data.training))
        notes = list(test.notes)
        if len(test.sheets) > 1 and args.test_sheet is None:
            notes.append(f"Scored {quoted(test.sheet or '')}, of {listed(map(quoted, test.sheets))} (--test-sheet).")
        opened = replace(opened, choices=(*opened.choices, *(f"{args.test.name}: {note}" for note in notes)))
    exact = None
    if args.exact and solution and machine.solved:
        from svmstudio.core.exact.solving import solve_exactly

        exact = solve_exactly(data, settings, solution)
    result = FitResult(opened, machine, scored, args.exact, exact)
    print(json_text(result) if args.json else report_text(result))
    return 0


def _read_test(args: argparse.Namespace, opened: OpenedFile) -> MatchedRows:
    """Return the test file's rows. Other classes are refused, unless both classes are named or FILE is a project."""
    test = read_matching(
        args.test,
        opened.project.data,
        labelled=True,
        layout=opened.layout,
        reading=replace(read_options(args), sheet=args.test_sheet),
    )
    if test.other_classes and opened.layout and None in (args.positive, args.negative):
        raise DataError(
            f"{args.test.name} has classes that {args.file.name} has not: {test.other_classes}. "
            "Correct them, or leave their rows out by giving --positive and --negative."
        )
    return test
