"""Make a virtual environment for the project, and keep it up to date with pyproject.toml."""

import hashlib
import json
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from svmstudio.core.errors import StudioError

ROOT = Path(__file__).resolve().parent.parent
VENV_PACKAGE = f"python{sys.version_info.major}.{sys.version_info.minor}-venv"
"""Debian and Ubuntu ship Python without it."""
_INTERRUPTED = "interrupted"
_USUAL_ADVICE = (
    "Check the network and the disk's free space, then try again. If it found no matching version, use a 64-bit "
    "Python that is not the very newest. docs/install.md lists the systems that will do."
)
_ON_WINDOWS_ARM = (
    "The solver DAQP has no build for this ARM64 Python. Delete the folder .venv, and try again with the x64 Python "
    '("Windows installer (64-bit)" at python.org), which Windows 11 on ARM also runs.'
)


def say(message: str) -> None:
    """Report progress on standard error, since standard output may be the application's JSON."""
    print(message, file=sys.stderr, flush=True)


@dataclass(frozen=True)
class Environment:
    folder: Path

    def program(self, name: str) -> Path:
        return self.folder / "Scripts" / f"{name}.exe" if sys.platform == "win32" else self.folder / "bin" / name

    def create(self) -> None:
        """Make the environment afresh, with pip alone in it."""
        made = subprocess.run([sys.executable, "-m", "venv", "--clear", self.folder], capture_output=True, text=True)
        if made.returncode == 0:
            return
        output = (made.stdout + made.stderr).strip()
        if "ensurepip" in output or "No module named" in output:
            raise StudioError(
                "This Python cannot make a virtual environment: its venv or ensurepip module is missing or broken. "
                f"On Debian and Ubuntu, run this, then try again:\n\n    sudo apt-get install -y {VENV_PACKAGE}\n"
            )
        raise StudioError(
            f"{output}\nCould not make {self.folder}. Move the project to a folder that you can write to."
        )

    def pip(self, *arguments: str | Path) -> None:
        # A release without a wheel for this machine would need a compiler, so an older one with a wheel is better.
        command = [self.program("python"), "-m", "pip", *arguments, "--prefer-binary", "--disable-pip-version-check"]
        if subprocess.run(command, stdout=sys.stderr).returncode:
            advice = _ON_WINDOWS_ARM if sysconfig.get_platform() == "win-arm64" else _USUAL_ADVICE
            raise StudioError(f"pip could not finish, for the reason above. {advice}")

    def provide(self, project: Path, extras: Sequence[str] = (), pins: Sequence[str] = ()) -> None:
        """Install the project, editable and with these extras, unless that has been done since it last changed."""
        stamp = self.folder / "bootstrap.json"
        pyproject = project / "pyproject.toml"
        # An environment holds absolute paths, so one that was moved or copied is no use.
        place = str(self.folder.resolve())
        digest = hashlib.sha256(pyproject.read_bytes()).hexdigest()
        with _locked(pyproject):
            # No stamp means an environment of the user's own, which is added to and not replaced.
            before = stamp.read_text("utf-8") if stamp.exists() else json.dumps({"place": place})
            done = _parsed(before)
            if done.get("place") != place or not self._has_pip():
                say(f"Making {self.folder}. The first start downloads a few hundred megabytes; later ones do not.")
                self.create()
                done = {"place": place}
                before = json.dumps(done)
            had = set(done.get("extras", "").split())
            if done.get("digest") == digest and had >= set(extras):
                return
            wanted = sorted(had | set(extras))
            stamp.write_text(_INTERRUPTED, "utf-8")
            try:
                self.pip("install", "--editable", f"{project}[{','.join(wanted)}]" if wanted else project, *pins)
            except StudioError:
                # pip stopped in good order, as it does with no network, so what worked before must go on working.
                stamp.write_text(before, "utf-8")
                raise
            self._write_path_in_ascii(project)
            stamp.write_text(json.dumps({"place": place, "digest": digest, "extras": " ".join(wanted)}), "utf-8")

    def _write_path_in_ascii(self, project: Path) -> None:
        """Let Python find a project in a folder such as José.

        The editable install writes the folder to a .pth file in UTF-8, but Python 3.11 expects the locale's encoding.
        """
        place = str(project.resolve())
        if place.isascii():
            return
        for file in self.folder.glob("[Ll]ib/**/site-packages/*.pth"):
            if file.read_bytes().strip() == place.encode():
                file.write_text(f"import sys; sys.path.append({place!a})\n", "ascii")

    def _has_pip(self) -> bool:
        """Return whether the environment still works: removing or upgrading the Python that made it breaks it."""
        python = self.program("python")
        return python.exists() and not subprocess.run([python, "-Ic", "import pip"], capture_output=True).returncode


def _parsed(stamp: str) -> dict[str, str]:
    try:
        return dict(json.loads(stamp))
    except ValueError:
        return {}


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Hold a lock on this file. Without it, a second start would mistake a running set-up for an interrupted one."""
    with path.open("rb") as file:
        if sys.platform != "win32":  # Windows refuses to clear an environment that is in use.
            import fcntl

            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                say("Waiting for another set-up of this project to finish.")
                fcntl.flock(file, fcntl.LOCK_EX)
            except OSError:
                pass  # Some network file systems have no locks.
        yield
