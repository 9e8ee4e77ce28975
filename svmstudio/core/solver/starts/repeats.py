"""Equal rows with one label as one variable, whose bound is the sum of theirs."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Vector
from svmstudio.core.dual import Dual
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.state import SolverState

# Merging pays from this many rows, if it leaves no more than this share of them.
FEWEST_ROWS = 300
MOST_LEFT = 0.85


@dataclass(frozen=True, eq=False)
class MergedProblem:
    gram: Gram
    dual: Dual
    variables: Indices
    """The merged variable of each original one."""

    @classmethod
    def of(cls, gram: Gram, dual: Dual) -> Self | None:
        """Return the smaller problem that has the same f, or None if too few rows repeat."""
        if len(gram) < FEWEST_ROWS or not dual.is_capped or (places := features.duplicate_groups(gram.points)) is None:
            return None
        if places.max() > MOST_LEFT * len(places):
            return None
        keys = places
        for values in (dual.p, dual.signs, dual.groups.index):
            if values is not None:
                _, first, keys = np.unique(
                    keys * len(keys) + np.unique(values, return_inverse=True)[1], return_index=True, return_inverse=True
                )
        if len(first) > MOST_LEFT * len(keys):
            return None
        weights = np.bincount(keys, dual.weights).astype(np.float64)
        merged = replace(dual.taking(first, list(dual.groups.totals)), weights=weights)
        return cls(gram.taking(first), merged, keys)

    def spread_over(self, gram: Gram, dual: Dual, merged: SolverState) -> SolverState:
        """Return the original problem's state. Equal rows are filled one after another, so at most one is free."""
        sizes = np.abs(merged.a)[self.variables]
        before = self._costs_before(dual.costs)
        is_full = (np.abs(merged.a) == merged.dual.costs)[self.variables]
        shares = np.where(is_full, dual.costs, np.clip(sizes - before, 0, dual.costs))
        a = np.sign(merged.a)[self.variables] * shares + 0.0
        return SolverState(gram, dual, a, merged.u[self.variables], merged.drift + gram.rounding(a, dual.training))

    def _costs_before(self, costs: Vector) -> Vector:
        """Return, for each original variable, the sum of the costs of the earlier ones that it was merged with."""
        order = np.argsort(self.variables, kind="stable")
        running = np.cumsum(costs[order]) - costs[order]
        before = np.empty(len(costs))
        before[order] = running - running[np.searchsorted(self.variables[order], self.variables[order])]
        return before
