"""The steps of the self-test. Each raises if it fails, and otherwise returns a few words on what it saw."""

import importlib
import pkgutil
import time
from collections.abc import Callable
from functools import partial
from typing import Self, TypeVar

import numpy as np
from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer, qVersion
from PySide6.QtGui import QFontInfo, QIcon
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest

import svmstudio
from svmstudio.analysis.scenes import ready_to_play
from svmstudio.analysis.typesetting import typeset
from svmstudio.analysis.worked.illustration import exercise_project
from svmstudio.core.errors import StudioError
from svmstudio.core.exercises.fresh import KINDS as EXERCISES
from svmstudio.files.examples import REAL_EXAMPLES, real_example
from svmstudio.files.project.project_file import SUFFIX, read_project, write_project
from svmstudio.files.writers.gif import to_gif
from svmstudio.lessons.catalogue import LESSONS, build_lesson
from svmstudio.project import editing
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.resources import RESOURCES
from svmstudio.ui.application import application
from svmstudio.ui.documents.preferences import home
from svmstudio.ui.exporting.figure import solved_figure
from svmstudio.ui.exporting.size import KINDS as FIGURES
from svmstudio.ui.exporting.size import FigureSize
from svmstudio.ui.fonts import TEXT_FAMILY
from svmstudio.ui.menus.examples import FIRST_EXAMPLE, sample_project
from svmstudio.ui.pages.registry import PAGES
from svmstudio.ui.runner import Runner
from svmstudio.ui.studio import build_window
from svmstudio.ui.theme import LIGHT
from svmstudio.ui.worksheets.printing import print_sheet
from svmstudio.worker.jobs import call
from svmstudio.worker.self_test import expect, read_each_format, solve_with_each_backend

T = TypeVar("T")

# A first start, on a slow laptop whose virus scanner reads every library, can take most of this.
TIMEOUT_SECONDS = 120
POLL_MS = 5
SIGNATURES = {".png": b"\x89PNG", ".svg": b"<svg", ".pdf": b"%PDF"}


