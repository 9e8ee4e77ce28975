"""Asks for the problems of a sheet, their questions, and the students' versions."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QVBoxLayout,
)

from svmstudio.analysis.worked.assignment import MOST_PROBLEMS, AssignedProblem, Assignment, version_names
from svmstudio.analysis.worked.illustration import sheet_problem, usual_questions
from svmstudio.analysis.worked.question_bank import QUESTIONS
from svmstudio.analysis.worked.sheets import check_size, question_sheet
from svmstudio.core.errors import StudioError
from svmstudio.core.exercises.fresh import KINDS, LARGEST_SEED, secret_seed
from svmstudio.core.phrases import counted
from svmstudio.files.project.project_file import read_project
from svmstudio.files.writers.sheets import naming
from svmstudio.project.project import Project
from svmstudio.project.sheet_questions import SheetQuestions
from svmstudio.ui.documents.dialogs import ask_source
from svmstudio.ui.exporting.saving import save_long_export
from svmstudio.ui.pages.smo_steps_entry import SmoStepsEntry
from svmstudio.ui.spin_boxes import WholeSpinBox
from svmstudio.ui.widgets import button, label, set_style_property, tooltip
from svmstudio.ui.window import Window
from svmstudio.ui.worksheets.printing import handout_job

VERSIONS_HINT = "A number, such as 30, or the students’ names, one on each line. Leave it empty for one sheet for all."
SEED_TIP = "The same seed and name always give the same problems. The key records it: keep it to yourself."


class AssignmentDialog(QDialog):
    """It is kept when it closes, so that the names and the problems are still there for the next sheet."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.setWindowTitle("Assignment with a key")
        self._window = window
        self._problems: list[AssignedProblem] = []
        self._is_edited = False
        self._ticked: SheetQuestions | None = None
        self.problems = QListWidget()
        self.problems.setMinimumWidth(24 * window.session.theme.text_px)
        self.problems.setWordWrap(True)
        self.problems.setAccessibleName("Problems")
        self.problems.currentRowChanged.connect(self._show_questions)
        self.add = QPushButton("&Add")
        self.add.setMenu(self._sources_menu())
        self.remove = button("&Remove", "Take the selected problem off the sheet.", self._remove)
        self.questions = {name: QCheckBox(question.label) for name, question in QUESTIONS.items()}
        for box in self.questions.values():
            box.toggled.connect(self._take_questions)
        self.steps = SmoStepsEntry(lambda: self._problems[self.problems.currentRow()].questions, self._set_questions)
        self.title = QLineEdit(placeholderText="Such as Homework 5")
        self.versions = QPlainTextEdit(placeholderText=VERSIONS_HINT, tabChangesFocus=True)
        self.versions.setFixedHeight(round(5.5 * window.session.theme.text_px))
        self.versions.textChanged.connect(self._show_summary)
        self.seed = WholeSpinBox(maximum=LARGEST_SEED)
        self.seed.setValue(secret_seed())
        self.seed.setToolTip(tooltip(SEED_TIP))
        self.worked = QCheckBox("Also write the &worked solutions")
        self.separate = QCheckBox("Also write a &file for each student")
        self.summary = label(wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save = buttons.addButton("&Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.save.clicked.connect(self._ask_destination)
        buttons.rejected.connect(self.reject)
        # Enter ends the typing in a field, and presses no button.
        for each in (self.add, self.remove, *buttons.findChildren(QPushButton)):
            each.setAutoDefault(False)
        self._lay_out(buttons)

    def open(self) -> None:
        """Show the dialog. Until the user adds or removes a problem, it has the open one, or else an exercise."""
        if not self._is_edited:
            project = self._window.session.committed
            try:
                check_size(project)
                self._problems = [AssignedProblem(project, self._ticked or project.view.questions)]
            except StudioError:
                self._problems = [AssignedProblem("hard", self._ticked or usual_questions("hard"))]
        self._show_problems(0)
        super().open()

    def assignment(self) -> Assignment:
        """Return what the dialog describes, or raise a StudioError that says what is wrong with it."""
        versions = version_names(self.versions.toPlainText())
        notation = self._window.session.project.view.notation
        assignment = Assignment(tuple(self._problems), self.title.text().strip(), versions, self.seed.value(), notation)
        for number, problem in enumerate(self._problems, 1):
            if isinstance(problem.source, Project):
                try:
                    question_sheet(sheet_problem(problem.source).with_view(questions=problem.questions))
                except StudioError as error:
                    raise type(error)(f"Problem {number}: {error}") from None
        return assignment

    def _sources_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction("The open problem", lambda: self._add_project(self._window.session.committed))
        menu.addAction(
            "A saved project…", partial(ask_source, self, "Add a project", ["Projects (*.svmproj)"], self._read)
        )
        menu.addSection("A fresh exercise")
        for name, kind in KINDS.items():
            menu.addAction(kind.title, partial(self._add, AssignedProblem(name, usual_questions(name))))
        return menu

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        row = QHBoxLayout()
        row.addWidget(self.add)
        row.addWidget(self.remove)
        left = QVBoxLayout()
        left.addWidget(label("Problems", "title"))
        left.addWidget(self.problems)
        left.addLayout(row)
        right = QGridLayout()
        right.addWidget(label("Questions on the selected problem", "title"), 0, 0, 1, 2)
        half = len(self.questions) // 2
        for index, box in enumerate(self.questions.values()):
            right.addWidget(box, 1 + index % half, index // half)
        steps = QFormLayout()
        steps.addRow("S&teps of SMO", self.steps)
        right.addLayout(steps, half + 1, 0, 1, 2)
        top = QHBoxLayout()
        top.setSpacing(18)
        top.addLayout(left, 1)
        top.addLayout(right)
        form = QFormLayout()
        form.addRow("T&itle", self.title)
        form.addRow("&Versions", self.versions)
        form.addRow("See&d", self.seed)
        form.addRow("", self.worked)
        form.addRow("", self.separate)
        column = QVBoxLayout(self)
        column.addLayout(top, 1)
        column.addSpacing(8)
        column.addLayout(form)
        self.summary.setMinimumHeight(round(2.8 * self._window.session.theme.text_px))
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        column.addWidget(self.summary)
        column.addWidget(buttons)

    def _read(self, path: Path) -> None:
        def add(project: Project) -> None:
            self._add_project(replace(project, title=project.title or path.stem))

        self._window.documents.files.submit(partial(read_project, path), add, self._show_refusal)

    def _add_project(self, project: Project) -> None:
        try:
            check_size(project)
        except StudioError as error:
            self._show_refusal(error)
        else:
            self._add(AssignedProblem(project, project.view.questions))

    def _add(self, problem: AssignedProblem) -> None:
        self._is_edited = True
        self._problems.append(problem)
        self._show_problems(len(self._problems) - 1)

    def _remove(self) -> None:
        self._is_edited = True
        row = self.problems.currentRow()
        del self._problems[row]
        self._show_problems(min(row, len(self._problems) - 1))

    def _take_questions(self) -> None:
        asked = tuple(name for name, box in self.questions.items() if box.isChecked())
        if asked:
            self._set_questions(replace(self._problems[self.problems.currentRow()].questions, asked=asked))
        else:
            # A problem keeps its last question.
            self._show_questions()

    def _set_questions(self, questions: SheetQuestions) -> None:
        self._ticked = questions
        row = self.problems.currentRow()
        self._problems[row] = replace(self._problems[row], questions=questions)
        self._show_problems(row)

    def _show_problems(self, current: int) -> None:
        with QSignalBlocker(self.problems):
            self.problems.clear()
            for number, problem in enumerate(self._problems, 1):
                source = problem.source
                points = f"{counted(source.data.training_count, 'point')}, " if isinstance(source, Project) else ""
                asked = counted(len(problem.questions.asked), "question")
                self.problems.addItem(f"{number}. {problem.title or 'Your own problem'} ({points}{asked})")
            self.problems.setCurrentRow(current)
        self.add.setEnabled(len(self._problems) < MOST_PROBLEMS)
        self.remove.setEnabled(bool(self._problems))
        self._show_questions()
        self._show_summary()

    def _show_questions(self) -> None:
        row = self.problems.currentRow()
        asked = self._problems[row].questions.asked if row >= 0 else ()
        for name, box in self.questions.items():
            with QSignalBlocker(box):
                box.setChecked(name in asked)
            box.setEnabled(row >= 0)
        self.steps.setEnabled("smo" in asked)
        if row >= 0:
            self.steps.show_questions()

    def _show_summary(self) -> None:
        try:
            versions = self.assignment().versions
        except StudioError as error:
            self._show_refusal(error)
            self.save.setEnabled(False)
            return
        self.save.setEnabled(True)
        self.separate.setEnabled(bool(versions))
        own = f"{counted(len(versions), 'version')}, each with points of its own," if versions else "One sheet for all,"
        self.summary.setText(f"{own} and a key with the final answers in a second file.")
        set_style_property(self.summary, "role", "faint")

    def _show_refusal(self, error: StudioError) -> None:
        self.summary.setText(str(error))
        set_style_property(self.summary, "role", "warning")

    def _ask_destination(self) -> None:
        assignment = self.assignment()
        separate = self.separate.isChecked() and bool(assignment.versions)

        def save(path: Path) -> None:
            self.accept()
            files = naming.HandoutFiles.at(path, worked=self.worked.isChecked(), separate=separate)
            save_long_export(self._window, path, handout_job, assignment, files, remark=files.description)

        self._window.documents.ask_destination("Save the assignment", naming.KINDS, save, "-assignment")
