"""Several problems on one sheet, in a different version for each student."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from svmstudio.analysis.worked.document import PartTitle, SectionHeading, SheetBlock, Worksheet
from svmstudio.analysis.worked.illustration import exercise_project, sheet_problem
from svmstudio.analysis.worked.sheets import UNTITLED, check_size, final_answers
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.exercises.fresh import KINDS, LARGEST_SEED, check_seed
from svmstudio.core.exercises.variants import make_variant
from svmstudio.core.model import Machine
from svmstudio.project.notation import Notation
from svmstudio.project.project import Project
from svmstudio.project.sheet_questions import SheetQuestions

MOST_PROBLEMS = 12
MOST_VERSIONS = 500
LONGEST_NAME = 80
# A version that another student has is drawn again, up to so many times.
MOST_DRAWS = 100


@dataclass(frozen=True)
class AssignedProblem:
    source: Project | str
    """The lecturer's own problem, or the name of a kind of exercise."""
    questions: SheetQuestions

    @property
    def title(self) -> str:
        return KINDS[self.source].title if isinstance(self.source, str) else self.source.title


@dataclass(frozen=True)
class Assignment:
    problems: tuple[AssignedProblem, ...]
    title: str = ""
    versions: tuple[str, ...] = ()
    """The name of each version. With none, everyone has the problems as they are."""
    seed: int = 0
    notation: Notation = "statistics"

    def __post_init__(self) -> None:
        if not 1 <= len(self.problems) <= MOST_PROBLEMS:
            raise SettingError(f"A sheet holds from 1 to {MOST_PROBLEMS} problems.")
        check_seed(self.seed)
        for problem in self.problems:
            if isinstance(problem.source, Project):
                check_size(problem.source)

    @classmethod
    def of_project(cls, project: Project) -> "Assignment":
        return cls((AssignedProblem(project, project.view.questions),), notation=project.view.notation)


@dataclass(frozen=True)
class SheetVersion:
    name: str
    """It is empty where the sheet has no versions."""
    projects: tuple[Project, ...]

    @property
    def label(self) -> str:
        return f"Version {self.name}" if self.name.isdecimal() else self.name


def version_names(text: str) -> tuple[str, ...]:
    """Return the versions that are typed as a number, or as names.

    Names stand on lines of their own or between semicolons. Only where there are neither do commas part them.
    """
    typed = text.strip()
    too_many = f"A sheet has from 1 to {MOST_VERSIONS} versions."
    if re.fullmatch(r"[+−-]?[\d.]+", typed):
        if not (typed.isdecimal() and len(typed) < 10 and 1 <= int(typed) <= MOST_VERSIONS):
            raise SettingError(f"{too_many} To name one version by a student’s number, put a comma after it.")
        return tuple(str(number) for number in range(1, int(typed) + 1))
    parts = re.split(r"[\r\n;]" if re.search(r"[\r\n;]", typed) else ",", typed)
    names = tuple(name for part in parts if (name := " ".join(part.split())))
    if len(names) > MOST_VERSIONS:
        raise SettingError(too_many)
    seen = set()
    for name in names:
        if len(name) > LONGEST_NAME:
            raise SettingError(f"“{name[:30]}…” is over {LONGEST_NAME} characters. Put each name on a line of its own.")
        if _folded(name) in seen:
            raise SettingError(f"Two versions are named “{name}”. Give each a name of its own.")
        seen.add(_folded(name))
    return names


def versions_of(assignment: Assignment, *, is_handout: bool = False) -> Iterator[SheetVersion]:
    """Yield each version. It depends on the seed and its name alone, unless an earlier one has the same problem.

    An exercise's own title has its seed, which opens its worked solution. A handout and a named version leave it out.
    """
    taken: set[object] = set()
    for name in assignment.versions or ("",):
        projects = []
        for index, problem in enumerate(assignment.problems):
            project = _own_version(assignment, name, index, taken) if name else _common_version(assignment, index)
            if isinstance(problem.source, str) and (name or is_handout):
                project = replace(project, title=problem.title)
            questions = _for_other_points(problem.questions) if name else problem.questions
            projects.append(project.with_view(questions=questions, notation=assignment.notation))
        yield SheetVersion(name, tuple(projects))


def joined_sheet(assignment: Assignment, version: SheetVersion, sheets: Sequence[Worksheet]) -> Worksheet:
    """Return one sheet from those of a version's problems."""
    subtitle = " · ".join(filter(None, (sheets[0].subtitle, version.label)))
    if len(sheets) == 1:
        return Worksheet(assignment.title or sheets[0].title, subtitle, sheets[0].blocks)
    blocks: list[SheetBlock] = []
    for number, (project, sheet) in enumerate(zip(version.projects, sheets, strict=True), 1):
        # The problem's title takes the place of the sheet's first heading.
        blocks += [PartTitle(_problem_title(number, project)), *sheet.blocks[1:]]
    return Worksheet(assignment.title or UNTITLED, subtitle, tuple(blocks))


def key_part(version: SheetVersion, machines: Sequence[Machine]) -> Iterator[SheetBlock]:
    """Yield a version's final answers. `machines` are the fits of its problems."""
    if version.name:
        yield PartTitle(version.label)
    for number, (project, machine) in enumerate(zip(version.projects, machines, strict=True), 1):
        if len(machines) > 1:
            yield SectionHeading((_problem_title(number, project),))
        yield final_answers(project, machine)


def key_sheet(assignment: Assignment, parts: Sequence[SheetBlock]) -> Worksheet:
    only_title = assignment.problems[0].title if len(assignment.problems) == 1 else ""
    return Worksheet(assignment.title or only_title or UNTITLED, f"Key · seed {assignment.seed}", tuple(parts))


def _problem_title(number: int, project: Project) -> str:
    return ": ".join(filter(None, (f"Problem {number}", project.title)))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _for_other_points(questions: SheetQuestions) -> SheetQuestions:
    """Return the questions without named pairs, whose numbers stand for other points in each version."""
    return replace(questions, smo_steps=len(questions.smo_pairs) or questions.smo_steps, smo_pairs=())


def _common_version(assignment: Assignment, index: int) -> Project:
    source = assignment.problems[index].source
    if isinstance(source, Project):
        return sheet_problem(source)
    repeats = sum(earlier.source == source for earlier in assignment.problems[:index])
    return exercise_project(source, (assignment.seed + repeats) % (LARGEST_SEED + 1))


def _own_version(assignment: Assignment, name: str, index: int, taken: set[object]) -> Project:
    """Return a student's version of one problem. `taken` holds the problems that are given out already."""
    problem = assignment.problems[index]
    for draw in range(MOST_DRAWS):
        words = f"{assignment.seed} {index} {draw} {_folded(name)}".encode(errors="replace")
        seed = int.from_bytes(hashlib.sha256(words).digest()[:8], "big") % (LARGEST_SEED + 1)
        if isinstance(problem.source, str):
            project = exercise_project(problem.source, seed)
        else:
            stated = sheet_problem(problem.source)
            variant = Project(*make_variant(stated.data, stated.settings, seed), title=stated.title)
            project = variant.with_view(class_looks=stated.view.class_looks)
        rows = sorted(zip(project.data.points().tolist(), project.data.y.tolist(), strict=True))
        content = (index if isinstance(problem.source, Project) else None, repr(rows), project.settings)
        if content not in taken:
            taken.add(content)
            return project
    raise DataError(
        f"Problem {index + 1} has too few points for {len(assignment.versions)} different versions. Add some."
    )
