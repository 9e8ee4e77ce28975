"""The explicit feature map h of a kernel K = Σ wₖ⟨x, x′⟩ᵏ, from the kernel's `polynomial_weights`."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np

from svmstudio.core.arrays import Matrix


def monomial_count(p: int, degrees: Sequence[int]) -> int:
    """Return how many monomials in p variables have one of these degrees."""
    return sum(math.comb(p + degree - 1, degree) for degree in degrees)


def polynomial_map(weights: Sequence[Fraction], x: Matrix) -> Matrix:
    """Return h for each row, such that ⟨h(x), h(x′)⟩ = Σ wₖ⟨x, x′⟩ᵏ. No weight may be negative.

    The coordinates are the monomials of each degree whose weight is not 0, by rising degree.
    """
    blocks = [np.full((len(x), 1), root_of(weights[0], 2))] if weights[0] else []
    for degree, weight in enumerate(weights[1:], 1):
        if weight:
            # √w is shared among the factors, since it can be out of range where the monomial times it is not.
            blocks.append(_monomials(root_of(weight, 2 * degree) * x, degree))
    return np.hstack(blocks)


def root_of(weight: Fraction, order: int) -> float:
    """Return a root of a positive weight, which may itself be beyond the range of floats."""
    return float(np.exp((math.log(weight.numerator) - math.log(weight.denominator)) / order))


def _monomials(x: Matrix, degree: int) -> Matrix:
    """Return the monomials of one degree, scaled so that their inner product is ⟨x, x′⟩ to that degree."""
    factors = np.array(list(combinations_with_replacement(range(x.shape[1]), degree)))
    # The multinomial coefficient k!/Πnⱼ! is built up as each run of equal factors grows.
    multinomials = np.ones(len(factors))
    run = np.ones(len(factors))
    for place in range(1, degree):
        run = np.where(factors[:, place] == factors[:, place - 1], run + 1, 1)
        multinomials *= (place + 1) / run
    return np.asarray(np.sqrt(multinomials) * x[:, factors].prod(axis=2))
