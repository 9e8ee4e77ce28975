"""The registry of further views.

A page's key is its id, which is saved in projects and so never changes. The widget of the page `own_line` is the
class `OwnLinePage` in the module `own_line`, and its small picture is `resources/views/own_line.svg`.
"""

import importlib
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from svmstudio.core.tuning.path import has_cost
from svmstudio.project.machines import binary_project
from svmstudio.project.project import Project
from svmstudio.ui.pages.page import Page

ViewGroup = Literal["Solution", "Theory", "Solve by hand", "Evaluate", "Data"]
GROUP_ICONS: dict[ViewGroup, str] = {
    "Solution": "chart-scatter-plot",
    "Theory": "function-variant",
    "Solve by hand": "pencil-outline",
    "Evaluate": "target",
    "Data": "table",
}


def _always(_: Project) -> bool:
    return True


def _has_two_classes_in_a_plane(project: Project) -> bool:
    return project.data.task == "classify" and project.data.p == 2


def _has_classes(project: Project) -> bool:
    return project.data.task == "classify"


def _has_labels(project: Project) -> bool:
    return project.data.task != "novelty"


def _is_linear(project: Project) -> bool:
    return project.settings.kernel.has_degree_one


def _has_cost(project: Project) -> bool:
    return has_cost(project.settings)


def _can_be_scored(project: Project) -> bool:
    data = project.data
    return data.task != "novelty" or not data.y.all()


def _has_several_classes(project: Project) -> bool:
    return project.data.is_multiclass


def _has_texts(project: Project) -> bool:
    return project.data.bag is not None


def _has_images(project: Project) -> bool:
    return project.data.image_shape is not None


def _is_small_enough_for_fractions(project: Project) -> bool:
    from svmstudio.core.exact.problem import is_small

    return _has_labels(project) and is_small(binary_project(project).data)


@dataclass(frozen=True)
class PageEntry:
    title: str
    group: ViewGroup
    keys: str
    tip: str
    """One short line on what it shows."""
    applies: Callable[[Project], bool] = _always
    """Whether the page has anything to show for a project. If not, it still opens, and says what it needs."""
    needs: str = ""
    """What the switcher says in place of the tip while the page does not apply."""


PAGES = {
    "pairs": PageEntry(
        "Grid of pairs",
        "Solution",
        "Ctrl+Shift+G",
        "Each two-class machine, side by side",
        _has_several_classes,
        "Needs three classes or more",
    ),
    "weights": PageEntry(
        "Weights",
        "Solution",
        "Ctrl+B",
        "Each feature's weight, by name",
        _is_linear,
        "Needs the linear kernel",
    ),
    "path": PageEntry(
        "Path over C",
        "Solution",
        "Ctrl+8",
        "How every multiplier changes with the cost",
        _has_cost,
        "Needs a cost C, which novelty detection lacks",
    ),
    "formulation": PageEntry("Formulation", "Theory", "Ctrl+1", "The primal, the dual and the forms of the trade-off"),
    "derivation": PageEntry(
        "Derivation",
        "Theory",
        "Ctrl+L",
        "From the Lagrangian to the dual, a line at a time",
    ),
    "lift": PageEntry("Feature space", "Theory", "Ctrl+3", "The mapped points, and the hyperplane between them"),
    "gram": PageEntry("Kernel matrix", "Theory", "Ctrl+4", "K and H, the kernel trick, and whether K is valid"),
    "losses": PageEntry("Losses", "Theory", "Ctrl+5", "The hinge loss and its relatives"),
    "solver": PageEntry("The solver's steps", "Theory", "Ctrl+Shift+P", "Its working sets and QPs, beside SMO"),
    "own_line": PageEntry(
        "Your own line",
        "Solve by hand",
        "Ctrl+2",
        "Drag a line, and compare it with the optimum",
        _has_two_classes_in_a_plane,
        "Needs two classes and two features",
    ),
    "smo": PageEntry(
        "Solve it yourself",
        "Solve by hand",
        "Ctrl+Shift+M",
        "Take the steps of SMO, and see the dual rise",
        _has_classes,
        "Needs classes",
    ),
    "worked": PageEntry(
        "Worked solution",
        "Solve by hand",
        "Ctrl+Shift+W",
        "Every step, in exact fractions",
        _has_labels,
        "Needs classes or a regression",
    ),
    "answer": PageEntry(
        "Check my answer",
        "Solve by hand",
        "Ctrl+K",
        "Type your answer, and see which condition it breaks",
        _is_small_enough_for_fractions,
        "Needs a small problem of classes or regression",
    ),
    "testing": PageEntry("Testing", "Evaluate", "Ctrl+6", "Held-out points, the confusion matrix and the ROC curve"),
    "tuning": PageEntry(
        "Tuning",
        "Evaluate",
        "Ctrl+7",
        "Grid search, cross-validation and the learning curve",
        _can_be_scored,
        "Needs points that are labelled novel",
    ),
    "gallery": PageEntry("Gallery", "Evaluate", "Ctrl+9", "Compare models: presets, your own, LDA and more"),
    "words": PageEntry(
        "Words and texts",
        "Data",
        "Ctrl+Shift+X",
        "The words' weights, and a message of your own",
        _has_texts,
        "Needs texts, such as the WordNet definitions",
    ),
    "pictures": PageEntry(
        "Support vector images",
        "Data",
        "Ctrl+Shift+I",
        "The support vectors of image data, as images",
        _has_images,
        "Needs images, such as the handwritten digits",
    ),
}
VIEWS = {
    "multipliers": PageEntry("Lagrange multipliers", "Solution", "", "Each point's μ, and the KKT conditions"),
    "points": PageEntry("Points", "Data", "", "The coordinates, as a table that you can edit"),
    **PAGES,
}
"""All that the switcher offers: the Solution panel with two sets of columns, and the pages."""


def page_class(page_id: str) -> type[Page]:
    """Import a page when it is first needed, which keeps start-up short."""
    module = importlib.import_module(f"svmstudio.ui.pages.{page_id}")
    found: type[Page] = getattr(module, page_id.title().replace("_", "") + "Page")
    return found


def import_pages_in_background() -> threading.Thread:
    """Import every page on a thread, so that the window does not pause for that when one is first opened."""
    thread = threading.Thread(target=lambda: [page_class(page_id) for page_id in PAGES], name="page imports")
    thread.start()
    return thread
