"""What holds for each of the pages formulation, derivation, own_line, lift, gram, losses and pictures."""

import numpy as np
import pytest

from svmstudio.files.examples import real_example
from svmstudio.project.project import Project
from svmstudio.project.view import Candidate
from svmstudio.ui.menus.examples import sample_project
from tests.degenerate import DEGENERATE, settings_for
from tests.ui.pages.charts import svg_of, texts_of

PAGES = ("formulation", "derivation", "own_line", "lift", "gram", "losses", "pictures")
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_a_hidden_answer_leaves_no_trace(user):
    """Each page looks the same as it does before any answer has arrived."""
    circle = sample_project("circle").with_view(lift="exact", candidates=(Candidate((1, 2), -1),))
    for project in (circle, real_example("digits")):
        user.open(project)
        for name in PAGES:
            page = user.page(name)
            user.session.navigate(hide_answer=True)
            user.settle()
            hidden = texts_of(page), [svg_of(chart) for chart in page.charts()]
            user.session.open(user.project)
            assert user.session.frame.revealed().machine is None
            assert (texts_of(page), [svg_of(chart) for chart in page.charts()]) == hidden, name
            user.session.navigate(hide_answer=False)


def test_degenerate_data_in_every_formulation(extended, user):
    pages = {name: user.page(name) for name in PAGES}
    for name, data in DEGENERATE.items():
        lines = (
            (Candidate((1, -1), 0), Candidate((1e100, 0), 1, widened=False))
            if (data.p, data.task) == (2, "classify")
            else ()
        )
        for form, settings in settings_for(data).items():
            project = Project(data, settings).with_view(lift="exact", candidates=lines, selection=(1, 2))
            user.session.commit(project, "Next")
            machine = user.settle().binary
            solved = machine.current_solution
            user.canvas.grab()
            for page in pages.values():
                page.follow()
                page.grab()
                assert not any("nan" in text.lower().split() for text in texts_of(page)), (name, form)
            matrix = pages["gram"].chart.matrix
            if pages["lift"].flat_chart.isHidden():
                lifted = pages["lift"].chart.mesh.problem
                assert (lifted.data, lifted.solution) == (machine.project.data, solved), (name, form)
            else:
                assert bool(pages["lift"].flat_chart.frame.solution) == bool(solved), (name, form)
            assert (len(matrix.ids) if matrix else 0) == len(machine.project.data.training)
            assert np.isfinite(pages["losses"].chart.points[:, 0]).any() == bool(solved)
            assert bool(pages["pictures"].chart.columns) == bool(solved and data.image_shape)
            assert (pages["own_line"].table.columns[-1][2] == "—") == (not solved)
