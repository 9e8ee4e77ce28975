"""The options of `svmstudio tune` that say what to search."""

import argparse

from svmstudio.cli import argument_types
from svmstudio.core.errors import SettingError
from svmstudio.core.formulations.base import COST
from svmstudio.core.formulations.epsilon_svr import EPSILON
from svmstudio.core.formulations.nu import NU
from svmstudio.core.kernels.base import GAMMA
from svmstudio.core.kernels.polynomial import DEGREE
from svmstudio.core.kernels.rbf import WIDTH
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.axes import SearchAxis, gammas_about, stored_name, target_decades, tunable_named
from svmstudio.core.tuning.grid import Grid
from svmstudio.core.tuning.typed_values import typed_axis
from svmstudio.project.project import Project
from svmstudio.project.searched import grid_of, typed_text, with_tuning

LISTED = (COST, NU, GAMMA, WIDTH, DEGREE, EPSILON)
"""The parameters that have an option of their own, such as --costs, in the order of the grid's axes."""


def add_grid_arguments(parser: argparse.ArgumentParser) -> None:
    description = (
        "VALUES is a list such as 0.1,1,10, or a range such as '2^-5 to 2^15'. Given any, only these are searched."
    )
    add = parser.add_argument_group("what to search", description).add_argument
    for parameter in LISTED:
        add(f"--{parameter.name}s", metavar="VALUES", help=f"values of {parameter.symbol}")
    add("--values", action="append", default=[], metavar="NAME=VALUES", help="any other parameter, as in coef0=0,1")
    add("--cost-only", action="store_true", help="search C or ν alone, and keep γ; else --gamma centres the search")
    add(
        "--shift",
        type=argument_types.whole_number,
        nargs=2,
        metavar=("C", "γ"),
        help="move the usual grid by so many decades; default: 0 0",
    )


def select_formulation(args: argparse.Namespace) -> None:
    """Let values of ν choose the ν form, as --nu does."""
    has_nus = any(name in (NU.name, NU.symbol) for _, name, _ in _listed(args))
    if has_nus and args.nu is None:
        args.nu = NU.slider.high / 2


def grid_from(project: Project, args: argparse.Namespace) -> tuple[Grid, list[str]]:
    """Return the grid, from the options or else from the project, and any remarks on it."""
    if listed := _listed(args):
        if args.shift:
            raise SettingError("--shift moves the usual grid. Leave it out where you give the values.")
        grid = _listed_grid(project.settings, listed)
        if args.cost_only and any(axis.parameter not in (COST, NU) for axis in grid.axes):
            raise SettingError("--cost-only searches C or ν alone. Leave it out, or the values of other parameters.")
        return grid, []
    saved = project.view.tuning
    shift = tuple(args.shift or saved.shift)
    project = with_tuning(project, shift=shift, over_gamma=saved.over_gamma and not args.cost_only)
    # A project's own shift counts from the window's grid, which is in the target's units.
    axes = grid_of(project, in_target_units=any(saved.shift) and not args.shift).axes[: 1 if args.cost_only else None]
    if (gamma := project.settings.gamma) and args.gamma is not None:
        axes = tuple(
            gammas_about(gamma * 10.0 ** shift[1]) if axis.parameter.name == GAMMA.name else axis for axis in axes
        )
    decades = 0 if typed_text(project, COST) else target_decades(project.data)
    remark = f"C is in the target's units, which are far from order 1: --shift {decades} 0 suits them."
    return Grid(axes), [remark] if decades else []


def is_usual(project: Project, args: argparse.Namespace) -> bool:
    """Return whether the grid is the usual one, which --shift moves."""
    return not (_listed(args) or project.view.tuning.typed)


def _listed(args: argparse.Namespace) -> list[tuple[str, str, str]]:
    """Return the option, the parameter's name and the text of each list of values that was given."""
    given = [(f"--{each.name}s", each.name, getattr(args, f"{each.name}s")) for each in LISTED]
    for entry in args.values:
        name, equals, text = entry.partition("=")
        if not equals:
            raise SettingError("--values takes a parameter's name and its values, as in coef0=0,1,2.")
        given.append(("--values", name.strip(), text))
    return [entry for entry in given if entry[2] is not None]


def _listed_grid(settings: Settings, listed: list[tuple[str, str, str]]) -> Grid:
    axes: dict[str, SearchAxis] = {}
    for option, name, text in listed:
        try:
            parameter = tunable_named(settings, name)
            if stored_name(settings, parameter) in axes:
                raise SettingError(f"Another option gives the values of {parameter.symbol} already.")
            axes[stored_name(settings, parameter)] = typed_axis(parameter, text)
        except SettingError as error:
            raise SettingError(f"{option}: {error}") from None
    return Grid(tuple(axes.values()))
