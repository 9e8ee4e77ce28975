"""A whole script. It names its values, defines `f_of`, predicts with it, and when run compares itself with us."""

from collections.abc import Callable
from textwrap import indent
from typing import Any, NamedTuple

from numpy.typing import NDArray

from svmstudio.core.dataset import Dataset, Task
from svmstudio.core.errors import SettingError
from svmstudio.core.model import Model, Solution
from svmstudio.core.multiclass import two_class_data
from svmstudio.files.writers.model_files import ModelFiles
from svmstudio.files.writers.scripts import parts
from svmstudio.files.writers.scripts.predicting_code import label_names, predicting_blocks
from svmstudio.files.writers.scripts.raw_rows import raw_row_code
from svmstudio.files.writers.scripts.stored_values import StoredValues, function

_PACKAGES = {"numpy": "numpy", "scipy": "scipy", "sklearn": "scikit-learn", "qpsolvers": "qpsolvers piqp"}
# Another solver's f agrees with ours to about so many digits.
_REFITTED_DIGITS = 6
_HELD_OUT_SCORES: dict[Task, str] = {
    "classify": 'print("Held-out accuracy:", np.mean((class_indices(f) == (y > 0))[~train]))',
    "regress": 'print("Held-out mean squared error:", np.mean((f - y)[~train] ** 2))',
    "novelty": 'print("Share of the held-out points that are novel:", np.mean(class_indices(f)[~train] == 0))',
}
_LOOP = """\
functions = []
for {names} in machines:
    own = {rows}
    function, _, _ = fit({arguments})
    functions.append(function)"""
_JOINED_FUNCTIONS = function(
    "f_of(Z)", "Return each machine's f, as a column.", ["return np.column_stack([each(Z) for each in functions])"]
)


class ScriptBody(NamedTuple):
    """What differs between the kinds of script."""

    points: str
    """The code that sets `X`, and SVM Studio's outcome there."""
    blocks: list[str]
    """The code that defines `f_of`, which takes points of the fitted space."""
    report: list[str]
    """Lines to print when it is run, besides the comparison. `f` holds the decision values at `X`."""
    digits: int


class MachineCode(NamedTuple):
    """The body of `fit`. It uses `Z` and `y`, and returns a function for f, the intercept and a count."""

    constants: dict[str, object]
    """The values that the code names. Only these may differ between the machines of a model."""
    lines: list[str]
    uses_kernel: bool = True
    """Whether it calls the script's own `kernel`."""


def assemble(data: Dataset, model: Model, level: float | None, stored: StoredValues, body: ScriptBody) -> ModelFiles:
    """Return the script of a solved model. `level` is a calibrated model's threshold on the probability of +1."""
    settings = model.solutions[0].function.settings
    values, functions = raw_row_code(data, stored)
    if data.is_multiclass:
        comparison = 'print("Predictions that differ from SVM Studio\'s:", np.sum(class_indices(f) != studio_class))'
    else:
        comparison = 'print("Largest difference from SVM Studio\'s f(x):", np.abs(f - studio_f).max())'
    report = "\n".join(["f = f_of(fitted_space(X))", comparison, *body.report])
    scaling, fitted_space = parts.fitted_space(settings, data, stored)
    blocks = [
        "\n".join([*values, label_names(data, stored)]),
        scaling,
        body.points,
        *functions,
        fitted_space,
        *body.blocks,
        *predicting_blocks(data, model, level, stored, body.digits),
        f'if __name__ == "__main__":\n{indent(report, "    ")}',
    ]
    packages = " ".join(names for module, names in _PACKAGES.items() if stored.uses(module))
    docstring = (
        f"A model from SVM Studio, on its own. It needs: pip install {packages}\n\n"
        "Import it and call predict(rows), or run it to compare it with SVM Studio.\n"
    )
    return stored.script(docstring, blocks)


