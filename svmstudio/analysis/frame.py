"""One picture: the project as it is now, with the latest analysis lined up against it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from svmstudio.analysis.analyst import Analysis
from svmstudio.analysis.projection import Layout, drawn_features, feature_positions, is_slice, layout_of
from svmstudio.analysis.viewport import BLANK, is_square_enough, window_round
from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.model import Model, Solution, State
from svmstudio.project.project import Project
from svmstudio.project.view import Extent

# Features that scaling stretches alike, to within this factor, still share a scale.
LIKE_SPREADS = 1.6
UNKNOWN = -1
"""The state of a row that the analysis has not seen."""


@dataclass(frozen=True, eq=False)
class Answer:
    """An analysis, and the project that it answers."""

    project: Project
    analysis: Analysis


@dataclass(frozen=True, eq=False)
class Frame:
    """Views read the solution from here alone, so a hidden answer is hidden from all of them."""

    project: Project
    answer: Answer | None = None

    @cached_property
    def is_behind(self) -> bool:
        """Whether the data or the settings have changed since the answer."""
        then, now = self.answer.project if self.answer else None, self.project
        return then is None or then.settings != now.settings or then.data != now.data

    @cached_property
    def model(self) -> Model | None:
        """The latest model, which may be behind. None while the answer is hidden."""
        return self.answer.analysis.model if self.answer and not self.project.view.hide_answer else None

    @cached_property
    def solution(self) -> Solution | None:
        """The latest solution. Its arrays follow the answered rows: line them up with `aligned`."""
        return self.model.solution if self.model else None

    @cached_property
    def current(self) -> Solution | None:
        """The solution, only if it passed the KKT check for exactly this project. Its rows are the project's."""
        return self.solution if self.model and self.model.solved and not self.is_behind else None

    def aligned(self, values: Vector) -> Vector:
        """Return per-row values of the answer for the present rows, with NaN where a row is new."""
        source = self._source_rows
        return values if source is None else np.append(values, np.nan)[source]

    @cached_property
    def states(self) -> NDArray[np.int8]:
        data, source = self.project.data, self._source_rows
        known = self.solution.states if self.solution else np.full(len(data), UNKNOWN, np.int8)
        if self.solution and source is not None:
            known = np.append(known, np.int8(UNKNOWN))[source]
        return np.where(data.test, np.int8(State.HELD_OUT), known)

    @cached_property
    def selected(self) -> Indices:
        return self.project.data.rows_of(self.project.view.selection)

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self.project.data, self.project.view)

    @cached_property
    def is_editable(self) -> bool:
        """Whether a position on the canvas determines a point."""
        return self.layout.shows_features and not is_slice(self.project.data, self.project.view)

    @cached_property
    def illustration(self) -> Analysis | None:
        """The analysis, if it was drawn for the axes that are shown now."""
        if not self.answer:
            return None
        then, now = self.answer.project, self.project
        same = layout_of(then.data, then.view) is self.layout
        same_axes = drawn_features(then.data, then.view) == drawn_features(now.data, now.view)
        return self.answer.analysis if same and same_axes else None

    @cached_property
    def positions(self) -> Matrix:
        """Each row's place on the canvas, or NaN where that needs a solution which is not there."""
        data = self.project.data
        if self.layout.shows_features:
            return feature_positions(data, self.project.view)
        if not (self.solution and self.illustration):
            return np.full((len(data), 2), np.nan)
        f, heights = self.aligned(self.solution.f), self.illustration.heights
        return np.column_stack([f, data.y - f if heights is None else self.aligned(heights)])

    def fitting_window(self) -> Extent | None:
        """Return a window round the points, or None while their places are not known."""
        points, settings = self.positions, self.project.settings
        if not self.layout.shows_features and (self.is_behind or not self.solution or not self.illustration):
            return None
        if self.layout is Layout.PLANE:
            return window_round(points, shared_units=settings.scaling.kind == "none")
        if self.layout is Layout.LINE:
            return (*window_round(points)[:2], -2.5, 2.5)
        if self.layout is Layout.CURVE:
            return window_round(points)
        if self.layout is Layout.MARGIN:
            return window_round(np.vstack([points, [[-1.2, 0], [1.2, 0]]]))
        return window_round(np.vstack([points, points[:1] * [1, 0] + [[0, settings.epsilon], [0, -settings.epsilon]]]))

    @cached_property
    def window(self) -> Extent:
        return self.project.view.window or self.fitting_window() or BLANK

    @cached_property
    def has_equal_axes(self) -> bool:
        """Whether the features share a scale, so that the aspect is 1:1."""
        if self.layout is not Layout.PLANE:
            return False
        spread = self.project.settings.scaling.spread
        across, up = (spread[axis] if spread else 1 for axis in self.project.view.axes)
        return is_square_enough(self.window) and max(across, up) <= LIKE_SPREADS * min(across, up)

    @cached_property
    def shows_lengths(self) -> bool:
        """Whether a length on the canvas is a length in the space that was fitted."""
        return self.project.settings.is_in_own_units and self.is_editable and self.has_equal_axes

    @property
    def shows_slack(self) -> bool:
        """Whether slack can be drawn: as a true length, or along an axis that measures f."""
        along_f = not self.layout.shows_features or (self.is_editable and self.layout is not Layout.PLANE)
        return self.shows_lengths or along_f

    @cached_property
    def _source_rows(self) -> Indices | None:
        """For each present row, its row in the answer or −1. None where the rows are the same."""
        now = self.project.data
        then = self.answer.project.data if self.answer else now
        if then.ids is now.ids or then == now:
            return None
        if not len(then):
            return np.full(len(now), -1)
        rows = np.searchsorted(then.ids, now.ids).clip(max=len(then) - 1)
        # The last point's number is used again once it is deleted, so a number alone does not prove a match.
        same = (then.ids[rows] == now.ids) & (then.x[rows, 0] == now.x[:, 0]) & (then.y[rows] == now.y)
        return np.where(same, rows, -1)
