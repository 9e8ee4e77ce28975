"""The catalogue of awkward data, in every formulation, through the canvas's layouts and every page."""

import re
from itertools import cycle
from typing import get_args

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from svmstudio.analysis.probabilities import probabilities_of
from svmstudio.core.findings import Verdict
from svmstudio.core.multiclass import machine_sides
from svmstudio.project.project import Project
from svmstudio.project.smo_work import HandStep, RuleSteps, SmoDisplay, SmoWork
from svmstudio.project.view import Layer, PinnedModel, Probabilities, Tuning, View
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.pages.registry import PAGES
from svmstudio.ui.pages.study import StudyPage
from tests.degenerate import DEGENERATE, settings_for
from tests.ui.pages.test_theory_pages import PAGES as THEORY_PAGES

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
# These pages fit many models for each setting.
MANY_FITS = ("path", "tuning", "gallery")


def tour(user, view_of, stride=2):
    """Each dataset gets every `stride`-th of its settings, and the next dataset gets others."""
    for place, (name, data) in enumerate(DEGENERATE.items()):
        for form, settings in list(settings_for(data).items())[place % stride :: stride]:
            project = Project(data, settings, view_of(data, settings))
            user.session.open(project)
            frame = user.settle()
            user.window.grab()
            assert frame.analysed_data is data, (name, form)
            assert not frame.is_behind, (name, form)
            assert frame.revealed().machine.verdict is not Verdict.PREVIEW, (name, form)
            texts = [label.text() for label in user.window.findChildren(QLabel) if label.isVisible()]
            texts += [cell.text for cell in user.window.sidebar.solution.evidence.cells]
            assert not [text for text in texts if re.search(r"\b(nan|inf)\b|[-−]0\.0+\b", text)], (name, form)
            yield frame


@pytest.mark.parametrize("projection", ["features", "margin"])
def test_the_canvas_with_every_layer(user, projection):
    def view_of(data, settings):
        layers = frozenset(get_args(Layer))
        return View(layers, projection, selection=(1,), probe=(1.0,) * data.p, pinned=PinnedModel(data, settings))

    for frame in tour(user, view_of):
        drawing = frame.drawing
        assert frame.solution or not (drawing and (drawing.curves or drawing.field))


@pytest.mark.parametrize("projection", ["features", "margin"])
def test_each_machine_of_several_classes(user, projection):
    for data in (data for data in DEGENERATE.values() if data.is_multiclass):
        for settings in settings_for(data).values():
            view = View(
                frozenset(get_args(Layer)), projection, probe=(1.0,) * data.p, pinned=PinnedModel(data, settings)
            )
            for sides in user.open(Project(data, settings, view)).model.sides[-2:]:
                user.session.choose_machine(sides)
                frame = user.settle()
                user.window.grab()
                assert frame.shown.project.data.class_names[1] == data.class_names[sides.positive]


def test_probabilities_are_valid_or_say_why_there_are_none(user):
    def view_of(data, _):
        return View(page="testing", probe=(1.0,) * data.p, probabilities=Probabilities(0.3))

    for frame in tour(user, view_of):
        shown = probabilities_of(frame)
        assert (shown is not None) == (frame.project.data.task == "classify")
        if shown and not shown.failure:
            np.testing.assert_allclose(shown.rows.probabilities.sum(axis=1), 1)
            assert shown.rows.probabilities.min() >= 0
            assert np.isfinite(shown.picture.probabilities).all()


def test_steps_of_smo(user):
    tabs = cycle(["step", "points", "progress", "dual", "forces", "step", "dual"])
    work = SmoWork((HandStep(1, 2), RuleSteps("gain", 3)), 4)

    def view_of(data, settings):
        machine = next(iter(machine_sides(data, settings)), None) if data.is_multiclass else None
        return View(page="smo", smo=work, smo_display=SmoDisplay(next(tabs)), machine=machine)

    for frame in tour(user, view_of, stride=3):
        assert not frame.smo or frame.is_unfinished or frame.shown.machine.solved


def test_the_solvers_steps(user):
    for frame in tour(user, lambda *_: View(page="solver"), stride=6):
        page = user.window.sidebar.page
        assert page.result or frame.machine.verdict in (Verdict.NEEDS_POINTS, Verdict.STOPPED), page.message


def test_a_margin_too_wide_for_floats_is_not_measured(user):
    frame = user.open(sample_project("overlapping").with_layer("width", True).with_formulation(cost=1e-200))
    assert 0 < frame.solution.norm < 1e-190
    user.window.grab()


@pytest.mark.parametrize("name", [name for name in PAGES if name not in (*THEORY_PAGES, "smo", "solver")])
def test_each_page(user, name):
    """The theory pages take the same tour in their own tests, which know what each should show."""
    for frame in tour(user, lambda *_: View(page=name, tuning=Tuning(2)), stride=5 if name in MANY_FITS else 3):
        page = user.window.sidebar.page
        assert page.isVisible()
        if isinstance(page, StudyPage) and page.usable:
            assert page.studied.data is (frame.binary if name == "path" else frame).project.data
