"""The Model panel's controls for texts: the weighting, stop words and word pairs."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import StudioError
from svmstudio.core.phrases import counted
from svmstudio.core.text.bag_of_words import WordCounts
from svmstudio.core.text.options import WEIGHTING_TITLES, WordOptions
from svmstudio.core.vocabulary import counts_of_texts
from svmstudio.project.words import choose_words
from svmstudio.ui.runner import Runner
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, fill_with_titled_row, label, tooltip
from svmstudio.worker import jobs

_WEIGHTING_TIP = (
    "Each word is a feature. Its value is its count, or 1 if it is present, or by tf-idf its count times its rarity, "
    "with each text scaled to length 1."
)


class WordsControl(QWidget):
    """Other stop words or pairs need the words to be counted again, which a worker does."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._runner = Runner(self)
        self._wanted: WordOptions | None = None
        """The options that are being counted for."""
        self.weighting = Choice(
            "Words", WEIGHTING_TITLES.items(), lambda weighting: self._change(weighting=weighting), _WEIGHTING_TIP
        )
        self.stop_words = QCheckBox("Leave out stop words")
        self.stop_words.setToolTip(tooltip("Common English words, such as “the”, “of” and also “not”."))
        self.stop_words.clicked.connect(lambda ticked: self._change(drops_stop_words=ticked))
        self.pairs = QCheckBox("Add word pairs")
        self.pairs.setToolTip(tooltip("Each two neighbouring words, such as “not good”, are a feature too."))
        self.pairs.clicked.connect(lambda ticked: self._change(has_pairs=ticked))
        self.vocabulary = label(role="faint", wrap=True, tip="Words and their idf come from training texts alone.")
        row = QWidget()
        fill_with_titled_row(row, "Words", self.weighting)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 4)
        column.setSpacing(3)
        for part in (row, self.stop_words, self.pairs, self.vocabulary):
            column.addWidget(part)
        session.change_committed.connect(self._follow)
        session.opened.connect(self._stop_counting)
        self.hide()

    def _follow(self) -> None:
        data = self._session.project.data
        if not data.bag:
            self.hide()
            return
        options = self._wanted or data.bag.options
        self.weighting.show_value(options.weighting)
        self.stop_words.setChecked(options.drops_stop_words)
        self.pairs.setChecked(options.has_pairs)
        words = f"{data.p:,} words and pairs" if data.bag.options.has_pairs else counted(data.p, "word")
        learnt = f"Vocabulary: {words}"
        self.vocabulary.setText("Counting the words…" if self._wanted else learnt)
        self.show()

    def _change(self, **changes: Any) -> None:
        if bag := self._session.project.data.bag:
            self._choose(replace(self._wanted or bag.options, **changes))

    def _choose(self, options: WordOptions) -> None:
        data = self._session.project.data
        self._stop_counting()
        if data.bag and data.bag.options.counts_like(options):
            self._apply(options, data, data.bag.counts)
        elif data.bag:
            self._wanted = options
            done = partial(self._apply, options, data)
            self._runner.submit(jobs.call, counts_of_texts, data, options, done=done, failed=self._refuse)
        self._follow()

    def _apply(self, options: WordOptions, data: Dataset, counts: WordCounts) -> None:
        self._wanted = None
        if self._session.project.data is data:
            self._session.edit("Change the words", lambda project: choose_words(project, options, counts))
            self._follow()
        else:
            # The texts were edited while their words were being counted.
            self._choose(options)

    def _refuse(self, error: StudioError) -> None:
        self._session.noticed.emit(str(error))
        self._stop_counting()

    def _stop_counting(self) -> None:
        if self._wanted:
            self._runner.cancel()
        self._wanted = None
        self._follow()
