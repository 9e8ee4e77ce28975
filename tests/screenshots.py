"""Regenerates the manual's pictures from the real window: `python -m tests.screenshots`."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from svmstudio.analysis.scenes import as_project
from svmstudio.core.findings import State
from svmstudio.files.examples import real_example
from svmstudio.lessons.catalogue import build_lesson
from svmstudio.project import editing
from svmstudio.project.view import DerivationPlace
from svmstudio.ui.application import application
from svmstudio.ui.menus.examples import FIRST_EXAMPLE, sample_project
from svmstudio.ui.studio import build_window
from svmstudio.ui.theme import DARK, LIGHT
from svmstudio.ui.welcome import Welcome
from tests.drag_animation import record_drag, save_animation
from tests.driver import User, dispose
from tests.ui.presenting.audit import finish_layout

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"


def first_screen(user):
    user.open(sample_project(FIRST_EXAMPLE))
    Welcome(user.window)


def workbench(user):
    frame = user.open(sample_project("moons", 60, 0.15))
    finish_layout(user.window)
    free = frame.positions[frame.states == State.FREE]
    user.click(free[abs(free).sum(axis=1).argmin()])


def digits(user):
    user.open(real_example("digits").with_view(page="pictures"))


def weights(user):
    user.open(real_example("wordnet").with_view(page="weights"))


def words(user):
    user.open(real_example("wordnet"))


def lift(user):
    user.session.restyle(DARK)
    user.open(sample_project("circle").with_view(page="lift", fills_window=True))


def derivation(user):
    project = sample_project("overlapping", 14, 1.1).with_layer("numbers", True)
    user.open(project.with_view(page="derivation", derivation=DerivationPlace("derivatives.weights")))


def smo(user):
    user.open(as_project(build_lesson("smo").scenes[2]).with_view(fills_window=False))


def number_line(user):
    project = editing.added(editing.blank_number_line(), [[-3], [-1], [1], [2]], [1, 0, 0, 1])
    user.open(editing.choose_map(project, "x1, x1^2").with_view(page="lift"))


def tuning(user):
    user.open(sample_project("known_boundary"))
    user.page("tuning").run()


def comparison(user):
    user.open(sample_project("known_boundary"))
    user.page("testing").split_button.click()
    page = user.page("gallery", "compare")
    page.rival_actions["lda"].trigger()
    for gamma in (0.01, 30, 0.5):
        user.session.commit(user.project.with_kernel(gamma=gamma), "γ")
        page.keep_button.click()


def homework(user):
    points = [[1, 1], [2, 0], [0, 3], [4, 4], [5, 2], [6, 5]]
    user.open(editing.added(editing.blank_homework(), points, [0, 0, 0, 1, 1, 1]).with_view(page="worked"))


def presenting(user):
    user.command("lesson_7")
    user.settle()
    user.command("next_scene")
    user.command("present")
    user.window.showNormal()
    user.window.resize(1280, 720)


SCREENSHOTS = (
    first_screen,
    workbench,
    digits,
    weights,
    words,
    lift,
    derivation,
    smo,
    number_line,
    tuning,
    comparison,
    homework,
    presenting,
)


@contextmanager
def new_user():
    """Yield the user of a light 1280×720 window with no saved settings."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["SVMSTUDIO_HOME"] = home
        user = User(build_window())
        user.session.restyle(LIGHT)
        user.window.resize(1280, 720)
        user.window.show()
        try:
            yield user
        finally:
            dispose(user.window)


def main():
    IMAGES.mkdir(exist_ok=True)
    application()
    for arrange in SCREENSHOTS:
        with new_user() as user:
            arrange(user)
            user.settle()
            finish_layout(user.window)
            user.settle()
            user.screenshot(IMAGES / f"{arrange.__name__}.png")
    with new_user() as user:
        save_animation(record_drag(user), IMAGES / "drag.webp")


if __name__ == "__main__":
    main()
