"""Records the README's animation: a support vector is dragged in the real window, and every frame is solved."""

import numpy as np
from PIL import ImageQt
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from svmstudio.analysis.frame import FrameStatus
from svmstudio.core.findings import State, Verdict
from svmstudio.core.kernels.rbf import RBF
from svmstudio.project import editing
from tests.driver import wait_until
from tests.ui.presenting.audit import finish_layout

POSITIVE = [(0.9, 0.7), (0.3, 2.3), (2.5, -0.8), (1.8, 2.2), (2.6, 0.9), (1.7, 1.3)]
NEGATIVE = [(-1.7, 0.0), (0.3, -2.1), (-2.3, 1.5), (-1.2, -1.6), (-2.5, -1.9), (-2.5, -0.6)]
GAMMA = 0.2
COST = 5
FRAMES = 80
FRAME_MS = 50
FIRST_FRAME_MS = 500
POINTER = [(0, 0), (0, 24), (6, 19), (10, 28), (14, 26), (10, 17), (18, 17)]


def starting_project():
    labels = [1] * len(POSITIVE) + [0] * len(NEGATIVE)
    project = editing.added(editing.blank_homework(), POSITIVE + NEGATIVE, labels)
    project = project.with_settings(kernel=RBF(GAMMA)).with_formulation(hard_margin=False, cost=COST)
    project = project.with_layer("grid", False).with_layer("slack", False)
    return project.with_view(snap=False, window=(-3.2, 3.2, -2.8, 3.2), selection=(1,))


def drag_path():
    """Return the places of the first point: an oval that starts and ends slowly, so that the animation loops."""
    angles = np.pi * (1 - np.cos(np.linspace(0, np.pi, FRAMES, endpoint=False)))
    along = np.outer(1 - np.cos(angles), (-0.85, -0.6))
    across = np.outer(np.sin(angles), (-0.75, 0.95))
    return POSITIVE[0] + along + across


def picture_with_pointer(user, place):
    """Return the window's picture. A grab leaves the pointer out, so it is drawn where the mouse is."""
    picture = user.window.grab()
    painter = QPainter(picture)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(user.canvas.viewport().mapTo(user.window, QPointF(*user.pixel(place))))
    painter.setPen(QPen(QColor("white"), 1.5))
    painter.setBrush(QColor("black"))
    painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in POINTER]))
    painter.end()
    return ImageQt.fromqpixmap(picture).convert("RGB")


def record_drag(user):
    """Return a picture of each step of the drag, taken once the canvas and the panels show its solution."""
    session = user.session
    frame = user.open(starting_project())
    assert frame.states[0] == State.FREE
    shown_in_panels = [session.frame]
    session.paced.connect(lambda: shown_in_panels.append(session.frame))

    def is_solved_and_shown():
        frame = session.frame
        return frame.status is FrameStatus.CURRENT and not session.runner.busy and shown_in_panels[-1] is frame

    path = drag_path()
    user.hover(path[0])
    user.press(path[0])
    # A drag begins only after the mouse has moved a few pixels.
    user.move(path[FRAMES // 4])
    pictures = []
    for place in path:
        user.move(place)
        wait_until(is_solved_and_shown)
        finish_layout(user.window)
        assert session.frame.machine.verdict is Verdict.OPTIMAL
        assert np.allclose(session.frame.positions[0], place, atol=0.02)
        pictures.append(picture_with_pointer(user, place))
    user.release(path[0])
    return pictures


def save_animation(pictures, path):
    first, *rest = pictures
    durations = [FIRST_FRAME_MS] + [FRAME_MS] * len(rest)
    # With no key frames (kmax=0), each frame stores only what changed.
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0, quality=72, method=4, kmax=0)
