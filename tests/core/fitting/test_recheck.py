"""The independent recheck must find a fault that the rounding of floats would hide."""

from dataclasses import replace

import pytest

from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit_machine
from svmstudio.core.kernels.sigmoid import Sigmoid
from tests.core.fitting import stress
from tests.core.fitting.problems import DEFINITE_KERNELS, at, classes
from tests.core.fitting.recheck import faults


@pytest.mark.parametrize("kernel", [*DEFINITE_KERNELS, Sigmoid(0.1)])
@pytest.mark.parametrize("error", [0, 1e-6])
def test_a_small_error_is_found_beside_huge_multipliers_that_cancel(kernel, error):
    data, settings = classes([[0.3, 0.7], [2, 1]], [[0.3, 0.7], [-1, -2]]), at(1e12, kernel)
    machine = fit_machine(data, settings)
    assert machine.solution.mu[[0, 2]].tolist() == [1e12, 1e12]
    # The two points in one place cancel exactly, so the other two give all of f.
    f = kernel.matrix(data.x, data.x[[1, 3]]) @ (machine.solution.mu * data.targets)[[1, 3]] + [0, error, 0, 0]
    claim = replace(machine, verdict=Verdict.OPTIMAL, solution=replace(machine.solution, f=f))
    assert any("f is not K·a" in fault for fault in faults(data, settings, claim)) == bool(error)


@pytest.mark.parametrize("seed", [61583, 63478, 66320])
def test_the_choice_of_origin_is_no_fault_at_a_distant_point(seed):
    """In exact fractions, these linear solutions meet the KKT conditions about any origin among their points."""
    assert stress.outcome(seed, is_varied=seed % 2)[1] == []
