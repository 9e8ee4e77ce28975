"""`figure`: the canvas's picture of a model, for a notebook or a file."""

import atexit
import base64
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from svmstudio.analysis.class_wording import model_title
from svmstudio.api.errors import plain_errors
from svmstudio.api.fitted_model import classes_of_data
from svmstudio.api.qt_process import QtProcess
from svmstudio.api.subjects import AnyModel, project_and_model
from svmstudio.core.errors import SettingError
from svmstudio.core.feature_names import places_of
from svmstudio.core.model import Model
from svmstudio.core.multiclass import Sides, machine_sides
from svmstudio.core.phrases import listed, quoted
from svmstudio.files.atomic import write_atomically
from svmstudio.project.project import Project
from svmstudio.project.view import Layer
from svmstudio.ui.exporting.size import FigureSize, figure_kind


class FigureProcess:
    """Draws in one process, which starts with the first figure and is kept for the next."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._process: QtProcess | None = None
        self._owner = os.getpid()

    def draw(self, *request: object) -> bytes:
        with self._lock:
            # A forked process must not share its parent's pipes.
            if self._owner != os.getpid():
                self._owner = os.getpid()
                self._process = None
            if self._process and not self._process.is_running:
                self.stop()
            process = self._process = self._process or QtProcess("figures")
            try:
                process.send(request)
                return bytes(process.receive())
            except EOFError:
                raise RuntimeError(f"The process that draws figures ended unexpectedly.\n{self.stop()}") from None
            except KeyboardInterrupt:
                # Its answer would be taken for that of the next figure.
                self.stop()
                raise

    def stop(self) -> str:
        """End the process, and return the last that it printed."""
        process = self._process
        self._process = None
        return process.finish(kills=True) if process and self._owner == os.getpid() else ""


_FIGURES = FigureProcess()
atexit.register(_FIGURES.stop)


class ModelFigure:
    """A picture that shows itself in a notebook. It stays as it is if the estimator is fitted again."""

    def __init__(self, project: Project, model: Model, size: FigureSize, is_dark: bool) -> None:
        self._request = (project, model, size, is_dark)
        self._title = model_title(project)
        self._size = size
        self._png = self._drawn(".png")

    def __repr__(self) -> str:
        return f"<Figure: {self._title}>"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Save it as PNG, SVG or PDF, whichever the name ends in. The last two are vectors."""
        file = Path(path).expanduser()
        with plain_errors():
            kind = figure_kind(file)
            write_atomically(file, self._png if kind == ".png" else self._drawn(kind))

    def _repr_png_(self) -> bytes:
        return self._png

    def _repr_mimebundle_(
        self, include: object = None, exclude: object = None
    ) -> tuple[dict[str, str], dict[str, Any]]:
        """Give a notebook the size to show it at, so that its further pixels make it sharp."""
        shown = {"width": round(self._size.width / self._size.zoom)}
        return {"image/png": base64.b64encode(self._png).decode()}, {"image/png": shown}

    def _drawn(self, kind: str) -> bytes:
        return _FIGURES.draw(*self._request, kind)


def figure(
    model: AnyModel,
    *,
    features: Sequence[str | int] | None = None,
    machine: object = None,
    show: Layer | Iterable[Layer] = (),
    hide: Layer | Iterable[Layer] = (),
    size: tuple[int, int] = (1600, 1000),
    dark: bool = False,
) -> ModelFigure:
    """Return the window's picture of a fitted estimator, or of a project from `load`. It needs no display.

    With over two features, each point is placed by its f. `features` names two, or gives their columns from 0, for a
    slice along them instead. With several classes, `machine` names a pair of them, or in one-vs-rest one class, whose
    machine is drawn alone. `show` and `hide` name layers, such as "slack". `size` is in pixels.
    """
    with plain_errors():
        figure_size = FigureSize.fitted(*map(int, size))
        figure_size.layout()  # Refuses a size that cannot be drawn.
        project, fitted = project_and_model(model, allows_transformed=True)
        # On the view of SMO, the canvas shows the user's own steps in place of the model.
        project = project.with_view(page=None).with_layers_named(_names(show), _names(hide))
        if machine is not None:
            project = replace(project, view=project.view.showing_machine(_sides(project, machine)))
        if features is not None:
            project = project.with_view(projection="features", axes=_axes(project, features), window=None)
        return ModelFigure(project, fitted, figure_size, dark)


def _names(layers: str | Iterable[str]) -> str:
    return layers if isinstance(layers, str) else ",".join(layers)


def _sides(project: Project, machine: object) -> Sides:
    data = project.data
    if not data.is_multiclass:
        raise SettingError("Only a model of over two classes has machines to choose from.")
    # A class that is a number may be named by that number or by its text.
    spellings = zip(data.class_names, classes_of_data(data).tolist(), strict=True)
    indices = {spelling: index for index, both in enumerate(spellings) for spelling in both}
    wanted = {indices.get(each, -1) for each in np.array(machine, dtype=object).ravel().tolist()}
    for sides in machine_sides(data, project.settings):
        if wanted == set(sides) - {None}:
            return sides
    needed = "one" if project.settings.multiclass == "ovr" else "two"
    raise SettingError(f"There is no machine {machine!r}. Name {needed} of {listed(data.class_names, written=quoted)}.")


def _axes(project: Project, features: Sequence[str | int]) -> tuple[int, int]:
    data = project.data
    wanted = [features] if isinstance(features, str | int) else list(features)
    count = 1 if data.task == "regress" or data.p == 1 else 2
    if len(wanted) != count:
        raise SettingError(f"This model is drawn along {'one feature' if count == 1 else 'two features'}.")
    axes = []
    for each in wanted:
        axes.append(int(places_of(data.shown_names, [each])[0]) if isinstance(each, str) else int(each))
        if not 0 <= axes[-1] < data.p:
            raise SettingError(f"There is no feature {each!r}. Choose from {listed(data.shown_names, written=quoted)}.")
    return axes[0], axes[1] if count == 2 else int(axes[0] == 0)
