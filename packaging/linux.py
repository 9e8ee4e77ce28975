"""Install what Qt and venv need from a Linux system, where we are allowed to."""

import importlib.util
import os
import shutil
import subprocess
import sys

from environment import VENV_PACKAGE, say
from svmstudio.ui import system_libraries
from svmstudio.ui.system_libraries import Package


def provide(platform: str) -> None:
    """Install what this Qt platform lacks, or print the command. The application reports what it cannot do without."""
    if sys.platform != "linux" or not (absent := _absent(platform)):
        return
    prefix = _as_root()
    if prefix is not None:
        for command in system_libraries.install_commands(absent.values()):
            say(f"Installing what is missing: {' '.join(prefix + command)}")
            # One dead source fails an update of the lists, and the install may still work; a refused password will not.
            if subprocess.run(prefix + command, stdout=sys.stderr).returncode and not _is_allowed(prefix):
                break
    if absent := _absent(platform):
        say(system_libraries.remedy(absent))


def _absent(platform: str) -> dict[str, Package]:
    absent = system_libraries.missing(platform)
    importlib.invalidate_caches()  # It may have been installed a moment ago.
    if importlib.util.find_spec("ensurepip") is None:
        absent["Python's venv module"] = Package(VENV_PACKAGE, "python3-libs", "python")
    return absent


def _as_root() -> list[str] | None:
    """Return what to put before a command for root to run it, or None if there is no way and nobody to ask."""
    if os.geteuid() == 0:
        return []
    if shutil.which("sudo") and (sys.stdin.isatty() or _is_allowed(["sudo"])):
        return ["sudo"]
    return None


def _is_allowed(prefix: list[str]) -> bool:
    return not prefix or subprocess.run([*prefix, "-n", "true"], capture_output=True).returncode == 0
