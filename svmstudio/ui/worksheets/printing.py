"""From problems to the files of their sheets, for the window and the command line alike."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from svmstudio.analysis.worked.assignment import (
    Assignment,
    SheetVersion,
    joined_sheet,
    key_part,
    key_sheet,
    versions_of,
)
from svmstudio.analysis.worked.document import SheetBlock, Worksheet
from svmstudio.analysis.worked.illustration import with_sheet_view
from svmstudio.analysis.worked.sheets import answer_sheet, question_sheet, shows_solution
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.model import Machine
from svmstudio.files.atomic import write_atomically
from svmstudio.files.writers.sheets.latex import to_latex
from svmstudio.files.writers.sheets.markdown import to_markdown
from svmstudio.files.writers.sheets.naming import FIGURE_KINDS, HandoutFiles, figure_name, kind_of
from svmstudio.project.project import Project
from svmstudio.ui.documents.dialogs import file_stem
from svmstudio.ui.exporting.figure import solved_figure
from svmstudio.ui.exporting.size import FigureSize
from svmstudio.ui.theme import LIGHT
from svmstudio.ui.worksheets.pdf import to_pdf
from svmstudio.worker.process import JobContext

# At 11 cm across, this prints at over 300 dots an inch, with labels a little smaller than the text.
FIGURE = FigureSize(1500, 1290, 3.0)


@dataclass
class _SheetFile:
    """The sheets that go into one file, and their pictures by name."""

    path: Path
    sheets: list[Worksheet] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict)

    def add(self, assignment: Assignment, version: SheetVersion, *, answers: bool) -> list[Machine]:
        """Add a version's questions or its worked solution, and return the fits of its problems."""
        sheets = []
        machines = []
        for number, project in enumerate(version.projects, 1):
            try:
                sheet, machine = self._pictured(project, answers=answers)
            except (DataError, SettingError) as error:
                if len(version.projects) == 1:
                    raise
                raise type(error)(f"Problem {number}: {error}") from None
            sheets.append(sheet)
            machines.append(machine)
        self.sheets.append(joined_sheet(assignment, version, sheets))
        return machines

    def write(self) -> None:
        kind = kind_of(self.path)
        if kind == ".pdf":
            write_atomically(self.path, to_pdf(self.sheets, self.pictures))
            return
        for name, picture in self.pictures.items():
            write_atomically(self.path.with_name(name), picture)
        text_of = to_latex if kind == ".tex" else to_markdown
        write_atomically(self.path, text_of(*self.sheets).encode(errors="replace"))

    def _pictured(self, project: Project, *, answers: bool) -> tuple[Worksheet, Machine]:
        name = figure_name(self.path, len(self.pictures) + 1)
        project = with_sheet_view(project, answers=answers and shows_solution(project))
        with solved_figure(project, FIGURE, LIGHT) as (figure, analysis):
            sheet = (answer_sheet if answers else question_sheet)(project, analysis.machine)
            self.pictures[name] = figure.drawn_as(FIGURE_KINDS[kind_of(self.path)])
        return sheet.with_picture(name), analysis.machine


def print_sheet(_: JobContext | None, project: Project, path: Path, answers: bool) -> None:
    """Write one project's sheet, and its figure beside it if the format needs that. It runs as a job."""
    print_assignment(Assignment.of_project(project), path, answers=answers)


def print_assignment(assignment: Assignment, path: Path, *, answers: bool) -> None:
    """Write the questions or the worked solutions, in one file."""
    file = _SheetFile(path)
    for version in versions_of(assignment):
        file.add(assignment, version, answers=answers)
    file.write()


def print_handout(assignment: Assignment, files: HandoutFiles, report: Callable[[float], object]) -> None:
    """Write every version's questions, and the key. Nothing is written unless all of it can be made."""
    questions = _SheetFile(files.questions)
    solutions = _SheetFile(files.solutions) if files.solutions else None
    own_files: list[_SheetFile] = []
    key: list[SheetBlock] = []
    for done, version in enumerate(versions_of(assignment, is_handout=True)):
        report(done / max(len(assignment.versions), 1))
        earlier = len(questions.pictures)
        key += key_part(version, questions.add(assignment, version, answers=False))
        if solutions:
            solutions.add(assignment, version, answers=True)
        if files.folder and version.name:
            pictures = dict(list(questions.pictures.items())[earlier:])
            own_files.append(_SheetFile(_own_path(files, version, own_files), questions.sheets[-1:], pictures))
    if files.folder and own_files:
        # If the folder cannot be made, the first file in it says why.
        with suppress(OSError):
            files.folder.mkdir(exist_ok=True)
    for file in (*own_files, questions, solutions, _SheetFile(files.key, [key_sheet(assignment, key)])):
        if file:
            file.write()


def handout_job(context: JobContext, assignment: Assignment, files: HandoutFiles) -> None:
    print_handout(assignment, files, context.report)


def _own_path(files: HandoutFiles, version: SheetVersion, earlier: Sequence[_SheetFile]) -> Path:
    """Return a student's own file. Two names can differ only in characters that a file's name cannot hold."""
    assert files.folder is not None
    stem = f"{files.questions.stem}-{file_stem(version.name)}"
    while any(file.path.stem.casefold() == stem.casefold() for file in earlier):
        stem += f"-{len(earlier) + 1}"
    return files.folder / (stem + files.questions.suffix)
