"""Other versions of a small problem, which are about as hard but have different answers."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
from numpy.random import Generator

from svmstudio.core.arrays import Matrix
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import rederived
from svmstudio.core.errors import DataError, StudioError
from svmstudio.core.exact.rationals import ONE, as_typed
from svmstudio.core.exact.solving import solve_exactly
from svmstudio.core.model import Machine
from svmstudio.core.settings import Settings

ATTEMPTS = 20
# Where moving all the points changes nothing but β₀, they move by up to so many steps of the grid.
LONGEST_SHIFT = 3
# A version's multipliers may have a common denominator of this many digits, or as many as the problem's own.
TIDY_DIGITS = 2


def grid_steps(x: Matrix) -> list[Fraction]:
    """Return for each feature the power of ten by which a person would move a point."""
    steps = []
    for column in x.T:
        size = float(np.ptp(column)) or abs(float(column[0]))
        step = Fraction(10) ** math.floor(math.log10(size / 2)) if size else ONE
        steps.append(max(step, ONE) if np.array_equal(column, np.rint(column)) else step)
    return steps


def make_variant(data: Dataset, settings: Settings, seed: int) -> tuple[Dataset, Settings]:
    """Return the training rows in another order and another place, with a support vector moved against the others.

    Of several such versions, it is the first that is as hard as the problem itself, or else the nearest to that.
    """
    # The window imports this module for `grid_steps` alone, and should not wait for the solver to load.
    from svmstudio.core.fitting import fit_machine

    data = data.training
    rng = np.random.default_rng(seed)
    machine = fit_machine(data, settings)
    solved, support_count, digits = _difficulty(data, settings, machine)
    movable = np.flatnonzero(machine.solution.mu) if machine.solution and support_count else np.arange(len(data))
    versions = []
    for _ in range(ATTEMPTS):
        varied = _rearranged(data, settings, int(rng.choice(movable)), rng)
        own = rederived(settings, varied) if settings.scaling.kind != "none" else settings
        try:
            fit = fit_machine(varied, own)
        except StudioError:
            continue
        found = _difficulty(varied, own, fit)
        mismatch = (
            found[0] != solved,
            _place_count(varied) < _place_count(data),
            _has_same_optimum(fit, machine),
            max(found[2] - max(digits, TIDY_DIGITS), 0),
            max(abs(found[1] - support_count) - 1, 0),
        )
        versions.append((mismatch, varied, own))
        if not any(mismatch):
            break
    if not versions:
        raise DataError("No other version of this problem can be solved with its settings.")
    _, varied, own = min(versions, key=lambda version: version[0])
    return varied, own


def _has_same_optimum(first: Machine, second: Machine) -> bool:
    if not (first.solution and second.solution):
        return False
    return math.isclose(first.solution.dual_objective, second.solution.dual_objective)


def _place_count(data: Dataset) -> int:
    return len(np.unique(data.points(), axis=0))


def _difficulty(data: Dataset, settings: Settings, machine: Machine) -> tuple[bool, int, int]:
    """Return whether there is a solution, its number of support vectors, and the digits of their denominator."""
    if not (machine.solved and machine.solution):
        return False, 0, 0
    is_on_grid = np.array_equal(data.points(), data.points().round(1))
    exact = solve_exactly(data, settings, machine.solution) if is_on_grid else None
    digits = math.floor(math.log10(math.lcm(*(mu.denominator for mu in exact.mu)))) + 1 if exact else 0
    return True, machine.solution.n_support, digits


def _rearranged(data: Dataset, settings: Settings, moved_row: int, rng: Generator) -> Dataset:
    x = data.points()
    steps = grid_steps(x)
    reach = LONGEST_SHIFT if settings.is_plain_linear or settings.kernel.is_local else 0
    moves = np.tile(rng.integers(-reach, reach + 1, data.p), (len(data), 1))
    nudge = rng.integers(-1, 2, data.p)
    nudge[rng.integers(data.p)] = rng.choice([-1, 1])
    moves[moved_row] += nudge
    if not reach:
        # The points as a whole must stay where they are, so a second one moves, to give enough versions.
        moves[rng.integers(len(data))] += rng.integers(-1, 2, data.p)
    # Sums of fractions keep a typed decimal short, where floats would give 0.30000000000000004.
    columns = []
    for j, (column, counts, step) in enumerate(zip(x.T.tolist(), moves.T.tolist(), steps, strict=True)):
        values = list(map(as_typed, column))
        # A feature with a name of its own means something, and is never mirrored.
        if reach and data.feature_names[j] == f"x{j + 1}" and rng.random() < 0.5:
            values = [min(values) + max(values) - value for value in values]
        columns.append([float(value + count * step) for value, count in zip(values, counts, strict=True)])
    order = rng.permutation(len(data))
    varied = Dataset.of(np.array(columns).T[order], data.y[order], data.feature_names, data.task)
    return replace(varied, target_name=data.target_name, class_names=data.class_names)
