"""A kernel or a formulation that is only added to its registry appears everywhere."""

import json
import re

import pytest

from svmstudio.cli.main import main
from svmstudio.core.findings import Verdict
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.nu_svr import NuRegression
from svmstudio.files.project.project_file import read_project, write_project
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.pages.registry import PAGES
from tests.core.fitting.recheck import faults
from tests.extensions import RationalQuadratic
from tests.ui.pages.charts import svg_of_page, texts_of

pytestmark = [
    pytest.mark.filterwarnings("error::RuntimeWarning"),
    pytest.mark.parametrize(("sample", "formulation"), [("moons", NuClassification), ("wave", NuRegression)]),
]


def choose(control, title):
    index = control.choice.findText(title)
    assert control.isVisible()
    assert index >= 0
    control.choice.setCurrentIndex(index)
    control.choice.activated.emit(index)


def test_it_can_be_chosen_slid_explored_and_saved(extended, user, tmp_path, sample, formulation):
    user.open(sample_project(sample, 12).with_view(selection=(1, 2)))
    controls = user.window.model_panel.controls
    assert not controls["nu"].isVisible()
    choose(controls["kernel"], RationalQuadratic.title)
    user.choose_form(formulation.title)
    user.type(controls["tail"].entry, "2")
    user.type(controls["nu"].entry, "0.6")
    frame = user.settle()
    settings = user.project.settings
    assert (settings.kernel.tail, settings.formulation.nu) == (2, 0.6)
    assert [name for name in ("tail", "nu", "degree", "hard_margin") if controls[name].isVisible()] == ["tail", "nu"]
    assert frame.machine.verdict is Verdict.OPTIMAL
    assert faults(user.project.data, settings, frame.machine) == []
    assert len(frame.drawing.curves.middle)

    for page_id in PAGES:
        page = user.page(page_id)
        assert not re.search(r"\bnan\b", " ".join([svg_of_page(page), *texts_of(page)])), page_id
    assert r"\nu" in user.page("formulation").formulas.accessibleDescription()
    assert user.page("tuning").usable.best is not None
    assert user.page("path").usable.path.progress == 1

    write_project(tmp_path / "saved.svmproj", user.project)
    assert read_project(tmp_path / "saved.svmproj") == user.project


def test_it_has_options_and_a_summary_on_the_command_line(extended, tmp_path, capsys, sample, formulation):
    path = tmp_path / "points.svmproj"
    write_project(path, sample_project(sample, 20))
    options = [str(path), "--kernel", RationalQuadratic.name, "--tail", "2", "--nu", "0.6"]
    assert main(["fit", *options]) == 0
    assert re.search(r"Rational quadratic kernel, .*q = 2, .*ν = 0.6", capsys.readouterr().out)
    assert main(["fit", *options, "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["status"], record["kernel"]) == ("optimal", RationalQuadratic.name)
    assert record["n_bound"] <= 0.6 * 20 <= record["n_support"]
