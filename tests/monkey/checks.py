"""What must hold whatever the monkey did: the shown solution equals a cold solve, and no work is lost."""

from collections import Counter
from dataclasses import fields, is_dataclass
from functools import cached_property

import numpy as np
from PySide6.QtWidgets import (
    QLabel,
)
from scipy.sparse import issparse

from svmstudio.analysis import scenes
from svmstudio.analysis.probabilities import probabilities_of
from svmstudio.analysis.probability_analyst import ProbabilityStatus
from svmstudio.analysis.wording import verdict_title
from svmstudio.core.calibrating import calibrated
from svmstudio.core.errors import StudioError
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit
from svmstudio.ui.documents.document import differs


class ColdSolve:
    """A problem solved from nothing. Most steps leave the problem as it is, so this is kept until it changes."""

    def __init__(self, project):
        self.data = project.data
        self.settings = project.settings

    def is_of(self, project):
        return self.data is project.data and self.settings is project.settings

    @cached_property
    def model(self):
        return fit(self.data, self.settings)

    @cached_property
    def probabilities(self):
        return calibrated(self.model, self.data, self.settings).predict_proba(self.data.x)


class Checker:
    def __init__(self, user):
        self.user = user
        self.done = Counter()
        self._cold = ColdSolve(user.project)
        self._set_aside = None
        user.session.changed.connect(self._check_set_aside)

    def check_frame(self):
        """Check the window, once the session has settled."""
        frame = self.user.session.frame
        project = frame.project
        model = frame.revealed().model
        self.done["checks"] += 1
        assert self.user.canvas.frame is frame
        if frame.is_hidden:
            assert (frame.solution, frame.binary.solution, frame.model, frame.tally) == (None,) * 4
        else:
            verdict = self.user.window.findChild(QLabel, "verdict").text()
            assert verdict == verdict_title(frame.shown.machine), f"the panel says {verdict!r} of {model.verdict}"
        assert project.view.page == "smo" or not any(machine.is_unfinished for machine in model.machines)
        if any(machine.verdict is Verdict.STOPPED for machine in model.machines):
            return
        if not self._cold.is_of(project):
            self._cold = ColdSolve(project)
        try:
            cold = self._cold.model
        except StudioError as error:
            raise AssertionError(f"shown as {model.verdict}, but a cold solve says: {error}") from error
        assert model.sides == cold.sides, f"{model.sides} are shown, not {cold.sides}"
        self.done["checks of several classes"] += bool(cold.sides)
        for machines in zip(model.machines, cold.machines, strict=True):
            self._compare(*machines)
        self._check_probabilities(frame)

    def _check_probabilities(self, frame):
        shown = probabilities_of(frame)
        assert shown is None or (shown.status is not ProbabilityStatus.UPDATING and not frame.is_hidden), shown.status
        if shown and shown.rows and self._cold.model.verdict is Verdict.OPTIMAL:
            self.done["checks of probabilities"] += 1
            np.testing.assert_allclose(shown.rows.probabilities, self._cold.probabilities, atol=1e-3)

    def _compare(self, shown, cold):
        if cold.verdict is Verdict.STOPPED or (shown.verdict is Verdict.STATIONARY and self.user.session.frame.smo):
            return
        assert (shown.solved, shown.solution is None) == (cold.solved, cold.solution is None), (
            f"shown as {shown.verdict}, but a cold solve is {cold.verdict}"
        )
        if cold.solved:
            self.done["comparisons"] += 1
            exact = Verdict.OPTIMAL_TO_ROUNDING not in (shown.verdict, cold.verdict)
            size = max(np.abs(cold.solution.f).max(), 1)
            np.testing.assert_allclose(shown.solution.f, cold.solution.f, atol=size * (1e-5 if exact else 2e-2), rtol=0)

    def _check_set_aside(self):
        """The work that waits for a visit to end must not change meanwhile."""
        before = self._set_aside
        self._set_aside = self.user.window.documents.set_aside
        if before and self._set_aside:
            assert_same_work(self._set_aside, before)


def assert_same_work(found, expected):
    assert not differs(found, expected), "\n".join(
        differences(scenes.compared_content(found), scenes.compared_content(expected), "project")
    )


def differences(found, expected, path):
    """Yield a line for each innermost field that differs."""
    if is_dataclass(found) and type(found) is type(expected):
        for field in fields(found):
            yield from differences(getattr(found, field.name), getattr(expected, field.name), f"{path}.{field.name}")
    elif isinstance(found, tuple) and isinstance(expected, tuple) and len(found) == len(expected):
        for index, pair in enumerate(zip(found, expected, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    elif not is_same_value(found, expected):
        yield f"{path} is {found!r:.200}, not {expected!r:.200}"


def is_same_value(found, expected):
    if any(isinstance(each, np.ndarray) or issparse(each) for each in (found, expected)):
        return np.array_equal(*(each.toarray() if issparse(each) else each for each in (found, expected)))
    return found == expected
