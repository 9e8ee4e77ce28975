"""Fitting a model, cold or from the last one."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError, StudioError
from svmstudio.core.findings import Finding, Reason, Verdict
from svmstudio.core.formulations.base import CostForm
from svmstudio.core.formulations.nu import NuRangeError
from svmstudio.core.formulations.nu_svc import greatest_nu
from svmstudio.core.machine.fitter import MachineFitter
from svmstudio.core.model import Machine, Model
from svmstudio.core.multiclass import Sides, machine_sides, rows_of_machine, two_class_data, two_class_settings
from svmstudio.core.settings import Settings
from svmstudio.core.solver.budget import BudgetError
from svmstudio.core.solver.control import PROGRESS_SECONDS, Cancelled, SolveControl
from svmstudio.core.solver.gram import Gram
from svmstudio.core.solver.starts.shared import PlacedDual, can_share_start, shared_starts
from svmstudio.core.two_cores import shared_results, thread_helper

# Machines with fewer rows than this spend most of their time in Python, where two threads only wait for each other.
FEWEST_ROWS_FOR_THREADS = 5000
# Wide rows take longer in NumPy, so from this many values they count three times.
WIDE_ROW = 100


def fit(data: Dataset, settings: Settings, *, diagnose: bool = True) -> Model:
    """Return the model for this data, solved cold. Without `diagnose` it has any optimal μ, and no costly notes."""
    return Fitter(diagnose=diagnose).fit(data, settings)


def fit_machine(data: Dataset, settings: Settings, *, diagnose: bool = True) -> Machine:
    """Return the one machine of two classes, of a regression or of novelty detection, solved cold."""
    return MachineFitter(diagnose=diagnose).fit(data, settings)


def refused(error: StudioError) -> Model:
    """Return the model that stands for a fit which raised this error."""
    finding = Finding(Reason.FAILED, names=(str(error),))
    if isinstance(error, BudgetError):
        finding = Finding(Reason.BUDGET_TOO_SMALL, error.args, finding.names)
    elif isinstance(error, NuRangeError) and error.nearest:
        finding = Finding(Reason.NU_OUT_OF_RANGE, (error.nearest,), finding.names)
    return Model((Machine(Verdict.STOPPED, finding),))


@dataclass(eq=False)
class _MachineSlot:
    """One machine of several: its own warm start, and the last problem that it was given."""

    fitter: MachineFitter
    rows: Indices
    data: Dataset
    settings: Settings
    machine: Machine | None = None
    """The result for `data` and `settings`, if their solve ran to its end."""
    is_committed: bool = False


class Fitter:
    """Fits one model after another. Each machine starts from its own last solution, if its problem changed at all."""

    def __init__(self, *, diagnose: bool = True) -> None:
        self._diagnose = diagnose
        self._only_fitter = MachineFitter(diagnose=diagnose)
        self._slots: dict[Sides, _MachineSlot] = {}
        self._slots_data: Dataset | None = None

    def fit(
        self,
        data: Dataset,
        settings: Settings,
        *,
        commit: bool = True,
        should_stop: Callable[[], bool] | None = None,
        on_progress: Callable[[Model], None] | None = None,
        time_limit: float | None = None,
        step_limit: int | None = None,
    ) -> Model:
        """Return the model. The options are those of `MachineFitter.fit`, and the time limit is for all machines."""
        if data.is_multiclass:
            return self._fit_several(data, settings, commit, should_stop, on_progress, time_limit, step_limit)
        self._slots = {}
        machine = self._only_fitter.fit(
            data,
            settings,
            commit=commit,
            should_stop=should_stop,
            on_progress=(lambda preview: on_progress(Model((preview,)))) if on_progress else None,
            time_limit=time_limit,
            step_limit=step_limit,
        )
        return Model((machine,))

    def _fit_several(
        self,
        data: Dataset,
        settings: Settings,
        commit: bool,
        should_stop: Callable[[], bool] | None,
        on_progress: Callable[[Model], None] | None,
        time_limit: float | None,
        step_limit: int | None,
    ) -> Model:
        settings.check_suits(data)
        class_count = len(data.class_names)
        if finding := settings.formulation.missing_points(data):
            return Model((Machine(Verdict.NEEDS_POINTS, finding),), class_count)
        self._update_slots(data, settings)
        waiting = Machine(Verdict.PREVIEW, Finding(Reason.STILL_SOLVING))
        machines = {sides: replace(waiting, sides=sides, rows=slot.rows) for sides, slot in self._slots.items()}
        started = time.perf_counter()
        reported = started
        starts = self._shared_starts(data, settings, should_stop)
        unsolved = []
        for sides, slot in self._slots.items():
            if slot.machine and (slot.is_committed or not commit):
                machines[sides] = replace(slot.machine, rows=slot.rows, solve_seconds=0.0, step_count=0)
            else:
                unsolved.append(sides)
        refusals: list[SettingError] = []

        def solve(sides: Sides, should_stop: Callable[[], bool]) -> Iterator[None]:
            slot = self._slots[sides]
            remaining = None if time_limit is None else max(started + time_limit - time.perf_counter(), 0.0)
            try:
                machine = slot.fitter.fit(
                    slot.data,
                    slot.settings,
                    commit=commit,
                    should_stop=should_stop,
                    time_limit=remaining,
                    step_limit=step_limit,
                    start=starts.get(sides),
                )
            except (BudgetError, NuRangeError) as error:
                refusals.append(error)
                return
            finally:
                slot.fitter.shrink_caches(len(self._slots))
            machines[sides] = replace(machine, sides=sides, rows=slot.rows)
            has_ended = machine.verdict is not Verdict.PREVIEW and not machine.can_resume
            slot.machine = machines[sides] if has_ended else None
            # An interruption may have cut the diagnostics short.
            slot.is_committed = commit and not should_stop()
            yield

        is_shared = commit and _gain_from_threads([self._slots[sides].data for sides in unsolved])
        for _ in shared_results(solve, unsolved, thread_helper if is_shared else None, should_stop):
            if on_progress and time.perf_counter() - reported > PROGRESS_SECONDS:
                on_progress(Model(tuple(machines.values()), class_count))
                reported = time.perf_counter()
        if refusals:
            raise _for_all_machines(refusals, data, settings)
        return Model(tuple(machines.values()), class_count)

    def _shared_starts(
        self, data: Dataset, settings: Settings, should_stop: Callable[[], bool] | None
    ) -> dict[Sides, Vector | None]:
        """Return a start for each machine that has none, where it pays to find those together."""
        formulation = settings.formulation
        if not (settings.kernel.is_definite and isinstance(formulation, CostForm)) or formulation.is_budgeted:
            return {}
        # Sorted by class, each machine's points lie in two stretches.
        order = np.argsort(data.y, kind="stable")
        places = np.argsort(order)
        duals = {
            sides: PlacedDual(slot.fitter.dual_of(slot.data, slot.settings.formulation), places[slot.rows])
            for sides, slot in self._slots.items()
            if not (slot.machine or slot.fitter.has_start_for(settings.kernel))
        }
        if not can_share_start([each.dual for each in duals.values()], len(data)):
            return {}
        with np.errstate(all="ignore"), suppress(Cancelled):
            points = settings.fitted_space(features.take_rows(data.x, order))
            gram = Gram.of(settings.kernel, points, SolveControl(should_stop).poll, sums_to_zero=True)
            if not gram.overflows:
                return dict(zip(duals, shared_starts(gram, list(duals.values())), strict=True))
        return {}

    def _update_slots(self, data: Dataset, settings: Settings) -> None:
        """Give each machine its present problem, and forget its result if that problem has changed."""
        last = self._slots_data
        same_rows = last is not None and _have_same_rows(last, data)
        slots = {}
        for sides in machine_sides(data, settings):
            slot = self._slots.get(sides)
            if slot and same_rows:
                rows = slot.rows
                points = features.take_rows(data.x, rows)
                own_data = slot.data if features.are_equal(points, slot.data.x) else replace(slot.data, x=points)
            else:
                rows = rows_of_machine(data, sides)
                own_data = two_class_data(data, sides)
            own_settings = two_class_settings(data, settings, sides)
            slot = slot or _MachineSlot(MachineFitter(diagnose=self._diagnose), rows, own_data, own_settings)
            if own_settings != slot.settings or own_data != slot.data:
                slot.machine = None
            slot.rows = rows
            slot.data = own_data
            slot.settings = own_settings
            slots[sides] = slot
        self._slots = slots
        self._slots_data = data


def _gain_from_threads(problems: list[Dataset]) -> bool:
    rows = sum(len(data) * (3 if features.values_per_row(data.x) >= WIDE_ROW else 1) for data in problems)
    return rows >= FEWEST_ROWS_FOR_THREADS * len(problems)


def _have_same_rows(first: Dataset, second: Dataset) -> bool:
    """Return whether the datasets share their labels, split and ids, as they do while points only move."""
    shares_arrays = first.y is second.y and first.test is second.test and first.ids is second.ids
    return shares_arrays and first.weights is second.weights and first.class_names == second.class_names


def _for_all_machines(refusals: list[SettingError], data: Dataset, settings: Settings) -> SettingError:
    """Return one refusal whose budget, or whose range of ν, suits every machine."""
    if isinstance(refusals[0], BudgetError):
        return max(refusals, key=lambda error: error.args[1])
    nu, least, _ = max((error.args for error in refusals), key=lambda args: args[1])
    return NuRangeError(nu, least, greatest_nu(data, settings.multiclass))
