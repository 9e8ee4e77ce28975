"""Which questions a project's worked solution and its sheets ask."""

from dataclasses import dataclass
from typing import Literal, get_args

from svmstudio.core.errors import SettingError

QuestionName = Literal[
    "kernel-values", "validity", "matrix", "dual", "smo", "support", "multipliers", "function", "width", "points",
    "kkt", "classify",
]  # fmt: skip
"""In the order of a sheet. They are saved in projects, so they never change."""
QUESTION_NAMES: tuple[QuestionName, ...] = get_args(QuestionName)
SOLVING: tuple[QuestionName, ...] = ("matrix", "dual", "support", "multipliers", "function", "width", "points", "kkt")
ON_THE_KERNEL: tuple[QuestionName, ...] = ("kernel-values", "validity")
MOST_SMO_STEPS = 20


@dataclass(frozen=True)
class SheetQuestions:
    asked: tuple[QuestionName, ...] = SOLVING
    smo_steps: int = 3
    """How many steps of SMO are asked for, where no pairs are named."""
    smo_pairs: tuple[tuple[int, int], ...] = ()
    """The point numbers i and j of each step."""

    def __post_init__(self) -> None:
        if not self.asked:
            raise SettingError("Choose at least one question.")
        if not (1 <= self.smo_steps <= MOST_SMO_STEPS and len(self.smo_pairs) <= MOST_SMO_STEPS):
            raise SettingError(f"A sheet takes from 1 to {MOST_SMO_STEPS} steps of SMO.")
        if any(i == j or not 0 < min(i, j) <= max(i, j) < 2**53 for i, j in self.smo_pairs):
            raise SettingError("A pair is two different point numbers, such as 1,2.")
        object.__setattr__(self, "asked", tuple(name for name in QUESTION_NAMES if name in self.asked))


USUAL_QUESTIONS = SheetQuestions()


def question_names(text: str) -> tuple[QuestionName, ...]:
    """Return the questions that are typed by name, with commas or spaces between. A set stands for all of its own."""
    known = {"solve": SOLVING, "kernel": ON_THE_KERNEL} | {str(name): (name,) for name in QUESTION_NAMES}
    words = text.lower().replace(",", " ").split() or [""]
    if unknown := [word for word in words if word not in known]:
        raise SettingError(f"“{unknown[0]}” is not a question. Choose from {', '.join(known)}.")
    return tuple(name for word in words for name in known[word])
