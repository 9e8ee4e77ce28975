"""Says what the mouse will do, for the active tool and view."""

from typing import Literal

from svmstudio.analysis.frame import Frame

Tool = Literal["point", "brush", "erase", "select"]
Intent = Literal["show_all", "handle", "point", "machine", "add", "deselect", "brush", "erase", "select", "pan"]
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
    if frame.project.data.is_multiclass:
        return f"{action}\nThe keys 1 to 9 choose its class."
    return f"{action}\nHold Shift or use the right button for the other class."


def mouse_hint(frame: Frame, intent: Intent, classes: tuple[str, str], points_here: int, machine: str) -> str:
    """Return the status line's hint.

    `classes` are the active one and the other. `points_here` and the boundary of `machine` are under the cursor.
    """
    active, other = classes
    has_several = frame.project.data.is_multiclass
    has_classes = frame.project.data.task == "classify"
    # Each part of a hint, and whether it holds in this view.
    hints: dict[Intent, dict[str, bool]] = {
        "show_all": {"Click to fit the view to the points": True},
        "handle": {"Drag to move it": True},
        "point": {
            "Click to pick it for a step" if frame.smo else "Click to select": points_here < 2,
            f"{points_here} points here: each click selects the next": points_here >= 2,
            "drag to move": frame.is_editable,
            "right-click for more": True,
        },
        "machine": {f"Click to show the machine {machine}": True},
        "add": {
            f"Click to add {active} · right-click for {other}": has_classes,
            "Click to add a point": not has_classes,
            "drag a point to move it": True,
            "scroll to zoom": not has_several,
            "click a boundary to show its machine": frame.shows_whole_model,
            "Escape shows the whole model": bool(frame.project.view.machine),
        },
        "deselect": {
            "Click to deselect": True,
            "arrows nudge": frame.is_editable,
            "Delete removes": True,
            "F flips the class": has_classes and not has_several,
        },
        "brush": {
            "Drag to spray points": True,
            f"hold Shift for {other if has_several else 'the other class'}": has_classes,
        },
        "erase": {"Drag over points to erase them": True},
        "select": {"Drag a box round points": True, "hold Shift to add to the selection": True},
        "pan": {"Drag to pan": True, "scroll to zoom": True, "click a point to select it": True},
    }
    return " · ".join(part for part, holds in hints[intent].items() if holds)
