"""The picture of a frame. It needs no session and no worker, so exports and galleries use it too."""

from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QResizeEvent

from svmstudio.analysis.analyst import Analysis, Request
from svmstudio.analysis.frame import Frame, FrameStatus
from svmstudio.analysis.probability_picture import ProbabilityPicture
from svmstudio.analysis.projection import Layout, axis_names, class_heights, is_slice
from svmstudio.analysis.viewport import Viewport
from svmstudio.analysis.wording import verdict_title
from svmstudio.core.findings import Verdict
from svmstudio.project.notation import in_notation
from svmstudio.project.project import Project
from svmstudio.ui.canvas import (
    candidates,
    class_layers,
    geometry_layers,
    model_layers,
    point_layers,
    probability_layers,
    smo_layers,
)
from svmstudio.ui.canvas.error_marks import ErrorMarks, draw_misclassified, error_key
from svmstudio.ui.canvas.number_line import draw_number_line
from svmstudio.ui.canvas.styles import header_of
from svmstudio.ui.charts.chart import Chart
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.theme import Theme

# More points than this would hide the curves, which then go on top.
CROWDED = 400


def _draw_marks(sketch: Sketch, frame: Frame, *, under_points: bool) -> None:
    """Draw the rings, and the crosses of several classes, that belong under the points or over them."""
    if frame.shows_whole_model:
        class_layers.draw_support_rings(sketch, frame, under_points=under_points)
        class_layers.draw_errors(sketch, frame, under_points=under_points)
    else:
        point_layers.draw_rings(sketch, frame, under_points=under_points)


