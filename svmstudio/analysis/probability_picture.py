"""Probabilities over the viewport: the values that are shaded, and their contour."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from svmstudio.analysis.field import CELL_PIXELS, NO_CURVE, cell_window, grid_nodes, trace_contours
from svmstudio.analysis.projection import Anchor, drawn_features
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.calibration import Calibration
from svmstudio.core.model import Model
from svmstudio.project.project import Project
from svmstudio.project.view import Extent

# Coupling solves a linear system at each node, so several machines get a coarser grid.
COUPLED_CELL_PIXELS = 8
EVEN_ODDS = 0.5


@dataclass(frozen=True, eq=False)
class ProbabilityPicture:
    window: Extent
    probabilities: NDArray[np.float16]
    """By row from the top, column and class."""
    contour: Matrix
    """Where the probability of class +1 is the threshold, or 0.5. With several machines, where any class has 0.5."""
    axes: object
    """What `axes_of` gave for its project."""


def axes_of(project: Project) -> object:
    """Return a value that changes whenever a picture of this project would stop fitting the canvas."""
    return drawn_features(project.data, project.view), project.data.feature_names, project.data.class_names


def picture_of_features(
    project: Project, model: Model, calibration: Calibration, viewport: Viewport, anchor: Anchor
) -> ProbabilityPicture:
    """Return the picture for a layout that shows one feature or two."""
    functions = [machine.solution.function for machine in model.machines if machine.solution]
    drawn = drawn_features(project.data, project.view)
    across, up = grid_nodes(viewport, CELL_PIXELS if len(functions) == 1 else COUPLED_CELL_PIXELS)
    if len(drawn) == 1:
        points = anchor.points_along(drawn[0], across)
        f = np.column_stack([function(points) for function in functions])
        return _striped_picture(project, across, f, calibration, viewport)
    grids = [function.on_grid(across, up, (drawn[0], drawn[1]), anchor.x) for function in functions]
    return _picture(project, across, up, np.stack(grids, axis=-1), calibration)


def picture_of_margin_view(project: Project, calibration: Calibration, viewport: Viewport) -> ProbabilityPicture:
    """Return the picture for one machine where the horizontal axis is f."""
    across, _ = grid_nodes(viewport, 2)
    return _striped_picture(project, across, across[:, None], calibration, viewport)


def _striped_picture(
    project: Project, across: Vector, f: Matrix, calibration: Calibration, viewport: Viewport
) -> ProbabilityPicture:
    return _picture(project, across, np.array(viewport.window[2:]), np.stack([f, f]), calibration)


def _picture(project: Project, across: Vector, up: Vector, f: Matrix, calibration: Calibration) -> ProbabilityPicture:
    """`f` has the shape (up, across, machine). Far outside the data it may have overflowed."""
    f = f.clip(-1e150, 1e150)
    probabilities = calibration.probabilities(np.nan_to_num(f).reshape(-1, f.shape[2])).reshape(
        len(up), len(across), -1
    )
    # Where a typed formula has no value, no class is likelier than another.
    probabilities[np.isnan(f).any(axis=2)] = 1 / probabilities.shape[2]
    level = project.threshold or EVEN_ODDS
    if len(calibration.sigmoids) > 1:
        gap = np.full((1, 2), np.nan)
        curves = (trace_contours(across, up, grid, (level,))[0] for grid in probabilities.transpose(2, 0, 1))
        contour = np.vstack([piece for curve in curves for piece in (curve, gap)])
    else:
        # f is smoother than a steep sigmoid of it, so its contour is the more exact.
        f_level = calibration.sigmoids[0].f_at(level)
        contour = NO_CURVE if f_level is None else trace_contours(across, up, f[:, :, 0], (f_level,))[0]
    return ProbabilityPicture(
        cell_window(across, up), probabilities[::-1].astype(np.float16), contour, axes_of(project)
    )
