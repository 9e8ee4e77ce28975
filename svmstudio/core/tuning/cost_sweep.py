"""Many fits with one kernel, for cross-validation: shared rows of K, warm starts, and no `Model`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from svmstudio.core import kkt, verdicts
from svmstudio.core.arrays import Mask, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.decision import fitted_space
from svmstudio.core.dual import Dual
from svmstudio.core.settings import Settings
from svmstudio.core.solver.finish import converge
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.iterate import Iterate
from svmstudio.core.solver.start import at_new_bounds, cold_start
from svmstudio.core.solver.watch import Cancelled, Watch


class CostSweep:
    """The settings' own cost, budget and hard margin are not used."""

    def __init__(self, data: Dataset, settings: Settings, should_stop: Callable[[], bool] | None = None) -> None:
        self._data, self._settings = data, replace(settings, hard_margin=False)
        self._watch = Watch()
        self._watch.begin(should_stop)
        with np.errstate(all="ignore"):
            self._gram = Gram(settings.kernel, fitted_space(settings, data.x), self._watch.poll)

    def over_costs(self, costs: Iterable[float], held_out: Mask) -> Iterator[Vector | None]:
        """Yield f at every row for each cost, fitted without the `held_out` rows; None where the KKT check fails.

        Rising costs are quickest. A solve that `should_stop` ends gives None too, and the next cost is tried.
        """
        data = replace(self._data, test=self._data.test | held_out)
        with np.errstate(all="ignore"):
            hopeless = verdicts.missing_points(data) is not None or self._gram.overflows
            dual = Dual.of(data, self._settings)
        it = None
        for cost in costs:
            try:
                with np.errstate(all="ignore"):
                    it = None if hopeless else self._solved(dual.at_cost(cost), it)
            except Cancelled:
                it = None
            yield kkt.decision_values(dual, it.u, kkt.midpoint(*it.fences())) + dual.offset if it else None

    def _solved(self, dual: Dual, last: Iterate | None) -> Iterate | None:
        # With an indefinite kernel, a warm start could end at another KKT point than a fit of the same cell does.
        if last and self._gram.kernel.always_definite:
            it = at_new_bounds(self._gram, dual, last.a, last.u, last.dual.bounds, last.dual.cost, last.drift)
        else:
            it = cold_start(self._gram, dual, self._watch)
        converge(it, self._watch, commit=False)
        return it if verdicts.accepted_tolerance(it) is not None and kkt.is_balanced(it.a) else None
