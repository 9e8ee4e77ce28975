"""The editor's tab for the labels that a step adds to the canvas."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QListWidget, QMenu, QPushButton, QWidget

from svmstudio.analysis import scenes
from svmstudio.analysis.scene_labels import why_label_is_lacking
from svmstudio.core.errors import SettingError
from svmstudio.project.scenes import LABEL_POINTS, LONGEST_LABEL, CanvasLabel, LabelKind
from svmstudio.ui.scenes.markdown_field import NumberButton, suggested_points
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import NumberEntry, TextEntry, button, label

KIND_TITLES: dict[LabelKind, str] = {
    "point": "A point and its coordinates",
    "multiplier": "A point's multiplier μ",
    "slack": "A point's slack ξ",
    "distance": "The distance to the boundary",
    "line_distance": "The distance to your own line",
    "between": "The distance between two points",
    "width": "The construction of the width 2/‖β‖",
    "picture": "A point's image",
    "place": "A dot with a name",
    "note": "A note",
}


class LabelEditor(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.list = QListWidget()
        self.list.setAccessibleName("Labels")
        self.list.currentRowChanged.connect(lambda _: self.follow())
        self.add = QPushButton("Add a label", autoDefault=False)
        self.add.setMenu(QMenu(self.add))
        self.kinds = {kind: self.add.menu().addAction("", partial(self._add, kind)) for kind in KIND_TITLES}
        self.remove = button("Remove", "", partial(self._replace_chosen, "Remove label"))
        self.remove.setAutoDefault(False)
        tip = "Point numbers, with spaces between them. A distance with none starts at the probe."
        self.points = TextEntry("The label's points", self._enter_points, tip)
        self.text = TextEntry("The label's text", lambda text: self._revise(text=text.strip()))
        self.text.setMaxLength(LONGEST_LABEL)
        self.text.setPlaceholderText("Default: its value")
        self.place = [
            NumberEntry(name, partial(self._enter_place, axis), "In the units of the axes.")
            for axis, name in enumerate(("Across", "Up"))
        ]
        self.slip = label(role="warning", wrap=True)
        self._text_row = _row(self.text, NumberButton(session, self._insert))
        self._place_row = _row(*self.place)
        self._form = QFormLayout(self)
        self._form.addRow(label("Select a point on the canvas, and then add a label to it.", "faint", wrap=True))
        self._form.addRow(self.list)
        self._form.addRow(_row(self.add, self.remove))
        self._form.addRow("P&oints", self.points)
        self._form.addRow("Text", self._text_row)
        self._form.addRow("Place", self._place_row)
        self._form.addRow(self.slip)

    @property
    def _labels(self) -> tuple[CanvasLabel, ...]:
        step = scenes.current_step(self._session.project)
        return step.labels if step else ()

    @property
    def _chosen(self) -> CanvasLabel | None:
        row = self.list.currentRow()
        return self._labels[row] if 0 <= row < len(self._labels) else None

    def follow(self) -> None:
        say = self._session.say
        rows = [f"{say(KIND_TITLES[each.kind])}   {_numbers(each)}   {each.text}" for each in self._labels]
        if rows != [self.list.item(row).text() for row in range(self.list.count())]:
            with QSignalBlocker(self.list):
                row = self.list.currentRow()
                self.list.clear()
                self.list.addItems(rows)
                self.list.setCurrentRow(min(max(row, 0), len(rows) - 1))
        for kind, action in self.kinds.items():
            action.setText(say(KIND_TITLES[kind]))
        chosen = self._chosen
        self.remove.setEnabled(chosen is not None)
        self._form.setRowVisible(self.points, chosen is not None and not chosen.has_place)
        self._form.setRowVisible(self._text_row, chosen is not None)
        self._form.setRowVisible(self._place_row, chosen is not None and chosen.has_place)
        self.slip.setText(why_label_is_lacking(chosen, self._session.frame) if chosen else "")
        if chosen:
            self.points.show_text(_numbers(chosen))
            self.text.show_text(chosen.text)
            for entry, value in zip(self.place, chosen.place, strict=True):
                entry.show_value(value)

    def _set(self, text: str, *labels: CanvasLabel) -> None:
        self._session.edit(text, lambda project: scenes.revised_step(project, labels=labels))

    def _add(self, kind: LabelKind) -> None:
        frame = self._session.frame
        view = frame.project.view
        added = CanvasLabel(kind, suggested_points(frame.project, LABEL_POINTS[kind][0]))
        if added.has_place:
            left, right, bottom, top = frame.window
            added = replace(
                added, text="Note" if kind == "note" else "x", place=((left + right) / 2, (bottom + top) / 2)
            )
        elif 0 in LABEL_POINTS[kind] and view.probe and not view.selection:
            added = replace(added, points=())
        self._set("Add label", *self._labels, added)
        self.list.setCurrentRow(self.list.count() - 1)

    def _replace_chosen(self, text: str, *labels: CanvasLabel) -> None:
        row = self.list.currentRow()
        self._set(text, *self._labels[:row], *labels, *self._labels[row + 1 :])

    def _revise(self, **changes: Any) -> None:
        if chosen := self._chosen:
            self._replace_chosen("Edit label", replace(chosen, **changes))

    def _enter_points(self, text: str) -> None:
        numbers = text.replace(",", " ").split()
        if not all(re.fullmatch("[0-9]{1,16}", number) for number in numbers):
            raise SettingError("Type point numbers, such as 3 or 3 5.")
        self._revise(points=tuple(map(int, numbers)))

    def _enter_place(self, axis: int, value: float) -> None:
        if chosen := self._chosen:
            self._revise(place=(chosen.place[0], value) if axis else (value, chosen.place[1]))

    def _insert(self, written: str) -> None:
        self.text.insert(written)
        self._revise(text=self.text.text())


def _numbers(chosen: CanvasLabel) -> str:
    return " ".join(map(str, chosen.points))


def _row(*widgets: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    for widget in widgets:
        row.addWidget(widget)
    return row
