"""A model as text for another program, with the one further file that it may need."""

from dataclasses import dataclass
from pathlib import Path

from svmstudio.files.atomic import write_together


@dataclass(frozen=True)
class ModelFiles:
    pieces: tuple[str, ...]
    """The text. Where there are two pieces, the companion's name goes between them, as a Python string."""
    companion: bytes | None
    companion_ending: str
    """What follows the stem of the text's file in the companion's name."""
    notes: tuple[str, ...] = ()
    """What the user needs to know to use it."""

    def companion_path(self, path: Path) -> Path:
        return path.with_name(path.stem + self.companion_ending)

    def save(self, path: Path) -> None:
        beside = self.companion_path(path)
        contents = {path: repr(beside.name).join(self.pieces).encode()}
        write_together(contents if self.companion is None else contents | {beside: self.companion})

    def sentences(self, path: Path) -> list[str]:
        """Return what to tell the user about the files that were saved here."""
        beside = self.companion_path(path)
        if self.companion is not None:
            return [f"It needs {beside.name}, which is beside it.", *self.notes]
        # That may be the user's own file, such as the range file that the data was scaled with. So it stays.
        leftover = [f"{beside.name} is from before, and is no part of this model."] if beside.exists() else []
        return [*leftover, *self.notes]
