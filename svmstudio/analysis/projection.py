"""How data of any dimension is laid out on two axes, and what those axes then mean."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from svmstudio.core.arrays import Indices, Matrix, Vector, chunks
from svmstudio.core.dataset import Dataset
from svmstudio.core.features import (
    Features,
    column_medians,
    column_moments,
    dense,
    is_sparse,
    non_zero_counts,
    stored_values,
    take_columns,
    take_rows,
)
from svmstudio.core.scaling import Scaling
from svmstudio.project.project import Project
from svmstudio.project.view import View

# Enough rows and rounds to find a leading direction to within a pixel, whatever the size of the data.
SAMPLE_ROWS = 2000
POWER_ROUNDS = 60
TIE_BREAKING_ROWS = 30
# Directions in wider sparse data are sought among this many of its features: those that most rows have.
MOST_PROJECTED_FEATURES = 50_000
_TYPESET = {"x1": "x₁", "x2": "x₂"}


class Layout(Enum):
    PLANE = auto()
    """Two features. With more than two, a slice."""
    LINE = auto()
    """One feature across and f(x) up. The points lie on a number line, or on a row for each class."""
    CURVE = auto()
    """Regression: one feature across and the target up. With more features, a slice."""
    MARGIN = auto()
    """f(x) across and a principal direction up."""
    RESIDUAL = auto()
    """Regression: the prediction across and the residual up."""
    PROJECTION = auto()
    """Several classes: the points projected onto the plane that spreads the classes' means most."""

    @property
    def shows_features(self) -> bool:
        return self not in (Layout.MARGIN, Layout.RESIDUAL, Layout.PROJECTION)


@dataclass(frozen=True, eq=False)
class Anchor:
    """The point that a slice passes through."""

    x: Vector
    name: str

    def points_along(self, feature: int, values: Vector) -> Matrix:
        """Return copies of the point with these values of one feature."""
        points = np.tile(self.x, (len(values), 1))
        points[:, feature] = values
        return points


def layout_of(data: Dataset, view: View) -> Layout:
    if data.task == "regress":
        return Layout.RESIDUAL if view.projection == "margin" else Layout.CURVE
    if view.projection == "margin":
        return Layout.PROJECTION if data.is_multiclass and not view.machine else Layout.MARGIN
    return Layout.LINE if data.p == 1 else Layout.PLANE


def drawn_features(data: Dataset, view: View) -> list[int]:
    """Return the features that the axes show."""
    layout = layout_of(data, view)
    if layout is Layout.PLANE:
        return list(view.axes)
    return [min(view.axes[0], data.p - 1)] if layout.shows_features else []


def is_slice(data: Dataset, view: View) -> bool:
    return 0 < len(drawn_features(data, view)) < data.p


def is_number_line(data: Dataset, view: View) -> bool:
    """Return whether the points have one feature, and all lie on one line."""
    return layout_of(data, view) is Layout.LINE and (data.task == "novelty" or "class_rows" not in view.layers)


def feature_positions(data: Dataset, view: View) -> Matrix:
    """Return each point's place in a layout that shows features."""
    features = drawn_features(data, view)
    if features == [0, 1] and data.p == 2:
        return data.points()
    columns = data.columns(tuple(features))
    if len(features) == 2:
        return columns
    return np.column_stack([columns, np.zeros(len(data)) if is_number_line(data, view) else _label_heights(data, view)])


def class_heights(class_count: int) -> Vector:
    """Return the height of each class's row of points, where several classes have one feature."""
    return np.linspace(2, -2, class_count)


def _label_heights(data: Dataset, view: View) -> Vector:
    """Return the targets. Several classes have a row each; those that a chosen machine does not hold are at 0."""
    if not data.is_multiclass:
        return data.targets
    class_count = len(data.class_names)
    if not view.machine:
        return np.asarray(class_heights(class_count)[data.y])
    heights = np.zeros(class_count)
    heights[slice(None) if view.machine.negative is None else view.machine.negative] = -1
    heights[view.machine.positive] = 1
    return np.asarray(heights[data.y])


def feature_title(name: str) -> str:
    """Return a feature's name as it is shown. Those of a blank canvas are typeset."""
    return _TYPESET.get(name, name)


def axis_names(data: Dataset, view: View) -> tuple[str, str]:
    names = [feature_title(data.shown_names[j]) for j in drawn_features(data, view)]
    match layout_of(data, view):
        case Layout.PLANE:
            return names[0], names[1]
        case Layout.LINE if data.is_multiclass and not view.machine:
            return names[0], "" if is_number_line(data, view) else "class"
        case Layout.LINE if data.task == "novelty":
            return names[0], "f(x) / |ρ|"
        case Layout.LINE:
            return names[0], "f(x)" if is_number_line(data, view) else "label y, and f(x)"
        case Layout.CURVE:
            return names[0], data.target_name
        case Layout.MARGIN:
            return "f(x)", "leading principal direction"
        case Layout.PROJECTION:
            return "first direction between the classes", "second direction"
        case Layout.RESIDUAL:
            return f"predicted {data.target_name}", "residual y − f(x)"


