"""Many fits with one kernel, for cross-validation: shared rows of K, warm starts, and no `Solution`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Mask, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.dual import Dual
from svmstudio.core.formulations.base import CostForm, Formulation
from svmstudio.core.formulations.nu import NuRangeError
from svmstudio.core.machine.fitter import with_unit
from svmstudio.core.machine.verdicts import is_solved
from svmstudio.core.multiclass import Sides, rows_of_machine, two_class_data, two_class_settings
from svmstudio.core.settings import Settings
from svmstudio.core.solver.control import Cancelled, SolveControl
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.solve import solve
from svmstudio.core.solver.state import SolverState


class ParameterSweep:
    """Varies the formulation's `tuned_parameter`. The settings' own value, budget and hard margin are not used."""

    def __init__(self, data: Dataset, settings: Settings, should_stop: Callable[[], bool] | None = None) -> None:
        self._data = data
        self._settings = settings
        self._control = SolveControl(should_stop)
        self._grams: dict[int, Gram] = {}
        """K, by the number of a dual's variables: ν-SVR has two for each row."""

    def over(self, values: Iterable[float], held_out: Mask, sides: Sides | None = None) -> Iterator[Vector | None]:
        """Yield f at every row for each value, fitted without the `held_out` rows; None where there is no solution.

        With several classes, `sides` says which machine to fit. It is quickest to begin with the simplest model.
        A solve that `should_stop` ends gives None too, and the next value is tried.
        """
        data = replace(self._data, test=self._data.test | held_out)
        settings = self._settings
        if sides:
            settings = two_class_settings(data, settings, sides)
            data = _with_other_classes_held_out(data, sides)
        lacks_points = settings.formulation.missing_points(data) is not None
        state = None
        for value in values:
            formulation = settings.formulation.with_tuned(value)
            with np.errstate(all="ignore"):
                try:
                    state = None if lacks_points else self._solved(formulation.dual(data), state)
                except NuRangeError:
                    state = None
                f = self._decision_values(formulation, data, state) if state else None
            yield f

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
        checked = start if is_solved(start) else self._solved(dual, start)
        return cost_form.decision_values(dual, checked.f()) if checked else None

    def _solved(self, dual: Dual, last: SolverState | None) -> SolverState | None:
        gram = self._gram_for(dual)
        if gram.overflows:
            return None
        # With an indefinite kernel, a warm start could end at another KKT point than a fit of the same cell does.
        start = last if gram.kernel.is_definite else None
        try:
            state, _ = solve(gram, with_unit(dual, gram), start, self._control, commit=False)
        except Cancelled:
            return None
        return state if is_solved(state) else None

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
