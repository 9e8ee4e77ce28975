"""The Kernel matrix page: K and H, the kernel trick for two selected points, and whether the kernel is valid."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHBoxLayout, QTabBar, QVBoxLayout, QWidget

from svmstudio.analysis.pages.gram import KernelMatrix, effort_of, kernel_matrix
from svmstudio.analysis.projection import Layout
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.layers import LayerBox
from svmstudio.ui.pages.gram_chart import GramChart
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.machine_note import MachineNote
from svmstudio.ui.pages.page import Page, scrolling_column
from svmstudio.ui.pages.page_chart import UPDATING
from svmstudio.ui.pages.validity import ValidityTab
from svmstudio.ui.session import Session
from svmstudio.ui.view_controls import ViewControls
from svmstudio.ui.widgets import Choice, label

MATRICES = [(False, "K = K(xᵢ, xⱼ)"), (True, "H = yᵢyⱼK(xᵢ, xⱼ)")]
TIP = "K holds the kernel's value for each pair of training points. The dual's matrix H has Hᵢⱼ = yᵢyⱼKᵢⱼ."
SHARE_TIP = "Select one support vector, and the canvas is shaded by its term of f alone."
PROMPT = "Click a cell, or select two points, to compare K(x, x′) with the inner product ⟨h(x), h(x′)⟩."
NO_POINTS = "Add points, and each gets a row and a column here."
TRICK_LINES = 5


class GramPage(Page):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._job: PageJob[KernelMatrix] = PageJob(self)
        self.choice = Choice("Matrix", MATRICES, self._choose, TIP)
        self.choice.setMinimumContentsLength(12)
        self.share = LayerBox(session, "share", "A point's term of f", SHARE_TIP)
        self.chart = GramChart(session)
        self.trick = label(wrap=True)
        self.chart.setMinimumHeight(280)
        self.trick.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName("The matrix, or its validity")
        self.tabs.addTab("Matrix")
        self.tabs.addTab("Is it valid?")
        self.tabs.currentChanged.connect(self._choose_tab)
        self.validity = ValidityTab(self)
        self._matrix_tab = QWidget()
        top = QHBoxLayout()
        top.addWidget(self.choice)
        top.addStretch()
        top.addWidget(self.share)
        outer = scrolling_column(self)
        outer.addWidget(ViewControls(session, self.tabs))
        outer.addWidget(self._matrix_tab, 1)
        outer.addWidget(self.validity, 1)
        column = QVBoxLayout(self._matrix_tab)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(MachineNote(session))
        column.addWidget(ViewControls(session, top))
        column.addWidget(self.chart, 1)
        column.addWidget(self.trick)

    def follow(self) -> None:
        shows_validity = self.session.project.view.shows_validity
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(shows_validity)
        self.shows_one_machine = not shows_validity
        self._matrix_tab.setVisible(not shows_validity)
        self.validity.setVisible(shows_validity)
        if shows_validity:
            self.validity.follow()
        else:
            self._follow_matrix()

    def _follow_matrix(self) -> None:
        frame = self.session.frame.binary
        job = self._job
        data = frame.project.data
        job.ask(kernel_matrix, data, frame.project.settings, frame.project.view.selection, effort=effort_of(data))
        self.choice.setEnabled(data.task == "classify")
        self.choice.show_value(frame.project.view.signed_matrix and data.task == "classify")
        self.share.setEnabled(frame.layout is Layout.PLANE)
        self.chart.updating = job.busy and job.result is not None
        message = job.failure or (UPDATING if job.busy else NO_POINTS)
        self.chart.show_matrix(job.result, signed=self.choice.value, message=message)
        if len(frame.selected) != 2:
            self.trick.setText(PROMPT)
        else:
            self.trick.setText(UPDATING if job.busy or not job.result else "\n".join(job.result.trick))
        # The matrix keeps its size, so that a cell stays under the pointer as the selection changes.
        self.trick.setMinimumHeight(TRICK_LINES * self.trick.fontMetrics().lineSpacing())

    def _choose_tab(self, index: int) -> None:
        text = "Show validity" if index else "Show matrix"
        self.session.commit(self.session.project.with_view(shows_validity=bool(index)), text)

    def _choose(self, signed: bool) -> None:
        self.session.commit(self.session.project.with_view(signed_matrix=signed), "Show H" if signed else "Show K")
