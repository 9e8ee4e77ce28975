"""The `svmstudio` command. It imports only what the chosen command needs, so that the window starts quickly."""

import argparse
import errno
import io
import multiprocessing
import os
import re
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Protocol

from svmstudio import __version__
from svmstudio.core.errors import NOT_ENOUGH_MEMORY, StudioError
from svmstudio.worker.quick_imports import quick_imports

COMMANDS = {
    "fit": "Fit a model and report its solution.",
    "predict": "Fit a model and predict the rows of another file.",
    "tune": "Search the parameters by cross-validation, or on a validation file.",
    "smo": "Take steps of SMO from μ = 0, and write them out.",
    "render": "Draw the figure to a PNG, SVG or PDF file.",
    "worksheet": "Write a homework sheet, with or without its answers.",
}
BAD_INPUT = 2
INTERRUPTED = 130

_OPTION = re.compile(r"-C|--\w[\w-]*")
# A value that starts with a dash. This leaves out the short options, and whole numbers, which argparse accepts.
_DASHED_VALUE = re.compile(r"-(?!\d+$)[^-Coh]")
# The solver's matrices are small, and waking BLAS threads for them costs more than it saves.
_THREAD_COUNTS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Subcommand(Protocol):
    """What the module of a subcommand offers."""

    def add_arguments(self, parser: argparse.ArgumentParser) -> None: ...

    def run(self, args: argparse.Namespace) -> int: ...


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    for name in _THREAD_COUNTS:
        os.environ.setdefault(name, "1")
    _prepare_streams()
    multiprocessing.freeze_support()
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        status = _run_command(words[0], words[1:]) if words and words[0] in COMMANDS else _run_window(words)
        sys.stdout.flush()
    except (StudioError, MemoryError) as error:
        print(f"svmstudio: {error if isinstance(error, StudioError) else NOT_ENOUGH_MEMORY}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError:
        if not _is_output_closed():
            raise
        # A reader such as `head` has closed the pipe. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status


def _is_output_closed() -> bool:
    """Return whether standard output is a pipe that nobody reads any more, which only a write can show."""
    try:
        print(flush=True)
    except OSError as error:
        # Windows reports it as an invalid argument.
        return error.errno in (errno.EPIPE, errno.EINVAL)
    return False


def _prepare_streams() -> None:
    """Make printing safe in a windowed build, which has no streams, and on a console that lacks Greek."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _run_command(name: str, words: list[str]) -> int:
    is_new_process = "numpy" not in sys.modules
    with quick_imports() if is_new_process else nullcontext():
        command = _load(name)
    parser = argparse.ArgumentParser(prog=f"svmstudio {name}", description=COMMANDS[name])
    command.add_arguments(parser)
    return command.run(parser.parse_args(_with_values_attached(words)))


def _with_values_attached(words: list[str]) -> list[str]:
    """Join a value such as `-1e-3`, `-1/2` or `-ve` to its option, since argparse would take it for another option."""
    joined: list[str] = []
    for word in words:
        if joined and _OPTION.fullmatch(joined[-1]) and _DASHED_VALUE.match(word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _load(name: str) -> Subcommand:
    # These are import statements, not look-ups by name, so that the bundler and the type checker can follow them.
    if name == "fit":
        from svmstudio.cli import fit

        return fit
    if name == "predict":
        from svmstudio.cli import predict

        return predict
    if name == "tune":
        from svmstudio.cli import tune

        return tune
    if name == "smo":
        from svmstudio.cli import smo

        return smo
    if name == "render":
        from svmstudio.cli import render

        return render
    from svmstudio.cli import worksheet

    return worksheet


def _run_window(words: list[str]) -> int:
    listing = "\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="svmstudio",
        usage="svmstudio [FILE]\n       svmstudio COMMAND FILE [OPTIONS]",
        description="A workbench for support vector machines. With no command, it opens the window.",
        epilog=f"commands (each has its own --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a data file or a saved project")
    parser.add_argument("--version", action="version", version=f"SVM Studio {__version__}")
    parser.add_argument("--self-test", action="store_true", help="check this installation, and exit with a status")
    args = parser.parse_args(words)
    if args.self_test:
        from svmstudio.ui import self_test

        return self_test.run()
    from svmstudio.ui import app

    return app.run(args.file)
