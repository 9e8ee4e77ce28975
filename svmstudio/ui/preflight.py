"""Checks that Qt can start. When it cannot, Qt itself aborts and blames xcb-cursor, whatever the cause."""

import ctypes
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from svmstudio.core.errors import StudioError
from svmstudio.ui import system_libraries

_WITHOUT_A_DISPLAY = (
    "Start SVM Studio from a desktop session, or connect with `ssh -X`. "
    "Commands such as fit and tune need no display: see `svmstudio --help`."
)


def check() -> None:
    """Raise StudioError, with the remedy, if Qt would find no display or lack a system library."""
    if sys.platform != "linux":
        return
    obstacles = []
    for platform in system_libraries.platforms():
        obstacle = _library_obstacle(platform) or _display_obstacle(platform)
        if obstacle is None:
            return
        obstacles.append(obstacle)
    raise StudioError(obstacles[0])


def _library_obstacle(platform: str) -> str | None:
    """Return why the platform's plug-in does not load, or None if it does.

    It is really loaded, because our list of the libraries that it needs may be incomplete.
    """
    folder = _plugin_folder()
    if folder is None:
        return None
    plugin = min(folder.glob(f"libq{platform}*.so"), default=None)
    if plugin is None:
        return f"Qt has no platform called “{platform}” here. Unset QT_QPA_PLATFORM, or set it to xcb or wayland."
    try:
        ctypes.CDLL(str(plugin))
    except OSError as error:
        if absent := system_libraries.missing(platform):
            return system_libraries.remedy(absent)
        return f"Qt could not be loaded: {error}. Install or update the package that holds that library."
    return None


def _plugin_folder() -> Path | None:
    """Return where the wheel keeps its plug-ins. A distribution's own Qt has none there, and brings what it needs."""
    spec = find_spec("PySide6")
    if spec is None:
        return None
    folders = [Path(root, "Qt", "plugins", "platforms") for root in spec.submodule_search_locations or ()]
    return next((folder for folder in folders if folder.is_dir()), None)


def _display_obstacle(platform: str) -> str | None:
    if platform == "xcb":
        display = os.environ.get("DISPLAY")
        if not display:
            return f"There is no display to open the window on (DISPLAY is not set). {_WITHOUT_A_DISPLAY}"
        if not _x_server_answers():
            return f"The display “{display}” (from DISPLAY) is not running or refused us. {_WITHOUT_A_DISPLAY}"
    if platform == "wayland" and not _compositor_answers():
        return f"The Wayland display (from WAYLAND_DISPLAY) is not running. {_WITHOUT_A_DISPLAY}"
    return None


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open: a bare X server resets when its last client leaves, and would turn Qt away meanwhile.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))


def _compositor_answers() -> bool:
    if "WAYLAND_SOCKET" in os.environ:
        return True  # An inherited connection can be taken only once, so it is left for Qt.
    wayland = ctypes.CDLL("libwayland-client.so.0")
    wayland.wl_display_connect.restype = ctypes.c_void_p
    connection = wayland.wl_display_connect(None)
    if connection:
        wayland.wl_display_disconnect(ctypes.c_void_p(connection))
    return bool(connection)
