"""What the user is told of a fit that is not optimal: a warning if there is a model to use, and otherwise an error."""

import warnings

from sklearn.exceptions import ConvergenceWarning

from svmstudio.analysis.messages import verdict_sentence
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import StudioError
from svmstudio.core.findings import Verdict
from svmstudio.core.formulations.nu import NuRangeError
from svmstudio.core.model import Machine, Model
from svmstudio.core.numbers import show

# A warning points past `check_outcome`, `_fit` and `fit`, at the user's own line.
CALLER_OF_FIT = 4


def check_outcome(model: Model, data: Dataset, max_iter: int, *, is_hard: bool) -> None:
    """Raise a ValueError if some machine has no solution. Otherwise warn unless they are all optimal."""
    if model.verdict is Verdict.OPTIMAL:
        return
    failed = next((machine for machine in model.machines if not machine.solution), None)
    machine = failed or model.worst
    message = f"{_classes_of(machine, data)}{_cause(machine, max_iter)}{_advice(machine, is_hard)}"
    if failed:
        raise ValueError(message)
    warnings.warn(message, ConvergenceWarning, stacklevel=CALLER_OF_FIT)


def refusal(error: StudioError) -> str:
    """Return the message for an error of the core. That of an impossible ν opens with scikit-learn's own words."""
    if isinstance(error, NuRangeError):
        return f"The specified nu is infeasible. {error} Any sample or class weights count in the classes' shares."
    return str(error)


def _classes_of(machine: Machine, data: Dataset) -> str:
    if not machine.sides:
        return ""
    first, second = (data.class_names[side] for side in machine.sides if side is not None)
    return f"Classes {first} and {second}: "


def _cause(machine: Machine, max_iter: int) -> str:
    if machine.verdict is not Verdict.PREVIEW:
        return verdict_sentence(machine)
    solution = machine.solution
    reached = f"at a KKT violation of {show(solution.violation, 2)}" if solution else "before there was a model"
    return f"Solver terminated early (max_iter={max_iter}), {reached}."


def _advice(machine: Machine, is_hard: bool) -> str:
    if machine.verdict is Verdict.PREVIEW:
        return " Raise max_iter, or set it to -1."
    if machine.verdict is Verdict.STATIONARY:
        return ""
    return " Use a finite C." if is_hard and not machine.solved else " Scaling the features usually helps."
