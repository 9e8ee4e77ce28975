"""Users' text and tables in Markdown, as GitHub, Jupyter and Pandoc read it."""

import re
from collections.abc import Container, Iterable, Sequence


def escape(text: str) -> str:
    """Return Markdown that prints this text on one line."""
    return re.sub(r"[\\`*_{}\[\]<>#|$&~^!@]", r"\\\g<0>", re.sub(r"\s", " ", text))


def pipe_table(header: Sequence[str], rows: Iterable[Sequence[str]], text_columns: Container[int]) -> str:
    """Return a table of cells that are already Markdown. Columns of text are aligned left, and the others right."""
    alignments = [":--" if column in text_columns else "--:" for column in range(len(header))]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, alignments, *rows))
