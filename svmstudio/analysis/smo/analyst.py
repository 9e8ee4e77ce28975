"""Puts the state after the user's steps in place of the fitted machine, so that the whole window shows it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain, combinations

import numpy as np

from svmstudio.analysis.smo.arithmetic import arithmetic_of, short_fractions
from svmstudio.analysis.smo.dual_plane import DualPlane, paths_of
from svmstudio.analysis.smo.replay import AIM, Replay
from svmstudio.analysis.smo.state import ShownStep, SmoState
from svmstudio.core.errors import StudioError
from svmstudio.core.findings import Finding, Reason, State, Verdict
from svmstudio.core.kkt import OPTIMAL
from svmstudio.core.machine import verdicts
from svmstudio.core.machine.solution import StatedProblem, solution_of
from svmstudio.core.model import Machine, Model
from svmstudio.core.smo.primal import best_primal
from svmstudio.core.smo.solver import why_not_smo
from svmstudio.core.solver.state import Outcome, SolverState
from svmstudio.project.machines import binary_project
from svmstudio.project.project import Project
from svmstudio.project.view import View

# The dual's axes are looked for among the points of this many last steps.
RECENT_STEPS = 50


class SmoAnalyst:
    def __init__(self) -> None:
        self._replay: Replay | None = None
        self._is_definite = True

    @np.errstate(all="ignore")
    def state(self, project: Project, fitted: Model, should_stop: Callable[[], bool]) -> tuple[Model, SmoState | None]:
        """Return the model with the state as its machine, or as its chosen one. Where SMO does not apply, it is kept.

        If `should_stop` cuts the steps short, that machine is a preview.
        """
        sides = project.view.machine
        own = binary_project(project)
        optimum = next((machine for machine in fitted.machines if machine.sides == sides), None)
        if (project.data.is_multiclass and not sides) or not optimum or why_not_smo(own.data, own.settings):
            return fitted, None
        try:
            replay = self._replay_of(own)
        except StudioError:
            return fitted, None
        is_whole = replay.follow(project.view.smo, should_stop)
        count = min(project.view.smo.position, len(replay.solver.steps))
        reader = _StateReader(replay, count, project.view, self._is_definite)
        machine = reader.machine()
        state = reader.described(machine, has_maximum=optimum.verdict is not Verdict.NOT_SEPARABLE)
        if not is_whole:
            machine = Machine(Verdict.PREVIEW, Finding(Reason.OVERTAKEN), machine.solution)
        machine = replace(machine, sides=optimum.sides, rows=optimum.rows)
        return replace(fitted, machines=tuple(machine if each is optimum else each for each in fitted.machines)), state

    def _replay_of(self, project: Project) -> Replay:
        replay = self._replay
        if not (replay and replay.settings == project.settings and replay.data == project.data):
            replay = Replay(project.data, project.settings)
            self._replay = replay
            self._is_definite = verdicts.is_definite_on_data(replay.solver.state) is not False
        return replay


class _StateReader:
    """Reads the state after `count` of a replay's steps."""

    def __init__(self, replay: Replay, count: int, view: View, is_definite: bool) -> None:
        self._replay = replay
        self._solver = replay.solver
        self._count = count
        self._view = view
        self._is_definite = is_definite
        self._state = self._solver.state_after(count)
        self._primal = best_primal(self._state.dual, self._state.a, self._state.u)
        self._intercept = self._platt_intercept()
        self._picked = replay.training_rows(view.selection) if len(view.selection) <= 3 else []

    def machine(self) -> Machine:
        """Return a solved machine only if the same KKT check passes that a fit must pass."""
        state = self._state
        settings = self._replay.settings
        problem = StatedProblem(self._replay.data, settings, settings.cost_form)
        if verdicts.is_solved(state) and (judged := verdicts.judge(state, Outcome.CONVERGED, problem)).solved:
            return judged
        solution = solution_of(
            state, problem, OPTIMAL, is_definite=self._is_definite, is_finished=False, intercept=self._intercept
        )
        if solution:
            states = np.where(solution.states == State.TOUCHING, np.int8(State.OUTSIDE), solution.states)
            solution = replace(solution, states=states, primal_objective=self._primal.objective)
        return Machine(Verdict.STOPPED, Finding(Reason.UNFINISHED, (self._count,)), solution)

    def described(self, machine: Machine, *, has_maximum: bool) -> SmoState:
        state = self._state
        f = state.u + self._intercept
        violations = np.maximum(state.least_f - f, f - state.greatest_f)
        rows = np.flatnonzero((violations > AIM / 2) & (not machine.solved))
        # Rounded, so that points which violate equally are listed by their numbers.
        rows = rows[np.argsort(-violations[rows].round(12), kind="stable")]
        next_rows = None if machine.solved else self._next_rows()
        exact = self._replay.exact.state_after(self._solver.steps[: self._count])
        ids = self._replay.data.ids
        return SmoState(
            count=self._count,
            total=len(self._solver.steps),
            history=self._replay.history(self._count),
            dual_objective=self._solver.objective_after(self._count),
            primal_objective=self._primal.objective,
            has_primal=self._is_definite,
            has_maximum=has_maximum,
            violators=ids[rows],
            violations=violations[rows],
            next_pair=(ids.item(next_rows[0]), ids.item(next_rows[1])) if next_rows else None,
            step=self._shown_step(),
            fractions=short_fractions(exact) if exact else {},
            plane=self._plane(rows.tolist()) if self._view.smo_display.tab == "dual" else None,
        )

    def _platt_intercept(self) -> float:
        """Return β₀ as books have it: from the pair of the last step, and 0 at the start."""
        solver = self._solver
        for count in range(self._count, 0, -1):
            if not self._replay.has_lost_point(count):
                step = solver.steps[count - 1]
                pair = solver.pair(step.i, step.j, self._state)
                return pair.intercept_at(pair.j.mu)
        return 0.0

    def _next_rows(self) -> tuple[int, int] | None:
        """Return the pair that gains most among three picked points, or else the rule's. None if it cannot move."""
        solver = self._solver
        if len(self._picked) == 3:
            pairs = (solver.pair(i, j, self._state) for i, j in combinations(self._picked, 2))
            gains = {(pair.i.row, pair.j.row): pair.gain(pair.best) for pair in pairs if pair.best is not None}
            if max(gains.values(), default=0) > AIM**2:
                return max(gains, key=gains.__getitem__)
        rows = solver.choose_after(self._count, self._state, self._view.smo.rule, AIM)
        return rows if rows and solver.pair(*rows, self._state).can_step else None

    def _shown_step(self) -> ShownStep | None:
        solver = self._solver
        count = self._count
        if len(self._picked) == 2 and not self._view.smo.is_trial:
            return self._step_from(count, self._state, (self._picked[0], self._picked[1]), None)
        if count and not self._replay.has_lost_point(count):
            last = solver.steps[count - 1]
            return self._step_from(count - 1, solver.state_after(count - 1), (last.i, last.j), last.mu_j)
        rows = solver.choose_after(count, self._state, self._view.smo.rule, AIM)
        return replace(self._step_from(count, self._state, rows, None), kind="suggested") if rows else None

    def _step_from(self, count: int, state: SolverState, rows: tuple[int, int], mu_j: float | None) -> ShownStep:
        solver = self._solver
        pair = solver.about_origin(solver.pair(*rows, state), state)
        ids = self._replay.data.ids.item(rows[0]), self._replay.data.ids.item(rows[1])
        arithmetic = arithmetic_of(solver, self._replay.exact, count, pair, ids, mu_j)
        objective = solver.objective_after(count)
        return ShownStep("picked" if mu_j is None else "taken", count, ids, pair, objective, mu_j, arithmetic)

    def _plane(self, violators: list[int]) -> DualPlane:
        """Return the plane of the picked points, and makes them up to three.

        The free multipliers at the end of the steps come first, so that the axes stay while the user steps back.
        """
        solver = self._solver
        state = self._state
        is_free = solver.state.free()
        last_moved = [row for step in solver.steps[: -RECENT_STEPS - 1 : -1] for row in (step.j, step.i)]
        moved = sorted(last_moved, key=lambda row: not is_free[row])
        others = np.flatnonzero(state.dual.training)[:3].tolist()
        chosen: set[int] = set()
        for row in chain(self._picked, moved, self._next_rows() or (), violators, others):
            chosen.add(row)
            if len(chosen) == 3:
                break
        rows = sorted(chosen)
        ids = tuple(self._replay.data.ids[rows].tolist())
        objective = solver.objective_after(self._count)
        steps = solver.steps[: self._count]
        if len(rows) == 2:
            pair = solver.about_origin(solver.pair(rows[0], rows[1], state), state)
            return DualPlane.of_two(ids, pair, objective, paths_of(tuple(rows), steps)[0])
        pairs = [solver.pair(rows[i], rows[j], state) for i, j in ((0, 1), (2, 0), (2, 1))]
        return DualPlane.of_three(ids, pairs, objective, steps)
