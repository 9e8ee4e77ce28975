"""The Kernel matrix page's second tab: K's eigenvalues, and Mercer's verdict with its proof or its counter-example."""

import html

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem, QVBoxLayout, QWidget

from svmstudio.analysis import validity_wording
from svmstudio.analysis.report_table import ReportTable, cell_text
from svmstudio.analysis.wording import HIDDEN, kernel_formula
from svmstudio.core.numbers import show
from svmstudio.core.validity.mercer import KernelValidity, Standing, kernel_validity
from svmstudio.ui.charts.header import ChartHeader, LegendKey
from svmstudio.ui.charts.marks import Marker, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.page_chart import UPDATING, PageChart
from svmstudio.ui.theme import Theme
from svmstudio.ui.view_controls import are_view_controls_left_out
from svmstudio.ui.widgets import button, label, set_style_property, tooltip

MERCER = (
    "Mercer's condition: a kernel is valid if, on every set of points, its matrix K is positive semi-definite. "
    "That is, cᵀKc ≥ 0 for every vector c, or no eigenvalue of K is negative."
)
LOOKS = {
    Standing.PROVED: ("✓", "good"),
    Standing.DISPROVED: ("✗", "bad"),
    Standing.NO_COUNTER_EXAMPLE: ("?", "warning"),
}
# Up to this many eigenvalues have their values written, and their numbers on the axis.
MOST_LABELLED = 8
MOST_ROWS_IN_SIGHT = 6


class ValidityTab(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._session = page.session
        self._job: PageJob[KernelValidity] = PageJob(page)
        self.shown: KernelValidity | None = None
        self.title = label(wrap=True, tip=MERCER)
        self.title.setStyleSheet("QLabel { font-weight: 600; }")
        self.sentence = label(wrap=True)
        self.chart = EigenvalueChart(page.session.theme)
        self.table = CounterExampleTable()
        self.select = button("Select these points", "Mark the counter-example's points on the canvas.", self._select)
        self.details = label(wrap=True)
        self.details.setTextFormat(Qt.TextFormat.RichText)
        self.feature_map = label(wrap=True)
        for text in (self.sentence, self.details, self.feature_map):
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.title)
        column.addWidget(self.sentence)
        column.addWidget(self.chart, 1)
        column.addWidget(self.table)
        column.addWidget(self.select, alignment=Qt.AlignmentFlag.AlignLeft)
        column.addWidget(self.details)
        column.addWidget(self.feature_map)
        self._session.staged.connect(page.follow_if_visible)
        self._session.kernel_slip_changed.connect(self._show_title)

    def follow(self) -> None:
        """Show the verdict on all the training points, whichever machine is chosen. It counts as an answer."""
        project = self._session.project
        job = self._job
        job.ask(kernel_validity, project.data, project.settings, reveals_answer=True)
        validity = job.result
        # While a slider or a point is dragged the last verdict stays, marked as updating. That of another formula goes.
        if validity and type(validity.settings.kernel) is not type(project.settings.kernel):
            validity = None
        self.shown = validity
        waiting = HIDDEN if self._session.frame.is_hidden else job.failure or UPDATING
        self.chart.updating = job.busy and validity is not None
        self.chart.show_validity(validity, waiting)
        self._show_title()
        is_brief = are_view_controls_left_out(self._session)
        details = validity_wording.validity_evidence if is_brief else validity_wording.validity_details
        texts = {
            self.sentence: validity_wording.validity_sentence(validity) if validity else MERCER,
            self.details: _paragraphs(details(validity)) if validity else "",
            self.feature_map: validity_wording.map_sentence(validity) if validity and not is_brief else "",
        }
        for widget, text in texts.items():
            widget.setText(text)
            widget.setVisible(bool(text))
        example = validity.counter_example if validity else None
        self.table.show_table(validity_wording.counter_example_table(example) if example else None)
        self.select.setVisible(example is not None and not is_brief)

    def _show_title(self) -> None:
        """Beside a formula that was refused, the verdict must not pass for one on that formula."""
        title = "Is it valid?"
        role = "faint"
        if validity := self.shown:
            if self._session.has_kernel_slip:
                title = "The typed formula has an error. This verdict is on the last correct one."
            else:
                sign, role = LOOKS[validity.standing]
                title = f"{sign}  {validity_wording.validity_title(validity)}"
        self.title.setText(title)
        set_style_property(self.title, "role", role)

    def _select(self) -> None:
        data = self._session.project.data
        if self.shown and self.shown.counter_example:
            ids = data.ids[data.rows_of(self.shown.counter_example.ids.tolist())]
            self._session.navigate(selection=tuple(ids.tolist()))


def _paragraphs(lines: list[str]) -> str:
    return "".join(f'<p style="margin: 0 0 4px 0">{html.escape(line)}</p>' for line in lines)


class CounterExampleTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        self._table: ReportTable | None = None
        self.setAccessibleName("The counter-example")
        self.setToolTip(tooltip("The counter-example's points, the vector c, and the matrix K among those points."))
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight)

    def report_table(self) -> ReportTable | None:
        return self._table

    def show_table(self, table: ReportTable | None) -> None:
        self._table = table
        self.setVisible(table is not None)
        self.setRowCount(len(table.rows) if table else 0)
        if table is None:
            return
        self.setColumnCount(len(table.header))
        self.setHorizontalHeaderLabels(list(table.header))
        for row, cells in enumerate(table.rows):
            for column, cell in enumerate(cells):
                item = QTableWidgetItem(cell_text(cell))
                item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                self.setItem(row, column, item)
        pitch = self.fontMetrics().height() + 4
        self.verticalHeader().setMinimumSectionSize(pitch)
        self.verticalHeader().setDefaultSectionSize(pitch)
        rows = min(len(table.rows), MOST_ROWS_IN_SIGHT)
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows * pitch + 2 * self.frameWidth())


class EigenvalueChart(PageChart):
    def __init__(self, theme: Theme) -> None:
        self._values = np.empty(0)
        self._message = ""
        super().__init__(theme, "The eigenvalues of the kernel matrix")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumHeight(200)
        self.setToolTip(tooltip(MERCER))

    def report_table(self) -> ReportTable | None:
        rows = [[place, value] for place, value in enumerate(self._values.tolist(), 1)]
        return ReportTable(self.heading, ["number", "eigenvalue"], rows) if rows else None

    def show_validity(self, validity: KernelValidity | None, waiting: str) -> None:
        values = validity.eigenvalues if validity else np.empty(0)
        self._values = values
        self._message = "Add points, and K gets an eigenvalue for each." if validity else waiting
        count = len(values)
        low = float(values.min(initial=0))
        high = float(values.max(initial=0))
        room = 0.2 * (high - low if high - low > 1e-100 else 1)
        edge = max(0.6, count / 50)
        self.set_window((1 - edge, max(count, 1) + edge, low - room, high + room))
        numbers = tuple((place, str(place)) for place in range(1, count + 1)) if count <= 2 * MOST_LABELLED else None
        self.set_axes("", "eigenvalue", (numbers, None if count else ()))
        self.set_header(self._header_of(validity) if validity and count else ChartHeader())
        self.redraw()

    def draw_contents(self, sketch: Sketch) -> None:
        values = self._values
        if not len(values):
            sketch.message(self._message)
            return
        theme = self.theme
        left, right = sketch.mapping.window[:2]
        sketch.curve([(left, 0), (right, 0)], Stroke(theme.faint, 1))
        tips = np.column_stack([np.arange(1, len(values) + 1), values])
        pitch = sketch.mapping.rect.width() / len(values) / theme.scale
        for chosen, marker in zip((values >= 0, values < 0), self._markers(np.clip(pitch, 4, 9)), strict=True):
            colour = theme.bad if (values[chosen] < 0).any() else theme.accent
            sketch.segments(tips[chosen] * (1, 0), tips[chosen], Stroke(colour, float(np.clip(pitch / 4, 1, 3))))
            sketch.markers(tips[chosen], marker)
        for place, value in tips.tolist() if len(values) <= MOST_LABELLED else ():
            above = value >= 0
            colour = theme.ink if above else theme.bad
            sketch.text((place, value), show(value, 3), colour, anchor=(0.5, above), offset=(0, -5 if above else 5))

    def _markers(self, size: float) -> tuple[Marker, Marker]:
        """Return the marks of an eigenvalue that is not negative, and of one that is."""
        return Marker("circle", size, self.theme.accent), Marker("diamond", size + 2, self.theme.bad)

    def _header_of(self, validity: KernelValidity) -> ChartHeader:
        values = validity.eigenvalues
        settings = validity.settings
        kernel = kernel_formula(settings.kernel) if settings.feature_map == "none" else "⟨h(x), h(x′)⟩"
        scaled = "" if settings.scaling.kind == "none" else ", x scaled"
        negatives = int(np.count_nonzero(values < 0))
        least = f"least {show(float(values[-1]))}"
        good, bad = self._markers(8)
        keys = [LegendKey(f"{len(values) - negatives:,} not negative" + ("" if negatives else f", {least}"), good)]
        if negatives:
            keys.append(LegendKey(f"{negatives:,} negative, {least}", bad))
        is_sample = len(values) < validity.training_count
        warning = f"On {len(values):,} of the {validity.training_count:,} training points." if is_sample else ""
        return ChartHeader(f"Eigenvalues of K = {kernel}{scaled}", warning, tuple(keys))
