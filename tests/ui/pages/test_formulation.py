"""The Formulation page, in the real window."""

import re

import numpy as np
import pytest

from svmstudio.core.formulations.nu_svc import NuSVC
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


def test_a_formulation_without_a_cost_shows_its_own_problem_and_no_forms_of_the_cost(extended, user):
    user.open(sample_project("moons").with_settings(formulation=NuSVC()))
    page = user.page("formulation")
    assert r"\nu\rho" in page.formulas.accessibleDescription()
    assert not any(widget.isVisible() for widget in (*page.buttons.values(), *page.values.values()))
    user.open(sample_project("moons").with_view(page="formulation"))
    assert all(button.isVisible() for button in page.buttons.values())
