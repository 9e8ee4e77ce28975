"""The controls come from the registries, so a kernel or formulation that is added there needs no other edit."""

from dataclasses import dataclass, replace

import pytest
from PySide6.QtCore import QObject

from svmstudio.core.expression.nodes import DOT, Symbol
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.registry import FORMULATIONS, formulations_for
from svmstudio.core.kernels.base import OFFSET, Kernel
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.ui.controls import ParameterControl, control_names
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.panels.model import ModelPanel
from svmstudio.ui.session import Session
from tests.driver import wait_until

SHIFT = replace(OFFSET, name="shift", symbol="s", title="Shift s")


@dataclass(frozen=True)
class Shifted(Kernel):
    shift: float = 2.0

    name = "shifted"
    title = "Shifted"
    adjective = "shifted"
    parameters = (SHIFT,)
    expression = DOT + Symbol(SHIFT)


@dataclass(frozen=True)
class OtherSVC(CSVC):
    name = "other_svc"
    title = "Other SVC"


def shown_parameters(panel):
    controls = panel.controls.items()
    return {name for name, control in controls if isinstance(control, ParameterControl) and control.isVisible()}


def test_the_controls_are_in_their_usual_order():
    usual = ["kernel", "gamma", "degree", "coef0", "cost", "hard_margin", "epsilon", "slack_exponent", "scaling"]
    assert [name for name in control_names() if name in usual] == usual


@pytest.mark.parametrize(("sample", "others"), [("moons", {"cost"}), ("wave", {"cost", "epsilon"})])
def test_each_kernel_can_be_chosen_and_shows_just_its_own_parameters(user, sample, others):
    user.open(sample_project(sample))
    panel = user.window.model_panel
    assert panel.controls["formulation"].isVisible() == (len(formulations_for(user.project.data.task)) > 1)
    for kind in KERNELS.values():
        panel.controls["kernel"].choice.setCurrentText(kind.title)
        assert type(user.project.settings.kernel) is kind
        assert shown_parameters(panel) == {parameter.name for parameter in kind.parameters} | others
        for parameter in kind.parameters:
            user.type(panel.controls[parameter.name].entry, "2")
            assert user.project.settings.kernel.values[parameter.name] == 2
        assert user.settle().machine.solved


def test_a_kernel_and_a_formulation_appear_once_they_are_registered(qtbot, monkeypatch):
    monkeypatch.setitem(KERNELS, Shifted.name, Shifted)
    monkeypatch.setitem(FORMULATIONS, OtherSVC.name, OtherSVC)
    owner = QObject()
    session = Session(owner)
    session.runner.close()
    panel = ModelPanel(session)
    qtbot.addWidget(panel)
    panel.show()
    session.open(sample_project("moons"))
    assert panel.controls["formulation"].isVisible()
    panel.controls["formulation"].choice.setCurrentText("Other SVC")
    panel.controls["kernel"].choice.setCurrentText("Shifted")
    assert shown_parameters(panel) == {"shift", "cost"}
    panel.controls["shift"].slider.setValue(0)
    wait_until(lambda: not session.in_gesture)
    assert session.project.settings.kernel == Shifted(SHIFT.slider.low)
    assert session.project.settings.formulation == OtherSVC()
