"""The controls come from the registries, so a kernel or formulation that is added there needs no other edit."""

import pytest

from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.ui.controls import ParameterControl, control_names
from svmstudio.ui.menus.examples import sample_project
from tests.extensions import TAIL, MeanSlackSVC, RationalQuadratic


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
    for kind in KERNELS.values():
        panel.controls["kernel"].choice.setCurrentText(kind.title)
        assert type(user.project.settings.kernel) is kind
        assert shown_parameters(panel) == {parameter.name for parameter in kind.parameters} | others
        for parameter in kind.parameters:
            user.type(panel.controls[parameter.name].entry, "2")
            assert user.project.settings.kernel.values[parameter.name] == 2
        assert user.settle().machine.solved


@pytest.mark.usefixtures("extended")
def test_a_kernel_and_a_formulation_appear_once_they_are_registered(user):
    user.open(sample_project("moons"))
    panel = user.window.model_panel
    user.choose_form(MeanSlackSVC.title)
    assert shown_parameters(panel) == {"gamma", "mean_cost"}
    assert user.solution.cost == 60 / len(user.project.data)
    user.choose_form(NuClassification.title)
    panel.controls["kernel"].choice.setCurrentText(RationalQuadratic.title)
    assert shown_parameters(panel) == {"gamma", "tail", "nu"}
    assert not panel.controls["hard_margin"].isVisible()
    assert not panel.weights.isVisible()
    panel.controls["tail"].slider.setValue(0)
    assert user.settle().machine.solved
    assert user.project.settings.kernel.tail == TAIL.slider.low
    user.type(panel.controls["nu"].entry, "0.3")
    assert user.solution.n_support >= 0.3 * len(user.project.data)
    assert user.canvas.header().heading.endswith("q = 0.5, ν = 0.3")
