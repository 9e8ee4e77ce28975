"""A whole script: the points, the code that fits one machine, the loop over several, and the closing comparison.

Users' text enters a script only through `repr`, never in a comment or a docstring.
"""

from collections.abc import Callable
from textwrap import indent
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.dataset import NOVELTY_CLASSES, Dataset, Task
from svmstudio.core.errors import SettingError
from svmstudio.core.feature_names import NumberedNames
from svmstudio.core.features import is_sparse
from svmstudio.core.model import Model, Solution
from svmstudio.core.multiclass import two_class_data
from svmstudio.core.numbers import number_text
from svmstudio.core.settings import Settings
from svmstudio.files.writers.scripts.parts import fitted_space
from svmstudio.files.writers.scripts.sparse_points import sparse_points

_HELD_OUT_SCORES: dict[Task, str] = {
    "classify": 'print("Held-out accuracy:", np.mean(np.where(f >= 0, 1, -1)[~train] == y[~train]))',
    "regress": 'print("Held-out mean squared error:", np.mean((f - y)[~train] ** 2))',
    "novelty": 'print("Share of the held-out points that are novel:", np.mean(f[~train] < 0))',
}
_LOOP = """\
labels, is_fitted, columns = y, train, []
for {names} in machines:
    y = np.where(labels == positive, 1.0, -1.0)
    train = is_fitted & ((labels == positive) | (labels == negative) | (negative is None))"""
_PAIRS_VOTE = """\
# Each machine votes for one of its two classes. The most votes win, and a tie goes to the earliest class.
scores = np.zeros((len(f), len(classes)))
for (negative, positive, *_), column in zip(machines, f.round(6).T):
    scores[:, positive] += column >= 0
    scores[:, negative] += column < 0
predicted = scores.argmax(axis=1)"""
_LARGEST_WINS = """\
# The class whose machine has the largest f wins.
predicted = np.array([positive for _, positive, *_ in machines])[f.round(6).argmax(axis=1)]"""


class MachineCode(NamedTuple):
    """The code that fits one machine. It uses `Z`, `y` and `train`, and sets `f`, `intercept` and `n_support`."""

    constants: dict[str, object]
    """The values that the code names. Only these may differ between the machines of a model."""
    blocks: list[str]


def solutions_of(model: Model) -> list[Solution]:
    return [machine.solution for machine in model.machines if machine.solution]


def assemble(
    packages: str, import_line: str, data: Dataset, model: Model, code_for: Callable[[Dataset, Solution], MachineCode]
) -> str:
    """Return the script of a solved model."""
    solutions = solutions_of(model)
    settings = solutions[0].function.settings
    if is_sparse(data.x):
        import_line = f"from scipy.sparse import csr_array\n{import_line}"
    if data.is_multiclass:
        own_data = (two_class_data(data, sides) for sides in model.sides)
        points = _points(data, settings, model.predict(data.x))
        fitting = _several_machines(data, model, list(map(code_for, own_data, solutions)))
    else:
        points = _points(data, settings, solutions[0].f)
        fitting = _one_machine(data, code_for(data, solutions[0]))
    blocks = [
        f'"""A fit from SVM Studio, reproduced on its own. It needs: pip install {packages}"""',
        f"import numpy as np\n{import_line}",
        points,
        fitted_space(settings, data),
        *fitting,
    ]
    return "\n\n".join(blocks) + "\n"


def _one_machine(data: Dataset, code: MachineCode) -> list[str]:
    report = [
        'print("Support vectors:", n_support)',
        'print("Intercept, in the space that was fitted:", intercept)',
        'print("Largest difference from SVM Studio\'s f(x):", np.abs(f - studio_f).max())',
    ]
    if data.test.any():
        report.append(_HELD_OUT_SCORES[data.task])
    constants = "\n".join(f"{name} = {value!r}" for name, value in code.constants.items())
    return [*filter(None, [constants]), *code.blocks, "\n".join(report)]


def _several_machines(data: Dataset, model: Model, codes: list[MachineCode]) -> list[str]:
    if any(code.blocks != codes[0].blocks for code in codes):
        raise SettingError("These machines solve problems of different forms. Set C itself to export a script.")
    names = ", ".join(["negative", "positive", *codes[0].constants])
    rows = [f"    {(*sides, *code.constants.values())!r}," for sides, code in zip(model.sides, codes, strict=True)]
    is_against_rest = model.sides[0].negative is None
    meaning = f"# One machine a line: {names}.{' None is all the other classes.' if is_against_rest else ''}"
    report = ['print("Predictions that differ from SVM Studio\'s:", np.sum(predicted != studio_predicted))']
    if data.test.any():
        report.append('print("Held-out accuracy:", np.mean((predicted == labels)[~is_fitted]))')
    return [
        "\n".join([meaning, "machines = [", *rows, "]"]),
        _LOOP.format(names=names),
        indent("\n\n".join(codes[0].blocks) + "\ncolumns.append(f)", "    "),
        f"f = np.column_stack(columns)\n{_LARGEST_WINS if is_against_rest else _PAIRS_VOTE}",
        "\n".join(report),
    ]


def _points(data: Dataset, settings: Settings, outcome: NDArray[Any]) -> str:
    """Return the lines that make `X`, `y` and `train`, and SVM Studio's outcome: its f, or its voted class."""
    details = np.column_stack([data.y if data.is_multiclass else data.targets, ~data.test, outcome])
    if data.is_multiclass:
        names = f"classes = {list(data.class_names)!r}  # y counts them from 0"
    elif data.task == "regress":
        names = f"target = {data.target_name!r}"
    else:
        class_names = NOVELTY_CLASSES if data.task == "novelty" else data.class_names
        names = f"classes = {dict(zip((-1, 1), class_names, strict=True))!r}"
    last, variable = ("prediction", "studio_predicted") if data.is_multiclass else ("f(x)", "studio_f")
    if not isinstance(data.shown_names, NumberedNames):
        names = f"features = {list(data.shown_names)!r}\n{names}"
    if is_sparse(data.x):
        return "\n".join([names, *sparse_points(data, settings, details, last, variable)])
    table = np.column_stack([data.points(), details])
    return "\n".join(
        [
            names,
            f"# One point a line: its features, y, 1 if it is fitted or 0 if it is held out, and SVM Studio's {last}.",
            'table = np.loadtxt("""',
            *(" ".join(map(number_text, row)) for row in table.tolist()),
            '""".splitlines(), ndmin=2)',
            f"X, y, train, {variable} = table[:, :-3], table[:, -3], table[:, -2] == 1, table[:, -1]",
        ]
    )
