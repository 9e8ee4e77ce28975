"""From a project to the files of its sheet, for the window and the command line alike."""

from pathlib import Path

from svmstudio.analysis.worked.illustration import with_sheet_view
from svmstudio.analysis.worked.sheets import answer_sheet, question_sheet
from svmstudio.files.atomic import write_atomically
from svmstudio.files.writers.sheets.latex import to_latex
from svmstudio.files.writers.sheets.markdown import to_markdown
from svmstudio.files.writers.sheets.naming import FIGURE_KINDS, figure_beside, kind_of
from svmstudio.project.project import Project
from svmstudio.ui.exporting.figure import solved_figure
from svmstudio.ui.exporting.size import FigureSize
from svmstudio.ui.theme import LIGHT
from svmstudio.ui.worksheets.pdf import to_pdf
from svmstudio.worker.process import JobContext

# At 11 cm across, this prints at over 300 dots an inch, with labels a little smaller than the text.
FIGURE = FigureSize(1500, 1290, 3.0)


def print_sheet(_: JobContext | None, project: Project, path: Path, answers: bool) -> None:
    """Write the sheet, and its figure beside it if the format needs that. It runs as a job."""
    kind = kind_of(path)
    project = with_sheet_view(project, answers=answers)
    with solved_figure(project, FIGURE, LIGHT) as (figure, analysis):
        sheet = answer_sheet(project, analysis.machine) if answers else question_sheet(project)
        picture = figure.drawn_as(FIGURE_KINDS[kind])()
    if beside := figure_beside(path):
        write_atomically(beside, picture)
        text_of = to_latex if kind == ".tex" else to_markdown
        write_atomically(path, text_of(sheet, beside.name).encode(errors="replace"))
    else:
        write_atomically(path, to_pdf(sheet, picture))
