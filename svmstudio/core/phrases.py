"""Small pieces of text for messages and for written files: quotations, lists and counts."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")

_LONGEST_QUOTATION = 60


def quoted(text: str) -> str:
    """Return a file's text for use in a message: short, on one line, and with no control characters."""
    shown = "".join(c if c.isprintable() else " " for c in text[:_LONGEST_QUOTATION])
    return f"“{shown}…”" if len(text) > _LONGEST_QUOTATION else f"“{shown}”"


def start_of_text(text: str, length: int) -> str:
    """Return up to so many characters of a document, on one line."""
    return " ".join(text[:length].split()) + "…" * (len(text) > length)


def listed(items: Iterable[Item], most: int = 8, written: Callable[[Item], str] = str) -> str:
    """Return the first few items, and how many more there are."""
    every = items if isinstance(items, Sequence) else list(items)
    return ", ".join(map(written, every[:most])) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def counted(count: int, noun: str) -> str:
    """Return the count with its noun, as in "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
