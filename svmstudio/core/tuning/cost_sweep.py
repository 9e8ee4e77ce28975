"""Many fits with one kernel, for cross-validation: shared rows of K, warm starts, and no `Solution`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from svmstudio.core.arrays import Mask, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.dual import Dual
from svmstudio.core.machine.verdicts import is_solved
from svmstudio.core.settings import Settings
from svmstudio.core.solver.control import Cancelled, SolveControl
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.solve import solve
from svmstudio.core.solver.state import SolverState


class CostSweep:
    """The settings' own cost, budget and hard margin are not used."""

    def __init__(self, data: Dataset, settings: Settings, should_stop: Callable[[], bool] | None = None) -> None:
        self._data = data
        self._cost_form = settings.cost_form.with_cost(1.0)
        self._control = SolveControl(should_stop)
        with np.errstate(all="ignore"):
            points = settings.fitted_space(data.x)
            sums_to_zero = self._cost_form.dual(data).sums_to_zero
            self._gram = Gram.of(settings.kernel, points, self._control.poll, sums_to_zero=sums_to_zero)

    def over_costs(self, costs: Iterable[float], held_out: Mask) -> Iterator[Vector | None]:
        """Yield f at every row for each cost, fitted without the `held_out` rows; None where the KKT check fails.

        Rising costs are quickest. A solve that `should_stop` ends gives None too, and the next cost is tried.
        """
        data = replace(self._data, test=self._data.test | held_out)
        with np.errstate(all="ignore"):
            is_solvable = self._cost_form.missing_points(data) is None and not self._gram.overflows
            dual = self._cost_form.dual(data)
        state = None
        for cost in costs:
            state = self._solved(dual.at_cost(cost), state) if is_solvable else None
            yield self._cost_form.decision_values(dual, state.f()) if state else None

    def _solved(self, dual: Dual, last: SolverState | None) -> SolverState | None:
        # With an indefinite kernel, a warm start could end at another KKT point than a fit of the same cell does.
        start = last if self._gram.kernel.is_definite else None
        with np.errstate(all="ignore"):
            try:
                state, _ = solve(self._gram, dual, start, self._control, commit=False)
            except Cancelled:
                return None
            return state if is_solved(state) else None
