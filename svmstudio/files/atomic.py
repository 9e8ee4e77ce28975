"""Writes a file atomically, through a temporary file beside it. Every file is written this way."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from svmstudio.core.errors import SaveError

_TEMPORARY_NAME = ".svmstudio-{writer}-{token}.tmp"
RETRY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5)
"""The pauses between attempts to move a file that another program holds."""
_REMEDIES = {
    errno.ENOSPC: "The disk is full. Free some space, or choose another disk.",
    errno.EDQUOT: "Your share of the disk is full. Free some space, or choose another disk.",
    errno.EROFS: "The disk is read-only. Choose another folder.",
    errno.EACCES: "It or its folder is read-only, or another program has it open. Choose another name or folder.",
    errno.ENOENT: "Its folder does not exist. Choose another folder.",
}


def write_atomically(path: Path, content: bytes) -> None:
    """Replace the file's content in one step. Whatever goes wrong, the old file stays as it was."""
    write_together({path: content})


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Write files that belong together. None is replaced until all have been written out."""
    with ExitStack() as replacements:
        for path, content in contents.items():
            replacements.enter_context(_replacement(path, content))


@contextmanager
def _replacement(path: Path, content: bytes) -> Iterator[None]:
    try:
        # Writing through a link keeps it a link.
        yield from _replace(Path(os.path.realpath(path)), content)
    except OSError as error:
        remedy = _REMEDIES.get(error.errno or 0, f"{error.strerror or error}. Choose another name or folder.")
        raise SaveError(f"“{path.name}” could not be saved. {remedy}") from error


def move_with_retries(source: Path, target: Path) -> None:
    """Move a file or a folder. Windows refuses while a virus scanner or a sync client has either one open."""
    for seconds in RETRY_SECONDS:
        try:
            source.replace(target)
        except PermissionError:
            time.sleep(seconds)
        else:
            return
    source.replace(target)


def discard_temporary_files(path: Path, writer: int) -> None:
    """Remove what the process with this id left behind, if it was killed while it wrote this file."""
    with suppress(OSError):
        for temporary in Path(os.path.realpath(path)).parent.glob(_TEMPORARY_NAME.format(writer=writer, token="*")):
            temporary.unlink()


def _replace(target: Path, content: bytes) -> Iterator[None]:
    """Write a temporary file, yield, and then put it in the target's place."""
    exists = target.exists()
    if exists and not target.is_file():
        raise OSError("A folder or a device has that name")
    # A rename needs only the folder's permission, so it would defeat a file's own write protection.
    if exists and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "Read-only file")
    temporary = target.with_name(_TEMPORARY_NAME.format(writer=os.getpid(), token=secrets.token_hex(6)))
    try:
        with temporary.open("xb") as file:
            if exists:
                # Memory sticks and network shares may have no permissions to set.
                with suppress(OSError):
                    shutil.copymode(target, temporary)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield
        move_with_retries(temporary, target)
    finally:
        with suppress(OSError):
            temporary.unlink()
