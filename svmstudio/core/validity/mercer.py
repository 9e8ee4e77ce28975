"""Mercer's condition: a kernel is valid if its matrix is positive semi-definite on every set of points.

Points can disprove that, but only an argument about the formula can prove it.
"""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.features import Features
from svmstudio.core.kernels.construction_rules import BuildingRule, Proof, ProofStep, proof_of
from svmstudio.core.settings import Settings
from svmstudio.core.validity.kernel_map import KernelMap, polynomial_feature_map
from svmstudio.core.validity.spectrum import eigenvalues_of, is_negative_where_balanced, negative_direction

# The eigenvalues of this many points take about a tenth of a second.
MOST_POINTS = 1000
# Where a proof makes K unnecessary, it is worked out only if that takes at most so many products of features.
MOST_OPTIONAL_WORK = 10**8
# K must leave this much room below the largest float, for cᵀKc with large entries in c.
LARGEST_QUADRATIC_FACTOR = 1e15


class Standing(StrEnum):
    PROVED = "proved"
    DISPROVED = "disproved"
    NO_COUNTER_EXAMPLE = "no_counter_example"


@dataclass(frozen=True, eq=False)
class CounterExample:
    ids: Indices
    """The numbers of the points."""
    c: Vector
    """An entry for each of them, in small whole numbers where those will do."""
    k: Matrix
    """K among them."""
    value: float
    """cᵀKc, which is negative."""
    affects_dual: bool
    """Whether some c with Σc = 0 is a counter-example too. Only those are steps that the dual allows."""


@dataclass(frozen=True, eq=False)
class KernelValidity:
    settings: Settings
    """Those that it is about."""
    standing: Standing
    eigenvalues: Vector
    """Of K on the points that were tested, from the largest to the least."""
    training_count: int
    """How many training points there are, tested or not."""
    proof: Proof
    """Empty unless the standing is PROVED."""
    needs_non_negative: bool
    """Whether the proof holds only for points with no negative feature, as these are."""
    counter_example: CounterExample | None
    feature_map: KernelMap | None
    """For a polynomial in few features."""


@dataclass(frozen=True)
class Definiteness:
    """Of K on all the training rows. Each is None where it was not worked out."""

    is_definite: bool | None
    least_eigenvalue: float | None


def kernel_validity(data: Dataset, settings: Settings) -> KernelValidity:
    """Return the verdict on the kernel, tested on the training points. Raise a SettingError where K has no value."""
    kernel = settings.kernel
    ids, points, k = _tested(data, settings)
    error = kernel.rounding_error(points)
    eigenvalues = eigenvalues_of(k, error)
    feature_map = polynomial_feature_map(kernel, data.p) if settings.feature_map == "none" else None
    proof = proof_of(kernel.expression, kernel.values)
    if not proof and feature_map and feature_map.is_real:
        proof = (ProofStep(kernel.expression, BuildingRule.EXPANSION),)
    needs_non_negative = not proof and _has_no_negatives(data, settings, points)
    if needs_non_negative:
        proof = proof_of(kernel.expression, kernel.values, non_negative=True)
    standing = Standing.PROVED if proof else Standing.NO_COUNTER_EXAMPLE
    example = None
    if proof:
        eigenvalues = np.maximum(eigenvalues, 0)
    elif eigenvalues.min(initial=0) < 0:
        standing = Standing.DISPROVED
        found = negative_direction(k, error)
        among = k[np.ix_(found.rows, found.rows)]
        affects_dual = not kernel.is_conditionally_definite and is_negative_where_balanced(k, error)
        example = CounterExample(ids[found.rows], found.c, among, found.value, affects_dual)
    return KernelValidity(
        settings,
        standing,
        eigenvalues,
        data.training_count,
        proof or (),
        bool(proof) and needs_non_negative,
        example,
        feature_map,
    )


def definiteness(data: Dataset, settings: Settings, *, with_eigenvalue: bool = True) -> Definiteness:
    """Return whether K is positive semi-definite on the training rows. Of many rows, a sample can only refute it."""
    is_whole = data.training_count <= MOST_POINTS
    is_proved = settings.kernel.is_definite
    is_quick = is_whole and data.training_count**2 * features.values_per_row(data.x) <= MOST_OPTIONAL_WORK
    if not data.training_count or (is_proved and not (is_quick and with_eigenvalue)):
        return Definiteness(is_proved, None)
    try:
        _, points, k = _tested(data, settings)
    except SettingError:
        return Definiteness(is_proved, None)
    least = float(eigenvalues_of(k, settings.kernel.rounding_error(points))[-1])
    if not is_proved and _has_no_negatives(data, settings, points):
        is_proved = settings.kernel.is_definite_on(points)
    if is_proved:
        return Definiteness(True, max(least, 0.0) if is_whole else None)
    return Definiteness(least >= 0, least) if is_whole else Definiteness(False if least < 0 else None, None)


def _tested(data: Dataset, settings: Settings) -> tuple[Indices, Features, Matrix]:
    """Return the numbers of evenly spaced training points, those points in the fitted space, and their K."""
    rows = np.flatnonzero(~data.test)
    if len(rows) > MOST_POINTS:
        rows = rows[np.linspace(0, len(rows) - 1, MOST_POINTS).astype(np.int64)]
    ids = data.ids[rows]
    with np.errstate(all="ignore"):
        points = settings.fitted_points(features.take_rows(data.x, rows), ids)
        k = settings.kernel.matrix(points, points) if len(rows) else np.empty((0, 0))
        if settings.kernel.formula and len(rows):
            settings.check_kernel_values(points, ids)
        if not np.isfinite(np.abs(k).sum() * LARGEST_QUADRATIC_FACTOR):
            raise SettingError("Some entries of K are too large for floating point, so it has no eigenvalues to show.")
    return ids, points, k


def _has_no_negatives(data: Dataset, settings: Settings, tested: Features) -> bool:
    """Return whether no training point has a negative feature in the fitted space."""
    if features.stored_values(tested).min(initial=0) < 0:
        return False
    if data.training_count <= MOST_POINTS:
        return True
    return settings.scaling.kind == "none" and bool(features.stored_values(data.training.x).min(initial=0) >= 0)
