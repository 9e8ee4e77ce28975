"""The Testing page: holding out points, and trying the model on them or on a file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QWidget

from svmstudio.analysis.frame import FrameStatus
from svmstudio.analysis.pages.testing import origin_sentence, repeat_warning, shown_percent, validation_sentence
from svmstudio.analysis.probabilities import calibrated_model, is_calibrating, prediction_remark
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import StudioError
from svmstudio.core.features import values_per_row
from svmstudio.core.phrases import counted
from svmstudio.core.point_tags import NO_TAGS
from svmstudio.core.tuning.splits import held_out_count, holding_out
from svmstudio.files.atomic import write_atomically
from svmstudio.project.editing import deleted
from svmstudio.project.project import Project
from svmstudio.project.view import HoldOut
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.page import Page, scrolling_column
from svmstudio.ui.pages.testing_tabs import TestingTabs
from svmstudio.ui.probability_summary import ProbabilityBox
from svmstudio.ui.progress import ProgressLine
from svmstudio.ui.session import Session
from svmstudio.ui.view_controls import ViewControls
from svmstudio.ui.widgets import Choice, WholeEntry, button, label, set_style_property, tooltip
from svmstudio.worker import jobs, predicting

if TYPE_CHECKING:
    from svmstudio.files.readers.matched_rows import MatchedRows

SHARE_TIP = "The share of each class to keep out of the fit. Test points are drawn hollow."
SEED_TIP = "Decides which points are held out."
SPLIT_TIP = "Draw a fresh test set from your points. Those from a test file stay test points."
SHEET_TIP = "The sheet, or the arrays, of the test file that the test points come from."
PREDICTED_SHEET_TIP = "The sheet, or the arrays, whose rows are predicted."
# Sorting rows to find the equal ones costs about this many elementwise operations for each value.
COMPARISON_EFFORT = 40


class TestingPage(Page):
    shows_one_machine = False

    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas)
        self._job: PageJob[Any] = PageJob(self)
        self._job.changed.connect(self._report_failure)
        self._repeats: PageJob[str] = PageJob(self)
        self._noted_data: Dataset | None = None
        """The data that the note and the choice of sheets are about. They go when it does."""
        self._test_paths: dict[str, Path] = {}
        """Where the test file of each name was read from, since the project was opened."""
        self.share = WholeEntry("Percentage to hold out", lambda value: self._split(percent=value), SHARE_TIP)
        self.seed = WholeEntry("Seed of the split", lambda value: self._split(seed=value), SEED_TIP)
        self.split_button = button("Hold out", SPLIT_TIP, lambda: self._split())
        self.load_button = button("Test file…", "Add a labelled file's rows as test points.", self._ask_test_file)
        self.predict_button = button(
            "Predict a file…", "Save a prediction for each row, as CSV.", self.ask_file_to_predict
        )
        self.folder_button = QPushButton("Folder")
        self.folder_button.setToolTip(tooltip("Use a folder that has a file for each text."))
        folders = QMenu(self.folder_button)
        folders.addAction(
            "Test on a folder for each class…", partial(self.folder_asked.emit, "Load test texts", self.load_test_file)
        )
        self._predict_folder = folders.addAction(
            "Predict a folder of texts…", partial(self.folder_asked.emit, "Choose the texts", self.predict_file)
        )
        self.folder_button.setMenu(folders)
        self.labels_button = button(
            "Labels from another file…", "Take the test file's labels from a second file.", self._ask_test_labels
        )
        self.labels_button.hide()
        self._last_test_file: tuple[Path, str | None] = (Path(), None)
        """The path and the sheet that were last asked for."""
        self.cancel_button = button("Cancel", "Stop reading the file.", self._cancel)
        self.clear_button = QPushButton("Clear")
        self.clear_button.setToolTip(tooltip("Stop using test points."))
        menu = QMenu(self.clear_button)
        self._return_held_out = menu.addAction("Train on the held-out points too", self._train_on_held_out)
        self._merge_test_files = menu.addAction("Train on all points, test files included", self._train_on_all)
        menu.addAction("Delete the test points", self._delete_test_points)
        self.clear_button.setMenu(menu)
        self._progress = ProgressLine()
        self.note = label(wrap=True)
        self.note.hide()
        self.sheets: Choice[tuple[Path, str]] = Choice(
            "Sheet of the test file", [], lambda chosen: self.load_test_file(*chosen), SHEET_TIP
        )
        self.sheets.hide()
        self.sheets_to_predict: Choice[tuple[Path, str]] = Choice(
            "Sheet to predict", [], lambda chosen: self.predict_file(*chosen), PREDICTED_SHEET_TIP
        )
        self.save_button = button("Save the predictions…", "Save them as CSV.", lambda: self._save_predictions())
        self._save_predictions: Callable[[], object] = lambda: None
        self._predicted_with: object = None
        """The `_predictor` of the predictions that wait to be saved."""
        self._prediction_row = QWidget()
        prediction = QHBoxLayout(self._prediction_row)
        prediction.setContentsMargins(0, 0, 0, 0)
        prediction.addWidget(self.sheets_to_predict, 1)
        prediction.addWidget(self.save_button)
        self._prediction_row.hide()
        self.origins = label(role="faint", wrap=True)
        self.warning = label(role="warning", wrap=True)
        self.probabilities = ProbabilityBox(session)
        column = scrolling_column(self)
        # Qt styles every chart again when an ancestor gets a parent, so these have theirs from the start.
        self.tabs = TestingTabs(self, column.parentWidget())
        self.results = self.tabs.results
        splitting = QHBoxLayout()
        files = QHBoxLayout()
        for widget in (self.split_button, self.share, label("%, seed", tip=SEED_TIP), self.seed):
            splitting.addWidget(widget)
        splitting.addStretch()
        splitting.addWidget(self.clear_button)
        for widget in (self.load_button, self.predict_button, self.folder_button, self.cancel_button):
            files.addWidget(widget)
        files.addStretch()
        files.addWidget(self.probabilities)
        column.setSpacing(3)
        column.addWidget(ViewControls(session, splitting, files))
        for line in (self.note, self.labels_button, self.sheets, self._prediction_row, self.origins, self.warning):
            column.addWidget(line)
        column.addWidget(self._progress)
        column.addWidget(self.tabs, 1)
        session.opened.connect(self._cancel)
        session.opened.connect(self._test_paths.clear)

    def follow(self) -> None:
        frame = self.session.frame
        busy = self._job.busy
        data = frame.project.data
        self.share.show_text(str(shown_percent(frame.project)))
        self.seed.show_text(str(frame.project.view.hold_out.seed))
        self._return_held_out.setEnabled(held_out_count(data) > 0)
        self._merge_test_files.setVisible(bool(data.test_files))
        self._follow_test_points()
        self.split_button.setEnabled(len(data) > 0)
        self.clear_button.setEnabled(bool(data.test.any()))
        self.load_button.setEnabled(len(data) > 0 and not busy)
        self.predict_button.setEnabled(frame.status is FrameStatus.CURRENT and not busy)
        self._predict_folder.setEnabled(self.predict_button.isEnabled())
        self.folder_button.setVisible(bool(data.bag) and self.load_button.isEnabled())
        self.cancel_button.setVisible(busy)
        self._progress.show_share(self._job.progress if busy else None)
        if not self._prediction_row.isHidden() and self._predicted_with != self._predictor():
            self._prediction_row.hide()
            self.note.hide()
        self.probabilities.follow()
        self.results.follow()
        self.tabs.follow()

    def model_name(self) -> str:
        # The constant guess's score is a label, so it would not be exported with the charts and the tables.
        return ". ".join(filter(None, (super().model_name(), self.results.guess.text())))

    def _predictor(self) -> object:
        """Return all that predictions depend on."""
        project = self.session.project
        return id(project.data), project.settings, project.has_probabilities, project.threshold

    def _follow_test_points(self) -> None:
        # The committed data stays the same all through a drag, so that no frame compares rows.
        data = self.session.committed.data
        if data is not self._noted_data:
            self.note.hide()
            self.sheets.hide()
            self.labels_button.hide()
        has_test_points = bool(data.test.any())
        if has_test_points:
            self._repeats.ask(repeat_warning, data, effort=COMPARISON_EFFORT * len(data) * values_per_row(data.x))
        warning = self._repeats.result if has_test_points and not self._repeats.busy else ""
        origins = f"{origin_sentence(data)} {validation_sentence(self.session.committed)}".strip()
        for line, text in ((self.origins, origins), (self.warning, warning or "")):
            line.setText(text)
            line.setVisible(bool(text))

    def load_test_file(self, path: Path, sheet: str | None = None, labels: Path | None = None) -> None:
        data = self.session.project.data
        self._last_test_file = (path, sheet)
        self._start(
            predicting.read_test_file, path, sheet, data, labels, done=partial(self._add_test_points, path, data)
        )

    def predict_file(self, source: Path, sheet: str | None = None) -> None:
        """Predict the file's rows, and only then ask where to save them, so that a refusal comes first."""
        frame = self.session.frame
        self.save_button.setEnabled(False)
        self._prediction_row.setVisible(sheet is not None)
        self._predicted_with = self._predictor()
        if frame.model is None or frame.status is not FrameStatus.CURRENT:
            self._show_note("The model is not solved yet. Try again when it is.", "bad")
        elif is_calibrating(frame):
            self._show_note("The probabilities are not ready yet. Try again when they are.", "bad")
        else:
            self._start(
                predicting.predict_file,
                source,
                frame.project.data,
                calibrated_model(frame) or frame.model,
                frame.project.threshold,
                sheet,
                done=partial(self._offer_to_save, source, prediction_remark(frame)),
            )

    def _offer_to_save(self, source: Path, remark: str, predicted: predicting.PredictedFile) -> None:
        """Ask where to save. If the file has several sheets, first let the user choose another."""

        def save(target: Path) -> None:
            if target.resolve() == source.resolve():
                self._show_note("The predictions would replace the file that they are made from.", "bad")
                ask()
                return
            note = f"Saved {counted(predicted.row_count, 'prediction')} to {target.name}. {predicted.remarks} {remark}"
            self._start(
                jobs.call, write_atomically, target, predicted.content, done=lambda _: self._show_note(note.strip())
            )

        ask = partial(self.destination_asked.emit, "Save the predictions", {"CSV table": ".csv"}, save, "-predictions")
        if len(predicted.sheets) > 1:
            self.sheets_to_predict.set_options(((source, sheet), f"Predict {sheet}") for sheet in predicted.sheets)
            self.sheets_to_predict.show_value((source, predicted.sheet or ""))
            self._save_predictions = ask
            self.save_button.setEnabled(True)
            self._prediction_row.show()
        else:
            ask()
        self._show_note(predicted.remarks)

    def _split(self, **changes: int) -> None:
        project = self.session.project
        choice = replace(HoldOut(shown_percent(project), project.view.hold_out.seed), **changes)

        def split(project: Project) -> Project:
            data = holding_out(project.data, choice.percent / 100, choice.seed)
            return project.with_new_split(data).with_view(hold_out=choice)

        self._edit("Hold out points", split)

    def _train_on_held_out(self) -> None:
        self._edit(
            "Train on the held-out points", lambda project: project.with_new_split(holding_out(project.data, 0, 0))
        )

    def _train_on_all(self) -> None:
        data = holding_out(replace(self.session.project.data, test_files=NO_TAGS), 0, 0)
        self._edit("Train on all points", lambda project: project.with_new_split(data))

    def _delete_test_points(self) -> None:
        self._edit("Delete the test points", lambda project: deleted(project, project.data.test.nonzero()[0]))

    def _edit(self, text: str, change: Callable[[Project], Project], outcome: str = "") -> None:
        try:
            self.session.commit(change(self.session.project), text)
        except StudioError as error:
            self._show_note(str(error), "bad")
        else:
            self._show_note(outcome)

    def _ask_test_file(self) -> None:
        self.data_file_asked.emit("Load a test file", self.load_test_file)

    def _ask_test_labels(self) -> None:
        self.data_file_asked.emit("Choose the test file's labels", partial(self.load_test_file, *self._last_test_file))

    def ask_file_to_predict(self) -> None:
        self.data_file_asked.emit("Choose the rows to predict", self.predict_file)

    def _start(self, job: Callable[..., object], *arguments: object, done: Callable[[Any], object]) -> None:
        self._job.run(job, *arguments, done=done)
        self._show_note("")

    def _report_failure(self) -> None:
        if failure := self._job.failure:
            self._job.forget()
            self._show_note(failure, "bad")

    def _add_test_points(self, path: Path, data_at_start: Dataset, matched: "MatchedRows | None") -> None:
        data = self.session.project.data
        if matched is None:
            self._show_note(f"{path.name} has no labels. It needs the column “{data.target_name}”.", "bad")
            self.labels_button.show()
            return
        if (data.feature_names, data.class_names) != (data_at_start.feature_names, data_at_start.class_names):
            self._show_note(f"The features changed while {path.name} was being read. Load it again.", "bad")
            return
        known_names = (name for name, source in self._test_paths.items() if source == path.resolve())
        name = next(known_names, None) or matched.name_among_test_files(data, path.name)
        self._test_paths[name] = path.resolve()
        replaced = len(matched.replaced_ids(data, name))
        replacement = [f"Loaded in place of the {replaced:,} from before."] if replaced else []
        outcome = " ".join([*replacement, *matched.notes])
        self._edit("Load a test file", lambda project: matched.added_to(project, name), outcome)
        self.sheets.set_options(((path, sheet), f"Test on {sheet}") for sheet in matched.sheets)
        self.sheets.show_value((path, matched.sheet or ""))
        self.sheets.setVisible(len(matched.sheets) > 1)
        self.labels_button.setVisible(not matched.has_labels)

    def _cancel(self) -> None:
        self._job.cancel()
        self._show_note("")

    def _show_note(self, text: str, role: str = "faint") -> None:
        if self._noted_data is not self.session.committed.data:
            self.sheets.hide()
        self._noted_data = self.session.committed.data
        self.labels_button.hide()
        self.note.setText(text)
        self.note.setVisible(bool(text))
        set_style_property(self.note, "role", role)
        self.follow_if_visible()
