"""The Formulation page: the trade-off's forms, the primal and the dual and the kernel's spellings."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QGridLayout, QHBoxLayout, QRadioButton

from svmstudio.analysis.class_wording import naming_machine
from svmstudio.analysis.formulation_tex import problem_blocks, problem_remarks
from svmstudio.analysis.frontier import rho_of
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.analysis.trade_off import form_of, form_tip, forms_of, nu_form_of, values_of, with_value
from svmstudio.analysis.wording import model_summary
from svmstudio.core.formulations.base import TRADE_OFF_TITLES
from svmstudio.core.formulations.nu import NU
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.numbers import show
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.controls import make_control
from svmstudio.ui.pages.formulation_chart import FormulaChart
from svmstudio.ui.pages.machine_note import MachineNote
from svmstudio.ui.pages.page import Page, is_updating, scrolling_column
from svmstudio.ui.pages.page_chart import UPDATING
from svmstudio.ui.session import Session
from svmstudio.ui.trade_off_menu import switch_form
from svmstudio.ui.widgets import NumberEntry, label, tooltip

TITLES = {**{str(form): title for form, title in TRADE_OFF_TITLES.items()}, NU.name: NU.title}
"""The forms of the trade-off. That of ν stands for whichever formulation has a ν in the present task."""


class FormulationPage(Page):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self.buttons = {form: QRadioButton(title) for form, title in TITLES.items()}
        self.values = {form: NumberEntry(title, partial(self._enter_trade_off, form)) for form, title in TITLES.items()}
        self._exponent = make_control(session, "slack_exponent", slim=True)
        self.margin = label(wrap=True)
        self.formulas = FormulaChart(self)
        self._remarks = label(role="faint", wrap=True)
        self._spelling_note = label(role="faint", wrap=True)
        most_spellings = max(len(kernel.spellings) for kernel in KERNELS.values())
        self.spellings = [(label(), NumberEntry("", partial(self._enter_spelling, i))) for i in range(most_spellings)]
        grid = QGridLayout()
        self._group = QButtonGroup(self)
        for index, (form, button) in enumerate(self.buttons.items()):
            self._group.addButton(button)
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
        column.addWidget(MachineNote(session))
        column.addLayout(grid)
        column.addWidget(self._exponent)
        column.addWidget(self.margin)
        column.addWidget(self.formulas, 1)
        column.addWidget(self._remarks)
        column.addWidget(self._spelling_note)
        column.addLayout(constants)

    def follow(self) -> None:
        session = self.session
        project = session.frame.binary.project
        problem = session.frame.binary.problem
        settings = project.settings
        self._show_trade_off(problem)
        for entry in self._entries:
            entry.setFixedWidth(round(session.theme.text_px * 5.6))
        self._show_margin(problem)
        self.formulas.set_header(ChartHeader(naming_machine(session.project, model_summary(settings))))
        self.formulas.show_blocks(problem_blocks(project.data, settings, project.view.notation))
        self.formulas.setMinimumHeight(round((1.1 * self.formulas.height_in_ems + 2) * session.theme.text_px))
        self._remarks.setText(problem_remarks(project.data, settings))
        self._remarks.setVisible(bool(self._remarks.text()))
        self._show_spellings()

    def _show_trade_off(self, problem: ShownProblem) -> None:
        """Show the trade-off in each form that is on offer."""
        project = self.session.project
        formulation = project.settings.formulation
        has_forms = len(forms_of(project)) > 1
        is_hard = formulation.cost_form.hard_margin
        values = values_of(formulation, problem)
        self._exponent.setVisible(formulation.has_trade_off)
        # While a further formulation is chosen, none of the buttons is.
        self._group.setExclusive(False)
        for name, button in self.buttons.items():
            form = self._form_named(name)
            button.setChecked(form == form_of(formulation))
            button.setEnabled(name == NU.name or not is_hard)
            self.values[name].show_value(values[name])
            for widget in (button, self.values[name]):
                widget.setVisible(has_forms)
                widget.setToolTip(tooltip(self.session.say(form_tip(form))))
        self._group.setExclusive(True)

    def _form_named(self, name: str) -> str:
        return nu_form_of(self.session.project).name if name == NU.name else name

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
            tip = "How steep the fit is in the feature space, after any scaling."
        elif problem.data.task == "novelty":
            text = f"ρ = {show(rho_of(solution))}, ‖β‖ = {show(solution.norm)}"
            tip = "In the feature space, the frontier is a hyperplane that lies ρ/‖β‖ from the origin."
        elif settings.is_in_own_units:
            text = f"Half-width M = {show(1 / solution.norm)}" if solution.norm else "No margin: β = 0"
        else:
            text = f"Half-width in feature space M = {show(1 / solution.norm)}" if solution.norm else "No margin: β = 0"
            tip += " It is measured in the feature space, after any scaling, and not on the axes."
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

    def _switch(self, name: str) -> None:
        switch_form(self.session, self._form_named(name))
        self.follow()

    def _enter_trade_off(self, name: str, value: float) -> None:
        self.session.commit(with_value(self.session.frame, self._form_named(name), value), f"Set {TITLES[name]}")

    def _enter_spelling(self, index: int, value: float) -> None:
        project = self.session.project
        spelling = project.settings.kernel.spellings[index]
        self.session.commit(project.with_kernel(**spelling.write(value)), f"Set {spelling.name}")
