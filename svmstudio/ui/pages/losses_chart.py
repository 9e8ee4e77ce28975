"""The Losses page's charts: the losses with the points on them, and the objective as loss plus penalty."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from svmstudio.analysis.class_wording import binary_title
from svmstudio.analysis.pages import losses
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.core.arrays import Indices, Matrix
from svmstudio.core.numbers import show
from svmstudio.ui.canvas.session_plot import REACH
from svmstudio.ui.canvas.styles import point_size
from svmstudio.ui.charts.axis import NOT_NEGATIVE
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import DASHED, DOTTED, Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.page_chart import SessionChart
from svmstudio.ui.pages.point_marks import point_marker, point_signs
from svmstudio.ui.session import Session
from svmstudio.ui.theme import Theme
from svmstudio.ui.widgets import ARROWS, tooltip

# Points that share one of this many steps across the chart are drawn once for each class.
STEPS = 1000
MARGIN_TIP = "Against a point's margin m = y·f: " + "; ".join(
    f"{name} is {formula}" for name, (formula, _) in losses.MARGIN_LOSSES.items()
)
RESIDUAL_TIP = "Against a point's residual r = y − f: ε-insensitive is [|r| − ε]₊; absolute is |r|; squared is r²"
AXES_AND_TIPS = {
    "classify": ("a point's margin y·f(x)", MARGIN_TIP),
    "regress": ("residual y − f(x)", RESIDUAL_TIP),
    "novelty": ("f(x)", "A point's loss is [−f]₊: how far outside the frontier it lies"),
}
SHADED_PARTS = {"classify": "margin", "regress": "tube", "novelty": "novel"}


def _stroke(theme: Theme, index: int, name: str) -> Stroke:
    """Return the style of a loss. Each has its own dashes as well as its own colour."""
    others = {
        "misclassification": Stroke(theme.faint, 1.6),
        "binomial": Stroke(theme.good, 1.8, DASHED),
        "absolute": Stroke(theme.good, 1.8, DASHED),
        "exponential": Stroke(theme.bad, 2.2, DOTTED),
        "squared error": Stroke(theme.accent, 1.8, (13, 5)),
        "squared": Stroke(theme.accent, 1.8, (13, 5)),
    }
    if name in others:
        return others[name]
    # The model's own loss comes first. If that is a power of the hinge, the plain hinge follows.
    return Stroke(theme.ink, 2.6) if index == 0 else Stroke(theme.ink, 1.2, (2, 3))


class LossChart(SessionChart):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "The loss functions, with the training points marked on the model's loss", axes=True)
        self.up.limits = NOT_NEGATIVE
        self._problem = session.frame.binary.problem
        self.points: Matrix = np.empty((0, 2))
        """Each row's place on the model's loss."""
        self._out_of_view = 0, 0
        """How many training points lie to the left of the window, and how many to the right."""
        self._drawn: Indices = np.arange(0)
        """The rows that are drawn."""

    def show_problem(self, problem: ShownProblem) -> None:
        self._problem = problem
        data = problem.data
        axis, tip = AXES_AND_TIPS[data.task]
        curves = losses.losses_of(problem)
        places = losses.loss_arguments(problem)
        window = losses.loss_window(problem, places)
        left, right, _, _ = window
        with np.errstate(all="ignore"):
            self.points = np.column_stack([places, losses.own_loss(problem)(places)])
        rows = np.flatnonzero((places >= left) & (places <= right))
        self._out_of_view = int((places < left).sum()), int((places > right).sum())
        slots = np.full((2, STEPS + 1), -1)
        slots[(data.targets[rows] > 0).astype(int), ((places[rows] - left) / (right - left) * STEPS).astype(int)] = rows
        self._drawn = slots[slots >= 0]
        self.set_window(window)
        self.set_axes(axis, "loss")
        keys = tuple(LegendKey(name, _stroke(self.theme, index, name)) for index, name in enumerate(curves))
        self.set_header(ChartHeader(binary_title(self.session.project), keys=keys))
        self.setToolTip(tooltip(f"{tip}. Click a point to select it."))

    def draw_contents(self, sketch: Sketch) -> None:
        theme = self.theme
        problem = self._problem
        left, right, bottom, top = sketch.mapping.window
        data = problem.data
        regress = problem.data.task == "regress"
        low, high = (-problem.cost_form.tube, problem.cost_form.tube) if regress else (0, 1)
        if data.task == "novelty":
            low = left
            high = 0
        if problem.knows_cost_form or not regress:
            sketch.polygon([(low, bottom), (high, bottom), (high, top), (low, top)], theme.ink, 0.05)
            sketch.text(((low + high) / 2, top), SHADED_PARTS[data.task], theme.faint, anchor=(0.5, -0.2))
        at = np.union1d(np.linspace(left, right, 200), [low, high, -1e-9 * right])
        for index, (name, loss) in reversed(list(enumerate(losses.losses_of(problem).items()))):
            with np.errstate(over="ignore"):
                sketch.curve(np.column_stack([at, np.minimum(loss(at), 100 * top)]), _stroke(theme, index, name))
        size = point_size(len(data))
        selected = data.rows_of(self.session.project.view.selection)[:STEPS]
        halo = Marker("circle", size * 2 + 3, theme.tint(theme.accent, 0.3), Stroke(theme.accent, 1.5))
        sketch.markers(self.points[selected], halo)
        labels = point_signs(problem)[self._drawn]
        for y in (-1, 1):
            sketch.markers(self.points[self._drawn[labels == y]], point_marker(data, theme, y, max(size, 7)))
        for edge, count, words in zip((left, right), self._out_of_view, ("← {:,} more", "{:,} more →"), strict=True):
            if count:
                sketch.text((edge, 0), words.format(count), theme.faint, offset=(0, -28), backed=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        distances = np.hypot(*(self.mapping.to_pixels(self.points[self._drawn]) - event.position().toTuple()).T)
        is_near = distances.min(initial=np.inf) <= REACH * self.theme.scale
        self.select(int(self._problem.data.ids[self._drawn[distances.argmin()]]) if is_near else None, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Step the selection from point to point along the axis."""
        if event.key() not in (Qt.Key.Key_Left, Qt.Key.Key_Right) or not len(self._drawn):
            event.ignore()
            return
        ids = self._problem.data.ids[self._drawn[np.argsort(self.points[self._drawn, 0], kind="stable")]]
        chosen = np.flatnonzero(np.isin(ids, self.session.project.view.selection))
        index = (chosen[0] + ARROWS[Qt.Key(event.key())][0]) % len(ids) if len(chosen) else 0
        self.session.navigate(selection=(int(ids[index]),))


