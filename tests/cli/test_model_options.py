"""The model's options follow the registries of kernels and formulations."""

import argparse
from dataclasses import dataclass, replace

import pytest

from svmstudio.cli.model_options import add_model_arguments, derived_choices, with_model_options
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import suited_to
from svmstudio.core.errors import SettingError
from svmstudio.core.expression.nodes import DOT, Symbol
from svmstudio.core.formulations.base import COST, Formulation
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.registry import FORMULATIONS
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.polynomial import DEGREE
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.parameters import Parameter, SliderRange

CLASSES = Dataset.of([[0, 0], [1, 2], [3, 1]], [0, 1, 1])
VALUES = Dataset.of([[0], [1], [3]], [0.0, 2.0, 4.0], task="regress")
SHARE = Parameter(
    name="kept_share",
    symbol="s",
    tex="s",
    title="Kept share s",
    meaning="From 0% to 100%.",
    rule="s must be from 0 to 1.",
    slider=SliderRange(0, 1, 0.1),
    lowest=0,
    highest=1,
)
ANY_DEGREE = replace(DEGREE, is_whole=False, lowest=0, rule="The degree must be from 0 to 20.")


@dataclass(frozen=True)
class Power(Kernel):
    """A kernel that shares a parameter's name with the polynomial, but allows other values."""

    degree: float = 0.5

    name = "power"
    title = "Power"
    adjective = "power"
    parameters = (ANY_DEGREE,)
    expression = DOT ** Symbol(ANY_DEGREE)


@dataclass(frozen=True)
class ShareSVC(Formulation):
    """A formulation with no C. Only its parameters matter here, so it is never solved."""

    kept_share: float = 0.5

    name = "share_svc"
    title = "Share SVC"
    task = "classify"
    parameters = (SHARE,)
    dual = None
    equivalent = None
    statement = None
    cost_form = CSVC()


@dataclass(frozen=True)
class ShareSVR(ShareSVC):
    cost: float = 1.0

    name = "share_svr"
    title = "Share SVR"
    task = "regress"
    parameters = (SHARE, COST)


@pytest.fixture
def added(monkeypatch):
    monkeypatch.setitem(KERNELS, Power.name, Power)
    monkeypatch.setitem(FORMULATIONS, ShareSVC.name, ShareSVC)


def new_parser():
    parser = argparse.ArgumentParser(exit_on_error=False)
    add_model_arguments(parser)
    return parser


def settings_from(options, data=CLASSES, start=None):
    return with_model_options(start or suited_to(data), data, new_parser().parse_args(options.split()))


def options_for(values):
    return " ".join(f"{'-C' if name == 'cost' else '--' + name.replace('_', '-')} {values[name]}" for name in values)


@pytest.mark.parametrize("kernel", KERNELS.values())
def test_every_kernel_is_chosen_by_its_name_and_takes_its_parameters(kernel):
    values = {parameter.name: parameter.slider.high for parameter in kernel.parameters}
    assert settings_from(f"--kernel {kernel.name} {options_for(values)}").kernel == kernel(**values)


@pytest.mark.parametrize("formulation", FORMULATIONS.values())
def test_every_formulation_takes_its_parameters(formulation):
    values = {parameter.name: parameter.slider.high for parameter in formulation.parameters}
    data = {"classify": CLASSES, "regress": VALUES, "novelty": Dataset.unlabelled(CLASSES.x)}[formulation.task]
    assert settings_from(options_for(values), data).formulation == formulation(**values)


def test_a_parameter_that_the_kernel_lacks_is_checked_but_has_no_effect():
    assert settings_from("--kernel linear --gamma 2 --degree 5") == settings_from("--kernel linear")
    with pytest.raises(SettingError, match="degree"):
        settings_from("--kernel linear --degree 21")


def test_a_derived_gamma_is_explained_by_its_kernels_rule():
    def explanation(options):
        return derived_choices(settings_from(options), CLASSES, new_parser().parse_args(options.split()))[1:]

    assert "their variance" in explanation("")[0]
    assert "their standard deviation" in explanation("--kernel laplacian")[0]
    assert explanation("--kernel poly") == explanation("--kernel linear") == explanation("--gamma 2") == []


def test_the_help_gives_each_parameters_meaning_and_defaults(added):
    help_text = " ".join(new_parser().format_help().split())
    assert "--degree d The polynomial's degree. Default: 3 for poly; 0.5 for power" in help_text
    assert "--kept-share s From 0% to 100%. Default: 0.5 for Share SVC" in help_text
    assert "0.1 × the target's SD for ε-SVR" in help_text


def test_a_shared_option_is_checked_by_the_chosen_kernel(added):
    assert settings_from("--kernel power --degree 1.5").kernel == Power(1.5)
    with pytest.raises(SettingError, match="whole number"):
        settings_from("--kernel poly --degree 1.5")


def test_a_parameter_selects_the_formulation_that_has_it(added):
    assert settings_from("").formulation == CSVC()
    chosen = settings_from("--kept-share 1/4")
    assert chosen.formulation == ShareSVC(0.25)
    assert settings_from("", start=chosen).formulation == ShareSVC(0.25)
    assert settings_from("-C 2", start=chosen).formulation == CSVC(cost=2)
    assert settings_from("--budget 2", start=chosen).formulation == CSVC(trade_off="budget", budget=2)


def test_another_formulation_keeps_the_values_that_it_shares(monkeypatch):
    monkeypatch.setitem(FORMULATIONS, ShareSVR.name, ShareSVR)
    assert settings_from("--kept-share 1", VALUES).formulation == ShareSVR(1, VALUES.target_spread)
    assert settings_from("--kept-share 1 -C 7", VALUES).formulation == ShareSVR(1, 7)


@pytest.mark.parametrize(
    ("options", "data", "words"),
    [
        ("--kept-share 2", CLASSES, "argument --kept-share: s must be from 0 to 1"),
        ("--kept-share 1 -C 2", CLASSES, "--kept-share and -C together"),
        ("--kept-share 1 --class-weights balanced", CLASSES, "--kept-share and --class-weights together"),
        ("--kept-share 1", VALUES, "--kept-share is for Share SVC. Add --task classify"),
    ],
)
def test_options_that_no_formulation_takes_are_refused(added, options, data, words):
    with pytest.raises((SettingError, argparse.ArgumentError), match=words):
        settings_from(options, data)


def test_a_feature_map_is_a_preset_or_formulas():
    parser = argparse.ArgumentParser(exit_on_error=False)
    add_model_arguments(parser)
    for text, name in (("Squares", "squares"), ("x1, x1*x2", "x1, x1*x2")):
        settings = with_model_options(suited_to(CLASSES), CLASSES, parser.parse_args(["--feature-map", text]))
        assert (settings.kernel.is_linear, settings.feature_map) == (True, name)
    with pytest.raises(argparse.ArgumentError, match="The presets are"):
        parser.parse_args(["--feature-map", "sqares"])
