"""The Frame: the present project with the latest analysis, which is all that a view reads."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from svmstudio.analysis.analyst import Analysis, machine_of
from svmstudio.analysis.drawing import Drawing
from svmstudio.analysis.hulls import Hulls
from svmstudio.analysis.projection import (
    Anchor,
    Layout,
    drawn_features,
    feature_positions,
    is_number_line,
    is_slice,
    layout_of,
)
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.analysis.tally import Tally
from svmstudio.analysis.viewport import BLANK, Viewport, is_square_enough, window_around
from svmstudio.analysis.wording import HIDDEN
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import State, Verdict
from svmstudio.core.model import Machine, Model, Solution
from svmstudio.core.multiclass import rows_of_machine
from svmstudio.core.settings import Settings
from svmstudio.project.machines import binary_sides, machine_project
from svmstudio.project.project import Project
from svmstudio.project.view import Extent, PinnedModel

if TYPE_CHECKING:
    from svmstudio.analysis.smo.state import SmoState

# Two features still share a scale if scaling divides them by spreads within this factor of each other.
LIKE_SPREADS = 1.6
UNKNOWN = -1
"""The state of a row that the analysis has not seen."""


class FrameStatus(Enum):
    CURRENT = auto()
    """The solution passed the KKT check for exactly this project."""
    UPDATING = auto()
    """The result for this project is still to come. An earlier solution or a preview may be on show."""
    HIDDEN = auto()
    """The user has hidden the answer."""
    FAILED = auto()
    """The solve of this project ended without a checked solution. The machine's verdict says why."""


