"""The kernel trick for two points: K(x, x′) beside the inner product ⟨h(x), h(x′)⟩ that it stands for."""

from fractions import Fraction

from svmstudio.analysis.induced_kernel import induced_kernel_text
from svmstudio.analysis.pages.polynomial_map import monomial_count, polynomial_map
from svmstudio.analysis.wording import kernel_formula
from svmstudio.core.arrays import Indices, Matrix
from svmstudio.core.dataset import Dataset
from svmstudio.core.feature_maps import is_typed
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.numbers import show
from svmstudio.core.settings import Settings
from svmstudio.core.validity.kernel_map import polynomial_feature_map

# h is written out only up to this many coordinates, which takes a few milliseconds.
MOST_MONOMIALS = 5000
MOST_COORDINATES_LISTED = 6
# An infinite series is summed up to each of these degrees.
SERIES_DEGREES = (2, 5, 20)


def kernel_trick(data: Dataset, settings: Settings, rows: Indices) -> list[str]:
    """Return a line with K for these two rows, and then lines with as much of h as the kernel can give."""
    kernel = settings.kernel
    pair = settings.fitted_space(data.points(rows))
    if settings.feature_map == "none":
        formula = kernel_formula(kernel)
        comparison = _implicit_map_lines(kernel, pair)
    else:
        formula = induced_kernel_text(settings.feature_map, data.p)
        saving = f"This map works out {pair.shape[1]} monomials for each point. The formula for K needs none."
        if is_typed(settings.feature_map):
            saving = f"This map works out {_counted(pair.shape[1], 'coordinate')} for each point."
        comparison = [*_coordinate_lines(pair), saving]
    first, second = data.ids[rows]
    scaled = "" if settings.scaling.kind == "none" else ", scaled"
    value = float(kernel.matrix(pair[:1], pair[1:])[0, 0])
    return [f"Points {first} and {second}{scaled}: K(x, x′) = {formula} = {show(value, 6)}", *comparison]


def _implicit_map_lines(kernel: Kernel, pair: Matrix) -> list[str]:
    if kernel.is_linear:
        return [*_coordinate_lines(pair), "The linear kernel has h(x) = x, so K is the ordinary inner product."]
    if weights := kernel.polynomial_weights():
        return _polynomial_lines(weights, pair)
    if (found := polynomial_feature_map(kernel, pair.shape[1])) and found.coordinates:
        return _coordinate_lines(found.applied_to(pair))
    if lines := _series_lines(kernel, pair):
        return lines
    if kernel.is_strictly_definite:
        return ["⟨h(x), h(x′)⟩ is the same number, but h has infinitely many coordinates, so it cannot be written out."]
    if kernel.is_definite:
        return ["⟨h(x), h(x′)⟩ is the same number, but this kernel does not list the coordinates of its h."]
    if kernel.formula:
        return ["The rules for building kernels do not show that this formula is an inner product ⟨h(x), h(x′)⟩."]
    return ["This kernel is not an inner product in general, so there is no h to compare with."]


def _polynomial_lines(weights: tuple[Fraction, ...], pair: Matrix) -> list[str]:
    p = pair.shape[1]
    count = monomial_count(p, [degree for degree, weight in enumerate(weights) if weight])
    saving = f"K takes {_counted(p, 'product')}, and avoids {_counted(count, 'monomial')}."
    if min(weights) < 0:
        return ["Some monomials would need a negative weight, so there is no real h.", saving]
    if count > MOST_MONOMIALS:
        return ["⟨h(x), h(x′)⟩ is the same number, but h is too long to write out.", saving]
    return [*_coordinate_lines(polynomial_map(weights, pair)), saving]


def _series_lines(kernel: Kernel, pair: Matrix) -> list[str]:
    """Return the partial sums of ⟨h(x), h(x′)⟩, or no lines unless h is an infinite series of monomials."""
    p = pair.shape[1]
    sums = []
    for degree in SERIES_DEGREES:
        total = kernel.partial_sum(pair[0], pair[1], degree)
        if total is None:
            return []
        sums.append(f"{show(total, 6)} from {_count_text(monomial_count(p, range(degree + 1)))}")
    return [
        f"⟨h(x), h(x′)⟩ sums infinitely many monomials: {', '.join(sums)}.",
        f"K gives that sum with {_counted(p, 'product')} and one exp.",
    ]


def _coordinate_lines(mapped: Matrix) -> list[str]:
    """Return lines with the inner product of two mapped points, and with their first coordinates."""
    more = ", …" if mapped.shape[1] > MOST_COORDINATES_LISTED else ""
    first, second = (", ".join(show(value, 3) for value in row) for row in mapped[:, :MOST_COORDINATES_LISTED].tolist())
    product = float(mapped[0] @ mapped[1])
    return [f"⟨h(x), h(x′)⟩ = {show(product, 6)}", f"h(x) = ({first}{more})", f"h(x′) = ({second}{more})"]


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{_count_text(count)} {noun}s"


def _count_text(count: int) -> str:
    return f"{count:,}" if count < 10**12 else show(float(count), 3)
