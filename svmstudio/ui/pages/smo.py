"""The page "Solve it yourself". While it is open, the whole window shows the state after the user's steps of SMO."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QElapsedTimer, QModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from svmstudio.analysis.class_wording import machine_title
from svmstudio.analysis.smo.points_table import points_table
from svmstudio.analysis.smo.state import SmoState
from svmstudio.analysis.smo.wording import advice, forces_note, hindrance, violators_text
from svmstudio.analysis.wording import HIDDEN
from svmstudio.core.formulations.base import CostForm
from svmstudio.core.numbers import show
from svmstudio.core.smo.solver import why_not_smo
from svmstudio.project.machines import binary_sides
from svmstudio.project.smo_work import SmoTab
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.page import Page, scrolling_column
from svmstudio.ui.pages.report_view import ReportView
from svmstudio.ui.pages.smo_arithmetic import ArithmeticChart
from svmstudio.ui.pages.smo_chart import SmoChart
from svmstudio.ui.pages.smo_controls import SmoControls
from svmstudio.ui.pages.smo_forces import BalanceChart
from svmstudio.ui.pages.smo_parabola import ParabolaChart
from svmstudio.ui.pages.smo_planes import BoxChart, DualChart
from svmstudio.ui.pages.smo_progress import GapChart, ObjectivesChart
from svmstudio.ui.pages.smo_rules import RulesChart
from svmstudio.ui.pages.smo_stepper import SmoStepper
from svmstudio.ui.paint_delay import delay_next_paint
from svmstudio.ui.session import Session
from svmstudio.ui.view_controls import ViewControls
from svmstudio.ui.widgets import button, label, set_style_property

# In text heights.
SIDE_BY_SIDE_WIDTH = 64
# While SMO plays quickly, the canvas shows every state, and this page is drawn at most this often.
CHART_FRAME_MS = 40
TABS: dict[SmoTab, tuple[str, str]] = {
    "step": ("Step", "The pair's box and parabola, and the step's arithmetic."),
    "points": ("Points", "Each point's multiplier and KKT condition, with the worst violator first."),
    "progress": ("Progress", "The primal and dual objectives, and the duality gap, at each step."),
    "dual": ("Dual", "The dual's contours over the feasible region, with the path taken."),
    "forces": ("Forces", "Each multiplier as a force on a linear boundary."),
    "rules": ("Compare", "How many steps each way of choosing pairs needs."),
}


class _Obstacle(NamedTuple):
    """Why no steps can be taken, and what would allow them."""

    text: str
    remedy: str = ""
    apply: Callable[[], object] | None = None


class SmoPage(Page):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._shown: object = None
        self._since_charts = QElapsedTimer()
        self._since_charts.start()
        self.stepper = SmoStepper(self)
        self.stepper.playing_changed.connect(self.follow_if_visible)
        self.controls = SmoControls(session, self.stepper)
        self.advice = label(role="notice", wrap=True)
        self.remedy = button("", "", self._apply_remedy)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setStyleSheet("QTabBar::tab { padding: 5px 7px; }")
        self.tabs.setAccessibleName("Part of the view")
        for index, (title, tip) in enumerate(TABS.values()):
            self.tabs.addTab(title)
            self.tabs.setTabToolTip(index, tip)
        self.tabs.currentChanged.connect(lambda index: self.stepper.show_tab(list(TABS)[index]))
        self._stack = QStackedWidget()
        self._sheets: dict[SmoTab, QWidget] = {}
        self._work_area = QWidget()
        parts = QVBoxLayout(self._work_area)
        parts.setContentsMargins(0, 0, 0, 0)
        parts.setSpacing(2)
        parts.addWidget(ViewControls(session, self.tabs))
        parts.addWidget(self._stack, 1)
        column = scrolling_column(self)
        column.setSpacing(2)
        column.addWidget(self.controls)
        column.addWidget(self.advice)
        column.addWidget(self.remedy, 0, Qt.AlignmentFlag.AlignLeft)
        column.addWidget(self._work_area, 1)
        column.addStretch()
        self.setFocusProxy(self.controls.best)
        session.changed.connect(self._show_picked_pair)
        self._selection = session.project.view.selection

    def follow(self) -> None:
        session = self.session
        frame = session.frame
        view = frame.project.view
        state = frame.smo
        shown = state, view.smo_display, view.smo.rule, view.notation, session.theme, self.stepper.is_playing
        if state and shown == self._shown and not (view.smo_display.tab == "rules" or frame.is_behind):
            return
        if state and self.stepper.is_playing_quickly and self._since_charts.elapsed() < CHART_FRAME_MS:
            return
        self._since_charts.restart()
        obstacle = None if state else self._obstacle()
        if not (state or obstacle):
            return
        self.controls.setVisible(state is not None)
        self._work_area.setVisible(state is not None)
        self.remedy.setVisible(bool(obstacle and obstacle.apply))
        if obstacle:
            self._say(obstacle.text, "notice")
            self.advice.show()
            self.remedy.setText(obstacle.remedy)
        elif state:
            self.controls.show_state(state)
            if shown != self._shown or view.smo_display.tab == "rules":
                self._show_state(state)
        self._shown = shown

    def model_name(self) -> str:
        state = self.session.frame.smo
        if not state or self.session.project.view.smo_display.tab == "rules":
            return super().model_name()
        ending = "unfinished, not the solution" if self.session.frame.is_unfinished else "solved"
        return f"{super().model_name()}, SMO after step {state.count:,}: {ending}"

    def can_advance(self, by: int) -> bool:
        """A scene plays the recorded steps that follow the one it was captured at. Elsewhere SMO runs to its end."""
        project = self.session.project
        if project.scenes:
            return not self.session.frame.is_hidden and self._clicked_position(by) is not None
        state = self.session.frame.smo
        if not state:
            return False
        return project.view.smo.position > 0 if by < 0 else state.count < state.total or self.stepper.has_best_step

    def advance(self, by: int) -> None:
        state = self.session.frame.smo
        work = self.session.project.view.smo
        if self.session.project.scenes:
            self.stepper.go_to(self._clicked_position(by) or 0, "Go to another step")
        elif state and work.position + by <= min(work.total, state.total):
            self.stepper.step_by(by)
        else:
            self.stepper.best_step()

    def _clicked_position(self, by: int) -> int | None:
        project = self.session.project
        first = project.scenes[project.scene].state_at(project.step).view.smo.position
        return project.view.smo.clicked_position(first, by)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.stepper.is_playing:
            self.stepper.finish()

    def _sheet(self, tab: SmoTab) -> QWidget:
        """Return a tab's widget, which is made when it is first shown."""
        if tab not in self._sheets:
            delay_next_paint(self)
            sheet = self._sheets[tab] = QWidget(self._stack)
            column = QVBoxLayout(sheet)
            column.setContentsMargins(0, 0, 0, 0)
            column.setSpacing(0)
            for widget, stretch in self._make_parts(tab):
                column.addWidget(widget, stretch)
            self._arrange()
            self._stack.addWidget(sheet)
        return self._sheets[tab]

    def _make_parts(self, tab: SmoTab) -> list[tuple[QWidget, int]]:
        """Return a tab's parts, each with its share of the room."""
        session = self.session
        stepper = self.stepper
        match tab:
            case "step":
                self.parabola = ParabolaChart(session, stepper)
                self.arithmetic = ArithmeticChart(session, stepper)
                return [(_side_by_side(BoxChart(session, stepper), self.parabola), 5), (self.arithmetic, 3)]
            case "points":
                self.table = ReportView(session, "Multipliers and KKT conditions, worst violator first")
                self.table.setSelectionMode(ReportView.SelectionMode.NoSelection)
                self.table.clicked.connect(self._pick)
                return [(self.table, 1)]
            case "progress":
                self.objectives = ObjectivesChart(session, stepper)
                self.gap = GapChart(session, stepper)
                return [(self.objectives, 3), (self.gap, 2)]
            case "dual":
                return [(DualChart(session, stepper), 1)]
            case "forces":
                forces = BalanceChart(session, stepper, of_torques=False)
                torques = BalanceChart(session, stepper, of_torques=True)
                self._forces_note = label(role="faint", wrap=True)
                return [(forces, 1), (torques, 1), (self._forces_note, 0)]
            case "rules":
                return [(RulesChart(self, stepper), 1)]

    def _arrange(self) -> None:
        """Put a tab's parts side by side where the page is wide, as when it fills the window."""
        is_wide = self.width() >= SIDE_BY_SIDE_WIDTH * self.session.theme.text_px
        for tab in self._sheets.keys() & {"step", "progress"}:
            layout = self._sheets[tab].layout()
            assert isinstance(layout, QBoxLayout)
            layout.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)

    def _show_state(self, state: SmoState) -> None:
        session = self.session
        frame = session.frame.shown
        view = frame.project.view
        is_linear = frame.project.settings.kernel.is_linear
        tab = view.smo_display.tab if is_linear or view.smo_display.tab != "forces" else "step"
        with QSignalBlocker(self.tabs):
            self.tabs.setTabVisible(list(TABS).index("forces"), is_linear)
            self.tabs.setCurrentIndex(list(TABS).index(tab))
        self._stack.setCurrentWidget(self._sheet(tab))
        self._advise(state)
        if tab == "progress":
            self.gap.setVisible(state.has_primal)
        if tab == "points":
            solution = frame.solution
            table = points_table(frame.analysed_data, solution, state, view.notation) if solution else None
            self.table.show_table(table)
        if tab == "forces":
            self._forces_note.setText(session.say(forces_note(is_drawn=frame.shows_lengths)))
        for chart in self._sheets[tab].findChildren(SmoChart):
            chart.show_state(state)

    def _advise(self, state: SmoState) -> None:
        """A projector has room for one line only: the objectives, unless something hinders the next step."""
        if self.stepper.dragged:
            return
        session = self.session
        picked = len(session.project.view.selection)
        warning = hindrance(state, picked)
        usual = violators_text(state) if self.stepper.is_playing else advice(state, picked)
        self._say(warning or usual, "warning" if warning else "notice")
        is_presenting = session.theme.scale > 1
        self.advice.setVisible(bool(warning) or not is_presenting)
        self.controls.objectives.setVisible(not (warning and is_presenting))

    def _say(self, text: str, role: str) -> None:
        self.advice.setText(self.session.say(text))
        set_style_property(self.advice, "role", role)

    def _obstacle(self) -> _Obstacle | None:
        """Return why there is no state, or None if it is only still to come."""
        session = self.session
        frame = session.frame
        if frame.is_hidden:
            text = f"{HIDDEN} Once it is revealed, this view shows your own steps, and the others the optimum."
            return _Obstacle(text, "Reveal", lambda: session.navigate(hide_answer=False))
        if frame.shows_whole_model:
            sides = binary_sides(frame.project)
            remedy = f"Solve {machine_title(frame.project.data, sides)}".replace("&", "&&")
            text = "SMO solves one machine. Choose one in the list above."
            return _Obstacle(text, remedy, lambda: session.choose_machine(sides))
        project = frame.shown.project
        if not (reason := why_not_smo(project.data, project.settings)):
            return None if frame.is_behind else _Obstacle("SMO cannot start on this problem. The verdict says why.")
        formulation = project.settings.formulation
        if project.data.task != "classify" or formulation.missing_points(project.data):
            return _Obstacle(reason)
        solution = frame.shown.current_solution
        cost = solution.cost if solution and 0 < solution.cost < math.inf else frame.project.settings.cost_form.cost
        changed = frame.project.settings.with_cost(cost)
        changes = [] if isinstance(formulation, CostForm) and not formulation.is_budgeted else [f"C = {show(cost)}"]
        if changed.cost_form.exponent not in (1, 2):
            changed = changed.with_formulation_values(slack_exponent=1.0)
            changes.append("k = 1")
        remedy = f"Use {' and '.join(changes)}"
        return _Obstacle(reason, remedy, lambda: session.commit(replace(session.project, settings=changed), remedy))

    def _apply_remedy(self) -> None:
        if (obstacle := self._obstacle()) and obstacle.apply:
            obstacle.apply()

    def _pick(self, index: QModelIndex) -> None:
        view = self.session.project.view
        point = int(self.table.source.texts(index.row())[0])
        self.stepper.finish()
        self.session.navigate(selection=view.smo_display.picking(view.selection, point))

    def _show_picked_pair(self) -> None:
        """Bring the step to the front once a pair has been picked, unless the tab has a use for it."""
        view = self.session.project.view
        is_new = view.selection != self._selection
        self._selection = view.selection
        if is_new and view.shown_steps and len(view.selection) == 2 and view.smo_display.tab != "dual":
            self.stepper.show_tab("step")


def _side_by_side(left: QWidget, right: QWidget) -> QWidget:
    pair = QWidget()
    pair.setMinimumHeight(150)
    row = QHBoxLayout(pair)
    row.setContentsMargins(0, 0, 0, 0)
    row.setSpacing(0)
    row.addWidget(left, 1)
    row.addWidget(right, 1)
    return pair
