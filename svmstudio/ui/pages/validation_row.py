"""The controls that say how models are scored. Tuning and the comparison share the choice."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QHBoxLayout, QWidget

from svmstudio.analysis.score_wording import score_title
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.tuning.scores import SCORES, score_for
from svmstudio.core.tuning.splits import held_out_count, holding_out
from svmstudio.project.project import Project
from svmstudio.project.searched import with_tuning
from svmstudio.ui.pages.job import PageJob
from svmstudio.ui.pages.page import Page
from svmstudio.ui.widgets import Choice, WholeEntry, label
from svmstudio.worker import predicting

if TYPE_CHECKING:
    from svmstudio.files.readers.matched_rows import MatchedRows

METHOD_TIP = (
    "Which points score a model that was not fitted to them: each of k folds in turn, each single point in turn, or "
    "a validation set of held-out points or from a file."
)
FOLDS_TIP = "The training points are split into this many folds. Each fold is scored by a model fitted on the others."
SEED_TIP = "Decides which points fall in which fold."
SCORE_TIP = (
    "Balanced accuracy is the mean of the classes' recalls. F1 and AUC, the area under the ROC curve, are those of "
    "class +1, or the mean over several classes."
)
LEAST_CHOICE_WIDTH = 70
EDIT = "Change the cross-validation"
ASK_FOR_FILE = ("file", "")


class ValidationRow(QWidget):
    def __init__(self, page: Page, *, offers_leave_one_out: bool = True) -> None:
        super().__init__()
        self._page = page
        self._session = page.session
        self._offers_leave_one_out = offers_leave_one_out
        self._reading: PageJob[Any] = PageJob(page)
        self._reading.changed.connect(self._report_failure)
        self.method: Choice[tuple[str, str]] = Choice("How to validate", (), self._choose_method, METHOD_TIP)
        self.folds = WholeEntry("Folds", lambda folds: self._set(folds=folds), FOLDS_TIP)
        self.seed = WholeEntry("Seed of the folds", lambda seed: self._set(seed=seed), SEED_TIP)
        self.score: Choice[str] = Choice("Score", (), lambda key: self._set(score=key), SCORE_TIP)
        self._of_folds = (self.folds, label("seed", tip=SEED_TIP), self.seed)
        for choice in (self.method, self.score):
            choice.setMinimumWidth(LEAST_CHOICE_WIDTH)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.method, 1)
        for widget in self._of_folds:
            row.addWidget(widget)
        row.addWidget(self.score, 1)
        row.addStretch()

    def follow(self) -> None:
        if self._session.in_gesture and self.method.count():
            return
        project = self._session.project
        data = project.data
        tuning = project.view.tuning
        method = "folds" if tuning.method == "loo" and not self._offers_leave_one_out else tuning.method
        chosen: tuple[str, str] = (method, tuning.source if method == "set" else "")
        options = {("folds", ""): "k folds"}
        if self._offers_leave_one_out:
            options["loo", ""] = "Leave one out"
        options["set", ""] = "Held-out points" if held_out_count(data) else f"Hold out {project.view.hold_out.percent}%"
        options |= {("set", name): f"Validate on {name}" for name in data.test_files.names}
        if method == "set" and not tuning.validation.rows_of_set(data).any():
            chosen = ("missing", "")
            options[chosen] = "No validation set"
        options[ASK_FOR_FILE] = "Reading…" if self._reading.busy else "Validation file…"
        self.method.set_options(options.items())
        self.method.show_value(ASK_FOR_FILE if self._reading.busy else chosen)
        for widget in self._of_folds:
            widget.setVisible(method == "folds")
        self.folds.show_text(str(tuning.folds))
        self.seed.show_text(str(tuning.seed))
        self.score.set_options((score.key, score_title(score)) for score in SCORES[data.task])
        self.score.show_value(score_for(data.task, tuning.score).key)
        for choice in (self.method, self.score):
            texts = map(choice.itemText, range(choice.count()))
            needed = max(map(choice.fontMetrics().horizontalAdvance, texts)) + 3 * self._session.theme.text_px
            choice.view().setMinimumWidth(needed)
            choice.setMaximumWidth(needed)

    def load_file(self, path: Path) -> None:
        """Add a labelled file's rows as test points, and make them the validation set."""
        data = self._session.project.data
        self._reading.run(predicting.read_test_file, path, None, data, done=partial(self._add_rows, path, data))
        self.follow()

    def _add_rows(self, path: Path, data_at_start: Dataset, rows: "MatchedRows | None") -> None:
        def added(project: Project) -> Project:
            if rows is None:
                raise DataError(f"{path.name} has no labels. Load it with its labels as a test file, in Testing.")
            if project.data is not data_at_start:
                raise DataError(f"The points changed while {path.name} was being read. Load it again.")
            name = rows.name_among_test_files(project.data, path.name)
            return with_tuning(rows.added_to(project, name), method="set", source=name)

        if self._session.edit("Load a validation file", added) and rows is not None:
            source = f"{rows.sheet} of {path.name}" if len(rows.sheets) > 1 else path.name
            self._session.noticed.emit(" ".join([f"Validating on {len(rows):,} points from {source}.", *rows.notes]))

    def _report_failure(self) -> None:
        if failure := self._reading.failure:
            self._reading.forget()
            self._session.noticed.emit(failure)

    def _choose_method(self, choice: tuple[str, str]) -> None:
        method, source = choice
        self._reading.cancel()
        if choice == ASK_FOR_FILE:
            self._page.data_file_asked.emit("Load a validation file", self.load_file)
        elif choice == ("set", "") and not held_out_count(self._session.project.data):
            self._session.edit("Hold out a validation set", _with_validation_held_out)
        elif method != "missing":
            self._set(method=method, source=source)
        self.follow()

    def _set(self, **changes: Any) -> None:
        self._session.edit(EDIT, lambda project: with_tuning(project, **changes))


def _with_validation_held_out(project: Project) -> Project:
    choice = project.view.hold_out
    split = project.with_new_split(holding_out(project.data, choice.percent / 100, choice.seed))
    return with_tuning(split, method="set", source="")
