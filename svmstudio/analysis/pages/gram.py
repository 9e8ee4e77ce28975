"""The matrices K and H of the training points, and the kernel trick for two of them."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from svmstudio.analysis.pages.sampling import some_rows
from svmstudio.analysis.wording import kernel_formula
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.decision import fitted_space
from svmstudio.core.kernels import Kernel
from svmstudio.core.numbers import show
from svmstudio.core.settings import Settings

# More rows than this would leave each cell under two pixels.
MOST_ROWS = 150
# h is written out only up to this many coordinates, which takes a few milliseconds.
MOST_MONOMIALS = 5000
MOST_LISTED = 6
SERIES_DEGREES = (2, 5, 20)


@dataclass(frozen=True, eq=False)
class KernelMatrix:
    ids: Indices
    """The points of the rows and columns: class +1 first, or by target in regression."""
    y: Vector
    k: Matrix
    training: int
    """How many training points there are, shown or not."""
    trick: tuple[str, ...]
    """Lines on the two selected points."""

    @property
    def h(self) -> Matrix:
        return self.k * np.outer(self.y, self.y)


def effort_of(data: Dataset) -> float:
    return 5 * len(data) + 10 * min(len(data), MOST_ROWS) * data.p


def kernel_matrix(data: Dataset, settings: Settings, selection: tuple[int, ...]) -> KernelMatrix:
    training = np.flatnonzero(~data.test)
    selected = data.rows_of(selection)
    rows = training[some_rows(len(training), MOST_ROWS, np.flatnonzero(np.isin(training, selected)))]
    rows = rows[np.argsort(-data.y[rows], kind="stable")]
    with np.errstate(all="ignore"):
        points = fitted_space(settings, data.x[rows])
        trick = _trick(data, settings, selected) if len(selected) == 2 else ()
        return KernelMatrix(data.ids[rows], data.y[rows], settings.kernel.matrix(points, points), len(training), trick)


def monomial_count(p: int, degree: int, *, homogeneous: bool = False) -> int:
    """Return how many monomials in p variables have at most this degree, or exactly this one."""
    return math.comb(p + degree - homogeneous, degree)


def polynomial_map(kernel: Kernel, x: Matrix) -> Matrix:
    """Return h for each row, such that ⟨h(x), h(x′)⟩ = (γ⟨x, x′⟩ + r)ᵈ. It needs r ≥ 0."""
    factors = math.sqrt(kernel.gamma) * x
    if kernel.coef0:
        factors = np.column_stack([np.full(len(x), math.sqrt(kernel.coef0)), factors])
    choices = np.array(list(itertools.combinations_with_replacement(range(factors.shape[1]), kernel.degree)))
    # The multinomial coefficient d!/Πnⱼ!, built up as each run of equal factors grows.
    weights = np.ones(len(choices))
    run = np.ones(len(choices))
    for place in range(1, kernel.degree):
        run = np.where(choices[:, place] == choices[:, place - 1], run + 1, 1)
        weights *= (place + 1) / run
    return np.asarray(np.sqrt(weights) * factors[:, choices].prod(axis=2))


def gaussian_series(gamma: float, pair: Matrix, degree: int) -> float:
    """Return the RBF's ⟨h(x), h(x′)⟩ over the monomials of h up to this degree."""
    term = total = float(np.exp(-gamma * np.square(pair).sum()))
    product = 2 * gamma * float(pair[0] @ pair[1])
    for order in range(1, degree + 1):
        term = term and term * product / order
        total += term
    return total


def _trick(data: Dataset, settings: Settings, rows: Indices) -> tuple[str, ...]:
    kernel = settings.kernel
    pair = settings.scaling.apply(data.x[rows])
    first, second = data.ids[rows]
    opening = f"Points {first} and {second}{', scaled' * (settings.scaling.kind != 'none')}: K(x, x′) ="
    if settings.feature_map != "none":
        product = float(pair[0] @ pair[1])
        squares = float(pair[0] ** 2 @ pair[1] ** 2)
        formula, value = {
            "squares": ("⟨x, x′⟩ + Σxⱼ²x′ⱼ²", product + squares),
            "circle": ("1 + 2⟨x, x′⟩ + Σxⱼ²x′ⱼ²", 1 + 2 * product + squares),
            "quadratic": ("(1 + ⟨x, x′⟩)²", (1 + product) * (1 + product)),
        }[settings.feature_map]
        mapped = fitted_space(settings, data.x[rows])
        moral = f"This map works out {mapped.shape[1]} monomials for each point. The formula for K needs none."
        return f"{opening} {formula} = {show(value, 6)}", *_written_out(mapped), moral
    value = float(kernel.matrix(pair[:1], pair[1:])[0, 0])
    return f"{opening} {kernel_formula(kernel)} = {show(value, 6)}", *_implicit_map(kernel, pair)


def _implicit_map(kernel: Kernel, pair: Matrix) -> tuple[str, ...]:
    p = pair.shape[1]
    products = f"{p:,} product{'s' * (p > 1)}"
    if kernel.name == "linear":
        return *_written_out(pair), "The linear kernel has h(x) = x, so there is nothing to avoid."
    if kernel.name == "rbf":
        sums = (
            f"{show(gaussian_series(kernel.gamma, pair, degree), 6)} from {_count(monomial_count(p, degree))}"
            for degree in SERIES_DEGREES
        )
        return (
            f"⟨h(x), h(x′)⟩ sums endless monomials: {', '.join(sums)}.",
            f"K gets there with {products} and one exp.",
        )
    if kernel.name != "poly":
        return ("This kernel is not an inner product in general, so there is no h to compare with.",)
    count = monomial_count(p, kernel.degree, homogeneous=kernel.coef0 == 0)
    moral = f"K takes {products}, and avoids {_count(count)} monomial{'s' * (count > 1)}."
    if kernel.coef0 < 0:
        return "With r < 0 some monomials would need a negative weight, so there is no real h.", moral
    if count > MOST_MONOMIALS:
        return "⟨h(x), h(x′)⟩ is the same number, but h is too long to write out.", moral
    return *_written_out(polynomial_map(kernel, pair)), moral


def _written_out(mapped: Matrix) -> tuple[str, ...]:
    more = ", …" * (mapped.shape[1] > MOST_LISTED)
    first, second = (", ".join(show(value, 3) for value in row[:MOST_LISTED].tolist()) + more for row in mapped)
    return f"⟨h(x), h(x′)⟩ = {show(float(mapped[0] @ mapped[1]), 6)}", f"h(x) = ({first})", f"h(x′) = ({second})"


def _count(count: int) -> str:
    return f"{count:,}" if count < 10**12 else show(float(count), 3)
