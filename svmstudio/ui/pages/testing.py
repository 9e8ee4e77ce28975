"""The Testing page: holding out points, and trying the model on them or on a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton

from svmstudio.analysis.pages.testing import scored_rows
from svmstudio.analysis.wording import HIDDEN
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError, StudioError
from svmstudio.core.tuning.splits import holding_out
from svmstudio.project.project import Project
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.page import Page, scrolling_column
from svmstudio.ui.pages.testing_chart import CurveChart, ScoreChart
from svmstudio.ui.progress import ProgressLine
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import WholeEntry, button, label, set_style_property, tooltip
from svmstudio.worker import predicting

if TYPE_CHECKING:
    from svmstudio.files.readers.matched_rows import MatchedRows

SHARE_TIP = "The share of each class to keep out of the fit. Test points are drawn hollow."
SEED_TIP = "Decides which points are held out."
SCORE_TIP = (
    "The accuracy, and the confusion matrix: its rows are the true classes, and its "
    "columns the model's answers. In regression, RMS is the root of the mean squared "
    "error, and R² the share of the target's variance that the model explains."
)
CURVE_TIP = (
    "The ROC curve shows what each threshold on f would give: the share of class +1 that is found (TPR, the true "
    "positive rate), against the share of class −1 that is taken for +1. The area under it is the chance that a point "
    "of class +1 has a higher f than one of class −1. In regression, a perfect prediction lies on the diagonal."
)


class TestingPage(Page):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._job: PageJob[Any] = PageJob(self)
        self._job.changed.connect(self._report_failure)
        self._percent = 25
        self._seed = 0
        self._shown: object = None
        self.share = WholeEntry("Percentage to hold out", lambda value: self._set_split(value, self._seed), SHARE_TIP)
        self.seed = WholeEntry("Seed of the split", lambda value: self._set_split(self._percent, value), SEED_TIP)
        self.split_button = button("Hold out", "Draw a fresh test set from all the points.", self._split)
        self.load_button = button("Test file…", "Add a labelled file's rows as test points.", self._ask_test_file)
        self.predict_button = button(
            "Predict a file…", "Save a prediction for each row, as CSV.", self._ask_files_to_predict
        )
        self.cancel_button = button("Cancel", "Stop reading the file.", self._cancel)
        self.clear_button = QPushButton("Clear")
        self.clear_button.setToolTip(tooltip("Do without test points."))
        menu = QMenu(self.clear_button)
        menu.addAction("Train on the test points too", lambda: self._hold_out(0))
        menu.addAction("Delete the test points", self._delete_test_points)
        self.clear_button.setMenu(menu)
        self._progress = ProgressLine()
        self.note = label(wrap=True)
        self.note.hide()
        self.scores = ScoreChart(session.theme, "Training scores"), ScoreChart(session.theme, "Test scores")
        self.curves = CurveChart(session.theme)
        self.curves.setMinimumHeight(170)
        self.curves.setToolTip(tooltip(CURVE_TIP))
        splitting = QHBoxLayout()
        files = QHBoxLayout()
        scores = QHBoxLayout()
        scores.setSpacing(0)
        for widget in (self.split_button, self.share, label("%, seed", tip=SEED_TIP), self.seed):
            splitting.addWidget(widget)
        splitting.addStretch()
        splitting.addWidget(self.clear_button)
        for widget in (self.load_button, self.predict_button, self.cancel_button):
            files.addWidget(widget)
        files.addStretch()
        for chart in self.scores:
            chart.setToolTip(tooltip(SCORE_TIP))
            scores.addWidget(chart, 1)
        column = scrolling_column(self)
        column.setSpacing(3)
        column.addLayout(splitting)
        column.addLayout(files)
        column.addWidget(self.note)
        column.addWidget(self._progress)
        column.addLayout(scores)
        column.addWidget(self.curves, 1)
        session.opened.connect(self._cancel)

    def follow(self) -> None:
        frame = self.session.frame
        busy = self._job.busy
        data = frame.project.data
        problem = frame.problem
        held_out = int(data.test.sum())
        # Each class's share is rounded, so a split may be a point away from the percentage that made it.
        if held_out and abs(held_out - self._percent * len(data) / 100) > 1:
            self._percent = min(max(round(100 * held_out / len(data)), 1), 99)
        self.share.show_text(str(self._percent))
        self.seed.show_text(str(self._seed))
        self.split_button.setEnabled(len(data) > 0)
        self.clear_button.setEnabled(bool(data.test.any()))
        self.load_button.setEnabled(len(data) > 0 and not busy)
        self.predict_button.setEnabled(problem.solution is not None and not busy)
        self.cancel_button.setVisible(busy)
        self._progress.show_share(self._job.progress if busy else None)
        self.curves.message = HIDDEN if frame.is_hidden else "There is no solved model to test yet."
        self.curves.updating = frame.is_behind and problem.solution is not None
        shown = problem.solution, self.session.theme
        if shown != self._shown:
            self._shown = shown
            parts = scored_rows(problem)
            for chart, part in zip(self.scores, parts, strict=False):
                chart.show_part(part)
            for chart in self.scores:
                chart.setVisible(bool(parts))
            self.curves.show_parts(parts)
        self.curves.redraw()

    def load_test_file(self, path: Path) -> None:
        data = self.session.project.data
        self._start(predicting.read_test_file, path, data, done=partial(self._add_test_points, path, data))

    def predict_file(self, source: Path, target: Path) -> None:
        frame = self.session.frame
        if target.resolve() == source.resolve():
            self._show_note(
                "The predictions would replace the file that they are made from. Choose another name.", "bad"
            )
        elif frame.current_solution is None:
            self._show_note("The model is not solved yet. Try again when it is.", "bad")
        else:
            self._start(
                predicting.predict_file,
                source,
                target,
                frame.project.data,
                frame.current_solution.function,
                done=self._show_note,
            )

    def _set_split(self, percent: int, seed: int) -> None:
        if not 0 < percent < 100:
            raise SettingError("Hold out from 1% to 99%.")
        self._percent = percent
        self._seed = seed
        self._split()

    def _split(self) -> None:
        self._hold_out(self._percent / 100)
        self.follow()

    def _hold_out(self, share: float) -> None:
        text = "Hold out points" if share else "Train on all points"
        self._edit(text, lambda project: project.with_new_split(holding_out(project.data, share, self._seed)))

    def _delete_test_points(self) -> None:
        self._edit("Delete the test points", lambda project: project.with_data(project.data.training))

    def _edit(self, text: str, change: Callable[[Project], Project], outcome: str = "") -> None:
        try:
            self.session.commit(change(self.session.project), text)
        except StudioError as error:
            self._show_note(str(error), "bad")
        else:
            self._show_note(outcome)

    def _ask_test_file(self) -> None:
        self.data_file_asked.emit("Load a test file", self.load_test_file)

    def _ask_files_to_predict(self) -> None:
        def ask_target(source: Path) -> None:
            kinds = {"CSV table": ".csv"}
            save = partial(self.predict_file, source)
            self.destination_asked.emit("Save the predictions", kinds, save, "-predictions")

        self.data_file_asked.emit("Choose the rows to predict", ask_target)

    def _start(self, job: Callable[..., object], *arguments: object, done: Callable[[Any], object]) -> None:
        self._job.run(job, *arguments, done=done)
        self._show_note("")

    def _report_failure(self) -> None:
        if failure := self._job.failure:
            self._job.forget()
            self._show_note(failure, "bad")

    def _add_test_points(self, path: Path, data_at_start: Dataset, matched: "MatchedRows") -> None:
        data = self.session.project.data
        if (data.feature_names, data.class_names) != (data_at_start.feature_names, data_at_start.class_names):
            self._show_note(f"The features changed while {path.name} was being read. Load it again.", "bad")
            return
        outcome = " ".join([f"Test points added from {path.name}: {len(matched.x):,}.", *matched.notes])
        self._edit("Load a test file", matched.added_to, outcome)

    def _cancel(self) -> None:
        self._job.cancel()
        self._show_note("")

    def _show_note(self, text: str, role: str = "faint") -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))
        set_style_property(self.note, "role", role)
        self.follow_if_visible()
