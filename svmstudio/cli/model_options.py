"""The options that choose the scaling, the kernel and the formulation. The registries decide which there are."""

import argparse
import math
from dataclasses import fields, replace
from typing import get_args

import numpy as np

from svmstudio.cli import argument_types
from svmstudio.cli.parameter_options import SCALE, ParameterOption, flag_of, parameter_options
from svmstudio.core import defaults
from svmstudio.core.arithmetic import parse, split_list
from svmstudio.core.dataset import MOST_CLASSES, Dataset, Task
from svmstudio.core.errors import SettingError
from svmstudio.core.feature_maps import PRESET_MAPS, is_typed
from svmstudio.core.features import is_sparse
from svmstudio.core.formulations.base import COST, CostForm, Formulation
from svmstudio.core.formulations.epsilon_svr import EPSILON
from svmstudio.core.formulations.nu import NU
from svmstudio.core.formulations.registry import FORMULATIONS, formulations_for
from svmstudio.core.kernels.base import GAMMA, Kernel
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.numbers import show
from svmstudio.core.phrases import listed, quoted
from svmstudio.core.scaling import SCALE_KINDS
from svmstudio.core.settings import MulticlassRule, Settings
from svmstudio.core.typed_features import typed_features
from svmstudio.files.readers.classes import SIGN_NAMES, SIGN_TEXTS, value_of
from svmstudio.files.readers.table import DataColumn


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("model").add_argument
    add("--kernel", type=str.lower, choices=list(KERNELS), help=f"default: {Settings().kernel.name}")
    add(
        "--kernel-formula",
        type=argument_types.kernel_formula,
        metavar="FORMULA",
        help='a kernel of your own in x, z, x1, z1, …, gamma, r and d, such as "(1 + dot(x, z))^2"',
    )
    for option in _kernel_options():
        option.add_to(add)
    add(
        "--feature-map",
        type=argument_types.feature_map,
        metavar="MAP",
        help=f"a map for the linear kernel: {', '.join(PRESET_MAPS)}, or formulas such as 'x1, x1^2'",
    )
    for option in _formulation_options():
        option.add_to(add)
    add(
        "--class-weights",
        metavar="W,W",
        help='factors on C: in class order, or as cat=2,dog=5, or "balanced"',
    )
    add(
        "--multiclass",
        choices=get_args(MulticlassRule),
        help="with over two classes, a machine for each pair (ovo, the default) or for each against the rest (ovr)",
    )
    add("--scale", choices=(*SCALE_KINDS, "auto"), help="default: auto, which is standard where the features need it")
    add = parser.add_argument_group("trade-off (one of these)").add_mutually_exclusive_group().add_argument
    add(
        "-C",
        dest="cost",
        type=argument_types.number_or_infinity,
        metavar="C",
        help="inf is the hard margin; default: 1, or the target's SD",
    )
    add("--penalty", type=argument_types.number, metavar="λ", help="C = 1/(2λ), or 1/λ in regression")
    add("--budget", type=argument_types.number, metavar="t", help="the widest margin with Σξ ≤ t")


def with_model_options(settings: Settings, data: Dataset, args: argparse.Namespace) -> Settings:
    """Return the settings with whatever the options override."""
    if args.scale is not None:
        scale = defaults.automatic_scale(data.training.x) if args.scale == "auto" else args.scale
        settings = defaults.rederived(settings, data, scale)
    settings = _with_kernel(settings, data, args)
    formulation = _formulation(settings.formulation, data, args)
    return replace(settings, formulation=formulation, multiclass=args.multiclass or settings.multiclass)


