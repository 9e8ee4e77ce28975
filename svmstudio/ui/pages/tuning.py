"""The Tuning page: a search over the parameters, the present model's scores, and its learning curve."""

from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.present_tabs import LearningCurveTab, PresentScoreTab
from svmstudio.ui.pages.search_tab import SearchTab
from svmstudio.ui.pages.tabbed import TabbedPage, Tabs
from svmstudio.ui.session import Session


class TuningPage(TabbedPage):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        tabs: Tabs = {
            "search": ("Search", "Score many values of the parameters.", SearchTab),
            "present": ("This model", "Cross-validate the model on the canvas.", PresentScoreTab),
            "learning": ("Learning curve", "How its scores change with the number of points.", LearningCurveTab),
        }
        super().__init__(session, canvas, tabs)
