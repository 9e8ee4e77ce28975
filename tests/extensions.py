"""A kernel and a formulation that the product does not have, written as a contributor would write them.

The `extended` fixture adds them to the registries, and tests then look for them everywhere.
"""

from dataclasses import dataclass, replace

import numpy as np

from svmstudio.core.expression.nodes import SQUARED_DISTANCE, Symbol
from svmstudio.core.formulations.base import COST, Formulation
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.statement import HALF, NORM, SUM, FormulaLine
from svmstudio.core.kernels.base import GAMMA, Kernel
from svmstudio.core.parameters import Parameter, SliderRange

TAIL = Parameter(
    name="tail",
    symbol="q",
    tex="q",
    title="Tail q",
    meaning="How quickly the kernel falls far from a point.",
    rule="q must be a positive number.",
    slider=SliderRange(0.5, 5, 0.5),
    lowest=0,
    excludes_lowest=True,
)
MEAN_COST = replace(COST, name="mean_cost", symbol="D", tex="D", title="Cost of the mean D")


@dataclass(frozen=True)
class RationalQuadratic(Kernel):
    gamma: float = 1.0
    tail: float = 1.0

    name = "rational_quadratic"
    title = "Rational quadratic"
    adjective = "rational quadratic"
    parameters = (GAMMA, TAIL)
    expression = 1 / (1 + Symbol(GAMMA) * SQUARED_DISTANCE) ** Symbol(TAIL)
    is_definite = True


@dataclass(frozen=True)
class MeanSlackSVC(Formulation):
    """C-SVC with the cost of the mean slack in place of that of the total, as some textbooks state it."""

    mean_cost: float = 60.0

    name = "mean_slack_svc"
    title = "Mean-slack SVC"
    task = "classify"
    parameters = (MEAN_COST,)
    tuned_parameter = MEAN_COST
    cost_form = CSVC()

    def dual(self, data):
        return CSVC(cost=self.mean_cost / np.count_nonzero(~data.test)).dual(data)

    def equivalent(self, dual, a, intercepts):
        return CSVC(cost=dual.cost), a

    def statement(self, context):
        primal = FormulaLine("minimise", rf"{HALF}{NORM} + \tfrac{{D}}{{n}}{SUM}\xi_i")
        dual = FormulaLine("maximise", CSVC.symbols.dual_objective)
        return [primal, context.f_line], [dual, context.kernel_line]


EXTRA_KERNELS = (RationalQuadratic,)
EXTRA_FORMULATIONS = (MeanSlackSVC,)
