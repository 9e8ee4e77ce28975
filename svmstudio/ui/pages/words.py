"""The Words page: a message to type, above the strongest words or the texts themselves."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSizePolicy, QTabBar, QVBoxLayout, QWidget

from svmstudio.analysis.pages.word_shares import MOST_SHOWN_CHARACTERS, ExplainedText, explain_texts
from svmstudio.analysis.pages.word_wording import group_title, sum_text, verdict_text
from svmstudio.analysis.pages.words import FittedTexts, TextGroup
from svmstudio.analysis.probabilities import threshold_text
from svmstudio.core.text.counting import composed
from svmstudio.core.vocabulary import texts_of
from svmstudio.project.machines import side_looks
from svmstudio.project.view import LONGEST_MESSAGE
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.charts.chart import Chart
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.page import Page, is_updating, scrolling_column
from svmstudio.ui.pages.page_chart import UPDATING
from svmstudio.ui.pages.words_chart import DecisionScale, StrongWordsChart
from svmstudio.ui.pages.words_list import TextList
from svmstudio.ui.pages.words_text import ColouredText
from svmstudio.ui.session import Session
from svmstudio.ui.view_controls import are_view_controls_left_out
from svmstudio.ui.widgets import label

NOT_TEXTS = "These points are not texts. Open a table of messages, a folder of texts or a WordNet example."
GROUPS: tuple[TextGroup, ...] = ("support", "mistakes", "all")
"""The tabs after the first, which has the words."""
# In text heights.
SCENE_MESSAGE_SIZE = 1.5


class WordsPage(Page):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._fitted = FittedTexts.of(session.frame)
        self._selection = session.project.view.selection
        self._job = PageJob[list[ExplainedText]](self)
        self._opened: tuple[object, ...] = ()
        self._opened_text = ""
        self.message = ColouredText("A message to classify")
        self.message.setPlaceholderText("Type a message, and watch f move.")
        self.message.textChanged.connect(self._type)
        self.scale = DecisionScale(session.theme)
        self.verdict = label(role="title", wrap=True)
        self.terms = label(role="faint", wrap=True)
        self.terms.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.tabs = QTabBar(expanding=False, drawBase=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Words or texts")
        for title in ("Words", *GROUPS):
            self.tabs.addTab(title)
        self.tabs.currentChanged.connect(self.follow)
        self.chart = StrongWordsChart(session)
        self.list = TextList(session)
        self.caption = label(role="faint", wrap=True)
        self.reader = ColouredText("The chosen text")
        self.reader.setReadOnly(True)
        self._texts = QWidget()
        texts = QVBoxLayout(self._texts)
        texts.setContentsMargins(0, 0, 0, 0)
        for part, stretch in ((self.list, 1), (self.caption, 0), (self.reader, 1)):
            texts.addWidget(part, stretch)
        for part in (self.list, self.reader):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        column = scrolling_column(self)
        column.setSpacing(4)
        self._for_texts = (self.message, self.scale, self.verdict, self.terms, self.tabs)
        for widget in self._for_texts:
            column.addWidget(widget)
        column.addWidget(self.chart, 1)
        column.addWidget(self._texts, 1)
        self.setFocusProxy(self.message)
        session.staged.connect(self.follow_if_visible)

    @property
    def shows_one_machine(self) -> bool:  # type: ignore[override]
        return not self.session.frame.shows_whole_model

    def charts(self) -> list[Chart]:
        return [self.chart] if self.chart.isVisibleTo(self) else []

    def follow(self) -> None:
        fitted = FittedTexts.of(self.session.frame)
        if fitted != self._fitted:
            if fitted.sides_and_classes != self._fitted.sides_and_classes:
                self._job.forget()
            self._fitted = fitted
        fitted = self._fitted
        are_texts = bool(fitted.data.bag)
        left_out = self._left_out()
        for widget in self._for_texts:
            widget.setVisible(are_texts and widget not in left_out)
        row = self._selected_row() if are_texts else None
        shows_texts = are_texts and self.tabs.currentIndex() > 0
        self.chart.setVisible(not shows_texts)
        self._texts.setVisible(shows_texts)
        why_unsolved = self.session.frame.shown.problem.why_unsolved if are_texts else NOT_TEXTS
        self.chart.updating = self.scale.updating = is_updating(self.session)
        self.chart.show_texts(fitted, why_unsolved)
        if not are_texts:
            return
        self._name_tabs()
        self._open_text(row if shows_texts else None)
        typed, opened = self._explanations(row if shows_texts else None)
        self._show_message(typed, why_unsolved)
        if shows_texts:
            self.list.show_group(fitted, GROUPS[self.tabs.currentIndex() - 1], row)
            self._show_text(row, opened, why_unsolved)

    def _left_out(self) -> tuple[QWidget, ...]:
        """Return what a scene without the view's controls does not show. It keeps the message only if it has one."""
        if not are_view_controls_left_out(self.session):
            return ()
        project = self.session.project
        has_message = project.view.message or project.scenes[project.scene].state_at(project.step).view.message
        return (self.tabs,) if has_message else self._for_texts

    def _type(self) -> None:
        typed = self.message.toPlainText()
        if len(typed) > LONGEST_MESSAGE:
            self.session.noticed.emit(f"A message can have {LONGEST_MESSAGE:,} characters. The rest was left out.")
        self.session.navigate(message=composed(typed)[:LONGEST_MESSAGE])
        self.follow()

    def _selected_row(self) -> int | None:
        """Return the row of the one selected point. A new selection brings up a list that has it."""
        selection = self.session.project.view.selection
        rows = self._fitted.data.rows_of(selection)
        row = int(rows[0]) if len(rows) == 1 else None
        tab = self.tabs.currentIndex()
        if row is not None and selection != self._selection and not (tab and row in self.list.source.rows):
            with QSignalBlocker(self.tabs):
                self.tabs.setCurrentIndex(len(GROUPS))
        self._selection = selection
        return row

    def _name_tabs(self) -> None:
        for index, group in enumerate(GROUPS, 1):
            self.tabs.setTabText(index, group_title(group, self._fitted.data.task))

    def _open_text(self, row: int | None) -> None:
        data = self._fitted.data
        if (data, row) == self._opened:
            return
        self._opened = (data, row)
        text = "" if row is None else composed(texts_of(data, slice(row, row + 1))[0]).replace("\r\n", "\n")
        if text != self._opened_text:
            self._opened_text = text
            is_cut = len(text) > MOST_SHOWN_CHARACTERS
            self.reader.setPlainText(text[:MOST_SHOWN_CHARACTERS] + "\n[The rest is not shown.]" * is_cut)

    def _explanations(self, row: int | None) -> tuple[ExplainedText | None, ExplainedText | None]:
        """Return the latest explanations of the message and of the opened text. They may be behind."""
        fitted = self._fitted
        if not fitted.is_solved:
            self._job.forget()
            return None, None
        actual = int(fitted.data.y[row]) if fitted.model and row is not None else None
        message = self.session.project.view.message
        self._job.ask(explain_texts, fitted, message, self._opened_text, actual, reveals_answer=True)
        typed, opened = self._job.result or (None, None)
        return typed, opened

    def _show_message(self, explained: ExplainedText | None, why_unsolved: str) -> None:
        message = self.session.project.view.message
        theme = self.session.theme
        data = self._fitted.data
        if self.message.toPlainText() != message:
            with QSignalBlocker(self.message):
                self.message.setPlainText(message)
                self.message.moveCursor(self.message.textCursor().MoveOperation.End)
        size = round(theme.text_px * (SCENE_MESSAGE_SIZE if self.session.is_staged else 1))
        if self.message.font().pixelSize() != size:
            self.message.setStyleSheet(f"QPlainTextEdit {{ font-size: {size}px; }}")
        self.message.setFixedHeight(round(3.6 * size))
        explained = explained if message.strip() and explained and explained.text.strip() else None
        colours = self._colours(explained)
        # Until the new explanation comes, the old colours move along with the words as they are typed.
        if explained is None or explained.text == message:
            self.message.show_shares(explained, colours, theme)
        middle = float(data.y.mean()) if data.task == "regress" and len(data) else 0.0
        ticks = (middle - data.target_spread, middle, middle + data.target_spread)
        self.scale.show_value(explained.f if explained else None, ticks, colours)
        waiting = (self._job.failure or UPDATING) if self._fitted.is_solved else why_unsolved
        self.verdict.setText(verdict_text(self.session.frame, data, explained) if explained else "")
        self.terms.setText(sum_text(explained, self.session.notation) if explained else waiting)
        self.verdict.setVisible(bool(explained))
        # Room for two lines keeps what is below from jumping as the message is typed.
        self.terms.setMinimumHeight(2 * self.terms.fontMetrics().lineSpacing())
        self.terms.setVisible(bool(message.strip()))

    def _show_text(self, row: int | None, explained: ExplainedText | None, why_unsolved: str) -> None:
        data = self._fitted.data
        theme = self.session.theme
        if not (explained and explained.text == self._opened_text):
            explained = None
        self.reader.setVisible(row is not None)
        self.reader.setMinimumHeight(4 * theme.text_px)
        self.list.setMinimumHeight(7 * theme.text_px)
        self.reader.show_shares(explained, self._colours(explained), theme)
        if row is None and not self._fitted.is_solved:
            self.caption.setText(why_unsolved)
        elif row is None:
            count = len(self.list.source.rows)
            threshold = self._fitted.threshold if GROUPS[self.tabs.currentIndex() - 1] == "mistakes" else None
            rule = f", predicting {threshold_text(threshold.level)}" if threshold else ""
            self.caption.setText(f"{count:,} of {len(data):,} texts{rule}.{' Choose one to read it.' if count else ''}")
        else:
            self.caption.setText(
                f"Text {data.ids[row]}. {verdict_text(self.session.frame, data, explained) if explained else ''}"
            )

    def _colours(self, explained: ExplainedText | None) -> tuple[str, str]:
        """Return the colours of the −1 side and the +1 side of the machine that explains a text."""
        theme = self.session.theme
        if not (explained and explained.sides):
            return theme.of_class(-1), theme.of_class(1)
        negative, positive = side_looks(self.session.project, explained.sides)
        return theme.of_look(negative), theme.of_look(positive)
