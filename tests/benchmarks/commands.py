"""Each command, from the start of its process to the end, on a small file and on a large one."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks.rows import Row
from tests.benchmarks.solver import moons

# Each command line, and the numbers of points that it is timed on.
COMMANDS = {
    "--version": (0,),
    "fit points.csv --kernel rbf": (200, 20_000),
    "fit points.csv --kernel rbf --json": (20_000,),
    "predict points.csv points.csv --kernel rbf": (200, 20_000),
    "tune points.csv --kernel rbf": (200,),
    "smo points.csv --kernel rbf": (200,),
    "render points.csv --kernel rbf -o figure.png": (200, 20_000),
    "render points.csv --kernel rbf -o figure.pdf": (20_000,),
    "worksheet points.csv --kernel linear -o sheet.pdf": (6,),
}


def run(line, count):
    with tempfile.TemporaryDirectory() as folder:
        if count:
            data = moons(count, 0)
            table = np.column_stack([data.x.round(4), data.targets])
            np.savetxt(Path(folder, "points.csv"), table, "%g", ",", header="a,b,y", comments="")
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        began = time.perf_counter(), os.times()
        program = [sys.executable, "-m", "svmstudio", *line.split()]
        subprocess.run(program, cwd=folder, env=environment, capture_output=True, check=True, timeout=120)
        cpu = sum(os.times()[2:4]) - sum(began[1][2:4])
        return f"{time.perf_counter() - began[0]:.2f} s (CPU {cpu:.2f} s)"


def rows(_data_folder):
    for line, counts in COMMANDS.items():
        for count in counts:
            size = f", {count:,} points" if count else ""
            yield Row(f"`svmstudio {line}`{size}", "none", partial(run, line, count))
