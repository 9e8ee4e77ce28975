"""The file formats of a sheet, and the names of the files that go with it."""

import os
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from svmstudio.core.errors import SettingError

KINDS = {"PDF document": ".pdf", "LaTeX source": ".tex", "Markdown": ".md"}
FIGURE_KINDS = {".pdf": ".png", ".tex": ".pdf", ".md": ".png"}


def kind_of(path: Path) -> str:
    if path.suffix.lower() not in KINDS.values():
        raise SettingError(f"“{path.name}” names no format. End it in .pdf, .tex or .md.")
    return path.suffix.lower()


def figure_name(path: Path, number: int = 1) -> str:
    """Return the name of a sheet's figure, which LaTeX and Markdown take as it is. A PDF holds its figures itself."""
    words = re.findall("[A-Za-z0-9]+", path.stem)
    if "-".join(words) != path.stem:
        # Two sheets must never share a figure, or the questions could show the answer's.
        words.append(f"{zlib.crc32(os.fsencode(path.stem)):08x}")
    ending = "sheet-figure" if number == 1 else f"sheet-figure{number}"
    return "-".join([*words, ending]) + FIGURE_KINDS[kind_of(path)]


@dataclass(frozen=True)
class HandoutFiles:
    """Where an assignment and its key are written."""

    questions: Path
    key: Path
    solutions: Path | None
    folder: Path | None
    """It gets a file for each version."""

    @classmethod
    def at(cls, path: Path, *, worked: bool, separate: bool) -> Self:
        solutions = path.with_stem(f"{path.stem}-answers") if worked else None
        folder = path.with_name(f"{path.stem}-versions") if separate else None
        return cls(path, path.with_stem(f"{path.stem}-key"), solutions, folder)

    @property
    def description(self) -> str:
        """What is written beside the questions."""
        sentences = [f"Its key is {self.key.name}."]
        if self.solutions:
            sentences.append(f"The worked solutions are in {self.solutions.name}.")
        if self.folder:
            sentences.append(f"Each version’s own file is in the folder {self.folder.name}.")
        return " ".join(sentences)
