"""Per-feature scaling: z = (x − centre) / spread."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self, get_args, overload

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Mask, Matrix, Vector
from svmstudio.core.errors import SettingError
from svmstudio.core.features import Features
from svmstudio.core.long_vector import frozen_vector

ScaleKind = Literal["none", "standard", "range"]
SCALE_KINDS: tuple[ScaleKind, ...] = get_args(ScaleKind)
# A feature that varies by less counts as constant: dividing by its spread could overflow.
LEAST_SPREAD = 1e-150
# Values that agree to this share of their size differ only by rounding, even as a spreadsheet prints them.
ROUNDING = 1e-13
# What rounding leaves of a difference that should be 0 is smaller than this, and has at most this many binary digits.
LARGEST_RESIDUE = 1e-12
RESIDUE_BITS = 10


def varying_features(x: Features) -> Mask:
    """Return which features vary by more than rounding. There is at least one row."""
    low, high = features.column_ranges(x)
    size = np.maximum(high, -low)
    varies: Mask = high - low > ROUNDING * size
    tiny = np.flatnonzero(varies & (size < LARGEST_RESIDUE))
    if len(tiny):
        # Measurements in a tiny unit use all their digits, so they are not whole multiples of a power of two.
        steps = np.maximum(np.ldexp(1.0, np.frexp(size[tiny])[1] - RESIDUE_BITS), math.ulp(0))
        multiples = features.standardised(features.take_columns(x, tiny), np.zeros(len(tiny)), steps)
        values = features.stored_values(multiples)
        values[:] = np.abs(values - values.round())
        varies[tiny] = features.column_ranges(multiples)[1] > 1e-6
    return varies


def centres_and_spreads(kind: ScaleKind, x: Features) -> tuple[Vector, Vector]:
    """Return what scales these training rows. A feature that is constant, but for rounding, is only centred."""
    low, high = features.column_ranges(x)
    centre, spread = features.column_moments(x) if kind == "standard" else ((low + high) / 2, (high - low) / 2)
    varies = varying_features(x) & (spread >= LEAST_SPREAD)
    return np.where(varies, centre, low), np.where(varies, spread, 1.0)


@dataclass(frozen=True)
class Scaling:
    """The centre and spread are numbers, not a rule, so that editing one point never moves the others."""

    kind: ScaleKind = "none"
    centre: Sequence[float] = ()
    spread: Sequence[float] = ()

    def __post_init__(self) -> None:
        centre, spread = self._arrays
        has_centres = np.isfinite(centre).all() and (self.kind == "none") == (not self.centre)
        has_spreads = np.all((spread >= LEAST_SPREAD) & (spread < math.inf))
        if not (has_centres and has_spreads and len(self.centre) == len(self.spread)):
            raise SettingError("Scaling needs a finite centre and a positive spread for each feature.")

    @classmethod
    def derived(cls, kind: ScaleKind, x: Features, *, centres_sparse: bool = False) -> Self:
        """Return the scaling of these training rows. Centring fills in zeros, so sparse rows get it only if asked."""
        if kind == "none" or not x.shape[0]:
            return cls()
        centre, spread = centres_and_spreads(kind, x)
        if features.is_sparse(x) and not centres_sparse:
            centre = np.zeros(len(spread))
        return cls(kind, frozen_vector(centre), frozen_vector(spread))

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the cached arrays."""
        return {"kind": self.kind, "centre": self.centre, "spread": self.spread}

    @cached_property
    def _arrays(self) -> tuple[Vector, Vector]:
        return np.asarray(self.centre), np.asarray(self.spread)

    @cached_property
    def is_centred(self) -> bool:
        """Whether it moves the origin, so that it makes sparse rows dense."""
        return bool(self._arrays[0].any())

    @overload
    def apply(self, x: Matrix) -> Matrix: ...
    @overload
    def apply(self, x: Features) -> Features: ...
    def apply(self, x: Features) -> Features:
        return x if self.kind == "none" else features.standardised(x, *self._arrays)

    def widened(self, count: int) -> Self:
        """Return the scaling with so many further features, which are left as they are."""
        if self.kind == "none":
            return self
        centre, spread = self._arrays
        spread = np.append(spread, np.ones(count))
        return replace(self, centre=frozen_vector(np.append(centre, np.zeros(count))), spread=frozen_vector(spread))

    def taking(self, columns: Indices) -> Self:
        """Return the scaling of these features alone."""
        if self.kind == "none":
            return self
        centre, spread = self._arrays
        return replace(self, centre=frozen_vector(centre[columns]), spread=frozen_vector(spread[columns]))

    def unscaled(self, weights: Vector, constant: float) -> tuple[Vector, float]:
        """Return the weights and the constant that give the same linear function from the data's own units."""
        if self.kind == "none":
            return weights, constant
        centre, spread = self._arrays
        own = weights / spread
        return own, constant - float(own @ centre)
