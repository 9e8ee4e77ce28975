"""Spin boxes in which arithmetic may be typed, as in every other field for a number."""

from collections.abc import Callable

from PySide6.QtGui import QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox

from svmstudio.core.arithmetic import parse, parse_whole
from svmstudio.core.errors import SettingError


class WholeSpinBox(QSpinBox):
    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return _state(self, text, parse_whole), text, position

    def valueFromText(self, text: str) -> int:
        return parse_whole(_without_suffix(self, text))

    def fixup(self, text: str) -> str:
        # Qt would drop a decimal comma, as if it separated thousands.
        return text


class DecimalSpinBox(QDoubleSpinBox):
    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return _state(self, text, parse), text, position

    def valueFromText(self, text: str) -> float:
        return parse(_without_suffix(self, text))

    def fixup(self, text: str) -> str:
        return text


def _without_suffix(box: QSpinBox | QDoubleSpinBox, text: str) -> str:
    return text.removesuffix(box.suffix().strip())


def _state(box: QSpinBox | QDoubleSpinBox, text: str, read: Callable[[str], float]) -> QValidator.State:
    """Any text may be on the way to a number. Only a number within the box's range is taken."""
    try:
        is_good = box.minimum() <= read(_without_suffix(box, text)) <= box.maximum()
    except SettingError:
        is_good = False
    return QValidator.State.Acceptable if is_good else QValidator.State.Intermediate
