"""The commands for presenting."""

from functools import partial

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from svmstudio.ui.commands import Command
from svmstudio.ui.presenting.answer_toggle import AnswerToggle
from svmstudio.ui.presenting.blank_screen import BlankScreen
from svmstudio.ui.presenting.keys import BLANK_KEYS, PresentationKeys
from svmstudio.ui.presenting.pen import Pen
from svmstudio.ui.presenting.pointer import PointerHighlight
from svmstudio.ui.presenting.presenter import Presenter
from svmstudio.ui.window import Window


def install(window: Window) -> None:
    session = window.session
    key = QKeySequence.StandardKey
    presenter = Presenter(window)
    answer_toggle = AnswerToggle(session)
    pointer = PointerHighlight(window.canvas)
    pen = Pen(window)
    blank = BlankScreen(window)
    window.escape_handlers += [pen.escape, presenter.leave]
    window.commands.add(
        Command(
            "present",
            "P&resent",
            presenter.toggle,
            "View",
            400,
            ("F5", "Shift+F5"),
            "presentation",
            tip="Full screen, with large type and only the controls that matter. Escape leaves it",
            checked=lambda: presenter.is_on,
        ),
        Command(
            "hide_answer",
            "&Hide the answer",
            answer_toggle.toggle,
            "View",
            500,
            ("H",),
            "eye-off-outline",
            short="Hide",
            tip="Hide the solution, change something, and reveal it over the earlier boundary",
            checked=lambda: session.frame.is_hidden,
        ),
        Command(
            "pointer", "High&light the pointer", pointer.toggle, "View", 510, ("L",), checked=lambda: pointer.is_on
        ),
        Command(
            "pen",
            "Draw with the pen",
            pen.toggle,
            "View",
            520,
            ("D",),
            "draw",
            tip="Draw over the picture. The ink stays with its scene, and is not saved",
            checked=lambda: pen.is_on,
        ),
        Command("erase_ink", "Erase the ink", pen.erase, "View", 530, ("Shift+D",), enabled=lambda: pen.strokes),
        Command(
            "blank",
            "Blank the screen when presenting",
            blank.toggle,
            "View",
            420,
            BLANK_KEYS,
            "monitor-off",
            short="Blank",
            enabled=lambda: presenter.is_on,
            checked=blank.isVisible,
        ),
        Command(
            "larger_text",
            "Larger text when presenting",
            partial(presenter.resize_text, 1),
            "View",
            440,
            ("Ctrl++", "Ctrl+=", key.ZoomIn),
            enabled=lambda: presenter.is_on,
        ),
        Command(
            "smaller_text",
            "Smaller text when presenting",
            partial(presenter.resize_text, -1),
            "View",
            450,
            ("Ctrl+-", key.ZoomOut),
            enabled=lambda: presenter.is_on,
        ),
    )
    PresentationKeys(window)
    window.commands["present"].toggled.connect(blank.lift)
    window.commands["present"].toggled.connect(pen.put_away)
    displays = window.commands.menu("View/Present on", 410)
    displays.aboutToShow.connect(partial(_list_displays, displays, presenter))


def _list_displays(menu: QMenu, presenter: Presenter) -> None:
    menu.clear()
    for number, screen in enumerate(QGuiApplication.screens(), 1):
        size = screen.size()
        name = screen.name().replace("&", "&&")
        action = menu.addAction(f"&{number}  {name}  ({size.width()} × {size.height()})")
        action.setCheckable(True)
        action.setChecked(screen is presenter.display)
        action.triggered.connect(lambda _=False, screen=screen: presenter.present_on(screen))
