"""The import dialog's controls for which of the label's classes are used."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFormLayout

from svmstudio.core.dataset import MOST_CLASSES
from svmstudio.files.readers.preview import ImportPreview
from svmstudio.ui.widgets import Choice

ClassPair = tuple[str | None, str | None]


class ClassChoices(QObject):
    """All the classes, two of them, or one against the rest. In novelty detection, the normal class."""

    chosen = Signal(object)
    """Sends the `ImportOptions.classes`."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pair: ClassPair = (None, None)
        self._last_class: str | None = None
        self.uses_all = Choice[bool | None]("Classes", (), self._choose_all, "Fit every class, or only two sides")
        self.positive = Choice[str | None]("Class +1", (), lambda name: self._choose(1, name), "Where f(x) > 0")
        self.negative = Choice[str | None]("Class −1", (), lambda name: self._choose(0, name), "Where f(x) < 0")
        self.normal = Choice[str | None](
            "Normal class", (), lambda name: self.chosen.emit((None, name)), "The rows of any other class are novel"
        )
        self.boxes = (self.uses_all, self.positive, self.negative, self.normal)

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
        self.uses_all.set_options([(True, f"All {count} classes"), (False, "Two, or one against the rest")])
        # Where the classes are in doubt, nothing is chosen, so that choosing them all settles it.
        is_in_doubt = bool(preview.problem) and not (choices.names_a_class or choices.all_classes)
        self.uses_all.show_value(None if is_in_doubt else not choices.names_a_class)
        classifies = choices.task == "classify" and preview.label is not None
        can_use_all = classifies and 2 < count <= MOST_CLASSES
        form.setRowVisible(self.uses_all, can_use_all)
        for box in (self.positive, self.negative):
            form.setRowVisible(box, classifies and (choices.names_a_class or not can_use_all))
        form.setRowVisible(self.normal, choices.task == "novelty" and preview.label is not None)

    def _choose_all(self, uses_all: bool | None) -> None:
        if uses_all or self._pair == (None, None):
            self._send((None, None if uses_all else self._last_class))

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
