"""The last step of a worked solution: each KKT condition, with the numbers that confirm it."""

from fractions import Fraction

from svmstudio.analysis.worked.document import SheetTable, paragraph, table
from svmstudio.analysis.worked.number_format import NumberFormat
from svmstudio.analysis.worked.results import margin_gaps
from svmstudio.analysis.worked.working import WorkedAnswer, WorkedSolution
from svmstudio.core.exact.problem import ExactMultipliers
from svmstudio.core.exact.rationals import ZERO
from svmstudio.core.numbers import show
from svmstudio.project.notation import in_notation


def checks_answer(working: WorkedSolution) -> WorkedAnswer:
    found = working.found
    numbers = working.numbers
    checks = _exact_checks(found, working.is_convex, numbers) if working.is_exact else _rounded_checks(working)
    holds = "Every condition holds exactly" if working.is_exact else "Every condition holds to within rounding"
    if working.is_exact and not numbers.exact:
        holds += " for the unrounded numbers"
    conclusion = (
        f"{holds}, so this solution is optimal."
        if working.is_convex
        else f"{holds}. With a kernel that is not positive semi-definite, that does not prove the solution optimal."
    )
    result = f"all hold, and $L_{{D}} = {numbers.found(found.dual_objective)}$"
    return WorkedAnswer("The KKT checks", [checks, paragraph(conclusion)], result)


def _rounded_checks(working: WorkedSolution) -> SheetTable:
    rows = (
        (
            condition.name,
            in_notation(condition.formula, working.project.view.notation),
            f"{'holds' if condition.holds else 'fails'} (error {show(condition.residual, 2)})",
        )
        for condition in working.solution.conditions
    )
    header, *cells = (tuple((cell,) for cell in row) for row in [("Condition", "Required", "Found"), *rows])
    return SheetTable(header, tuple(cells), text_columns=(0, 1, 2))


def _exact_checks(found: ExactMultipliers, convex: bool, numbers: NumberFormat) -> SheetTable:
    """Return each KKT condition with the numbers that confirm it, from a solution that was verified in fractions."""
    problem = found.problem
    write = numbers.found
    classify = problem.data.task == "classify"
    is_soft = problem.cost is not None
    is_bounded = problem.bounds.upper[0] is not None
    size = "μ" if classify else "|a|"
    gap = "yf − 1" if classify else "ε − |y − f|"
    if is_soft:
        gap += " + ξ"
    size_range = f"0 ≤ {size} ≤ C" if is_bounded else f"0 ≤ {size}"
    room = [value + xi for value, xi in zip(margin_gaps(found), found.slack, strict=True)]
    sizes = [abs(mu) for mu in found.per_point]

    def largest(products: list[Fraction]) -> str:
        return f"largest is ${write(max(map(abs, products)))}$"

    rows = [
        ["Dual feasibility", f"${size_range}$", f"from ${write(min(sizes))}$ to ${write(max(sizes))}$"],
        ["Stationarity", f"$∑{'μy' if classify else 'a'} = 0$", _equality_check(found, numbers)],
        [
            "Primal feasibility",
            f"${gap} ≥ 0$",
            "by the definition of $ξ$" if is_soft else f"least is ${write(min(room))}$",
        ],
        [
            "Complementary slackness",
            f"${size}({gap}) = 0$",
            largest([mu * r for mu, r in zip(found.mu, room, strict=True)]),
        ],
    ]
    terms = list(zip(problem.costs, found.mu, found.slack, strict=True))
    if is_bounded:
        rows.append(
            ["Slack only at the bound", f"$(C − {size})ξ = 0$", largest([(c - mu) * xi for c, mu, xi in terms])]
        )
    elif is_soft:
        rows.append(["Stationarity", f"${size} − 2Cξ = 0$", largest([mu - 2 * c * xi for c, mu, xi in terms])])
    if convex:
        both = f"${write(found.primal_objective)} = {write(found.dual_objective)}$"
        rows.append(["No duality gap", r"$\text{primal} = L_{D}$", both])
    return table(["Condition", "Required", "Found"], rows, text_columns=(0, 1, 2))


def _equality_check(found: ExactMultipliers, numbers: NumberFormat) -> str:
    plus, minus = (sum((a for a in found.coefficients if sign * a > 0), ZERO) for sign in (1, -1))
    return f"${numbers.found(plus)} − {numbers.found(-minus)} = {numbers.found(plus + minus)}$"
