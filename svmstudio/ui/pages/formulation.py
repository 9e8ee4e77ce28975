"""The Formulation page: the trade-off's forms, the primal and the dual and the kernel's spellings."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QGridLayout, QHBoxLayout, QRadioButton

from svmstudio.analysis.pages.formulation import switched, value_in, with_value
from svmstudio.analysis.pages.formulation_tex import problem_blocks, problem_remarks
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.analysis.wording import model_summary
from svmstudio.core.formulations.base import TRADE_OFF_TITLES, CostForm, TradeOff
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.numbers import show
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.controls import make_control
from svmstudio.ui.pages.formulation_chart import FormulaChart
from svmstudio.ui.pages.page import Page, is_updating, scrolling_column
from svmstudio.ui.pages.page_chart import UPDATING
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import NumberEntry, label, tooltip

TIPS: dict[TradeOff, str] = {
    "cost": "Minimise ½‖β‖² + C Σξ. C is the price of one unit of slack.",
    "cost_without_half": "Minimise ‖β‖² + γ′ Σξ, without the ½. In a text that keeps the ½, γ′ is C itself.",
    "penalty": "Minimise the total loss plus λ‖β‖², so C = 1/(2λ). In regression it is (λ/2)‖β‖², so C = 1/λ.",
    "budget": "Find the widest margin whose total slack Σξ is at most t. The larger C is, the less slack is used.",
}


class FormulationPage(Page):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self.buttons = {form: QRadioButton(title) for form, title in TRADE_OFF_TITLES.items()}
        self.values = {
            form: NumberEntry(title, partial(self._enter_trade_off, form)) for form, title in TRADE_OFF_TITLES.items()
        }
        self._exponent = make_control(session, "slack_exponent", slim=True)
        self.margin = label(wrap=True)
        self.formulas = FormulaChart(self)
        self._remarks = label(role="faint", wrap=True)
        self._spelling_note = label(role="faint", wrap=True)
        most_spellings = max(len(kernel.spellings) for kernel in KERNELS.values())
        self.spellings = [(label(), NumberEntry("", partial(self._enter_spelling, i))) for i in range(most_spellings)]
        grid = QGridLayout()
        group = QButtonGroup(self)
        for index, (form, button) in enumerate(self.buttons.items()):
            group.addButton(button)
            button.clicked.connect(partial(self._switch, form))
            # Two forms share a row, with an empty column between them.
            row, place = divmod(index, 2)
            grid.addWidget(button, row, 3 * place)
            grid.addWidget(self.values[form], row, 3 * place + 1)
        grid.setColumnStretch(2, 1)
        constants = QHBoxLayout()
        for name, entry in self.spellings:
            constants.addWidget(name)
            constants.addWidget(entry)
        constants.addStretch()
        self._entries = [*self.values.values(), *(entry for _, entry in self.spellings)]
        for entry in self._entries:
            entry.refused.connect(session.noticed)
        column = scrolling_column(self)
        column.addLayout(grid)
        column.addWidget(self._exponent)
        column.addWidget(self.margin)
        column.addWidget(self.formulas, 1)
        column.addWidget(self._remarks)
        column.addWidget(self._spelling_note)
        column.addLayout(constants)

    def follow(self) -> None:
        session = self.session
        project = session.project
        problem = session.frame.problem
        settings = project.settings
        self._show_trade_off(problem)
        for entry in self._entries:
            entry.setFixedWidth(round(session.theme.text_px * 5.6))
        self._show_margin(problem)
        self.formulas.set_header(ChartHeader(model_summary(settings)))
        self.formulas.show_blocks(problem_blocks(project.data, settings, project.view.notation))
        self.formulas.setMinimumHeight(round((1.1 * self.formulas.height_in_ems + 2) * session.theme.text_px))
        self._remarks.setText(problem_remarks(project.data, settings))
        self._remarks.setVisible(bool(self._remarks.text()))
        self._show_spellings()

    def _show_trade_off(self, problem: ShownProblem) -> None:
        """Show the trade-off in each form, if the formulation is one that has a cost."""
        formulation = self.session.project.settings.formulation
        stated = formulation.cost_form
        has_cost = isinstance(formulation, CostForm)
        self._exponent.setVisible(has_cost)
        for form, button in self.buttons.items():
            button.setChecked(form == stated.trade_off)
            button.setEnabled(not stated.hard_margin)
            self.values[form].show_value(value_in(form, stated, problem))
            for widget in (button, self.values[form]):
                widget.setVisible(has_cost)
                widget.setToolTip(tooltip(self.session.say(TIPS[form])))

    def _show_margin(self, problem: ShownProblem) -> None:
        solution = problem.solution
        settings = problem.settings
        tip = "M = 1/‖β‖ is the distance from the boundary to H₊₁ or H₋₁. The full width is twice that."
        if not solution:
            text = problem.why_unsolved
        elif solution.norm is None:
            text = "No ‖β‖: the kernel is indefinite"
        elif problem.data.task == "regress":
            text = f"‖β‖ = {show(solution.norm)}"
            tip = "How steep the fit is in the space that was fitted."
        elif settings.is_in_own_units:
            text = f"Half-width M = {show(1 / solution.norm)}" if solution.norm else "No margin: β = 0"
        else:
            text = f"Fitted half-width M = {show(1 / solution.norm)}" if solution.norm else "No margin: β = 0"
            tip += " It is measured in the space that was fitted, not on the axes."
        if is_updating(self.session):
            text += f"  {UPDATING}"
        self.margin.setText(self.session.say(text))
        self.margin.setToolTip(tooltip(self.session.say(tip)))

    def _show_spellings(self) -> None:
        kernel = self.session.project.settings.kernel
        spellings = kernel.spellings
        self._spelling_note.setText(kernel.spelling_note)
        self._spelling_note.setVisible(bool(kernel.spelling_note))
        for index, (name, entry) in enumerate(self.spellings):
            for widget in (name, entry):
                widget.setVisible(index < len(spellings))
            if index < len(spellings):
                spelling = spellings[index]
                name.setText(spelling.name)
                entry.setAccessibleName(spelling.name)
                entry.setToolTip(tooltip(spelling.tip))
                entry.show_value(spelling.read(kernel))

    def _switch(self, form: TradeOff) -> None:
        self.session.edit("Change form", lambda _: switched(self.session.frame, form))
        self.follow()

    def _enter_trade_off(self, form: TradeOff, value: float) -> None:
        self.session.commit(with_value(self.session.project, form, value), f"Set {TRADE_OFF_TITLES[form]}")

    def _enter_spelling(self, index: int, value: float) -> None:
        project = self.session.project
        spelling = project.settings.kernel.spellings[index]
        self.session.commit(project.with_kernel(**spelling.write(value)), f"Set {spelling.name}")
