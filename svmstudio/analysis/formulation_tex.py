"""The primal and the dual of a model in TeX, in the project's notation."""

from dataclasses import dataclass, replace

from svmstudio.core.dataset import Dataset
from svmstudio.core.expression.printing import TEX, written
from svmstudio.core.formulations.base import CostForm
from svmstudio.core.formulations.statement import FormulaLine, StatementContext
from svmstudio.core.settings import Settings
from svmstudio.project.notation import Notation

MAPPED_KERNEL = r"\langle h(x), h(x')\rangle"


@dataclass(frozen=True)
class FormulaBlock:
    title: str
    lines: tuple[FormulaLine, ...]


def problem_blocks(data: Dataset, settings: Settings, notation: Notation) -> tuple[FormulaBlock, FormulaBlock]:
    """Return the primal and the dual. They hold no numbers, so sliding a value typesets nothing anew."""
    context = StatementContext(
        kernel=written(settings.kernel.expression, TEX) if settings.feature_map == "none" else MAPPED_KERNEL,
        is_mapped=not settings.is_plain_linear,
        is_weighted=settings.cost_form.is_weighted(data),
    )
    primal, dual = settings.formulation.statement(context)
    return (
        FormulaBlock("Primal", tuple(_in_notation(line, notation) for line in primal)),
        FormulaBlock("Dual", tuple(_in_notation(line, notation) for line in dual)),
    )


def problem_remarks(data: Dataset, settings: Settings) -> str:
    """Return the sentences that explain the formulas' symbols."""
    remarks = []
    if settings.cost_form.is_weighted(data):
        remarks.append("cᵢ is the weight of point i's class.")
    if settings.cost_form.is_budgeted:
        remarks.append("C is a variable here: the budget's own multiplier.")
    if not isinstance(settings.formulation, CostForm):
        remarks.append(f"The rest of the window shows the {settings.cost_form.title} that has the same solution.")
    if settings.scaling.kind != "none":
        remarks.append("x stands for the scaled features.")
    if not settings.kernel.is_definite:
        remarks.append("This kernel need not have a map h. Without one, only the dual has a meaning.")
    return " ".join(remarks)


def _in_notation(line: FormulaLine, notation: Notation) -> FormulaLine:
    return replace(line, tex=tex_in_notation(line.tex, notation))


def tex_in_notation(tex: str, notation: Notation) -> str:
    """Return one of our own formulas in the chosen symbols."""
    if notation == "statistics":
        return tex
    # The space keeps a letter apart from a command before it.
    return tex.replace(r"\beta_0", " b").replace(r"\beta", " w").replace(r"\mu", r"\alpha")
