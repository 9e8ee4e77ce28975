"""The View and Explore menus: zoom, layers, the pinned boundary, the theme and the further views."""

from functools import partial

from PySide6.QtGui import QGuiApplication

from svmstudio.core.tuning.recipe import Recipe
from svmstudio.project import editing
from svmstudio.project.view import Layer
from svmstudio.ui.commands import Command
from svmstudio.ui.documents.preferences import remember_theme
from svmstudio.ui.layers import LAYER_OPTIONS, layer_applies
from svmstudio.ui.pages.registry import GROUP_ICONS, VIEWS
from svmstudio.ui.probability_summary import PROBABILITIES_TIP, toggle_probabilities
from svmstudio.ui.theme import DARK, LIGHT
from svmstudio.ui.window import Window

ZOOM_STEP = 1.4


def install(window: Window) -> None:
    _add_view(window)
    _add_layers(window)
    _add_pages(window)


def _add_view(window: Window) -> None:
    session = window.session
    canvas = window.canvas

    def is_margin_view() -> bool:
        return session.project.view.projection == "margin"

    def toggle_margin_view() -> None:
        session.commit(
            session.project.with_view(projection="features" if is_margin_view() else "margin", window=None),
            "Change view",
        )

    def has_boundary() -> bool:
        frame = session.frame
        return bool(frame.solution or frame.tally) and frame.layout.shows_features and not frame.is_unfinished

    def toggle_pin() -> None:
        project = session.project
        session.commit(
            project.with_view(pinned=None) if project.view.pinned else editing.pinned(project), "Pin boundary"
        )

    def keep_present_model() -> None:
        from svmstudio.ui.keeping import keep_model

        keep_model(session, Recipe.of(session.project.settings))

    def toggle_dark() -> None:
        session.restyle((LIGHT if session.theme.is_dark else DARK).enlarged(session.theme.scale))
        remember_theme(session.theme)

    window.commands.add(
        Command(
            "fit_view",
            "&Fit the view to the points",
            partial(session.navigate, window=None),
            menu="View",
            order=10,
            keys=("0", "Ctrl+0"),
            icon="fit-to-screen-outline",
            short="Fit view",
        ),
        Command("zoom_in", "Zoom &in", partial(canvas.zoom, 1 / ZOOM_STEP), "View", 20, ("+", "=")),
        Command("zoom_out", "Zoom &out", partial(canvas.zoom, ZOOM_STEP), "View", 30, ("-",)),
        Command(
            "margin_view",
            "&Margin view",
            toggle_margin_view,
            "View",
            110,
            ("M",),
            checked=is_margin_view,
            tip="Place each point by f(x), which is exact for any kernel and any number of features",
        ),
        Command(
            "probabilities",
            "Pro&babilities",
            partial(toggle_probabilities, session),
            "View",
            125,
            ("Shift+P",),
            tip=PROBABILITIES_TIP,
            checked=lambda: session.project.has_probabilities,
            enabled=lambda: session.project.data.task == "classify",
        ),
        Command(
            "pin",
            "&Pin the boundary",
            toggle_pin,
            menu="View",
            order=130,
            keys=("K",),
            icon="pin-outline",
            short="Pin",
            tip="Keep this boundary on the canvas, to compare it with the next one",
            checked=lambda: session.project.view.pinned,
            enabled=lambda: session.project.view.pinned or has_boundary(),
        ),
        Command(
            "keep_model",
            "&Keep the model for comparison",
            keep_present_model,
            menu="View",
            order=135,
            keys=("Shift+K",),
            tip="Add this model to the Gallery's table of scores and ROC curves",
        ),
        Command(
            "dark", "&Dark theme", toggle_dark, "View", 300, ("Ctrl+Shift+D",), checked=lambda: session.theme.is_dark
        ),
    )
    QGuiApplication.styleHints().colorSchemeChanged.connect(window.use_preferred_theme)


def _add_layers(window: Window) -> None:
    session = window.session

    def shown(layer: Layer) -> bool:
        return layer in session.project.view.layers

    def toggle(layer: Layer) -> None:
        session.show_layer(layer, not shown(layer))

    def applies(layer: Layer) -> bool:
        return layer_applies(layer, session.frame)

    for layer, option in LAYER_OPTIONS.items():
        window.commands.add(
            Command(
                f"layer_{layer}",
                option.title,
                partial(toggle, layer),
                "View/Layers",
                120 if option.short_title else 220,
                short=option.short_title,
                tip=option.tip,
                enabled=partial(applies, layer),
                checked=partial(shown, layer),
            )
        )
    window.model_panel.layers.more.setMenu(window.commands.menu("View/Layers"))


def _add_pages(window: Window) -> None:
    workspace = window.workspace

    def is_open(name: str) -> bool:
        return window.sidebar.view_id == name and not window.sidebar.isHidden()

    def toggle(name: str) -> None:
        workspace.open_view("multipliers" if is_open(name) else name)

    window.commands.add(
        *(
            Command(
                f"page_{name}",
                entry.title,
                partial(toggle, name),
                "Explore",
                100 * list(GROUP_ICONS).index(entry.group),
                (entry.keys,) if entry.keys else (),
                tip=entry.tip,
                checked=partial(is_open, name),
            )
            for name, entry in VIEWS.items()
        )
    )
