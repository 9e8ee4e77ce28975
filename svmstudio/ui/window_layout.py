"""The commands that arrange the window, and its size, place and panels from one run to the next."""

from functools import partial

from svmstudio.ui.commands import Command
from svmstudio.ui.documents.preferences import load_preferences, update_preferences
from svmstudio.ui.window import Window


def install(window: Window) -> None:
    _add_commands(window)
    window.documents.started.connect(partial(_restore, window))
    window.documents.ended.connect(partial(_store, window))


def _add_commands(window: Window) -> None:
    session = window.session
    workspace = window.workspace

    def can_close_panels() -> bool:
        # A presentation hides the switcher, which is where a closed panel's verdict is shown.
        return not workspace.switcher.isHidden()

    window.commands.add(
        Command(
            "model_panel",
            "Mod&el panel",
            lambda: workspace.show_model_panel(window.model_panel.isHidden()),
            "View",
            200,
            ("F9",),
            "dock-left",
            tip="Open or close the Model panel",
            enabled=can_close_panels,
            checked=lambda: not window.model_panel.isHidden(),
        ),
        Command(
            "solution_panel",
            "&Solution panel",
            lambda: workspace.show_sidebar(window.sidebar.isHidden()),
            "View",
            210,
            ("Ctrl+F9",),
            "dock-right",
            tip="Open or close the panel on the right",
            enabled=can_close_panels,
            checked=lambda: not window.sidebar.isHidden(),
        ),
        Command(
            "fill_window",
            "Fill the &window with the view",
            lambda: session.navigate(fills_window=not session.project.view.fills_window),
            "View",
            220,
            ("W",),
            "arrow-expand",
            short="Fill window",
            tip="Give this view the canvas's space, or share the window with the canvas again",
            checked=lambda: session.project.view.fills_window,
        ),
    )
    window.sidebar.header_row.addWidget(window.commands.button("fill_window", labelled=True))
    workspace.rearranged.connect(window.commands.refresh)


def _restore(window: Window) -> None:
    stored = load_preferences()
    workspace = window.workspace
    # Qt ignores a damaged geometry, and moves the window onto a screen that exists.
    window.restoreGeometry(stored.geometry)
    workspace.panel_widths = stored.panel_widths or workspace.panel_widths
    workspace.show_model_panel(stored.open_panels[0])
    workspace.show_sidebar(stored.open_panels[1])


def _store(window: Window) -> None:
    """Store the layout for the next run, unless it is a presentation's. A page's wider panel is not stored."""
    if window.isFullScreen() or window.session.theme.scale != 1:
        return
    open_panels = (not window.model_panel.isHidden(), not window.sidebar.isHidden())
    is_scene = window.workspace.switcher.isHidden()
    update_preferences(
        geometry=bytes(window.saveGeometry().data()),
        panel_widths=window.workspace.panel_widths,
        open_panels=load_preferences().open_panels if is_scene else open_panels,
    )
