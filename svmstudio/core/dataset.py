"""Labelled points as a frozen value. An edit returns a new one and shares what it did not change."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmstudio.core import features
from svmstudio.core.arrays import ALL, Indices, Mask, Matrix, Rows, Vector
from svmstudio.core.errors import DataError
from svmstudio.core.features import Features

Task = Literal["classify", "regress"]

# Squared distances between values of this size still fit a float with room to spare.
LARGEST_VALUE = 1e100


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows of features with their classes or their values, in the data's own units."""

    x: Features
    y: NDArray[Any]
    """Each row's class, as an int64 index into `class_names`. In regression, its value as a float."""
    ids: Indices
    """The point numbers that users see. They rise with the row, and survive deletions."""
    test: Mask
    """Rows that are held out: predicted, but never fitted."""
    feature_names: tuple[str, ...]
    task: Task = "classify"
    target_name: str = "y"
    class_names: tuple[str, ...] = ("−1", "+1")
    image_shape: tuple[int, int] | None = None
    """Rows and columns, where each point is a picture."""
    credit: str = ""

    def __post_init__(self) -> None:
        if self.x.ndim != 2 or not 0 < self.x.shape[1] == len(self.feature_names):
            raise DataError("The data needs at least one feature, and a name for each.")
        if not self.y.shape == self.ids.shape == self.test.shape == (self.x.shape[0],):
            raise DataError("Each point needs one label and one number.")
        _check_size(features.stored_values(self.x))
        self._check_labels()
        if np.any(self.ids[1:] <= self.ids[:-1]) or (len(self) and not 0 < self.ids[0] <= self.ids[-1] < 2**53):
            raise DataError("Point numbers must be positive, and rise from row to row.")
        if self.image_shape and (min(self.image_shape) < 1 or self.image_shape[0] * self.image_shape[1] != self.p):
            raise DataError("A picture needs one feature for each pixel.")
        features.freeze(self.x)
        for array in (self.y, self.ids, self.test):
            array.flags.writeable = False

    def _check_labels(self) -> None:
        if self.task == "regress":
            if self.y.dtype != np.float64:
                raise DataError("The targets of a regression must be floating-point numbers.")
            _check_size(self.y)
        elif len(self.class_names) < 2:
            raise DataError("A classification needs at least two class names.")
        elif self.y.dtype != np.int64 or (len(self) and not 0 <= self.y.min() <= self.y.max() < len(self.class_names)):
            raise DataError(f"Each class must be a whole number from 0 to {len(self.class_names) - 1}.")

    @classmethod
    def of(
        cls,
        x: "ArrayLike | Features",
        y: ArrayLike,
        feature_names: tuple[str, ...] | None = None,
        task: Task = "classify",
        **details: Any,
    ) -> Self:
        """Return these points numbered from 1, none held out. `details` are further fields."""
        points = features.as_features(x)
        count, width = points.shape
        names = feature_names or tuple(f"x{j + 1}" for j in range(width))
        ids = np.arange(1, count + 1, dtype=np.int64)
        return cls(points, _as_labels(y, task), ids, np.zeros(count, bool), names, task, **details)

    @classmethod
    def of_targets(
        cls,
        x: "ArrayLike | Features",
        targets: ArrayLike,
        feature_names: tuple[str, ...] | None = None,
        task: Task = "classify",
        **details: Any,
    ) -> Self:
        """As `of`, from the `targets`: −1 and +1 for two classes."""
        return cls.of(x, classes_of(targets) if task == "classify" else targets, feature_names, task, **details)

    @classmethod
    def empty(cls, task: Task = "classify") -> Self:
        """Return data with no rows: two features for classes, and one for regression."""
        return cls.of(np.empty((0, 2 if task == "classify" else 1)), [], task=task)

    def __len__(self) -> int:
        return len(self.y)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Dataset):
            return NotImplemented
        if self is other:
            return True
        pairs = ((getattr(self, field.name), getattr(other, field.name)) for field in fields(self)[1:])
        same_points = self.x is other.x or features.are_equal(self.x, other.x)
        return same_points and all(
            a is b or (np.array_equal(a, b) if isinstance(a, np.ndarray) else a == b) for a, b in pairs
        )

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the cached `targets`, which would cross to a worker with every edit."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def p(self) -> int:
        """The number of features."""
        return int(self.x.shape[1])

    @cached_property
    def targets(self) -> Vector:
        """The yᵢ of the formulas: −1 for the first of two classes and +1 for the second, or a regression's values."""
        if self.task == "regress":
            return self.y
        if len(self.class_names) > 2:
            raise DataError(f"A machine separates two classes, but the data has {len(self.class_names)}.")
        signs: Vector = 2.0 * self.y - 1
        signs.flags.writeable = False
        return signs

    @property
    def target_spread(self) -> float:
        """The standard deviation of a regression's training targets. It is 1 for classes, or where they do not vary."""
        if self.task != "regress":
            return 1.0
        targets = self.y[~self.test]
        return (float(targets.std()) or 1.0) if len(targets) and np.ptp(targets) > 0 else 1.0

    @property
    def training(self) -> Self:
        """The rows that are fitted."""
        return self.taking(~self.test) if self.test.any() else self

    def points(self, rows: Rows | Mask = ALL) -> Matrix:
        """Return these rows' features as a dense array."""
        return features.dense(features.take_rows(self.x, rows))

    def point(self, row: int) -> Vector:
        point: Vector = self.points(slice(row, row + 1 or None))[0]
        return point

    def columns(self, chosen: tuple[int, ...]) -> Matrix:
        """Return these features of every row as a dense array."""
        return features.dense(features.take_columns(self.x, chosen))

    def rows_of(self, ids: ArrayLike) -> Indices:
        """Return the rows, in order, of those point numbers that exist."""
        wanted = np.unique(np.asarray(ids, dtype=np.int64))
        rows = np.searchsorted(self.ids, wanted).clip(max=len(self) - 1)
        return rows[self.ids[rows] == wanted] if len(self) else rows[:0]

    def taking(self, rows: Indices | Mask) -> Self:
        """Return only these rows, which must be in order."""
        return replace(
            self, x=features.take_rows(self.x, rows), y=self.y[rows], ids=self.ids[rows], test=self.test[rows]
        )

    def without(self, rows: Indices) -> Self:
        return self.taking(np.delete(np.arange(len(self)), rows))

    def adding(self, x: "ArrayLike | Features", y: ArrayLike, *, test: bool = False) -> Self:
        """Return the data with new rows at the end, numbered after the last. `y` holds class indices, or values."""
        points = features.as_features(x).reshape((-1, self.p))
        count = points.shape[0]
        first = int(self.ids[-1]) + 1 if len(self) else 1
        return replace(
            self,
            x=features.appended(self.x, points),
            y=np.append(self.y, np.broadcast_to(_as_labels(y, self.task), count)),
            ids=np.append(self.ids, np.arange(first, first + count)),
            test=np.append(self.test, np.full(count, test)),
        )

    def moving(self, rows: Indices, x: ArrayLike) -> Self:
        return replace(self, x=features.with_rows(self.x, rows, np.asarray(x, dtype=np.float64)))

    def labelling(self, rows: Indices, y: ArrayLike) -> Self:
        """Return the data with these class indices, or values, at these rows."""
        changed = _as_labels(y, self.task)
        labels = self.y.astype(changed.dtype)
        labels[rows] = changed
        return replace(self, y=labels)

    def with_features(self, columns: tuple[int, ...]) -> Self:
        names = tuple(self.feature_names[j] for j in columns)
        return replace(self, x=features.take_columns(self.x, columns), feature_names=names, image_shape=None)


def classes_of(signs: ArrayLike) -> Indices:
    """Return the class index of each sign: 0 for −1, and 1 for +1."""
    values = np.asarray(signs, dtype=np.float64)
    if not np.all(np.abs(values) == 1):
        raise DataError("Class labels must be +1 or −1.")
    return (values > 0).astype(np.int64)


def _as_labels(y: ArrayLike, task: Task) -> NDArray[Any]:
    """Return class indices as int64. Anything else stays a float, which a classification then refuses."""
    values = np.array(y, dtype=np.float64)
    is_whole = np.all((values == np.round(values)) & (np.abs(values) < 2**53))
    return values.astype(np.int64) if task == "classify" and is_whole else values


def _check_size(values: Vector) -> None:
    if values.size and not (values.min() >= -LARGEST_VALUE and values.max() <= LARGEST_VALUE):
        raise DataError(f"Every value must be a number between {-LARGEST_VALUE:g} and {LARGEST_VALUE:g}.")
