"""What every kernel in the registry must do. One that has only a formula shows that the base class is enough."""

import math
import pickle
from dataclasses import fields, replace
from fractions import Fraction

import numpy as np
import pytest
import ziamath
from pytest import approx  # noqa: PT013
from scipy.sparse import csr_array

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import suited_to, with_kernel
from svmstudio.core.errors import SettingError
from svmstudio.core.expression.nodes import DOT, SQUARED_DISTANCE
from svmstudio.core.expression.printing import TEX, TEXT, numpy_style, written
from svmstudio.core.fitting import fit_machine
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.grid import GridPairs
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.registry import KERNELS, kernel_named
from svmstudio.core.machine.fitter import MachineFitter
from svmstudio.core.settings import Settings
from tests.core.fitting.problems import at, cloud, wave
from tests.core.fitting.recheck import faults
from tests.extensions import EXTRA_KERNELS

X = cloud(0, 12, 3).x
Z = cloud(1, 7, 3).x


@pytest.fixture(params=[*KERNELS.values(), *EXTRA_KERNELS], ids=lambda kind: kind.name)
def kernel(request):
    """A kernel with every parameter away from its default."""
    kind = request.param
    values = kind().values
    return kind(**{each.name: values[each.name] + 1 if each.is_whole else 0.25 for each in kind.parameters})


def from_script(kernel, left, right):
    code = written(kernel.expression, numpy_style("left", "right"), kernel.values)
    return eval(code, {"np": np, "left": left, "right": right})


def test_an_unknown_name_is_refused():
    assert kernel_named("rbf") is RBF
    with pytest.raises(SettingError, match=r"no kernel called “RBF”.*laplacian"):
        kernel_named("RBF")


def test_it_holds_its_own_parameters_and_nothing_else(kernel):
    assert [field.name for field in fields(kernel)] == list(kernel.values)
    assert pickle.loads(pickle.dumps(kernel)) == kernel
    for parameter in kernel.parameters:
        assert parameter.symbol in written(kernel.expression, TEXT).replace("ᵈ", "d")
        for end in (parameter.slider.low, parameter.slider.high):
            assert kernel.with_values(**{parameter.name: end}).values[parameter.name] == end
        for wrong in (math.nan, math.inf, parameter.lowest - 1):
            with pytest.raises(SettingError):
                kernel.with_values(**{parameter.name: wrong})


@pytest.mark.parametrize("stored", [np.array, csr_array])
def test_its_fast_paths_agree_with_its_printed_formula(kernel, stored):
    expected = from_script(kernel, X, Z)
    assert kernel.matrix(stored(X), stored(Z)) == approx(expected, rel=1e-12)
    assert kernel.matrix(stored(Z), X) == approx(expected.T, rel=1e-12)


def test_its_formula_can_be_typeset(kernel):
    assert ziamath.Latex(written(kernel.expression, TEX)).getsize()[0] > 0


def test_its_grid_agrees_with_its_values(kernel):
    pairs = GridPairs(np.array([-1.0, 0.5, 2]), np.array([0.0, 3]), (2, 0), np.array([9, 0.7, 9]), Z)
    points = np.array([[height, 0.7, place] for height in pairs.up for place in pairs.across])
    a = np.arange(len(Z)) - 2.5
    expected = (kernel.matrix(points, Z) @ a).reshape(2, 3)
    assert kernel.on_grid(pairs, a) == approx(expected, rel=1e-10)
    assert Kernel.on_grid(kernel, pairs, a) == approx(expected, rel=1e-10)


def test_its_sizes_bound_its_values(kernel):
    sizes = kernel.prepare(X, None).sizes
    k = kernel.matrix(X, X)
    assert np.all(np.abs(k) <= np.outer(sizes, sizes) * (1 + 1e-12))
    if kernel.is_definite:
        assert sizes**2 == approx(k.diagonal())


