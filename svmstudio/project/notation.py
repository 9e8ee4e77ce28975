"""The two lectures' symbols. The product's own texts are written with β, β₀ and μ."""

from typing import Literal

Notation = Literal["statistics", "data_mining"]


def in_notation(text: str, notation: Notation) -> str:
    """Return one of our own texts in the chosen symbols. Never pass a user's text: it may hold these letters."""
    return text if notation == "statistics" else text.replace("β₀", "b").replace("β", "w").replace("μ", "α")
