"""The View and Explore menus: zoom, layers, the pinned boundary, the theme and the further views."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication, QKeySequence

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.projection import Layout
from svmstudio.project import editing
from svmstudio.project.view import Layer
from svmstudio.ui.commands import Command
from svmstudio.ui.pages.registry import PAGES
from svmstudio.ui.theme import DARK, LIGHT
from svmstudio.ui.window import Window

Key = QKeySequence.StandardKey
ZOOM_STEP = 1.4
TRUE_LENGTHS = " It is drawn only for a linear kernel without scaling, where lengths on the canvas are true."


def _always(frame: Frame) -> bool:
    return True


def _classes(frame: Frame) -> bool:
    return frame.project.data.task == "classify"


def _lengths(frame: Frame) -> bool:
    return frame.shows_lengths


def _plane(frame: Frame) -> bool:
    return frame.is_editable and frame.layout is Layout.PLANE


LAYERS: dict[Layer, tuple[str, str, str, Callable[[Frame], object]]] = {
    "field": ("Decision field", "Field", "Colour each place by f(x).", _classes),
    "band": ("Margin band", "Band", "Shade the margin, or the regression's tube.", _always),
    "margins": ("H₊₁ and H₋₁", "H₊₁, H₋₁", "The curves f = +1 and f = −1, or the tube's edges.", _always),
    "support": ("Support vectors", "Rings", "Ring the points with μ > 0. A cross marks the misclassified.", _always),
    "ring_size": ("Ring size by μ", "Size by μ", "A ring grows with its multiplier.", _always),
    "numbers": ("Point numbers", "Numbers", "Number the points, while at most 300 are in sight.", _always),
    "slack": (
        "Slack",
        "Slack ξ",
        "Join each point to the margin that it falls short of." + TRUE_LENGTHS,
        lambda frame: frame.shows_slack,
    ),
    "width": ("Margin width", "Width", "The width 2/‖β‖ as a dimension line." + TRUE_LENGTHS, _lengths),
    "arrow": ("β's arrow", "β's arrow", "β is perpendicular to the boundary." + TRUE_LENGTHS, _lengths),
    "hulls": (
        "Convex hulls",
        "Hulls",
        "The hulls, with their closest pair or a point in both." + TRUE_LENGTHS,
        _lengths,
    ),
    "boundary": ("Boundary", "", "The curve f = 0, or the regression's fit.", _always),
    "grid": ("Grid", "", "The grid that points snap to.", _always),
    "legend": ("Caption and legend", "", "Name the model and the symbols above the plot.", _always),
    "truth": (
        "True boundary",
        "",
        "The boundary that the example was drawn from.",
        lambda f: f.project.view.truth and f.is_editable,
    ),
    "share": (
        "The selected point's share of f",
        "",
        "Shade by one support vector's term μyK.",
        lambda f: f.layout is Layout.PLANE,
    ),
    "logistic": ("Logistic regression", "", "Its boundary moves when any point does.", _plane),
    "lda": ("Linear discriminant analysis", "", "Its boundary comes from the classes' means and spread.", _plane),
}


def install(window: Window) -> None:
    _add_view(window)
    _add_layers(window)
    _add_pages(window)


def _add_view(window: Window) -> None:
    session, canvas = window.session, window.canvas

    def exact() -> bool:
        return session.project.view.projection == "margin"

    def toggle_exact() -> None:
        session.commit(
            session.project.with_view(projection="features" if exact() else "margin", window=None), "Change view"
        )

    def toggle_pin() -> None:
        project = session.project
        session.commit(project.with_view(ghost=None) if project.view.ghost else editing.pinned(project), "Pin boundary")

    def toggle_dark() -> None:
        session.restyle((LIGHT if session.theme.is_dark else DARK).enlarged(session.theme.scale))

    window.commands.add(
        Command(
            "fit_view",
            "&Fit the view to the points",
            partial(session.navigate, window=None),
            "View",
            10,
            ("0", "Ctrl+0"),
            "fit-to-screen-outline",
            short="Fit view",
        ),
        Command("zoom_in", "Zoom &in", partial(canvas.zoom, 1 / ZOOM_STEP), "View", 20, ("+", "=")),
        Command("zoom_out", "Zoom &out", partial(canvas.zoom, ZOOM_STEP), "View", 30, ("-",)),
        Command(
            "margin_view",
            "&Margin view",
            toggle_exact,
            "View",
            110,
            ("M",),
            checked=exact,
            tip="Place each point by f(x), which is exact for any kernel and any number of features",
        ),
        Command(
            "pin",
            "&Pin the boundary",
            toggle_pin,
            "View",
            130,
            ("K",),
            "pin-outline",
            short="Pin",
            tip="Keep this boundary as a ghost, to compare the next with",
            checked=lambda: session.project.view.ghost,
            enabled=lambda: (
                session.project.view.ghost or (session.frame.solution and session.frame.layout.shows_features)
            ),
        ),
        Command(
            "dark", "&Dark theme", toggle_dark, "View", 300, ("Ctrl+Shift+D",), checked=lambda: session.theme.is_dark
        ),
    )
    QGuiApplication.styleHints().colorSchemeChanged.connect(session.follow_system_theme)


def _add_layers(window: Window) -> None:
    session = window.session

    def shown(layer: Layer) -> bool:
        return layer in session.project.view.layers

    def toggle(layer: Layer) -> None:
        session.show_layer(layer, not shown(layer))

    def possible(layer: Layer) -> object:
        return LAYERS[layer][3](session.frame)

    for layer, (text, short, tip, _) in LAYERS.items():
        window.commands.add(
            Command(
                f"layer_{layer}",
                text,
                partial(toggle, layer),
                "View/Layers",
                120 if short else 220,
                short=short,
                tip=tip,
                enabled=partial(possible, layer),
                checked=partial(shown, layer),
            )
        )
    common = [window.commands[f"layer_{layer}"] for layer, (_, short, _, _) in LAYERS.items() if short]
    window.model_panel.offer_layers(common, window.commands.menu("View/Layers"))


def _add_pages(window: Window) -> None:
    session = window.session

    def is_open(name: str) -> bool:
        return session.project.view.page == name

    def toggle(name: str) -> None:
        session.navigate(page=None if is_open(name) else name)
        page = window.sidebar.page
        ((page and page.focusProxy()) or window.canvas).setFocus()

    window.commands.add(
        *(
            Command(
                f"page_{name}",
                page.title,
                partial(toggle, name),
                "Explore",
                page.order,
                (page.keys,),
                tip=page.tip,
                checked=partial(is_open, name),
            )
            for name, page in PAGES.items()
        )
    )
