"""The list of further views. The page `name` is the class `NamePage` in the module of that name."""

import importlib
from dataclasses import dataclass

from svmstudio.ui.pages.page import Page


@dataclass(frozen=True)
class PageEntry:
    title: str
    order: int
    keys: str
    tip: str


PAGES = {
    "formulation": PageEntry(
        "Formulation", 10, "Ctrl+1", "The primal and the dual, other forms of the cost, and the notation"
    ),
    "own_line": PageEntry("Your own line", 20, "Ctrl+2", "Drag a line of your own, and compare it with the optimum"),
    "lift": PageEntry("Feature space", 30, "Ctrl+3", "Lift the points until a flat plane separates them"),
    "gram": PageEntry("Kernel matrix", 40, "Ctrl+4", "K and H, and the kernel trick for two points"),
    "losses": PageEntry("Losses", 50, "Ctrl+5", "The hinge loss and its relatives"),
    "pictures": PageEntry("Support vector images", 60, "Ctrl+Shift+I", "The support vectors of image data, as images"),
    "testing": PageEntry("Testing", 110, "Ctrl+6", "Held-out points, accuracy, the confusion matrix and the ROC curve"),
    "tuning": PageEntry("Tuning", 120, "Ctrl+7", "Choose C and γ by cross-validation"),
    "path": PageEntry("Path over C", 130, "Ctrl+8", "How every multiplier changes with the cost"),
    "gallery": PageEntry("Gallery", 140, "Ctrl+9", "Models side by side on the same data"),
    "worked": PageEntry("Worked solution", 210, "Ctrl+Shift+W", "Every step, in exact fractions"),
    "answer": PageEntry("Check my answer", 220, "Ctrl+K", "Type your answer, and see which condition it breaks"),
}


def page_class(name: str) -> type[Page]:
    """Import a page when it is first needed, which keeps start-up short."""
    module = importlib.import_module(f"svmstudio.ui.pages.{name}")
    found: type[Page] = getattr(module, name.title().replace("_", "") + "Page")
    return found
