"""The whole self-test runs on the installed wheel and on the bundle. These tests show that it can fail."""

import os
import sys

import pytest
from PySide6.QtCore import QTimer

from svmstudio.files import examples
from svmstudio.ui import self_test, self_test_steps
from svmstudio.ui.self_test_steps import SelfTestSteps


@pytest.fixture
def only(qapp, monkeypatch):
    def run(*titles):
        in_order = SelfTestSteps.in_order
        monkeypatch.setattr(
            SelfTestSteps, "in_order", lambda steps: {title: in_order(steps)[title] for title in titles}
        )
        return self_test.run()

    return run


def test_it_passes_and_leaves_the_users_home_alone(only, private_home, capsys):
    hook = sys.excepthook
    assert only("Window", "Mouse and worker", "Backends", "Reading", "Writing") == 0, capsys.readouterr().out
    assert "ok     Backends: daqp, piqp\n" in capsys.readouterr().out
    assert os.environ["SVMSTUDIO_HOME"] == str(private_home)
    assert not list(private_home.iterdir())
    assert sys.excepthook is hook


def test_missing_resources_fail_it_and_later_steps_still_run(only, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(self_test_steps, "RESOURCES", tmp_path)
    monkeypatch.setattr(examples, "RESOURCES", tmp_path)
    assert only("Icons", "Lessons", "Window") == 1
    report = capsys.readouterr().out
    assert "FAILED Icons: The icon of the application is blank." in report
    assert "FAILED Lessons" in report
    assert "ok     Window" in report


def test_an_exception_in_a_slot_fails_it(only, monkeypatch, capsys):
    show = SelfTestSteps._show
    monkeypatch.setattr(SelfTestSteps, "_show", lambda steps: QTimer.singleShot(0, lambda: 1 / 0) or show(steps))
    assert only("Window") == 1
    assert "ZeroDivisionError" in capsys.readouterr().out