def test_what_it_claims_of_itself_is_true(kernel):
    k = kernel.matrix(X, X)
    least = np.linalg.eigvalsh(k)[0]
    assert kernel.is_linear == np.allclose(k, X @ X.T)
    assert least > -1e-12 * k.max() or not kernel.is_definite
    assert least > 1e-6 or not kernel.is_strictly_definite
    assert not kernel.is_local or (k.diagonal() == approx(1) and kernel.matrix(X, X + 1e4).max() < 1e-6)
    if weights := kernel.polynomial_weights():
        assert sum(float(weight) * (X @ X.T) ** power for power, weight in enumerate(weights)) == approx(k)
    if (total := kernel.partial_sum(X[0], X[1], 40)) is not None:
        assert total == approx(k[0, 1])
    for spelling in kernel.spellings:
        assert spelling.read(kernel.with_values(**spelling.write(2.0))) == approx(2)


def test_it_is_exact_in_fractions_where_it_says_so(kernel):
    kernel = kernel.with_values(**dict.fromkeys(kernel.values, 2))
    has_function = any(function in written(kernel.expression, TEXT) for function in ("exp", "tanh", "sqrt"))
    assert kernel.is_rational != has_function
    if kernel.is_rational:
        measures = {DOT: Fraction(1, 2), SQUARED_DISTANCE: Fraction(1, 4)}
        value = kernel.exactly(measures.get, Fraction)
        assert value.denominator < 100
        assert float(value) == approx(kernel.matrix(np.array([[1.0]]), np.array([[0.5]]))[0, 0], rel=1e-15)


@pytest.mark.parametrize("data", [cloud(2), wave(2)], ids=["classes", "targets"])
def test_it_is_solved_and_independent_code_agrees(kernel, data):
    for settings in (at(2, kernel, data.task), suited_to(data, type(kernel))):
        machine = fit_machine(data, settings)
        assert machine.solved
        assert faults(data, settings, machine) == []


@pytest.mark.parametrize("data", [cloud(3, 60, 9), wave(3)], ids=["classes", "targets"])
def test_sparse_and_dense_rows_give_the_same_model_through_edits(kernel, data):
    data = replace(data, x=data.x * (np.abs(data.x) > 0.7))
    both = [data, replace(data, x=csr_array(data.x))]
    fitters = [MachineFitter(), MachineFitter()]
    settings = at(2, kernel, data.task)
    place = np.ones(data.p)
    edits = [
        lambda data: data,
        lambda data: data.moving(np.array([3]), place),
        lambda data: data.adding(place, data.y[3]).without(np.array([0, 5])),
    ]
    for edit in edits:
        both = [edit(each) for each in both]
        dense, sparse = (fitter.fit(each, settings) for fitter, each in zip(fitters, both, strict=True))
        assert (sparse.verdict, sparse.solved) == (dense.verdict, True)
        assert faults(both[1], settings, sparse) == []
        if kernel.is_definite:
            assert sparse.solution.mu == approx(dense.solution.mu, abs=1e-6)
            assert sparse.solution.function(both[0].x) == approx(dense.solution.function(both[1].x), abs=1e-7)
            assert sparse.solution.function.terms(place) == approx(dense.solution.function.terms(place), abs=1e-5)


def test_a_derived_gamma_gives_the_same_model_in_any_units(kernel):
    if kernel.gamma_rule and kernel.is_definite:
        data = cloud(4)
        stretched = replace(data, x=data.x * 50)
        first, second = (fit_machine(each, suited_to(each, type(kernel), "none")) for each in (data, stretched))
        assert first.solution.f == approx(second.solution.f, abs=1e-7)


def test_a_degree_comes_back_after_another_kernel_was_chosen(kernel):
    data = Dataset.empty()
    other = with_kernel(Settings(Polynomial(degree=5)), type(kernel), data)
    assert with_kernel(other, Polynomial, data) == Settings(Polynomial(degree=5), gamma_is_derived=True)
