"""Fits and draws a project in the worker, redoing only what has changed since the last request."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

from svmstudio.analysis.drawing import Drawing, DrawingBuilder
from svmstudio.analysis.grid_values import GridValues
from svmstudio.analysis.hulls import Hulls, hulls_of, reduced_hulls_of
from svmstudio.analysis.probability_analyst import ProbabilityAnalysis, ProbabilityAnalyst
from svmstudio.analysis.projection import (
    Anchor,
    Layout,
    anchor_row,
    class_plane_places,
    drawn_features,
    feature_positions,
    is_slice,
    layout_of,
    median_anchor,
    principal_heights,
)
from svmstudio.analysis.region_drawing import RegionDrawer
from svmstudio.analysis.tally import Tally, tally_of
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.errors import StudioError
from svmstudio.core.findings import Finding, Reason, Verdict
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.model import Machine, Model
from svmstudio.core.multiclass import Sides, rows_of_machine
from svmstudio.core.settings import Settings
from svmstudio.project.machines import machine_project
from svmstudio.project.project import Project
from svmstudio.project.smo_work import SmoDisplay
from svmstudio.project.view import PinnedModel, View

if TYPE_CHECKING:
    from svmstudio.analysis.smo.state import SmoState
    from svmstudio.core.fitting import Fitter

T = TypeVar("T")

# A drag step that needs longer than this is shown as a preview, and carried on by the next step.
DRAG_SECONDS = 0.06
LINEAR_HARD_MARGIN = Settings(Linear(), CSVC(hard_margin=True))
CANCELLED = Model((Machine(Verdict.STOPPED, Finding(Reason.CANCELLED_BEFORE_START)),))


@dataclass(frozen=True)
class Request:
    project: Project
    viewport: Viewport | None
    commit: bool = True
    """False during a gesture, when the costly diagnostics are left out."""
    cancelled: bool = False
    """The user cancelled this solve: draw what there is, and do not carry on."""
    attempt: int = 0
    """Rises when the user asks to carry on with a solve that stopped."""


@dataclass(frozen=True, eq=False)
class Analysis:
    """A model, with whatever the canvas needs of it that is too costly to compute in the window."""

    model: Model
    drawing: Drawing | None = None
    anchor: Anchor | None = None
    heights: Vector | None = None
    """Each row's vertical coordinate in the margin view."""
    hulls: Hulls | None = None
    tally: Tally | None = None
    """With several classes, once every machine is solved."""
    places: Matrix | None = None
    """With several classes, each row's place in a layout that does not show features."""
    probabilities: ProbabilityAnalysis | None = None
    """None unless they are asked for and the model is solved."""
    smo: "SmoState | None" = None
    """While the user takes steps of SMO, the model holds their state, and this says more about it."""

    def after(self, earlier: "Analysis | None") -> "Analysis":
        """Return the analysis, with the earlier one's probabilities on show until its own are ready."""
        if not (self.probabilities and earlier):
            return self
        return replace(self, probabilities=self.probabilities.after(earlier.probabilities))

    @property
    def machine(self) -> Machine:
        """The only machine. Of several, the one with the worst verdict, without its solution: that is not the whole."""
        worst = self.model.worst
        return replace(worst, solution=None, witness=None) if worst.sides else worst


def machine_of(model: Model, sides: Sides | None) -> Machine | None:
    """Return the machine with these sides. A model with no machines of several classes gives its only outcome."""
    return next((machine for machine in model.machines if machine.sides in (sides, None)), None)


def failed_model(error: StudioError, reason: Reason = Reason.FAILED) -> Model:
    """Return the model of a fit that ended with this error."""
    return Model((Machine(Verdict.STOPPED, Finding(reason, names=(str(error),))),))


def _with_verdict(model: Model, verdict: Verdict, reason: Reason) -> Model:
    """Return the model with another verdict for each machine that is unfinished."""
    machines = (
        each if each.solved else Machine(verdict, Finding(reason), each.solution, sides=each.sides, rows=each.rows)
        for each in model.machines
    )
    return replace(model, machines=tuple(machines))