def studio_outcome(data: Dataset, model: Model) -> dict[str, NDArray[Any]]:
    """Return what a script compares itself with at these points: our f, or our voted class."""
    if data.is_multiclass:
        return {"studio_class": model.predict(data.x)}
    return {"studio_f": model.decision_function(data.x)}


def refitting_body(
    data: Dataset, model: Model, stored: StoredValues, code_for: Callable[[Dataset, Solution, bool], MachineCode]
) -> ScriptBody:
    """Return the body of a script that fits the model again, from all the data."""
    own_data = [two_class_data(data, sides) for sides in model.sides] or [data]
    machines = list(zip(own_data, model.solutions, strict=True))
    is_weighted = any(set(solution.cost_form.weights_by_class(own)) - {1} for own, solution in machines)
    codes = [code_for(own, solution, is_weighted) for own, solution in machines]
    if any(code.lines != codes[0].lines for code in codes):
        raise SettingError(
            "These machines solve problems of different forms. Set C itself, or export the script for NumPy."
        )
    first = codes[0].constants
    varying = [name for name in first if any(code.constants[name] != first[name] for code in codes)]
    inputs = ["Z"] if data.task == "novelty" else ["Z", "y"]
    summary = "Fit one machine. Return its f as a function, its intercept, and how many support vectors it has."
    blocks = [
        parts.kernel_function(data, model.solutions[0].function.settings) if codes[0].uses_kernel else "",
        function(f"fit({', '.join([*inputs, *varying])})", summary, codes[0].lines),
    ]
    fitting = [*(f"{name} = {value!r}" for name, value in first.items() if name not in varying), "Z = fitted_space(X)"]
    if data.is_multiclass:
        own_values = [[code.constants[name] for name in varying] for code in codes]
        blocks += ["\n".join([*fitting, *_fitting_loop(model, stored, varying, own_values)]), _JOINED_FUNCTIONS]
        report = ['print("Held-out accuracy:", np.mean((class_indices(f) == y)[~train]))'] * bool(data.test.any())
    else:
        fitting.append(f"f_of, intercept, n_support = fit({', '.join(f'{name}[train]' for name in inputs)})")
        blocks.append("\n".join(fitting))
        report = [
            'print("Support vectors:", n_support)',
            'print("Intercept, in the space that was fitted:", intercept)',
            *[_HELD_OUT_SCORES[data.task]] * bool(data.test.any()),
        ]
    details = {"y": data.y if data.is_multiclass else data.targets, "train": ~data.test, **studio_outcome(data, model)}
    meaning = f"# Each point's features, y, whether it is fitted or held out, and {outcome_phrase(data)}."
    return ScriptBody(f"{meaning}\n{stored.points(data.x, details)}", blocks, report, _REFITTED_DIGITS)


def outcome_phrase(data: Dataset) -> str:
    return "SVM Studio's prediction" if data.is_multiclass else "SVM Studio's f(x)"


def machine_list(model: Model, stored: StoredValues, names: list[str], values: list[list[object]]) -> str:
    """Return the code that sets `machines`: the two sides of each, followed by its own values of these names."""
    own = "".join(f", {name}" for name in names)
    rest = " None is all the other classes." if model.sides[0].negative is None else ""
    machines = [(*sides, *row) for sides, row in zip(model.sides, values, strict=True)]
    return f"# For each machine: its class −1, its class +1{own}.{rest}\n{stored.value('machines', machines)}"


def _fitting_loop(model: Model, stored: StoredValues, varying: list[str], values: list[list[object]]) -> list[str]:
    rows = "train" if model.sides[0].negative is None else "train & ((y == positive) | (y == negative))"
    names = ", ".join(["negative", "positive", *varying])
    arguments = ", ".join(["Z[own]", "np.where(y[own] == positive, 1.0, -1.0)", *varying])
    return [machine_list(model, stored, varying, values), _LOOP.format(names=names, rows=rows, arguments=arguments)]
