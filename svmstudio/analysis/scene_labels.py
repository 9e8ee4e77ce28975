"""What each kind of label on the canvas says, and why one may not appear in full."""

from svmstudio.analysis import scenes
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.live_numbers import LIVE_NUMBER, LiveNumbers
from svmstudio.analysis.projection import Layout
from svmstudio.core.numbers import subscript
from svmstudio.project.scenes import CanvasLabel

MOST_COORDINATES = 3


def usual_text(label: CanvasLabel, frame: Frame) -> str:
    """Return the words of a label that has none of its own, with their live numbers still to be filled in."""
    numbers = " ".join(map(str, label.points))
    index = subscript(label.points[0]) if label.points else ""

    def live(name: str) -> str:
        return "{{" + (f"{name} {numbers}" if numbers else f"probe_{name}") + "}}"

    return {
        "point": f"x{index} = {live('point')}" if frame.project.data.p <= MOST_COORDINATES else f"x{index}",
        "multiplier": f"μ{index} = {live('mu')}",
        "slack": f"ξ{index} = {live('slack')}",
        "distance": f"f/‖β‖ = {live('distance')}",
        "line_distance": f"signed distance {live('line_distance')}",
        "between": live("between") if frame.shows_lengths else "",
        "width": "2/‖β‖ = {{width}}",
    }.get(label.kind, "")


def why_label_is_lacking(label: CanvasLabel, frame: Frame) -> str:
    """Return why a label is not drawn, or lacks its value. It is "" if all is well."""
    project = frame.shown.project
    if scenes.shown_layout(frame.project) in ("view", "text"):
        return "Labels are drawn on the canvas, which this layout does not show."
    if missing := [number for number in label.points if number not in project.data.ids]:
        return f"There is no point {missing[0]}."
    if label.kind == "picture" and not project.data.image_shape:
        return "These points are not images."
    numbers = LiveNumbers(frame)
    for written in LIVE_NUMBER.findall(label.text or usual_text(label, frame)):
        if fault := numbers.read(written).fault:
            return fault
    is_straight = project.settings.is_plain_linear and frame.shows_lengths and frame.layout is Layout.PLANE
    if label.kind in ("distance", "width") and not is_straight:
        return "Its line needs a straight boundary, on two unscaled features."
    return ""
