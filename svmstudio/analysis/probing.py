"""Converts between places on the canvas and points in the data's space."""

import numpy as np

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.frontier import graph_unit
from svmstudio.analysis.projection import Layout, drawn_features
from svmstudio.analysis.voting import Ballot, ballot_at
from svmstudio.core.arrays import Matrix, Vector


def points_at(frame: Frame, places: Matrix) -> Matrix | None:
    """Return the points at these places, which in a slice lie on the slice. None if places do not determine them."""
    data = frame.project.data
    features = drawn_features(data, frame.project.view)
    anchor = frame.anchor
    if not features or (len(features) < data.p and not anchor):
        return None
    x = np.tile(anchor.x if anchor else np.zeros(data.p), (len(places), 1))
    x[:, features] = places[:, : len(features)]
    return x


def value_at(frame: Frame, place: Vector) -> float | None:
    """Return f at a place on the canvas, if there is a solution to show."""
    frame = frame.shown
    if not frame.solution:
        return None
    if not frame.layout.shows_features:
        return float(place[0])
    x = points_at(frame, place[None])
    with np.errstate(all="ignore"):
        return None if x is None else float(frame.solution.function(x)[0])


def ballot_under(frame: Frame, place: Vector) -> Ballot | None:
    """Return how several machines vote at a place on the canvas, if they are solved and it determines a point."""
    x = points_at(frame, place[None])
    return ballot_at(frame.model, tuple(x[0].tolist())) if frame.model and frame.tally and x is not None else None


def probe_position(frame: Frame) -> Vector | None:
    """Return where the probe is drawn. It has a place only where a place determines a point."""
    probe = frame.project.view.probe
    if probe is None or not frame.is_editable:
        return None
    if frame.layout is Layout.PLANE:
        return np.array(probe)[list(frame.project.view.axes)]
    f = np.nan_to_num(value_at(frame, np.array([probe[0], 0])) or 0, posinf=0, neginf=0)
    return np.array([probe[0], f / graph_unit(frame.solution) if frame.solution else 0])
