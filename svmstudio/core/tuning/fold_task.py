"""One task of cross-validation: the cells with one kernel, in some folds. They share one K wherever they can."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from svmstudio.core.arrays import Matrix
from svmstudio.core.tuning.grid import Cell, Grid
from svmstudio.core.tuning.scores import RowPredictions
from svmstudio.core.tuning.sweep import ParameterSweep, SweptModel
from svmstudio.core.tuning.trends import Trends
from svmstudio.core.tuning.validation import Folds


class FoldTask(NamedTuple):
    number: int
    cells: list[Cell]
    """From the simplest model on."""
    folds: range


class FoldResult(NamedTuple):
    cell: Cell
    part: int
    """The place among the `scored_parts`."""
    predictions: RowPredictions | None
    """Of the part's rows. None if a fit has no solution; the task then fits that cell no more."""


class TaskStep(NamedTuple):
    """What one fit adds to its task."""

    task: int
    share: float
    """How much of the task is done."""
    result: FoldResult | None
    fold: int | None = None
    """The fold that the fit left out."""
    gamma: float | None = None
    """The γ that this fold derived, if it derived its own."""


def task_steps(folds: Folds, grid: Grid, task: FoldTask, cancelled: Callable[[], bool]) -> Iterator[TaskStep]:
    """Yield a step after every fit. Leave-one-out has one result for each cell, with the task's rows."""
    run = _TaskRun(folds, grid, task, cancelled)
    return run.leaving_one_out() if folds.method == "loo" else run.by_fold()


class _TaskRun:
    def __init__(self, folds: Folds, grid: Grid, task: FoldTask, cancelled: Callable[[], bool]) -> None:
        self._folds = folds
        self._grid = grid
        self._task = task
        self._cancelled = cancelled
        self._gamma: float | None = None

    def by_fold(self) -> Iterator[TaskStep]:
        folds = self._folds
        formulations = {cell: self._grid.settings_at(cell, folds.settings).formulation for cell in self._task.cells}
        sweep = None
        trends = Trends()
        for fold in self._task.folds:
            part = folds.part(fold)
            sweep = self._sweep_of_fold(fold, sweep)
            waiting = dict(formulations)
            models = sweep.over(waiting.values(), part, trends)
            for index, (cell, model) in enumerate(zip(waiting, models, strict=True)):
                if model is None:
                    del formulations[cell]
                predictions = model.predictions(folds.data, part.nonzero()[0]) if model else None
                yield self._step(fold, (index + 1) / len(waiting), FoldResult(cell, fold, predictions))

    def leaving_one_out(self) -> Iterator[TaskStep]:
        """Each fit starts from the model of all the rows, and is skipped where it would be the same."""
        folds = self._folds
        number, cells, rows = self._task
        nothing = np.zeros(folds.count, bool)
        data, settings = folds.learnt_without(nothing)
        whole = ParameterSweep(data, self._grid.settings_at(cells[0], settings), self._cancelled)
        formulations = [self._grid.settings_at(cell, settings).formulation for cell in cells]
        models: dict[Cell, SweptModel] = {}
        for cell, model in zip(cells, whole.over(formulations, nothing), strict=True):
            if model:
                models[cell] = model
            yield TaskStep(number, 0, None if model else FoldResult(cell, 0, None))
        f: dict[Cell, Matrix] = {cell: model.f for cell, model in models.items()}
        needed = {cell: whole.depends_on(model) for cell, model in models.items()}
        for row in rows:
            if not models:
                return
            sweep = whole if folds.learn_nothing else self._sweep_of_fold(row, whole)
            for cell in [cell for cell in models if sweep is not whole or needed[cell][row]]:
                start = models[cell]
                if sweep is whole:
                    model = whole.without_row(start, row)
                else:
                    model = sweep.fit(start.formulation, folds.part(row), start)
                if model:
                    f[cell][row] = [machine.f[row] for machine in model.machines]
                else:
                    del models[cell]
                yield self._step(row, 0, None if model else FoldResult(cell, 0, None))
        for cell, model in models.items():
            predictions = RowPredictions.of(folds.data, f[cell], model.sides, np.array(rows))
            yield TaskStep(number, 1, FoldResult(cell, 0, predictions))

    def _step(self, fold: int, share_of_fold: float, result: FoldResult | None) -> TaskStep:
        number, _, folds = self._task
        return TaskStep(number, (fold - folds.start + share_of_fold) / len(folds), result, fold, self._gamma)

    def _sweep_of_fold(self, fold: int, last: ParameterSweep | None) -> ParameterSweep:
        """Return a sweep with the task's kernel and what the fold learns. That is the `last` one if K is the same."""
        data, settings = self._folds.learnt(fold)
        settings = self._grid.settings_at(self._task.cells[0], settings)
        self._gamma = settings.gamma if settings.gamma_is_derived and settings.kernel.gamma_rule else None
        return last if last and last.suits(data, settings) else ParameterSweep(data, settings, self._cancelled)
