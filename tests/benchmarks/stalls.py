"""The longest that the window does not answer: as each view first opens, in exports, and during long work."""

import tempfile
import time
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication

from svmstudio.core.kernels.linear import Linear
from svmstudio.core.settings import Settings
from svmstudio.files.examples import real_example
from svmstudio.project.project import Project
from tests.benchmarks.rows import Row
from tests.benchmarks.solver import GAUSSIAN, moons
from tests.benchmarks.studio import clusters, longest_stall, studio, views_of
from tests.driver import pause, wait_until

TARGET = "≤ 50 ms"
EXPORTS = (
    "copy_figure", "copy_table_cells", "export_points_csv", "export_points_libsvm", "export_table_csv",
    "export_table_tex", "export_model_libsvm", "export_script_numpy", "export_script_sklearn",
)  # fmt: skip
# A study would run on for many seconds, and its first results come within this time.
WATCHED_MS = 1000


def show(user, project, page=None):
    if user.project.data is not project.data:
        user.open(project)
    user.page(page)


def opening(user, project, page, tab):
    show(user, project)

    def open_view():
        user.session.navigate(page=page, tab=tab)
        pause(WATCHED_MS)

    stall = longest_stall(open_view)
    user.open(project)
    return stall


def finish(user):
    user.settle()
    wait_until(lambda: not user.window.documents.files.busy)


def command(user, project, page, name):
    show(user, project, page)
    return longest_stall(lambda: (user.command(name), finish(user)))


def figure(user, project, page, suffix):
    show(user, project, page)

    def save():
        user.command("export_figure")
        finish(user)
        dialog = QApplication.activeModalWidget()
        dialog.source.show_value(page or "")
        dialog.kind.show_value(suffix)
        dialog.save.click()
        finish(user)

    return longest_stall(save)


def study(user, project, page):
    show(user, project, page)
    began = time.perf_counter()
    stall = longest_stall(lambda: (user.page(page).run(), wait_until_idle(user)))
    return f"{time.perf_counter() - began:.1f} s; {stall}"


def wait_until_idle(user):
    wait_until(lambda: user.window.sidebar.page.front.run_button.text() != "Cancel", 600, every_ms=50)


def rows(_data_folder):
    def row(work, measure, *arguments):
        return Row(f"Longest stall: {work}", TARGET, partial(measure, user, *arguments))

    small = Project(moons(200, 0), GAUSSIAN)
    large = Project(moons(20_000, 0), GAUSSIAN)
    special = {
        "ten digits": real_example("ten_digits"),
        "30 classes": Project(clusters(1500, 0, 30), GAUSSIAN),
        "a linear model": Project(moons(20_000, 0), Settings(Linear())),
    }
    usual_views = list(views_of(large))
    # The first window imports each view, and the second shows it with many points.
    for name, project in (("200 points", small), ("20,000 points", large)):
        with studio() as user:
            for title, page, tab in usual_views:
                yield row(f"first opening of {title}, {name}", opening, project, page, tab)
    with studio() as user, tempfile.TemporaryDirectory() as folder:
        for name, project in special.items():
            yield Row(f"Longest stall: solving {name}", TARGET, partial(longest_stall, partial(user.open, project)))
            for title, page, tab in sorted(set(views_of(project)) - set(usual_views)):
                yield row(f"opening {title}, {name}", opening, project, page, tab)

        def save_without_asking(_title, kinds, chosen, _ending=""):
            chosen(Path(folder, "export").with_suffix(next(iter(kinds.values()))))

        user.window.documents.ask_destination = save_without_asking
        for name, project in (("200 points", small), ("20,000 points", large)):
            for export in EXPORTS:
                yield row(f"export by {export}, {name}", command, project, None, export)
            for page, suffix in ((None, ".png"), ("lift", ".png"), ("lift", ".pdf"), ("losses", ".svg")):
                yield row(f"export of {page or 'the canvas'} as {suffix}, {name}", figure, project, page, suffix)
        tuned = Project(moons(1000, 0), GAUSSIAN)
        yield Row("Tuning 1,000 points, and its longest stall", TARGET, partial(study, user, tuned, "tuning"))
        yield Row("The gallery on 20,000 points", f"≤ 15 s; {TARGET}", partial(study, user, large, "gallery"))
