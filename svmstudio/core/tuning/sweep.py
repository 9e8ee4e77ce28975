"""Many fits with one kernel, for cross-validation: shared rows of K, warm starts, and no `Solution`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import ALL, Mask, Matrix, Rows, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.dual import Dual
from svmstudio.core.formulations.base import CostForm, Formulation
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.nu import NuRangeError
from svmstudio.core.machine.fitter import with_unit
from svmstudio.core.machine.verdicts import is_solved
from svmstudio.core.multiclass import Sides, machine_sides, rows_of_machine, two_class_data, two_class_settings
from svmstudio.core.settings import Settings
from svmstudio.core.solver.budget import BudgetError, solve_for_budget
from svmstudio.core.solver.control import Cancelled, SolveControl
from svmstudio.core.solver.finish import snap_to_bounds
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.solve import Solved, solve
from svmstudio.core.solver.starts.expected import can_expect, expected_start
from svmstudio.core.solver.starts.pairs import pair_start_from
from svmstudio.core.solver.state import SolverState
from svmstudio.core.tuning.scores import RowPredictions
from svmstudio.core.tuning.time_limit import TimeLimit
from svmstudio.core.tuning.trends import Trend, Trends


@dataclass(frozen=True, eq=False)
class SweptMachine:
    f: Vector
    """At every row, held out or not."""
    state: SolverState
    """The solution of the formulation's own dual."""

    @cached_property
    def depends_on(self) -> Mask:
        """The rows without which f may differ: the support vectors, or every row if no free one fixes β₀."""
        return self.state.a != 0 if self.state.free().any() else self.state.dual.training


@dataclass(frozen=True, eq=False)
class SweptModel:
    formulation: Formulation
    machines: list[SweptMachine]
    sides: list[Sides]
    """Each machine's classes. It is empty unless there are several classes."""

    @property
    def f(self) -> Matrix:
        return np.column_stack([machine.f for machine in self.machines])

    def predictions(self, data: Dataset, rows: Rows = ALL) -> RowPredictions:
        return RowPredictions.of(data, self.f, self.sides, rows)


