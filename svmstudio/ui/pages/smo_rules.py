"""How many steps each rule for choosing pairs needs. Clicking a rule chooses it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from svmstudio.analysis.report_table import ReportTable
from svmstudio.analysis.smo.comparison import RuleRun, compare_rules
from svmstudio.analysis.smo.state import SmoState
from svmstudio.core.smo.rules import RULES
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.charts.text_fitting import shortened
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.smo_chart import SmoChart
from svmstudio.ui.pages.smo_stepper import SmoStepper

HEADING = "Steps from μ = 0 until the KKT conditions hold"


class RulesChart(SmoChart):
    def __init__(self, page: Page, stepper: SmoStepper) -> None:
        super().__init__(page.session, stepper, "The steps that each rule needs", axes=False)
        self._job: PageJob[tuple[RuleRun, ...]] = PageJob(page)
        self._compared: object = None
        self.session.opened.connect(self._forget)
        self.set_window((0, 1, len(RULES), 0))

    @property
    def runs(self) -> tuple[RuleRun, ...]:
        return self._job.result or ()

    def show_state(self, state: SmoState) -> None:
        project = self.session.frame.shown.project
        problem = project.data, project.settings
        committed = self.session.committed
        present = self.session.project
        is_edited = committed.data is not present.data or committed.settings != present.settings
        if problem != self._compared and not is_edited:
            self._compared = problem
            self._job.stream(compare_rules, *problem)
        self.updating = self._job.busy
        self.faded = problem != self._compared
        self.set_header(ChartHeader(self.session.say(HEADING), self._job.failure))
        self.redraw()

    def report_table(self) -> ReportTable | None:
        rows = [(RULES[run.rule].title, run.steps if run.is_finished else run.steps_text) for run in self.runs]
        return ReportTable(self.session.say(HEADING), ("Pairs", "Steps"), rows) if rows else None

    def step(self, across: int, up: int) -> None:
        rules = list(RULES)
        if up:
            self.stepper.choose_rule(rules[(rules.index(self.session.project.view.smo.rule) - up) % len(rules)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.mapping.rect.contains(event.position()):
            self.stepper.choose_rule(list(RULES)[min(int(self.units_at(event.position())[1]), len(RULES) - 1)])

    def draw_contents(self, sketch: Sketch) -> None:
        theme = self.theme
        runs = {run.rule: run for run in self.runs}
        longest = max((run.steps for run in self.runs), default=0) or 1
        line = 1.4 * theme.text_px / sketch.mapping.rect.height() * len(RULES)
        for place, (rule, entry) in enumerate(RULES.items()):
            is_chosen = rule == self.session.project.view.smo.rule
            colour = theme.accent if is_chosen else theme.ink
            middle = place + 0.5
            sketch.text((0.015, middle - line), entry.title, colour, anchor=(0, 0.5), bold=True)
            meaning = shortened(entry.meaning, theme.font(), 0.98 * sketch.mapping.rect.width())
            sketch.text((0.015, middle), meaning, theme.faint, anchor=(0, 0.5))
            if run := runs.get(rule):
                end = 0.02 + 0.72 * run.steps / longest
                top = middle + 0.65 * line
                bottom = middle + 1.35 * line
                bar = [(0.015, top), (end, top), (end, bottom), (0.015, bottom)]
                sketch.polygon(bar, colour, 1 if is_chosen else 0.3)
                sketch.text((end, middle + line), run.steps_text, colour, anchor=(0, 0.5), offset=(6, 0), bold=True)

    def _forget(self) -> None:
        self._compared = None
