"""The options that say which data and which model, shared by every command, and the project that they describe."""

import argparse
import csv
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from svmstudio.core import defaults
from svmstudio.core.dataset import Dataset, Task
from svmstudio.core.errors import SettingError
from svmstudio.core.feature_maps import FeatureMap
from svmstudio.core.kernels import KERNEL_NAMES, Kernel, KernelName
from svmstudio.core.numbers import parse, show
from svmstudio.core.scaling import SCALE_KINDS
from svmstudio.core.settings import Settings
from svmstudio.core.trade_off import restated
from svmstudio.core.tuning.splits import holding_out
from svmstudio.files.phrases import counted, listed, quoted
from svmstudio.files.project import project_file
from svmstudio.files.readers.building import build_dataset
from svmstudio.files.readers.choices import MissingValuePolicy, columns_named, guess_choices
from svmstudio.files.readers.reading import naming_file, read_table
from svmstudio.files.readers.table import DataColumn, DataTable, DecimalMark, ReadOptions
from svmstudio.project.project import Project

_DECIMAL_MARKS: dict[str, DecimalMark] = {"point": ".", "comma": ","}
_SCALE = "scale"
_FILE_ONLY = ("label", "positive", "negative", "missing", "sheet", "encoding", "decimal")


@dataclass(frozen=True)
class Opened:
    project: Project
    choices: tuple[str, ...]
    """Every choice that was made for the user, in sentences."""
    skipped: int = 0
    layout: tuple[str, ...] = ()
    """The names of all the file's columns."""


def add_model_arguments(parser: argparse.ArgumentParser, *, needs_file: bool = True) -> None:
    parser.add_argument(
        "file",
        nargs=None if needs_file else "?",
        type=Path,
        metavar="FILE",
        help="a data file, or a project whose settings these override",
    )
    add = parser.add_argument_group("model").add_argument
    add("--kernel", type=str.lower, choices=KERNEL_NAMES, help="default: rbf")
    add("--gamma", type=_gamma, metavar="γ", help='default: 1 for poly, else scikit-learn\'s "scale"')
    add("--degree", type=int, metavar="d", help="default: 3")
    add("--coef0", type=_number, metavar="r", help="default: 1 for poly, else 0")
    add("--feature-map", choices=get_args(FeatureMap), help="an explicit map, fitted with the linear kernel")
    add("--slack-exponent", type=_number, metavar="k", help="default: 1")
    add("--epsilon", type=_epsilon, metavar="ε", help="the regression tube's half-width; default: the target's SD / 10")
    add("--class-weights", metavar="W,W", help='factors on C for the classes −1 and +1, or "balanced"')
    add("--scale", choices=(*SCALE_KINDS, "auto"), help="default: auto, which is standard where the features need it")
    add = parser.add_argument_group("trade-off (one of these)").add_mutually_exclusive_group().add_argument
    add("-C", dest="cost", type=_cost, metavar="C", help="inf is the hard margin; default: 1, or the target's SD")
    add("--penalty", type=_number, metavar="λ", help="C = 1/(2λ), or 1/λ in regression")
    add("--budget", type=_number, metavar="t", help="the widest margin with Σξ ≤ t")
    add = parser.add_argument_group("data").add_argument
    add("--task", choices=get_args(Task), help="default: classify")
    add("--label", metavar="COLUMN", help="by name, or by number from 1")
    add("--features", metavar="COLUMNS", help="names, numbers or ranges, as in age,3,5-9; text is one-hot encoded")
    add("--positive", metavar="CLASS", help="the class that is +1; if it is given alone, all the rest are −1")
    add("--negative", metavar="CLASS", help="the class that is −1")
    add(
        "--missing",
        choices=get_args(MissingValuePolicy),
        help="skip rows with missing values (default), or fill in the median",
    )
    add("--hold-out", type=_share, metavar="SHARE", help="a stratified share to test on, such as 0.25 or 25%%")
    add("--split-seed", type=_seed, default=0, metavar="N", help="which rows are held out; default: 0")
    add("--sheet", help="a workbook's sheet or a file's arrays, by name or by number from 1")
    add("--encoding", help="default: UTF-8, UTF-16 or Windows-1252, whichever fits")
    add("--decimal", choices=_DECIMAL_MARKS, help="the decimal mark, where 1,234 or 1.234 is ambiguous")


