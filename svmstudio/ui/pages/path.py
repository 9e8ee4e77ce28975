"""The path over C. Dragging along it, or playing it, moves the model on the canvas."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QToolButton, QVBoxLayout

from svmstudio.analysis.pages.path import PathCurves, curves_of, trace
from svmstudio.analysis.wording import class_title, state_titles
from svmstudio.core.numbers import show
from svmstudio.core.settings import Settings
from svmstudio.core.trade_off import with_cost, without_cost
from svmstudio.core.tuning.path import MOST_LOCATED, Change, CostPath
from svmstudio.project.project import Project
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.pages.path_chart import CountChart, MultiplierChart, WidthChart
from svmstudio.ui.pages.study import StudyPage, present_cost
from svmstudio.ui.session import Session
from svmstudio.ui.theme import icon
from svmstudio.ui.widgets import Choice, KeyPause, button, label, tooltip

FRAME_MS = 33
PLAY_FRAMES = 270
KEY_STEPS = 60
# A jump to a change lands this far beyond it, so that the canvas shows the new state and not the tie.
OVERSTEP = 1.002
MOST_LISTED = 2
HELP = "Drag along the charts to move C. Shift-click a curve to select its point."


class PathPage(StudyPage[PathCurves]):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas, trace, curves_of)
        self._slid: Settings | None = None
        """What this page last previewed, while its gesture lasts."""
        self._dragging = False
        self._playhead = 0.0
        self._shown: object = None
        self._player = QTimer(self, interval=FRAME_MS)
        self._player.timeout.connect(self._advance)
        self._key_pause = KeyPause(self, self._settle)
        self.play_button = button("Play", "Raise C steadily, with the canvas following.", self._play_or_pause)
        self.back_button = self._jump_button("Previous change", -1)
        self.on_button = self._jump_button("Next change", 1)
        self.measure = Choice("Height of the curves", (), self._choose_measure, "Each multiplier, or its part of C.")
        for widget in (self.play_button, self.back_button, self.on_button, self.measure):
            self.controls.addWidget(widget)
        self.controls.addStretch()
        self.multipliers = MultiplierChart(session.theme)
        self.multipliers.picked.connect(lambda number: session.navigate(selection=(number,)))
        self.widths = WidthChart(session.theme)
        self.counts = CountChart(session.theme)
        stack = QVBoxLayout()
        stack.setSpacing(0)
        for chart, stretch in ((self.multipliers, 10), (self.widths, 3), (self.counts, 7)):
            chart.setMinimumHeight(max(60, 14 * stretch))
            chart.plotItem.showAxis("bottom", chart is self.counts)
            chart.grabbed.connect(self._grab)
            chart.dragged.connect(self._drag)
            chart.dropped.connect(self._drop)
            chart.stepped.connect(self._step)
            chart.pressed.connect(self._play_or_pause)
            chart.left.connect(self._key_pause.finish)
            stack.addWidget(chart, stretch)
        self.setFocusProxy(self.multipliers)
        self.readout = label(wrap=True)
        self.column.addLayout(stack, 1)
        self.column.addWidget(self.readout)
        session.changed.connect(self._let_go_if_overruled)

    def question(self, project: Project) -> object:
        return without_cost(project.settings)

    def present(self) -> None:
        curves = self.result
        usable = self.usable
        theme = self.session.theme
        view = self.session.project.view
        charts = (self.multipliers, self.widths, self.counts)
        shown = curves, self.warning, self.multipliers.relative, view.notation, theme
        if shown != self._shown:
            self._shown = shown
            self._arrange(curves)
            self.back_button.setIcon(icon("skip-previous", theme.ink, theme))
            self.on_button.setIcon(icon("skip-next", theme.ink, theme))
        self.multipliers.message = self.message
        if curves:
            self.multipliers.selected = curves.path.data.rows_of(view.selection if usable else ())
        for chart in charts:
            chart.cost = present_cost(self.session.frame)
            chart.redraw()
        self.play_button.setText("Pause" if self._player.isActive() else "Play")
        self.play_button.setEnabled(bool(usable))
        self.back_button.setEnabled(self._neighbour(-1) is not None)
        self.on_button.setEnabled(self._neighbour(1) is not None)
        self.readout.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.readout.setText(self._sentence(usable.path) if usable else "")

    def hideEvent(self, event: QHideEvent) -> None:
        # The session is in the middle of announcing the turn of the page, so the commit waits for that to end.
        QTimer.singleShot(0, self, self._settle)

    def _jump_button(self, name: str, way: int) -> QToolButton:
        jumper = QToolButton()
        jumper.setAccessibleName(name)
        jumper.setToolTip(tooltip(f"{name}: where a point changes state."))
        jumper.clicked.connect(lambda: self._jump(way))
        return jumper

    def _arrange(self, curves: PathCurves | None) -> None:
        say = self.session.say
        regress = curves is not None and curves.path.data.task == "regress"
        names = [(True, say("μ / C")), (False, say("μ"))]
        self.measure.set_options(names)
        self.measure.show_value(self.multipliers.relative)
        heights = ("(μ − μ*) / C", "|μ − μ*|") if regress else ("μ / C", "μ")
        self.multipliers.show_curves(curves, "", say(heights[not self.multipliers.relative]))
        self.widths.show_curves(curves, "", say("2/‖β‖") if regress else "width")
        self.counts.show_curves(curves, "cost C", "")
        self.multipliers.set_header(self._header(curves) if curves else ChartHeader())
        titles = "support vectors", "outside the tube" if regress else "training errors"
        self.counts.set_header(ChartHeader(keys=tuple(map(LegendKey, titles, self.counts.strokes()))))
        charts = (self.multipliers, self.widths, self.counts)
        width = max(chart.up.maximumWidth() for chart in charts)
        for chart in charts:
            chart.align_axis(width)
        self.widths.setVisible(bool(curves))
        self.counts.setVisible(bool(curves))

    def _header(self, curves: PathCurves) -> ChartHeader:
        path = curves.path
        theme = self.session.theme
        names = [class_title(path.data, 1), class_title(path.data, -1)]
        if path.data.task == "regress":
            names = ["above the fit", "below"]
        keys = [LegendKey(name, Stroke(theme.of_class(sign), 2)) for name, sign in zip(names, (1, -1), strict=True)]
        if path.hard_cost:
            swatch = Marker("square", 13, theme.tint(theme.good, 0.25))
            keys.append(LegendKey(f"hard margin from C = {show(path.hard_cost)}", swatch))
        warnings = [self.warning]
        if curves.left_out:
            warnings.append(f"{curves.left_out:,} of the curves are left out. Select a point to see its own.")
        if path.unsolved:
            warnings.append("The gaps are costs at which the optimum was not reached.")
        return ChartHeader(warning=" ".join(filter(None, warnings)), keys=tuple(keys))

    def _sentence(self, path: CostPath) -> str:
        if path.progress < 1:
            return HELP
        if path.changes is None:
            if len(path.data) > MOST_LOCATED:
                return f"With over {MOST_LOCATED:,} training points, changes of state are not marked."
            return "This kernel is indefinite, so the solution may jump, and changes of state are not marked."
        passed = path.changes[: self._place(path.changes)]
        if not passed:
            return HELP
        last = [change for change in passed[-50:] if change.cost == passed[-1].cost]
        titles = state_titles(path.data, path.settings)
        moves = (f"#{path.data.ids[c.row]} “{titles[c.before]}” → “{titles[c.after]}”" for c in last[:MOST_LISTED])
        more = ", and more" if len(last) > MOST_LISTED else ""
        return f"Last change, at C = {show(passed[-1].cost)}: {', '.join(moves)}{more}.\n{HELP.split('. ')[0]}."

    def _choose_measure(self, relative: bool) -> None:
        self.multipliers.relative = relative
        self.follow()

    def _place(self, changes: tuple[Change, ...]) -> int:
        """Return how many changes lie at or below the present C."""
        return bisect_right(changes, present_cost(self.session.frame) or 0, key=lambda change: change.cost)

    def _neighbour(self, way: int) -> int | None:
        """Return the index of the next change in this direction, other than the one that C stands just beyond."""
        changes = (self.usable and self.usable.path.changes) or ()
        index = self._place(changes)
        cost = present_cost(self.session.frame) or 0
        if way < 0:
            if index and cost <= changes[index - 1].cost * OVERSTEP:
                index = bisect_left(changes, changes[index - 1].cost, key=lambda change: change.cost)
            index -= 1
        return index if 0 <= index < len(changes) else None

    def _jump(self, way: int) -> None:
        index = self._neighbour(way)
        curves = self.usable
        if index is None or not curves or not curves.path.changes:
            return
        self._settle()
        changes = curves.path.changes
        at = curves.path.changes[index].cost
        following = next((change.cost for change in changes[index:] if change.cost > at), math.inf)
        numbers = tuple(int(curves.path.data.ids[change.row]) for change in changes if change.cost == at)
        self.session.navigate(selection=numbers)
        self.session.commit(self._at(min(at * OVERSTEP, (at + following) / 2)), "Go to a change of state")

    def _at(self, cost: float) -> Project:
        project = self.session.project
        return replace(project, settings=with_cost(project.settings, cost))

    def _position(self) -> float:
        left, right, _, _ = self.multipliers.mapping.window
        cost = present_cost(self.session.frame)
        return min(max(math.log10(cost), left), right) if cost else left

    def _slide(self, position: float) -> None:
        """Preview the model at this log C."""
        if self.usable:
            left, right, _, _ = self.multipliers.mapping.window
            project = self._at(float(f"{10 ** min(max(position, left), right):.3g}"))
            self._slid = project.settings
            self.session.preview(project)

    def _grab(self, position: float) -> None:
        self._settle()
        self._dragging = True
        self._slide(position)

    def _drag(self, position: float) -> None:
        if self._dragging:
            self._slide(position)

    def _drop(self) -> None:
        if self._dragging:
            self._settle()

    def _step(self, across: int, up: int) -> None:
        if up:
            self._jump(up)
            return
        left, right, _, _ = self.multipliers.mapping.window
        self._player.stop()
        self._slide(self._position() + across * (right - left) / KEY_STEPS)
        self._key_pause.start()

    def _play_or_pause(self) -> None:
        playing = self._player.isActive()
        self._settle()
        if self.usable and not playing:
            left, right, _, _ = self.multipliers.mapping.window
            position = self._position()
            self._playhead = position if position < right - (right - left) / 10 else left
            self._player.start()
            self._slide(self._playhead)

    def _advance(self) -> None:
        left, right, _, _ = self.multipliers.mapping.window
        if self._playhead >= right:
            self._settle()
        elif not self.session.frame.is_behind:
            self._playhead += (right - left) / PLAY_FRAMES
            self._slide(self._playhead)

    def _let_go(self) -> None:
        self._player.stop()
        self._key_pause.stop()
        self._slid = None
        self._dragging = False

    def _settle(self) -> None:
        """End the gesture, as one step to undo."""
        slid = self._slid
        self._let_go()
        if slid:
            self.session.commit(self.session.project, "Move along the path")

    def _let_go_if_overruled(self) -> None:
        """Escape, an undo or an edit elsewhere ends this page's gesture."""
        session = self.session
        if self._slid and not (session.in_gesture and session.project.settings is self._slid and not self.is_stale):
            self._let_go()
