import numpy as np
import pytest

from svmstudio.analysis.analyst import Analyst, Request
from svmstudio.analysis.frame import UNKNOWN, Frame, FrameStatus
from svmstudio.analysis.viewport import Viewport
from svmstudio.project import editing
from svmstudio.project.view import PinnedModel

SEPARABLE = editing.added(editing.blank_homework(), [[0, 0], [2, 0], [5, 5]], [0, 1, 1]).with_layer("hulls", True)
MOVED = editing.placed(SEPARABLE, np.array([1]), np.array([[3.0, 0.0]]))


def analysed(project):
    return Frame.of(project, Analyst().analyse(Request(project, Viewport((-4, 4, -3, 3), 800, 600))))


def test_each_status_and_its_reason_for_having_no_solution():
    contradictory = editing.added(SEPARABLE, [[0, 0]], [1])
    for frame, status, reason in (
        (analysed(SEPARABLE), FrameStatus.CURRENT, ""),
        (Frame(SEPARABLE), FrameStatus.UPDATING, "Solving…"),
        (analysed(contradictory).with_project(SEPARABLE), FrameStatus.UPDATING, "Solving…"),
        (analysed(contradictory), FrameStatus.FAILED, "There is no solution."),
        (analysed(editing.blank()), FrameStatus.FAILED, "There are too few points."),
        (analysed(SEPARABLE.with_view(hide_answer=True)), FrameStatus.HIDDEN, "The answer is hidden."),
    ):
        assert (frame.status, frame.problem.why_unsolved) == (status, reason)
        assert bool(frame.current_solution) == (status is FrameStatus.CURRENT)


def test_an_earlier_solution_comes_with_its_own_data():
    frame = analysed(SEPARABLE).with_project(MOVED)
    assert frame.status is FrameStatus.UPDATING
    assert frame.problem.data is SEPARABLE.data
    assert frame.problem.solution.width == pytest.approx(2)


def test_a_hidden_frame_gives_nothing_of_the_answer_until_it_is_revealed():
    frame = analysed(SEPARABLE.with_view(hide_answer=True))

    def parts(frame):
        drawing = frame.drawing
        return frame.analysis, frame.machine, frame.problem.solution, frame.hulls, drawing.curves, drawing.field

    assert not any(parts(frame))
    assert (frame.states == UNKNOWN).all()
    assert all(parts(frame.revealed()))


@pytest.mark.parametrize(("pinned", "is_drawn"), [(SEPARABLE, False), (MOVED, True)])
def test_a_pinned_boundary_is_hidden_only_if_it_is_the_answer(pinned, is_drawn):
    frame = analysed(SEPARABLE.with_view(hide_answer=True, pinned=PinnedModel(pinned.data, pinned.settings)))
    assert ("pinned" in frame.drawing.extras) == is_drawn
