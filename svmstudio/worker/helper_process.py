"""A process that takes over some tasks of a long search. A thread would mostly wait for Python's interpreter lock."""

import time
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from svmstudio.core.two_cores import ShouldStop, TaskQueue, Work
from svmstudio.worker.process import JobContext, Worker

# The process takes about 0.3 s to start, so it is started only once the waiting tasks seem to need this long.
LEAST_SECONDS_LEFT = 0.4
# A caller that gets less of a core than this has none to spare, and the process would only slow it down.
LEAST_SHARE_OF_CORE = 0.7
LOOK_SECONDS = 0.05
# While it waits for the process, the helper asks this often whether it should stop.
POLL_SECONDS = 0.01
# Results that follow each other more quickly than this are sent together.
BATCH_SECONDS = 0.05
_SOLVER = "svmstudio.core.tuning.fold_fits"


def in_helper_process(work: Work[Any, Any], tasks: TaskQueue[Any], should_stop: ShouldStop) -> Iterator[Any]:
    """Be the helper of `shared_results`. The process is ended afterwards, so that it keeps no memory."""
    is_worthwhile = False
    while not is_worthwhile:
        if tasks.all_taken.wait(LOOK_SECONDS) or should_stop():
            return
        is_worthwhile = tasks.seconds_left() >= LEAST_SECONDS_LEFT and tasks.share_of_core() >= LEAST_SHARE_OF_CORE
    with closing(Worker(preload=(_SOLVER,))) as worker:
        while not worker.has_started(POLL_SECONDS):
            if tasks.all_taken.is_set() or should_stop():
                return
        worker.send(1, _keep, (work,))
        yield from _results(worker, should_stop)
        for task in tasks.from_back():
            if should_stop():
                return
            worker.send(1, _do, (task,))
            yield from _results(worker, should_stop)


def _results(worker: Worker, should_stop: ShouldStop) -> Iterator[Any]:
    """Yield the results of the present job."""
    kind = "progress"
    while kind == "progress" and not should_stop():
        kind, batch = worker.receive(POLL_SECONDS) or ("progress", [])
        if kind in ("refused", "crashed"):
            raise ChildProcessError(batch)
        yield from batch


def _keep(context: JobContext, work: Work[Any, Any]) -> list[Any]:
    context.memory["work"] = work
    return []


def _do(context: JobContext, task: object) -> list[Any]:
    batch = []
    next_report = 0.0
    for result in context.memory["work"](task, context.cancelled):
        batch.append(result)
        if time.monotonic() >= next_report:
            context.report(batch)
            batch = []
            next_report = time.monotonic() + BATCH_SECONDS
    return batch
