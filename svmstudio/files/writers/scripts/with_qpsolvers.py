"""The script that states the whole dual as one quadratic program, as a lecture does, and hands it to qpsolvers."""

import math

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.formulations.nu import NU
from svmstudio.core.model import Model, Solution
from svmstudio.files.writers.model_files import ModelFiles
from svmstudio.files.writers.scripts import parts
from svmstudio.files.writers.scripts.assembly import MachineCode, assemble, refitting_body
from svmstudio.files.writers.scripts.stored_values import StoredValues

_CLASSIFICATION = """\
# The dual: minimise ½ μᵀHμ − gainᵀμ subject to μᵀsign = 0 and μ ≥ 0.
sign = y
gain = np.ones(len(sign))
H = np.outer(sign, sign) * K"""

_REGRESSION = """\
# The dual: minimise ½ μᵀHμ − gainᵀμ subject to μᵀsign = 0 and μ ≥ 0.
# Each point has two multipliers, one for each wall of the tube.
sign = np.repeat([1.0, -1.0], len(y))
gain = sign * np.tile(y, 2) - {epsilon!r}  # less ε
H = np.outer(sign, sign) * np.tile(K, (2, 2))"""

_ONE_CLASS = """\
# The dual: minimise ½ μᵀHμ subject to Σμ = νn and 0 ≤ μ ≤ C = 1. The intercept is −ρ.
sign = np.ones(len(K))
gain = np.zeros(len(sign))
H = K"""

_SOLVE = """\
# The solver is most exact when its unknowns are of order 1, so it finds μ / unit.
mu = solve_qp(
    H * unit, -gain, A=sign[None], b=np.array([total / unit]), lb=np.zeros(len(sign)), ub={upper},
    solver="piqp", eps_abs=1e-10, eps_rel=1e-12, eps_duality_gap_abs=1e-10, eps_duality_gap_rel=1e-12,
)
if mu is None:
    raise RuntimeError("The solver did not converge. Scaled features or a smaller C usually help.")
mu = mu * unit"""

_BOUNDED_INTERCEPT = """\
# v is the intercept that would put each point on its margin. The total slack is least at a weighted
# quantile of v. Without a free support vector that is a whole interval, and we take its midpoint.
v = sign * (gain - H @ mu)
order = np.argsort(v)
quantile = cost[sign > 0].sum() - total
ends = np.searchsorted(np.cumsum(cost[order]), quantile * np.array([1 - 1e-12, 1 + 1e-12]))
intercept = v[order][ends].mean()"""

_UNBOUNDED_INTERCEPT = """\
# v is the intercept that would put each point on its margin. The support vectors agree on it.
v = sign * (gain - H @ mu)
intercept = (v[sign > 0].max() + v[sign < 0].min()) / 2"""

_DECISION = """\
a = {coefficients}
n_support = np.sum(mu > 1e-6 * mu.max())  # an interior-point solver leaves no multiplier at exactly 0
return lambda new: kernel(new, Z) @ a + intercept, intercept, n_support"""


def qpsolvers_script(data: Dataset, model: Model, level: float | None = None) -> ModelFiles:
    """Return the script, or raise a SettingError where a machine's problem is not one convex quadratic program."""
    stored = StoredValues()
    stored.imports.add("from qpsolvers import solve_qp")
    return assemble(data, model, level, stored, refitting_body(data, model, stored, _machine_code))


def _machine_code(data: Dataset, solution: Solution, is_weighted: bool) -> MachineCode:
    squared = parts.has_squared_slack(solution, "qpsolvers")
    if solution.norm is None:
        raise SettingError(
            "This kernel is not positive semi-definite on these points, and qpsolvers solves convex problems only. "
            "Choose another kernel, or export another script."
        )
    has_tube = solution.cost_form.task == "regress"
    multiplier_count = data.training_count * (2 if has_tube else 1)
    parts.check_dense(multiplier_count, "Use fewer points, or export another script.")

    constants: dict[str, object] = {}
    if data.task == "novelty":
        constants["nu"] = solution.cost_form.values[NU.name]
        dual = [_ONE_CLASS, "total = nu * len(sign)"]
    else:
        dual = [_REGRESSION.format(epsilon=solution.cost_form.tube) if has_tube else _CLASSIFICATION]
        dual.append("total = 0.0  # what μᵀsign must come to")
    soft = math.isfinite(solution.cost)
    if soft:
        constants |= parts.cost_constants(data, solution, is_weighted)
        dual += [*parts.cost_remarks(solution), f"cost = C * {parts.cost_factors('sign', is_weighted)}"]
    if squared:
        dual.append("H += np.diag(1 / (2 * cost))  # squared slack (k = 2) takes the place of the bound μ ≤ C")
    bounded = soft and not squared
    dual.append(_SOLVE.format(upper="cost / unit" if bounded else None))
    constants["unit"] = float(f"{abs(solution.mu).max() or 1:.0e}")
    lines = [
        "K = kernel(Z, Z)",
        *dual,
        _BOUNDED_INTERCEPT if bounded else _UNBOUNDED_INTERCEPT,
        _DECISION.format(coefficients="mu[: len(y)] - mu[len(y) :]" if has_tube else "mu * sign"),
    ]
    return MachineCode(constants, lines)
