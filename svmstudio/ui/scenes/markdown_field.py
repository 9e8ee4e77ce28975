"""A field in which an author writes a scene's words. It offers the live numbers, and says which have a slip."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QPushButton

from svmstudio.analysis.captions import CUT_REMARK, caption_pieces, numbers_in
from svmstudio.analysis.live_numbers import NUMBERS
from svmstudio.analysis.typesetting import DISPLAYED
from svmstudio.project.project import Project
from svmstudio.ui.scenes.text import formulas_in, live_numbers, scene_typesetter
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import tooltip

# A pause in typing this long shows the words in the window, and ends one undo step.
TYPING_PAUSE_MS = 500
# Filling the field with more would pause the window.
LONGEST_EDITED = 30_000
UNDO_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class MarkdownField(QPlainTextEdit):
    def __init__(self, name: str, hint: str, entered: Callable[[str], object]) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False, placeholderText=hint)
        self.setAccessibleName(name)
        self._entered = entered
        self._shown: object = None
        self._beyond_end = ""
        """What follows LONGEST_EDITED characters. It is kept, but is not in the field."""
        self._typing = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._typing.timeout.connect(self._commit)
        self.textChanged.connect(self._typing.start)

    def show_text(self, text: str, owner: object) -> None:
        """Show the present words, and leave what is being typed alone unless they or their `owner` have changed."""
        if self._shown != (owner, text):
            self._shown = (owner, text)
            if text != self.toPlainText() + self._beyond_end:
                self.setPlainText(text[:LONGEST_EDITED])
                self._beyond_end = text[LONGEST_EDITED:]
            self._typing.stop()

    def finish(self) -> None:
        """Commit whatever is still being typed."""
        if self._typing.isActive():
            self._commit()

    def event(self, event: QEvent) -> bool:
        """Leave Undo and Redo to the window, whose history holds what is typed here."""
        is_shortcut = event.type() == QEvent.Type.ShortcutOverride
        if is_shortcut and isinstance(event, QKeyEvent) and any(map(event.matches, UNDO_KEYS)):
            self.finish()
            event.ignore()
            return False
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.finish()

    def _commit(self) -> None:
        self._typing.stop()
        self._entered(self.toPlainText() + self._beyond_end)


def suggested_points(project: Project, count: int) -> tuple[int, ...]:
    """Return so many point numbers: those that are selected, and then the first."""
    return tuple(dict.fromkeys([*project.view.selection[:2], *project.data.ids[:2].tolist(), 1, 2]))[:count]


class NumberButton(QPushButton):
    """Lists the live numbers with their present values, and passes on the chosen one as it is written."""

    def __init__(self, session: Session, chosen: Callable[[str], object]) -> None:
        super().__init__("Live number", autoDefault=False)
        self._session = session
        self._chosen = chosen
        self.setToolTip(tooltip("Insert a number that follows the model. Select a point first to use its number."))
        self.setMenu(QMenu(self))
        self.menu().aboutToShow.connect(self._list_numbers)

    def _list_numbers(self) -> None:
        menu = self.menu()
        menu.clear()
        for old in menu.findChildren(QMenu):
            old.deleteLater()
        numbers = live_numbers(self._session)
        groups = [menu.addMenu(title) for title in ("The solution", "A point", "The data and the settings")]
        for name, source in NUMBERS.items():
            written = " ".join([name, *map(str, suggested_points(self._session.project, source.points))])
            value = numbers.read(written)
            if not value.fault:
                group = groups[1 if source.points else 0 if source.needs == "solution" else 2]
                text = f"{self._session.say(source.title)}\t{value.text}"
                group.addAction(text, partial(self._chosen, f"{{{{{written}}}}}"))
        for group in groups:
            group.setEnabled(not group.isEmpty())


def first_slip(session: Session, *texts: str) -> str:
    """Return what is wrong with the first live number or formula in these words that cannot be shown."""
    if any(CUT_REMARK in caption_pieces(text) for text in texts):
        return "These words are too long to show in full. Share them among several scenes."
    numbers = live_numbers(session)
    for written in (each for text in texts for each in numbers_in(text)):
        if fault := numbers.read(written).fault:
            return f"{{{{{written}}}}}: {fault}"
    typesetter = scene_typesetter(session)
    formulas = formulas_in(texts)
    missing = typesetter.missing(formulas)
    broken = [tex for tex in formulas if tex not in missing and typesetter.box(tex, 1).isEmpty()]
    if not broken:
        return ""
    return f"The formula “{broken[0].removeprefix(DISPLAYED)[:60]}” cannot be typeset. Check its commands and braces."
