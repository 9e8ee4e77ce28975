"""The primal and the dual of a model, in TeX. They hold no numbers, so sliding a value never typesets anything anew."""

from dataclasses import dataclass

from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.core.kernels import KernelName
from svmstudio.project.notation import Notation

_PRODUCT = r"\langle x, x'\rangle"
_NORM = r"\|\beta\|^2"
_HALF = r"\tfrac{1}{2}"
_SUM = r"\,\Sigma_i\, "
_KERNELS: dict[KernelName, str] = {
    "linear": _PRODUCT,
    "poly": rf"(\gamma{_PRODUCT} + r)^d",
    "rbf": r"\exp(\text{−}\gamma\|x - x'\|^2)",
    "sigmoid": rf"\tanh(\gamma{_PRODUCT} + r)",
    "logistic": rf"1/(1 + \exp(\text{{−}}\gamma{_PRODUCT} - r))",
}


@dataclass(frozen=True)
class Line:
    lead: str
    """The words before the formula."""
    tex: str


@dataclass(frozen=True)
class FormulaBlock:
    title: str
    lines: tuple[Line, ...]


def problem_blocks(problem: ShownProblem, notation: Notation) -> tuple[FormulaBlock, ...]:
    def written(line: Line) -> Line:
        if notation == "statistics":
            return line
        return Line(line.lead, line.tex.replace(r"\beta_0", "b").replace(r"\beta", " w").replace(r"\mu", r"\alpha"))

    blocks = {"Primal": _primal(problem), "Dual": _dual(problem)}
    return tuple(FormulaBlock(title, tuple(map(written, lines))) for title, lines in blocks.items())


def _primal(problem: ShownProblem) -> list[Line]:
    settings = problem.settings
    regress = problem.data.task == "regress"
    mapped = not settings.is_plain_linear
    where = Line("where", rf"f(x) = \beta_0 + \langle {'h(x)' if mapped else 'x'}, \beta\rangle")
    rule = r"|y_i - f(x_i)| \le \varepsilon" if regress else r"y_i f(x_i) \ge 1"
    if settings.hard_margin:
        lines = [Line("minimise", _HALF + _NORM), Line("subject to", rule), where]
        widest = Line("or maximise", r"M \;\text{with}\; \|\beta\|= 1,\;\; y_i f(x_i) \ge M")
        return lines if regress else [*lines, widest]
    weight = r"c_i\," * problem.is_weighted
    power = "^k" * (problem.exponent != 1)
    if settings.trade_off == "penalty":
        shortfall = r"|y_i - f(x_i)| - \varepsilon" if regress else r"1 - y_i f(x_i)"
        penalty = r"\tfrac{\lambda}{2}" if regress else r"\lambda"
        return [Line("minimise", rf"{_SUM}{weight}[{shortfall}]_+{power} + {penalty}{_NORM}"), where]
    slack = rf"{_SUM}{weight}\xi_i{power}"
    rule = rf"{rule} {'+' if regress else '-'} \xi_i,\;\; \xi_i \ge 0"
    if settings.trade_off == "budget":
        return [Line("minimise", _HALF + _NORM), Line("subject to", rf"{rule},\;\; {slack} \le t"), where]
    objective = rf"{_HALF}{_NORM} + C{slack}" if settings.trade_off == "cost" else rf"{_NORM} + \gamma'{slack}"
    return [Line("minimise", objective), Line("subject to", rule), where]


def _dual(problem: ShownProblem) -> list[Line]:
    settings = problem.settings
    regress = problem.data.task == "regress"
    form = "hard" if settings.hard_margin else settings.trade_off
    size = "|a_i|" if regress else r"\mu_i"
    cost = "C" + " c_i" * problem.is_weighted
    pairs = rf"{_HALF}\,\Sigma_{{i,j}}\, "
    if regress:
        objective = rf"{_SUM}(y_i a_i - \varepsilon|a_i|) - {pairs} a_i a_j K(x_i, x_j)"
    else:
        objective = rf"{_SUM}\mu_i - {pairs}\mu_i \mu_j y_i y_j K(x_i, x_j)"
    lines = [Line("maximise", objective + r" - Ct" * (form == "budget"))]
    if problem.exponent == 2:
        lines.append(Line("", rf"- {_SUM}{size}^2 / (4{cost})"))
    elif problem.exponent != 1:
        lines.append(Line("", rf"- (k - 1){_SUM}{cost}\,({size} / (k{cost}))^{{k/(k-1)}}"))
    if form != "hard" and problem.exponent == 1:
        rules = [rf"|a_i| \le {cost}" if regress else rf"0 \le \mu_i \le {cost}"]
    else:
        rules = [] if regress else [r"\mu_i \ge 0"]
    rules.append(rf"{_SUM}a_i = 0" if regress else rf"{_SUM}\mu_i y_i = 0")
    relations = {
        "cost_without_half": r"C = \gamma'/2",
        "penalty": r"C = 1/\lambda" if regress else r"C = 1/(2\lambda)",
        "budget": r"C \ge 0",
    }
    if form in relations:
        rules.append(relations[form])
    kernel = r"\langle h(x), h(x')\rangle" if settings.feature_map != "none" else _KERNELS[settings.kernel.name]
    expansion = r"a_i K(x, x_i),\;\; a_i = \mu_i - \mu_i^*" if regress else r"\mu_i y_i K(x, x_i)"
    return [
        *lines,
        Line("subject to", r",\;\; ".join(rules)),
        Line("where", f"K(x, x') = {kernel}"),
        Line("and then", rf"f(x) = \beta_0 + {_SUM}{expansion}"),
    ]


def problem_remarks(problem: ShownProblem) -> str:
    """Return what the symbols leave unsaid."""
    settings = problem.settings
    remarks = {
        "cᵢ is the weight of point i's class.": problem.is_weighted,
        "C is a variable here: the budget's own multiplier.": settings.trade_off == "budget"
        and not settings.hard_margin,
        "x stands for the scaled features.": settings.scaling.kind != "none",
        "This kernel need not have a map h. Without one, only the dual has a meaning.": (
            not settings.kernel.always_definite
        ),
    }
    return " ".join(text for text, applies in remarks.items() if applies)
