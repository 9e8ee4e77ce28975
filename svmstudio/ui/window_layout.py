"""The window's size and place, and the widths of its side panels, from one run to the next."""

from functools import partial

from svmstudio.ui.documents.preferences import load_preferences, update_preferences
from svmstudio.ui.window import Window


def install(window: Window) -> None:
    window.documents.started.connect(partial(_restore, window))
    window.documents.ended.connect(partial(_store, window))


def _restore(window: Window) -> None:
    stored = load_preferences()
    # Qt ignores a damaged geometry, and moves the window onto a screen that exists.
    window.restoreGeometry(stored.geometry)
    if stored.panel_widths:
        left, right = stored.panel_widths
        handles = 2 * window.splitter.handleWidth()
        window.splitter.setSizes([left, max(window.width() - left - right - handles, 1), right])


def _store(window: Window) -> None:
    """Store the layout for the next run, unless it is a presentation's. A page's wider panel is not stored."""
    if window.isFullScreen() or window.session.theme.scale != 1:
        return
    left, _, right = window.splitter.sizes()
    widths = (left, right) if left and right and not window.sidebar.page else load_preferences().panel_widths
    update_preferences(geometry=bytes(window.saveGeometry().data()), panel_widths=widths)
