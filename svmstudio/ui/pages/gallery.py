"""The Gallery page: preset models side by side, and the models that the user keeps."""

from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.comparison_tab import ComparisonTab
from svmstudio.ui.pages.presets_tab import PresetsTab
from svmstudio.ui.pages.tabbed import TabbedPage, Tabs
from svmstudio.ui.session import Session


class GalleryPage(TabbedPage):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        tabs: Tabs = {
            "presets": ("Presets", "Ten common models on these points.", PresetsTab),
            "compare": ("Compare", "Your own models, in one table and on one ROC chart.", ComparisonTab),
        }
        super().__init__(session, canvas, tabs)