def derived_choices(settings: Settings, data: Dataset, args: argparse.Namespace) -> list[str]:
    """Return a sentence on each setting that no option gave, and that was derived from the data."""
    choices = []
    if args.scale is None and data.bag:
        choices.append("Words are not scaled (--scale).")
    elif args.scale is None and is_typed(settings.feature_map):
        choices.append("The features are not scaled, so the map is in the data's own units (--scale).")
    elif args.scale in (None, "auto") and (data.bag or defaults.is_like_word_counts(data.training.x)):
        how = "not scaled" if settings.scaling.kind == "none" else "scaled by their ranges, as some are large"
        choices.append(f"The features are {how}. Standardising sparse ones makes the rarest count most (--scale).")
    elif args.scale in (None, "auto"):
        choices.append(
            "The features are not scaled, as their sizes are alike and of order 1 (--scale)."
            if settings.scaling.kind == "none"
            else "The features are standardised, as their sizes differ or are far from order 1 (--scale)."
        )
    if settings.kernel.is_linear and not args.kernel and defaults.is_like_word_counts(data.training.x):
        choices.append("The kernel is linear, as is usual for many sparse features (--kernel).")
    is_uncentred = settings.scaling.kind != "none" and is_sparse(data.x) and not settings.scaling.is_centred
    if is_uncentred and defaults.depends_on_origin(type(settings.kernel), data):
        choices.append("The features are scaled but not centred, since that would fill in their zeros.")
    if (data.categorical or data.bag) and (named := typed_features(settings, data.p)):
        meanings = listed(f"x{j + 1} is {quoted(data.shown_names[j])}" for j in named)
        choices.append(f"The formula counts the features of the training rows: {meanings}.")
    if settings.gamma_is_derived and settings.gamma is not None and settings.kernel.gamma_rule:
        choices.append(f"γ = {show(settings.gamma)} is {settings.kernel.gamma_rule} (--gamma).")
    if settings.formulation.task == "regress":
        values = settings.formulation.values
        if COST.name in values and (args.cost, args.penalty, args.budget) == (None, None, None):
            choices.append(f"C = {show(values[COST.name])} is the target's standard deviation (-C).")
        if EPSILON.name in values and args.epsilon is None:
            epsilon = show(values[EPSILON.name])
            choices.append(f"ε = {epsilon} is a tenth of the target's standard deviation (--epsilon).")
    return choices


def _kernel_options() -> list[ParameterOption]:
    return parameter_options(KERNELS.values())


def _formulation_options() -> list[ParameterOption]:
    """Return the options of the formulations' parameters, but for C, which is one of the forms of the trade-off."""
    return [option for option in parameter_options(FORMULATIONS.values()) if option.name != COST.name]


def _given_values(options: list[ParameterOption], args: argparse.Namespace) -> dict[str, float]:
    """Return the numbers that were given to these options, by parameter, after checking each."""
    values = {}
    for option in options:
        value = getattr(args, option.name)
        if value not in (None, SCALE):
            option.check(value)
            values[option.name] = value
    return values


def _with_kernel(settings: Settings, data: Dataset, args: argparse.Namespace) -> Settings:
    """Return the settings with the chosen kernel and map. An option for a parameter that it lacks has no effect."""
    if args.kernel_formula:
        if args.kernel:
            raise SettingError("Give --kernel or --kernel-formula, not both.")
        settings = defaults.with_typed_kernel(settings, args.kernel_formula, data)
    kind = type(settings.kernel)
    if args.kernel:
        kind = KERNELS[args.kernel]
    elif not args.kernel_formula and args.feature_map not in (None, "none"):
        kind = Linear
    if kind is not type(settings.kernel):
        settings = defaults.with_kernel(settings, kind, data)
    values = _given_values(_kernel_options(), args)
    if args.gamma == SCALE:
        values[GAMMA.name] = defaults.default_gamma(Kernel, settings.scaling, data)
    settings = settings.with_kernel_values(**{name: value for name, value in values.items() if kind.parameter(name)})
    return settings.with_map(args.feature_map) if args.feature_map else settings


def _formulation(present: Formulation, data: Dataset, args: argparse.Namespace) -> Formulation:
    """Return the formulation that the options describe. One that replaces `present` keeps the values they share."""
    values = _given_values(_formulation_options(), args)
    kind = _formulation_with_fields(_needed_fields(values, args), type(present))
    formulation = present
    if kind is not type(present):
        shared = {name: value for name, value in present.values.items() if kind.parameter(name)}
        formulation = kind.suited_to(data).with_values(**shared)
    if isinstance(formulation, CostForm):
        formulation = _with_trade_off(formulation, args)
    elif args.cost is not None:
        formulation = formulation.with_values(cost=args.cost)
    if args.class_weights is not None:
        formulation = _with_class_weights(formulation, data, args.class_weights)
    return formulation.with_values(**values)


