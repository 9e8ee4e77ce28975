"""Per-feature scaling: z = (x − centre) / spread."""

import math
from dataclasses import dataclass
from typing import Literal, Self, get_args, overload

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Mask, Matrix, Vector
from svmstudio.core.errors import SettingError
from svmstudio.core.features import Features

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
        multiples = np.ldexp(features.dense(features.take_columns(x, tiny)), RESIDUE_BITS - np.frexp(size[tiny])[1])
        varies[tiny] = np.abs(multiples - multiples.round()).max(axis=0) > 1e-6
    return varies


@dataclass(frozen=True)
class Scaling:
    """The centre and spread are numbers, not a rule, so that editing one point never moves the others."""

    kind: ScaleKind = "none"
    centre: tuple[float, ...] = ()
    spread: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        has_centres = all(map(math.isfinite, self.centre)) and (self.kind == "none") == (not self.centre)
        has_spreads = all(LEAST_SPREAD <= spread < math.inf for spread in self.spread)
        if not (has_centres and has_spreads and len(self.centre) == len(self.spread)):
            raise SettingError("Scaling needs a finite centre and a positive spread for each feature.")

    @classmethod
    def derived(cls, kind: ScaleKind, x: Features) -> Self:
        """Return the scaling of these training rows.

        A feature that is constant, or constant but for rounding, is only centred. Sparse rows are never centred,
        since that would fill in their zeros.
        """
        if kind == "none" or not x.shape[0]:
            return cls()
        low, high = features.column_ranges(x)
        if kind == "standard":
            centre, spread = features.column_moments(x)
        else:
            centre = (low + high) / 2
            spread = np.maximum(high, -low) if features.is_sparse(x) else (high - low) / 2
        varies = varying_features(x) & (spread >= LEAST_SPREAD)
        centre = np.zeros(len(low)) if features.is_sparse(x) else np.where(varies, centre, low)
        return cls(kind, tuple(centre.tolist()), tuple(np.where(varies, spread, 1.0).tolist()))

    @overload
    def apply(self, x: Matrix) -> Matrix: ...
    @overload
    def apply(self, x: Features) -> Features: ...
    def apply(self, x: Features) -> Features:
        return x if self.kind == "none" else features.standardised(x, np.array(self.centre), np.array(self.spread))

    def unscaled(self, weights: Vector, constant: float) -> tuple[Vector, float]:
        """Return the weights and the constant that give the same linear function from the data's own units."""
        if self.kind == "none":
            return weights, constant
        own = weights / np.array(self.spread)
        return own, constant - float(own @ np.array(self.centre))
