"""Builds the window, and has each feature install its commands in it."""

from svmstudio.ui import window_layout
from svmstudio.ui.canvas import candidate_handles
from svmstudio.ui.exporting import menu as exporting
from svmstudio.ui.help import feature as help_menu
from svmstudio.ui.importing import opening
from svmstudio.ui.menus import classes, edit, examples, file, reopening, view
from svmstudio.ui.presenting import menu as presenting
from svmstudio.ui.scenes import menu as scenes
from svmstudio.ui.theme import apply_theme
from svmstudio.ui.window import Window
from svmstudio.ui.worksheets import menu as worksheets
from svmstudio.worker.process import Worker

FEATURES = (
    edit,
    classes,
    view,
    examples,
    file,
    reopening,
    window_layout,
    opening,
    exporting,
    worksheets,
    presenting,
    scenes,
    help_menu,
)
TOOLBAR = (
    "model_panel", "|", "open", "save", "undo", "redo", "|", "classes", "|",
    "point", "brush", "erase", "select", "|", "snap", "probe", "pin", "|", "fit_view", " ",
    "hide_answer", "present", "|", "solution_panel",
)  # fmt: skip


def build_window(worker: Worker | None = None) -> Window:
    """Return the whole window, blank and not yet shown."""
    window = Window(worker)
    window.build_another = build_window
    for feature in FEATURES:
        feature.install(window)
    candidate_handles.attach(window.canvas)
    window.fill_toolbar(TOOLBAR)
    # The theme comes last: under a style sheet, Qt styles each widget again whenever an ancestor gets a parent.
    apply_theme(window.session.theme)
    return window
