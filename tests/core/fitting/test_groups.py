"""The solver on duals with several groups and with totals other than 0, against one plain QP."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from qpsolvers import solve_qp

from svmstudio.core import kkt
from svmstudio.core.dual import Dual
from svmstudio.core.groups import Groups
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.solver import block
from svmstudio.core.solver.control import SolveControl
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.solve import solve


def random_dual(rng, count, group_count):
    index = np.arange(count) % group_count
    signs = rng.choice([-1.0, 1.0], group_count)
    totals = (signs * rng.uniform(0.1, 0.7, group_count) * np.bincount(index)).tolist()
    groups = Groups(totals, index if group_count > 1 else None)
    return Dual(rng.normal(size=count) * rng.choice([0, 1]), signs[index], rng.uniform(1, 2, count), 1.0, groups)


def assert_solved(kernel, x, dual):
    control = SolveControl()
    gram = Gram.of(kernel, x, control.poll, sums_to_zero=dual.sums_to_zero)
    with np.errstate(all="ignore"):
        state, _ = solve(gram, dual, None, control, commit=True)
    k = kernel.matrix(x, x)
    report = kkt.check_kkt(dual, state.a, k @ state.a, kkt.OPTIMAL)
    assert report.holds
    equalities = dual.groups.matrix(np.ones(len(x)))
    best = solve_qp(k, -dual.p, A=equalities, b=np.array(dual.groups.totals), lb=dual.low, ub=dual.high, solver="piqp")
    assert report.dual_objective == approx(dual.p @ best - best @ k @ best / 2, rel=1e-6, abs=1e-6)
    assert report.primal_objective == approx(report.dual_objective, rel=1e-8, abs=1e-6)
    return state


@pytest.mark.parametrize("kernel", [Linear(), RBF()], ids=lambda kernel: kernel.name)
@pytest.mark.parametrize("group_count", [1, 2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_small_duals_reach_the_optimum(kernel, group_count, seed):
    rng = np.random.default_rng(seed)
    count = [6, 20, 50, 120][seed]
    assert_solved(kernel, rng.normal(1, 1, (count, 2)), random_dual(rng, count, group_count))


@pytest.mark.parametrize("iterative_above", [1000, 150], ids=["Cholesky", "conjugate gradients"])
def test_large_working_sets_keep_each_groups_sum(monkeypatch, iterative_above):
    monkeypatch.setattr(block, "ITERATIVE_ABOVE", iterative_above)
    rng = np.random.default_rng(0)
    groups = Groups((-60.0, 90.0), np.arange(400) % 2)
    dual = Dual(np.zeros(400), 2.0 * groups.index - 1, np.ones(400), 1.0, groups)
    assert assert_solved(RBF(), rng.normal(size=(400, 6)), dual).free().sum() > 200
