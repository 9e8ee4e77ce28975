"""Fits every cell of a grid without each fold in turn, as tasks that two cores can share."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial

from svmstudio.core.kernels.base import Kernel
from svmstudio.core.tuning.fold_task import FoldResult, FoldTask, task_steps
from svmstudio.core.tuning.grid import Cell, Grid
from svmstudio.core.tuning.scores import RowPredictions
from svmstudio.core.tuning.validation import Folds
from svmstudio.core.two_cores import process_helper, shared_results

# Fewer kernels than this would not keep two cores busy, so their folds are cut into two halves.
ENOUGH_KERNELS = 4
# Each half computes its own K. Where the folds would have shared one, that pays only above so many rows times cells.
MOST_UNCUT = 2000


class FoldFits:
    def __init__(self, folds: Folds, grid: Grid, cancelled: Callable[[], bool] | None = None) -> None:
        self._folds = folds
        self._grid = grid
        self._cancelled = cancelled or (lambda: False)
        self.progress = 0.0
        self.gammas: dict[int, float] = {}
        """By fold: the γ that it derived, where the folds derive their own."""
        self._refitted_folds: set[int] = set()

    @property
    def refitted(self) -> int:
        """How many rows leave-one-out has fitted a model without."""
        return len(self._refitted_folds)

    def results(self) -> Iterator[FoldResult | None]:
        """Yield each result, and None whenever only the `progress` has changed. It ends early if it is cancelled.

        The results come in any order, and one may come twice.
        """
        tasks = self._tasks()
        shares = [0.0] * len(tasks)
        halves: dict[Cell, dict[int, RowPredictions]] = defaultdict(dict)
        work = partial(task_steps, self._folds, self._grid)
        with closing(shared_results(work, tasks, process_helper(), self._cancelled)) as steps:
            for step in steps:
                if self._cancelled():
                    return
                shares[step.task] = max(shares[step.task], step.share)
                self.progress = sum(shares) / (len(tasks) + 1e-9)
                if step.fold is not None:
                    self._refitted_folds.add(step.fold)
                    self.gammas |= {step.fold: step.gamma} if step.gamma else {}
                result = step.result
                is_half = self._folds.method == "loo" and len(tasks[step.task].folds) < self._folds.count
                if is_half and result and result.predictions:
                    known = halves[result.cell]
                    known[step.task] = result.predictions
                    joined = RowPredictions.joined([known[task] for task in sorted(known)])
                    result = result._replace(predictions=joined) if len(known) == 2 else None
                yield result
        if not self._cancelled():
            self.progress = 1.0
            yield None

    def _tasks(self) -> list[FoldTask]:
        """Return the same tasks on any number of cores, since where a solve starts decides its last digits."""
        folds = self._folds
        by_kernel: dict[Kernel, list[Cell]] = defaultdict(list)
        cells = self._grid.simplest_first
        for cell in cells:
            by_kernel[self._grid.settings_at(cell, folds.settings).kernel].append(cell)
        is_small = folds.learn_nothing and len(folds.data) * len(cells) <= MOST_UNCUT
        every = range(folds.count)
        middle = folds.count if is_small or len(by_kernel) >= ENOUGH_KERNELS else (folds.count + 1) // 2
        pieces = [(own, half) for own in by_kernel.values() for half in (every[:middle], every[middle:]) if half]
        return [FoldTask(number, *piece) for number, piece in enumerate(pieces)]
