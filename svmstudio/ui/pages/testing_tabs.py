"""With probabilities on, the Testing page can give all its room to the sigmoid or to the reliability plot."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabBar, QVBoxLayout, QWidget

from svmstudio.ui.pages.page import Page
from svmstudio.ui.pages.reliability_chart import ReliabilityChart
from svmstudio.ui.pages.sigmoid_chart import SigmoidChart
from svmstudio.ui.pages.testing_results import TestingResults
from svmstudio.ui.view_controls import ViewControls

TITLES = {"scores": "Scores", "sigmoid": "Sigmoid", "reliability": "Reliability"}
"""By the tab's id, which is saved in projects."""
CHARTS: dict[str, type[SigmoidChart | ReliabilityChart]] = {"sigmoid": SigmoidChart, "reliability": ReliabilityChart}


class TestingTabs(QWidget):
    def __init__(self, page: Page, parent: QWidget | None) -> None:
        super().__init__(parent)
        session = self._session = page.session
        self.results = TestingResults(page, self)
        self.charts: dict[str, SigmoidChart | ReliabilityChart] = {}
        """By the tab's id. Each is made when it is first shown."""
        self.bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.bar.setAccessibleName("Parts of this view")
        for title in TITLES.values():
            self.bar.addTab(title)
        self.bar.currentChanged.connect(lambda index: session.navigate(tab=list(TITLES)[index]))
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self._column.addWidget(ViewControls(session, self.bar))
        self._column.addWidget(self.results, 1)

    def follow(self) -> None:
        frame = self._session.frame
        project = frame.project
        has_probabilities = project.has_probabilities
        is_offered = {"sigmoid": has_probabilities and not project.data.is_multiclass, "reliability": has_probabilities}
        tab = project.view.tab if is_offered.get(project.view.tab) else "scores"
        self.bar.setVisible(has_probabilities)
        with QSignalBlocker(self.bar):
            self.bar.setTabVisible(list(TITLES).index("sigmoid"), is_offered["sigmoid"])
            self.bar.setCurrentIndex(list(TITLES).index(tab))
        self.results.setVisible(tab == "scores")
        if tab in CHARTS and tab not in self.charts:
            self.charts[tab] = CHARTS[tab](self._session.theme)
            self._column.addWidget(self.charts[tab], 1)
        for name, chart in self.charts.items():
            chart.setVisible(tab == name)
            if tab == name:
                chart.show_frame(frame)