class ParameterSweep:
    """Fits any formulation to any of the rows. All its fits, and all their machines, share one K."""

    def __init__(
        self, data: Dataset, settings: Settings, cancelled: Callable[[], bool] | None = None, *, is_timed: bool = True
    ) -> None:
        """The data's own test rows and the settings' own formulation are not used. If timed, a slow fit is given up."""
        self._data = data
        self._settings = settings
        self._time_limit = TimeLimit(len(data), cancelled)
        self._control = SolveControl(self._time_limit if is_timed else cancelled)
        self._grams: dict[int, Gram] = {}
        """K, by the number of a dual's variables: ν-SVR has two for each row."""

    def suits(self, data: Dataset, settings: Settings) -> bool:
        """Return whether this data and these settings have the same K."""
        return settings == self._settings and (data.x is self._data.x or features.are_equal(data.x, self._data.x))

    def over(
        self, formulations: Iterable[Formulation], held_out: Mask, trends: Trends | None = None
    ) -> Iterator[SweptModel | None]:
        """Yield each formulation's `fit`, started from the one before. It is quickest to begin with the simplest.

        `trends` are those of the last fold, and are replaced with this one's.
        """
        trends = trends or Trends()
        data = replace(self._data, test=held_out)
        model = None
        for formulation in formulations:
            model = self._model(formulation, data, model, trends)
            yield model

    def fit(self, formulation: Formulation, held_out: Mask, start: SweptModel | None = None) -> SweptModel | None:
        """Return the model without the `held_out` rows. None if a machine has no solution, or ran out of time.

        The `start` is a model of the same formulation and nearly the same rows. It may come from another sweep.
        """
        return self._model(formulation, replace(self._data, test=held_out), start, None)

    def _model(
        self, formulation: Formulation, data: Dataset, start: SweptModel | None, trends: Trends | None
    ) -> SweptModel | None:
        sides = machine_sides(data, self._settings) if data.is_multiclass else []
        starts = start.machines if start and start.sides == sides else None
        machines = []
        for index, own_sides in enumerate(sides or [None]):
            last = starts[index].state if starts else None
            key = (formulation, own_sides, last is None)
            trend = trends.take(key) if trends else Trend.steady(last) if last else None
            machine = self._machine(formulation, data, own_sides, last, trend)
            if machine is None:
                return None
            if trends:
                trends.add(key, last, machine.state)
            machines.append(machine)
        return SweptModel(formulation, machines, sides)

    def depends_on(self, model: SweptModel) -> Mask:
        """Return the rows whose leaving out may change one of this sweep's models."""
        if not self._keeps_other_terms(model.formulation):
            return np.ones(len(self._data), bool)
        rows: Mask = np.any([machine.depends_on for machine in model.machines], axis=0)
        return rows

    def without_row(self, model: SweptModel, row: int) -> SweptModel | None:
        """Return this sweep's model of all the rows without one row. Only machines that need it are refitted."""
        left_out = np.arange(len(self._data)) == row
        if not self._keeps_other_terms(model.formulation):
            return self.fit(model.formulation, left_out, model)
        data = replace(self._data, test=left_out)
        machines = []
        for index, machine in enumerate(model.machines):
            sides = model.sides[index] if model.sides else None
            refitted: SweptMachine | None = machine
            if machine.depends_on[row]:
                refitted = self._machine(model.formulation, data, sides, machine.state, Trend.steady(machine.state))
            if refitted is None:
                return None
            machines.append(refitted)
        return replace(model, machines=machines)

    def _keeps_other_terms(self, formulation: Formulation) -> bool:
        """Return whether leaving out a row takes just its own term out of a convex problem.

        A ν and balanced weights count the rows, and with an indefinite kernel a fit may end at another KKT point.
        """
        is_balanced = isinstance(formulation, CSVC) and formulation.balanced and not formulation.hard_margin
        return formulation.has_trade_off and not is_balanced and bool(self._settings.kernel.is_definite)

    def _machine(
        self,
        formulation: Formulation,
        data: Dataset,
        sides: Sides | None,
        start: SolverState | None,
        trend: Trend | None,
    ) -> SweptMachine | None:
        if sides:
            formulation = two_class_settings(data, replace(self._settings, formulation=formulation), sides).formulation
            data = _with_other_classes_held_out(data, sides)
        if formulation.missing_points(data):
            return None
        self._time_limit.renew()
        with np.errstate(all="ignore"):
            try:
                state = self._solved(formulation, formulation.dual(data), start, trend)
                f = self._decision_values(formulation, data, state) if state else None
            except (NuRangeError, BudgetError, Cancelled):
                return None
        return SweptMachine(f, state) if state and f is not None and np.isfinite(f).all() else None

    def _decision_values(self, formulation: Formulation, data: Dataset, state: SolverState) -> Vector | None:
        """Return f from the solution of the formulation's own dual, checked as that of its equivalent cost form."""
        if isinstance(formulation, CostForm):
            return formulation.decision_values(state.dual, state.f())
        equivalent = formulation.equivalent(state.dual, state.a, state.intercepts())
        if equivalent is None:
            return None
        cost_form, a = equivalent
        dual = cost_form.dual(data)
        start = SolverState.at(self._gram_for(dual), dual, np.clip(a, dual.low, dual.high))
        checked = start if is_solved(start) else self._solved(cost_form, dual, start)
        return cost_form.decision_values(dual, checked.f()) if checked else None

    def _solved(
        self, formulation: Formulation, dual: Dual, start: SolverState | None, trend: Trend | None = None
    ) -> SolverState | None:
        gram = self._gram_for(dual)
        if gram.overflows:
            return None
        # With an indefinite kernel, a warm start could end at another KKT point than a fit of the same cell does.
        if start and not (gram.kernel.is_definite and start.dual.exponent == dual.exponent):
            start = None
        if start and start.gram is not gram:
            start = SolverState.at(gram, start.dual, start.a)

        def solve_at(cost: float) -> Solved:
            return solve(gram, dual.at_cost(cost), start, self._control, commit=True)

        if isinstance(formulation, CostForm) and formulation.is_budgeted:
            guess = start.dual.cost if start and not start.dual.is_hard else None
            state = solve_for_budget(formulation.budget, gram, dual, solve_at, guess).state
        else:
            start = self._nearer_start(gram, dual, start, trend)
            state = solve(gram, with_unit(dual, gram), start, self._control, commit=False).state
        # A multiplier that misses its bound by rounding would count as free, and fix β₀ at one end of its interval.
        return snap_to_bounds(state, self._control) if is_solved(state) else None

    def _nearer_start(
        self, gram: Gram, dual: Dual, last: SolverState | None, trend: Trend | None
    ) -> SolverState | None:
        """Return a better start than the `last` solution, where there is one."""
        if not can_expect(gram, dual) or (last and not last.dual.is_capped):
            return last
        if trend:
            f = trend.change + (last.f() if last else np.zeros(len(gram)))
            return expected_start(gram, dual, last, f, trend.free_count, self._control)
        # SMO crawls on the linear kernel, whose K has a low rank.
        if last and last.dual.cost != dual.cost and not gram.kernel.is_linear:
            return pair_start_from(last, dual)
        return last

    def _gram_for(self, dual: Dual) -> Gram:
        count = len(dual.p)
        if count not in self._grams:
            points = self._settings.fitted_space(self._data.x)
            points = points if dual.rows is None else features.take_rows(points, dual.rows)
            kernel = self._settings.kernel
            self._grams[count] = Gram.of(kernel, points, self._control.poll, sums_to_zero=dual.sums_to_zero)
        return self._grams[count]


def _with_other_classes_held_out(data: Dataset, sides: Sides) -> Dataset:
    """Return one machine's problem over all the rows, so that every machine shares K and has an f at every row."""
    is_other = np.ones(len(data), bool)
    is_other[rows_of_machine(data, sides)] = False
    return two_class_data(replace(data, test=data.test | is_other), Sides(None, sides.positive))
