"""The Derivation page: from the primal to the dual, a line at a time, with the open problem's numbers."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QGuiApplication, QHideEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout, QWidget

from svmstudio.analysis import scenes
from svmstudio.analysis.derivation.arguments import ARGUMENT_TITLES, Argument, argument_for, argument_remarks
from svmstudio.analysis.derivation.optimum import Optimum
from svmstudio.analysis.frame import Frame
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.canvas.point_layers import draw_lit_points
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.derivation_chart import DerivationChart
from svmstudio.ui.pages.machine_note import MachineNote
from svmstudio.ui.pages.page import Page, is_updating, scrolling_column
from svmstudio.ui.session import Session
from svmstudio.ui.view_controls import ViewControls
from svmstudio.ui.widgets import Choice, button, enable, label, tooltip

NUMBERS_TIP = "Show what each term comes to in the open problem, and the arithmetic point by point."


class DerivationPage(Page):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._optimum: Optimum | None = None
        self.topic: Choice[str] = Choice("Argument", (), self._go_to, "What is derived.")
        self.numbers = QCheckBox("Numbers")
        self.numbers.setToolTip(tooltip(NUMBERS_TIP))
        self.numbers.clicked.connect(lambda: self._navigate(has_numbers=self.numbers.isChecked()))
        self.chart = DerivationChart(self)
        self.chart.stepped.connect(self._step)
        self.chart.line_chosen.connect(self._go_to)
        self.chart.lit.connect(canvas.redraw)
        self.setFocusProxy(self.chart)
        canvas.overlays.append(self._light_points)
        self.remarks = label(role="faint", wrap=True)
        self.back = button("Back", "The line before (Left arrow, Page Up).", partial(self._step, -1))
        self.next = button("Next", "The next line (Right arrow, Page Down).", partial(self._step, 1))
        self._count = label(role="faint")
        self.copy = button("LaTeX", "Copy all of these lines as LaTeX, for your own notes or slides.", self._copy)
        top = QHBoxLayout()
        top.addWidget(self.topic, 1)
        top.addWidget(self.numbers)
        bottom = QHBoxLayout()
        for widget in (self.back, self.next, self._count):
            bottom.addWidget(widget)
        bottom.addStretch()
        bottom.addWidget(self.copy)
        body = QWidget()
        column = scrolling_column(body)
        column.addWidget(self.chart, 1)
        column.addWidget(self.remarks)
        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 4, 0, 0)
        whole.addWidget(MachineNote(session))
        whole.addWidget(ViewControls(session, top))
        whole.addWidget(body, 1)
        whole.addWidget(ViewControls(session, bottom))

    @property
    def argument(self) -> Argument:
        view = self.session.project.view
        return argument_for(self.session.frame.binary.problem, view.derivation.line, view.notation)

    @property
    def index(self) -> int:
        """The place of the present line in its argument."""
        return self.argument.index_of(self.session.project.view.derivation.line)

    def follow(self) -> None:
        session = self.session
        problem = session.frame.binary.problem
        argument = self.argument
        solution = problem.solution if argument.describes_problem else None
        if not (self._optimum and self._optimum.solution is solution):
            self._optimum = Optimum(problem.data, solution) if solution else None
        self.topic.set_options((name, session.say(title)) for name, title in ARGUMENT_TITLES.items())
        self.topic.show_value(argument.name)
        has_numbers = session.project.view.derivation.has_numbers
        self.numbers.setChecked(has_numbers)
        enable(self.back, self.index > 0, next_focus=self.chart)
        enable(self.next, self.index < len(argument.lines) - 1, next_focus=self.chart)
        self._count.setText(f"{self.index + 1} of {len(argument.lines)}")
        self.remarks.setText(session.say(argument_remarks(argument, problem)))
        self.remarks.setVisible(bool(self.remarks.text()))
        self.chart.updating = has_numbers and solution is not None and is_updating(session)
        with np.errstate(all="ignore"):
            self.chart.show_argument(argument, self._optimum)

    def can_advance(self, by: int) -> bool:
        """A scene that was captured at an argument's first line plays through it. Any other shows just its line."""
        project = self.session.project
        scene = scenes.current(project)
        if scene and self.argument.index_of(scene.state_at(project.step).view.derivation.line):
            return False
        return 0 <= self.index + by < len(self.argument.lines)

    def advance(self, by: int) -> None:
        self._step(by)

    def hideEvent(self, event: QHideEvent) -> None:
        self.canvas.redraw()

    def _step(self, by: int) -> None:
        """Go so many lines on, if there is such a line."""
        lines = self.argument.lines
        if 0 <= self.index + by < len(lines):
            self._go_to(lines[self.index + by].id)

    def _go_to(self, line_id: str) -> None:
        self._navigate(line=line_id)

    def _navigate(self, **changes: Any) -> None:
        self.session.navigate(derivation=replace(self.session.project.view.derivation, **changes))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.argument.as_latex())
        self.session.noticed.emit(f"Copied {len(self.argument.lines)} lines as LaTeX. They need the amsmath package.")

    def _light_points(self, sketch: Sketch, frame: Frame) -> None:
        if self.isVisible() and len(self.chart.lit_points):
            draw_lit_points(sketch, frame, np.isin(frame.project.data.ids, self.chart.lit_points))
