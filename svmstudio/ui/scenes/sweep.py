"""A sweep of C, ν or γ as an animated GIF. Every frame is a finished solve."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit

from svmstudio.analysis.analyst import Analyst
from svmstudio.core.arithmetic import parse
from svmstudio.core.errors import SettingError, StudioError
from svmstudio.core.formulations.nu import NU
from svmstudio.core.formulations.nu_svc import greatest_nu
from svmstudio.core.kernels.base import GAMMA
from svmstudio.core.numbers import show
from svmstudio.core.settings import Settings
from svmstudio.files.atomic import write_atomically
from svmstudio.files.writers.gif import to_gif
from svmstudio.project.project import Project
from svmstudio.ui.exporting.figure import solved_figure
from svmstudio.ui.exporting.saving import save_long_export
from svmstudio.ui.exporting.size import FigureSize
from svmstudio.ui.spin_boxes import WholeSpinBox
from svmstudio.ui.theme import DARK, LIGHT, Theme
from svmstudio.ui.widgets import Choice, label
from svmstudio.ui.window import Window
from svmstudio.worker.process import JobContext

SIZE = FigureSize(960, 640, 1.25)
FRAMES = 31
MOST_FRAMES = 120
# The suggested sweep runs from the present value divided by this to the present value times this.
SUGGESTED_FACTOR = 100.0


def sweepable_values(settings: Settings) -> dict[str, float]:
    """Return the present value of whichever of C, ν and γ the model has, by name."""
    values = settings.formulation.values | settings.kernel.values
    names = (settings.formulation.tuned_parameter.name, NU.name, GAMMA.name)
    return {name: values[name] for name in names if name in values}


def sweep_of(project: Project, swept: str, first: float, last: float, count: int) -> list[Project]:
    """Return a project for each frame, at equal ratios or for ν at equal steps. The caption states the value."""
    if min(first, last) <= 0 or first == last:
        raise SettingError("A sweep runs between two different positive numbers.")
    # With its page open, the state of the user's steps of SMO would be drawn in place of each solution.
    view = replace(project.view, selection=(), page=None)
    base = Project(project.data, project.settings, view).with_layer("legend", True)
    spacing = np.linspace if swept == NU.name else np.geomspace
    values = [float(f"{value:.3g}") for value in spacing(first, last, count)]
    if swept == GAMMA.name:
        return [base.with_kernel(gamma=value) for value in values]
    if swept == NU.name:
        return [base.with_formulation(nu=value) for value in values]
    return [base.with_settings(formulation=base.settings.formulation.with_tuned(value)) for value in values]


class SweepDialog(QDialog):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.setWindowTitle("Export a sweep as a GIF")
        self._window = window
        self._project = window.session.committed
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._present_values = sweepable_values(self._project.settings)
        parameters = (*self._project.settings.formulation.parameters, GAMMA)
        options = [(each.name, each.title) for each in parameters if each.name in self._present_values]
        self.swept = Choice[str]("Sweep", options, self._suggest_range)
        self.first = QLineEdit()
        self.first.setAccessibleName("First value")
        self.last = QLineEdit()
        self.last.setAccessibleName("Last value")
        self.count = WholeSpinBox(minimum=2, maximum=MOST_FRAMES, value=FRAMES)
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
        self._suggest_range(self.swept.value)

    def _suggest_range(self, swept: str) -> None:
        present = self._present_values[swept]
        data = self._project.data
        ends = (present / SUGGESTED_FACTOR, present * SUGGESTED_FACTOR)
        if swept == NU.name:
            greatest = greatest_nu(data, self._project.settings.multiclass) if data.task == "classify" else 1.0
            ends = (0.05 * greatest, 0.95 * greatest)
        self.first.setText(show(ends[0], 3))
        self.last.setText(show(ends[1], 3))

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
