"""The Path over C page. Dragging along it, or playing it, moves the model on the canvas."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QToolButton, QVBoxLayout

from svmstudio.analysis.class_wording import machine_title
from svmstudio.analysis.pages.path import (
    NU_HINT,
    PathCurves,
    at_cost,
    changes_at,
    cost_just_beyond,
    curves_of,
    describe_last_change,
    neighbouring_change,
    path_settings,
    present_cost,
    trace,
)
from svmstudio.analysis.wording import class_title, model_summary
from svmstudio.core.formulations.base import COST
from svmstudio.core.multiclass import Sides
from svmstudio.core.numbers import show
from svmstudio.core.tuning.path import StateChange
from svmstudio.project.machines import binary_sides
from svmstudio.project.project import Project
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.pages.path_chart import CountChart, MultiplierChart, WidthChart
from svmstudio.ui.pages.path_scrubber import PathScrubber
from svmstudio.ui.pages.study import StudyPage
from svmstudio.ui.session import Session
from svmstudio.ui.theme import icon
from svmstudio.ui.widgets import Choice, button, label, tooltip


class PathPage(StudyPage[PathCurves]):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas, trace, curves_of)
        self._shown: object = None
        self.multipliers = MultiplierChart(session.theme)
        self._scrubber = PathScrubber(self, self.multipliers)
        self.play_button = button("Play", "Raise C steadily, with the canvas following.", self._scrubber.play_or_pause)
        self.previous_button = self._jump_button("Previous change", -1)
        self.next_button = self._jump_button("Next change", 1)
        self.measure = Choice(
            "Height of the curves", (), self._choose_measure, "Each multiplier, or the multiplier divided by C."
        )
        for widget in (self.play_button, self.previous_button, self.next_button, self.measure):
            self.controls.addWidget(widget)
        self.controls.addStretch()
        self.multipliers.picked.connect(lambda number: session.navigate(selection=(number,)))
        self.widths = WidthChart(session.theme)
        self.counts = CountChart(session.theme)
        stack = QVBoxLayout()
        stack.setSpacing(0)
        for chart, stretch in ((self.multipliers, 10), (self.widths, 3), (self.counts, 7)):
            chart.setMinimumHeight(max(60, 14 * stretch))
            chart.across.setVisible(chart is self.counts)
            chart.grabbed.connect(self._scrubber.start_drag)
            chart.dragged.connect(self._scrubber.drag)
            chart.dropped.connect(self._scrubber.end_drag)
            chart.stepped.connect(self._step)
            chart.pressed.connect(self._scrubber.play_or_pause)
            chart.focus_lost.connect(self._scrubber.end_steps)
            stack.addWidget(chart, stretch)
        self.setFocusProxy(self.multipliers)
        self.readout = label(wrap=True)
        self.column.addLayout(stack, 1)
        self.column.addWidget(self.readout)

    def model_name(self) -> str:
        if not self.studied:
            return ""
        phrases = model_summary(self.studied.settings.without_cost()).split(", ")
        return ", ".join("as C varies" if phrase.startswith("C = ") else phrase for phrase in phrases)

    @property
    def subject(self) -> Project:
        return self.session.frame.binary.project

    @property
    def topic(self) -> object:
        return super().topic, binary_sides(self.session.project)

    def dependencies(self, project: Project) -> object:
        return path_settings(project.settings)

    def show_result(self) -> None:
        curves = self.result
        usable = self.usable
        theme = self.session.theme
        view = self.session.project.view
        charts = (self.multipliers, self.widths, self.counts)
        shown = curves, self.warning, self.multipliers.relative, view.notation, theme
        if shown != self._shown:
            self._shown = shown
            self._show_curves(curves)
            self.previous_button.setIcon(icon("skip-previous", theme.ink, theme))
            self.next_button.setIcon(icon("skip-next", theme.ink, theme))
        self.multipliers.message = self.message
        if curves:
            self.multipliers.selected = curves.path.data.rows_of(view.selection if usable else ())
        cost = present_cost(self.session.frame)
        for chart in charts:
            chart.cost = cost
            chart.redraw()
        self.play_button.setText("Pause" if self._scrubber.is_playing else "Play")
        self.play_button.setEnabled(bool(usable))
        self.previous_button.setEnabled(self._neighbour(-1) is not None)
        self.next_button.setEnabled(self._neighbour(1) is not None)
        # The height is fixed so that the charts do not jump, and a narrow page needs one more line.
        lines = 2 if self.width() >= 36 * self.session.theme.text_px else 3
        self.readout.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 1))
        if self.subject.settings.formulation.tuned_parameter is COST:
            self.readout.setText(describe_last_change(usable.path, cost or 0) if usable else "")
        else:
            self.readout.setText(NU_HINT if usable else "")

    def hideEvent(self, event: QHideEvent) -> None:
        # The session is still announcing the change of page, so the commit waits for that to end.
        QTimer.singleShot(0, self, self._scrubber.commit)

    def _jump_button(self, name: str, direction: int) -> QToolButton:
        jump = QToolButton()
        jump.setAccessibleName(name)
        jump.setToolTip(tooltip(f"{name}: where a point changes state."))
        jump.clicked.connect(lambda: self._jump(direction))
        return jump

    def _show_curves(self, curves: PathCurves | None) -> None:
        say = self.session.say
        regress = curves is not None and curves.path.data.task == "regress"
        self.measure.set_options([(True, say("μ / C")), (False, say("μ"))])
        self.measure.show_value(self.multipliers.relative)
        if self.multipliers.relative:
            height_title = "(μ − μ*) / C" if regress else "μ / C"
        else:
            height_title = "|μ − μ*|" if regress else "μ"
        self.multipliers.show_curves(curves, "", say(height_title))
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
        heading = (
            f"The machine {machine_title(path.data, Sides(0, 1))}" if self.session.project.data.is_multiclass else ""
        )
        return ChartHeader(heading, " ".join(filter(None, warnings)), keys=tuple(keys))

    def _choose_measure(self, relative: bool) -> None:
        self.multipliers.relative = relative
        self.follow()

    def _neighbour(self, direction: int) -> StateChange | None:
        cost = present_cost(self.session.frame) or 0
        return neighbouring_change(self.usable.path, cost, direction) if self.usable else None

    def _jump(self, direction: int) -> None:
        """Move C just beyond the next change of state in this direction, and select the points that change."""
        change = self._neighbour(direction)
        if not (change and self.usable):
            return
        path = self.usable.path
        self._scrubber.commit()
        self.session.navigate(selection=tuple(int(path.data.ids[each.row]) for each in changes_at(path, change.cost)))
        self.session.commit(at_cost(self.session.project, cost_just_beyond(path, change)), "Go to a change of state")

    def _step(self, across: int, up: int) -> None:
        if up:
            self._jump(up)
        else:
            self._scrubber.step(across)
