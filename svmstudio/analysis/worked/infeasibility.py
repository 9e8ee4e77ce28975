"""The proof that a hard margin does not exist."""

from collections.abc import Iterator
from fractions import Fraction

from svmstudio.analysis.messages import verdict_sentence
from svmstudio.analysis.worked.document import Paragraph, SheetBlock, equations, paragraph
from svmstudio.analysis.worked.dual import class_average
from svmstudio.analysis.worked.working import WorkedAnswer, format_for
from svmstudio.core.exact.problem import ExactProblem
from svmstudio.core.exact.solving import hull_overlap
from svmstudio.core.model import Machine


def infeasibility_answer(problem: ExactProblem, machine: Machine) -> WorkedAnswer:
    overlap = hull_overlap(problem) if problem.space.is_rational else None
    blocks = _overlap_proof(problem, overlap) if overlap else [Paragraph((verdict_sentence(machine),))]
    return WorkedAnswer("There is no solution", blocks, "there is no hard margin, and so no solution")


def _overlap_proof(problem: ExactProblem, weights: list[Fraction]) -> Iterator[SheetBlock]:
    numbers = format_for(problem, weights)
    rounded = "" if numbers.exact else " (rounded)"
    yield paragraph(
        "No hard margin exists, because the convex hulls of the two classes share a point"
        f"{'' if problem.settings.is_plain_linear else ' in the feature space'}. "
        f"These weights sum to 1 in each class, and both averages are that point{rounded}:"
    )
    yield equations(*(class_average(problem, weights, sign, numbers) for sign in (1, -1)))
    yield paragraph(
        "Averaging the constraints of class $+1$ gives $f ≥ 1$ at that point, and those of class $−1$ give $f ≤ −1$. "
        "Both cannot hold. In the dual, $t$ times these weights is a feasible $μ$ with $L_{D} = 2t$, "
        "which has no maximum. A soft margin always has a solution."
    )
