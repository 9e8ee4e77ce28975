"""A mapped space of one or two dimensions, as a linear problem of its own that is drawn as the canvas is."""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.analysis.analyst import Analysis
from svmstudio.analysis.drawing import DrawingBuilder
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.pages.mapped_space import MappedSpace, feature_window, mapped_space
from svmstudio.analysis.projection import Anchor
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.analysis.viewport import Viewport, window_around, zoomed
from svmstudio.core.arrays import Matrix
from svmstudio.core.dataset import Dataset
from svmstudio.core.decision import Plane
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.model import Machine, Model, Solution
from svmstudio.core.settings import Settings
from svmstudio.project.project import Project
from svmstudio.project.view import Extent, View

ROOM_FOR_LABELS = 1.1
CANVAS_ONLY_LAYERS = frozenset({"truth", "share", "logistic", "lda", "hulls"})


@dataclass(frozen=True, eq=False)
class FlatLift:
    project: Project
    """The mapped points, with the linear kernel."""
    machine: Machine | None
    """The model's own machine, with its solution written in the mapped coordinates."""
    image: Matrix
    """What the map makes of the number line, or of a grid on the plane."""
    floor: float | None
    """The height that the points rise from. None where the second axis is no coordinate of the map."""
    title: str
    explanation: str

    def lowered(self, places: Matrix, rise: float) -> Matrix:
        """Return places at this share of their height above the floor."""
        return places if self.floor is None else places * (1, rise) + (0, self.floor * (1 - rise))

    def project_at(self, rise: float, window: Extent | None) -> Project:
        """Return the points part of the way up. A `window` takes the place of the one that fits them."""
        project = self.project.with_view(window=window) if window else self.project
        if rise == 1 or self.floor is None:
            return project
        return replace(project, data=replace(project.data, x=self.lowered(project.data.points(), rise)))

    def frame_of(self, project: Project, viewport: Viewport) -> Frame:
        """Return the frame of a `project_at`. The boundary is shown only once the points have risen."""
        if not self.machine or project.data is not self.project.data:
            return Frame(project)
        builder = DrawingBuilder(project, viewport, Anchor(np.zeros(project.data.p), ""))
        return Frame.of(project, Analysis(Model((self.machine,)), builder.draw(self.machine.solution, None)))


def flat_lift(frame: Frame) -> FlatLift:
    """Return the lift of a two-class frame whose `mapped_dimension` is 1 or 2."""
    problem = frame.problem
    data = problem.data
    view = frame.project.view
    space = mapped_space(problem)
    mapped = Dataset(
        space.points, data.y, data.ids, data.test, space.names, data.task, data.target_name, data.class_names
    )
    layers = view.layers - CANVAS_ONLY_LAYERS
    settings = Settings(Linear(), problem.settings.formulation)
    project = Project(mapped, settings, View(layers, selection=view.selection, notation=view.notation))
    project = project.with_layer("width", shown=True)
    image = np.empty((0, 2))
    floor = None
    if mapped.p == 2:
        image = space.image_of(feature_window(problem, frame.window if frame.is_editable else None, view.axes), data.p)
        floor = _floor_of(space.points)
        corners = np.vstack([space.points, space.points[:1] * (1, 0) + (0, floor)])
        window = window_around(corners)
        project = project.with_view(window=zoomed(window, ROOM_FOR_LABELS, np.reshape(window, (2, 2)).mean(axis=1)))
    machine = None
    if problem.solution and frame.machine:
        machine = replace(frame.machine, solution=_in_mapped_coordinates(problem.solution, space, settings))
    title = f"h(x) = ({', '.join(space.names)})" if mapped.p == 2 else f"h(x) = {space.names[0]}"
    return FlatLift(project, machine, image, floor, title, _explanation(problem, space))


def _floor_of(points: Matrix) -> float:
    """Return 0 if the heights are near it, and otherwise the least of them."""
    if not len(points):
        return 0.0
    low = float(points[:, 1].min())
    high = float(points[:, 1].max())
    return 0.0 if max(low, -high) <= high - low else low


def _in_mapped_coordinates(solution: Solution, space: MappedSpace, settings: Settings) -> Solution:
    assert space.weights is not None
    function = replace(
        solution.function,
        settings=settings,
        support=space.points[solution.function.rows],
        intercept=space.intercept,
        plane=Plane(np.zeros(len(space.weights)), space.weights, space.intercept),
    )
    return replace(solution, function=function, weights=space.weights, intercept=space.intercept)


def _explanation(problem: ShownProblem, space: MappedSpace) -> str:
    is_plane = len(space.names) == 2
    sentences = [f"The mapped space is {'a plane' if is_plane else 'a line'}, and this is all of it."]
    if is_plane and problem.data.p <= 2:
        sentences.append(
            "The map takes the number line to the grey curve."
            if problem.data.p == 1
            else "The grey curves are the image of a grid."
        )
    if not problem.solution:
        sentences.append(problem.why_unsolved)
    elif problem.data.task == "regress":
        sentences.append("In the mapped coordinate, the fit is a straight line.")
    elif is_plane:
        sentences.append("Here f = 0 is a straight line.")
    else:
        sentences.append("Here f = 0 is one threshold.")
    return " ".join(filter(None, [*sentences, space.remark]))
