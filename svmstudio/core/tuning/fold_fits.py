"""Fits every cell of a grid without each fold in turn. Cells with the same kernel share one K wherever they can."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from svmstudio.core.arrays import Matrix
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.tuning.grid import Cell, Grid
from svmstudio.core.tuning.scores import RowPredictions
from svmstudio.core.tuning.sweep import ParameterSweep, SweptModel
from svmstudio.core.tuning.validation import Folds


class FoldResult(NamedTuple):
    cell: Cell
    part: int
    """The place among the `scored_parts`."""
    predictions: RowPredictions | None
    """Of the part's rows. None if a fit has no solution; the cell then has no further results."""


class FoldFits:
    def __init__(self, folds: Folds, grid: Grid, cancelled: Callable[[], bool] | None = None) -> None:
        self._folds = folds
        self._grid = grid
        self._cancelled = cancelled or (lambda: False)
        self.progress = 0.0
        self.gammas: dict[int, float] = {}
        """By fold: the γ that it derived, where the folds derive their own."""
        self.refitted = 0
        """How many rows leave-one-out has fitted a model without."""

    def results(self) -> Iterator[FoldResult | None]:
        """Yield each result, and None whenever only the `progress` has changed. It ends early if it is cancelled."""
        by_kernel: dict[Kernel, list[Cell]] = {}
        for cell in self._grid.simplest_first:
            by_kernel.setdefault(self._grid.settings_at(cell, self._folds.settings).kernel, []).append(cell)
        run = self._leaving_one_out if self._folds.method == "loo" else self._by_fold
        for index, cells in enumerate(by_kernel.values()):
            for share, result in run(cells):
                if self._cancelled():
                    return
                self.progress = (index + share) / (len(by_kernel) + 1e-9)
                yield result
        self.progress = 1.0
        yield None

    def _by_fold(self, cells: list[Cell]) -> Iterator[tuple[float, FoldResult]]:
        """Yield the results of cells with one kernel, each with the share of them that is done."""
        folds = self._folds
        formulations = {cell: self._grid.settings_at(cell, folds.settings).formulation for cell in cells}
        sweep = None
        for fold in range(folds.count):
            part = folds.part(fold)
            sweep = self._sweep_of_fold(fold, cells[0], sweep)
            waiting = dict(formulations)
            for index, (cell, model) in enumerate(zip(waiting, sweep.over(waiting.values(), part), strict=True)):
                if model is None:
                    del formulations[cell]
                predictions = model.predictions(folds.data).taking(part) if model else None
                yield (fold + (index + 1) / len(waiting)) / folds.count, FoldResult(cell, fold, predictions)

    def _leaving_one_out(self, cells: list[Cell]) -> Iterator[tuple[float, FoldResult | None]]:
        """As `_by_fold`. Each fit starts from the model of all the rows, and is skipped where it would be the same."""
        folds = self._folds
        nothing = np.zeros(folds.count, bool)
        data, settings = folds.learnt_without(nothing)
        whole = ParameterSweep(data, self._grid.settings_at(cells[0], settings), self._cancelled)
        formulations = [self._grid.settings_at(cell, settings).formulation for cell in cells]
        models: dict[Cell, SweptModel] = {}
        for cell, model in zip(cells, whole.over(formulations, nothing), strict=True):
            if model:
                models[cell] = model
            yield 0, None if model else FoldResult(cell, 0, None)
        f: dict[Cell, Matrix] = {cell: model.f for cell, model in models.items()}
        needed = {cell: whole.depends_on(model) for cell, model in models.items()}
        for row in range(folds.count if models else 0):
            sweep = whole if folds.learn_nothing else self._sweep_of_fold(row, cells[0], whole)
            waiting = [cell for cell in models if sweep is not whole or needed[cell][row]]
            self.refitted += bool(waiting)
            for cell in waiting:
                start = models[cell]
                if sweep is whole:
                    model = whole.without_row(start, row)
                else:
                    model = sweep.fit(start.formulation, folds.part(row), start)
                if model:
                    f[cell][row] = [machine.f[row] for machine in model.machines]
                else:
                    del models[cell]
                yield row / folds.count, None if model else FoldResult(cell, 0, None)
        for cell, model in models.items():
            yield 1, FoldResult(cell, 0, RowPredictions.of(folds.data, f[cell], model.sides))

    def _sweep_of_fold(self, fold: int, cell: Cell, last: ParameterSweep | None) -> ParameterSweep:
        """Return a sweep with the cell's kernel and what the fold learns. That is the `last` one if K is the same."""
        data, settings = self._folds.learnt(fold)
        settings = self._grid.settings_at(cell, settings)
        if settings.gamma_is_derived and settings.kernel.gamma_rule and settings.gamma:
            self.gammas[fold] = settings.gamma
        return last if last and last.suits(data, settings) else ParameterSweep(data, settings, self._cancelled)
