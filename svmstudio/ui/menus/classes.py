"""The commands for classes: which one a click adds, editing them, and changing the class of the selected points."""

from functools import partial

from PySide6.QtWidgets import QInputDialog, QMenu

from svmstudio.analysis.class_wording import class_name
from svmstudio.core.dataset import MOST_CLASSES
from svmstudio.project import classes
from svmstudio.project.class_looks import COLOURS, HUES, ClassLook, listed_classes
from svmstudio.ui.charts.marks import look_icon
from svmstudio.ui.class_bar import CLASS_KEYS, ClassBar
from svmstudio.ui.commands import Command
from svmstudio.ui.window import Window

MENU = "Edit/Classes"
POINT_CLASS_MENU = "Edit/Change class to"


def install(window: Window) -> None:
    _add_class_keys(window)
    _add_class_edits(window)
    bar = ClassBar(window.canvas, window.commands.button("add_class"))
    bar.menu_requested.connect(window.commands.menu(MENU).popup)
    bar.rename_requested.connect(window.commands["rename_class"].trigger)
    window.toolbar_widgets["classes"] = bar
    point_classes = window.commands.menu(POINT_CLASS_MENU)
    point_classes.aboutToShow.connect(partial(_list_point_classes, window, point_classes))
    window.session.change_committed.connect(partial(_follow, window))
    window.escape_handlers.append(partial(_show_whole_model, window))
    _follow(window)


def _class_count(window: Window) -> int:
    data = window.session.project.data
    return len(data.class_names) if data.task == "classify" else 0


def _add_class_keys(window: Window) -> None:
    canvas = window.canvas

    def exists(place: int) -> bool:
        return place < _class_count(window)

    for place in range(CLASS_KEYS):
        choose = partial(canvas.choose, class_place=place)
        keys = (str(place + 1),)
        text = f"Add points of class number {place + 1}"
        window.commands.add(Command(f"class_{place + 1}", text, choose, keys=keys, enabled=partial(exists, place)))


def _add_class_edits(window: Window) -> None:
    session = window.session
    canvas = window.canvas

    def add() -> None:
        if session.edit("Add class", classes.added_class):
            canvas.choose(class_place=_class_count(window) - 1)

    def remove() -> None:
        data = session.project.data
        index = canvas.active_class
        if session.edit("Remove class", partial(classes.removed_class, index=index)):
            session.noticed.emit(f"Removed class {data.class_names[index]} and its points. Undo brings them back.")

    window.commands.add(
        Command(
            "add_class",
            "&Add a class",
            add,
            MENU,
            400,
            icon="plus",
            colour="faint",
            enabled=lambda: 0 < _class_count(window) < MOST_CLASSES,
        ),
        Command(
            "rename_class", "&Rename…", partial(_ask_name, window), MENU, 500, enabled=partial(_class_count, window)
        ),
        Command("remove_class", "Re&move", remove, MENU, 520, enabled=lambda: _class_count(window) > 2),
    )
    colours = window.commands.menu(f"{MENU}/Colour", 510)
    colours.aboutToShow.connect(partial(_list_colours, window, colours))
    window.commands.menu(MENU).aboutToShow.connect(partial(_name_active_class, window))


def _name_active_class(window: Window) -> None:
    data = window.session.project.data
    name = f" class {data.class_names[window.canvas.active_class]}".replace("&", "&&") if _class_count(window) else ""
    window.commands["rename_class"].setText(f"&Rename{name}…")
    window.commands["remove_class"].setText(f"Re&move{name} and its points")


def _ask_name(window: Window) -> None:
    index = window.canvas.active_class
    names = window.session.project.data.class_names

    def rename(name: str) -> None:
        if window.session.project.data.class_names == names:
            window.session.edit("Rename class", partial(classes.renamed_class, index=index, name=name))

    dialog = QInputDialog(window)
    dialog.setWindowTitle("Rename class")
    dialog.setLabelText("Name of the class:")
    dialog.setTextValue(names[index])
    dialog.textValueSelected.connect(rename)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def _list_colours(window: Window, menu: QMenu) -> None:
    session = window.session
    index = window.canvas.active_class
    look = session.project.looks[index]
    menu.clear()
    for colour in COLOURS:
        action = menu.addAction(look_icon(session.theme, ClassLook("", colour, look.shape)), colour.capitalize())
        action.setIconVisibleInMenu(True)
        action.setEnabled(colour != look.colour)
        change = partial(classes.recoloured_class, index=index, colour=colour)
        action.triggered.connect(lambda _=False, change=change: session.edit("Recolour class", change))
        if colour == HUES[-1]:
            menu.addSeparator()


def _list_point_classes(window: Window, menu: QMenu) -> None:
    session = window.session
    project = session.project
    menu.clear()
    for index in listed_classes(_class_count(window)):
        name = class_name(project.data, index).replace("&", "&&")
        action = menu.addAction(look_icon(session.theme, project.looks[index]), name)
        action.setIconVisibleInMenu(True)
        action.setEnabled(bool(len(session.frame.selected)))
        change = partial(classes.relabelled, rows=session.frame.selected, index=index)
        action.triggered.connect(lambda _=False, change=change: session.edit("Change class", change))


def _follow(window: Window) -> None:
    data = window.session.project.data
    window.commands.menu(POINT_CLASS_MENU).menuAction().setVisible(data.is_multiclass)
    window.commands.menu(f"{MENU}/Colour").setEnabled(data.task == "classify")
    window.commands["flip"].setVisible(not data.is_multiclass)
    window.commands["add_class"].setVisible(data.task == "classify")


def _show_whole_model(window: Window) -> bool:
    had_machine = window.session.project.view.machine is not None
    window.session.choose_machine(None)
    return had_machine
