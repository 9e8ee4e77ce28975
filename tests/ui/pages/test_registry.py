"""The registry of further views."""

import subprocess
import sys

import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.files.examples import real_example
from svmstudio.project.project import Project
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.pages.registry import PAGES

RELEASED_IDS = {
    "formulation", "own_line", "lift", "gram", "losses", "pictures",
    "testing", "tuning", "path", "gallery", "worked", "answer",
}  # fmt: skip


def test_ids_that_saved_projects_hold_are_still_there():
    assert PAGES.keys() >= RELEASED_IDS


@pytest.mark.parametrize(
    ("project", "inapplicable"),
    [
        (sample_project("moons", 10), {"words", "weights", "pairs", "pictures"}),
        (sample_project("wave", 10), {"words", "weights", "pairs", "pictures", "own_line", "smo"}),
        (real_example("digits"), {"words", "pairs", "own_line", "answer"}),
        (
            Project.opening(Dataset.unlabelled([[0, 0], [1, 1]])),
            {"words", "weights", "pairs", "pictures", "own_line", "path", "tuning", "answer", "worked", "smo"},
        ),
    ],
)
def test_which_pages_apply(project, inapplicable):
    assert {page_id for page_id, entry in PAGES.items() if not entry.applies(project)} == inapplicable


def test_importing_the_pages_does_not_load_the_solver():
    script = (
        "import sys; from svmstudio.ui.pages.registry import import_pages_in_background as start; start().join();"
        "print(*sys.modules)"
    )
    loaded = set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.decode().split()
    )
    assert {f"svmstudio.ui.pages.{page_id}" for page_id in PAGES} <= loaded
    assert not {"scipy", "qpsolvers", "sklearn"} & loaded
