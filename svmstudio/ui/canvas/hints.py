"""Says what the mouse will do, for the active tool and view."""

from typing import Literal

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.wording import label_text

Tool = Literal["point", "brush", "erase", "select"]
Intent = Literal["show_all", "handle", "point", "add", "deselect", "brush", "erase", "select", "pan"]
"""What a press would do. "handle" and "point" grab what is under the cursor."""


def how_to_add(frame: Frame, tool: Tool) -> str:
    """Return a sentence on how points are added from here."""
    if not frame.is_editable:
        return "This view cannot place a point: choose Coordinates above the table, and type one in."
    if tool in ("erase", "select"):
        return "Choose the Point tool (P), then click to add a point."
    action = "Drag to spray points." if tool == "brush" else "Click to add a point."
    if frame.project.data.task != "classify":
        return action
    return f"{action}\nHold Shift or use the right button for the other class."


def mouse_hint(frame: Frame, intent: Intent, label: float, points_here: int) -> str:
    """Return the status line's hint. `label` is the active class, and `points_here` are under the cursor."""
    has_classes = frame.project.data.task == "classify"
    # Each part of a hint, and whether it holds in this view.
    hints: dict[Intent, dict[str, bool]] = {
        "show_all": {"Click to fit the view to the points": True},
        "handle": {"Drag to move it": True},
        "point": {
            "Click to select": points_here < 2,
            f"{points_here} points here: each click selects the next": points_here >= 2,
            "drag to move": frame.is_editable,
            "right-click for more": True,
        },
        "add": {
            f"Click to add {label_text(label)} · right-click for {label_text(-label)}": has_classes,
            "Click to add a point": not has_classes,
            "drag a point to move it": True,
            "scroll to zoom": True,
        },
        "deselect": {
            "Click to deselect": True,
            "arrows nudge": frame.is_editable,
            "Delete removes": True,
            "F flips the class": has_classes,
        },
        "brush": {"Drag to spray points": True, "hold Shift for the other class": has_classes},
        "erase": {"Drag over points to erase them": True},
        "select": {"Drag a box round points": True, "hold Shift to add to the selection": True},
        "pan": {"Drag to pan": True, "scroll to zoom": True, "click a point to select it": True},
    }
    return " · ".join(part for part, holds in hints[intent].items() if holds)
