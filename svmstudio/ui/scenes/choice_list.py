"""The choices of a multiple-choice question, each with a lettered button."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from svmstudio.project.scenes import CHOICE_LETTERS
from svmstudio.ui.scenes.text import SceneText
from svmstudio.ui.session import Session

# In text heights: the type of a question beside a picture, and in a scene of words alone.
QUESTION_SIZE = 1.25
QUESTION_SIZE_ALONE = 1.6
# In the question's type size: the side of a button, and the least width of a column of choices.
BUTTON_SIDE = 1.4
COLUMN_WIDTH = 14
# A letter's type size, as a share of its button's side.
LETTER_SHARE = 0.62


class ChoiceList(QWidget):
    """While one of its buttons has the keyboard, a letter chooses."""

    chosen = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._count = 0
        self._size = QUESTION_SIZE
        self._columns = 0
        self._roles: dict[int, str] = {}
        self.buttons = [QPushButton(letter, self, autoDefault=True) for letter in CHOICE_LETTERS]
        self.texts = [SceneText(session, size=QUESTION_SIZE) for _ in CHOICE_LETTERS]
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(4)
        for index, (button, text) in enumerate(zip(self.buttons, self.texts, strict=True)):
            # A click must leave B to blank the screen.
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(partial(self._choose, index))
            text.setParent(self)
            text.installEventFilter(self)
        self.setFocusProxy(self.buttons[0])
        session.restyled.connect(self._restyle)

    def show_choices(self, choices: tuple[str, ...]) -> None:
        self._count = len(choices)
        for index, (button, text) in enumerate(zip(self.buttons, self.texts, strict=True)):
            words = choices[index] if index < len(choices) else ""
            text.show_markdown(words)
            button.setAccessibleName(f"Choice {CHOICE_LETTERS[index]}: {text.text()}")
            for widget in (button, text):
                widget.setVisible(index < len(choices))
        self.setVisible(bool(choices))
        self._arrange()

    def set_size(self, size: float) -> None:
        self._size = size
        for text in self.texts:
            text.set_size(size)
        self._restyle()
        self._arrange()

    def show_marks(self, roles: dict[int, str]) -> None:
        """Colour some choices, by index, as "good" or "bad"."""
        self._roles = roles
        self._restyle()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._typed_choice(event) is not None:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self._typed_choice(event)
        if index is None:
            event.ignore()
        else:
            self._choose(index)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress:
            self._choose(next(index for index, text in enumerate(self.texts) if text is watched))
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _choose(self, index: int, _checked: bool = False) -> None:
        self.chosen.emit(index)

    def _typed_choice(self, event: QEvent) -> int | None:
        letters = list(CHOICE_LETTERS[: self._count])
        typed = event.text().upper() if isinstance(event, QKeyEvent) else ""
        return letters.index(typed) if typed in letters else None

    def _arrange(self) -> None:
        """Put the choices side by side where there is room, as in a band under the canvas."""
        columns = max(
            min(self.width() // round(COLUMN_WIDTH * self._size * self._session.theme.text_px), self._count), 1
        )
        if columns == self._columns:
            return
        self._columns = columns
        for index, (button, text) in enumerate(zip(self.buttons, self.texts, strict=True)):
            row, column = divmod(index, columns)
            self._grid.addWidget(button, row, 2 * column)
            self._grid.addWidget(text, row, 2 * column + 1, Qt.AlignmentFlag.AlignVCenter)
            self._grid.setColumnStretch(2 * index + 1, int(index < columns))

    def _restyle(self) -> None:
        theme = self._session.theme
        side = round(BUTTON_SIDE * self._size * theme.text_px)
        for index, button in enumerate(self.buttons):
            role = self._roles.get(index)
            colours = f"color: {theme.paper}; background: {getattr(theme, role)}" if role else f"color: {theme.accent}"
            button.setFixedSize(side, side)
            button.setStyleSheet(f"padding: 0; font-weight: 600; font-size: {round(LETTER_SHARE * side)}px; {colours}")
