"""Fitting one machine, cold or from the last one."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.dual import Dual
from svmstudio.core.features import Features
from svmstudio.core.findings import Verdict
from svmstudio.core.formulations.base import CostForm, Formulation
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.machine import verdicts
from svmstudio.core.machine.notes import hard_margin_cost, not_unique, separable_but_misclassified
from svmstudio.core.machine.solution import StatedProblem
from svmstudio.core.machine.uniqueness import least_norm
from svmstudio.core.machine.warm_solver import WarmSolver
from svmstudio.core.model import Machine
from svmstudio.core.settings import Settings
from svmstudio.core.solver.budget import BudgetError, BudgetSolution, solve_for_budget
from svmstudio.core.solver.control import Cancelled, SolveControl
from svmstudio.core.solver.finish import snap_to_bounds
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.solve import Solved, solve
from svmstudio.core.solver.starts.warm import serves_as_start
from svmstudio.core.solver.state import Outcome, SolverState

MOST_VARIABLES_PER_ROW = 4


def cost_of_hard_margin(data: Dataset, settings: Settings) -> float | None:
    """Return the least C at which a classifier's soft margin is the hard one, or None if a short solve finds none."""
    if data.task != "classify" or settings.formulation.missing_points(data):
        return None
    with np.errstate(all="ignore"):
        control = SolveControl()
        dual = settings.cost_form.dual(data)
        gram = Gram.of(settings.kernel, settings.fitted_space(data.x), control.poll, sums_to_zero=dual.sums_to_zero)
        return None if gram.overflows else hard_margin_cost(gram, dual, control)


