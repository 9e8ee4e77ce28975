"""The file formats of a sheet, and the name of the file that holds its figure."""

import os
import re
import zlib
from pathlib import Path

from svmstudio.core.errors import SettingError

KINDS = {"PDF document": ".pdf", "LaTeX source": ".tex", "Markdown": ".md"}
FIGURE_KINDS = {".pdf": ".png", ".tex": ".pdf", ".md": ".png"}


def kind_of(path: Path) -> str:
    if path.suffix.lower() not in KINDS.values():
        raise SettingError(f"“{path.name}” names no format. End it in .pdf, .tex or .md.")
    return path.suffix.lower()


def figure_beside(path: Path) -> Path | None:
    """Return the figure's file, with a name that LaTeX and Markdown take as it is. A PDF holds its own figure."""
    if kind_of(path) == ".pdf":
        return None
    words = re.findall("[A-Za-z0-9]+", path.stem)
    if "-".join(words) != path.stem:
        # Two sheets must never share a figure, or the questions could show the answer's.
        words.append(f"{zlib.crc32(os.fsencode(path.stem)):08x}")
    return path.with_name("-".join([*words, "sheet-figure"]) + FIGURE_KINDS[kind_of(path)])
