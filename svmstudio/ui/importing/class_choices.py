"""The import dialog's controls for which of the label's classes are used."""

from typing import Literal

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFormLayout

from svmstudio.core.dataset import MOST_CLASSES
from svmstudio.core.numbers import show
from svmstudio.files.readers.preview import ImportPreview
from svmstudio.ui.widgets import Choice, NumberEntry

ClassPair = tuple[str | None, str | None]
ClassRule = Literal["all", "two", "median", "value"]


class ClassChoices(QObject):
    """All the classes, two of them, one against the rest, or numbers split in two. For novelty, the normal class."""

    chosen = Signal(object)
    """Sends the `ImportOptions.classes`."""
    split = Signal(object)
    """Sends the `ImportOptions.threshold`."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pair: ClassPair = (None, None)
        self._last_class: str | None = None
        self._median: float | None = None
        self.rule = Choice[ClassRule | None]("Classes", (), self._choose_rule, "How the label's values become classes")
        self.threshold = NumberEntry("+1 above", self.split.emit, "A label above this is +1, and any other is −1")
        self.positive = Choice[str | None]("Class +1", (), lambda name: self._choose(1, name), "Where f(x) > 0")
        self.negative = Choice[str | None]("Class −1", (), lambda name: self._choose(0, name), "Where f(x) < 0")
        self.normal = Choice[str | None](
            "Normal class", (), lambda name: self.chosen.emit((None, name)), "The rows of any other class are novel"
        )
        self.boxes = (self.rule, self.threshold, self.positive, self.negative, self.normal)

    def show(self, preview: ImportPreview, form: QFormLayout) -> None:
        choices = preview.choices
        count = len(preview.classes)
        self._pair = (choices.negative, choices.positive)
        self._last_class = preview.classes[-1][0] if count else None
        classes: list[tuple[str | None, str]] = [(name, f"{name[:60]} ({size:,})") for name, size in preview.classes]
        self.normal.set_options(classes)
        self.normal.show_value(choices.positive or preview.normal_class)
        if count > 2:
            classes.append((None, "All the rest"))
        for box, value in ((self.positive, choices.positive), (self.negative, choices.negative)):
            box.set_options(classes)
            box.show_value(value if choices.names_a_class else "")
        self._median = preview.median
        rules = _rules_for(preview)
        self.rule.set_options(rules.items())
        self.rule.show_value(_rule_in_force(preview))
        is_split = choices.threshold is not None
        threshold = preview.median if isinstance(choices.threshold, str) else choices.threshold
        self.threshold.show_text(show(threshold, 10))
        classifies = choices.task == "classify" and preview.label is not None
        has_rules = classifies and ("all" in rules or "median" in rules)
        form.setRowVisible(self.rule, has_rules)
        form.setRowVisible(self.threshold, classifies and is_split)
        for box in (self.positive, self.negative):
            form.setRowVisible(box, classifies and not is_split and (choices.names_a_class or not has_rules))
        form.setRowVisible(self.normal, choices.task == "novelty" and preview.label is not None)

    def _choose_rule(self, rule: ClassRule | None) -> None:
        if rule in ("median", "value"):
            self.split.emit(self._median if rule == "value" else rule)
        elif rule == "all" or self._pair == (None, None):
            self._send((None, None if rule == "all" else self._last_class))

    def _choose(self, side: int, name: str | None) -> None:
        """Set the class −1 (side 0) or +1 (side 1). Choosing the other side's class swaps the two."""
        classes = list(self._pair)
        if name == classes[1 - side]:
            classes.reverse()
        classes[side] = name
        self._send((classes[0], classes[1]))

    def _send(self, pair: ClassPair) -> None:
        self._pair = pair
        self.chosen.emit(pair)


def _rules_for(preview: ImportPreview) -> dict[ClassRule | None, str]:
    """Return the ways in which this label can give classes, with their titles."""
    count = len(preview.classes)
    rules: dict[ClassRule | None, str] = {}
    if 2 < count <= MOST_CLASSES:
        rules["all"] = f"All {count} classes"
    if count:
        rules["two"] = "Two, or one against the rest"
    if preview.median is not None:
        rules |= {"median": "Split at the median", "value": "Split at a value"}
    return rules


def _rule_in_force(preview: ImportPreview) -> ClassRule | None:
    choices = preview.choices
    if choices.threshold is not None:
        return "median" if choices.threshold == "median" else "value"
    if choices.names_a_class:
        return "two"
    # Where the classes are in doubt, nothing is chosen, so that choosing them all settles it.
    return None if preview.problem and not choices.all_classes else "all"
