"""The small quadratic programs, and the only calls to qpsolvers."""

import threading
import warnings
from typing import Literal, NamedTuple, get_args

import numpy as np
from qpsolvers import Problem, solve_problem

from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.groups import Groups
from svmstudio.core.solver.record import OPEN_RECORD

Backend = Literal["daqp", "piqp"]
BACKENDS: tuple[Backend, ...] = get_args(Backend)

# How far a backend may overstep a bound, as a fraction of the step's natural size. The caller clips.
FEASIBILITY = 1e-9
# By default DAQP calls a pivot below 1e-11 singular, which is far above our least ridge.
DAQP_SETTINGS = {"eps_prox": 0, "primal_tol": FEASIBILITY, "zero_tol": 1e-15, "sing_tol": 1e-15}

# The filters belong to the whole process. Two threads that changed them at once could leave every warning ignored.
_WARNING_FILTERS = threading.Lock()


class BoxQP(NamedTuple):
    """With a Hessian H: minimise ½dᵀHd − gᵀd subject to low ≤ d ≤ high and the groups' sums of d, if any."""

    gradient: Vector
    low: Vector
    high: Vector
    groups: Groups | None


class QPSolution(NamedTuple):
    step: Vector
    bound_multipliers: Vector
    """Positive where the upper bound holds the step back, negative for the lower."""


def solve_box(hessian: Matrix, qp: BoxQP, violation: float, backend: Backend = "daqp") -> QPSolution | None:
    """Return the backend's answer, unchecked, or None. `violation` is the size of gradient that matters.

    The backends' tolerances are absolute, so they are given a unit diagonal and a step of order 1.
    """
    scale = hessian.diagonal() ** -0.5
    widths = (qp.high - qp.low) / scale
    size = min(violation * float(scale[scale.argmin()]), float(widths[widths.argmax()]))
    if not 0 < size < np.inf:
        return None
    stretch = size * scale
    shrink = scale / size
    low = qp.low / stretch
    high = qp.high / stretch
    problem = Problem(hessian * np.outer(scale, scale), -shrink * qp.gradient, lb=low, ub=high)
    if qp.groups is not None:
        largest = stretch[stretch.argmax()]
        problem.A = qp.groups.matrix(stretch / largest)
        problem.b = np.array([total / largest for total in qp.groups.totals])
    if backend == "daqp":
        # DAQP starts from the bounds that a zero step is on, which after a small edit are nearly the final ones.
        start = np.zeros(len(low))
        found = solve_problem(problem, "daqp", start, iter_limit=20 * len(low) + 100, **DAQP_SETTINGS)
    else:
        with _WARNING_FILTERS, warnings.catch_warnings(action="ignore"):
            found = solve_problem(problem, "piqp", eps_abs=FEASIBILITY, eps_rel=FEASIBILITY, max_iter=60)
    if record := OPEN_RECORD.get():
        equalities = None if qp.groups is None else (problem.A, problem.b)
        record.add_qp(backend, (problem.P, problem.q), (low, high), equalities, found.x)
    if found.x is None or not np.isfinite(found.x @ found.x):
        return None
    multipliers = found.z_box
    if backend == "piqp":
        # An interior-point answer has every bound slightly active. At a truly active one, the multiplier
        # exceeds the distance.
        multipliers = np.where(np.abs(multipliers) > np.minimum(found.x - low, high - found.x), multipliers, 0.0)
    return QPSolution(found.x * stretch, multipliers / shrink)


def backend_works(backend: Backend) -> bool:
    """Return whether the backend finds a = (−½, ½, 0) for the points 0, 2 and 3 with labels −1, +1 and +1."""
    x = np.array([0.0, 2, 3])
    y = np.array([-1.0, 1, 1])
    hessian = np.outer(x, x) + 1 + 1e-8 * np.eye(3)
    answer = solve_box(hessian, BoxQP(y, np.minimum(y, 0), np.maximum(y, 0), Groups()), 2.0, backend)
    return answer is not None and np.allclose(answer.step, [-0.5, 0.5, 0], atol=1e-5)
