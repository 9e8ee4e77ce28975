"""The built-in lessons, which are ordinary project files in resources/lessons."""

from svmstudio.project.project import Project
from svmstudio.resources import RESOURCES

FOLDER = RESOURCES / "lessons"
LESSONS = {
    "01-hyperplanes": "Hyperplanes, sides and distance",
    "02-many-lines": "Many lines: which is best?",
    "03-maximal-margin": "The maximal margin",
    "04-dual": "The dual: only support vectors matter",
    "05-slack": "When no line separates",
    "06-cost": "What C does",
    "07-lifting": "Lifting the circle",
    "08-kernel-trick": "The kernel trick",
    "09-gallery": "A gallery of kernels",
    "10-overfitting": "Overfitting and cross-validation",
    "11-losses": "The hinge loss and its relatives",
    "12-regression": "Regression",
    "13-digits": "Many dimensions: digits",
}
"""Each file's name and its title, so that the menu is made without reading any."""


def read_lesson(name: str) -> Project:
    from svmstudio.files.project.project_file import SUFFIX, read_project

    return read_project(FOLDER / f"{name}{SUFFIX}")


def lesson_after(project: Project) -> str | None:
    """Return the lesson that follows, if this project is one of them."""
    return dict(zip(LESSONS.values(), list(LESSONS)[1:], strict=False)).get(project.title)
