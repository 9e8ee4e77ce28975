"""The options that say how FILE is read, and the project that they open."""

import argparse
import csv
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

import numpy as np

from svmstudio.cli import argument_types
from svmstudio.cli.parameter_options import flag_of
from svmstudio.cli.progress import terminal_progress
from svmstudio.cli.text_options import add_text_arguments, with_word_options, word_options
from svmstudio.core.dataset import NOVELTY_CLASSES, Dataset, Task
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.feature_titles import NO_TITLES, FeatureTitles
from svmstudio.core.phrases import counted, listed, quoted
from svmstudio.core.tuning.splits import held_out_count, holding_out
from svmstudio.files.project import project_file
from svmstudio.files.readers.building import build_dataset
from svmstudio.files.readers.choices import MissingValuePolicy, ThresholdChoice, columns_named, guess_choices
from svmstudio.files.readers.classes import rest_name
from svmstudio.files.readers.names_file import named_from_file, naming_note
from svmstudio.files.readers.reading import naming_file, read_table, with_labels_file
from svmstudio.files.readers.sparse_tables import fits_in_columns, in_columns, with_column_of_matrix
from svmstudio.files.readers.table import DataTable, DecimalMark, ReadOptions
from svmstudio.files.readers.text_features import with_prose
from svmstudio.project.project import Project

_DECIMAL_MARKS: dict[str, DecimalMark] = {"point": ".", "comma": ","}
_LABEL_OPTIONS = ("label", "labels", "positive", "negative", "threshold", "all_classes", "missing")


@dataclass(frozen=True)
class OpenedFile:
    """FILE as a project, and what a report says about how it was opened."""

    project: Project
    choices: tuple[str, ...]
    """Every choice that was made for the user, in sentences."""
    skipped: int = 0
    """How many rows were left out for missing values."""


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("data").add_argument
    add("--task", choices=get_args(Task), help="default: classify")
    add("--label", metavar="COLUMN", help="by name, or by number from 1")
    add("--labels", type=Path, metavar="FILE", help="a second file that holds the labels, a row each")
    add("--features", metavar="COLUMNS", help="names, numbers or ranges, as in age,3,5-9; categories are one-hot")
    add("--feature-names", type=Path, metavar="FILE", help="a name for each feature, a line each, perhaps numbered")
    add("--positive", metavar="CLASS", help="the class that is +1, or normal; given alone, all the rest are −1")
    add("--negative", metavar="CLASS", help="the class that is −1, or novel")
    add("--threshold", type=_threshold, metavar="VALUE", help="median, or a number: a numeric label above it is +1")
    add("--all-classes", action="store_true", default=None, help="keep classes that look like typos or measurements")
    add(
        "--missing",
        choices=get_args(MissingValuePolicy),
        help="skip rows with missing values (default), or fill in the median",
    )
    add(
        "--hold-out",
        type=argument_types.share,
        metavar="SHARE",
        help="a stratified share to test on, such as 0.25 or 25%%",
    )
    add("--split-seed", type=argument_types.seed, default=0, metavar="N", help="which rows are held out; default: 0")
    add("--sheet", help="a workbook's sheet or a file's arrays, by name or by number from 1")
    add("--encoding", help="default: UTF-8, UTF-16 or Windows-1252, whichever fits")
    add("--decimal", choices=_DECIMAL_MARKS, help="the decimal mark, where 1,234 or 1.234 is ambiguous")
    add_text_arguments(parser)


def is_saved_project(args: argparse.Namespace) -> bool:
    return bool(args.file.suffix.lower() == project_file.SUFFIX)


def open_file(args: argparse.Namespace) -> OpenedFile:
    """Return FILE with the chosen rows held out, and with its saved settings or the ones that suit its data."""
    opened = _open_project(args) if is_saved_project(args) else _open_data_file(args)
    opened = replace(opened, project=with_word_options(opened.project, args))
    if args.feature_names:
        data = named_from_file(opened.project.data, args.feature_names, args.encoding)
        choices = (*opened.choices, naming_note(data, args.feature_names.name))
        opened = replace(opened, project=opened.project.with_data(data), choices=choices)
    if args.hold_out is None:
        return opened
    data = holding_out(opened.project.data, args.hold_out, args.split_seed)
    project = opened.project.with_new_split(data)
    choice = f"Held out {counted(held_out_count(data), 'row')} for testing, with seed {args.split_seed}."
    return replace(opened, project=project, choices=(*opened.choices, choice))


