"""Calibrates the solved model in the worker, and works out all that the window shows of its probabilities."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TYPE_CHECKING

from svmstudio.analysis.probability_picture import ProbabilityPicture, picture_of_features
from svmstudio.analysis.projection import Anchor
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.arrays import Matrix
from svmstudio.core.calibration import Calibration
from svmstudio.core.errors import StudioError
from svmstudio.core.model import Model
from svmstudio.core.multiclass import Sides
from svmstudio.core.reliability import Reliability, reliability
from svmstudio.project.machines import machine_project
from svmstudio.project.project import Project
from svmstudio.project.view import PinnedModel

if TYPE_CHECKING:
    from svmstudio.core.calibrating import Calibrator

# The least time between two reports of progress, each of which sends the whole analysis.
REPORT_SECONDS = 0.2


class ProbabilityStatus(Enum):
    CURRENT = auto()
    UPDATING = auto()
    """They are still to come. Those of an earlier model may be on show."""
    CANCELLED = auto()
    FAILED = auto()


@dataclass(frozen=True, eq=False)
class CalibratedRows:
    """What the whole model says of the data's rows."""

    probabilities: Matrix
    """By row of the data and class."""
    reliability: Reliability
    is_tested: bool
    """Whether the reliability is that of the test rows, and not of the cross-validated f."""


@dataclass(frozen=True, eq=False)
class ProbabilityAnalysis:
    status: ProbabilityStatus
    calibration: Calibration | None = None
    rows: CalibratedRows | None = None
    picture: ProbabilityPicture | None = None
    progress: float = 0.0
    """The share of the folds that is done."""
    failure: str = ""

    def after(self, earlier: "ProbabilityAnalysis | None") -> "ProbabilityAnalysis":
        """Return the analysis, which while it is updating keeps what the earlier one showed."""
        if earlier and self.status is ProbabilityStatus.UPDATING:
            return replace(earlier, status=self.status, progress=self.progress)
        return self

    def of_machine(self, sides: Sides) -> "ProbabilityAnalysis":
        """Return the analysis of one machine of several, as that of two classes."""
        whole = self.calibration
        return replace(self, calibration=whole.of_machine(sides) if whole and sides in whole.sides else None, rows=None)


class ProbabilityAnalyst:
    """Keeps the work on the last problem, whether it is finished or not."""

    def __init__(self) -> None:
        self._problem: PinnedModel | None = None
        self._calibrator: Calibrator | None = None
        self._outcome: ProbabilityAnalysis | None = None

    def calibrate(
        self,
        project: Project,
        model: Model,
        should_stop: Callable[[], bool],
        report: Callable[[ProbabilityAnalysis], None],
    ) -> None:
        """Work on the probabilities of the project's solved model, until they are done or it is told to stop."""
        from svmstudio.core.calibrating import Calibrator

        problem = PinnedModel(project.data, project.settings)
        if problem != self._problem:
            self._problem = problem
            self._calibrator = None
            self._outcome = None
        if self._outcome or should_stop():
            return
        next_report = 0.0

        def report_share(share: float) -> None:
            nonlocal next_report
            if time.monotonic() >= next_report:
                report(ProbabilityAnalysis(ProbabilityStatus.UPDATING, progress=share))
                next_report = time.monotonic() + REPORT_SECONDS

        try:
            self._calibrator = self._calibrator or Calibrator(project.data, project.settings)
            calibration = self._calibrator.run(should_stop, report_share)
            if calibration is None:
                return
            rows = calibrated_rows(project, model, calibration)
            self._outcome = ProbabilityAnalysis(ProbabilityStatus.CURRENT, calibration, rows)
        except StudioError as error:
            self._outcome = ProbabilityAnalysis(ProbabilityStatus.FAILED, failure=str(error))
        # Its rows of the kernel matrix take much memory.
        self._calibrator = None

    def analysis(
        self, project: Project, model: Model, viewport: Viewport | None, anchor: Anchor | None, *, is_cancelled: bool
    ) -> ProbabilityAnalysis:
        """Return what `calibrate` has reached for this project, with its picture where features are drawn."""
        outcome = self._outcome if self._problem == PinnedModel(project.data, project.settings) else None
        if outcome is None:
            return ProbabilityAnalysis(ProbabilityStatus.CANCELLED if is_cancelled else ProbabilityStatus.UPDATING)
        calibration = outcome.calibration
        if not (calibration and viewport and anchor):
            return outcome
        if sides := project.view.machine:
            project = machine_project(project, sides)
            model = Model((model.machines[model.sides.index(sides)],))
            calibration = calibration.of_machine(sides)
        return replace(outcome, picture=picture_of_features(project, model, calibration, viewport, anchor))


def calibrated_rows(project: Project, model: Model, calibration: Calibration) -> CalibratedRows:
    data = project.data
    solution = model.machines[0].solution
    f = solution.f if solution and not data.is_multiclass else model.decision_function(data.x)
    probabilities = calibration.probabilities(f)
    is_tested = bool(data.test.any())
    if is_tested:
        found = reliability(probabilities[data.test], data.y[data.test])
    else:
        found = reliability(calibration.probabilities(calibration.validation_f), data.y)
    return CalibratedRows(probabilities, found, is_tested)
