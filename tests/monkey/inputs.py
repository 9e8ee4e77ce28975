"""The monkey's plain use of the mouse, the keys, the commands and whatever controls are in sight."""

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QSlider,
    QTableView,
)

from svmstudio.ui.charts.chart import Chart
from tests.driver import LEFT, NO_KEYS, RIGHT, pause, send_mouse

TYPED = ("1", "0", "-1", "0,5", "2", "3", "1e-3", "100", "1e6", "1/3", "abc", "", "1 2", "1 2 -1", "1e300", "<b>x")
TYPED += ("2√2", "1 2 Red", "2 0 blue")
KEYS = ("Esc", "Left", "Right", "Up", "Down", "Del", "Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z", "PgDown", "PgUp", "F", "]")
KEYS += ("Shift+PgDown", "Shift+PgUp", "B", "D", "Q")
# The window has to stay open.
FORBIDDEN = ("quit",)


def random_pixel(monkey):
    pixels = monkey.user.canvas.mapping.to_pixels(monkey.user.session.frame.positions)
    if len(pixels) and np.isfinite(pixels).all() and monkey.random.random() < 0.5:
        return monkey.pick(pixels).clip(-100, 3000)
    return monkey.random.random(2) * monkey.user.canvas.size().toTuple()


def mouse(monkey, kind, pixel, button=LEFT, keys=NO_KEYS):
    send_mouse(monkey.user.canvas.viewport(), kind, pixel, button, keys)


def click(monkey):
    pixel = random_pixel(monkey)
    button = monkey.pick((LEFT, RIGHT))
    keys = monkey.pick((NO_KEYS, NO_KEYS, Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier))
    mouse(monkey, QEvent.Type.MouseButtonPress, pixel, button, keys)
    mouse(monkey, QEvent.Type.MouseButtonRelease, pixel, button)


def drag(monkey, midway=None):
    pixel = random_pixel(monkey)
    mouse(monkey, QEvent.Type.MouseButtonPress, pixel)
    for step in range(4):
        pixel = pixel + monkey.random.normal(0, 25, 2)
        mouse(monkey, QEvent.Type.MouseMove, pixel)
        pause(0)
        if midway and step == 1:
            midway(monkey)
            monkey.dismiss()
    mouse(monkey, QEvent.Type.MouseButtonRelease, pixel)


def interrupted_drag(monkey):
    drag(monkey, monkey.pick((key, command)))


def key(monkey):
    monkey.window.activateWindow()
    monkey.user.keys(monkey.pick(KEYS), monkey.user.canvas)


def command(monkey):
    usable = [
        action for command, action in monkey.window.commands if action.isEnabled() and command.name not in FORBIDDEN
    ]
    monkey.pick(usable).trigger()


def slide(monkey):
    for slider in monkey.some(QSlider):
        slider.setSliderDown(True)
        for _ in range(3):
            slider.setValue(slider.value() + round(monkey.random.normal(0, slider.maximum() / 8 + 1)))
            pause(0)
        slider.setSliderDown(False)


def choose(monkey):
    for box in monkey.some(QComboBox):
        box.setCurrentIndex(int(monkey.random.integers(max(box.count(), 1))))


def type_text(monkey):
    for field in monkey.some(QLineEdit):
        if not isinstance(field.parent(), QAbstractSpinBox) or monkey.random.random() < 0.3:
            monkey.user.type(field, monkey.pick(TYPED))


def push(monkey):
    for button in monkey.some(QAbstractButton):
        if not (hasattr(button, "menu") and button.menu()):
            button.click()


def use_chart_or_table(monkey):
    for view in monkey.some(monkey.pick((Chart, QTableView))):
        start, end = monkey.random.random((2, 2)) * view.viewport().size().toTuple()
        send_mouse(view.viewport(), QEvent.Type.MouseButtonPress, start)
        send_mouse(view.viewport(), QEvent.Type.MouseMove, end)
        send_mouse(view.viewport(), QEvent.Type.MouseButtonRelease, end)
        QTest.keyClick(view, monkey.pick((Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_Return)))


def zoom(monkey):
    monkey.user.canvas.zoom(float(np.exp(monkey.random.normal(0, 1))), random_pixel(monkey))


def resize(monkey):
    monkey.window.resize(*monkey.pick(((1280, 720), (1024, 768), (1600, 900))))


WEIGHTS = {
    click: 14,
    drag: 14,
    interrupted_drag: 3,
    key: 10,
    command: 22,
    slide: 8,
    choose: 6,
    type_text: 6,
    push: 8,
    use_chart_or_table: 5,
    zoom: 2,
    resize: 1,
}
