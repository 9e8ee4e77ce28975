"""The example generators. The same size, noise and seed always give the same points."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.dataset import NOVELTY_CLASSES, Dataset, Task
from svmstudio.core.errors import SettingError
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings

SIZES = (4, 200_000)
"""The fewest and the most points that a generator makes."""
MOST_NOISE = 10.0

Points = tuple[Matrix, Vector]
"""Features, and targets: ±1 for two classes, the indices of named classes, or a regression's values."""


@dataclass(frozen=True)
class Sample:
    title: str
    hint: str
    """One line on what to try."""
    size: int
    noise: float
    """The standard deviation of the random scatter, in the units of the axes."""
    draw: Callable[[int, float, Generator], Points]
    settings: Settings
    truth: Callable[[Matrix], Vector] | None = None
    """Positive on the side of class +1 and zero on the true boundary. In regression, the true curve."""
    class_names: tuple[str, ...] = ()
    """The classes, unless they are −1 and +1."""

    @property
    def task(self) -> Task:
        return self.settings.formulation.task

    def generate(self, size: int | None = None, noise: float | None = None, seed: int = 0) -> Dataset:
        """Return the points. Size and noise default to the sample's own."""
        size = self.size if size is None else size
        noise = self.noise if noise is None else noise
        if not SIZES[0] <= size <= SIZES[1]:
            raise SettingError(f"An example has from {SIZES[0]} to {SIZES[1]:,} points.")
        if not 0 <= noise <= MOST_NOISE:
            raise SettingError(f"The noise must be a number from 0 to {MOST_NOISE:g}.")
        if seed < 0:
            raise SettingError("The seed must be a whole number, 0 or greater.")
        x, y = self.draw(size, noise, np.random.default_rng(seed))
        if self.class_names:
            return Dataset.of(x, y, task=self.task, class_names=self.class_names)
        return Dataset.of_targets(x, y, ("x",) if self.task == "regress" else None, task=self.task)


