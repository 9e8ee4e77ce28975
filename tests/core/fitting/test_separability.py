""" "Not separable" is a claim about the data, whatever its units and the kernel's constants."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from svmstudio.analysis.messages import verdict_sentence
from svmstudio.core.dataset import Dataset
from svmstudio.core.exact.problem import ExactProblem
from svmstudio.core.exact.solving import hull_overlap
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit_machine
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.sigmoid import Sigmoid
from tests.core.fitting.problems import HARD, at, classes, cloud, targets
from tests.core.fitting.recheck import faults


def is_called_not_separable(data, settings):
    machine = fit_machine(data, settings)
    assert faults(data, settings, machine) == []
    return machine.verdict is Verdict.NOT_SEPARABLE


@pytest.mark.parametrize("seed", range(60))
def test_the_verdict_agrees_with_exact_arithmetic_in_any_units_and_at_any_gamma(seed):
    rng = np.random.default_rng(seed)
    degree = 1 + seed % 3
    count = int(rng.integers(3, 8) * degree)
    x = np.unique(rng.integers(-4, 5, (count, 2)) if seed % 2 else rng.integers(-99, 100, (count, 2)), axis=0)
    data = Dataset.of(x, rng.permutation(len(x)) % 2)
    plain = at(HARD, Linear() if degree == 1 else Polynomial(1, degree))
    overlaps = hull_overlap(ExactProblem.of(data, plain, math.inf)) is not None
    stretched = replace(data, x=data.x * [2.0**20, 2.0**-10] + [0, 64])
    assert is_called_not_separable(data, plain) == overlaps
    assert is_called_not_separable(stretched, plain) == overlaps
    for gamma in (1e-9, 1e4):
        assert is_called_not_separable(data, at(HARD, Polynomial(gamma, degree))) == overlaps


@pytest.mark.parametrize("kernel", [RBF(1e-4), Laplacian(1e-13)], ids=lambda kernel: kernel.name)
def test_a_strictly_definite_kernel_separates_distinct_points(kernel):
    machine = fit_machine(cloud(0), at(HARD, kernel))
    assert machine.verdict is Verdict.STOPPED
    assert verdict_sentence(machine).startswith("The classes are separable, but")


@pytest.mark.parametrize("stored", [np.array, csr_array])
@pytest.mark.parametrize("kernel", [RBF(1e-4), Sigmoid(), Polynomial(1, 9), Linear()], ids=lambda kernel: kernel.name)
def test_one_place_in_both_classes_is_the_proof_for_any_kernel(kernel, stored):
    data = cloud(0)
    data = data.adding(data.x[7], 1 - data.y[7])
    machine = fit_machine(replace(data, x=stored(data.x)), at(HARD, kernel))
    assert machine.verdict is Verdict.NOT_SEPARABLE
    assert machine.witness.nonzero()[0].tolist() == [7, 40]


def test_a_held_out_twin_is_no_proof():
    data = cloud(0)
    assert not is_called_not_separable(data.adding(data.x[7], 1 - data.y[7], test=True), at(HARD, RBF(1e-4)))


@pytest.mark.parametrize(("gap", "overlaps"), [(0, True), (-1e-9, True), (1e-9, False)])
def test_a_typed_point_on_a_segment_touches_it_and_one_just_beside_does_not(gap, overlaps):
    data = classes([(1000.1, 0.1), (1000.3, 0.7), (1000, 5)], [(1000.2, 0.4 - gap), (1003, 0)])
    assert is_called_not_separable(data, at(HARD)) == overlaps


def test_high_powers_that_nearly_cancel_are_no_proof():
    # A polynomial of degree 20 can give any signs to 21 points, and can change sign only 20 times.
    for count, overlaps in ((21, False), (22, True)):
        data = Dataset.of(np.arange(count)[:, None] - 10, np.arange(count) % 2)
        assert is_called_not_separable(data, at(HARD, Polynomial(0.01, 20))) == overlaps


def test_many_points_in_many_dimensions_get_a_proof():
    assert is_called_not_separable(cloud(0, 3000, 40), at(HARD))
    assert is_called_not_separable(cloud(0, 1500, 4), at(HARD, Polynomial(1, 3)))


def test_a_tube_is_too_narrow_only_if_no_fit_at_all_stays_within_it():
    steep = targets([[0, 0], [1, 1e-8], [2, 0]], [0, 1, 0])
    assert fit_machine(steep, at(HARD, epsilon=0.1)).verdict is Verdict.STOPPED
    assert is_called_not_separable(targets([0, 1, 2], [0, 1, 0]), at(HARD, epsilon=0.49))
    assert is_called_not_separable(targets([0, 0, 2], [0, 1, 0]), at(HARD, RBF(), epsilon=0.49))
    assert fit_machine(targets([0, 0, 2], [0, 1, 0]), at(HARD, RBF(), epsilon=0.5)).solved


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("degree", [2, 3])
@pytest.mark.parametrize("codes", [[[0], [1]], [[1], [2]], np.eye(3)], ids=["0/1", "1/2", "one-hot"])
def test_overlap_is_proved_among_columns_of_categories(seed, degree, codes):
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(400, 6 if degree == 2 else 4))
    x = np.column_stack([numbers, rng.choice(codes, 400)])
    data = Dataset.of(x, np.arange(400) % 2)
    assert is_called_not_separable(data, at(HARD, Polynomial(0.2, degree)))
    assert is_called_not_separable(data, replace(at(HARD, Linear()), feature_map="quadratic"))


@pytest.mark.parametrize("seed", range(30))
def test_the_verdict_among_categories_agrees_with_exact_arithmetic(seed):
    rng = np.random.default_rng(seed)
    x = np.column_stack([rng.integers(-9, 10, 20), np.eye(3)[rng.integers(0, 3, 20)], rng.integers(0, 2, 20)])
    x = np.unique(x, axis=0)
    data = Dataset.of(x, rng.permutation(len(x)) % 2)
    settings = at(HARD, Polynomial(1, 2))
    overlaps = hull_overlap(ExactProblem.of(data, settings, math.inf)) is not None
    assert is_called_not_separable(data, settings) == overlaps
