"""Formulas as TeX, which both LaTeX and Markdown embed."""

import re

from svmstudio.analysis.worked.document import MathText
from svmstudio.files.writers.latex import MATHS

# Markdown reads | and * before it sees the mathematics, so they are written as commands.
_SYMBOLS = {
    **MATHS,
    "∑": r"\sum",
    "‖": r"\Vert",
    "|": r"\vert",
    "*": r"\ast",
    "′": "'",
    "₀": "_{0}",
    "½": r"\tfrac{1}{2}",
}
_SYMBOL = re.compile("|".join(map(re.escape, _SYMBOLS)))


def tex_of(formula: MathText) -> str:
    """Return ASCII TeX for maths mode, which needs amsmath."""

    def spelled(match: re.Match[str]) -> str:
        command = _SYMBOLS[match[0]]
        # A space ends a command's name. Before an underscore it would start Markdown's emphasis.
        runs_on = command[0] == "\\" and re.match("[A-Za-z]", match.string[match.end() :])
        return f"{command} " if runs_on else command

    # A prime is a superscript, and TeX refuses a second one after the subscript.
    source = re.sub(r"(′_\{\d+\})\^", r"\1{}^", formula.source)
    return _SYMBOL.sub(spelled, source)
