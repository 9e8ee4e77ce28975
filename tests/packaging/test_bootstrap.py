import ast
import re
import runpy
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

import bootstrap
from commands import lowest_pin
from environment import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def test_it_runs_on_the_standard_library_alone_from_any_folder(tmp_path):
    result = subprocess.run([sys.executable, "-ES", bootstrap.__file__], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 2
    assert "  run [ARGS]" in result.stderr


def test_too_old_a_python_is_told_the_version_that_pyproject_asks_for(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 9, 18))
    with pytest.raises(SystemExit) as caught:
        runpy.run_path(bootstrap.__file__, run_name="__main__")
    assert f"Python {PROJECT['requires-python'].removeprefix('>=')} or later, and this is 3.9." in str(caught.value)


def test_the_lowest_pin_is_the_lower_bound():
    assert lowest_pin("PySide6-Essentials>=6.8.3,<7") == "PySide6-Essentials==6.8.3"
    assert lowest_pin("numpy>=2.0,<3; os_name == 'nt'") == "numpy==2.0; os_name == 'nt'"


def test_the_dependencies_are_what_the_source_imports():
    def canonical(name):
        return re.sub(r"[-_.]+", "-", name).lower()

    imported = set()
    for path in (ROOT / "svmstudio").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    providers = packages_distributions()
    libraries = imported - sys.stdlib_module_names - {"svmstudio"}
    used = {canonical(name) for library in libraries for name in providers[library]}
    declared = {canonical(lowest_pin(requirement).partition("==")[0]) for requirement in PROJECT["dependencies"]}
    backends = {"daqp", "piqp"}
    parts_of_pyside = {"shiboken6", "pyside6", "pyside6-addons"}
    assert used - parts_of_pyside == declared - backends