def opened_from(args: argparse.Namespace) -> Opened:
    """Return the project that FILE and the options describe, and what was chosen on the way."""
    saved = args.file.suffix.lower() == project_file.SUFFIX
    opened = _saved_project(args) if saved else _data_file(args)
    project, choices = opened.project, list(opened.choices)
    if args.hold_out is not None:
        data = holding_out(project.data, args.hold_out, args.split_seed)
        project = project.with_new_split(data) if saved else Project.opening(data, project.title)
        choices.append(f"Held out {counted(int(data.test.sum()), 'row')} for testing, with seed {args.split_seed}.")
    settings = _with_trade_off(_with_kernel(project.settings, project.data, args), project.data.task, args)
    if not saved:
        choices += _derived_choices(settings, project.data.task, args)
    return replace(opened, project=replace(project, settings=settings), choices=tuple(choices))


def reading_from(args: argparse.Namespace) -> ReadOptions:
    return ReadOptions(args.sheet, args.encoding, _DECIMAL_MARKS.get(args.decimal))


def _data_file(args: argparse.Namespace) -> Opened:
    table = read_table(args.file, reading_from(args))
    task: Task = args.task or "classify"
    if task == "regress" and (args.positive, args.negative) != (None, None):
        raise SettingError("Regression has no classes. Leave out --positive and --negative.")
    with naming_file(args.file):
        label = None if args.label is None else _label(table, args.label)
        features = None if args.features is None else _features(table, args.features)
        imported = build_dataset(
            table, guess_choices(table, task, label, features, args.positive, args.negative, args.missing or "skip")
        )
    notes = list(imported.notes)
    if len(table.sheets) > 1 and table.sheet:
        notes.insert(0, f"Read {quoted(table.sheet)}, of {listed(map(quoted, table.sheets))} (--sheet).")
    if table.encoding not in (None, "utf_8") and not args.encoding:
        notes.insert(0, f"The text was read as {table.encoding} (--encoding).")
    return Opened(Project.opening(imported.data, args.file.stem), tuple(notes), len(imported.skipped), table.names)


def _saved_project(args: argparse.Namespace) -> Opened:
    project = project_file.read_project(args.file)
    data = project.data
    given = [f"--{name}" for name in _FILE_ONLY if getattr(args, name) is not None]
    if given := given + ["--task"] * (args.task not in (None, data.task)):
        raise SettingError(f"A project's data is already read. Leave out {listed(given)}, or give the data file.")
    if args.features is not None:
        columns = tuple(DataColumn(name, values) for name, values in zip(data.feature_names, data.x.T, strict=True))
        project = project.with_features(_features(DataTable(columns, data.ids), args.features))
    return Opened(project, ("The data and settings are the project's, except where an option overrides them.",))


def _label(table: DataTable, text: str) -> int:
    label, *others = columns_named(table, [text.strip()])
    if others:
        raise SettingError(f"The label is one column, but {quoted(text)} is {len(others) + 1}. Choose one.")
    return label


def _features(table: DataTable, text: str) -> tuple[int, ...]:
    names = (
        [text] if text in table.names else next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    )
    return columns_named(table, [name.strip() for name in names if name.strip()])


