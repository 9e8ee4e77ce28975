"""A model in the format of LIBSVM's svm-predict, with its scaling as a range file for svm-scale.

LIBSVM predicts the first of a machine's two labels where its decision value is above 0. We predict +1 where f ≥ 0.
So for classes the file holds −f, with the class −1 first, and the two agree on the boundary too.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import MACHINE_EPSILON, Indices, Matrix, Vector
from svmstudio.core.calibration import TWO_CLASSES
from svmstudio.core.dataset import NOVELTY_CLASSES, Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.feature_names import numbers_in
from svmstudio.core.features import Features
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.typed import TypedKernel
from svmstudio.core.kkt import NEGLIGIBLE_F
from svmstudio.core.model import Model
from svmstudio.core.multiclass import by_other_class, machine_sides
from svmstudio.core.numbers import number_text
from svmstudio.core.phrases import listed, quoted
from svmstudio.core.scaling import Scaling
from svmstudio.core.settings import Settings
from svmstudio.files.writers.model_files import ModelFiles
from svmstudio.files.writers.points import libsvm_labels, libsvm_pairs, own_libsvm_labels

SUFFIX = ".model"
RANGE_SUFFIX = ".range"

# scikit-learn has LIBSVM's kernels and parameters, under the same names but for this one.
_KERNEL_TYPES = {"poly": "polynomial"}
# Where rounding in the sum over the support vectors could pass this share of f's unit, the weights are written.
_MOST_SUM_ERROR = 1e-7
_REMEDY = "Save a script or the project instead."


class _WrittenVectors(NamedTuple):
    """The machines as f = K(x, points)·coefficients + intercepts, with a column of coefficients for each."""

    points: Features
    coefficients: Matrix
    intercepts: Vector
    labels: Indices
    """The class that each point is listed under."""


def check_fits_libsvm(data: Dataset, settings: Settings) -> None:
    """Refuse, with the reason, a model that the format cannot hold. It need not have been fitted yet."""
    if data.bag:
        raise SettingError(f"LIBSVM's format has no place for a vocabulary, so it could not predict a text. {_REMEDY}")
    if settings.feature_map != "none":
        raise SettingError(f"LIBSVM's format has no place for a feature map. {_REMEDY}")
    if _built_in(settings.kernel).sklearn_name is None:
        raise SettingError(
            "LIBSVM's format has only the linear, polynomial, RBF and sigmoid kernels, and cannot hold this "
            f"{settings.kernel.adjective} kernel. {_REMEDY}"
        )
    if data.is_multiclass and any(sides.negative is None for sides in machine_sides(data, settings)):
        raise SettingError(
            "LIBSVM's format has a machine for each pair of classes, so it cannot hold one-vs-rest. "
            "Choose one-vs-one, or save a script or the project instead."
        )


def libsvm_model(data: Dataset, model: Model, level: float | None = None) -> ModelFiles:
    """Return the files of a solved model. `level` is a calibrated model's threshold on the probability of +1."""
    settings = model.solutions[0].function.settings
    check_fits_libsvm(data, settings)
    kernel = _built_in(settings.kernel)
    vectors = _written_vectors(data, model)
    kernel_name = kernel.sklearn_name or ""
    lines = [
        f"svm_type {settings.formulation.name}",
        f"kernel_type {_KERNEL_TYPES.get(kernel_name, kernel_name)}",
        *(_line(name, [value]) for name, value in sorted(kernel.values.items(), key=lambda item: item[0] != "degree")),
    ]
    if data.task != "regress":
        vectors = vectors._replace(intercepts=vectors.intercepts + _boundary_allowances(data, model, settings))
    if data.task == "classify":
        lines += _classifier_lines(data, model, vectors, _threshold_on_f(model, level))
    else:
        lines += ["nr_class 2", _line("total_sv", [len(vectors.labels)]), _line("rho", -vectors.intercepts)]
        lines += _vector_lines(vectors.coefficients, vectors.points)
    range_file = None if settings.scaling.kind == "none" else _text(_range_lines(settings.scaling)).encode()
    return ModelFiles((_text(lines),), range_file, RANGE_SUFFIX, tuple(_notes(data, settings)))


def _built_in(kernel: Kernel) -> Kernel:
    return (kernel.equivalent or kernel) if isinstance(kernel, TypedKernel) else kernel


def _written_vectors(data: Dataset, model: Model) -> _WrittenVectors:
    """Return the support vectors. Those of a linear model that is far from the origin give way to its weights."""
    joint = model.function
    coefficients, intercepts = joint.as_sums()
    functions = [solution.function for solution in model.solutions]
    if functions[0].settings.kernel.is_linear:
        coefficient_sum = np.abs(coefficients).sum(axis=0).max()
        terms = coefficient_sum * features.squared_norms(joint.support).max(initial=0)
        if MACHINE_EPSILON * terms > _MOST_SUM_ERROR * data.target_spread:
            weights = np.array([function.plane.weights for function in functions if function.plane])
            owners = np.array([sides.positive for sides in model.sides or [TWO_CLASSES]])
            return _WrittenVectors(weights, np.eye(len(functions)), intercepts, owners)
    return _WrittenVectors(joint.support, coefficients, intercepts, data.y[joint.rows])


