import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

import linux
from svmstudio.ui import system_libraries

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Other systems need nothing installed.")
INSTALL = "apt-get install -y libxcb-cursor0"


@pytest.fixture
def debian(monkeypatch):
    """A pretended Debian with no xcb-cursor, whose user has no right to sudo."""
    system = SimpleNamespace(user=1000, sudo=False, terminal=False, ran=[], installed=False)

    def run(command, **_):
        allowed = system.user == 0 or system.sudo
        if "apt-get" in command:
            system.ran.append(" ".join(command))
        if allowed and "install" in command:
            system.installed = True
        return subprocess.CompletedProcess(command, 0 if allowed else 1)

    monkeypatch.setattr(subprocess, "run", run)
    monkeypatch.setattr(os, "geteuid", lambda: system.user)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: system.terminal))
    monkeypatch.setattr(shutil, "which", lambda program: program if program in ("apt-get", "sudo") else None)
    monkeypatch.setattr(system_libraries, "_loads", lambda name: system.installed or name != "libxcb-cursor.so.0")
    return system


@pytest.mark.parametrize(("user", "sudo", "prefix"), [(0, False, ""), (1000, True, "sudo ")])
def test_what_is_missing_is_installed_once_where_allowed(debian, capsys, user, sudo, prefix):
    debian.user = user
    debian.sudo = sudo
    linux.provide("xcb")
    linux.provide("xcb")
    assert debian.ran == [f"{prefix}apt-get update", prefix + INSTALL]
    assert "try again" not in capsys.readouterr().err


@pytest.mark.parametrize(("terminal", "attempts"), [(False, 0), (True, 1)])
def test_the_command_is_printed_where_it_is_not_allowed(debian, capsys, terminal, attempts):
    debian.terminal = terminal
    linux.provide("xcb")
    assert len(debian.ran) == attempts
    assert f"    sudo apt-get update && sudo {INSTALL}\n" in capsys.readouterr().err


def test_a_missing_venv_module_joins_the_same_command(debian, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    linux.provide("xcb")
    assert f"{INSTALL} python3.{sys.version_info.minor}-venv\n" in capsys.readouterr().err


def test_offscreen_needs_no_x11_library(debian, capsys):
    linux.provide("offscreen")
    assert capsys.readouterr().err == ""
