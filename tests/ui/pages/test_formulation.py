"""The Formulation page, in the real window."""

import re

import numpy as np
import pytest

from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.ui.menus.examples import sample_project
from tests.ui.pages.charts import svg_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_forms_spellings_and_notation_restate_the_model(user):
    before = user.open(sample_project("moons")).solution
    page = user.page("formulation")
    assert [entry.text() for entry in page.values.values()][:3] == ["3", "6", "0.16667"]
    assert not page.formulas.missing
    glyphs = re.findall(r'<g fill="#[^>]*>\s*<path', svg_of(page.formulas))
    assert len(glyphs) > 50
    assert all('stroke="none"' in glyph or 'stroke-opacity="0"' in glyph for glyph in glyphs)
    page.buttons["budget"].click()
    assert user.project.settings.cost_form.budget == pytest.approx(before.slack.sum())
    np.testing.assert_allclose(user.solution.f, before.f, atol=1e-5)
    user.type(page.values["penalty"], "1/4")
    assert (user.project.settings.cost_form.trade_off, user.project.settings.cost_form.cost) == ("penalty", 2)
    user.type(page.spellings[0][1], "0,5")
    assert user.project.settings.kernel.gamma == 2
    for refused in ("-1", "0", "1e-200", "x"):
        user.type(page.spellings[0][1], refused)
        assert user.project.settings.kernel.gamma == 2
    user.window.model_panel.notation.choice.setCurrentIndex(1)
    assert r"\alpha" in page.formulas.accessibleDescription()
    user.session.navigate(hide_answer=True)
    page.buttons["budget"].click()
    assert page.buttons["penalty"].isChecked()
    assert page.values["budget"].text() == "—"


def test_nu_is_one_more_form_and_shows_its_own_problem(user):
    before = user.open(sample_project("moons")).solution
    page = user.page("formulation")
    nu = page.values["nu"].text()
    page.buttons["nu"].click()
    np.testing.assert_allclose(user.solution.f, before.f, atol=1e-5)
    assert isinstance(user.project.settings.formulation, NuClassification)
    assert r"\nu\rho" in page.formulas.accessibleDescription()
    assert (page.values["nu"].text(), page.values["cost"].text()) == (nu, "3")
    user.session.navigate(hide_answer=True)
    assert page.values["cost"].text() == "—"
    user.type(page.values["cost"], "5")
    assert user.project.settings.formulation.stated_cost == 5
    user.command("new_novelty")
    assert not any(button.isVisible() for button in user.page("formulation").buttons.values())
