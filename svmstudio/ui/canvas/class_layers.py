"""The layers of several classes: the regions, each class's points, and the votes at the probe."""

import numpy as np

from svmstudio.analysis.class_wording import outcome_text, score_texts
from svmstudio.analysis.frame import UNKNOWN, Frame
from svmstudio.analysis.regions import Regions
from svmstudio.analysis.voting import ballot_at
from svmstudio.analysis.wording import NO_VALUE
from svmstudio.core.arrays import Mask, Vector
from svmstudio.core.findings import State
from svmstudio.core.multiclass import Sides
from svmstudio.project.class_looks import ClassLook
from svmstudio.ui.canvas.styles import error_marker, goes_under_points, hatch_stroke, light_ring, point_size
from svmstudio.ui.charts.marks import Stroke, look_marker
from svmstudio.ui.charts.sketch import Mapping, Sketch

FADED_OPACITY = 0.22
MOST_PROBE_SCORES = 3
BOUNDARY_REACH = 4
"""A press within this many pixels of a machine's boundary chooses that machine."""


def fill_regions(sketch: Sketch, regions: Regions, looks: tuple[ClassLook, ...]) -> None:
    """Tint each place by its predicted class, and hatch the undecided ones."""
    theme = sketch.theme
    for index, outline in regions.areas:
        sketch.area(outline, theme.tint(theme.of_look(looks[index]), 0.24 if theme.is_dark else 0.19))
    sketch.curve(regions.hatching, hatch_stroke(theme))


def outline_regions(sketch: Sketch, regions: Regions, *, is_solved: bool = True, width: float = 2) -> None:
    theme = sketch.theme
    sketch.curve(regions.undecided_edge, Stroke(theme.tint(theme.ink, 0.55), 1))
    sketch.curve(regions.boundary, Stroke(theme.ink if is_solved else theme.tint(theme.ink, 0.45), width))


def draw_class_points(sketch: Sketch, frame: Frame) -> None:
    """Draw each class in its own look. The classes that the chosen machine does not hold are faded, and go beneath."""
    sides = frame.project.view.machine
    classes = list(range(len(frame.project.looks)))
    held = classes if not sides or sides.negative is None else [sides.negative, sides.positive]
    size = point_size(len(frame.shown.project.data))
    sketch.painter.setOpacity(FADED_OPACITY)
    _draw_classes(sketch, frame, [index for index in classes if index not in held], size)
    sketch.painter.setOpacity(1)
    _draw_classes(sketch, frame, held, size)


def draw_errors(sketch: Sketch, frame: Frame, *, under_points: bool) -> None:
    """Cross the points, held-out ones too, that the machines together misclassify."""
    is_wrong: Mask = (frame.predicted != UNKNOWN) & (frame.predicted != frame.project.data.y)
    if goes_under_points(int(np.count_nonzero(is_wrong))) == under_points:
        marker = error_marker(sketch.theme, point_size(len(is_wrong)), under_points=under_points)
        sketch.markers(frame.positions[is_wrong], marker)


def draw_support_rings(sketch: Sketch, frame: Frame, *, under_points: bool) -> None:
    """Ring, lightly, the points that are a support vector of any machine."""
    is_support = (frame.states >= State.FREE) & (frame.states <= State.MISCLASSIFIED)
    if "support" in frame.project.view.layers and goes_under_points(int(np.count_nonzero(is_support))) == under_points:
        sketch.markers(frame.positions[is_support], light_ring(sketch.theme, point_size(len(is_support))))


def probe_votes_text(frame: Frame, probe: tuple[float, ...], *, has_counts: bool = True) -> str:
    if not (frame.model and frame.model.solved):
        return "probe"
    ballot = ballot_at(frame.model, probe)
    if not ballot:
        return NO_VALUE
    data = frame.analysed_data
    outcome = f"→ {outcome_text(data, ballot)}"
    scores = score_texts(data, ballot)
    if len(scores) > MOST_PROBE_SCORES:
        scores[MOST_PROBE_SCORES:] = ["…"]
    return f"{', '.join(scores)} {outcome}" if has_counts else outcome


def machine_near(frame: Frame, mapping: Mapping, pixel: Vector) -> Sides | None:
    """Return the machine whose boundary is drawn at this pixel of the whole model's picture."""
    regions = frame.drawing.regions if frame.drawing else None
    if not (regions and frame.model and len(regions.crossings) and "boundary" in frame.project.view.layers):
        return None
    distances = np.hypot(*(mapping.to_pixels(regions.crossings) - pixel).T)
    if distances.min() > np.hypot(BOUNDARY_REACH, regions.cell_pixels / 2):
        return None
    return frame.model.sides[int(regions.crossing_machines[distances.argmin()])]


def _draw_classes(sketch: Sketch, frame: Frame, classes: list[int], size: int) -> None:
    data = frame.project.data
    looks = frame.project.looks
    for held_out in (True, False) if data.test.any() else (False,):
        for index in classes:
            points = frame.positions.compress((data.y == index) & (data.test == held_out), axis=0)
            sketch.markers(points, look_marker(sketch.theme, looks[index], size, hollow=held_out))