def read_options(args: argparse.Namespace) -> ReadOptions:
    classes = tuple(name for name in (args.positive, args.negative) if name)
    return ReadOptions(args.sheet, args.encoding, _DECIMAL_MARKS.get(args.decimal), classes, args.labels)


def check_destination(path: Path, suffixes: Collection[str], inputs: Iterable[Path | None] = ()) -> None:
    """Refuse a file to write before any work is done: for its ending, for its folder, or because it is an input."""
    if any(each and each.resolve() == path.resolve() for each in inputs):
        raise SettingError(f"Saving {path.name} would replace a file that is being read. Choose another name.")
    if path.suffix.lower() not in suffixes:
        endings = " or ".join(suffixes)
        raise SettingError(f"The name of the file to save must end in {endings}, and {quoted(path.name)} does not.")
    if not path.parent.is_dir():
        raise SettingError(f"The folder of {path} does not exist. Choose another.")


def _threshold(text: str) -> ThresholdChoice:
    return "median" if text.strip().lower() == "median" else argument_types.number(text)


def _open_data_file(args: argparse.Namespace) -> OpenedFile:
    with terminal_progress(f"Reading {args.file.name}") as report:
        table = read_table(args.file, read_options(args), report)
    titles = NO_TITLES
    if args.feature_names and args.features is not None and not _has_features(table, args.features):
        whole = _opened_table(table, argparse.Namespace(**vars(args) | {"features": None}), NO_TITLES)
        titles = _titles(whole.project.data, args)
    return _opened_table(table, args, titles)


def _has_features(table: DataTable, text: str) -> bool:
    with suppress(DataError):
        return bool(_listed_columns(table.matrix.names if table.matrix else table.names, text))
    return False


def _titles(data: Dataset, args: argparse.Namespace) -> FeatureTitles:
    """Return the names that --features may use besides the columns' own."""
    return named_from_file(data, args.feature_names, args.encoding).titles if args.feature_names else data.titles


def _opened_table(table: DataTable, args: argparse.Namespace, titles: FeatureTitles) -> OpenedFile:
    task: Task = args.task or "classify"
    _check_label_options(args, task)
    with naming_file(args.file):
        table = _with_chosen_matrix(table, args.label, args.features, titles)
        label = None if args.label is None else _column(table.names, args.label)
        features = None if args.features is None or table.matrix else _features(table.names, args.features, titles)
        if args.text is not None:
            table, features = _with_text_column(table, args)
        if label is None and args.threshold is not None:
            label = guess_choices(table, "regress", features=features or ()).label
        choices = guess_choices(table, task, label, features, args.positive, args.negative, args.missing or "skip")
        # A file of normal rows needs no label. The class that is named as normal is then one of the test file's.
        names_test_class = choices.label is None and args.positive is not None and getattr(args, "test", None)
        if names_test_class:
            choices = replace(choices, positive=None)
        choices = replace(choices, words=word_options(args))
        imported = build_dataset(table, replace(choices, all_classes=bool(args.all_classes), threshold=args.threshold))
    data = imported.data
    if names_test_class and args.positive not in NOVELTY_CLASSES:
        data = replace(data, class_names=(rest_name(args.positive), args.positive))
    notes = list(imported.notes)
    if len(table.sheets) > 1 and table.sheet:
        notes.insert(0, f"Read {quoted(table.sheet)}, of {listed(map(quoted, table.sheets))} (--sheet).")
    if table.encoding_doubt:
        notes.insert(0, table.encoding_doubt)
    elif table.encoding not in (None, "utf_8") and not args.encoding:
        notes.insert(0, f"The text was read as {table.encoding} (--encoding).")
    return OpenedFile(Project.opening(data, args.file.stem), tuple(notes), len(imported.skipped))


def _check_label_options(args: argparse.Namespace, task: Task) -> None:
    if task == "regress" and (args.positive, args.negative) != (None, None):
        raise SettingError("Regression has no classes. Leave out --positive and --negative.")
    if args.threshold is not None and (task, args.positive, args.negative) != ("classify", None, None):
        raise SettingError("--threshold makes the two classes. Leave out --task, --positive and --negative.")
    if args.labels and args.label is not None:
        raise SettingError("The labels are in the file that --labels names. Leave out --label.")