def _signs(size: int, positives: int | None = None) -> Vector:
    return np.where(np.arange(size) < (size // 2 if positives is None else positives), 1.0, -1.0)


def _rotated(across: Vector, along: Vector) -> Matrix:
    """Return the points with `across` rotated 20° from the first axis, so that the boundary is a diagonal."""
    cos = math.cos(math.pi / 9)
    sin = math.sin(math.pi / 9)
    return np.column_stack([cos * across - sin * along, sin * across + cos * along])


def _low_discrepancy_points(size: int, rng: Generator) -> Matrix:
    """Return points that cover the unit square without clumps: the R₂ sequence, from a random start."""
    plastic = 1.324717957244746
    points: Matrix = (rng.random(2) + np.outer(np.arange(size), [1 / plastic, 1 / plastic**2])) % 1
    return points


def _separable(size: int, noise: float, rng: Generator) -> Points:
    y = _signs(size)
    (depth, along) = _low_discrepancy_points(size, rng).T
    # The absolute value reflects noise at the edge of the gap, so the classes stay separable.
    across = 0.55 + np.abs(2.8 * depth + rng.normal(0, noise, size))
    return _rotated(y * across, 2.9 * (along - 0.5) + rng.normal(0, noise, size)), y


def _outlier(size: int, noise: float, rng: Generator) -> Points:
    x, y = _separable(size - 1, noise, rng)
    return np.vstack([x, _rotated(np.array([-0.4]), np.array([0.3]))]), np.append(y, 1.0)


def _blobs(y: Vector, noise: float, rng: Generator) -> Points:
    return _rotated(y + rng.normal(0, noise, len(y)), rng.normal(0, noise, len(y))), y


def _overlapping(size: int, noise: float, rng: Generator) -> Points:
    return _blobs(_signs(size), noise, rng)


def _imbalanced(size: int, noise: float, rng: Generator) -> Points:
    return _blobs(_signs(size, max(1, size // 10)), noise, rng)


def _xor(size: int, noise: float, rng: Generator) -> Points:
    y = _signs(size)
    side = np.where(np.arange(size) % 2, 1.0, -1.0)
    return np.column_stack([1.3 * side, side * y]) + rng.normal(0, noise, (size, 2)), y


def _number_line(size: int, noise: float, rng: Generator) -> Points:
    x = np.round(np.linspace(-2, 2.2, size) + rng.uniform(-0.1, 0.1, size), 1)
    return (x + rng.normal(0, noise, size))[:, None], np.where(np.abs(x - 0.1) > 1.2, 1.0, -1.0)


def _circle_truth(x: Matrix) -> Vector:
    return (x[:, 0] - 0.5) ** 2 + (x[:, 1] - 0.5) ** 2 - 0.2**2


def _circle(size: int, noise: float, rng: Generator) -> Points:
    x = 0.1 + 0.8 * _low_discrepancy_points(size, rng)
    # The first point is inside and the second outside, so that even the smallest sample has both classes.
    x[0] = rng.uniform(0.4, 0.6, 2)
    x[1] = rng.uniform(0.1, 0.3, 2)
    return x + rng.normal(0, noise, (size, 2)), np.where(_circle_truth(x) >= 0, 1.0, -1.0)


def _moons(size: int, noise: float, rng: Generator) -> Points:
    y = _signs(size)
    angle = rng.uniform(0, math.pi, size)
    arcs = y[:, None] * np.column_stack([np.cos(angle) - 0.5, np.sin(angle) - 0.25])
    return 1.5 * arcs + rng.normal(0, noise, (size, 2)), y


def _spirals(size: int, noise: float, rng: Generator) -> Points:
    y = _signs(size)
    # The root spaces the points equally along each arm.
    radius = 2.2 * np.sqrt(np.concatenate([np.linspace(0.02, 1, count) for count in (size // 2, size - size // 2)]))
    arms = (y * radius)[:, None] * np.column_stack([np.cos(4.3 * radius), np.sin(4.3 * radius)])
    return arms + rng.normal(0, noise, (size, 2)), y


def _clusters(*centres: tuple[float, float]) -> Callable[[int, float, Generator], Points]:
    def draw(size: int, noise: float, rng: Generator) -> Points:
        y = np.sort(np.arange(size) % len(centres))
        return np.array(centres)[y] + rng.normal(0, noise, (size, 2)), y.astype(np.float64)

    return draw


def _cloud(size: int, noise: float, rng: Generator) -> Points:
    """Return an oval cloud of normal points, and one novel point in twenty on a ring around it."""
    novel_count = max(1, size // 20)
    normal_count = size - novel_count
    cloud = _rotated(rng.normal(0, 1.5 * noise, normal_count), rng.normal(0, noise, normal_count))
    angle = 2 * math.pi * (np.arange(novel_count) + 0.6 * rng.random(novel_count)) / novel_count
    ring = _rotated(3.0 * np.cos(angle), 2.2 * np.sin(angle))
    return np.vstack([cloud, ring]), np.repeat([1.0, 0.0], [normal_count, novel_count])


def _ripple(across: Vector) -> Vector:
    return 0.8 * np.sin(1.6 * across) + 0.1 * across


def _ripple_truth(x: Matrix) -> Vector:
    return x[:, 1] - _ripple(x[:, 0])


def _known_boundary(size: int, noise: float, rng: Generator) -> Points:
    # The classes mirror each other about the curve, so with any noise it is still the best possible boundary.
    y = _signs(size)
    (across, depth) = _low_discrepancy_points(size, rng).T
    across = 6 * across - 3
    return np.column_stack([across, _ripple(across) + 1.5 * y * depth + rng.normal(0, noise, size)]), y


def _line_truth(x: Matrix) -> Vector:
    return 0.5 * x[:, 0] + 0.3


def _wave_truth(x: Matrix) -> Vector:
    return _ripple(x[:, 0])


def _noisy_curve(curve: Callable[[Matrix], Vector]) -> Callable[[int, float, Generator], Points]:
    def draw(size: int, noise: float, rng: Generator) -> Points:
        x = (6 * (np.arange(size) + rng.random(size)) / size - 3)[:, None]
        return x, curve(x) + rng.normal(0, noise, size)

    return draw


SAMPLES: dict[str, Sample] = {
    "separable": Sample(
        "Separable",
        "Drag a ringed support vector and the boundary moves. Other points have no effect until they reach the margin.",
        24, 0.1, _separable, Settings(Linear(), CSVC(cost=10)),
    ),
    "overlapping": Sample(
        "Overlapping",
        "Lower C to widen the margin, and watch more points become support vectors.",
        60, 0.8, _overlapping, Settings(Linear(), CSVC(cost=1)),
    ),
    "outlier": Sample(
        "One outlier",
        "One outlier makes the margin narrow. Lower C until the outlier is allowed slack and the margin widens.",
        25, 0.1, _outlier, Settings(Linear(), CSVC(cost=100)),
    ),
    "imbalanced": Sample(
        "Imbalanced",
        "The rare class is often misclassified. Choose balanced class weights, and watch the boundary move.",
        120, 0.9, _imbalanced, Settings(Linear(), CSVC(cost=1)),
    ),
    "xor": Sample(
        "XOR",
        "No straight line separates these. Switch to the linear kernel to see it fail.",
        60, 0.35, _xor, Settings(Polynomial(degree=2)),
    ),
    "circle": Sample(
        "Circle",
        "With the squares as extra features, a circle is a hyperplane. Add points, and the fit nears the true circle.",
        100, 0.0, _circle, Settings(Linear(), CSVC(cost=1e5), feature_map="circle"), _circle_truth,
    ),
    "number_line": Sample(
        "Points on a line",
        "No threshold separates these, but their squares do. Type another map, and watch it in Theory ▸ Feature space.",
        8, 0.0, _number_line, Settings(Linear(), CSVC(hard_margin=True), feature_map="x1, x1^2"),
    ),
    "moons": Sample(
        "Moons",
        "Raise γ until the model overfits single points, then lower it until the boundary is nearly straight.",
        120, 0.33, _moons, Settings(RBF(0.7), CSVC(cost=3)),
    ),
    "spirals": Sample(
        "Spirals",
        "Only a narrow kernel can separate the spirals. Lower γ until the model underfits.",
        200, 0.07, _spirals, Settings(RBF(3), CSVC(cost=10)),
    ),
    "known_boundary": Sample(
        "Known boundary",
        "The true boundary is known here. Find the C and γ that come closest to it.",
        150, 0.35, _known_boundary, Settings(RBF(0.5), CSVC(cost=3)), _ripple_truth,
    ),
    "nu": Sample(
        "ν in place of C",
        "Raise ν. At least that share of the points are support vectors, and at most that share violate the margin.",
        40, 0.7, _overlapping, Settings(Linear(), NuClassification(0.4)),
    ),
    "three_clusters": Sample(
        "Three clusters",
        "Each pair of classes has its own machine. Choose one to see its margin, then try one-vs-rest.",
        60, 0.55, _clusters((-1.6, -0.7), (1.6, -0.9), (0.2, 1.3)), Settings(Linear(), CSVC(cost=1)),
        class_names=("A", "B", "C"),
    ),
    "five_clusters": Sample(
        "Five clusters",
        "Ten machines vote. Try one-vs-rest with the linear kernel: no line separates the middle class from the rest.",
        150, 0.42, _clusters((-2.0, 1.2), (1.9, 1.4), (0.0, 0.0), (-1.8, -1.4), (2.1, -1.2)),
        Settings(RBF(0.5), CSVC(cost=3)), class_names=("A", "B", "C", "D", "E"),
    ),
    "cloud": Sample(
        "Cloud with outliers",
        "At most a share ν of the points fall outside the frontier. Raise ν to shrink it, or γ for a closer fit.",
        100, 0.55, _cloud, Settings(RBF(0.1), OneClass(nu=0.1)), class_names=NOVELTY_CLASSES,
    ),
    "line": Sample(
        "Noisy line",
        "Points inside the tube cost nothing. Raise ε, and fewer points are support vectors.",
        30, 0.3, _noisy_curve(_line_truth), Settings(Linear(), EpsilonSVR(epsilon=0.35)), _line_truth,
    ),
    "wave": Sample(
        "Noisy wave",
        "Raise γ and C until the curve overfits the noise.",
        50, 0.18, _noisy_curve(_wave_truth), Settings(RBF(0.5), EpsilonSVR(cost=3, epsilon=0.2)), _wave_truth,
    ),
}  # fmt: skip
