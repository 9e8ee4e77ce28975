"""The field that says which steps of SMO a sheet asks for."""

import re
from collections.abc import Callable
from dataclasses import replace

from svmstudio.core.errors import SettingError
from svmstudio.project.sheet_questions import SheetQuestions
from svmstudio.ui.widgets import TextEntry

TIP = "How many steps, each on the pair that violates KKT most. Or name the pairs by their points, as in 1,5  2,6."
# As in 1-5. Any other dash is a minus sign.
_DASH_IN_PAIR = re.compile(r"(?<=\d)(?:-| - )(?=\d)")


class SmoStepsEntry(TextEntry):
    def __init__(self, present: Callable[[], SheetQuestions], chosen: Callable[[SheetQuestions], object]) -> None:
        super().__init__("Steps of SMO", lambda text: chosen(_with_steps(present(), text)), TIP)
        self._present = present

    def show_questions(self) -> None:
        questions = self._present()
        self.show_text("  ".join(f"{i},{j}" for i, j in questions.smo_pairs) or str(questions.smo_steps))


def _with_steps(questions: SheetQuestions, text: str) -> SheetQuestions:
    is_list = re.fullmatch(r"[\d\s,;()]{1,200}", _DASH_IN_PAIR.sub(",", text))
    numbers = [int(digits) for digits in re.findall(r"\d+", text)] if is_list else []
    if len(numbers) == 1:
        return replace(questions, smo_steps=numbers[0], smo_pairs=())
    if not numbers or len(numbers) % 2:
        raise SettingError("Type a number of steps, such as 3, or pairs of points, such as 1,5  2,6.")
    return replace(questions, smo_pairs=tuple(zip(numbers[::2], numbers[1::2], strict=True)))