class SplitChart(SessionChart):
    contents_height = 2.0

    """The objective as one bar."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "The objective, split into loss and penalty")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setToolTip(
            tooltip(
                "The loss comes from the points' slack. The penalty is the regularisation term, which favours a flat f."
            )
        )
        self.split: losses.ObjectiveSplit | None = None
        self._message = ""

    def show_problem(self, problem: ShownProblem) -> None:
        self.split = losses.split_objective(problem)
        theme = self.theme
        say = self.session.say
        self._message = problem.why_unsolved or say("This kernel is indefinite here, so ‖β‖² is not defined.")
        header = ChartHeader("Objective = loss + penalty")
        if split := self.split:
            keys = (
                LegendKey(say(f"loss {split.loss_name} = {show(split.loss)}"), Marker("square", 12, theme.ink)),
                LegendKey(
                    say(f"penalty {split.penalty_name} = {show(split.penalty)}"), Marker("square", 12, theme.accent)
                ),
            )
            header = ChartHeader(
                f"Objective = {show(split.loss + split.penalty - split.reward)}. {split.remark}".rstrip(". "), keys=keys
            )
        self.set_header(header)
        self.setAccessibleDescription(" ".join([header.heading, *(key.text for key in header.keys)]))

    def draw_contents(self, sketch: Sketch) -> None:
        if not self.split:
            sketch.message(self._message)
            return
        total = self.split.loss + self.split.penalty
        if not 0 < total < np.inf:
            return
        share = self.split.loss / total
        for start, end, colour in ((0, share, self.theme.ink), (share, 1, self.theme.accent)):
            left = 0.012 + 0.976 * start
            right = 0.012 + 0.976 * end
            sketch.polygon([(left, 0.15), (right, 0.15), (right, 1), (left, 1)], colour)
            if end - start > 0.12:
                sketch.text(((left + right) / 2, 0.575), f"{end - start:.0%}", self.theme.paper, bold=True)
