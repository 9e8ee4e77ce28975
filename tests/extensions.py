"""A kernel and two formulations that the product does not have, written as a contributor would write them.

The `extended` fixture adds them to the registries, and tests then look for them everywhere.
"""

from dataclasses import dataclass

import numpy as np

from svmstudio.core.dual import Dual
from svmstudio.core.errors import SettingError
from svmstudio.core.expression.nodes import SQUARED_DISTANCE, Symbol
from svmstudio.core.formulations.base import COST, Formulation
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.formulations.statement import HALF, HALF_DOUBLE_SUM, NORM, SUM, FormulaLine
from svmstudio.core.groups import Groups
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
NU = Parameter(
    name="nu",
    symbol="ν",
    tex=r"\nu",
    title="Share ν",
    meaning="At most this share of the points has slack, and at least this share are support vectors.",
    rule="ν must be above 0 and at most 1.",
    slider=SliderRange(0.05, 1, 0.05),
    lowest=0,
    highest=1,
    excludes_lowest=True,
)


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
class NuSVC(Formulation):
    """The two classes are the groups, and their intercepts differ by twice the margin ρ."""

    nu: float = 0.5

    name = "nu_svc"
    title = "ν-SVC"
    task = "classify"
    parameters = (NU,)
    cost_form = CSVC()

    def dual(self, data):
        counts = np.bincount(data.y[~data.test], minlength=2)
        half = self.nu * counts.sum() / 2
        if half > counts.min():
            raise SettingError(f"ν can be at most {2 * counts.min() / counts.sum():.3g} for these classes.")
        weights = np.where(data.test, 0.0, 1.0)
        return Dual(np.zeros(len(data)), data.targets, weights, cost=1.0, groups=Groups((-half, half), data.y))

    def equivalent(self, dual, a, intercepts):
        rho = (intercepts[0] - intercepts[1]) / 2
        if rho < 1e-6:
            raise SettingError("This ν leaves no margin. Raise it.")
        return CSVC(cost=1 / rho), a / rho

    def statement(self, context):
        primal = FormulaLine("minimise", rf"{HALF}{NORM} - \nu\rho + \tfrac{{1}}{{n}}{SUM}\xi_i")
        dual = FormulaLine("minimise", rf"{HALF_DOUBLE_SUM}\mu_i \mu_j y_i y_j K(x_i, x_j)")
        return [primal, context.f_line], [dual, context.kernel_line]


@dataclass(frozen=True)
class NuSVR(Formulation):
    """Each point has two variables, μ and −μ*, whose groups' intercepts differ by twice ε."""

    cost: float = 1.0
    nu: float = 0.5

    name = "nu_svr"
    title = "ν-SVR"
    task = "regress"
    parameters = (COST, NU)

    @property
    def cost_form(self):
        return EpsilonSVR(cost=self.cost)

    def dual(self, data):
        rows = np.repeat(np.arange(len(data)), 2)
        group = np.tile([0, 1], len(data))
        half = self.cost * self.nu * np.count_nonzero(~data.test) / 2
        weights = np.where(data.test, 0.0, 1.0)[rows]
        groups = Groups((-half, half), group)
        return Dual(data.targets[rows], 2.0 * group - 1, weights, self.cost, groups, unit=data.target_spread, rows=rows)

    def equivalent(self, dual, a, intercepts):
        epsilon = max((intercepts[1] - intercepts[0]) / 2, 0)
        return EpsilonSVR(cost=self.cost, epsilon=epsilon), np.bincount(dual.rows, a)

    def statement(self, context):
        primal = FormulaLine("minimise", rf"{HALF}{NORM} + C(n\nu\varepsilon + {SUM}\xi_i)")
        dual = FormulaLine("maximise", rf"{SUM}y_i a_i - {HALF_DOUBLE_SUM} a_i a_j K(x_i, x_j)")
        return [primal, context.f_line], [dual, context.kernel_line]


EXTRA_KERNELS = (RationalQuadratic,)
EXTRA_FORMULATIONS = (NuSVC, NuSVR)
