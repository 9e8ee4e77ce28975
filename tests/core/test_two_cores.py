import threading
from dataclasses import replace

import numpy as np
import pytest

from svmstudio.core import fitting, two_cores
from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import Fitter
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.machine.fitter import MachineFitter
from svmstudio.core.settings import Settings
from svmstudio.core.two_cores import CORES_VARIABLE, allowing_second_core, shared_results, thread_helper

PATIENCE = 30
CLASSES = np.arange(120) % 4
BLOBS = Dataset.of(np.random.default_rng(0).normal(CLASSES[:, None], size=(120, 2)), CLASSES, class_names=tuple("abcd"))

pytestmark = pytest.mark.usefixtures("second_core")


def is_helper():
    return threading.current_thread() is not threading.main_thread()


def test_each_task_is_done_once_and_each_end_of_the_queue_by_another_thread():
    both_began = threading.Barrier(2, timeout=PATIENCE)

    def work(task, _):
        if task in (0, 9):
            both_began.wait()
        yield task, is_helper()

    results = sorted(shared_results(work, range(10), thread_helper))
    assert [task for task, _ in results] == list(range(10))
    assert (results[0], results[-1]) == ((0, False), (9, True))


def test_the_caller_does_what_the_helper_failed_at_and_raises_its_own_errors():
    failed = threading.Event()

    def work(task, _):
        if is_helper():
            failed.set()
            raise MemoryError
        assert failed.wait(PATIENCE)
        yield 6 // task

    assert list(shared_results(work, [1, 2, 3], thread_helper)) == [6, 3, 2]
    failed.clear()
    with pytest.raises(ZeroDivisionError):
        list(shared_results(work, [1, 0], thread_helper))


def test_ctrl_c_stops_the_helper_before_it_reaches_the_user():
    began = threading.Event()
    helpers = []

    def work(_, should_stop):
        if not is_helper():
            assert began.wait(PATIENCE)
            raise KeyboardInterrupt
        helpers.append(threading.current_thread())
        began.set()
        while not should_stop():
            pass
        yield

    with pytest.raises(KeyboardInterrupt):
        list(shared_results(work, range(5), thread_helper))
    assert [thread.is_alive() for thread in helpers] == [False]


@pytest.mark.parametrize(("value", "expected"), [("1", False), (" 1,4", False), ("2", True), ("", True)])
def test_the_variable_keeps_to_one_core(monkeypatch, value, expected):
    monkeypatch.setenv(CORES_VARIABLE, value)
    assert two_cores.has_second_core() == expected


@pytest.fixture
def solvers(monkeypatch):
    """Note whether the helper solved each machine. Where there is one, the caller waits until it has begun."""
    noted = []
    began = threading.Event()
    fit = MachineFitter.fit

    def noting(*arguments, **options):
        noted.append(is_helper())
        if is_helper():
            began.set()
        elif any(thread.name == "second core" for thread in threading.enumerate()):
            assert began.wait(PATIENCE)
        return fit(*arguments, **options)

    monkeypatch.setattr(MachineFitter, "fit", noting)
    return noted


def test_machines_are_the_same_to_the_last_bit_on_two_cores_even_after_a_drag(monkeypatch, solvers):
    def multipliers():
        fitter = Fitter()
        moved = replace(BLOBS, x=BLOBS.x + (np.arange(120) == 5)[:, None])
        models = [fitter.fit(BLOBS, Settings(RBF())), fitter.fit(moved, Settings(RBF()), commit=False)]
        return [solution.mu.tobytes() for model in models for solution in model.solutions]

    monkeypatch.setattr(fitting, "FEWEST_ROWS_FOR_THREADS", 50)
    with allowing_second_core(False):
        alone = multipliers()
    assert not any(solvers)
    assert multipliers() == alone
    assert any(solvers)


def test_small_machines_and_drags_keep_to_one_thread(monkeypatch, solvers):
    Fitter().fit(BLOBS, Settings(RBF()))
    monkeypatch.setattr(fitting, "FEWEST_ROWS_FOR_THREADS", 50)
    Fitter().fit(BLOBS, Settings(RBF()), commit=False)
    assert solvers == [False] * 12


def test_a_cancelled_fit_on_two_cores_is_carried_on_by_the_next(monkeypatch, solvers):
    monkeypatch.setattr(fitting, "FEWEST_ROWS_FOR_THREADS", 50)
    fitter = Fitter()
    stopped = fitter.fit(BLOBS, Settings(RBF()), should_stop=lambda: True)
    assert {machine.verdict for machine in stopped.machines} == {Verdict.STOPPED}
    assert any(solvers)
    assert fitter.fit(BLOBS, Settings(RBF())).verdict is Verdict.OPTIMAL
