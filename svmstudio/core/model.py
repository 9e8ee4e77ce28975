"""The result of a fit: a model holds machines, and each machine has a verdict and a solution."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmstudio.core.arrays import Vector
from svmstudio.core.decision import DecisionFunction
from svmstudio.core.errors import DataError
from svmstudio.core.features import Features, as_features
from svmstudio.core.findings import Condition, Finding, Note, Reason, Verdict
from svmstudio.core.formulations.base import CostForm
from svmstudio.core.metrics import predicted_classes
from svmstudio.core.parameters import Parameter
from svmstudio.core.settings import Settings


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

    kind: Literal["scale", "lower", "raise", "soft_margin", "budget", "rbf_kernel", "defaults"]
    settings: Settings
    parameter: Parameter | None = None
    """What is lowered or raised."""
    value: float | None = None


@dataclass(frozen=True, eq=False)
class Machine:
    """The outcome of one dual: for a pair of classes, or for a regression."""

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

    @property
    def solved(self) -> bool:
        """Whether the KKT check passed."""
        return self.verdict.is_solved

    @property
    def can_resume(self) -> bool:
        """Whether the solve was cut short, so that carrying on may finish it."""
        return self.finding.reason in (Reason.CANCELLED, Reason.CANCELLED_BEFORE_START, Reason.INTERRUPTED)


@dataclass(frozen=True, eq=False)
class Model:
    """Two classes, and a regression, each have one machine."""

    machines: tuple[Machine, ...]

    @property
    def verdict(self) -> Verdict:
        """The worst machine's verdict."""
        return max((machine.verdict for machine in self.machines), key=list(Verdict).index)

    @property
    def solved(self) -> bool:
        return self.verdict.is_solved

    def decision_function(self, x: "ArrayLike | Features") -> Vector:
        """Return f at each row, which is in the data's own units."""
        function = self._solution.function
        points = as_features(x)
        if points.ndim != 2 or not function.takes(points.shape[1]):
            raise DataError("Each row must have the features that the model was fitted to.")
        return function(points)

    def predict(self, x: "ArrayLike | Features") -> NDArray[Any]:
        """Return each row's class index, or its value in regression."""
        f = self.decision_function(x)
        return predicted_classes(f) if self._solution.cost_form.task == "classify" else f

    @property
    def _solution(self) -> Solution:
        (machine,) = self.machines
        if not (machine.solved and machine.solution):
            raise DataError("This model did not reach a solution, so it cannot predict.")
        return machine.solution
