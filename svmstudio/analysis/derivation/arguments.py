"""Chooses the lines for a problem, numbers them, and puts them in the project's notation."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from svmstudio.analysis.derivation.conditions import kkt_derivation
from svmstudio.analysis.derivation.dual import dual_derivation
from svmstudio.analysis.derivation.lines import DerivationLine
from svmstudio.analysis.derivation.novelty import novelty_derivation
from svmstudio.analysis.derivation.symbols import ProblemSymbols
from svmstudio.analysis.derivation.why import loss_argument, margin_argument
from svmstudio.analysis.formulation_tex import tex_in_notation
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.core.formulations.base import CostForm
from svmstudio.project.notation import Notation, in_notation

ARGUMENT_TITLES = {
    "primal": "From the primal to the dual",
    "margin": "Why a wide margin means a small ‖β‖",
    "loss": "The SVM as a loss plus a penalty",
}
"""Each argument, under the name of its first section."""
SECTION_TITLES = {
    "primal": "Primal",
    "lagrangian": "Lagrangian",
    "derivatives": "Derivatives",
    "substitution": "Substitution",
    "dual": "Dual",
    "kkt": "KKT",
    "intercept": "β₀",
}
_CITATION = re.compile(r"\{([a-z_.]+)\}")


@dataclass(frozen=True)
class Argument:
    name: str
    lines: tuple[DerivationLine, ...]
    describes_problem: bool
    """Whether it is about the open problem, whose numbers its terms then have."""
    section_titles: dict[str, str]
    """Empty for an argument of one section."""

    def index_of(self, line_id: str) -> int:
        """Return a line's place. A line that this problem lacks gives way to the first of its section."""
        ids = [line.id for line in self.lines]
        sections = [line.section for line in self.lines]
        section = line_id.partition(".")[0]
        return ids.index(line_id) if line_id in ids else sections.index(section) if section in sections else 0

    def cited_by(self, index: int) -> list[int]:
        """Return the places of the lines that a line's reason refers to."""
        return [self.index_of(line_id) for line_id in _CITATION.findall(self.lines[index].reason)]

    def reason_of(self, index: int) -> str:
        return _CITATION.sub(lambda match: f"({self.index_of(match[1]) + 1})", self.lines[index].reason)

    def as_latex(self) -> str:
        """Return the whole argument as numbered equations, each after its reason as a comment."""
        rows = []
        for index, line in enumerate(self.lines):
            terms = (rf"\quad\text{{{term.tex}}}\quad" if term.role == "words" else term.tex for term in line.terms)
            rows.append(f"  % {self.reason_of(index)}\n  & " + " ".join(terms).removeprefix(r"\quad"))
        return "\\begin{align}\n" + " \\\\\n".join(rows) + "\n\\end{align}\n"


def argument_for(problem: ShownProblem, line_id: str, notation: Notation) -> Argument:
    """Return the argument that holds this line, as it runs for this problem."""
    cost_form = problem.cost_form
    symbols = ProblemSymbols(
        is_regression=problem.data.task == "regress",
        is_hard=cost_form.hard_margin,
        is_mapped=not problem.settings.is_plain_linear,
        is_weighted=cost_form.is_weighted(problem.data),
        has_exponent=cost_form.exponent > 1,
    )
    section = line_id.partition(".")[0]
    return _argument(
        section if section in ARGUMENT_TITLES else "primal", symbols, problem.data.task == "novelty", notation
    )


@lru_cache(maxsize=32)
def _argument(name: str, symbols: ProblemSymbols, is_novelty: bool, notation: Notation) -> Argument:
    argued = symbols
    if name == "margin":
        argued = replace(symbols, is_regression=False)
        lines = [*margin_argument(argued)]
    elif name == "loss":
        argued = replace(symbols, is_hard=False)
        lines = [*loss_argument(argued)]
    elif is_novelty:
        lines = [*novelty_derivation(symbols)]
    else:
        lines = [*dual_derivation(symbols), *kkt_derivation(symbols)]
    describes_problem = name == "primal" or (argued == symbols and not is_novelty)
    titles = SECTION_TITLES | ({"intercept": "ρ"} if is_novelty else {}) if name == "primal" else {}
    return Argument(name, tuple(_in_notation(line, notation) for line in lines), describes_problem, titles)


def _in_notation(line: DerivationLine, notation: Notation) -> DerivationLine:
    terms = tuple(replace(term, tex=tex_in_notation(term.tex, notation)) for term in line.terms)
    return replace(line, terms=terms, reason=in_notation(line.reason, notation))


def argument_remarks(argument: Argument, problem: ShownProblem) -> str:
    """Return the sentences that tie the argument's symbols and numbers to the open problem."""
    settings = problem.settings
    if not argument.describes_problem:
        subject = "a soft margin" if argument.name == "loss" and settings.cost_form.hard_margin else "two classes"
        return f"This argument is about {subject}, so the open problem has no numbers for it."
    remarks = []
    if not isinstance(settings.formulation, CostForm):
        remarks.append(f"This is the {settings.cost_form.title} that has the same solution as the chosen ν.")
    elif settings.cost_form.trade_off != "cost" and not settings.cost_form.hard_margin:
        remarks.append("The trade-off is stated as the cost C that gives the same solution.")
    if problem.cost_form.is_weighted(problem.data):
        remarks.append("Cᵢ is C times cᵢ, the weight of point i's class.")
    if settings.scaling.kind != "none":
        remarks.append("x stands for the scaled features, and β and β₀ go with those.")
    if problem.solution and problem.solution.norm is None:
        remarks.append(
            "The kernel is indefinite here, so there is no h and no β, and the KKT conditions do not prove optimality."
        )
    if not problem.solution:
        remarks.append(f"{problem.why_unsolved} So there are no numbers.")
    return " ".join(remarks)
