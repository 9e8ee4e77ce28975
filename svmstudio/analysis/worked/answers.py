"""An answer to the open problem, as it was typed, and its judgement."""

from dataclasses import dataclass
from typing import Literal

from svmstudio.analysis.messages import verdict_sentence
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.exact.checking import Judgement, check_hyperplane, check_multipliers, check_width
from svmstudio.core.findings import Verdict
from svmstudio.core.model import Machine
from svmstudio.core.settings import Settings

AnswerKind = Literal["multipliers", "hyperplane", "width"]


@dataclass(frozen=True)
class TypedAnswer:
    """What was typed: μ for each training row, or β followed by β₀, or the width."""

    kind: AnswerKind
    texts: tuple[str, ...]


def check_answer(data: Dataset, settings: Settings, machine: Machine, answer: TypedAnswer) -> Judgement:
    """Judge an answer in any form. `machine` is the fit of this data with these settings."""
    if not machine.solved and machine.verdict is not Verdict.NOT_SEPARABLE:
        raise DataError(verdict_sentence(machine))
    if answer.kind == "width":
        return check_width(data, settings, machine, answer.texts[0])
    if answer.kind == "hyperplane":
        return check_hyperplane(data, settings, machine, answer.texts[:-1], answer.texts[-1])
    return check_multipliers(data, settings, machine, answer.texts)
