"""How each thing on the canvas looks, and the legend that explains it."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from svmstudio.analysis.class_wording import RULE_TITLES, machine_title
from svmstudio.analysis.field import BAND_STEPS, TONES
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.projection import Layout, is_slice
from svmstudio.analysis.wording import class_title, model_summary
from svmstudio.core.findings import State
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.ui.canvas import probability_layers
from svmstudio.ui.canvas.error_marks import error_key
from svmstudio.ui.canvas.novelty_layers import novelty_keys
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import DASHED, DOTTED, Marker, Stroke, class_marker, look_marker
from svmstudio.ui.theme import Theme, mix

EXTRA_TITLES = {"pinned": "pinned", "truth": "true boundary", "logistic": "logistic regression", "lda": "LDA"}
# A smaller marker has no room for the cross of a misclassified point.
LEAST_CROSSED = 10
# More rings than this grow paler, down to this share of their colour.
MOST_DARK_RINGS = 100
PALEST_RING = 0.5
# More rings or crosses of one kind than this would hide the points' colours, and go under the points.
MOST_MARKS_ON_TOP = 300


def point_size(count: int) -> int:
    """Return a marker size that shrinks as the points crowd."""
    for most_points, size in ((60, 12), (400, 10), (2500, 7)):
        if count <= most_points:
            return size
    return 4


def goes_under_points(count: int) -> bool:
    """Return whether this many marks of one kind are drawn before the points, and not after them."""
    return count > MOST_MARKS_ON_TOP


def ring(theme: Theme, state: State, size: float, count: int = 1) -> Marker:
    """Return a solid ring for a free support vector, a dashed one at the bound, and a pale one for μ = 0.

    A large `count` of rings is paler, so that the boundary stands out from them.
    """
    strength = max(round((MOST_DARK_RINGS / max(count, MOST_DARK_RINGS)) ** 0.5, 1), PALEST_RING)
    if state is State.FREE:
        return Marker(
            "circle",
            size,
            stroke=Stroke(theme.tint(theme.ink, strength), 2 if size > 12 and strength > PALEST_RING else 1.5),
        )
    if state is State.TOUCHING:
        return Marker("circle", size, stroke=Stroke(theme.tint(theme.ink, 0.35), 1))
    # A whole number of dashes, so that the ring closes evenly.
    period = np.pi * size / (8 if size > 12 else 4)
    colour = theme.tint(theme.ink, max(0.7 * strength, PALEST_RING))
    return Marker("circle", size, stroke=Stroke(colour, 1.2, (period * 0.45, period * 0.55)))


def light_ring(theme: Theme, size: int) -> Marker:
    """Return the ring round a point of this size that is a support vector of one or more of several machines."""
    return Marker("circle", round(size * 1.65), stroke=Stroke(theme.tint(theme.ink, 0.6 if size > 7 else 0.4), 1))


def margin_stroke(theme: Theme, label: float) -> Stroke:
    return Stroke(mix(theme.of_class(label), theme.ink, 0.18), 1.7, DASHED)


def hatch_stroke(theme: Theme) -> Stroke:
    return Stroke(theme.tint(theme.ink, 0.42), 1)


def error_marker(theme: Theme, size: int, *, under_points: bool = False) -> Marker:
    """Return the cross on a point of this size that several machines together misclassify."""
    if under_points:
        return Marker("cross", size + 2, stroke=Stroke(theme.ink, 1.1))
    return Marker("cross", max(size * 0.8, 5), stroke=Stroke(theme.ink, 1.6 if size > 5 else 1.1))


def pair_ring_size(size: float) -> float:
    """Return the size of the ring round a point of this size that is one of SMO's pair."""
    return 2 * size + 7


def violation_halo(theme: Theme, size: float, share: float = 0.3) -> Marker:
    """Return what lies under a point that violates its KKT condition."""
    return Marker("circle", size, theme.tint(theme.bad, share))


def slack_stroke(theme: Theme) -> Stroke:
    return Stroke(theme.tint(theme.bad, 0.85), 1.4)


def extra_stroke(theme: Theme, name: str) -> Stroke:
    return {
        "pinned": Stroke(theme.tint(theme.ink, 0.35), 3),
        "truth": Stroke(theme.good, 2.6, DOTTED),
        "logistic": Stroke(theme.accent, 2, (11, 5)),
        "lda": Stroke(theme.bad, 2, (2, 5)),
    }[name]


@lru_cache(maxsize=16)
def field_colours(theme: Theme, *, field: bool, band: bool) -> NDArray[np.uint32]:
    """Return the colour of each shade code of a Field."""
    paper, positive, negative, ink = (
        np.array([c.red(), c.green(), c.blue()])
        for c in map(QColor, (theme.paper, theme.of_class(1), theme.of_class(-1), theme.ink))
    )
    tone = np.linspace(-1, 1, TONES)[:, None, None]
    inside = np.linspace(0, 1 if band else 0, BAND_STEPS)[None, :, None]
    strongest = 0.33 if theme.is_dark else 0.28
    tint = np.abs(tone) * (strongest if field else 0) * (1 - 0.66 * inside)
    colour = paper + (np.where(tone > 0, positive, negative) - paper) * tint
    grey = (0.015 if field else 0.08) * inside
    red, green, blue = np.rint(colour + (ink - colour) * grey).astype(np.uint32).reshape(-1, 3).T
    return np.asarray(0xFF000000 | red << 16 | green << 8 | blue, dtype=np.uint32)


