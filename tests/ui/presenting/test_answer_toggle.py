from fractions import Fraction
from unittest import mock

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractItemView, QWidget

from svmstudio.analysis.frame import Frame
from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.numbers import show, show_fixed
from svmstudio.core.settings import Settings
from svmstudio.files.examples import real_example
from svmstudio.project.project import Project
from svmstudio.project.view import DEFAULT_LAYERS, Candidate, PinnedModel, View
from svmstudio.ui.canvas.plot import ExportedPlot
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.registry import PAGES
from tests.ui.presenting.audit import present

DATA = Dataset.of_targets([(3, 4), (8, 1), (6, 6), (1, 0), (-2, 3), (-1, -2)], [1, 1, 1, -1, -1, -1])
LAYERS = DEFAULT_LAYERS | {"slack", "width", "arrow", "ring_size", "numbers", "share"}
VIEW = View(LAYERS, probe=(4, 3), selection=(1,), candidates=(Candidate((10, 1), -20),))
PROJECT = Project(DATA, Settings(Linear(), CSVC(cost=10)), VIEW)
CURSOR = (5.0, 2.5)
WORDS = ("text", "plainText", "toolTip", "statusTip", "accessibleName", "accessibleDescription", "placeholderText")


def secrets_of(solution):
    """Return the solution's numbers in every form in which they might be written."""
    at = solution.function(np.array([CURSOR, VIEW.probe]))
    values = np.abs(
        [*solution.weights, solution.intercept, solution.width, solution.norm, *solution.mu, *solution.f, *at]
    )
    exact = (Fraction(value).limit_denominator(500) for value in values)
    forms = {form(value) for value in values for form in (show, show_fixed)} | {
        str(f) for f in exact if f.denominator > 9
    }
    verdict = {"Optimal", f"Violation {show(solution.violation, 1)}"}
    return {form for form in forms if len(form.rstrip("0")) >= 4} | verdict


def everything_said(user):
    """Return all that can be seen, hovered over or read out."""
    window = user.window
    user.settle()
    user.hover(CURSOR)
    with mock.patch.object(Sketch, "text", autospec=True, side_effect=Sketch.text) as painted:
        window.grab()
    said = [call.args[2] for call in painted.call_args_list]
    widgets = [widget for widget in window.findChildren(QWidget) if widget.isVisible()]
    for thing in (*widgets, *window.findChildren(QAction)):
        said += [words for name in WORDS if isinstance(words := thing.property(name), str)]
        if isinstance(thing, QAbstractItemView) and (model := thing.model()):
            cells = [model.index(r, c) for r in range(model.rowCount()) for c in range(8) if model.hasIndex(r, c)]
            roles = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole)
            said += [str(cell.data(role)) for cell in cells for role in roles]
    return "\n".join(said)


def test_a_hidden_answer_appears_nowhere(user):
    user.open(PROJECT)
    user.keys("L")
    secrets = secrets_of(user.solution)

    def leaks():
        said = everything_said(user)
        return {secret for secret in secrets if secret in said}

    assert len(leaks()) >= 10
    assert "f =" in user.window.status.readout.text()
    # Each page sees the answer first, so that anything it remembers would show.
    for page in (None, *PAGES):
        user.page(page)
        if page == "answer":
            assert leaks() == set(), "Check my answer hides the solution as it opens."
            user.command("hide_answer")
        assert not user.session.frame.is_hidden
        user.command("hide_answer")
        assert leaks() == set(), page
        user.command("hide_answer")
    user.page(None)
    user.command("hide_answer")
    for columns in ("signed", "coordinates", "probe"):
        user.window.sidebar.solution.show_columns(columns)
        assert leaks() == set(), columns
    user.command("margin_view")
    assert leaks() == set()
    user.command("margin_view")
    user.canvas.setFocus()
    present(user, 1280, 720)
    assert leaks() == set()

    user.open(real_example("digits").with_view(page="pictures"))
    secrets = {show(mu, 2) for mu in user.solution.mu if mu}
    assert leaks()
    user.command("hide_answer")
    assert leaks() == set()


def test_the_hidden_picture_is_that_of_an_unsolved_problem(user):
    user.open(PROJECT.with_view(pinned=PinnedModel(DATA, PROJECT.settings), hide_answer=True))
    plot = ExportedPlot(user.session.theme, 600, 500)
    pictures = []
    for frame in (user.session.frame, Frame(user.project)):
        plot.show_frame(frame)
        pictures.append(plot.grab().toImage())
    plot.deleteLater()
    assert pictures[0] == pictures[1]


def test_the_answer_is_revealed_over_the_earlier_boundary(user):
    user.open(PROJECT.with_view(candidates=(), selection=()))
    user.keys("H")
    user.keys("H")
    assert user.project.view.pinned is None
    for start, end in (((3, 4), (2, 3)), ((1, 0), (2, 0))):
        earlier = user.project.data
        user.keys("H")
        user.drag(start, end)
        assert (user.project.view.pinned, user.settle().solution) == (None, None)
        user.keys("H")
        assert user.project.view.pinned.data == earlier != user.project.data
        assert len(user.settle().drawing.extras["pinned"])
        assert user.session.frame.current_solution