def _open_project(args: argparse.Namespace) -> OpenedFile:
    project = project_file.read_project(args.file)
    data = project.data
    reads_a_file = args.labels or getattr(args, "test", None) or getattr(args, "validation", None)
    unusable = ("sheet",) if reads_a_file else ("sheet", "encoding", "decimal")
    if given := [flag_of(name) for name in unusable if getattr(args, name) is not None]:
        raise SettingError(f"A project's data is already read. Leave out {listed(given)}, or give the data file.")
    opened = OpenedFile(project, ("The data and settings are the project's, except where an option overrides them.",))
    is_relabelled = args.task not in (None, data.task) or any(
        getattr(args, name) is not None for name in _LABEL_OPTIONS
    )
    titles = NO_TITLES if args.features is None else _titles(data, args)
    if not is_relabelled and args.text is None:
        # Numbers in --features count the project's features. Only other names are looked for among its file's columns.
        with suppress(DataError):
            features = None if args.features is None else _features(data.feature_names, args.features, titles)
            return opened if features is None else replace(opened, project=project.with_features(features))
    return _prepared(opened, args, titles)


def _prepared(opened: OpenedFile, args: argparse.Namespace, titles: FeatureTitles) -> OpenedFile:
    """Return the project with the label, the features and the classes that the options choose."""
    from svmstudio.files.readers.preparing import prepared_project
    from svmstudio.files.readers.restored_table import restored_table

    restored = restored_table(opened.project.data)
    options = restored.options
    task = args.task or ("classify" if args.threshold is not None else opened.project.data.task)
    _check_label_options(args, task)
    table = with_labels_file(restored.table, read_options(args))
    with naming_file(args.file):
        label = len(table.columns) - 1 if args.labels else options.label
        label = label if args.label is None else _column(table.names, args.label)
        if (task, label) != (options.task, options.label):
            options = replace(options, task=task, label=label, classes=None, threshold=None, has_label=True)
        if args.threshold is not None:
            options = replace(options, classes=None, threshold=args.threshold)
        elif args.all_classes or (args.negative, args.positive) != (None, None):
            options = replace(options, classes=(args.negative, args.positive), threshold=None, has_label=True)
        features = options.features if args.features is None else _features(table.names, args.features, titles)
        if args.text is not None:
            table, features = _with_text_column(table, args)
        options = replace(options, features=features, missing=args.missing or options.missing)
        prepared = prepared_project(opened.project, replace(restored, table=table), options)
    data = prepared.project.data
    if data.source.threshold and options.threshold is None and options.classes is None:
        raise SettingError(
            f"The label {quoted(data.target_name)} holds measurements, not classes. Split it in two (--threshold), "
            "fit a regression (--task regress), or choose another (--label)."
        )
    return OpenedFile(prepared.project, (*opened.choices, *prepared.notes, *prepared.warnings), prepared.skipped)


def _with_text_column(table: DataTable, args: argparse.Namespace) -> tuple[DataTable, tuple[int, ...]]:
    """Return the table with the column that --text names as prose, and that column as the only feature."""
    if args.features is not None:
        raise SettingError("With --text, the words are the features. Leave out --features.")
    column = _column(table.names, args.text, "text")
    return with_prose(table, column), (column,)


def _with_chosen_matrix(table: DataTable, label: str | None, features: str | None, titles: FeatureTitles) -> DataTable:
    """Return a table with a sparse matrix as one in which the named label is a column, and the features are chosen."""
    if (label, features) == (None, None):
        return table
    if fits_in_columns(table):
        return in_columns(table)
    if label is not None:
        table = with_column_of_matrix(table, label.strip())
    if table.matrix and features is not None:
        chosen = _features(table.matrix.names, features, titles)
        return replace(table, matrix=table.matrix.taking(np.array(chosen, np.int64)))
    return table


def _column(names: tuple[str, ...], text: str, what: str = "label") -> int:
    label, *others = columns_named(names, [text.strip()])
    if others:
        raise SettingError(f"The {what} is one column, but {quoted(text)} is {len(others) + 1}. Choose one.")
    return label


def _features(names: Sequence[str], text: str, titles: FeatureTitles) -> tuple[int, ...]:
    """Return the listed columns, by their own names or else by their titles."""
    if titles:
        with suppress(DataError):
            return _listed_columns(names, text)
    return _listed_columns(titles.shown_for(names), text)


def _listed_columns(names: Sequence[str], text: str) -> tuple[int, ...]:
    """Return the columns in a list that is separated by commas. A name that has a comma is quoted, or stands alone."""
    reader = csv.reader([" ".join(text.splitlines())], skipinitialspace=True)
    wanted = [text] if text in names else next(reader, [])
    return columns_named(names, [name.strip() for name in wanted if name.strip()])
