import errno
import os
import stat
import time

import pytest

from svmstudio.core.errors import SaveError
from svmstudio.files.atomic import write_atomically

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "work.svmproj"
    path.write_bytes(b"old")
    return path


def test_replaces_the_content_and_leaves_nothing_else(old):
    write_atomically(old, b"new")
    assert old.read_bytes() == b"new"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize(
    ("code", "words"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only"), (errno.EIO, "another name")]
)
def test_a_failure_at_any_step_keeps_the_old_file(old, monkeypatch, step, code, words):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, step, fail)
    with pytest.raises(SaveError, match=words):
        write_atomically(old, b"new")
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


@pytest.fixture
def held(old, monkeypatch):
    """The file is open in another program. Windows then refuses to replace it, and other systems are made to."""
    replace = os.replace

    def refuse_while_open(source, target):
        if not file.closed:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    if os.name == "posix":
        monkeypatch.setattr(os, "replace", refuse_while_open)
    with old.open("rb") as file:
        yield file


def test_a_file_that_is_held_for_a_moment_is_saved(old, held, monkeypatch):
    pauses = []

    def let_go_after_a_second(seconds):
        pauses.append(seconds)
        if sum(pauses) > 1:
            held.close()

    monkeypatch.setattr(time, "sleep", let_go_after_a_second)
    write_atomically(old, b"new")
    assert old.read_bytes() == b"new"


def test_a_file_that_stays_held_is_soon_reported_and_kept(old, held, monkeypatch):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    with pytest.raises(SaveError, match="another program has it open"):
        write_atomically(old, b"new")
    assert sum(pauses) < 2
    assert held.read() == b"old"
    assert list(old.parent.iterdir()) == [old]


@posix
def test_a_write_that_really_runs_out_of_room_keeps_the_old_file(old):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(SaveError, match=r"work\.svmproj"):
            write_atomically(old, bytes(100_000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_write_protected_file_is_not_replaced(old, monkeypatch):
    # An administrator may write anything, so the protection is simulated.
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(SaveError, match="read-only"):
        write_atomically(old, b"new")
    assert old.read_bytes() == b"old"


def test_a_missing_folder_or_a_folder_in_the_way_is_named(tmp_path):
    with pytest.raises(SaveError, match="folder does not exist"):
        write_atomically(tmp_path / "gone" / "a.csv", b"")
    with pytest.raises(SaveError, match="A folder or a device"):
        write_atomically(tmp_path, b"")


@posix
def test_links_and_permissions_survive(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert old.read_bytes() == b"new"
    assert stat.S_IMODE(old.stat().st_mode) == 0o640
