"""What the bundle leaves out: the parts of Qt that are never used, and libraries that must be the system's own."""

import re
import subprocess
import sys
from pathlib import Path, PurePath

TableRow = tuple[str, str, str]
"""A row of PyInstaller's tables: the place in the bundle, the source, and the kind."""

UNUSED_MODULES = [
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "Sql", "UiTools", "Xml", "Designer", "Help")),
    *(f"pyqtgraph.{name}" for name in ("examples", "jupyter", "opengl")),
    *(f"PIL._{name}" for name in ("avif", "webp", "imagingcms", "imagingtk")),
    "readline",  # It is under the GPL.
    "setuptools",
    "tkinter",
]

_KEPT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland.*|windows|cocoa|offscreen)\."
    r"|imageformats/(lib)?q(svg|jpeg|ico|icns)\."
    r"|platformthemes/libqxdgdesktopportal\."
    r"|platforminputcontexts/lib(compose|ibus)"
    r"|wayland-shell-integration/libxdg-shell\."
    r"|(iconengines|styles|wayland-decoration-client)/"
)
_UNUSED_FILES = re.compile(r"PySide6/(Qt/)?translations/|opengl32sw\.dll")
# These read the system's configuration or are shared with its drivers and fonts, so an older copy does harm.
_FROM_THE_SYSTEM = re.compile(r"lib(stdc\+\+|gcc_s|fontconfig|freetype|X11|X11-xcb|glib-2.0|gthread-2.0|dbus-1|z)\.so")


def trimmed(binaries: list[TableRow], datas: list[TableRow]) -> tuple[list[TableRow], list[TableRow]]:
    """Return both tables without what is not needed, and without links to it."""
    files = [entry for entry in binaries + datas if entry[2] != "SYMLINK" and is_wanted(entry[0])]
    if sys.platform == "linux":
        files = _without_unused_libraries(files)
    places = {PurePath(entry[0]) for entry in files}
    gone = {PurePath(entry[0]) for entry in binaries + datas if entry[2] != "SYMLINK"} - places

    def keep(table: list[TableRow]) -> list[TableRow]:
        return [
            (place, source, kind)
            for place, source, kind in table
            if (PurePath(place).parent / source if kind == "SYMLINK" else PurePath(place)) not in gone
        ]

    return keep(binaries), keep(datas)


def is_wanted(place: str) -> bool:
    place = PurePath(place).as_posix()
    if place.startswith("PySide6/") and "/plugins/" in place:
        return bool(_KEPT_PLUGINS.search(place))
    return not _UNUSED_FILES.search(place) and not _FROM_THE_SYSTEM.match(place)


def _without_unused_libraries(files: list[TableRow]) -> list[TableRow]:
    """Drop the shared libraries that were brought in only by something that has been left out."""
    optional = {
        PurePath(place).name: source
        for place, source, kind in files
        if kind == "BINARY" and re.fullmatch(r"(PySide6/Qt/lib/)?lib(?!python)[^/]+", place)
    }
    waiting = [source for _, source, kind in files if kind != "DATA" and source not in optional.values()]
    while waiting:
        waiting += [optional.pop(name) for name in _linked_to(Path(waiting.pop())) if name in optional]
    return [entry for entry in files if entry[1] not in optional.values()]


def _linked_to(library: Path) -> list[str]:
    headers = subprocess.run(["objdump", "-p", library], capture_output=True, text=True, check=True).stdout
    return re.findall(r"NEEDED\s+(\S+)", headers)