class SelfTestSteps:
    """A context manager that owns the window in which the steps run."""

    def __enter__(self) -> Self:
        self._application = application()
        self._window = build_window()
        self._session = self._window.session
        self._runner = Runner(self._window)
        return self

    def __exit__(self, *_: object) -> None:
        self._window.shut_down()
        self._window.hide()
        self._window.deleteLater()

    def in_order(self) -> dict[str, Callable[[], str]]:
        return {
            "Window": self._show,
            "Modules": self._import_all,
            "Mouse and worker": self._click_in_points,
            "Backends": partial(self._in_worker, solve_with_each_backend),
            "Icons": self._draw_icons,
            "Examples": self._solve_examples,
            "Lessons": self._open_lessons,
            "Views": self._open_pages,
            "Formulas": self._typeset,
            "Reading": partial(self._in_worker, read_each_format),
            "Writing": self._write_files,
        }

    def _show(self) -> str:
        self._window.show()
        self._wait_until(self._window.windowHandle().isExposed)
        expect(QFontInfo(self._window.font()).family() == TEXT_FAMILY, f"The font {TEXT_FAMILY} did not load.")
        return f"Qt {qVersion()} on {self._application.platformName()}"

    def _import_all(self) -> str:
        modules = pkgutil.walk_packages(svmstudio.__path__, "svmstudio.")
        return str(len([importlib.import_module(each.name) for each in modules if each.name != "svmstudio.__main__"]))

    def _click_in_points(self) -> str:
        """Click in three points. The support vectors (1, 1) and (3, 3) each have μ = ¼, and (6, 5) has μ = 0."""
        canvas = self._window.canvas
        self._open(editing.blank_homework())
        keys = Qt.KeyboardModifier
        for place, held in (((3, 3), keys.NoModifier), ((6, 5), keys.NoModifier), ((1, 1), keys.ShiftModifier)):
            pixel = QPointF(*canvas.mapping.to_pixels(np.array(place))[0]).toPoint()
            QTest.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, held, pixel)
        self._settle()
        solution = self._session.frame.current_solution
        mu = solution.mu.tolist() if solution else []
        expect(len(mu) == 3 and np.allclose(mu, [0.25, 0, 0.25]), f"Three clicks gave the multipliers {mu}.")
        return "three clicks gave the known solution"

    def _draw_icons(self) -> str:
        icons = {"the application": QIcon(str(RESOURCES / "icons" / "svmstudio.svg"))}
        icons |= {action.text(): action.icon() for action in self._window.toolbar.actions() if action.text()}
        for name, icon in icons.items():
            image = icon.pixmap(32).toImage()
            expect(not image.isNull() and any(bytes(image.constBits())), f"The icon of {name} is blank.")
        return str(len(icons))

    def _solve_examples(self) -> str:
        projects = [*map(sample_project, SAMPLES), *map(real_example, REAL_EXAMPLES)]
        for project in projects:
            self._open(project)
            expect(self._session.frame.binary.current_solution, f"“{project.title}” was not solved.")
        return f"{len(projects)} solved"

    def _open_lessons(self) -> str:
        lessons = [build_lesson(name) for name in LESSONS]
        for lesson in lessons:
            expect(lesson.scenes, f"“{lesson.title}” has no scenes.")
            self._open(ready_to_play(lesson))
        return f"{len(lessons)}, with {sum(len(lesson.scenes) for lesson in lessons)} scenes"

    def _open_pages(self) -> str:
        project = _exercise().with_view(hide_answer=False).with_layer("hulls", True)
        for name, entry in PAGES.items():
            self._open(project.with_view(page=name))
            expect(self._window.sidebar.page, f"“{entry.title}” did not open.")
        return str(len(PAGES))

    def _typeset(self) -> str:
        (svg,) = self._in_worker(call, typeset, (r"\sum_i \mu_i y_i = 0",)).values()
        expect("<path" in svg and QSvgRenderer(svg.encode()).isValid(), "A formula could not be drawn.")
        return "typeset"

    def _write_files(self) -> str:
        project = sample_project(FIRST_EXAMPLE)
        saved = home() / f"project{SUFFIX}"
        write_project(saved, project)
        expect(read_project(saved) == project, "A saved project came back changed.")

        with solved_figure(project, FigureSize.fitted(800, 500), LIGHT) as (figure, _):
            for kind in FIGURES.values():
                expect(SIGNATURES[kind] in figure.drawn_as(kind), f"A {kind} figure is damaged.")

        gif = self._in_worker(call, to_gif, (1, 1), [b"\x00" * 4, b"\xff" * 4])
        expect(gif.startswith(b"GIF"), "An animation is damaged.")

        sheet = home() / "sheet.pdf"
        self._in_worker(print_sheet, _exercise(), sheet, True)
        expect(sheet.read_bytes().startswith(SIGNATURES[".pdf"]), "A worksheet is damaged.")
        return f"a project, {', '.join(FIGURES.values())}, .gif, a worksheet"

    def _open(self, project: Project) -> None:
        self._session.open(project)
        self._settle()

    def _settle(self) -> None:
        runners = partial(self._window.findChildren, Runner)
        self._wait_until(lambda: self._session.is_settled and not any(runner.busy for runner in runners()))
        self._window.grab()  # It paints, even where the window is covered.

    def _in_worker(self, job: Callable[..., T], *arguments: object) -> T:
        results: list[T] = []
        errors: list[StudioError] = []
        self._runner.submit(job, *arguments, done=results.append, failed=errors.append)
        self._wait_until(lambda: bool(results or errors))
        if errors:
            raise errors[0]
        return results[0]

    def _wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while True:
            # QTest.qWait would hold the interpreter lock, and starve the thread that talks to the worker.
            loop = QEventLoop()
            QTimer.singleShot(POLL_MS, loop.quit)
            loop.exec()
            if condition():
                return
            expect(time.monotonic() < deadline, f"Nothing happened for {TIMEOUT_SECONDS} seconds.")


def _exercise() -> Project:
    return exercise_project(next(iter(EXERCISES)), 0)
