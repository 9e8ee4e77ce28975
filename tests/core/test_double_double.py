"""Extended precision, against decimals of 60 digits."""

from decimal import Decimal, localcontext
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array

import svmstudio
from svmstudio.core.double_double import DoubleDouble
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.logistic import Logistic
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.typed import typed_kernel

decimals = np.vectorize(Decimal, otypes=[object])


@pytest.fixture(autouse=True)
def sixty_digits():
    with localcontext(prec=60):
        yield


@pytest.mark.parametrize(
    ("function", "exact", "bits"),
    [
        (lambda x: (x + 0.1) * x / 3 - x**-3, lambda x: (x + Decimal.from_float(0.1)) * x / 3 - x**-3, 95),
        (np.sqrt, Decimal.sqrt, 100),
        (np.exp, Decimal.exp, 64),
        (lambda x: np.exp(-x), lambda x: (-x).exp(), 64),
        (lambda x: np.log(x + 2), lambda x: (x + 2).ln(), 64),
        (np.tanh, lambda x: 1 - 2 / ((2 * x).exp() + 1), 62),
        (lambda x: x**1.5, lambda x: x * x.sqrt(), 63),
        (lambda x: abs(np.minimum(-x, -1.0)) + np.maximum(x, 2.0), lambda x: max(x, 1) + max(x, 2), 100),
    ],
)
def test_each_function_keeps_its_bits(function, exact, bits):
    x = 10 ** np.random.default_rng(0).uniform(-12, 2.5, 300)
    found = function(DoubleDouble(x))
    expected = np.array([exact(value) for value in decimals(x)])
    assert np.abs((decimals(found.high) + decimals(found.low)) / expected - 1).max() < 2.0**-bits


def test_sums_keep_what_floats_cancel():
    terms = DoubleDouble(np.array([1e17, 1.0, -1e17, 0.25]))
    assert terms.sum(axis=0).high == 1.25
    assert terms.sums_by(np.array([0, 0, 0, 2]), 3).high.tolist() == [1, 0, 0.25]


@pytest.mark.parametrize("stored", [np.asarray, csr_array])
@pytest.mark.parametrize(
    ("kernel", "exact"),
    [
        (Linear(), lambda x, z: x @ z),
        (Polynomial(0.5, 3, 1), lambda x, z: (x @ z / 2 + 1) ** 3),
        (Polynomial(0.5, 2, 3), lambda x, z: (x @ z / 2 + 3) ** 2),
        (RBF(0.25), lambda x, z: (-(x - z) @ (x - z) / 4).exp()),
        (Logistic(1, 0), lambda x, z: 1 / (1 + (-x @ z).exp())),
        (typed_kernel("sum(min(x, z)) + x1*z1")(), lambda x, z: np.minimum(x, z).sum() + x[0] * z[0]),
    ],
)
def test_a_product_with_huge_multipliers_that_cancel(kernel, exact, stored):
    rng = np.random.default_rng(0)
    first = rng.random((6, 3))
    x = np.vstack([first, first + 1e-9 * rng.random(first.shape)])
    a = np.repeat([1e9, -1e9], 6)
    expected = np.array([[exact(one, other) for other in decimals(x)] for one in decimals(x)]) @ decimals(a)
    found = kernel.prepare(stored(x), np.zeros(3)).extended_times(np.arange(12), a, lambda: None)
    assert found == pytest.approx(expected.astype(float), abs=1e-10, rel=0)


def test_neither_the_source_nor_its_recheck_has_long_double():
    """Windows and Apple processors lack it, and would give other verdicts."""
    files = [*Path(svmstudio.__file__).parent.rglob("*.py"), *Path(__file__).with_name("fitting").glob("*.py")]
    assert not [file.name for file in files if "longdouble" in file.read_text(encoding="utf-8")]
