"""What the Tuning page searches: the grid of a project, and the edits of it."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from svmstudio.core.errors import SettingError
from svmstudio.core.formulations.base import COST
from svmstudio.core.kernels.base import GAMMA
from svmstudio.core.parameters import Parameter
from svmstudio.core.tuning.axes import (
    COST_DECADES,
    GAMMA_DECADES,
    STEPS,
    SearchAxis,
    stored_name,
    target_decades,
    tunable_parameters,
    usual_axis,
)
from svmstudio.core.tuning.grid import Cell, Grid, Search
from svmstudio.core.tuning.typed_values import typed_axis, values_text
from svmstudio.project.project import Project

# "Extend search" moves the grid by this many powers of ten.
FURTHER_DECADES = 2


def with_tuning(project: Project, **changes: Any) -> Project:
    return project.with_view(tuning=replace(project.view.tuning, **changes))


def searched_parameters(project: Project) -> list[Parameter]:
    """Return C or ν, then γ or σ if it is searched, then the others that are."""
    tuning = project.view.tuning
    tuned, *others = tunable_parameters(project.settings)
    scales = [each for each in others if _is_scale(project, each)]
    typed = dict(tuning.typed)
    scale = [each for each in scales if each.name in typed][-1:] or scales[:1]
    further = [each for each in others if each.name in typed and each not in scales]
    return [tuned, *(scale if tuning.over_gamma else ()), *further]


def typed_text(project: Project, parameter: Parameter) -> str:
    return dict(project.view.tuning.typed).get(parameter.name, "")


def grid_of(project: Project, *, in_target_units: bool = True) -> Grid:
    """Return the grid, with rising values. It does not depend on the model's own values of what is searched."""
    data = project.data
    cost_shift, gamma_shift = project.view.tuning.shift
    cost_shift += target_decades(data) if in_target_units else 0
    axes = []
    for parameter in searched_parameters(project):
        if text := typed_text(project, parameter):
            axes.append(SearchAxis(parameter, tuple(sorted(typed_axis(parameter, text).values))))
        else:
            axes.append(usual_axis(data, project.settings, parameter, cost_shift if parameter == COST else gamma_shift))
    return Grid(tuple(axes))


def searching(project: Project, parameter: Parameter, text: str = "") -> Project:
    """Return the project that searches these values of the parameter, or with no text its usual ones."""
    text = text.strip()
    if text:
        typed_axis(parameter, text)
    rest = without_search(project, parameter).view.tuning
    typed = dict(rest.typed) | {parameter.name: text}
    if not text and parameter.name in (GAMMA.name, project.settings.formulation.tuned_parameter.name):
        del typed[parameter.name]
    over_gamma = rest.over_gamma or _is_scale(project, parameter)
    return with_tuning(project, typed=tuple(sorted(typed.items())), over_gamma=over_gamma)


def without_search(project: Project, parameter: Parameter) -> Project:
    """Return the project that holds this parameter at the model's value."""
    settings = project.settings
    stored = stored_name(settings, parameter)
    gone = {each.name for each in tunable_parameters(settings) if stored_name(settings, each) == stored}
    tuning = project.view.tuning
    typed = tuple(entry for entry in tuning.typed if entry[0] not in gone)
    return with_tuning(project, typed=typed, over_gamma=tuning.over_gamma and stored != GAMMA.name)


def zoomed_in(project: Project, grid: Grid, cell: Cell) -> Project:
    """Return the project that searches a finer grid about this cell."""
    axes = tuple(axis.zoomed(place) for axis, place in zip(grid.axes, cell, strict=True))
    if axes == grid.axes:
        raise SettingError("There are no finer values to try around this cell.")
    for axis in Grid(axes).axes:
        project = searching(project, axis.parameter, values_text(axis.values))
    return project


def other_grid(
    project: Project, search: Search | None, present: tuple[float, ...] | None
) -> tuple[str, Callable[[Project], Project]] | None:
    """Return the most useful other place for the grid, if any: its title, and the edit that moves it there.

    `present` is the model's position on each of the search's axes. Only the usual values of C and γ are moved.
    """
    shift = project.view.tuning.shift
    further = list(shift)
    to_model = [0, 0]
    for index, axis in enumerate(search.grid.axes if search and search.progress == 1 else ()):
        is_scale = _is_scale(project, axis.parameter)
        if not search or typed_text(project, axis.parameter) or not (is_scale or axis.parameter == COST):
            continue
        # σ falls as γ rises.
        sign = 1 if axis.parameter.name in (COST.name, GAMMA.name) else -1
        further[is_scale] += FURTHER_DECADES * sign * search.improving_edge[index]
        steps = present[index] - (STEPS - 1) / 2 if present else 0
        if STEPS / 2 < abs(steps) < math.inf:
            decades = GAMMA_DECADES if is_scale else COST_DECADES
            to_model[is_scale] = sign * round(steps * (decades[1] - decades[0]) / (STEPS - 1))
    if tuple(further) != shift:
        return "Extend search", partial(with_tuning, shift=tuple(further))
    if any(to_model) and not any(shift):
        return "Centre on model", partial(with_tuning, shift=tuple(to_model))
    is_usual = not any(shift) and not any(typed_text(project, each) for each in searched_parameters(project))
    return None if is_usual else ("Default grid", _with_usual_values)


def _with_usual_values(project: Project) -> Project:
    for parameter in searched_parameters(project):
        project = searching(project, parameter)
    return with_tuning(project, shift=(0, 0))


def _is_scale(project: Project, parameter: Parameter) -> bool:
    return stored_name(project.settings, parameter) == GAMMA.name
