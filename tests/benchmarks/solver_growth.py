"""How a cold solve's time and memory grow with the number of points, and how quickly it answers Cancel."""

import time
import tracemalloc

import numpy as np
from threadpoolctl import threadpool_limits

from svmstudio.core.fitting import fit_machine
from svmstudio.core.machine.fitter import MachineFitter
from tests.benchmarks.rows import Row
from tests.benchmarks.solver import GAUSSIAN, SEEDS, moons, timed, verify


def peak_megabytes(data):
    """Return the most that was allocated, which counts all of the row cache, however little of it is written."""
    tracemalloc.start()
    fit_machine(data, GAUSSIAN)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def longest_wait(data):
    polls = [time.process_time()]
    MachineFitter().fit(data, GAUSSIAN, should_stop=lambda: polls.append(time.process_time()))
    return np.diff([*polls, time.process_time()]).max()


def rows(_data_folder):
    with threadpool_limits(1):
        for count in (1000, 10_000, 100_000):
            seconds = []
            for seed in SEEDS:
                data = moons(count, seed)
                taken, machine = timed(fit_machine, data, GAUSSIAN)
                verify(data, GAUSSIAN, machine)
                seconds.append(taken)
            result = (
                f"optimal in {np.median(seconds):.2g} s and {peak_megabytes(data):.0f} MB; "
                f"Cancel within {1e3 * longest_wait(data):.0f} ms"
            )
            yield Row(f"Cold: moons, {count:,}, the solver alone", "optimal, in ≤ 1 GB", result)