def without_outdated_window(before: Project, after: Project) -> Project:
    """Return `after`, without its window if the change gave the axes another meaning, so that the view is refitted.

    The axes of the margin and residual views measure f, which depends on the settings and on the split. A change that
    brings its own window, as a scene does, keeps it.
    """
    brings_window = after.view.window != before.view.window or after.scene != before.scene
    if brings_window or layout_of(after.data, after.view).shows_features:
        return after
    old = before.data
    new = after.data
    # Deleting a test point is an edit, and no new split.
    has_new_split = len(new) >= len(old) and not np.array_equal(old.ids[old.test], new.ids[new.test])
    return after.with_view(window=None) if has_new_split or after.settings != before.settings else after


def anchor_row(project: Project) -> int | None:
    """Return the row that a slice passes through: the selected point's, if there is just one."""
    data = project.data
    view = project.view
    rows = data.rows_of(view.selection if is_slice(data, view) and len(view.selection) == 1 else ())
    return int(rows[0]) if len(rows) else None


def median_anchor(data: Dataset) -> Anchor:
    return Anchor(column_medians(data.training.x) if data.training_count else np.zeros(data.p), "their medians")


def commonest_features(x: Features, count: int) -> Indices:
    """Return, in order, so many of the features that are 0 in the fewest rows."""
    return np.sort(np.argsort(-non_zero_counts(x), kind="stable")[:count])


def principal_heights(data: Dataset, scaling: Scaling, whole: Dataset | None = None) -> Vector:
    """Return each row's coordinate along the scaled data's leading direction. If `whole` is given, each of its rows'.

    f already runs from one class to the other, so that direction is taken out first. The result does
    not depend on the model, and points move only sideways as C changes.
    """
    if not len(data):
        return np.empty(0)
    z, shown = _scaled_for_projection(scaling, data, whole)
    means, _ = column_moments(z)

    random = np.random.default_rng(0)
    rows = random.permutation(len(data))[:SAMPLE_ROWS]
    # A sparse sample is centred within each product, so that it stays sparse.
    sample, offset = (take_rows(z, rows), means) if is_sparse(z) else (dense(take_rows(z, rows)) - means, 0 * means)
    size = np.abs(stored_values(sample)).max(initial=0) or 1
    stored_values(sample)[:] /= size
    offset = offset / size
    between = _unit(sample.T @ (data.targets[rows] - data.targets[rows].mean())) if data.p > 1 else np.zeros(1)
    # Power iteration, kept orthogonal to the direction between the classes.
    direction = random.standard_normal(len(means))
    for _ in range(POWER_ROUNDS):
        heights = sample @ direction - offset @ direction
        direction = sample.T @ heights - offset * heights.sum()
        direction = _unit(direction - between * (between @ direction))
    direction *= np.sign(direction[np.abs(direction).argmax()])
    return _projected(shown, means, direction)


def class_plane_places(data: Dataset, scaling: Scaling) -> Matrix:
    """Return each row's place in the plane along which the means of the classes, after scaling, spread most.

    The projection is orthogonal, and does not depend on the model.
    """
    if not len(data):
        return np.empty((0, 2))
    z, _ = _scaled_for_projection(scaling, data)
    centre, _ = column_moments(z)
    means = np.array([column_moments(take_rows(z, data.y == label))[0] for label in np.unique(data.y)]) - centre
    # Where the means lie on a line, a few points with a tiny weight choose the second direction.
    sample = dense(take_rows(z, np.random.default_rng(0).permutation(len(data))[:TIE_BREAKING_ROWS])) - centre
    spread = np.vstack([means, sample * 1e-6])
    leading = np.linalg.svd(spread / (np.abs(spread).max() or 1), full_matrices=False)[2][:2]
    directions = np.zeros((len(centre), 2))
    for axis, direction in enumerate(leading):
        directions[:, axis] = direction * np.sign(direction[np.abs(direction).argmax()])
    return _projected(z, centre, directions)


def _scaled_for_projection(scaling: Scaling, data: Dataset, whole: Dataset | None = None) -> tuple[Features, Features]:
    """Return the scaled rows of the data, and those of `whole` if it is given, in the features that are projected."""
    parts = [scaling.apply(each.x) for each in (data, whole) if each is not None]
    if data.p > MOST_PROJECTED_FEATURES:
        columns = commonest_features(data.x, MOST_PROJECTED_FEATURES)
        parts = [take_columns(part, columns) for part in parts]
    return parts[0], parts[-1]


def _projected(z: Features, centre: Vector, directions: Matrix) -> Matrix:
    if is_sparse(z):
        return np.asarray(z @ directions - centre @ directions)
    count, width = z.shape
    return np.concatenate([(dense(take_rows(z, part)) - centre) @ directions for part in chunks(count, width)])


def _unit(vector: Vector) -> Vector:
    return vector / (float(np.linalg.norm(vector)) or 1)