def header_of(frame: Frame, theme: Theme, *, is_exported: bool = False) -> ChartHeader:
    """Return the caption and the legend. Their size does not depend on the solution, so a drag never moves the plot."""
    project = frame.shown.project
    data = project.data
    view = project.view
    settings = frame.drawn_settings
    cost_form = settings.cost_form
    heading = model_summary(settings)
    if machine := frame.project.view.machine:
        heading = f"Machine {machine_title(frame.project.data, machine)}, {heading}"
    elif data.is_multiclass:
        heading = f"{RULE_TITLES[settings.multiclass]}, {heading}"
    if "legend" not in view.layers:
        # In the window, the controls beside the canvas name the model.
        needs_heading = is_exported or machine or settings.scaling.kind != "none"
        return ChartHeader(heading if needs_heading else "", _slice_warning(frame))
    keys = _class_keys(frame, theme) if data.task == "classify" else []
    if data.task == "novelty":
        keys = novelty_keys(data, theme)
    if data.test.any():
        keys.append(LegendKey("test point", Marker("circle", 9, theme.paper, Stroke(theme.faint, 1.7))))
    if "support" in view.layers and data.is_multiclass:
        keys.append(LegendKey("support vector", light_ring(theme, 9)))
    elif "support" in view.layers:
        capped = cost_form.slack_exponent == 1 and not cost_form.hard_margin
        if cost_form.hard_margin or capped:
            keys.append(LegendKey("free support vector" if capped else "support vector", ring(theme, State.FREE, 14)))
        if not cost_form.hard_margin:
            bound = "bound support vector" if capped else "support vector"
            keys.append(LegendKey(bound, ring(theme, State.BOUND, 14)))
            if data.task == "classify" and point_size(len(data)) >= LEAST_CROSSED:
                error = "error at f = 0" if project.threshold else "error"
                keys.append(LegendKey(error, Marker("cross", 6, stroke=Stroke(theme.ink, 1.5))))
    if "errors" in view.layers and data.task == "classify" and not data.is_multiclass:
        keys.append(error_key("misclassified at f = 0" if project.threshold else "misclassified", theme))
    if data.is_multiclass:
        keys += _vote_keys(frame, theme)
    if "slack" in view.layers and frame.shows_slack and not cost_form.hard_margin:
        keys.append(LegendKey("slack ξ", slack_stroke(theme)))
    if view.shown_steps and not frame.shows_whole_model and data.task == "classify":
        keys.append(LegendKey("violates KKT", violation_halo(theme, 15)))
    if _shows_reduced_hulls(frame):
        keys.append(LegendKey("reduced hull", Stroke(theme.faint, 1.3)))
        keys.append(LegendKey("convex hull", Stroke(theme.faint, 1.8, DOTTED)))
    for name in _extra_curves(frame):
        title = "true curve" if name == "truth" and data.task == "regress" else EXTRA_TITLES[name]
        keys.append(LegendKey(title, extra_stroke(theme, name)))
    keys += probability_layers.legend_keys(frame.shown, theme)
    return ChartHeader(heading, _slice_warning(frame), tuple(keys))


def _class_keys(frame: Frame, theme: Theme) -> list[LegendKey]:
    machine = frame.project.view.machine
    keys = [LegendKey(look.name, look_marker(theme, look)) for look in frame.project.looks]
    if frame.shows_whole_model:
        return keys
    sides = [LegendKey(class_title(frame.shown.project.data, y), class_marker(theme, y)) for y in (1, -1)]
    if machine and machine.negative is None:
        del keys[machine.positive]
        return [sides[0], *(LegendKey(f"−1 ({key.text})", key.style) for key in keys)]
    return sides


def _vote_keys(frame: Frame, theme: Theme) -> list[LegendKey]:
    """Return the keys of the whole model's errors and undecided places."""
    keys = [LegendKey("misclassified", error_marker(theme, 10))]
    if frame.layout.shows_features and "field" in frame.project.view.layers:
        cause = (
            "the votes are tied" if frame.drawn_settings.multiclass == "ovo" else "f ≥ 0 in no machine or in several"
        )
        keys.append(LegendKey(f"undecided: {cause}", Marker("hatching", 13, stroke=hatch_stroke(theme))))
    return keys


def _shows_reduced_hulls(frame: Frame) -> bool:
    project = frame.shown.project
    is_asked_for = "hulls" in project.view.layers and isinstance(project.settings.formulation, NuClassification)
    is_plane = frame.layout is Layout.PLANE and project.data.p == 2 and not project.data.is_multiclass
    return is_asked_for and is_plane and project.settings.is_in_own_units


def _extra_curves(frame: Frame) -> list[str]:
    """Return the names of the further curves that are drawn."""
    view = frame.project.view
    names = []
    if view.pinned and frame.layout.shows_features:
        names.append("pinned")
    if "truth" in view.layers and view.truth and frame.is_editable:
        names.append("truth")
    if frame.is_editable and frame.layout is Layout.PLANE and not frame.shows_whole_model:
        names += [name for name in ("logistic", "lda") if name in view.layers]
    return names


def _slice_warning(frame: Frame) -> str:
    data = frame.project.data
    if frame.layout is Layout.PROJECTION:
        return (
            "A projection onto the plane that spreads the classes' means most. It has no regions, since points that "
            "meet here may be far apart. Choose a machine to see its exact margin."
        )
    if not is_slice(data, frame.project.view):
        return ""
    others = data.p - (2 if frame.layout is Layout.PLANE else 1)
    return (
        f"A slice: {others:,} of the {data.p:,} features {'is' if others == 1 else 'are'} held fixed. "
        "Points off the slice may appear on the wrong side."
    )
