"""The result of a fit: a model holds machines, and each machine has a verdict and a solution."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmstudio.core.arrays import Indices, Matrix, Vector
from svmstudio.core.calibration import Calibration
from svmstudio.core.decision import DecisionFunction, JointFunction
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.feature_maps import is_typed
from svmstudio.core.features import Features, as_features
from svmstudio.core.findings import Condition, Finding, Note, Reason, Verdict
from svmstudio.core.formulations.base import CostForm
from svmstudio.core.kkt import NEGLIGIBLE_F
from svmstudio.core.metrics import predicted_classes
from svmstudio.core.multiclass import Sides, Votes, count_votes
from svmstudio.core.parameters import Parameter
from svmstudio.core.settings import Settings

_VERDICT_RANKS = {verdict: rank for rank, verdict in enumerate(Verdict)}


@dataclass(frozen=True, eq=False)
class Solution:
    """Each array has one entry for every row of the dataset, held-out rows included."""

    function: DecisionFunction
    cost_form: CostForm
    """The problem that μ solves: the settings' own formulation, or its equivalent with a cost."""
    mu: Vector
    """The multipliers, exactly 0 or the bound where they are at one. In regression, μ − μ*."""
    f: Vector
    slack: Vector
    """ξ, which is 0 for held-out rows."""
    states: NDArray[np.int8]
    """A `State` for each row."""
    cost: float
    """The C in effect: infinite for the hard margin, and the one that was found for a budget."""
    bounds: Vector
    """Each row's own cost, C times its class weight. For k = 1 it is the upper bound on μ."""
    intercept: float
    """With `weights`, it gives f from the data's own units."""
    intercept_interval: tuple[float, float]
    weights: Vector | None
    """β for a linear kernel: in the data's own units, or over the coordinates of an explicit map."""
    norm: float | None
    """‖β‖ in the fitted space: exactly 0 where β = 0, and None for an indefinite kernel."""
    primal_objective: float
    dual_objective: float
    violation: float
    conditions: tuple[Condition, ...]
    errors: int
    """Misclassified training rows; in regression, those outside the tube."""
    mu_unique: bool | None = None
    notes: tuple[Note, ...] = ()

    @property
    def width(self) -> float | None:
        """The margin's full width 2/‖β‖ in the fitted space."""
        return 2 / self.norm if self.norm else None

    @property
    def n_support(self) -> int:
        return int(np.count_nonzero(self.mu))

    @property
    def n_bound(self) -> int:
        """How many multipliers are at their upper bound. Where k > 1 there is no such bound."""
        if self.cost_form.exponent > 1:
            return 0
        return int(np.count_nonzero((np.abs(self.mu) == self.bounds) & (self.mu != 0)))


@dataclass(frozen=True)
class Remedy:
    """Other settings, which were tried and gave a solved model."""

    kind: Literal["scale", "lower", "raise", "soft_margin", "budget", "feature_map", "rbf_kernel", "defaults"]
    settings: Settings
    parameter: Parameter | None = None
    """What is lowered or raised."""
    value: float | None = None


@dataclass(frozen=True, eq=False)
class Machine:
    """The outcome of one dual: for two classes or sides, for a regression, or for novelty detection."""

    verdict: Verdict
    finding: Finding
    """Why it has this verdict."""
    solution: Solution | None = None
    """None where there is nothing true to draw."""
    witness: Vector | None = None
    """For NOT_SEPARABLE: a weight for each row, summing to 1 within each class. Both weighted means coincide."""
    remedies: tuple[Remedy, ...] = ()
    """`remedies.with_remedies` finds them."""
    solve_seconds: float = 0.0
    step_count: int = 0
    sides: Sides | None = None
    """Its classes, where it is one machine of several."""
    rows: Indices | None = None
    """There, the rows of the whole data that its own arrays follow."""

    @property
    def solved(self) -> bool:
        """Whether the KKT check passed."""
        return self.verdict.is_solved

    @property
    def is_unfinished(self) -> bool:
        """Whether it is a state on the way to the optimum, which the user's own steps of SMO have reached."""
        return self.finding.reason is Reason.UNFINISHED

    @property
    def can_resume(self) -> bool:
        """Whether the solve was cut short, so that carrying on may finish it."""
        return self.finding.reason in (Reason.CANCELLED, Reason.CANCELLED_BEFORE_START, Reason.INTERRUPTED)