def _needed_fields(values: dict[str, float], args: argparse.Namespace) -> dict[str, str]:
    """Return each given option of the formulation, with the field that a formulation needs in order to take it."""
    needed = {flag_of(name): name for name in values}
    if args.cost == math.inf:
        needed["-C inf"] = "hard_margin"
    elif args.cost is not None:
        needed["-C"] = COST.name
    if args.penalty is not None:
        needed["--penalty"] = "trade_off"
    if args.budget is not None:
        needed["--budget"] = "budget"
    if args.class_weights is not None:
        needed["--class-weights"] = "class_weights"
    return needed


def _formulation_with_fields(needed: dict[str, str], present: type[Formulation]) -> type[Formulation]:
    """Return the present formulation if it has all the needed fields, or else the first of its task that does."""
    candidates = [present, *formulations_for(present.task)]
    for kind in candidates:
        if all(_has_field(kind, name) for name in needed.values()):
            return kind
    for flag, name in needed.items():
        if not any(_has_field(kind, name) for kind in candidates):
            raise _other_task_error(flag, name, present.task)
    if with_nu := next((kind for kind in candidates if NU.name in needed.values() and _has_field(kind, NU.name)), None):
        others = " and ".join(flag for flag, name in needed.items() if not _has_field(with_nu, name))
        raise SettingError(f"{with_nu.title} takes --nu, and not {others}. Leave out one or the other.")
    raise SettingError(f"No formulation takes {' and '.join(needed)} together. Leave some of them out.")


def _has_field(kind: type[Formulation], name: str) -> bool:
    return any(field.name == name for field in fields(kind))


def _other_task_error(flag: str, name: str, task: Task) -> SettingError:
    """Return the refusal of an option that only the formulations of another task take."""
    if name == "class_weights":
        subject = "Regression" if task == "regress" else "Novelty detection"
        return SettingError(f"{subject} has no classes. Leave out {flag}.")
    owner = next(kind for kind in FORMULATIONS.values() if _has_field(kind, name))
    what = "ε is the width of a regression's tube" if name == EPSILON.name else f"{flag} is for {owner.title}"
    return SettingError(f"{what}. Add --task {owner.task}, or leave out {flag}.")


def _with_trade_off(formulation: CostForm, args: argparse.Namespace) -> CostForm:
    if args.cost == math.inf:
        return formulation.with_values(trade_off="cost", hard_margin=True)
    for form, value in (("cost", args.cost), ("penalty", args.penalty), ("budget", args.budget)):
        if value is not None:
            return formulation.with_values(trade_off=form, hard_margin=False).with_stated_value(value)
    return formulation


def _with_class_weights(formulation: Formulation, data: Dataset, text: str) -> Formulation:
    if text == "balanced":
        return formulation.with_values(balanced=True, class_weights=(1.0, 1.0))
    entries = text.split(",")
    if all("=" in entry for entry in entries):
        weights = [1.0] * len(data.class_names)
        for name, _, weight in (entry.rpartition("=") for entry in entries):
            weights[_class_named(name, data)] = parse(weight)
    elif len(split_list(text)) == len(data.class_names):
        weights = [parse(entry) for entry in split_list(text)]
    elif data.is_multiclass:
        raise SettingError(
            f'--class-weights takes "balanced", or factors by name, as in {data.class_names[0]}=5, or '
            f"{len(data.class_names)} factors in the order {listed(map(quoted, data.class_names), MOST_CLASSES)}."
        )
    else:
        raise SettingError('--class-weights takes "balanced", or two factors for −1 and +1, as in 1,5.')
    return formulation.with_values(balanced=False, class_weights=tuple(weights))


def _class_named(name: str, data: Dataset) -> int:
    """Return the index of the class with this name, however it is spelled."""
    names = SIGN_TEXTS if data.class_names == SIGN_NAMES else data.class_names
    index = value_of(DataColumn(data.target_name, np.arange(len(names), dtype=np.float64), names), name)
    if index is None:
        have = listed(map(quoted, data.class_names), MOST_CLASSES)
        raise SettingError(f"--class-weights names {quoted(name)}, which is no class. Choose from {have}.")
    return int(index)
