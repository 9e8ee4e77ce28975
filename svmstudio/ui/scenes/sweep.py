"""A sweep of C or γ as an animated GIF. Every frame is a finished solve."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QSpinBox

from svmstudio.analysis.analyst import Analyst
from svmstudio.core.errors import SettingError, StudioError
from svmstudio.core.formulations.base import COST
from svmstudio.core.kernels.base import GAMMA
from svmstudio.core.numbers import parse, show
from svmstudio.core.settings import Settings
from svmstudio.files.atomic import write_atomically
from svmstudio.files.writers.gif import to_gif
from svmstudio.project.project import Project
from svmstudio.ui.exporting.figure import solved_figure
from svmstudio.ui.exporting.saving import save_long_export
from svmstudio.ui.exporting.size import FigureSize
from svmstudio.ui.theme import DARK, LIGHT, Theme
from svmstudio.ui.widgets import Choice, label
from svmstudio.ui.window import Window
from svmstudio.worker.process import JobContext

Swept = Literal["cost", "gamma"]
TITLES: dict[Swept, str] = {"cost": COST.title, "gamma": GAMMA.title}
SIZE = FigureSize(960, 640, 1.25)
FRAMES = 31
MOST_FRAMES = 120
# The suggested sweep runs from the present value divided by this to the present value times this.
SUGGESTED_FACTOR = 100.0


def sweepable_values(settings: Settings) -> dict[Swept, float]:
    """Return the present value of C, and of γ if the kernel has one."""
    values: dict[Swept, float] = {"cost": settings.cost_form.cost}
    if settings.gamma is not None:
        values["gamma"] = settings.gamma
    return values


def sweep_of(project: Project, swept: Swept, first: float, last: float, count: int) -> list[Project]:
    """Return a project for each frame, at equal ratios. The caption is on, since it states the value."""
    if min(first, last) <= 0 or first == last:
        raise SettingError("A sweep runs between two different positive numbers.")
    base = Project(project.data, project.settings, replace(project.view, selection=())).with_layer("legend", True)
    values = [float(f"{value:.3g}") for value in np.geomspace(first, last, count)]
    if swept == "gamma":
        return [base.with_kernel(gamma=value) for value in values]
    return [replace(base, settings=base.settings.with_cost(value)) for value in values]


class SweepDialog(QDialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.setWindowTitle("Export a sweep as a GIF")
        self._window = window
        self._project = window.session.committed
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._present_values = sweepable_values(self._project.settings)
        options = [(name, TITLES[name]) for name in self._present_values]
        self.swept = Choice[Swept]("Sweep", options, self._suggest_range)
        self.first = QLineEdit()
        self.first.setAccessibleName("First value")
        self.last = QLineEdit()
        self.last.setAccessibleName("Last value")
        self.count = QSpinBox(minimum=2, maximum=MOST_FRAMES, value=FRAMES)
        self.count.setAccessibleName("Frames")
        self.problem = label(role="bad", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self._choose_file)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        for title, field in (
            ("S&weep", self.swept),
            ("&First value", self.first),
            ("&Last value", self.last),
            ("F&rames", self.count),
        ):
            form.addRow(title, field)
        form.addRow(self.problem)
        form.addRow(buttons)
        self.setMinimumWidth(24 * window.session.theme.text_px)
        self._suggest_range("cost")

    def _suggest_range(self, swept: Swept) -> None:
        present = self._present_values[swept]
        self.first.setText(show(present / SUGGESTED_FACTOR, 3))
        self.last.setText(show(present * SUGGESTED_FACTOR, 3))

    def _choose_file(self) -> None:
        window = self._window
        try:
            ends = parse(self.first.text()), parse(self.last.text())
            frames = sweep_of(self._project, self.swept.value, *ends, self.count.value())
        except StudioError as error:
            self.problem.setText(str(error))
            return
        self.accept()
        theme = DARK if window.session.theme.is_dark else LIGHT

        def save(path: Path) -> None:
            save_long_export(window, path, write_sweep, path, frames, theme)

        window.documents.ask_destination("Export the sweep", {"GIF animation": ".gif"}, save, "-sweep")


def write_sweep(context: JobContext, path: Path, projects: list[Project], theme: Theme) -> None:
    """Write a GIF with a frame for each project. It runs as a job, and each solve is warm-started from the last."""
    analyst = Analyst()
    frames = []
    for project in projects:
        with solved_figure(project, SIZE, theme, analyst.analyse) as (figure, _):
            image = figure.image().convertToFormat(QImage.Format.Format_RGBX8888)
        frames.append(bytes(image.constBits()))
        context.report(len(frames) / (len(projects) + 1))
    write_atomically(path, to_gif((SIZE.width, SIZE.height), frames))