def analysed_part(project: Project) -> Project:
    """Return the project without what an analysis ignores, so that a change to the rest makes no new request."""
    view = project.view
    drawn = View(view.layers, view.projection, view.axes, pinned=view.pinned, truth=view.truth, machine=view.machine)
    drawn = replace(drawn, probabilities=view.probabilities)
    if "share" in view.layers or anchor_row(project) is not None:
        drawn = replace(drawn, selection=view.selection)
    if view.shown_steps:
        display = SmoDisplay(view.smo_display.tab)
        drawn = replace(drawn, page=view.page, smo=view.smo, smo_display=display, selection=view.selection)
    return Project(project.data, project.settings, drawn)


def _pinned_machine(project: Project, pinned: Model) -> Machine | None:
    """Return the pinned model's only machine, or the one that separates the same classes as the chosen machine."""
    sides = project.view.machine
    if not pinned.sides:
        return pinned.worst
    if not (sides and project.view.pinned):
        return None
    names = project.data.class_names
    index_then = {name: index for index, name in enumerate(project.view.pinned.data.class_names)}
    negative = None if sides.negative is None else index_then.get(names[sides.negative], -1)
    return machine_of(pinned, Sides(negative, index_then.get(names[sides.positive], -1)))


def _never() -> bool:
    return False


class _LastResult(Generic[T]):
    """Calls a function, unless the arguments equal those of the last call."""

    def __init__(self, function: Callable[..., T]) -> None:
        self._function = function
        self._last: tuple[tuple[object, ...], T] | None = None

    def __call__(self, *arguments: object) -> T:
        if self._last is None or self._last[0] != arguments:
            self._last = (arguments, self._function(*arguments))
        return self._last[1]


class _SecondaryFit:
    """Fits a further model that the picture needs, and keeps it until its problem changes."""

    def __init__(self, fitter: "Fitter", *, commit: bool) -> None:
        self._fitter = fitter
        self._commit = commit
        self._last: tuple[PinnedModel, Model] | None = None

    def model(self, problem: PinnedModel, should_stop: Callable[[], bool]) -> Model:
        if self._last and self._last[0] == problem:
            return self._last[1]
        try:
            model = self._fitter.fit(problem.data, problem.settings, commit=self._commit, should_stop=should_stop)
        except StudioError as error:
            model = failed_model(error)
        if not should_stop():
            self._last = (problem, model)
        return model