def _boundary_allowances(data: Dataset, model: Model, settings: Settings) -> Vector:
    """Return what each intercept is raised by, so that the data's points with f = 0 are +1 in LIBSVM too.

    In novelty detection those are all the free support vectors. Rounding alone would make half of them novel.
    """
    allowances = []
    for machine, solution in zip(model.machines, model.solutions, strict=True):
        function = solution.function
        zero_below = max(function.zero_below, NEGLIGIBLE_F * min(float(np.abs(solution.f).max()), 1.0))
        rows = np.flatnonzero(np.abs(solution.f) <= zero_below)
        allowance = zero_below if len(rows) else 0.0
        if len(rows) and settings.scaling.kind != "none":
            points = features.take_rows(data.x, rows if machine.rows is None else machine.rows[rows])
            allowance -= 2 * min(float(function.of_fitted(_as_svm_scale_prints(settings, points)).min()), 0.0)
        allowances.append(allowance)
    return np.array(allowances)


def _as_svm_scale_prints(settings: Settings, x: Features) -> Features:
    """Return the scaled points to the six significant digits that svm-scale prints."""
    scaled = settings.scaling.apply(x)
    values = features.stored_values(scaled)
    values[...] = np.char.mod("%g", values).astype(np.float64)
    return scaled


def _threshold_on_f(model: Model, level: float | None) -> float:
    """Return the f from which +1 is predicted."""
    if not (model.calibration and level):
        return 0.0
    sigmoid = model.calibration.sigmoids[0]
    if sigmoid.a >= 0:
        raise SettingError(
            "Here a larger f does not make +1 more likely, so LIBSVM's format cannot hold the threshold on the "
            "probability. Remove the threshold, or save a script or the project instead."
        )
    return sigmoid.f_at(level) or 0.0


def _classifier_lines(data: Dataset, model: Model, vectors: _WrittenVectors, threshold: float) -> list[str]:
    """Return the rest of the file. A class with no training point has no machine, and is left out."""
    present, pairs = np.unique(np.array(model.sides or [TWO_CLASSES]), return_inverse=True)
    rows, machines = vectors.coefficients.nonzero()
    terms = (rows, machines, vectors.coefficients[rows, machines])
    order, table = by_other_class(terms, np.searchsorted(present, vectors.labels), pairs.reshape(-1, 2), len(present))
    labels = _labels(data)
    lines = [
        _line("nr_class", [len(present)]),
        _line("total_sv", [len(order)]),
        _line("rho", vectors.intercepts - threshold),
        _line("label", [labels[index] for index in present]),
    ]
    if model.calibration:
        sigmoids = model.calibration.sigmoids
        lines.append(_line("probA", [sigmoid.a for sigmoid in sigmoids]))
        lines.append(_line("probB", [-(sigmoid.b + sigmoid.a * threshold) for sigmoid in sigmoids]))
    lines.append(_line("nr_sv", np.bincount(vectors.labels[order], minlength=len(data.class_names))[present]))
    return [*lines, *_vector_lines(table.T, features.take_rows(vectors.points, order))]


def _labels(data: Dataset) -> list[int]:
    return own_libsvm_labels(data) or [int(label) for label in libsvm_labels(data)]


def _vector_lines(coefficients: Matrix, points: Features) -> list[str]:
    rows = zip(coefficients.tolist(), features.non_zeros_by_row(points), strict=True)
    return ["SV", *(" ".join([*map(number_text, own), libsvm_pairs(*non_zeros)]) for own, non_zeros in rows)]


def _range_lines(scaling: Scaling) -> list[str]:
    """Return the file by which svm-scale gives (x − centre) / spread: it takes centre ± spread to ±1."""
    numbered = enumerate(zip(scaling.centre, scaling.spread, strict=True), 1)
    return ["x", "-1 1", *(_line(str(j), [centre - spread, centre + spread]) for j, (centre, spread) in numbered)]


def _notes(data: Dataset, settings: Settings) -> list[str]:
    notes = [] if settings.scaling.kind == "none" else ["Scale new rows with svm-scale -r before svm-predict."]
    if data.task != "regress" and not own_libsvm_labels(data):
        names = data.class_names if data.task == "classify" else NOVELTY_CLASSES
        pairs = (f"{label} is {quoted(name)}" for label, name in zip(_labels(data), names, strict=True))
        notes.append(f"The label {', '.join(pairs)}.")
    # The longest note comes last, where a status bar may cut it short.
    if not np.array_equal(numbers_in(data.feature_names), np.arange(1, data.p + 1)):
        notes.append(f"The features 1, 2, … are {listed(data.feature_names, written=quoted)}.")
    return notes


def _line(name: str, values: Iterable[float]) -> str:
    return " ".join([name, *map(number_text, values)])


def _text(lines: list[str]) -> str:
    return "\n".join(lines) + "\n"
