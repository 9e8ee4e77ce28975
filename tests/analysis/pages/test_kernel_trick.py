"""K beside ⟨h(x), h(x′)⟩ for two points."""

import re
from dataclasses import replace

import numpy as np
import pytest

from svmstudio.analysis.pages.kernel_trick import kernel_trick
from svmstudio.core.dataset import Dataset
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.numbers import show
from svmstudio.core.settings import Settings
from tests.analysis.pages.problems import LINEAR

PAIR = Dataset.of_targets([[1, 2], [3, -1]], [-1, 1])
BOTH = np.arange(2)


@pytest.mark.parametrize(("name", "value"), [("none", 1), ("squares", 14), ("circle", 16), ("quadratic", 4)])
def test_both_sides_of_the_trick_agree_for_each_map(name, value):
    kernel_side, map_side, *_ = kernel_trick(PAIR, replace(LINEAR, feature_map=name), BOTH)
    assert kernel_side.endswith(f"= {value}")
    assert map_side == f"⟨h(x), h(x′)⟩ = {value}"


@pytest.mark.parametrize("kind", KERNELS.values())
def test_what_is_said_of_each_kernel_is_true(kind):
    kernel = kind().with_gamma(0.3)
    value = show(kernel.matrix(PAIR.x, PAIR.x)[0, 1], 6)
    kernel_side, map_side, *_ = kernel_trick(PAIR, Settings(kernel), BOTH)
    assert kernel_side.endswith(f"= {value}")
    assert ("not an inner product" in map_side) == (not kernel.is_definite)
    # Where the line has numbers for the inner product, the last and most exact one is K.
    assert re.findall(r"(?:= |[:,] )([−\d.]+)", map_side)[-1:] in ([], [value])


def test_the_series_of_the_gaussian_tends_to_the_kernel():
    series = kernel_trick(PAIR, Settings(RBF(0.3)), BOTH)[1]
    assert series.endswith(f"{show(np.exp(-0.3 * 13), 6)} from 231.")


def test_the_laplacian_has_a_map_that_cannot_be_written_out():
    assert kernel_trick(PAIR, Settings(Laplacian(0.5)), BOTH) == [
        f"Points 1 and 2: K(x, x′) = exp(−0.5 ‖x − x′‖₁) = {show(np.exp(-2.5), 6)}",
        "⟨h(x), h(x′)⟩ is the same number, but h has infinitely many coordinates, so it cannot be written out.",
    ]


def test_a_negative_offset_has_no_real_map():
    assert "no real h" in kernel_trick(PAIR, Settings(Polynomial(1, 2, -1)), BOTH)[1]


def test_a_map_too_long_to_write_out_is_counted():
    data = Dataset.of_targets(np.eye(2, 256), [1, -1])
    assert "186,043,585 monomials" in kernel_trick(data, Settings(Polynomial(1, 4, 1)), BOTH)[-1]
