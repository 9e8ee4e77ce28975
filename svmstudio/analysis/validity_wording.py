"""Mercer's verdict on a kernel, in words."""

from fractions import Fraction
from itertools import combinations

import numpy as np

from svmstudio.analysis.report_table import ReportCell, ReportTable, ShownNumber
from svmstudio.core.exact.rationals import LARGEST_SHOWN_PRODUCT, show_exactly, to_float
from svmstudio.core.expression.printing import TEXT, written
from svmstudio.core.feature_maps import Monomial
from svmstudio.core.numbers import show
from svmstudio.core.validity.kernel_map import KernelMap, MapCoordinate
from svmstudio.core.validity.mercer import CounterExample, KernelValidity, Standing

STANDING_TITLES = {
    Standing.PROVED: "Valid: proved",
    Standing.DISPROVED: "Not valid: disproved",
    Standing.NO_COUNTER_EXAMPLE: "No counter-example on these points",
}
# A longer counter-example is only listed in its table, and cᵀKc is written out term by term for an even shorter one.
MOST_POINTS_LISTED = 12
MOST_POINTS_SUMMED = 3
MOST_COLUMNS_OF_K = 5


def validity_title(validity: KernelValidity) -> str:
    return "Valid for features ≥ 0: proved" if validity.needs_non_negative else STANDING_TITLES[validity.standing]


def validity_sentence(validity: KernelValidity) -> str:
    """Return the main reason for the verdict."""
    if validity.counter_example:
        return _counter_example_sentence(validity.counter_example)
    if validity.standing is Standing.PROVED:
        points = "any points with no negative feature" if validity.needs_non_negative else "any points"
        return f"By the rules for building kernels, K is positive semi-definite on {points}."
    if not len(validity.eigenvalues):
        return "The rules for building kernels do not prove it. Add points to look for a counter-example."
    return (
        "K has no negative eigenvalue here, but that proves nothing: Mercer's condition must hold on every set of "
        "points, and the rules for building kernels do not show it. Add or move points to look for a counter-example."
    )


def validity_details(validity: KernelValidity) -> list[str]:
    """Return the steps of the proof or the sum that disproves, and then what follows for the SVM."""
    return [*validity_evidence(validity), *validity_remarks(validity)]


def validity_evidence(validity: KernelValidity) -> list[str]:
    settings = validity.settings
    kernel = settings.kernel
    lines = [
        f"{number}. {written(step.part, TEXT, kernel.values)} {step.rule.value}"
        for number, step in enumerate(validity.proof, 1)
    ]
    if settings.feature_map != "none":
        lines = ["K is the inner product ⟨h(x), h(x′)⟩ of your feature map, so cᵀKc = ‖Σ cᵢh(xᵢ)‖² ≥ 0."]
    if (example := validity.counter_example) and len(example.c) <= MOST_POINTS_SUMMED:
        lines.append(_written_out(example))
    return lines


def validity_remarks(validity: KernelValidity) -> list[str]:
    kernel = validity.settings.kernel
    lines = []
    if example := validity.counter_example:
        lines.append("If K were an inner product ⟨h(x), h(x′)⟩, cᵀKc would be ‖Σ cᵢh(xᵢ)‖², which cannot be negative.")
        if example.affects_dual:
            lines.append("The SVM's dual is not concave on these points, so a KKT point need not be the best.")
        else:
            where = "any points" if kernel.is_conditionally_definite else "these points"
            lines.append(f"An SVM can still be optimal: on {where}, cᵀKc ≥ 0 if Σc = 0, and its dual needs no more.")
    return lines


def counter_example_table(example: CounterExample) -> ReportTable:
    """Return a row for each point, with its entry of c, and its row of K if that is short."""
    ids = example.ids.tolist()
    columns = len(ids) if len(ids) <= MOST_COLUMNS_OF_K else 0
    rows: list[list[ReportCell]] = [
        [point, ShownNumber(entry, show(entry, 7)), *k[:columns]]
        for point, entry, k in zip(ids, example.c.tolist(), example.k.tolist(), strict=True)
    ]
    header = ["point", "c", *(f"K(·, {point})" for point in ids[:columns])]
    return ReportTable(f"A counter-example: cᵀKc = {show(example.value)}", header, rows)


def map_sentence(validity: KernelValidity) -> str:
    """Return the feature map of a polynomial kernel, or why it has none. It is "" for any other kernel."""
    found = validity.feature_map
    if found is None:
        return ""
    if found.is_real:
        count = len(found.coordinates)
        return f"Its feature map has {count} coordinate{'' if count == 1 else 's'}:\nh(x) = ({map_text(found)})"
    if validity.standing is Standing.DISPROVED:
        return "Multiplied out, it is no sum of products hₖ(x) hₖ(x′), so it has no real feature map."
    # With a rounded constant such as √2, the fractions could be misled.
    if validity.settings.kernel.is_rational_in_coordinates:
        return "Multiplied out, it is no sum of products hₖ(x) hₖ(x′). So some other points do disprove it."
    return ""


def map_text(found: KernelMap) -> str:
    return ", ".join(map(_coordinate_text, found.coordinates))


def _coordinate_text(coordinate: MapCoordinate) -> str:
    weight = coordinate.weight
    if weight.numerator * weight.denominator >= LARGEST_SHOWN_PRODUCT:
        factor = show(float(np.sqrt(to_float(weight))))
    else:
        root = coordinate.factor
        factor = _times(root.coefficient, "" if root.radicand == 1 else f"√{root.radicand}")
    ordered = sorted(coordinate.polynomial.items(), key=lambda term: (len(term[0]), term[0]))
    terms = [_times(number, _monomial_text(monomial)) for monomial, number in ordered]
    polynomial = " + ".join(terms).replace("+ −", "− ")
    if "1" in (factor, polynomial):
        return polynomial if factor == "1" else factor
    return f"{factor}·{polynomial}" if len(terms) == 1 else f"{factor}·({polynomial})"


def _monomial_text(features: tuple[int, ...]) -> str:
    return written(Monomial(1, features).expression, TEXT).replace(" ", "") if features else ""


def _times(number: Fraction, rest: str) -> str:
    if not rest:
        return show_exactly(number)
    sign = "−" if number < 0 else ""
    size = show_exactly(abs(number))
    return sign + {"1": ""}.get(size, f"({size})" if "/" in size else size) + rest


def _counter_example_sentence(example: CounterExample) -> str:
    count = len(example.c)
    value = show(example.value)
    if count == 1:
        return f"Point {example.ids[0]} alone, with c = 1, gives cᵀKc = K(x, x) = {value}, which is negative."
    if count > MOST_POINTS_LISTED:
        return f"{count} of the points, with the vector c in the table, give cᵀKc = {value}, which is negative."
    *others, last = example.ids.tolist()
    c = ", ".join(show(entry, 7) for entry in example.c)
    return f"Points {', '.join(map(str, others))} and {last}, with c = ({c}), give cᵀKc = {value}, which is negative."


def _written_out(example: CounterExample) -> str:
    """Return cᵀKc as the sum of its terms: those on the diagonal, and then twice each one above it."""
    count = len(example.c)
    places = [*((i, i) for i in range(count)), *combinations(range(count), 2)]
    terms = []
    for i, j in places:
        weight = example.c[i] * example.c[j] * (1 if i == j else 2)
        entry = show(example.k[i, j], 6)
        terms.append(f"{show(weight, 13)}·{f'({entry})' if example.k[i, j] < 0 else entry}")
    return f"cᵀKc = Σ cᵢcⱼKᵢⱼ = {' + '.join(terms).replace('+ −', '− ')} = {show(example.value)}"
