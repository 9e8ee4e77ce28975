"""What Qt's wheels expect a Linux system to provide, and the command that installs it.

The bootstrap script reads this before anything is installed, so it imports the standard library alone.
"""

import ctypes
import os
import shutil
from collections.abc import Iterable
from typing import NamedTuple


class Package(NamedTuple):
    """One package, under the name that each family of distributions gives it."""

    apt: str
    dnf: str
    pacman: str


_EVERY_PLATFORM = {
    "libEGL.so.1": Package("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": Package("libgl1", "libglvnd-glx", "libglvnd"),
    "libX11.so.6": Package("libx11-6", "libX11", "libx11"),
    "libdbus-1.so.3": Package("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": Package("libfontconfig1", "fontconfig", "fontconfig"),
    "libglib-2.0.so.0": Package("libglib2.0-0", "glib2", "glib2"),
    "libxkbcommon.so.0": Package("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}
_BY_PLATFORM = {
    "xcb": {
        "libX11-xcb.so.1": Package("libx11-xcb1", "libX11-xcb", "libx11"),
        "libxcb-cursor.so.0": Package("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
        "libxcb-icccm.so.4": Package("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
        "libxcb-image.so.0": Package("libxcb-image0", "xcb-util-image", "xcb-util-image"),
        "libxcb-keysyms.so.1": Package("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
        "libxcb-randr.so.0": Package("libxcb-randr0", "libxcb", "libxcb"),
        "libxcb-render-util.so.0": Package("libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
        "libxcb-render.so.0": Package("libxcb-render0", "libxcb", "libxcb"),
        "libxcb-shape.so.0": Package("libxcb-shape0", "libxcb", "libxcb"),
        "libxcb-shm.so.0": Package("libxcb-shm0", "libxcb", "libxcb"),
        "libxcb-sync.so.1": Package("libxcb-sync1", "libxcb", "libxcb"),
        "libxcb-util.so.1": Package("libxcb-util1", "xcb-util", "xcb-util"),
        "libxcb-xfixes.so.0": Package("libxcb-xfixes0", "libxcb", "libxcb"),
        "libxcb-xkb.so.1": Package("libxcb-xkb1", "libxcb", "libxcb"),
        "libxkbcommon-x11.so.0": Package("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    },
    "wayland": {
        "libwayland-client.so.0": Package("libwayland-client0", "libwayland-client", "wayland"),
        "libwayland-cursor.so.0": Package("libwayland-cursor0", "libwayland-cursor", "wayland"),
    },
}


def platforms() -> list[str]:
    """Return the platform plug-ins that Qt will try, in its order."""
    entries = [entry.partition(":")[0].lower() for entry in os.environ.get("QT_QPA_PLATFORM", "").split(";") if entry]
    if entries:
        return ["wayland" if entry.startswith("wayland") else entry for entry in entries]
    on_wayland = "WAYLAND_DISPLAY" in os.environ or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    return ["wayland", "xcb"] if on_wayland else ["xcb"]


def missing(platform: str) -> dict[str, Package]:
    """Return the libraries that this platform plug-in needs and that will not load, each with its package."""
    needed = _EVERY_PLATFORM | _BY_PLATFORM.get(platform, {})
    return {library: package for library, package in needed.items() if not _loads(library)}


def install_commands(packages: Iterable[Package]) -> list[list[str]]:
    """Return what root must run to install the packages: nothing, where the package manager is not one we know."""
    if shutil.which("apt-get"):
        return [["apt-get", "update"], ["apt-get", "install", "-y", *sorted({package.apt for package in packages})]]
    if shutil.which("dnf"):
        return [["dnf", "install", "-y", *sorted({package.dnf for package in packages})]]
    if shutil.which("pacman"):
        return [["pacman", "-S", "--needed", "--noconfirm", *sorted({package.pacman for package in packages})]]
    return []


def remedy(absent: dict[str, Package]) -> str:
    """Return a message that names what is absent and says how to install it."""
    lack = f"SVM Studio needs {', '.join(absent)}, which this system lacks."
    commands = install_commands(absent.values())
    if not commands:
        return f"{lack} Install what is missing with your package manager, then try again."
    sudo = ["sudo"] if shutil.which("sudo") else []
    line = " && ".join(" ".join(sudo + command) for command in commands)
    return f"{lack} Run this{'' if sudo else ' as root'}, then try again:\n\n    {line}\n"


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
