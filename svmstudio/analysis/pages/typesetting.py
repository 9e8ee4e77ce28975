"""Typesets TeX formulas as SVG."""

from svmstudio.core.expression.nodes import Expression, Negative, Operation
from svmstudio.core.expression.printing import TEX_AS_TYPED, written

INK = "#010203"
"""The colour that formulas are typeset in, for the window to replace with its own."""
TYPE_SIZE = 20


def kernel_pieces(expression: Expression) -> list[str]:
    """Return a typed kernel in TeX, cut before each of its outermost terms, where a line may break."""
    if not (isinstance(expression, Operation) and expression.operator == "+"):
        return ["K =", written(expression, TEX_AS_TYPED)]
    last = expression.right
    term = last.inner if isinstance(last, Negative) else last
    tex = written(term, TEX_AS_TYPED)
    needs_brackets = isinstance(term, Negative) or (isinstance(term, Operation) and term.operator == "+")
    sign = r"\text{+}\;" if term is last else r"\text{−}\;"
    return [*kernel_pieces(expression.left), sign + (f"({tex})" if needs_brackets else tex)]


def typeset(formulas: tuple[str, ...]) -> dict[str, str]:
    """Return each TeX formula as an SVG whose baseline is y = 0."""
    import ziamath

    # Qt's SVG renderer has no <symbol>.
    ziamath.config.svg2 = False
    return {tex: ziamath.Latex(tex, size=TYPE_SIZE, color=INK).svg() for tex in formulas}
