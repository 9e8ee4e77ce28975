"""Build the self-contained application, self-test it, and pack it to be handed out.

`python packaging/bootstrap.py bundle` runs this, in an environment that holds the application and PyInstaller alone.
"""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from environment import ROOT, say
from svmstudio import __version__
from svmstudio.ui import system_libraries

WORK = ROOT / "build" / "bundle"
ICON = WORK / "svmstudio.png"
NOTICES = WORK / "THIRD-PARTY-NOTICES.txt"
_DIST = ROOT / "dist"
_FOLDER = _DIST / "svmstudio"
_MAC_APP = _DIST / "SVM Studio.app"
_DESKTOP = ROOT / "packaging" / "desktop"
_DRAWING = ROOT / "resources" / "icons" / "svmstudio.svg"
_ICON_PIXELS = 1024
"""The largest that macOS shows. PyInstaller derives the .icns and the .ico from this one picture."""
_STEM = f"svmstudio-{__version__}-{platform.system()}-{platform.machine()}".lower().replace("darwin", "macos")


def main() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    _draw_icon()
    places = ["--workpath", str(WORK), "--distpath", str(_DIST)]
    recipe = ROOT / "packaging" / "svmstudio.spec"
    _run(sys.executable, "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level=WARN", *places, recipe)
    _self_test()
    shutil.copy(NOTICES, _FOLDER)
    pack = {"darwin": _pack_macos, "win32": _pack_windows}.get(sys.platform, _pack_linux)
    say(f"Built {pack()}")


def _draw_icon() -> None:
    image = QImage(_ICON_PIXELS, _ICON_PIXELS, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(_DRAWING)).render(painter)
    image.save(str(ICON))


def _self_test() -> None:
    programs = {
        "darwin": [_MAC_APP / "Contents" / "MacOS" / "svmstudio"],
        "win32": [_FOLDER / "svmstudio.exe", _FOLDER / "svmstudio-gui.exe"],
    }.get(sys.platform, [_FOLDER / "svmstudio"])
    variables = dict(os.environ)
    if sys.platform == "linux" and system_libraries.platforms() == ["xcb"] and not variables.get("DISPLAY"):
        variables["QT_QPA_PLATFORM"] = "offscreen"
    with tempfile.TemporaryDirectory() as empty_folder:
        for program in programs:
            if subprocess.run([program, "--self-test"], cwd=empty_folder, env=variables).returncode:
                sys.exit(f"{program} failed its self-test, so it has not been packed.")


def _pack_linux() -> str:
    for file in (_DESKTOP / "install.sh", _DESKTOP / "svmstudio.desktop", _DESKTOP / "svmstudio.xml", _DRAWING):
        shutil.copy(file, _FOLDER)
    return shutil.make_archive(str(_DIST / _STEM), "gztar", _DIST, _FOLDER.name)


def _pack_macos() -> str:
    archive = _DIST / f"{_STEM}.zip"
    # Unlike zipfile, ditto keeps the links that the application's signature covers.
    _run("ditto", "-c", "-k", "--keepParent", _MAC_APP, archive)
    return str(archive)


def _pack_windows() -> str:
    archive = shutil.make_archive(str(_DIST / _STEM), "zip", _DIST, _FOLDER.name)
    usual_folder = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Inno Setup 6")
    compiler = shutil.which("ISCC") or shutil.which("ISCC", path=usual_folder)
    if compiler is None:
        return f"{archive}. With Inno Setup 6 installed, this also builds an installer."
    _run(compiler, "/Q", f"/DVersion={__version__}", f"/O{_DIST}", f"/F{_STEM}-setup", _DESKTOP / "svmstudio.iss")
    return f"{archive} and {_STEM}-setup.exe"


def _run(*command: str | Path) -> None:
    if subprocess.run(command).returncode:
        sys.exit("The bundle could not be built, for the reason above.")


if __name__ == "__main__":
    main()
