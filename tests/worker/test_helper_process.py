import multiprocessing
import threading
import time
from contextlib import closing, suppress
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import psutil
import pytest

from svmstudio.core import two_cores
from svmstudio.core.defaults import suited_to
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.cross_validation import cross_validate
from svmstudio.core.tuning.learning_curve import learning_curve
from svmstudio.core.tuning.validation import Validation
from svmstudio.core.two_cores import offering_process, process_helper, shared_results
from svmstudio.project.samples import SAMPLES
from svmstudio.worker import helper_process, jobs
from svmstudio.worker.helper_process import in_helper_process
from svmstudio.worker.process import Worker
from tests.grids import grid_for

PATIENCE = 60
MOONS = SAMPLES["moons"].generate(60, 0.6)

pytestmark = pytest.mark.usefixtures("second_core")


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(helper_process, "LEAST_SECONDS_LEFT", 0)
    monkeypatch.setattr(helper_process, "LEAST_SHARE_OF_CORE", 0)


def helped(states, *, kills=False):
    """Return the last state. The caller pauses in its first task until the helper has sent a result."""
    has_result = threading.Event()

    def helper(*arguments):
        for result in in_helper_process(*arguments):
            if kills and not has_result.is_set():
                set(multiprocessing.active_children()).difference(others).pop().kill()
            has_result.set()
            yield result

    others = set(multiprocessing.active_children())
    progress = []
    with offering_process(helper):
        for state in states:
            assert not progress or has_result.wait(PATIENCE)
            progress.append(state.progress)
    assert progress == sorted(progress)
    assert progress[-1] == 1
    assert set(multiprocessing.active_children()) <= others
    return state


@pytest.mark.parametrize(
    ("values", "method", "kills"),
    [
        ({"cost": (0.1, 1, 10), "gamma": (0.1, 0.3, 1, 3)}, "folds", False),
        ({"cost": (0.1, 1, 10)}, "folds", True),
        ({"cost": (1,)}, "loo", False),
    ],
)
def test_a_search_is_the_same_to_the_last_bit_with_a_helper_even_one_that_dies(eager, values, method, kills):
    data = replace(MOONS, task="regress", y=MOONS.x[:, 0] * MOONS.targets)
    settings = suited_to(data, scale="standard")
    arguments = data, settings, grid_for(settings, **values), Validation(method=method)
    *_, alone = cross_validate(*arguments)
    search = helped(cross_validate(*arguments), kills=kills)
    assert np.isfinite(search.fold_scores).all()
    assert search.fold_scores.tobytes() == alone.fold_scores.tobytes()
    assert search.fold_gammas == alone.fold_gammas


def test_a_learning_curve_is_the_same_with_a_helper(eager):
    arguments = MOONS, Settings(RBF()), Validation()
    *_, alone = learning_curve(*arguments)
    curve = helped(learning_curve(*arguments))
    assert np.array_equal([curve.training, curve.validated], [alone.training, alone.validated])


@pytest.mark.parametrize(("seconds_left", "share_of_core", "starts"), [(9, 1, True), (0.1, 1, False), (9, 0.4, False)])
def test_short_work_and_a_busy_machine_start_no_process(monkeypatch, seconds_left, share_of_core, starts):
    worker = Mock()
    worker.return_value.has_started.return_value = False
    monkeypatch.setattr(helper_process, "Worker", worker)
    tasks = Mock(seconds_left=lambda: seconds_left, share_of_core=lambda: share_of_core)
    tasks.all_taken.wait.side_effect = [False, False, True]
    assert not list(in_helper_process(endless_task, tasks, lambda: False))
    assert worker.called == worker.return_value.close.called == starts


def endless_task(task, should_stop):
    while not should_stop():
        yield task
        time.sleep(0.01)


def endless_search(cancelled):
    """Yield once the helper is at work."""
    helper_process.LEAST_SECONDS_LEFT = 0
    helper_process.LEAST_SHARE_OF_CORE = 0
    two_cores.has_second_core = lambda: True
    yield from filter(None, shared_results(endless_task, [0, 1], process_helper(), cancelled))


@pytest.mark.parametrize("is_killed", [False, True])
def test_the_helper_ends_when_the_windows_worker_is_cancelled_or_killed(is_killed):
    with closing(Worker()) as worker:
        worker.send(1, jobs.stream, (endless_search, None))
        assert worker.receive(PATIENCE) == ("progress", 1)
        helpers = psutil.Process(worker.pid).children(recursive=True)
        assert helpers
        if is_killed:
            worker.kill()
        else:
            worker.announce(1, 1)
            while worker.receive(PATIENCE)[0] != "done":
                pass
        deadline = time.monotonic() + PATIENCE
        for helper in helpers:
            with suppress(psutil.NoSuchProcess):
                while helper.status() != psutil.STATUS_ZOMBIE:
                    assert time.monotonic() < deadline
                    time.sleep(0.01)