@dataclass(frozen=True, eq=False)
class Frame:
    """Matches the latest analysis to the present rows, and withholds whatever would give away a hidden answer."""

    project: Project
    _analysis: Analysis | None = None
    _analysed: Project | None = None
    """The project that the analysis was made for."""
    _last_window: Extent | None = None
    """What the margin or residual view showed before. It stays on show until a new window has been fitted."""

    @classmethod
    def of(cls, project: Project, analysis: Analysis) -> "Frame":
        """Return the frame of a project and its own analysis."""
        return cls(project, analysis, project)

    def with_project(self, project: Project) -> "Frame":
        same_layout = layout_of(project.data, project.view) is self.layout
        keeps_window = same_layout and not self.layout.shows_features
        last_window = self.project.view.window or self._last_window
        return replace(self, project=project, _last_window=last_window if keeps_window else None)

    def with_fitted_window(self) -> "Frame":
        """If the view has no window, store one that fits the points, so that later edits do not move it.

        The margin and residual views wait for the solve to end, since a preview's f can be far from the final one.
        """
        if self.project.view.window or (not self.layout.shows_features and self.status is FrameStatus.UPDATING):
            return self
        window = self.fitting_window()
        return self.with_project(self.project.with_view(window=window)) if window else self

    def with_analysis(self, analysis: Analysis, analysed: Project) -> "Frame":
        """Return the frame with a newer analysis, which was made for the project `analysed`."""
        return replace(self, _analysis=analysis.after(self._analysis), _analysed=analysed)

    def revealed(self) -> "Frame":
        """Return the frame with its answer not hidden. It serves to mark an attempt or to export an answer."""
        return self.with_project(self.project.with_view(hide_answer=False)) if self.is_hidden else self

    @property
    def binary(self) -> "Frame":
        """The chosen machine, or else the first, as the frame of a two-class project. Of one machine, this frame."""
        return self._machine_frame if self.project.data.is_multiclass else self

    @property
    def shown(self) -> "Frame":
        """The chosen machine's frame, or this one if the whole model is shown."""
        return self.binary if self.project.view.machine else self

    @property
    def shows_whole_model(self) -> bool:
        """Whether there are several classes, and no machine is chosen."""
        return self.project.data.is_multiclass and not self.project.view.machine

    @cached_property
    def _machine_frame(self) -> "Frame":
        sides = binary_sides(self.project)
        project = machine_project(self.project, sides)
        window = self.window if self.layout.shows_features else self._last_window
        analysed = self._analysed
        machine = machine_of(self._analysis.model, sides) if self._analysis else None
        if not (analysed and machine and analysed.data.is_multiclass):
            return Frame(project, _last_window=window)
        analysis = Analysis(Model((replace(machine, sides=None, rows=None),)))
        drawn = self._for_these_axes
        if drawn and self.project.view.machine:
            heights = None if drawn.places is None else drawn.places[rows_of_machine(analysed.data, sides), 1]
            analysis = Analysis(analysis.model, self.drawing, drawn.anchor, heights, drawn.hulls)
        if self._analysis and self._analysis.probabilities:
            analysis = replace(analysis, probabilities=self._analysis.probabilities.of_machine(sides))
        return Frame(project, analysis, machine_project(analysed, sides), window)

    @cached_property
    def status(self) -> FrameStatus:
        if self.is_hidden:
            return FrameStatus.HIDDEN
        if not self.machine or self.is_behind or self.machine.verdict is Verdict.PREVIEW:
            return FrameStatus.UPDATING
        return FrameStatus.CURRENT if self.machine.solved else FrameStatus.FAILED

    @property
    def is_hidden(self) -> bool:
        return self.project.view.hide_answer

    @cached_property
    def is_behind(self) -> bool:
        """Whether the data, the settings or SMO's steps have changed since the analysis, hidden or not."""
        analysed = self._analysed
        return not analysed or self._is_problem_behind or analysed.view.shown_steps != self.project.view.shown_steps

    @cached_property
    def _is_problem_behind(self) -> bool:
        analysed = self._analysed
        return analysed is None or analysed.settings != self.project.settings or analysed.data != self.project.data

    @property
    def is_stepping(self) -> bool:
        """Whether an unfinished state of the present problem is on show. It needs no mark while the next step comes."""
        return self.is_unfinished and not self._is_problem_behind

    @property
    def smo(self) -> "SmoState | None":
        """The latest state of the user's steps of SMO, which may be behind. `solution` has its multipliers."""
        return self.analysis.smo if self.analysis else None

    @property
    def is_unfinished(self) -> bool:
        """Whether what is on show is a state of SMO that is not the solution."""
        machine = self.shown.machine
        return machine is not None and machine.is_unfinished

    @property
    def analysis(self) -> Analysis | None:
        """The latest analysis, which may be behind. None while the answer is hidden."""
        return None if self.is_hidden else self._analysis

    @property
    def analysed_data(self) -> Dataset:
        """The data whose rows the arrays of `machine` and `solution` follow."""
        return (self._analysed or self.project).data

    @property
    def drawn_settings(self) -> Settings:
        """The settings of the solution on show, which may be behind. Without one, the present settings."""
        return (self._analysed if self._analysed and (self.solution or self.tally) else self.project).settings

    @property
    def model(self) -> Model | None:
        """The latest model, which may be behind. None while the answer is hidden."""
        return self.analysis.model if self.analysis else None

    @property
    def tally(self) -> Tally | None:
        """What several machines together say of each row of `analysed_data`. None unless they are all solved."""
        return self.analysis.tally if self.analysis else None

    @cached_property
    def predicted(self) -> Indices:
        """With several classes, each present row's predicted class, or UNKNOWN."""
        if not self.tally:
            return np.full(len(self.project.data), UNKNOWN)
        return np.nan_to_num(self.aligned(self.tally.predicted.astype(np.float64)), nan=UNKNOWN).astype(np.int64)

    @cached_property
    def machine(self) -> Machine | None:
        """The latest machine, which may be behind. None while the answer is hidden.

        Of several it is the one with the worst verdict, and has no solution. `binary` has one machine's.
        """
        return self.analysis.machine if self.analysis else None

    @cached_property
    def solution(self) -> Solution | None:
        """The latest solution, which may be behind or a preview. Match its arrays to the rows with `aligned`."""
        return self.machine.solution if self.machine else None

    @cached_property
    def current_solution(self) -> Solution | None:
        """The solution, only if it passed the KKT check for exactly this project. Its rows are the project's."""
        return self.solution if self.status is FrameStatus.CURRENT else None

    @cached_property
    def problem(self) -> ShownProblem:
        """The latest problem that was solved, which may be behind. Failing that, the present one, unsolved."""
        if self._analysed and self.solution and self.machine and self.machine.solved:
            return ShownProblem(self._analysed.data, self._analysed.settings, self.solution)
        if self.status is FrameStatus.HIDDEN:
            reason = HIDDEN
        elif self.status is FrameStatus.UPDATING:
            reason = "Solving…"
        elif self.machine and self.machine.verdict is Verdict.NEEDS_POINTS:
            reason = "There are too few points."
        else:
            reason = "There is no solution."
        return ShownProblem(self.project.data, self.project.settings, None, reason)

    @cached_property
    def drawing(self) -> Drawing | None:
        """The field and the curves for the present axes. A hidden answer leaves only curves that do not reveal it."""
        drawing = self._for_these_axes.drawing if self._for_these_axes else None
        if not (drawing and self.is_hidden):
            return drawing
        extras = dict(drawing.extras)
        if self.project.view.pinned == PinnedModel(self.project.data, self.project.settings):
            extras.pop("pinned", None)
        return Drawing(extras=extras)

    @property
    def hulls(self) -> Hulls | None:
        return self._for_these_axes.hulls if self._for_these_axes and not self.is_hidden else None

    @property
    def anchor(self) -> Anchor | None:
        """The values at which the features that are not drawn are held."""
        return self._for_these_axes.anchor if self._for_these_axes else None

    @property
    def has_positions(self) -> bool:
        """Whether the points can be placed. The margin and residual views need a solution for that."""
        return self.layout.shows_features or self._places is not None or bool(self.solution and self._for_these_axes)

    @property
    def _places(self) -> Matrix | None:
        """The places that the worker gave several classes. Those of a margin view would reveal a hidden answer."""
        is_withheld = self.is_hidden and self.layout is Layout.MARGIN
        return self._for_these_axes.places if self._for_these_axes and not is_withheld else None

    def aligned(self, values: Vector) -> Vector:
        """Return values for the rows of `analysed_data` in the order of the present rows, with NaN for a new row."""
        source = self._source_rows
        return values if source is None else np.append(values, np.nan)[source]

    @cached_property
    def states(self) -> NDArray[np.int8]:
        """Each present row's `State`, or UNKNOWN."""
        data = self.project.data
        solved = self.solution or self.tally
        if not solved:
            states = np.full(len(data), UNKNOWN, np.int8)
        elif self._source_rows is None:
            states = solved.states
        else:
            states = np.append(solved.states, np.int8(UNKNOWN))[self._source_rows]
        return np.where(data.test, np.int8(State.HELD_OUT), states)

    @cached_property
    def selected(self) -> Indices:
        return self.project.data.rows_of(self.project.view.selection)

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self.project.data, self.project.view)

    @property
    def is_number_line(self) -> bool:
        return is_number_line(self.project.data, self.project.view)

    @cached_property
    def is_editable(self) -> bool:
        """Whether a position on the canvas determines a point."""
        return self.layout.shows_features and not is_slice(self.project.data, self.project.view)

    @cached_property
    def positions(self) -> Matrix:
        """Each row's place on the canvas, of shape (n, 2). NaN where that needs a solution which is not there."""
        data = self.project.data
        if self.layout.shows_features:
            return feature_positions(data, self.project.view)
        if self._places is not None:
            return np.column_stack([self.aligned(column) for column in self._places.T])
        heights = self._for_these_axes.heights if self._for_these_axes else None
        if not (self.solution and self._for_these_axes) or (self.layout is Layout.MARGIN and heights is None):
            return np.full((len(data), 2), np.nan)
        f = self.aligned(self.solution.f)
        return np.column_stack([f, data.targets - f if heights is None else self.aligned(heights)])

    def fitting_window(self) -> Extent | None:
        """Return a window round the points, or None while their places are not known."""
        if not self.layout.shows_features and (self.is_behind or not self.has_positions):
            return None
        points = self.positions[~np.isnan(self.positions[:, 0])]
        settings = self.project.settings
        if self.layout is Layout.PLANE:
            return window_around(points, shared_units=settings.scaling.kind == "none")
        if self.layout is Layout.LINE:
            left, right, _, _ = window_around(points)
            return (left, right, -1.25, 0.75) if self.project.data.task == "novelty" else (left, right, -2.5, 2.5)
        if self.layout in (Layout.CURVE, Layout.PROJECTION):
            return window_around(points)
        if self.layout is Layout.MARGIN:
            lines = [[0, 0]] if self.project.data.task == "novelty" else [[-1.2, 0], [1.2, 0]]
            return window_around(np.vstack([points, lines]))
        tube = self.problem.cost_form.tube
        tube_edges = points[:1] * [1, 0] + [[0, tube], [0, -tube]]
        return window_around(np.vstack([points, tube_edges]))

    @cached_property
    def window(self) -> Extent:
        return self.project.view.window or self._last_window or self.fitting_window() or BLANK

    def count_out_of_view(self, viewport: Viewport) -> int:
        """Return how many points lie outside the viewport. A point that has no place yet is not counted."""
        placed = ~np.isnan(self.positions[:, 0])
        return int(np.count_nonzero(placed & ~viewport.holds(self.positions)))

    @cached_property
    def has_equal_axes(self) -> bool:
        """Whether the features share a scale, so that the aspect is 1:1."""
        if self.layout is not Layout.PLANE:
            return False
        spread = self.project.settings.scaling.spread
        spreads = [spread[axis] if spread else 1 for axis in self.project.view.axes]
        return is_square_enough(self.window) and max(spreads) <= LIKE_SPREADS * min(spreads)

    @cached_property
    def shows_lengths(self) -> bool:
        """Whether a length on the canvas is a length in the space that was fitted."""
        return self.project.settings.is_in_own_units and self.is_editable and self.has_equal_axes

    @property
    def shows_slack(self) -> bool:
        """Whether slack can be drawn: as a true length, or along an axis that measures f."""
        if self.project.data.is_multiclass:
            return bool(self.project.view.machine) and self.binary.shows_slack
        along_f = not self.layout.shows_features or (self.is_editable and self.layout is not Layout.PLANE)
        return self.shows_lengths or along_f

    @cached_property
    def _for_these_axes(self) -> Analysis | None:
        """The analysis, hidden or not, if it was drawn for the axes that are shown now."""
        analysed = self._analysed
        if not analysed or layout_of(analysed.data, analysed.view) is not self.layout:
            return None
        if analysed.view.machine != self.project.view.machine:
            return None
        same_axes = drawn_features(analysed.data, analysed.view) == drawn_features(self.project.data, self.project.view)
        return self._analysis if same_axes else None

    @cached_property
    def _source_rows(self) -> Indices | None:
        """For each present row, its row in `analysed_data` or −1. None where the rows are the same."""
        now = self.project.data
        then = self.analysed_data
        if then.ids is now.ids or then == now:
            return None
        if not len(then):
            return np.full(len(now), -1)
        rows = np.searchsorted(then.ids, now.ids).clip(max=len(then) - 1)
        # The last point's number is used again once it is deleted, so a number alone does not prove a match.
        same_first_feature = then.columns((0,))[rows, 0] == now.columns((0,))[:, 0]
        same = (then.ids[rows] == now.ids) & same_first_feature & (then.y[rows] == now.y)
        return np.where(same, rows, -1)