class MachineFitter:
    """Fits one problem after another, each from the solution of the last. Rows are matched by their ids."""

    def __init__(self, *, diagnose: bool = True) -> None:
        """Without `diagnose`, a machine has any optimal μ, and no costly notes."""
        self._diagnose = diagnose
        self._control = SolveControl()
        self._solver = WarmSolver(self._control)
        """It solves the dual of the cost form."""
        self._own_solver = WarmSolver(self._control)
        """It solves the dual of a formulation that is no cost form."""
        self._problem: StatedProblem
        self._last_dual: tuple[Dataset, Formulation, Dual] | None = None

    def fit(
        self,
        data: Dataset,
        settings: Settings,
        *,
        commit: bool = True,
        should_stop: Callable[[], bool] | None = None,
        on_progress: Callable[[Machine], None] | None = None,
        time_limit: float | None = None,
        step_limit: int | None = None,
        start: Vector | None = None,
    ) -> Machine:
        """Return the machine. A committed one depends on the data and settings alone, not on earlier fits.

        Without `commit` it is KKT-checked, but lacks the costly diagnostics. When `time_limit` or `step_limit` runs
        out the result is a PREVIEW, and when `should_stop` says so it is STOPPED. The next call resumes either.
        `on_progress` is given previews during a long solve. `start` holds feasible multipliers of a cost form, to use
        in place of the last.
        """
        settings.check_suits(data)
        if finding := settings.formulation.missing_points(data):
            return Machine(Verdict.NEEDS_POINTS, finding)

        def report(state: SolverState) -> None:
            # Until a formulation's own dual is solved, there is no cost form and so nothing to draw.
            has_cost_form = isinstance(settings.formulation, CostForm) or state is self._solver.state
            if on_progress and has_cost_form:
                on_progress(self._timed(verdicts.unfinished(state, self._problem, cancelled=False)))

        self._problem = StatedProblem(data, settings, settings.cost_form)
        self._control.begin(should_stop, report if on_progress else None, time_limit, step_limit)
        # Overflow is expected of some problems, and is caught where it matters by testing for finite results.
        with np.errstate(all="ignore"):
            try:
                points = settings.fitted_points(data.x, data.ids)
                if isinstance(settings.formulation, CostForm):
                    return self._fit_cost_form(data, points, commit, start)
                return self._fit_through_cost_form(data, points, commit)
            except Cancelled:
                self._control.begin()
                return verdicts.unfinished(self._solver.state, self._problem, cancelled=True)

    def has_start_for(self, kernel: Kernel) -> bool:
        """Return whether the last solution can serve as a start with this kernel."""
        state = self._solver.state
        return state is not None and serves_as_start(state, kernel)

    def shrink_caches(self, sharers: int) -> None:
        """Keep no more rows of K than this fitter's part, where so many fitters are kept at once."""
        for solver in (self._solver, self._own_solver):
            if solver.state:
                solver.state.gram.shrink_cache(sharers)

    def _fit_cost_form(self, data: Dataset, points: Features, commit: bool, start: Vector | None) -> Machine:
        solver = self._solver
        kernel = self._problem.settings.kernel
        cost_form = self._problem.cost_form
        dual = self.dual_of(data, cost_form)
        # With a budget or an indefinite kernel, where a solve ends can depend on where it begins.
        depends_on_start = cost_form.is_budgeted or not kernel.is_definite
        if (commit and depends_on_start) or (cost_form.is_budgeted and not kernel.is_definite):
            solver.state = None
        carried = dual.at_cost(solver.state.dual.cost) if solver.state and cost_form.is_budgeted else dual
        gram = solver.carry_over(kernel, points, data.ids, carried)
        if gram.overflows:
            solver.state = None
            self._problem.settings.check_kernel_values(points, data.ids)
            return verdicts.OVERFLOWED
        if start is not None:
            solver.state = SolverState.at(gram, dual, start)
        if cost_form.is_budgeted:
            state, outcome, is_flat = self._solve_for_budget(cost_form.budget, gram, dual)
            machine = self._judged(Solved(state, outcome), commit, is_flat=is_flat)
            if machine.verdict is Verdict.NOT_SEPARABLE:
                raise BudgetError(0, 0)
            return machine
        return self._judged(solver.solve_reproducibly(gram, with_unit(dual, gram), commit=commit), commit)

    def _fit_through_cost_form(self, data: Dataset, points: Features, commit: bool) -> Machine:
        """Solve the formulation's own dual, then check its solution as that of the equivalent cost form."""
        settings = self._problem.settings
        solver = self._own_solver
        self._solver.state = None
        dual = self.dual_of(data, settings.formulation)
        if commit and not settings.kernel.is_definite:
            solver.state = None
        own_points = points if dual.rows is None else features.take_rows(points, dual.rows)
        gram = solver.carry_over(settings.kernel, own_points, _variable_ids(data.ids, dual.rows), dual)
        if gram.overflows:
            solver.state = None
            settings.check_kernel_values(points, data.ids)
            return verdicts.OVERFLOWED
        dual = with_unit(dual, gram)
        state, outcome = solver.solve_reproducibly(gram, dual, commit=commit)
        if outcome is Outcome.PAUSED:
            return verdicts.unfinished(None, self._problem, cancelled=False)
        if not verdicts.is_solved(state):
            solver.state = None
            return verdicts.stalled_without_solution(state)
        if commit:
            state = snap_to_bounds(state, self._control)
        equivalent = settings.formulation.equivalent(dual, state.a, state.intercepts())
        if equivalent is None:
            raise settings.formulation.why_no_equivalent(data, partial(self._shares_at, data, points, dual.unit))
        cost_form, a = equivalent
        self._problem = StatedProblem(data, settings, cost_form)
        dual = cost_form.dual(data)
        gram = self._solver.carry_over(settings.kernel, points, data.ids, dual)
        state = SolverState(gram, dual, np.clip(a, dual.low, dual.high), np.zeros(len(a)))
        state.refresh()
        self._solver.state = state
        if verdicts.is_solved(state):
            # Further steps could move to another optimum of the cost form, which the own dual does not share.
            return self._described(Solved(state, Outcome.CONVERGED), commit)
        return self._judged(self._solver.solve(gram, dual, commit=commit), commit)

    def _shares_at(self, data: Dataset, points: Features, unit: float, scaled_cost: float) -> Vector:
        """Return a/C for the cost form at C = scaled_cost / unit."""
        dual = self._problem.cost_form.with_cost(scaled_cost / unit).dual(data)
        gram = Gram.of(self._problem.settings.kernel, points, self._control.poll, sums_to_zero=dual.sums_to_zero)
        self._control.keep_only_cancel()
        return solve(gram, dual, None, self._control, commit=False).state.a / dual.cost

    def _solve_for_budget(self, budget: float, gram: Gram, dual: Dual) -> BudgetSolution:
        solver = self._solver
        guess = solver.state.dual.cost if solver.state and not solver.state.dual.is_hard else None
        try:
            return solve_for_budget(
                budget, gram, dual, lambda cost: solver.solve(gram, dual.at_cost(cost), commit=True), guess
            )
        except BudgetError:
            # The search ended at a C too large to start from.
            solver.state = None
            raise

    def _judged(self, solved: Solved, commit: bool, *, is_flat: bool = False) -> Machine:
        """Return the machine for the solver's result, and keep that as the next start if it is a good one."""
        state, outcome = solved
        if outcome is Outcome.UNBOUNDED or (outcome is Outcome.STALLED and verdicts.accepted_tolerance(state) is None):
            self._solver.state = None
        elif commit and outcome is not Outcome.PAUSED:
            state = snap_to_bounds(state, self._control)
            self._solver.state = state
        return self._described(Solved(state, outcome), commit, is_flat=is_flat)

    def _described(self, solved: Solved, commit: bool, *, is_flat: bool = False) -> Machine:
        state, outcome = solved
        machine = self._timed(verdicts.judge(state, outcome, self._problem, is_flat=is_flat))
        if commit and self._diagnose and machine.solved:
            self._control.keep_only_cancel()
            # The fit is done, and a Cancel now costs only the diagnostics.
            with suppress(Cancelled):
                machine = self._diagnosed(machine, state, is_flat)
        return machine

    def _diagnosed(self, machine: Machine, state: SolverState, is_flat: bool) -> Machine:
        """Return the machine with the μ of least norm and the costly notes. The solver keeps its own, sparser μ."""
        if machine.verdict is Verdict.STATIONARY or not machine.solution:
            return machine
        solution = machine.solution
        is_unique, shortest = least_norm(state)
        notes = []
        if shortest is not state and self._may_show(shortest, state):
            shortest = snap_to_bounds(shortest, self._control)
            judged = verdicts.judge(shortest, Outcome.CONVERGED, self._problem, is_flat=is_flat)
            if judged.solution and judged.verdict in (machine.verdict, Verdict.OPTIMAL):
                solution = judged.solution
                notes.append(not_unique(state))
        if is_unique is False and not notes:
            is_unique = None
        has_boundary = solution.cost_form.task == "classify" and not is_flat
        if has_boundary and (note := separable_but_misclassified(state, solution.errors, self._control)):
            notes.append(note)
        return replace(machine, solution=replace(solution, mu_unique=is_unique, notes=(*solution.notes, *notes)))

    def _may_show(self, other: SolverState, solved: SolverState) -> bool:
        """Return whether other optimal multipliers of the cost form also solve the user's problem. A ν fixes Σ|a|."""
        is_own_problem = self._problem.cost_form is self._problem.settings.formulation
        return is_own_problem or math.isclose(np.abs(other.a).sum(), np.abs(solved.a).sum(), rel_tol=1e-9)

    def dual_of(self, data: Dataset, formulation: Formulation) -> Dual:
        """Return the dual, which is the very same one as long as points only move."""
        if self._last_dual:
            last_data, last_formulation, dual = self._last_dual
            same_rows = last_data.y is data.y and last_data.test is data.test and last_data.weights is data.weights
            if same_rows and last_formulation == formulation:
                return dual
        dual = formulation.dual(data)
        self._last_dual = (data, formulation, dual)
        return dual

    def _timed(self, machine: Machine) -> Machine:
        seconds = time.perf_counter() - self._control.started
        return replace(machine, solve_seconds=seconds, step_count=self._control.step_count)


def with_unit(dual: Dual, gram: Gram) -> Dual:
    """Return the dual with its tolerances in the units of K and the weights, if nothing else sets the size of f."""
    if not dual.is_homogeneous:
        return dual
    unit = gram.typical_entry(dual.training) * float(dual.weights.sum() / np.count_nonzero(dual.training))
    return dual if unit == dual.unit else replace(dual, unit=unit)


def _variable_ids(ids: Indices, rows: Indices | None) -> Indices:
    """Return a rising number for each variable, from its point's number and its place among that point's variables."""
    if rows is None:
        return ids * MOST_VARIABLES_PER_ROW
    return ids[rows] * MOST_VARIABLES_PER_ROW + np.arange(len(rows)) - np.searchsorted(rows, rows)
