"""The layers that show f: the field, the boundary and the margins."""

import numpy as np

from svmstudio.analysis.drawing import Drawing, frontier_drawing, margin_drawing
from svmstudio.analysis.field import Curves, vertical_lines
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.probability_picture import ProbabilityPicture
from svmstudio.analysis.projection import Layout
from svmstudio.analysis.viewport import grid_step
from svmstudio.core.arrays import Matrix
from svmstudio.core.findings import Verdict
from svmstudio.ui.canvas.class_layers import fill_regions, outline_regions
from svmstudio.ui.canvas.labels import LABEL_PLACES, clearest_place, obstacles
from svmstudio.ui.canvas.probability_layers import draw_shading
from svmstudio.ui.canvas.styles import extra_stroke, field_colours, hatch_stroke, margin_stroke
from svmstudio.ui.charts.marks import DASHED, Stroke
from svmstudio.ui.charts.sketch import Sketch

LABEL_HALF_WIDTH = np.array([14, 0])
LABEL_CLEARANCE = 16


def drawing_of(frame: Frame, sketch: Sketch) -> Drawing:
    """Return the field and the curves to draw. Those of the margin and residual views are straight lines."""
    if not frame.layout.shows_features and frame.solution and frame.has_positions:
        if frame.project.data.task == "novelty":
            return frontier_drawing(frame.solution, sketch.mapping.viewport)
        return margin_drawing(frame.layout, sketch.mapping.viewport, frame.solution.cost_form.tube)
    return frame.drawing or Drawing()


def draw_field(sketch: Sketch, frame: Frame, drawing: Drawing, probabilities: ProbabilityPicture | None = None) -> None:
    layers = frame.project.view.layers
    theme = sketch.theme
    if probabilities and "field" in layers and not drawing.share:
        draw_shading(sketch, frame, probabilities)
        if drawing.regions:
            sketch.curve(drawing.regions.hatching, hatch_stroke(theme))
    elif drawing.regions and "field" in layers:
        fill_regions(sketch, drawing.regions, frame.project.looks)
    elif drawing.share:
        colours = field_colours(theme, field=True, band=False)
        sketch.image(colours[drawing.share.shades], drawing.share.window, smooth=True)
    elif drawing.field and layers & {"field", "band"}:
        colours = field_colours(theme, field="field" in layers, band="band" in layers and bool(drawing.curves))
        sketch.image(colours[drawing.field.shades], drawing.field.window, smooth=True)
    elif drawing.curves and "band" in layers and frame.project.data.task == "regress":
        sketch.polygon(np.vstack([drawing.curves.upper, drawing.curves.lower[::-1]]), theme.positive, 0.13)


def draw_grid(sketch: Sketch, frame: Frame) -> None:
    view = frame.project.view
    viewport = sketch.mapping.viewport
    if "grid" not in view.layers and not (view.snap and frame.is_editable):
        return
    left, right, bottom, top = viewport.window
    across, up = (
        np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step
        for low, high, step in zip((left, bottom), (right, top), grid_step(viewport), strict=True)
    )
    sketch.painter.save()
    for opacity, xs, ys in ((0.09, across, up), (0.22, across[across == 0], up[up == 0])):
        sketch.painter.setOpacity(opacity)
        stroke = Stroke(sketch.theme.ink, 1 / sketch.theme.scale)
        sketch.curve(vertical_lines(xs, viewport), stroke)
        if not frame.is_number_line:
            sketch.segments([(left, y) for y in ys], [(right, y) for y in ys], stroke)
    sketch.painter.restore()


def draw_curves(sketch: Sketch, frame: Frame, drawing: Drawing, *, haloed: bool = False) -> None:
    layers = frame.project.view.layers
    theme = sketch.theme
    for name, curve in drawing.extras.items():
        if name in layers or (name == "pinned" and frame.project.view.pinned):
            sketch.curve(curve, extra_stroke(theme, name))
    if "boundary" in layers:
        sketch.curve(drawing.graph, Stroke(theme.accent, 2))
    if drawing.regions and "boundary" in layers:
        outline_regions(sketch, drawing.regions, is_solved=bool(frame.model and frame.model.solved))
    if not drawing.curves:
        return
    halo = Stroke(theme.paper, 4)
    if haloed and "boundary" in layers:
        sketch.curve(drawing.curves.middle, halo)
    if haloed and "margins" in layers:
        sketch.curve(drawing.curves.upper, halo)
        sketch.curve(drawing.curves.lower, halo)
    if "margins" in layers:
        for curve, _, stroke in _margins(sketch, frame, drawing.curves):
            sketch.curve(curve, stroke)
    if "boundary" in layers:
        unproven = frame.machine and frame.machine.verdict in (Verdict.PREVIEW, Verdict.STOPPED)
        sketch.curve(drawing.curves.middle, Stroke(theme.tint(theme.ink, 0.45) if unproven else theme.ink, 2.4))


def label_margins(sketch: Sketch, frame: Frame, drawing: Drawing, *, crowded: bool) -> None:
    """Name the margins. In a crowd, a name that would cover a point is left out."""
    if not drawing.curves or "margins" not in frame.project.view.layers:
        return
    taken = obstacles(sketch, frame)
    if frame.project.view.shown_steps:
        # The top line is kept for the warning that SMO is unfinished.
        rect = sketch.mapping.rect
        level = rect.top() + sketch.theme.text_px
        taken = np.vstack([taken, np.linspace((rect.left(), level), (rect.right(), level), LABEL_PLACES)])
    for curve, name, stroke in _margins(sketch, frame, drawing.curves):
        place = clearest_place(sketch, curve, taken, LABEL_CLEARANCE if crowded else 0)
        if len(place):
            sketch.in_pixels().text(place, name, stroke.colour, size=1.15, bold=True, backed=True)
            taken = np.vstack([taken, place - LABEL_HALF_WIDTH, place + LABEL_HALF_WIDTH])


def _margins(sketch: Sketch, frame: Frame, curves: Curves) -> list[tuple[Matrix, str, Stroke]]:
    theme = sketch.theme
    if frame.layout in (Layout.CURVE, Layout.RESIDUAL):
        stroke = Stroke(theme.positive, 1.5, DASHED)
        prefix = "f " if frame.layout is Layout.CURVE else ""
        return [(curves.upper, f"{prefix}+ ε", stroke), (curves.lower, f"{prefix}− ε", stroke)]
    return [(curves.upper, "H₊₁", margin_stroke(theme, 1)), (curves.lower, "H₋₁", margin_stroke(theme, -1))]
