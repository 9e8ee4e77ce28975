"""The commands of bootstrap.py. Each takes the rest of the command line and returns an exit status."""

import os
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import linux
from environment import ROOT, Environment, say
from svmstudio.core.errors import StudioError
from svmstudio.ui import system_libraries

_MAIN = Environment(ROOT / ".venv")
_INTERRUPTED_STATUS = 130


def run(arguments: list[str]) -> int:
    """[ARGS]: open SVM Studio, or run one of its commands"""
    linux.provide(system_libraries.platforms()[0])
    _MAIN.provide(ROOT)
    program = str(_MAIN.program("svmstudio"))
    if sys.platform != "win32":
        os.execv(program, [program, *arguments])  # Signals then reach the application itself.
    return subprocess.run([program, *arguments]).returncode


def test(arguments: list[str]) -> int:
    """[PYTEST ARGS]: run the tests, with no display"""
    linux.provide("offscreen")
    _MAIN.provide(ROOT, ["test"])
    return _pytest(_MAIN, arguments)


def dev(arguments: list[str]) -> int:
    """PROGRAM [ARGS]: run python, ruff, mypy or lint-imports with the developer's tools installed"""
    _MAIN.provide(ROOT, ["test", "dev"])
    program = _MAIN.program(arguments[0] if arguments else "python")
    if not program.exists():
        raise StudioError(f"There is no {program}. Name python, ruff, mypy or lint-imports.")
    return subprocess.run([program, *arguments[1:]], cwd=ROOT).returncode


def wheel(arguments: list[str]) -> int:
    """[SOURCE]: build dist/*.whl from the checkout or a git+ URL, install it far away and self-test it"""
    linux.provide("offscreen")
    with tempfile.TemporaryDirectory(prefix="svmstudio-") as folder:
        fresh = Environment(Path(folder, "environment"))
        fresh.create()
        fresh.pip("wheel", "--quiet", "--no-deps", "--wheel-dir", folder, *(arguments or [str(ROOT)]))
        built = next(Path(folder).glob("*.whl"))
        fresh.pip("install", "--quiet", "--no-compile", built)
        (ROOT / "dist").mkdir(exist_ok=True)
        (ROOT / "dist" / built.name).write_bytes(built.read_bytes())
        return subprocess.run([fresh.program("svmstudio"), "--self-test"], cwd=folder, env=_offscreen()).returncode


def lowest(arguments: list[str]) -> int:
    """[PYTEST ARGS]: run the self-test and the tests on the lowest versions that pyproject.toml allows"""
    linux.provide("offscreen")
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    oldest = Environment(ROOT / "build" / "lowest")
    oldest.provide(ROOT, ["test"], [lowest_pin(requirement) for requirement in requirements])
    self_test = subprocess.run([oldest.program("svmstudio"), "--self-test"], env=_offscreen())
    return _pytest(oldest, arguments) or self_test.returncode


def bundle(arguments: list[str]) -> int:
    """(no arguments): build the self-contained application in dist/, and self-test it"""
    if arguments:
        raise StudioError("The bundle command takes no arguments.")
    # PyInstaller copies in the X11 libraries that it finds here, and would leave out any that are missing.
    linux.provide("xcb")
    # An environment of its own keeps the test tools out of the bundle and out of its notices.
    clean = Environment(ROOT / "build" / "bundler")
    clean.provide(ROOT, ["bundle"])
    return subprocess.run([clean.program("python"), ROOT / "packaging" / "bundle.py"]).returncode


def lowest_pin(requirement: str) -> str:
    bounded = re.match(r"([\w.-]+)>=([\w.]+)", requirement)
    if bounded is None:
        raise StudioError(f"Give {requirement} a lower bound in pyproject.toml.")
    _, semicolon, marker = requirement.partition(";")
    return f"{bounded[1]}=={bounded[2]}{semicolon}{marker}"


def _pytest(environment: Environment, arguments: list[str]) -> int:
    # Each test process starts a worker of its own, so more than a few of them only crowd the machine.
    parallel = ["--numprocesses=logical", "--maxprocesses=4", "--dist=worksteal"]
    command = [str(environment.program("pytest")), *parallel, *arguments]
    return subprocess.run(command, cwd=ROOT, env=_offscreen()).returncode


def _offscreen() -> dict[str, str]:
    return os.environ | {"QT_QPA_PLATFORM": "offscreen"}


def main(arguments: list[str]) -> int:
    commands = {command.__name__: command for command in (run, test, dev, wheel, lowest, bundle)}
    if not arguments or arguments[0] not in commands:
        say("Usage: python packaging/bootstrap.py COMMAND\n")
        say("\n".join(f"  {name} {command.__doc__}" for name, command in commands.items()))
        return 0 if arguments in (["-h"], ["--help"]) else 2
    try:
        return commands[arguments[0]](arguments[1:])
    except (StudioError, OSError) as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        say("Interrupted. Run the same command to start again.")
        return _INTERRUPTED_STATUS
