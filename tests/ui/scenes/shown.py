"""Reads what a scene shows."""

from unittest import mock

from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.scenes.words import SceneWords


def caption_of(user):
    return user.window.findChild(SceneWords).caption.plain_text()


def canvas_texts(user):
    user.settle()
    with mock.patch.object(Sketch, "text", autospec=True, side_effect=Sketch.text) as painted:
        user.canvas.grab()
    return [call.args[2] for call in painted.call_args_list]
