"""The Support vector images page."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QScrollBar

from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.page import Page, is_updating, scrolling_column
from svmstudio.ui.pages.pictures_chart import PictureChart
from svmstudio.ui.pages.registry import PAGES
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import label

NOT_IMAGES = "These points are not images. Open Examples ▸ Handwritten digits to see support vectors as pictures."


class PicturesPage(Page):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self.chart = PictureChart(session, QScrollBar(Qt.Orientation.Vertical, self))
        self.chart.setMinimumHeight(300)
        self._remark = label(role="faint", wrap=True)
        row = QHBoxLayout()
        row.setSpacing(0)
        row.addWidget(self.chart, 1)
        row.addWidget(self.chart.scroller)
        column = scrolling_column(self)
        column.addLayout(row, 1)
        column.addWidget(self._remark)

    def follow(self) -> None:
        self.chart.updating = is_updating(self.session)
        problem = self.session.frame.binary.problem
        applies = PAGES["pictures"].applies(self.session.project)
        self.chart.show_problem(problem, problem.why_unsolved if applies else NOT_IMAGES)
        reason = "the least typical" if problem.data.task == "novelty" else "the hardest to tell apart"
        self._remark.setText(f"The fit depends only on these images: they are {reason}.")
        self._remark.setVisible(bool(self.chart.columns))
