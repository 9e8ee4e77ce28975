"""The user's lines beside the optimum, as a table that exports as a figure."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from svmstudio.analysis.class_wording import naming_machine
from svmstudio.analysis.pages.own_line import LineScore, objective_symbol
from svmstudio.analysis.report_table import ReportCell, ReportTable, ShownNumber, cell_text
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.analysis.wording import model_summary
from svmstudio.ui.canvas.candidates import line_colour
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.charts.marks import Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.page_chart import SessionChart
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import tooltip

ROW = 1.75
"""A row's height, in units of the text size."""
TIP = (
    "The width is that of the whole margin, from f = −1 to f = +1. Errors are misclassified training points. "
    "A point's slack ξ is how far its y·f falls short of 1. The SVM makes the objective as small as it can be."
)


class ScoreTable(SessionChart):
    updating_corner = 0
    contents_height = 5.4 * ROW

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Your lines beside the optimum")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setToolTip(tooltip(TIP))
        self.columns: list[list[str]] = []
        """The titles of the rows, then each line's figures, then the optimum's."""
        self._cells: list[list[ReportCell]] = []

    def show_scores(self, problem: ShownProblem, lines: list[LineScore], optimum: LineScore | None) -> None:
        width = "Width 2/‖β‖" if problem.settings.scaling.kind == "none" else "Scaled width"
        titles = ["", width, "Errors", f"Slack {problem.slack_symbol}", objective_symbol(problem)]
        absent = "?" if self.session.frame.is_hidden else "—"
        self._cells = [
            [self.session.say(title) for title in titles],
            *([f"Line {line.name}", *_figures(line)] for line in lines),
            ["Optimum", *(_figures(optimum) if optimum else [absent] * 4)],
        ]
        self.columns = [[*map(cell_text, column)] for column in self._cells]
        self.set_header(ChartHeader(naming_machine(self.session.project, model_summary(problem.settings))))
        self.setAccessibleDescription("; ".join(" ".join(row) for row in zip(*self.columns, strict=True)))
        self.redraw()

    def report_table(self) -> ReportTable | None:
        if not self.columns:
            return None
        return ReportTable("", [column[0] for column in self.columns], list(zip(*self._cells, strict=True))[1:])

    def draw_contents(self, sketch: Sketch) -> None:
        if not self.columns:
            return
        theme = self.theme
        rect = sketch.mapping.rect
        pixels = sketch.in_pixels()
        titles, *columns = self.columns
        step = ROW * theme.text_px
        left = rect.left() + 6
        right = rect.right() - 8
        first = left + max(map(QFontMetricsF(theme.font()).horizontalAdvance, titles))
        for row, title in enumerate(titles):
            middle = rect.top() + (row + 0.55) * step
            pixels.text((left, middle), title, theme.faint, anchor=(0, 0.5))
            if row in (1, len(titles) - 1):
                pixels.curve([(left, middle - step / 2), (right, middle - step / 2)], Stroke(theme.rule, 1))
            for index, column in enumerate(columns, 1):
                colour = line_colour(theme, index - 1) if index < len(columns) and row == 0 else theme.ink
                place = first + (right - first) * index / len(columns), middle
                pixels.text(place, column[row], colour, anchor=(1, 0.5), bold=row in (0, len(titles) - 1))


def _figures(score: LineScore) -> list[ReportCell]:
    errors = ShownNumber(score.errors, f"{score.errors:,}")
    return [score.width, errors, score.slack, "infeasible" if score.fault else score.objective]
