"""The import dialog: the guessed choices as controls, beside a live preview of what they give."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFontMetrics, QIcon
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QHeaderView,
    QPushButton,
    QScrollArea,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from svmstudio.core.dataset import Task
from svmstudio.core.phrases import counted
from svmstudio.files.readers.choices import MissingValuePolicy
from svmstudio.files.readers.preview import ImportOptions, ImportPreview
from svmstudio.files.readers.table import DecimalMark, ReadOptions
from svmstudio.ui.importing.class_choices import ClassChoices
from svmstudio.ui.importing.models import ColumnsModel, RowsDelegate, RowsModel
from svmstudio.ui.progress import ProgressBar
from svmstudio.ui.theme import Theme
from svmstudio.ui.widgets import Choice, label, set_style_property, tooltip

ENCODINGS = {
    "utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Western (1252)", "latin_1": "Western (Latin-1)",
    "mac_roman": "Western (Mac)", "cp1250": "Central European", "cp1251": "Cyrillic", "cp1253": "Greek",
    "cp1254": "Turkish", "cp1255": "Hebrew", "cp1256": "Arabic", "cp1257": "Baltic", "cp874": "Thai",
    "gb18030": "Chinese, simplified", "cp950": "Chinese, traditional", "cp932": "Japanese", "cp949": "Korean",
}  # fmt: skip
_TASKS: dict[Task, str] = {"classify": "Classification", "regress": "Regression", "novelty": "Novelty detection"}
_OTHER_FILE = "Labels from another file…"
_DECIMAL_MARKS: dict[DecimalMark | None, str] = {None: "Detect", ".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
_MISSING_VALUE_POLICIES: dict[MissingValuePolicy, str] = {"skip": "Skip those rows", "fill": "Fill with the median"}
_TICK_BUTTONS: tuple[tuple[str, str, Callable[[ImportPreview], Iterable[int]]], ...] = (
    (
        "Numbers",
        "Tick the columns of numbers, but not identifiers, row numbers or dates",
        lambda preview: preview.numeric,
    ),
    ("All", "Tick every column", lambda preview: range(len(preview.names))),
    ("None", "Untick every column", lambda _: ()),
)
# An answer that comes sooner than this replaces the preview with no sign of waiting.
_PROGRESS_DELAY_MS = 200


def _with_categories(preview: ImportPreview) -> Iterable[int]:
    return (*preview.choices.features, *preview.categories)


class ImportDialog(QDialog):
    """It sends a ReadOptions and ImportOptions, and is answered by `show_preview` or `show_failure`."""

    changed = Signal(object, object)
    confirmed = Signal(object, object)
    labels_file_asked = Signal()

    def __init__(self, parent: QWidget, title: str, theme: Theme, present: ImportOptions | None = None) -> None:
        """`present` has the choices of data that is open already, which is then changed and not read."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self._present = present
        self._reading = ReadOptions()
        self._options = present or ImportOptions()
        self._preview: ImportPreview | None = None
        self._em = theme.text_px
        self._metrics = QFontMetrics(theme.font())
        self._columns = ColumnsModel(theme)
        self._rows = RowsModel(theme)
        self._columns.ticked.connect(lambda features: self._change_options(features=features))
        self.meter = ProgressBar()
        self._progress_timer = QTimer(self, singleShot=True, interval=_PROGRESS_DELAY_MS)
        self._progress_timer.timeout.connect(self.meter.show)
        halves = QHBoxLayout()
        halves.setSpacing(16)
        halves.addWidget(self._make_choices())
        halves.addLayout(self._make_preview(), 1)
        column = QVBoxLayout(self)
        column.setSpacing(12)
        column.addLayout(halves, 1)
        column.addLayout(self._make_footer())
        if present:
            self.open_button.setText("Apply")
            self.open_button.setIcon(QIcon())
            self.missing.show_value(present.missing)
            for box in (self.sheet, self.encoding, self.decimal):
                self._form.setRowVisible(box, False)
            self._await_answer()
        self.resize(QSize(80 * self._em, 47 * self._em).boundedTo(parent.size() * 0.94))

    def show_preview(self, preview: ImportPreview) -> None:
        choices = preview.choices
        self.sheet.set_options((name, name) for name in preview.sheets)
        self.sheet.show_value(preview.sheet)
        self._form.setRowVisible(self.sheet, len(preview.sheets) > 1)
        self.encoding.show_value(self._reading.encoding or preview.encoding)
        self._form.setRowVisible(self.encoding, preview.encoding is not None)
        self.task.show_value(choices.task)
        # While the label is asked for, the candidates head the list.
        order = dict.fromkeys((*preview.label_candidates, *range(len(preview.names))))
        labels: list[tuple[int | None, str]] = [(j, preview.names[j]) for j in order]
        self.label.set_options([(None, "None"), *labels] if choices.task == "novelty" else labels)
        self.label.show_value(preview.label)
        self.classes.show(preview, self._form)
        first = f"The first {len(preview.lines)} of " if len(preview.lines) < preview.row_count else ""
        some = f"{len(preview.cells)} of " if len(preview.cells) < len(preview.names) else ""
        columns = counted(len(preview.names) + preview.matrix_width, "column")
        self._size_label.setText(f"{first}{counted(preview.row_count, 'row')}, {some}{columns}")
        self._show(preview, preview.problem)
        if preview.label_candidates:
            self.label.setFocus()

    def show_failure(self, message: str) -> None:
        """Say why nothing could be read. The sheet, the encoding and the decimal mark can still be changed."""
        self._form.setRowVisible(self.sheet, self.sheet.count() > 1)
        self._size_label.clear()
        self._show(None, message)

    def choose_labels_file(self, path: Path | None) -> None:
        """Take the labels from this second file, or with None from the data's own columns again."""
        name = self._metrics.elidedText(path.name, Qt.TextElideMode.ElideMiddle, 9 * self._em) if path else ""
        self.labels_button.setText(f"Stop using {name.replace('&', '&&')}" if path else _OTHER_FILE)
        self._change_reading(labels=path)

    def accept(self) -> None:
        """Ask for the points. The dialog stays until they are ready, so that it can still be cancelled."""
        # Enter also comes here from the field of the threshold, when what was typed there is no number.
        if self.classes.threshold.hasFocus() and self.classes.threshold.isModified():
            return
        self._await_answer()
        self._choices.setEnabled(False)
        self.confirmed.emit(self._reading, self._options)

    def _show(self, preview: ImportPreview | None, problem: str) -> None:
        self._preview = preview
        self._progress_timer.stop()
        self.meter.hide()
        self._choices.setEnabled(True)
        about_columns: list[QWidget] = [self.task, self.label, *self.classes.boxes, self.missing]
        for widget in about_columns:
            widget.setEnabled(preview is not None)
        for widget in (self.features, *self._tick_buttons):
            widget.setEnabled(preview is not None and not preview.label_candidates)
        self._show_matrix_note(preview.matrix_width if preview else 0)
        self._offer_categories(preview)
        self.encoding_doubt.setText(preview.encoding_doubt if preview else "")
        self.encoding_doubt.setVisible(bool(self.encoding_doubt.text()))
        self._columns.show(preview)
        self._rows.show(preview)
        self.notes.setText("\n".join(preview.notes if preview else ()))
        self.outcome.setText(problem or (preview.summary if preview else ""))
        problem_role = "notice" if preview and preview.label_candidates else "bad"
        set_style_property(self.outcome, "role", problem_role if problem else None)
        self.open_button.setEnabled(not problem)

    def _show_matrix_note(self, width: int) -> None:
        """Put a sentence in place of the list of features, where they are a sparse matrix of this width."""
        self.matrix_note.setText(f"All {width:,} features are used. Only the values that are not 0 are kept in memory.")
        self.matrix_note.setVisible(bool(width))
        for widget in (self.features, *self._tick_buttons):
            widget.setVisible(not width)

    def _offer_categories(self, preview: ImportPreview | None) -> None:
        """Show the button that ticks the columns of categories, if any of them is not ticked."""
        unticked = set(preview.categories) - set(preview.choices.features) if preview else set()
        self.categories_button.setText(f"Also use {counted(len(unticked), 'column')} of categories")
        self.categories_button.setVisible(
            bool(preview and unticked and not (preview.label_candidates or preview.matrix_width))
        )

    def _make_form(self) -> QFormLayout:
        self.sheet = Choice[str | None]("Sheet", (), lambda name: self._change_reading(sheet=name))
        self.encoding = Choice[str | None](
            "Encoding",
            ENCODINGS.items(),
            lambda name: self._change_reading(encoding=name),
            "Change this if letters look wrong",
        )
        self.encoding.show_value(None)
        self.decimal = Choice(
            "Decimal mark",
            _DECIMAL_MARKS.items(),
            lambda mark: self._change_reading(decimal=mark),
            "Decides whether the comma in 1,234 is a decimal mark",
        )
        self.task = Choice("Task", _TASKS.items(), self._choose_task, "Predict a class or a number, or find outliers")
        self.label = Choice[int | None]("Label", (), self._choose_label, "The column to predict")
        self.classes = ClassChoices(self)
        self.classes.chosen.connect(lambda classes: self._change_options(classes=classes, threshold=None))
        self.classes.split.connect(lambda threshold: self._change_options(classes=None, threshold=threshold))
        self.labels_button = QPushButton(_OTHER_FILE, autoDefault=False)
        self.labels_button.setToolTip(tooltip("Take the labels from a second file, which has one for each row"))
        self.labels_button.clicked.connect(self._toggle_labels_file)
        self.missing = Choice(
            "Missing values",
            _MISSING_VALUE_POLICIES.items(),
            lambda policy: self._change_options(missing=policy),
            "Text is filled with its commonest value",
        )
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        boxes = (
            self.sheet,
            self.encoding,
            self.decimal,
            self.task,
            self.label,
            *self.classes.boxes,
            self.missing,
        )
        for box in boxes:
            if isinstance(box, Choice):
                box.setPlaceholderText("Choose…")
            self._form.addRow(box.accessibleName(), box)
            if box is self.label:
                self._form.addRow("", self.labels_button)
        return self._form

    def _make_choices(self) -> QWidget:
        form = self._make_form()
        heading = QHBoxLayout()
        heading.addWidget(
            label("Features", "heading", tip="Each category becomes a 0/1 feature, and prose its words"),
            1,
        )
        self._tick_buttons = []
        for text, tip, columns in _TICK_BUTTONS:
            button = QPushButton(text, autoDefault=False)
            button.setToolTip(tooltip(tip))
            button.clicked.connect(lambda _=False, columns=columns: self._tick(columns))
            heading.addWidget(button)
            self._tick_buttons.append(button)
        self.features = self._make_table("Features", self._columns)
        self.features.horizontalHeader().hide()
        self.features.horizontalHeader().setStretchLastSection(True)
        self.features.setColumnWidth(0, 15 * self._em)
        self.features.setColumnWidth(1, self._em)
        self.features.verticalHeader().hide()
        self.features.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.features.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.categories_button = QPushButton(autoDefault=False)
        self.categories_button.setToolTip(tooltip("Tick the text whose values recur. Each value becomes a 0/1 feature"))
        self.categories_button.clicked.connect(lambda: self._tick(_with_categories))
        self.matrix_note = label(role="faint", wrap=True)
        self.matrix_note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.matrix_note.hide()
        self._choices = QWidget()
        self._choices.setFixedWidth(26 * self._em)
        column = QVBoxLayout(self._choices)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(form)
        column.addSpacing(6)
        column.addLayout(heading)
        column.addWidget(self.features, 1)
        column.addWidget(self.matrix_note, 1)
        column.addWidget(self.categories_button)
        return self._choices

    def _make_preview(self) -> QVBoxLayout:
        self._size_label = label(role="faint")
        heading = QHBoxLayout()
        heading.addWidget(label("Preview", "heading"), 1)
        heading.addWidget(self._size_label)
        self.rows = self._make_table("Preview", self._rows)
        self.rows.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.rows.setItemDelegate(RowsDelegate(self._rows))
        self._rows.modelReset.connect(self._size_columns)
        self.encoding_doubt = label(role="warning", wrap=True)
        self.notes = label(role="faint", wrap=True)
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        notes = QScrollArea(widgetResizable=True)
        notes.setAccessibleName("Choices made")
        notes.setWidget(self.notes)
        notes.setFixedHeight(6 * self._em)
        column = QVBoxLayout()
        column.addLayout(heading)
        column.addWidget(self.encoding_doubt)
        column.addWidget(self.rows, 1)
        column.addWidget(notes)
        return column

    def _make_footer(self) -> QHBoxLayout:
        self.outcome = label(wrap=True)
        self.outcome.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.meter.setFixedWidth(10 * self._em)
        self.meter.hide()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.open_button = buttons.button(QDialogButtonBox.StandardButton.Open)
        self.open_button.setDefault(True)
        footer = QHBoxLayout()
        footer.setSpacing(12)
        footer.addWidget(self.outcome, 1)
        footer.addWidget(self.meter)
        footer.addWidget(buttons, 0, Qt.AlignmentFlag.AlignBottom)
        return footer

    def _make_table(self, name: str, model: ColumnsModel | RowsModel) -> QTableView:
        table = QTableView(showGrid=False, wordWrap=False, cornerButtonEnabled=False)
        table.setAccessibleName(name)
        table.setModel(model)
        table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        table.setTabKeyNavigation(False)
        table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.verticalHeader().setDefaultSectionSize(round(1.8 * self._em))
        return table

    def _size_columns(self) -> None:
        # Qt would ask the model for every role of every cell, which takes longer than a frame.
        if not self._preview:
            return
        width_of = self._metrics.horizontalAdvance
        self.rows.setColumnWidth(0, width_of("Becomes") + 2 * self._em)
        self.rows.horizontalHeader().setStretchLastSection(bool(self._preview.matrix_width))
        for section, (j, cells) in enumerate(self._preview.cells.items(), 1):
            longest = max(cells, key=len)[: 80 if j in self._preview.prose else 40]
            width = max(width_of(self._preview.names[j][:40]) + self._em, width_of(longest)) + self._em
            # Long words may be cut short, but a number never is.
            most = 36 if j in self._preview.prose else 15
            is_number = j not in self._preview.prose and longest.lstrip("+-−.")[:1].isdigit()
            self.rows.setColumnWidth(section, width if is_number else min(width, most * self._em))

    def _tick(self, columns: Callable[[ImportPreview], Iterable[int]]) -> None:
        if self._preview:
            self._columns.tick(set(columns(self._preview)))

    def _choose_task(self, task: Task) -> None:
        # A label that was only guessed for another task is none for novelty detection.
        label = self._options.label if task == "novelty" or not self._preview else self._preview.label
        classes = self._options.classes if "novelty" not in (task, self._options.task) else None
        self._change_options(task=task, label=label, classes=classes, threshold=None)

    def _choose_label(self, column: int | None) -> None:
        self._change_options(label=column, classes=None, threshold=None, has_label=column is not None)

    def _toggle_labels_file(self) -> None:
        if self._reading.labels:
            self.choose_labels_file(None)
        else:
            self.labels_file_asked.emit()

    def _change_options(self, **changes: Any) -> None:
        self._options = replace(self._options, **changes)
        self._await_answer()
        self.changed.emit(self._reading, self._options)

    def _change_reading(self, **changes: Any) -> None:
        self._reading = replace(self._reading, **changes)
        # Another sheet or file of labels gives other columns, and another encoding spells the classes differently.
        if "sheet" in changes or "labels" in changes:
            start = ImportOptions(features=self._options.features if self._present else None)
            if self._present and not self._reading.labels:
                start = self._present
            self._options = replace(start, missing=self._options.missing, words=self._options.words)
            self._show(None, "")
        else:
            self._options = replace(self._options, classes=None)
        self._change_options()

    def _await_answer(self) -> None:
        self.open_button.setEnabled(False)
        self.meter.show_share(0)
        self._progress_timer.start()
