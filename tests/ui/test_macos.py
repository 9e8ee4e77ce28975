"""The events that Qt sends on a Mac, made by hand so that they are tested on every system."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

import svmstudio
from svmstudio.files.project.project_file import write_project
from svmstudio.ui.menus.examples import sample_project
from tests.driver import NO_KEYS

OPENED_FROM_THE_FINDER = """
import sys
from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QFileOpenEvent
from svmstudio.ui import app

def link(window):
    def report():
        print(window.documents.name)
        QCoreApplication.exit()

    window.session.opened.connect(report)
    QCoreApplication.postEvent(QCoreApplication.instance(), QFileOpenEvent(sys.argv[1]))

app.run(None, link=link)
"""


def scroll(user, place, across, up, phase=Qt.ScrollPhase.ScrollUpdate):
    at = QPointF(*user.pixel(place))
    pixels = QPoint(across, up)
    event = QWheelEvent(at, at, pixels, 2 * pixels, Qt.MouseButton.NoButton, NO_KEYS, phase, False)
    QApplication.sendEvent(user.canvas.viewport(), event)


def pinch(user, place, amount):
    """As the system does, this tells the window and leaves Qt to find the widget."""
    on_screen = user.canvas.viewport().mapToGlobal(QPointF(*user.pixel(place)))
    at = user.window.mapFromGlobal(on_screen)
    kind = Qt.NativeGestureType.ZoomNativeGesture
    event = QNativeGestureEvent(kind, QPointingDevice.primaryPointingDevice(), 2, at, at, on_screen, amount, QPointF())
    QApplication.sendEvent(user.window.windowHandle(), event)


@pytest.mark.parametrize("zoom_in", [lambda *on: pinch(*on, 0.05), lambda *on: scroll(*on, 0, 6)])
def test_the_trackpad_zooms_about_the_pointer_but_not_during_a_drag(user, zoom_in):
    place, other = user.open(sample_project("moons")).positions[:2]
    pixel = user.pixel(place)
    distance = np.hypot(*(user.pixel(other) - pixel))
    user.press(place)
    zoom_in(user, place)
    user.release(place)
    user.settle()
    assert np.hypot(*(user.pixel(other) - pixel)) == pytest.approx(distance)
    for _ in range(5):
        zoom_in(user, place)
    user.settle()
    assert user.pixel(place) == pytest.approx(pixel, abs=1)
    assert 1.05 < np.hypot(*(user.pixel(other) - pixel)) / distance < 1.5


def test_resting_fingers_and_a_sideways_swipe_leave_the_view_alone(user):
    place = user.open(sample_project("moons")).positions[0]
    view = user.project.view
    scroll(user, place, 0, 0, Qt.ScrollPhase.ScrollBegin)
    scroll(user, place, 30, 0)
    scroll(user, place, 0, 0, Qt.ScrollPhase.ScrollEnd)
    assert user.project.view == view


@pytest.mark.parametrize("tool", ["point", "brush"])
def test_control_click_adds_no_point(user, tool):
    user.canvas.tool = tool
    user.click((1, 1), Qt.MouseButton.RightButton, Qt.KeyboardModifier.MetaModifier)
    assert not len(user.project.data)
    user.click((1, 1), Qt.MouseButton.RightButton)
    assert len(user.project.data)


def test_a_project_that_is_double_clicked_in_the_finder_replaces_the_first_example(tmp_path):
    path = tmp_path / "homework.svmproj"
    write_project(path, sample_project("moons"))
    command = [sys.executable, "-c", OPENED_FROM_THE_FINDER, path]
    finished = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60)
    assert finished.stdout.strip() == "homework"


def test_no_sentence_spells_out_ctrl():
    """On a Mac it is ⌘, so sentences take it from `key_names`."""
    sentences = []
    for path in Path(svmstudio.__file__).parent.rglob("*.py"):
        if b"Ctrl" not in (source := path.read_bytes()):
            continue
        nodes = list(ast.walk(ast.parse(source)))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = (str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
        sentences += [text for text in texts if "Ctrl" in text and not re.fullmatch(r"Ctrl(\+\S+)?", text)]
    assert sentences == []
