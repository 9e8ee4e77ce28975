"""Fitting a model, cold or from the last one."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from svmstudio.core import verdicts
from svmstudio.core.arrays import Indices, Mask, Vector
from svmstudio.core.budget import Spent, spend
from svmstudio.core.dataset import Dataset, Task
from svmstudio.core.decision import fitted_space
from svmstudio.core.dual import Dual
from svmstudio.core.errors import SettingError
from svmstudio.core.model import Model, Verdict
from svmstudio.core.notes import hard_margin_cost, not_unique, separable_but_misclassified
from svmstudio.core.settings import Settings
from svmstudio.core.solver.descent import Outcome
from svmstudio.core.solver.finish import converge, without_dust
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.iterate import Iterate
from svmstudio.core.solver.start import at_new_bounds, cold_start, warm_start
from svmstudio.core.solver.watch import Cancelled, Watch
from svmstudio.core.uniqueness import least_norm

# Where f varies by less than this, the KKT tolerance leaves μ loose enough to remember where the solve began.
FAINT = 1e-4


def fit(data: Dataset, settings: Settings, *, diagnose: bool = True) -> Model:
    """Return the model for this data, solved cold. Without `diagnose` it has any optimal μ, and no costly notes."""
    return Fitter(diagnose=diagnose).fit(data, settings)


def cost_of_hard_margin(data: Dataset, settings: Settings) -> float | None:
    """Return the least C at which the soft margin is the hard one, or None if a bounded effort finds no hard margin."""
    if verdicts.missing_points(data):
        return None
    with np.errstate(all="ignore"):
        watch = Watch()
        gram = Gram(settings.kernel, fitted_space(settings, data.x), watch.poll)
        return None if gram.overflows else hard_margin_cost(gram, Dual.of(data, settings), watch)


class Fitter:
    """Fits one problem after another, each from the solution of the last. Rows are matched by their ids."""

    def __init__(self, *, diagnose: bool = True) -> None:
        self._diagnose = diagnose
        self._watch = Watch()
        self._iterate: Iterate | None = None
        self._ids: Indices = np.empty(0, np.int64)
        self._dual: Dual | None = None
        self._dual_key: tuple[Vector, Mask, Task, Settings] | None = None

    def fit(
        self,
        data: Dataset,
        settings: Settings,
        *,
        commit: bool = True,
        should_stop: Callable[[], bool] | None = None,
        on_progress: Callable[[Model], None] | None = None,
        time_limit: float | None = None,
    ) -> Model:
        """Return the model. A committed one depends on the data and settings alone, not on earlier fits.

        Without `commit` it is a step of a drag: KKT-checked, but without the costly diagnostics. When `time_limit`
        runs out the result is a PREVIEW, and when `should_stop` says so it is STOPPED. The next call resumes either.
        `on_progress` is given previews during a long solve.
        """
        if model := verdicts.missing_points(data):
            return model

        def report(it: Iterate) -> None:
            if on_progress:
                on_progress(self._timed(verdicts.unfinished(it, settings, cancelled=False)))

        self._watch.begin(should_stop, report if on_progress else None, time_limit)
        # Overflow is expected of some problems, and is caught where it matters by testing for finite results.
        with np.errstate(all="ignore"):
            try:
                return self._fit(data, settings, commit)
            except Cancelled:
                self._watch.begin()
                return verdicts.unfinished(self._iterate, settings, cancelled=True)

    def _fit(self, data: Dataset, settings: Settings, commit: bool) -> Model:
        points, dual = fitted_space(settings, data.x), self._dual_of(data, settings)
        budgeted, indefinite = settings.is_budgeted, not settings.kernel.always_definite
        old, self._iterate = self._iterate, None
        # With a budget or an indefinite kernel, where a solve ends can depend on where it begins.
        if old and not (commit and (budgeted or indefinite)) and not (budgeted and indefinite):
            carried = dual.at_cost(old.dual.cost) if budgeted else dual
            self._iterate = warm_start(old, self._sources(data.ids), settings.kernel, points, carried)
        self._ids, warm = data.ids, self._iterate
        gram = warm.gram if warm else Gram(settings.kernel, points, self._watch.poll)
        if gram.overflows:
            self._iterate = None
            return verdicts.overflowed(settings)
        if budgeted:
            it, outcome, flat = self._spend(settings.budget, gram, dual)
        else:
            (it, outcome), flat = self._solve(gram, dual, commit), False
            if warm and not _is_settled(it, outcome, commit):
                self._iterate = None
                it, outcome = self._solve(Gram(settings.kernel, points, self._watch.poll), dual, commit)
        if outcome is Outcome.UNBOUNDED or (outcome is Outcome.STALLED and verdicts.accepted_tolerance(it) is None):
            self._iterate = None
        elif commit and outcome is not Outcome.PAUSED:
            it = self._iterate = without_dust(it, self._watch)
        model = self._timed(verdicts.judge(it, outcome, settings, flat=flat))
        if commit and self._diagnose and model.solved:
            self._watch.quieten()
            # The fit is done, and a Cancel now costs only the diagnostics.
            with suppress(Cancelled):
                model = self._diagnosed(model, it, settings, flat)
        return model

    def _diagnosed(self, model: Model, it: Iterate, settings: Settings, flat: bool) -> Model:
        """Return the model with the μ of least norm and the costly notes. Warm starts keep the solver's sparser μ."""
        if model.verdict is Verdict.STATIONARY or not model.solution:
            return model
        solution = model.solution
        unique, shown = least_norm(it)
        notes = []
        if shown is not it:
            least = verdicts.judge(without_dust(shown, self._watch), Outcome.CONVERGED, settings, flat=flat)
            if least.solution and least.verdict in (model.verdict, Verdict.OPTIMAL):
                solution, notes = least.solution, [not_unique(it)]
        if unique is False and not notes:
            unique = None
        if not flat and (note := separable_but_misclassified(it, solution.errors, self._watch)):
            notes.append(note)
        return replace(model, solution=replace(solution, mu_unique=unique, notes=(*solution.notes, *notes)))

    def _solve(self, gram: Gram, dual: Dual, commit: bool) -> tuple[Iterate, Outcome]:
        it = self._iterate
        if it is None or it.dual.hard != dual.hard:
            it = cold_start(gram, dual, self._watch)
        elif it.dual is not dual:
            it = at_new_bounds(gram, dual, it.a, it.u, it.dual.bounds, it.dual.cost, it.drift)
        self._iterate = it
        return it, converge(it, self._watch, commit=commit)

    def _spend(self, budget: float, gram: Gram, dual: Dual) -> Spent:
        guess = self._iterate.dual.cost if self._iterate and not self._iterate.dual.hard else None
        try:
            return spend(budget, gram, dual, lambda cost: self._solve(gram, dual.at_cost(cost), commit=True), guess)
        except SettingError:
            # The search ended at a C too large to start from.
            self._iterate = None
            raise

    def _dual_of(self, data: Dataset, settings: Settings) -> Dual:
        """Return the dual, which is the very same one as long as points only move."""
        key = self._dual_key
        if not (self._dual and key and key[0] is data.y and key[1] is data.test and key[2:] == (data.task, settings)):
            self._dual, self._dual_key = Dual.of(data, settings), (data.y, data.test, data.task, settings)
        return self._dual

    def _sources(self, ids: Indices) -> Indices | None:
        """Return each row's place in the last fit, or −1; None if the rows are the same."""
        if ids is self._ids or np.array_equal(ids, self._ids):
            return None
        places = np.minimum(np.searchsorted(self._ids, ids), len(self._ids) - 1)
        return np.where(self._ids[places] == ids, places, -1)

    def _timed(self, model: Model) -> Model:
        return replace(model, solve_seconds=time.perf_counter() - self._watch.started)


def _is_settled(it: Iterate, outcome: Outcome, commit: bool) -> bool:
    """Return whether a warm solve's result stands, or must be repeated cold to be sure that history left no mark."""
    if outcome is Outcome.PAUSED or (not commit and outcome is Outcome.UNBOUNDED):
        return True
    if not commit:
        return verdicts.accepted_tolerance(it) is not None
    return outcome is Outcome.CONVERGED and float(np.ptp(it.u)) > FAINT * it.dual.unit
