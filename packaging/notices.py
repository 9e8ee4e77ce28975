"""The licence notices of everything that goes into a bundle, read from the packages that it came from."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from environment import ROOT
from trim import TableRow

_LICENCE_FILE = re.compile(r"\.dist-info/(licenses/|.*(licen[cs]e|copying|notice))", re.IGNORECASE)


def text(contents: list[TableRow]) -> str:
    sources = {Path(source).resolve() for _, source, kind in contents if source and kind != "SYMLINK"}
    sections = [("SVM Studio", (ROOT / "LICENSE").read_text("utf-8")), _python()]
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        files = {Path(str(file.locate())).resolve() for file in package.files or ()}
        # PyInstaller's launcher is in every bundle, though in none of its tables.
        if files & sources or package.name == "pyinstaller":
            sections.append((f"{package.name} {package.version}", _licence_of(package)))
    sections += _system_packages(sorted(path for path in sources if ".so." in path.name))
    preface = (ROOT / "packaging" / "notices.txt").read_text("utf-8")
    return preface + "".join(f"\n\n{'=' * 79}\n{title}\n{'=' * 79}\n\n{body.strip()}\n" for title, body in sections)


def _licence_of(package: Distribution) -> str:
    files = [file for file in package.files or () if _LICENCE_FILE.search(file.as_posix())]
    texts = [file.read_binary().decode("utf-8", "replace") for file in files]
    return "\n\n".join(texts or package.metadata.get_all("License-Expression") or [package.metadata["License"] or ""])


def _python() -> tuple[str, str]:
    folder = Path(sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib"))
    file = folder / "LICENSE.txt"
    licence = file.read_text("utf-8") if file.exists() else "https://docs.python.org/3/license.html"
    return f"Python {platform.python_version()}", licence


def _system_packages(libraries: list[Path]) -> Iterator[tuple[str, str]]:
    """Yield the notices of libraries copied from the Linux system that builds the bundle."""
    for library in libraries:
        if library.is_relative_to(Path(sys.prefix).resolve()) or library.name.startswith("libpython"):
            continue
        owner = ""
        if shutil.which("dpkg"):
            search = subprocess.run(["dpkg", "--search", f"*/{library.name}"], capture_output=True, text=True)
            owner = search.stdout.partition(":")[0]
        notice = Path("/usr/share/doc", owner, "copyright")
        unknown = f"Copied from {platform.freedesktop_os_release()['PRETTY_NAME']}, under its licence there."
        yield library.name, notice.read_text("utf-8") if notice.is_file() else unknown