class Analyst:
    def __init__(self) -> None:
        # The window imports this module for its values alone, and should not wait for the solver to load.
        from svmstudio.analysis.smo.analyst import SmoAnalyst
        from svmstudio.core.fitting import Fitter

        self._fitter = Fitter()
        self._hard_margin_fit = _SecondaryFit(Fitter(), commit=False)
        self._pinned_fit = _SecondaryFit(Fitter(), commit=True)
        self._principal_heights = _LastResult(principal_heights)
        self._class_plane_places = _LastResult(class_plane_places)
        self._grid_values = GridValues()
        self._regions = RegionDrawer()
        self._pinned_regions = RegionDrawer()
        self._last_tally: tuple[Model, Tally] | None = None
        self._median_anchor = _LastResult(median_anchor)
        self._probabilities = ProbabilityAnalyst()
        self._smo = SmoAnalyst()
        self._last: tuple[Request, Model] | None = None

    def adopt(self, project: Project, model: Model) -> None:
        """Take this as the project's model. One that is unfinished is shown as stopped, and is not carried on."""
        if model.verdict is Verdict.PREVIEW:
            model = _with_verdict(model, Verdict.STOPPED, Reason.CANCELLED_BEFORE_START)
        self._last = (Request(project, None), model)

    def analyse(
        self,
        request: Request,
        cancelled: Callable[[], bool] = _never,
        overtaken: Callable[[], bool] = _never,
        report: Callable[[Analysis], None] | None = None,
        newer_waits: Callable[[], bool] = _never,
    ) -> Analysis:
        """Return the analysis. A solve that a newer request overtakes ends as a preview.

        Probabilities come last, after the solution has been reported, and give way as soon as a `newer_waits`.
        """

        def should_stop() -> bool:
            return cancelled() or overtaken()

        def show(model: Model) -> None:
            if report:
                report(self._as_shown(request, model, cancelled, should_stop))

        model = self._model_without_solving(request)
        if model is None:
            model = self._fit(request, should_stop, show)
            if model.verdict is Verdict.STOPPED and overtaken() and not cancelled():
                model = _with_verdict(model, Verdict.PREVIEW, Reason.OVERTAKEN)
            # An interruption may have cut the diagnostics short, and the next request then runs them again.
            self._last = replace(request, commit=request.commit and not should_stop()), model
        analysis = self._as_shown(request, model, cancelled, should_stop)
        if request.project.has_probabilities and analysis.model.solved:
            return self._with_probabilities(request, analysis, cancelled, newer_waits, report)
        return analysis

    def _as_shown(
        self, request: Request, model: Model, cancelled: Callable[[], bool], should_stop: Callable[[], bool]
    ) -> Analysis:
        """Return the drawn model, or in its place the state that the user's steps of SMO have reached."""
        if not request.project.view.shown_steps:
            return self._with_drawing(request, model, should_stop)
        project = request.project
        if request.commit:
            # A key may have ended the gesture in the middle of a drag, and no step that is kept may lower L_D.
            project = project.with_view(smo=replace(project.view.smo, is_trial=False))
        model, state = self._smo.state(project, model, lambda: request.cancelled or should_stop())
        if model.verdict is Verdict.PREVIEW and (request.cancelled or cancelled()):
            model = _with_verdict(model, Verdict.STOPPED, Reason.CANCELLED_BEFORE_START)
        return replace(self._with_drawing(request, model, should_stop), smo=state)

    def _with_probabilities(
        self,
        request: Request,
        analysis: Analysis,
        cancelled: Callable[[], bool],
        newer_waits: Callable[[], bool],
        report: Callable[[Analysis], None] | None,
    ) -> Analysis:
        def show(probabilities: ProbabilityAnalysis) -> None:
            if report:
                report(replace(analysis, probabilities=probabilities))

        project = request.project
        if request.commit and not request.cancelled:
            self._probabilities.calibrate(project, analysis.model, lambda: cancelled() or newer_waits(), show)
        probabilities = self._probabilities.analysis(
            project, analysis.model, request.viewport, analysis.anchor, is_cancelled=request.cancelled or cancelled()
        )
        return replace(analysis, probabilities=probabilities)

    def _model_without_solving(self, request: Request) -> Model | None:
        """Return the last model if it still answers the request, or the result of a cancelled solve. Else None."""
        if not self._last:
            return CANCELLED if request.cancelled else None
        last, model = self._last
        if last.project.data != request.project.data or last.project.settings != request.project.settings:
            return CANCELLED if request.cancelled else None
        if model.verdict is Verdict.PREVIEW:
            stopped = _with_verdict(model, Verdict.STOPPED, Reason.CANCELLED_BEFORE_START)
            return stopped if request.cancelled else None
        has_diagnostics = last.commit or not request.commit
        return model if request.cancelled or (has_diagnostics and last.attempt == request.attempt) else None

    def _fit(self, request: Request, should_stop: Callable[[], bool], show: Callable[[Model], None]) -> Model:
        from svmstudio.core.fitting import refused
        from svmstudio.core.remedies import with_remedies

        project = request.project
        try:
            model = self._fitter.fit(
                project.data,
                project.settings,
                commit=request.commit,
                should_stop=should_stop,
                on_progress=show,
                time_limit=None if request.commit else DRAG_SECONDS,
            )
        except StudioError as error:
            model = refused(error)
        return with_remedies(model, project.data, project.settings, should_stop) if request.commit else model

    def _with_drawing(self, request: Request, model: Model, should_stop: Callable[[], bool]) -> Analysis:
        project = request.project
        data = project.data
        view = project.view
        viewport = request.viewport
        layout = layout_of(data, view)
        tally = self._tally(project, model, should_stop)
        if data.is_multiclass and not layout.shows_features:
            return Analysis(model, tally=tally, places=self._places(project, model))
        if layout is Layout.MARGIN:
            return Analysis(model, heights=self._principal_heights(data, project.settings.scaling))
        if layout is Layout.RESIDUAL or viewport is None:
            return Analysis(model, tally=tally)
        anchor = self._anchor(project)
        features = drawn_features(data, view)
        drawn = machine_project(project, view.machine) if view.machine else project
        machine = machine_of(model, view.machine)
        pinned = self._pinned_fit.model(view.pinned, should_stop) if view.pinned else None
        pinned_machine = _pinned_machine(project, pinned) if pinned else None
        pinned_solution = pinned_machine.solution if pinned_machine and pinned_machine.solved else None
        if request.commit:
            self._grid_values = GridValues()
        builder = DrawingBuilder(drawn, viewport, anchor, None if request.commit else self._grid_values)
        drawing = builder.draw(machine.solution if machine else None, pinned_solution)
        if pinned and pinned.solved and not pinned_machine:
            regions = self._pinned_regions.draw(pinned, viewport, features, anchor)
            assert regions is not None
            drawing = replace(drawing, extras=drawing.extras | {"pinned": regions.boundary})
        if drawn.data.is_multiclass:
            predicted = tally.predicted if tally and not is_slice(data, view) else None
            regions = self._regions.draw(model, viewport, features, anchor, feature_positions(data, view), predicted)
            return Analysis(model, replace(drawing, regions=regions), anchor, tally=tally)
        hulls = self._hulls(drawn, machine, viewport, should_stop) if machine else None
        return Analysis(model, drawing, anchor, hulls=hulls, tally=tally)

    def _tally(self, project: Project, model: Model, should_stop: Callable[[], bool]) -> Tally | None:
        if not (model.class_count and model.solved):
            return None
        if self._last_tally and self._last_tally[0] is model:
            return self._last_tally[1]
        tally = tally_of(model, project.data, should_stop)
        self._last_tally = (model, tally) if tally else None
        return tally

    def _places(self, project: Project, model: Model) -> Matrix | None:
        """Return the places of several classes: their projection, or the chosen machine's margin view of them all."""
        data = project.data
        scaling = project.settings.scaling
        sides = project.view.machine
        if not sides:
            return self._class_plane_places(data, scaling)
        machine = machine_of(model, sides)
        if not (machine and machine.solution):
            return None
        f = machine.solution.function(data.x)
        f[rows_of_machine(data, sides)] = machine.solution.f
        return np.column_stack([f, self._principal_heights(machine_project(project, sides).data, scaling, data)])

    def _anchor(self, project: Project) -> Anchor:
        data = project.data
        row = anchor_row(project)
        if row is not None:
            return Anchor(data.point(row), f"those of point {data.ids[row]}")
        if is_slice(data, project.view):
            return self._median_anchor(data)
        return median_anchor(data.taking(data.rows_of([])))

    def _hulls(
        self, project: Project, machine: Machine, viewport: Viewport, should_stop: Callable[[], bool]
    ) -> Hulls | None:
        data = project.data
        settings = project.settings
        if data.task != "classify" or data.p != 2 or not settings.is_plain_linear:
            return None
        # Scaling moves the closest pair, but a point that is in both hulls stays in both.
        if machine.witness is not None:
            return hulls_of(data, machine)
        is_shown = "hulls" in project.view.layers and settings.scaling.kind == "none"
        if isinstance(settings.formulation, NuClassification) and (is_shown or machine.verdict is Verdict.STOPPED):
            pixel = viewport.units_per_pixel[list(project.view.axes)]
            return reduced_hulls_of(data, settings.formulation.nu, machine, pixel)
        if not is_shown:
            return None
        return hulls_of(data, self._hard_margin_fit.model(PinnedModel(data, LINEAR_HARD_MARGIN), should_stop).worst)
