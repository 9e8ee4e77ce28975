"""What a second core gains: wall time on one core and on two, with the same results. Run it on an idle machine."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.datasets import make_classification, make_moons
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from svmstudio import SVC
from svmstudio.analysis.pages.tuning import search_grid
from svmstudio.core.two_cores import CORES_VARIABLE
from svmstudio.project.project import Project
from svmstudio.worker import jobs
from svmstudio.worker.process import Worker
from tests.benchmarks.rows import Row
from tests.benchmarks.solver import GAUSSIAN, moons


def wall_time(work, *arguments, **options):
    start = time.perf_counter()
    result = work(*arguments, **options)
    return time.perf_counter() - start, result


def gain(run, *arguments):
    """`run` returns its seconds and its result. The quicker of two runs counts."""
    seconds = {1: [], 2: []}
    results = []
    for cores in (1, 2, 1, 2):
        with patch.dict(os.environ, {CORES_VARIABLE: str(cores)}), threadpool_limits(cores):
            elapsed, result = run(*arguments)
        seconds[cores].append(elapsed)
        results.append(result)
    assert all(result == results[0] for result in results)
    one, two = map(min, seconds.values())
    return f"{one / two:.2f}× ({one:.2f} s to {two:.2f} s)"


def classes(count, features, class_count):
    options = {"n_informative": 10, "n_clusters_per_class": 1, "random_state": 0}
    x, y = make_classification(count, features, n_classes=class_count, **options)
    return scale(x), y


def command(line, make_table):
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "points.csv"), np.column_stack(make_table()), "%.5g", ",")
        program = [sys.executable, "-m", "svmstudio", *line.split(), "points.csv", "--json"]
        seconds, done = wall_time(subprocess.run, program, cwd=folder, capture_output=True, check=True)
    return seconds, json.loads(done.stdout, object_hook=lambda record: record | {"solve_seconds": 0})


def window_search(count):
    """Run the job that the Tuning view gives its worker."""

    def search():
        worker.send(1, jobs.stream, (search_grid, None, Project(moons(count, 0), GAUSSIAN)))
        while (message := worker.receive())[0] == "progress":
            pass
        return message[1].fold_scores.tobytes()

    with closing(Worker(preload=(search_grid.__module__, "svmstudio.core.tuning.cross_validation"))) as worker:
        worker.await_start()
        return wall_time(search)


def estimator(*shape):
    seconds, model = wall_time(SVC().fit, *classes(*shape))
    return seconds, model.dual_coef_.tobytes()


def rows(_data_folder):
    for count in (200, 1000, 2000):
        yield Row(f"Two cores: the Tuning view's grid, moons, {count:,}", "≥ 1×", partial(gain, window_search, count))
    for line, count in (("tune", 200), ("tune", 1000), ("tune --folds loo --costs 1,10 --scale standard", 1000)):
        table = partial(make_moons, count, noise=0.25, random_state=0)
        yield Row(f"Two cores: `svmstudio {line}`, moons, {count:,}", "≥ 1×", partial(gain, command, line, table))
    work = "Two cores: `svmstudio fit`, 6 classes, 20,000 × 20"
    yield Row(work, "≥ 1×", partial(gain, command, "fit", partial(classes, 20_000, 20, 6)))
    for shape in ((2000, 20, 5), (5000, 20, 5), (20_000, 20, 6), (5000, 200, 5)):
        work = "Two cores: `SVC.fit`, {2} classes, {0:,} × {1}".format(*shape)
        yield Row(work, "≥ 1×", partial(gain, estimator, *shape))
