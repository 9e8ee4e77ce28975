"""What is remembered from one run to the next. Losing it costs nothing, so no fault here ever stops the work."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import msgspec
from PySide6.QtCore import QStandardPaths

from svmstudio.core.errors import SaveError
from svmstudio.files.atomic import write_atomically
from svmstudio.project.notation import Notation
from svmstudio.ui.theme import DARK, LIGHT, Theme, system_theme

MOST_RECENT = 10

_Width = Annotated[int, msgspec.Meta(ge=0, le=10_000)]
_FileName = Annotated[str, msgspec.Meta(pattern=r"^[^\x00]*$")]


class Preferences(msgspec.Struct, frozen=True):
    recent: Annotated[tuple[_FileName, ...], msgspec.Meta(max_length=MOST_RECENT)] = ()
    """The newest first."""
    folder: _FileName = ""
    """Where the last file was chosen."""
    geometry: bytes = b""
    panel_widths: tuple[_Width, _Width] | None = None
    open_panels: tuple[bool, bool] = (True, True)
    """The Model panel and the Solution panel."""
    notation: Notation = "statistics"
    is_dark: bool | None = None
    """The theme that the user chose, or None to follow the system's."""


def home() -> Path:
    """Return the folder of the settings, the autosaves and the logs."""
    shared = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("SVMSTUDIO_HOME") or Path(shared, "svmstudio"))


def load_preferences() -> Preferences:
    try:
        return msgspec.json.decode((home() / "settings.json").read_bytes(), type=Preferences)
    except (OSError, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return Preferences()


def update_preferences(**changes: Any) -> None:
    """Change only these fields, so that what another instance has stored meanwhile is kept."""
    with suppress(OSError, SaveError, UnicodeEncodeError):
        home().mkdir(parents=True, exist_ok=True)
        write_atomically(
            home() / "settings.json", msgspec.json.encode(msgspec.structs.replace(load_preferences(), **changes))
        )


def preferred_theme() -> Theme:
    is_dark = load_preferences().is_dark
    if is_dark is None:
        return system_theme()
    return DARK if is_dark else LIGHT


def remember_theme(theme: Theme) -> None:
    """Keep this choice of light or dark. After a choice of the system's own theme, the window follows the system."""
    update_preferences(is_dark=None if theme.is_dark == system_theme().is_dark else theme.is_dark)


def remember_file(path: Path) -> None:
    others = (name for name in load_preferences().recent if name != str(path))
    update_preferences(recent=(str(path), *others)[:MOST_RECENT], folder=str(path.parent))
