"""The fields in which an answer is typed."""

from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QScrollArea, QWidget

from svmstudio.core.errors import SettingError
from svmstudio.core.exact.typed_number import TypedNumber
from svmstudio.ui.widgets import label, set_style_property, tooltip

COLUMNS = 2


@dataclass(frozen=True)
class AnswerField:
    """Describes one number to be typed."""

    key: str
    """What is typed under a key is kept while other fields are added or removed."""
    symbol: str
    meaning: str


class AnswerForm(QScrollArea):
    edited = Signal()
    submitted = Signal()

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Your answer")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.fields: list[QLineEdit] = []
        self._descriptions: list[AnswerField] = []
        self._typed: dict[str, str] = {}

    def set_fields(self, descriptions: list[AnswerField]) -> bool:
        """Show these fields, and return whether they differ from those shown before."""
        if descriptions == self._descriptions:
            return False
        self._descriptions = descriptions
        self.fields = []
        body = QWidget()
        grid = QGridLayout(body)
        grid.setContentsMargins(0, 2, 4, 2)
        for index, description in enumerate(descriptions):
            field = QLineEdit(self._typed.get(description.key, ""), placeholderText="0", maxLength=200)
            field.setAccessibleName(description.meaning)
            field.setToolTip(tooltip(description.meaning))
            field.textChanged.connect(
                lambda text, key=description.key, field=field: self._record_edit(field, key, text)
            )
            field.returnPressed.connect(self.submitted)
            row, column = divmod(index, COLUMNS)
            grid.addWidget(
                label(f"{description.symbol} =", tip=description.meaning), row, 2 * column, Qt.AlignmentFlag.AlignRight
            )
            grid.addWidget(field, row, 2 * column + 1)
            self.fields.append(field)
        for column in range(COLUMNS):
            grid.setColumnStretch(2 * column + 1, 1)
        grid.setRowStretch(grid.rowCount(), 1)
        # The old fields may be in the middle of a signal of their own, so they must outlive this call.
        if old := self.takeWidget():
            old.setParent(self)
            old.deleteLater()
        self.setWidget(body)
        self.updateGeometry()
        return True

    def texts(self) -> tuple[str, ...]:
        """Return what was typed, with 0 for an empty field. Mark the first that is no number, and raise."""
        texts = tuple(field.text().strip() or "0" for field in self.fields)
        for field, description, text in zip(self.fields, self._descriptions, texts, strict=True):
            try:
                TypedNumber.read(text)
            except SettingError as error:
                set_style_property(field, "invalid", True)
                field.setFocus()
                raise SettingError(f"{description.symbol}: {error}") from None
        return texts

    def clear(self) -> None:
        """Empty every field, without sending `edited`."""
        self.restore({})

    @property
    def typed(self) -> dict[str, str]:
        """What was typed under each key."""
        return {key: text for key, text in self._typed.items() if text}

    def restore(self, typed: dict[str, str]) -> None:
        """Show these texts in place of all that was typed, without sending `edited`."""
        with QSignalBlocker(self):
            for field, description in zip(self.fields, self._descriptions, strict=True):
                field.setText(typed.get(description.key, ""))
        self._typed = dict(typed)

    def sizeHint(self) -> QSize:
        body = self.widget()
        return body.sizeHint() if body else super().sizeHint()

    def _record_edit(self, field: QLineEdit, key: str, text: str) -> None:
        self._typed[key] = text
        set_style_property(field, "invalid", False)
        self.edited.emit()
