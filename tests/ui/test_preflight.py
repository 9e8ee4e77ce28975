import ctypes
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from svmstudio.core.errors import StudioError
from svmstudio.ui import preflight, system_libraries

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can lack a display or Qt's libraries.")
X_PORT_BASE = 6000


@pytest.fixture(autouse=True)
def _no_display(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def _libraries_load(monkeypatch):
    monkeypatch.setattr(preflight, "_library_obstacle", lambda platform: None)


def lacking(monkeypatch, *libraries, programs=("apt-get", "sudo")):
    """Pretend to be a system with these programs, where Qt's plug-in and these libraries alone will not load."""

    def load(name):
        if name in libraries or name.startswith("/"):
            raise OSError(f"{libraries[0]}: cannot open shared object file")

    monkeypatch.setattr(ctypes, "CDLL", load)
    monkeypatch.setattr(shutil, "which", lambda program: program if program in programs else None)


def test_offscreen_needs_no_display_and_the_check_imports_no_qt(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    script = "import sys; from svmstudio.ui.preflight import check; check(); sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.usefixtures("_libraries_load")
def test_a_missing_display_is_named():
    with pytest.raises(StudioError, match=r"DISPLAY is not set.*ssh -X"):
        preflight.check()


@pytest.mark.usefixtures("_libraries_load")
def test_a_display_that_does_not_answer_is_named(monkeypatch):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        display = f"127.0.0.1:{not_listening.getsockname()[1] - X_PORT_BASE}"
        monkeypatch.setenv("DISPLAY", display)
        with pytest.raises(StudioError, match=f"{display}.*not running"):
            preflight.check()


@pytest.mark.usefixtures("_libraries_load")
def test_a_wayland_display_must_be_listening(monkeypatch):
    if system_libraries.missing("wayland"):
        pytest.skip("Wayland's libraries are not installed.")
    # A socket's path is limited to 107 bytes, which pytest's own folders can exceed.
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as compositor:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-test")
        with pytest.raises(StudioError, match="Wayland display"):
            preflight.check()
        compositor.bind(str(Path(folder, "wayland-test")))
        compositor.listen()
        preflight.check()


@pytest.mark.usefixtures("_libraries_load")
def test_a_later_platform_is_enough(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    with pytest.raises(StudioError):
        preflight.check()
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb;offscreen:configfile=screens.json")
    preflight.check()


def test_an_unknown_platform_is_named(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "cocoa")
    with pytest.raises(StudioError, match=r"cocoa.*Unset QT_QPA_PLATFORM"):
        preflight.check()


@pytest.mark.parametrize(
    ("programs", "advice"),
    [
        (("apt-get", "sudo"), "sudo apt-get update && sudo apt-get install -y libegl1 libxcb-icccm4\n"),
        (("apt-get",), "as root, then try again:\n\n    apt-get update && apt-get install -y libegl1 libxcb-icccm4\n"),
        (("dnf", "sudo"), "sudo dnf install -y libglvnd-egl xcb-util-wm\n"),
        (("pacman", "sudo"), "sudo pacman -S --needed --noconfirm libglvnd xcb-util-wm\n"),
        (("sudo",), "with your package manager"),
    ],
)
def test_every_missing_library_is_named_with_the_command_for_it(monkeypatch, programs, advice):
    lacking(monkeypatch, "libxcb-icccm.so.4", "libEGL.so.1", programs=programs)
    with pytest.raises(StudioError, match=r"libEGL\.so\.1, libxcb-icccm\.so\.4, which") as caught:
        preflight.check()
    assert advice in str(caught.value)


def test_a_library_that_is_not_on_our_list_is_named_by_the_loader(monkeypatch):
    lacking(monkeypatch, "libunheard.so.2")
    with pytest.raises(StudioError, match=r"libunheard\.so\.2"):
        preflight.check()
