"""The canvas's layers as they are offered to the user, and a tick box for one."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QCheckBox

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.projection import Layout
from svmstudio.project.view import Layer
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import tooltip

TRUE_LENGTHS = " It is drawn only for a linear kernel without scaling, where lengths on the canvas are true."


@dataclass(frozen=True)
class LayerOption:
    title: str
    short_title: str
    """The text of its tick box in the Model panel. A layer with none is only in the menu."""
    tip: str
    applies: Callable[[Frame], bool] = lambda _: True


def _has_regions(frame: Frame) -> bool:
    return frame.project.data.task != "regress"


def _has_margin(frame: Frame) -> bool:
    return frame.project.data.task != "novelty"


def _shows_lengths(frame: Frame) -> bool:
    return frame.shows_lengths


def _shows_lengths_between_classes(frame: Frame) -> bool:
    return frame.shows_lengths and _has_margin(frame)


def _is_whole_plane(frame: Frame) -> bool:
    return _has_margin(frame) and frame.is_editable and frame.layout is Layout.PLANE


LAYER_OPTIONS: dict[Layer, LayerOption] = {
    "field": LayerOption("Shading by f(x)", "Shading", "Colour each place by f(x).", _has_regions),
    "band": LayerOption("Margin band", "Band", "Shade the margin, or the regression's tube.", _has_margin),
    "margins": LayerOption(
        "H₊₁ and H₋₁", "H₊₁, H₋₁", "The curves f = +1 and f = −1, or the tube's edges.", _has_margin
    ),
    "support": LayerOption(
        "Support vectors", "Rings", "Ring the support vectors, which have μ > 0. A cross marks a misclassified point."
    ),
    "ring_size": LayerOption("Ring size by μ", "Size by μ", "A ring grows with its multiplier."),
    "numbers": LayerOption("Point numbers", "Numbers", "Number the points, while at most 300 are in sight."),
    "slack": LayerOption(
        "Slack",
        "Slack ξ",
        "Join each point to the margin that it falls short of." + TRUE_LENGTHS,
        lambda frame: frame.shows_slack,
    ),
    "width": LayerOption(
        "Margin width", "Width", "The width 2/‖β‖ as a dimension line." + TRUE_LENGTHS, _shows_lengths_between_classes
    ),
    "arrow": LayerOption(
        "β's arrow", "β's arrow", "β is perpendicular to the boundary." + TRUE_LENGTHS, _shows_lengths
    ),
    "hulls": LayerOption(
        "Convex hulls",
        "Hulls",
        "The hulls, or with ν the reduced hulls, and their closest pair or a point in both." + TRUE_LENGTHS,
        _shows_lengths_between_classes,
    ),
    "forces": LayerOption(
        "Forces",
        "",
        "Each support vector's force μyβ/‖β‖ on the boundary." + TRUE_LENGTHS,
        _shows_lengths_between_classes,
    ),
    "errors": LayerOption(
        "Misclassified points",
        "",
        "Put a large mark round each misclassified point, test points included.",
        lambda frame: frame.project.data.task == "classify",
    ),
    "boundary": LayerOption("Boundary", "", "The curve f = 0, or the regression's fit."),
    "grid": LayerOption("Grid", "", "The grid that points snap to."),
    "class_rows": LayerOption(
        "A row for each class",
        "",
        "Take the classes off the number line, so that their points cannot hide each other.",
        lambda frame: frame.layout is Layout.LINE and frame.project.data.task == "classify",
    ),
    "legend": LayerOption("Caption and legend", "", "Name the model and the symbols above the plot."),
    "truth": LayerOption(
        "True boundary",
        "",
        "The boundary that the example was drawn from.",
        lambda frame: bool(frame.project.view.truth) and frame.is_editable,
    ),
    "share": LayerOption(
        "The selected point's term of f",
        "",
        "Shade by one support vector's term μyK.",
        lambda frame: frame.layout is Layout.PLANE,
    ),
    "logistic": LayerOption("Logistic regression", "", "Its boundary moves when any point does.", _is_whole_plane),
    "lda": LayerOption(
        "Linear discriminant analysis", "", "Its boundary comes from the classes' means and spread.", _is_whole_plane
    ),
}


_WHOLE_MODEL_LAYERS = ("field", "boundary", "support", "numbers", "grid", "legend", "class_rows")


def layer_applies(layer: Layer, frame: Frame) -> bool:
    """Return whether a layer can be drawn. Margins, slack and the like belong to one machine."""
    if frame.shows_whole_model and layer not in _WHOLE_MODEL_LAYERS:
        return False
    return LAYER_OPTIONS[layer].applies(frame.shown)


class LayerBox(QCheckBox):
    """A tick box that shows or hides one layer. Its texts are given in the default notation."""

    def __init__(self, session: Session, layer: Layer, text: str, tip: str) -> None:
        super().__init__()
        self._session = session
        self._layer = layer
        self._text = text
        self._tip = tip
        self._notation = ""
        self.clicked.connect(lambda: session.show_layer(layer, self.isChecked()))
        session.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        view = self._session.project.view
        self.setChecked(self._layer in view.layers)
        if view.notation != self._notation:
            self._notation = view.notation
            self.setText(self._session.say(self._text))
            self.setToolTip(tooltip(self._session.say(self._tip)))
