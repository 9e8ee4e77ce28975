"""A typed answer on the canvas: its boundary and margins, and the point at which it fails."""

import numpy as np

from svmstudio.analysis.field import grid_nodes, trace_contours
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.projection import Layout, drawn_features
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.decision import DecisionFunction
from svmstudio.core.exact.checking import Judgement
from svmstudio.project.view import Candidate
from svmstudio.ui.charts.marks import DASHED, Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch


class AnswerOverlay:
    def __init__(self, judgement: Judgement, line: Candidate | None) -> None:
        """While the project holds the answer as `line`, the canvas draws that, and only the point is marked here."""
        self.judgement = judgement
        self._line = line
        self._traced_for: object = None
        self._curves: list[Matrix] = []

    def draw(self, sketch: Sketch, frame: Frame) -> None:
        theme = sketch.theme
        viewport = sketch.mapping.viewport
        data = frame.project.data
        anchor = frame.anchor
        function = self.judgement.function
        if function and anchor and self._line not in frame.project.view.candidates:
            features = drawn_features(data, frame.project.view)
            place = (viewport, features, anchor.x.tolist(), frame.is_hidden)
            if place != self._traced_for:
                self._traced_for = place
                self._curves = _curves(function, frame, viewport, anchor.x)
            middle, *edges = self._curves
            for edge in edges:
                sketch.curve(edge, Stroke(theme.accent, 1.3, DASHED))
            sketch.curve(middle, Stroke(theme.accent, 2.4))
        if self.judgement.point is not None:
            failing = frame.positions[data.rows_of([self.judgement.point])]
            sketch.markers(failing, Marker("diamond", 36, stroke=Stroke(theme.bad, 2.2)))


def _curves(function: DecisionFunction, frame: Frame, viewport: Viewport, through: Vector) -> list[Matrix]:
    """Return the boundary and H±1; or with one feature across, the graph of f and the edges of any tube."""
    project = frame.project
    features = drawn_features(project.data, project.view)
    across, up = grid_nodes(viewport)
    # A polynomial may overflow far from the points, where nothing is drawn.
    with np.errstate(all="ignore"):
        if frame.layout is Layout.PLANE:
            return trace_contours(
                across, up, function.on_grid(across, up, (features[0], features[1]), through), (0, 1, -1)
            )
        x = np.tile(through, (len(across), 1))
        x[:, features[0]] = across
        f = function(x)
    epsilon = frame.problem.cost_form.tube
    shifts = (0, epsilon, -epsilon) if frame.layout is Layout.CURVE and frame.problem.knows_cost_form else (0,)
    return [np.column_stack([across, f + shift]) for shift in shifts]
