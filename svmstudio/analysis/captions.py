"""A scene's words: Markdown, with formulas in TeX and live numbers."""

import re

from svmstudio.project.notation import Notation, in_notation

_TEX_SYMBOLS = {r"(\\beta|β)_(0|\{0\})": "β₀", r"\\beta(?![a-zA-Z])": "β", r"\\mu(?![a-zA-Z])": "μ"}


def caption_in_notation(text: str, notation: Notation) -> str:
    """Return words that were written with β, β₀ and μ, as letters or in TeX, in the chosen symbols."""
    if notation == "statistics":
        return text
    for pattern, symbol in _TEX_SYMBOLS.items():
        # The braces part the letter from a command before it.
        text = re.sub(pattern, f"{{{symbol}}}", text)
    return in_notation(text, notation)