class Plot(Chart):
    def __init__(self, theme: Theme, *, axes: bool = True) -> None:
        self.frame = Frame(Project())
        self._arranged: object = None
        self.out_of_view_box = QRectF()
        """Where the count of the points that are out of view was last drawn on screen. Empty if there are none."""
        super().__init__(theme, "Plot of the points and the boundary", axes=axes)

    def request_for(self, project: Project) -> Request:
        """Lay the plot out for a project, and return the request whose analysis `show_answer` takes."""
        self.show_frame(Frame(project))
        return Request(project, self.mapping.viewport)

    def show_answer(self, project: Project, analysis: Analysis) -> None:
        self.show_frame(Frame.of(project, analysis))

    def show_frame(self, frame: Frame) -> None:
        self.frame = frame
        self.theme = self.theme.for_project(frame.project)
        self._arrange()
        self.redraw()

    def header(self) -> ChartHeader:
        return header_of(self.frame, self.theme)

    def restyle(self, theme: Theme) -> None:
        super().restyle(theme.for_project(self.frame.project))
        self._arrange()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._arranged:
            self._arrange()

    def draw(self, sketch: Sketch) -> None:
        frame = self.frame.shown
        drawing = model_layers.drawing_of(frame, sketch)
        probabilities = probability_layers.picture_of(frame, sketch)
        model_layers.draw_field(sketch, frame, drawing, probabilities)
        self.draw_backdrop(sketch, frame)
        geometry_layers.draw_hulls(sketch, frame)
        candidates.draw_candidates(sketch, frame)
        crowded = len(frame.positions) > CROWDED
        if not crowded:
            model_layers.draw_curves(sketch, frame, drawing)
        geometry_layers.draw_slack(sketch, frame)
        smo_layers.draw_under_points(sketch, self.frame)
        _draw_marks(sketch, frame, under_points=True)
        point_layers.draw_selection(sketch, self.frame)
        if self.frame.project.data.is_multiclass:
            class_layers.draw_class_points(sketch, self.frame)
        else:
            point_layers.draw_points(sketch, frame)
        _draw_marks(sketch, frame, under_points=False)
        if not frame.shows_whole_model:
            point_layers.draw_crosses(sketch, frame)
            draw_misclassified(sketch, frame)
        if crowded:
            model_layers.draw_curves(sketch, frame, drawing, haloed=len(frame.positions) > 6 * CROWDED)
        probability_layers.draw_contour(sketch, probabilities)
        point_layers.draw_numbers(sketch, frame)
        geometry_layers.draw_forces(sketch, frame)
        geometry_layers.draw_witness(sketch, frame)
        geometry_layers.draw_measures(sketch, frame)
        model_layers.label_margins(sketch, frame, drawing, crowded=crowded)
        smo_layers.draw_over_points(sketch, self.frame)
        point_layers.draw_probe(sketch, frame)
        if self.frame.project.scenes:
            from svmstudio.ui.canvas.scene_labels import draw_scene_labels

            draw_scene_labels(sketch, self.frame, is_dragged=self.is_dragged())
        self._draw_remarks(sketch, probabilities, shows_share=drawing.share is not None)

    def draw_backdrop(self, sketch: Sketch, frame: Frame) -> None:
        """Draw what lies over the field and under everything else."""
        model_layers.draw_grid(sketch, frame)
        draw_number_line(sketch, frame)

    def is_dragged(self) -> bool:
        """Return whether the solution is following a gesture closely."""
        return False

    def keep_room_for(self, headers: Iterable[ChartHeader]) -> None:
        """Leave room above the plot for the tallest of these headers, so that it stays put when they change."""
        self._other_headers = tuple(headers)
        self._lay_out()
        self._arrange()

    def status(self) -> str:
        """Return the warning for a picture that does not show the checked solution of the present project."""
        frame = self.frame.shown
        machine = frame.machine
        if frame.status in (FrameStatus.CURRENT, FrameStatus.HIDDEN):
            return ""
        if not machine or (frame.is_behind and not frame.is_stepping):
            return "Updating…"
        if machine.verdict in (Verdict.PREVIEW, Verdict.STOPPED) and (machine.solution or machine.sides):
            return f"{verdict_title(machine)}: not the optimum"
        return verdict_title(machine) if machine.verdict in (Verdict.NOT_SEPARABLE, Verdict.STOPPED) else ""

    def out_of_view_text(self) -> str:
        """Return how many points lie beyond the edges of the plot, or "" if none does."""
        count = self.frame.count_out_of_view(self.mapping.viewport)
        total = len(self.frame.positions)
        return f"{count:,} of {total:,} {'point' if total == 1 else 'points'} out of view" if count else ""

    def _draw_out_of_view(self, sketch: Sketch, bottom: float) -> None:
        box = QRectF()
        if text := self.out_of_view_text():
            if not sketch.vector:
                text += " · Show all"
            corner = sketch.mapping.rect.left() + 6, bottom
            box = sketch.in_pixels().text(corner, text, self.theme.warning, anchor=(0, 1), backed=True)
        if not sketch.vector:
            self.out_of_view_box = box

    def _draw_remarks(self, sketch: Sketch, probabilities: ProbabilityPicture | None, *, shows_share: bool) -> None:
        frame = self.frame
        rect = sketch.mapping.rect
        pixels = sketch.in_pixels()
        data = frame.project.data
        view = frame.project.view
        if status := probability_layers.status_text(frame, self.status()):
            share = smo_layers.status_place(sketch, frame, status)
            spot = rect.left() + 6 + share * (rect.width() - 12), rect.top() + 6
            pixels.text(spot, status, self.theme.warning, anchor=(share, 0), backed=True)
        remarks = probability_layers.remarks(frame, probabilities)
        if frame.anchor and is_slice(data, view):
            remarks.append(f"Other features at {frame.anchor.name}")
        if shows_share:
            remarks.append(in_notation("Shading: the selected point's term μyK alone", view.notation))
        bottom = rect.bottom() - 6
        if remarks:
            bottom = pixels.text((rect.left() + 6, bottom), " · ".join(remarks), anchor=(0, 1), backed=True).top() - 2
        self._draw_out_of_view(sketch, bottom)
        if not (frame.layout.shows_features or frame.shown.solution or frame.shows_whole_model):
            reason = "the answer is hidden" if frame.is_hidden else "there is no solution yet"
            sketch.message(f"This view places each point by f(x), and {reason}.")

    def _arrange(self) -> None:
        frame = self.frame
        header = self.header()
        names = axis_names(frame.project.data, frame.project.view)
        self.set_header(header)
        class_ticks = None
        if frame.shows_whole_model and frame.layout is Layout.LINE:
            classes = frame.project.data.class_names
            rows = zip(class_heights(len(classes)).tolist(), classes, strict=True)
            class_ticks = [] if frame.is_number_line else list(rows)
        layout = (frame.window, frame.has_equal_axes, names, class_ticks, self.theme, self.mapping.rect)
        if layout == self._arranged:
            return
        # The window decides the tick labels, and their width changes a 1:1 window. Two rounds are enough for both.
        self._fit_window()
        self.set_axes(*names, ticks=(None, class_ticks))
        self._fit_window()
        self._arranged = (*layout[:-1], self.mapping.rect)

    def _fit_window(self) -> None:
        size = self.mapping.viewport
        viewport = Viewport.showing(self.frame.window, size.width, size.height, equal=self.frame.has_equal_axes)
        self.set_window(viewport.window)


class ExportedPlot(Plot):
    """A plot that is laid out but never appears, and always names its model. Call `deleteLater` when done with it."""

    def __init__(self, theme: Theme, width: int, height: int, marks: ErrorMarks | None = None) -> None:
        self._marks = marks
        super().__init__(theme)
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setFixedSize(width, height)
        self.show()

    def header(self) -> ChartHeader:
        header = header_of(self.frame, self.theme, is_exported=True)
        if not self._marks:
            return header
        return replace(header, keys=(*header.keys, error_key(self._marks.title, self.theme)))

    def draw(self, sketch: Sketch) -> None:
        super().draw(sketch)
        if self._marks:
            self._marks.draw(sketch, self.frame)