def _with_kernel(settings: Settings, data: Dataset, args: argparse.Namespace) -> Settings:
    if args.scale is not None:
        kind = defaults.automatic_scale(data.training.x) if args.scale == "auto" else args.scale
        settings = defaults.rederived(settings, data, kind)
    name: KernelName | None = args.kernel or ("linear" if args.feature_map not in (None, "none") else None)
    if name and name != settings.kernel.name:
        settings = defaults.with_kernel(settings, name, data)
    constants = {key: value for key in ("gamma", "degree", "coef0") if (value := getattr(args, key)) is not None}
    if args.gamma == _SCALE:
        constants["gamma"] = defaults.default_gamma("rbf", settings.scaling, data)
    return replace(
        settings,
        kernel=replace(settings.kernel, **constants),
        gamma_is_derived=settings.gamma_is_derived and args.gamma is None,
        feature_map=args.feature_map or settings.feature_map,
    )


def _with_trade_off(settings: Settings, task: Task, args: argparse.Namespace) -> Settings:
    if task == "classify" and args.epsilon is not None:
        raise SettingError("ε is the width of a regression's tube. Add --task regress, or leave out --epsilon.")
    if task == "regress" and args.class_weights is not None:
        raise SettingError("Regression has no classes. Leave out --class-weights.")
    if args.cost == math.inf:
        settings = replace(settings, trade_off="cost", hard_margin=True)
    elif args.cost is not None:
        settings = replace(settings, trade_off="cost", hard_margin=False, cost=args.cost)
    elif args.penalty is not None:
        settings = restated(replace(settings, trade_off="penalty", hard_margin=False), task, args.penalty)
    elif args.budget is not None:
        settings = replace(settings, trade_off="budget", hard_margin=False, budget=args.budget)
    if args.class_weights == "balanced":
        settings = replace(settings, balanced=True, class_weights=(1.0, 1.0))
    elif args.class_weights is not None:
        weights = args.class_weights.split(",")
        if len(weights) != 2:
            raise SettingError('--class-weights takes "balanced", or two factors for −1 and +1, as in 1,5.')
        settings = replace(settings, balanced=False, class_weights=(parse(weights[0]), parse(weights[1])))
    given = {key: value for key in ("slack_exponent", "epsilon") if (value := getattr(args, key)) is not None}
    return replace(settings, **given)


def _derived_choices(settings: Settings, task: Task, args: argparse.Namespace) -> list[str]:
    choices = []
    if args.scale in (None, "auto"):
        choices.append(
            "The features are not scaled, as their sizes are alike and of order 1 (--scale)."
            if settings.scaling.kind == "none"
            else "The features are standardised, as their sizes differ or are far from order 1 (--scale)."
        )
    if settings.gamma_is_derived and settings.kernel.name not in ("linear", "poly"):
        choices.append(f"γ = {show(settings.kernel.gamma)} is 1 / (features × their variance) (--gamma).")
    if task == "regress" and (args.cost, args.penalty, args.budget) == (None, None, None):
        choices.append(f"C = {show(settings.cost)} is the target's standard deviation (-C).")
    if task == "regress" and args.epsilon is None:
        choices.append(f"ε = {show(settings.epsilon)} is a tenth of the target's standard deviation (--epsilon).")
    return choices


def _argument(convert: Callable[[str], float | str]) -> Callable[[str], float | str]:
    """Return the converter with its complaint in a form that argparse shows beside the option's name."""

    def converted(text: str) -> float | str:
        try:
            return convert(text)
        except SettingError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return converted


_number = _argument(parse)
_cost = _argument(lambda text: math.inf if text.lower().removeprefix("+") in ("inf", "infinity", "∞") else parse(text))
# Checked here, so that the message has the option's name as well as its symbol.
_gamma = _argument(lambda text: text if text == _SCALE else Kernel("rbf", parse(text)).gamma)
_epsilon = _argument(lambda text: Settings(epsilon=parse(text)).epsilon)
_share = _argument(lambda text: parse(text[:-1]) / 100 if text.endswith("%") else parse(text))


def _seed(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("The seed must be a whole number, 0 or greater.")
    return int(text)
