import shutil
import subprocess
import sys
import venv

import pytest

from environment import Environment
from svmstudio.core.errors import StudioError


class FakeInstallation:
    """A project and a real environment for it, in which pip is a stand-in that records what it is asked."""

    def __init__(self, folder, monkeypatch):
        self.project = folder / "a project"
        self.project.mkdir()
        (self.project / "pyproject.toml").write_text("# first")
        self.steps = []
        self.failure = None
        monkeypatch.setattr(Environment, "create", lambda environment: self._create(environment.folder))
        monkeypatch.setattr(Environment, "pip", lambda _, *arguments: self._pip(str(arguments[-1])))

    def provide(self, *extras):
        self.steps = []
        Environment(self.project / ".venv").provide(self.project, extras)
        return self.steps

    def fail(self, failure, *extras):
        self.failure = failure
        with pytest.raises(type(failure)):
            self.provide(*extras)
        self.failure = None

    def _create(self, folder):
        self.steps.append("create")
        venv.create(folder, clear=True, symlinks=sys.platform != "win32")
        (next(folder.rglob("site-packages")) / "pip.py").touch()

    def _pip(self, target):
        self.steps.append("install" + target.removeprefix(str(self.project)))
        if self.failure:
            raise self.failure


@pytest.fixture
def ready(tmp_path, monkeypatch):
    installation = FakeInstallation(tmp_path, monkeypatch)
    assert installation.provide() == ["create", "install"]
    return installation


def test_a_second_start_installs_nothing(ready):
    assert ready.provide() == []


def test_extras_are_added_once_and_kept(ready):
    assert ready.provide("test") == ["install[test]"]
    assert ready.provide() == []
    assert ready.provide("dev") == ["install[dev,test]"]
    assert ready.provide("test") == []


def test_a_changed_pyproject_installs_again(ready):
    (ready.project / "pyproject.toml").write_text("# second")
    assert ready.provide() == ["install"]


def test_an_interrupted_install_starts_afresh(ready):
    ready.fail(KeyboardInterrupt(), "test")
    assert ready.provide() == ["create", "install"]


def test_a_failed_download_leaves_what_worked_and_is_tried_again(ready):
    ready.fail(StudioError("no network"), "test")
    assert ready.provide() == []
    assert ready.provide("test") == ["install[test]"]


def test_a_moved_project_starts_afresh(ready):
    ready.project = ready.project.rename(ready.project.with_name("moved"))
    assert ready.provide() == ["create", "install"]


def test_an_environment_whose_python_has_gone_starts_afresh(ready):
    shutil.rmtree(Environment(ready.project / ".venv").program("python").parent)
    assert ready.provide() == ["create", "install"]


def test_the_users_own_environment_is_added_to(ready):
    (ready.project / ".venv" / "bootstrap.json").unlink()
    assert ready.provide() == ["install"]


def test_a_python_without_venv_gets_the_package_to_install(tmp_path, monkeypatch):
    debian = subprocess.CompletedProcess([], 1, "not created successfully because ensurepip is not available", "")
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: debian)
    with pytest.raises(StudioError, match=rf"apt-get install -y python3\.{sys.version_info.minor}-venv"):
        Environment(tmp_path).create()


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StudioError, match="folder that you can write to"):
        Environment(tmp_path / "file" / ".venv").create()


def test_a_project_is_found_whatever_letters_its_folder_has(tmp_path, monkeypatch):
    installation = FakeInstallation(tmp_path, monkeypatch)
    project = installation.project = installation.project.rename(tmp_path / "José's Á 数")
    (project / "found.py").touch()

    def install_as_hatchling_does(environment, *_):
        (next(environment.folder.rglob("site-packages")) / "project.pth").write_text(str(project.resolve()), "utf-8")

    monkeypatch.setattr(Environment, "pip", install_as_hatchling_does)
    installation.provide()
    assert next(project.rglob("project.pth")).read_bytes().isascii()
    subprocess.run([Environment(project / ".venv").program("python"), "-Ic", "import found"], check=True)
