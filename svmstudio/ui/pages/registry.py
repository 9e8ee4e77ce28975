"""The registry of further views.

A page's key is its id, which is saved in projects and so never changes. The widget of the page `own_line` is the
class `OwnLinePage` in the module `own_line`.
"""

import importlib
from collections.abc import Callable
from dataclasses import dataclass

from svmstudio.project.project import Project
from svmstudio.ui.pages.page import Page


def _always(_: Project) -> bool:
    return True


def _has_two_classes_in_a_plane(project: Project) -> bool:
    return project.data.task == "classify" and project.data.p == 2


def _has_images(project: Project) -> bool:
    return project.data.image_shape is not None


def _is_small_enough_for_fractions(project: Project) -> bool:
    from svmstudio.core.exact.problem import is_small

    return is_small(project.data)


@dataclass(frozen=True)
class PageEntry:
    title: str
    order: int
    """Its place in the Explore menu."""
    keys: str
    tip: str
    applies: Callable[[Project], bool] = _always
    """Whether the page has anything to show for a project. If not, it still opens, and says what it needs."""


PAGES = {
    "formulation": PageEntry(
        "Formulation", 10, "Ctrl+1", "The primal and the dual, other forms of the cost, and the notation"
    ),
    "own_line": PageEntry(
        "Your own line",
        20,
        "Ctrl+2",
        "Drag a line of your own, and compare it with the optimum",
        _has_two_classes_in_a_plane,
    ),
    "lift": PageEntry("Feature space", 30, "Ctrl+3", "Lift the points until a flat plane separates them"),
    "gram": PageEntry("Kernel matrix", 40, "Ctrl+4", "K and H, and the kernel trick for two points"),
    "losses": PageEntry("Losses", 50, "Ctrl+5", "The hinge loss and its relatives"),
    "pictures": PageEntry(
        "Support vector images", 60, "Ctrl+Shift+I", "The support vectors of image data, as images", _has_images
    ),
    "testing": PageEntry("Testing", 110, "Ctrl+6", "Held-out points, accuracy, the confusion matrix and the ROC curve"),
    "tuning": PageEntry("Tuning", 120, "Ctrl+7", "Choose C and γ by cross-validation"),
    "path": PageEntry("Path over C", 130, "Ctrl+8", "How every multiplier changes with the cost"),
    "gallery": PageEntry("Gallery", 140, "Ctrl+9", "Models side by side on the same data"),
    "worked": PageEntry("Worked solution", 210, "Ctrl+Shift+W", "Every step, in exact fractions"),
    "answer": PageEntry(
        "Check my answer",
        220,
        "Ctrl+K",
        "Type your answer, and see which condition it breaks",
        _is_small_enough_for_fractions,
    ),
}


def page_class(page_id: str) -> type[Page]:
    """Import a page when it is first needed, which keeps start-up short."""
    module = importlib.import_module(f"svmstudio.ui.pages.{page_id}")
    found: type[Page] = getattr(module, page_id.title().replace("_", "") + "Page")
    return found