@dataclass(frozen=True, eq=False)
class Model:
    """Two classes, a regression and novelty detection each have one machine. More classes have several, which vote."""

    machines: tuple[Machine, ...]
    class_count: int = 0
    """How many classes the data names, where they are over two. Otherwise 0."""
    calibration: Calibration | None = None
    """`calibrating.calibrated` adds it."""

    @cached_property
    def worst(self) -> Machine:
        """The first of the machines with the worst verdict."""
        return max(self.machines, key=lambda machine: _VERDICT_RANKS[machine.verdict])

    @property
    def verdict(self) -> Verdict:
        return self.worst.verdict

    @property
    def solved(self) -> bool:
        return self.verdict.is_solved

    @property
    def solve_seconds(self) -> float:
        return sum(machine.solve_seconds for machine in self.machines)

    @cached_property
    def support_count(self) -> int:
        """How many rows are a support vector of any machine."""
        rows = [
            np.flatnonzero(each.solution.mu) if each.rows is None else each.rows[each.solution.mu != 0]
            for each in self.machines
            if each.solution
        ]
        return len(np.unique(np.concatenate(rows))) if rows else 0

    @property
    def sides(self) -> list[Sides]:
        """Each machine's classes. It is empty unless there are several classes."""
        return [machine.sides for machine in self.machines if machine.sides]

    @property
    def solutions(self) -> list[Solution]:
        """The solution of each machine that has one."""
        return [machine.solution for machine in self.machines if machine.solution]

    @property
    def residuals(self) -> dict[str, float]:
        """The largest residual of each KKT condition in any machine, by the condition's name."""
        residuals: dict[str, float] = {}
        for solution in self.solutions:
            for condition in solution.conditions:
                residuals[condition.name] = max(residuals.get(condition.name, 0.0), float(condition.residual))
        return residuals

    @cached_property
    def function(self) -> JointFunction:
        """The f of all the machines. Each must have a solution, though it need not be a finished one."""
        solutions = self.solutions
        rows = [
            solution.function.rows if machine.rows is None else machine.rows[solution.function.rows]
            for machine, solution in zip(self.machines, solutions, strict=True)
        ]
        if self.class_count:
            # A point on a boundary gets exactly 0, so that its vote does not depend on rounding.
            zero_below = [NEGLIGIBLE_F * min(float(np.abs(each.f).max()), 1.0) for each in solutions]
        else:
            zero_below = [each.function.zero_below for each in solutions]
        return JointFunction([each.function for each in solutions], rows, np.array(zero_below))

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the cached `function`, which holds the support vectors a second time."""
        return {name: value for name, value in vars(self).items() if name != "function"}

    def decision_function(self, x: "ArrayLike | Features") -> NDArray[np.float64]:
        """Return f at each row, which is in the data's own units. With several classes it has a column a machine."""
        if not self.solved:
            raise DataError("This model did not reach a solution, so it cannot predict.")
        functions = [machine.solution.function for machine in self.machines if machine.solution]
        points = as_features(x)
        if points.ndim != 2 or points.shape[1] != functions[0].feature_count:
            raise DataError("Each row must have the features that the model was fitted to.")
        if is_typed(functions[0].settings.feature_map):
            # A row at which the map has no value is refused, since its f would be read as a class.
            functions[0].settings.fitted_points(points)
        f = self.function(points) if self.class_count else functions[0](points)
        if functions[0].settings.kernel.formula and not np.isfinite(f).all():
            row = int(np.argwhere(~np.isfinite(f))[0, 0])
            raise SettingError(f"The kernel's formula has no finite value at row {row + 1}, so it cannot be predicted.")
        return f

    def has_value_at(self, point: tuple[float, ...]) -> bool:
        """Return whether f is a number at this point. With a typed formula, such as log(x1), it need not be."""
        try:
            return not np.isnan(self.decision_function([point])).any()
        except SettingError:
            return False

    def votes(self, x: "ArrayLike | Features") -> Votes:
        """Return how the machines of several classes vote at each row."""
        return count_votes(self.decision_function(x), self.sides, self.class_count)

    def predict(self, x: "ArrayLike | Features") -> NDArray[Any]:
        """Return each row's class index, or its value in regression. In novelty detection, 0 is novel."""
        if self.class_count:
            return self.votes(x).winners
        f = self.decision_function(x)
        solution = self.machines[0].solution
        return f if solution and solution.cost_form.task == "regress" else predicted_classes(f)

    def predict_proba(self, x: "ArrayLike | Features") -> Matrix:
        """Return the probability of each class, with a column a class. The likeliest need not be the predicted one."""
        if not self.calibration:
            raise DataError("This model has no probabilities. Calibrate it first.")
        return self.calibration.probabilities(self.decision_function(x))
