"""The Edit menu: undo, the tools, and what can be done to the selected points."""

from functools import partial

import numpy as np
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from svmstudio.analysis.probabilities import is_calibrating
from svmstudio.analysis.projection import median_anchor
from svmstudio.core.features import MOST_DENSE_COLUMNS
from svmstudio.project import editing
from svmstudio.ui.canvas.hints import Tool
from svmstudio.ui.commands import Command
from svmstudio.ui.menus.classes import POINT_CLASS_MENU
from svmstudio.ui.window import Window

TOOLS: dict[Tool, tuple[str, str, str]] = {
    "point": ("P", "cursor-default-outline", "Click to add a point; drag one to move it"),
    "brush": ("B", "spray", "Drag to spray points"),
    "erase": ("E", "eraser", "Drag to erase points"),
    "select": ("S", "selection-drag", "Drag a box to select points"),
}
"""Each tool's key, icon and tip."""


def install(window: Window) -> None:
    _add_history(window)
    _add_tools(window)
    _add_point_edits(window)
    menu = QMenu(window)
    menu.addActions([window.commands[name] for name in ("flip", "coordinates", "delete")])
    menu.insertMenu(window.commands["coordinates"], window.commands.menu(POINT_CLASS_MENU, 225))
    window.canvas.menu_requested.connect(lambda position: menu.popup(position))


def _add_history(window: Window) -> None:
    session = window.session
    history = window.session.history
    window.commands.add(
        Command(
            "undo",
            "&Undo",
            session.undo,
            menu="Edit",
            order=10,
            keys=(QKeySequence.StandardKey.Undo,),
            icon="undo",
            short="Undo",
            enabled=history.canUndo,
        ),
        Command(
            "redo",
            "&Redo",
            session.redo,
            menu="Edit",
            order=20,
            keys=("Ctrl+Shift+Z", QKeySequence.StandardKey.Redo),
            icon="redo",
            short="Redo",
            enabled=history.canRedo,
        ),
    )
    history.indexChanged.connect(window.commands.refresh)
    history.undoTextChanged.connect(lambda text: window.commands["undo"].setText(f"&Undo {text}".strip()))
    history.redoTextChanged.connect(lambda text: window.commands["redo"].setText(f"&Redo {text}".strip()))


def _add_tools(window: Window) -> None:
    session = window.session
    canvas = window.canvas

    def toggle_snap() -> None:
        session.edit("Snap to grid", lambda project: project.with_view(snap=not project.view.snap))

    def toggle_probe() -> None:
        project = session.project
        if project.data.bag:
            window.workspace.open_view("words")
            session.noticed.emit("For texts, the probe is a message. Type one, and watch f move.")
            return
        if project.data.p > MOST_DENSE_COLUMNS:
            session.noticed.emit(
                "A probe needs a value for each feature, and these are too many. Select a point instead."
            )
            return
        left, right, bottom, top = canvas.mapping.window
        centre = canvas.rounded(np.array([[left + right, bottom + top]]) / 2)
        x = editing.features_at(project, centre)[0] if session.frame.is_editable else median_anchor(project.data).x
        session.commit(project.with_view(probe=None if project.view.probe else tuple(x.tolist())), "Probe")

    for tool, (key, picture, tip) in TOOLS.items():
        window.commands.add(
            Command(
                tool,
                tool.title(),
                partial(canvas.choose, tool),
                menu="Edit/Tools",
                order=500,
                keys=(key,),
                icon=picture,
                tip=tip,
                checked=partial(lambda chosen: canvas.tool == chosen, tool),
            )
        )
    window.commands.add(
        Command(
            "snap",
            "Snap to &grid",
            toggle_snap,
            menu="Edit",
            order=410,
            keys=("G",),
            icon="grid",
            short="Snap",
            tip="Put new and dragged points on the grid",
            checked=lambda: session.project.view.snap,
        ),
        Command(
            "probe",
            "Pr&obe",
            toggle_probe,
            menu="Edit",
            order=420,
            keys=("O",),
            icon="rhombus",
            colour="accent",
            short="Probe",
            tip="An unlabelled point that shows f(x), and each support vector's term of it",
            checked=lambda: session.project.view.probe,
        ),
    )


def _add_point_edits(window: Window) -> None:
    session = window.session
    panel = window.sidebar.solution

    def selected() -> int:
        return len(session.frame.selected)

    def select_all() -> None:
        session.navigate(selection=tuple(session.project.data.ids.tolist()))

    def select_neighbour(direction: int) -> None:
        ids = session.project.data.ids
        rows = session.frame.selected
        row = rows[0] + direction if len(rows) else min(direction, 0)
        session.navigate(selection=(int(ids[row % len(ids)]),))

    def show_coordinates() -> None:
        window.workspace.open_view("points")

    def type_point() -> None:
        show_coordinates()
        panel.new_point.setFocus()

    def edit_coordinates() -> None:
        show_coordinates()
        panel.table.edit_selected()

    def flip() -> None:
        session.edit("Flip class", lambda project: editing.flipped(project, session.frame.selected))

    def delete() -> None:
        session.edit("Delete", lambda project: editing.deleted(project, session.frame.selected))

    def has_two_classes() -> bool:
        data = session.project.data
        return data.task == "classify" and not data.is_multiclass

    def any_points() -> int:
        return len(session.project.data)

    window.commands.add(
        Command("type_point", "&Type a point…", type_point, "Edit", 200, ("T",)),
        Command("coordinates", "Edit &coordinates", edit_coordinates, "Edit", 210, ("C",), enabled=selected),
        Command(
            "flip",
            "&Flip class",
            flip,
            "Edit",
            220,
            ("F",),
            enabled=lambda: selected() and has_two_classes(),
        ),
        Command("delete", "&Delete", delete, "Edit", 230, ("Del", "Backspace"), enabled=selected),
        Command(
            "clear",
            "C&lear all points",
            partial(session.edit, "Clear", editing.cleared),
            "Edit",
            240,
            ("Ctrl+Shift+Del",),
            enabled=any_points,
        ),
        Command(
            "select_all",
            "Select &all",
            select_all,
            "Edit",
            300,
            (QKeySequence.StandardKey.SelectAll,),
            enabled=any_points,
        ),
        Command(
            "next_point",
            "Select the &next point",
            partial(select_neighbour, 1),
            "Edit",
            310,
            ("]", "."),
            enabled=any_points,
        ),
        Command(
            "previous_point",
            "Select the pre&vious point",
            partial(select_neighbour, -1),
            "Edit",
            320,
            ("[", ","),
            enabled=any_points,
        ),
        Command(
            "cancel",
            "Cancel the solve",
            session.cancel,
            "Edit",
            600,
            ("Ctrl+.",),
            enabled=lambda: session.is_slow or is_calibrating(session.frame),
        ),
    )
